"""What each job of a study is told. A method's name is its rule's, and `jobs.runner` reads it."""

from pathlib import Path
from typing import Any

from fewfit.fingerprints import identity
from fewfit.fingerprints.identity import Fingerprint
from fewfit.fingerprints.user_code import distribution_of, version_of
from fewfit.metrics.definitions import METRICS
from fewfit.pipeline import sharing
from fewfit.pipeline.needs import refit_parts
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.snakemake_internals import Settings
from fewfit.specs import ClassifierSpec, DatasetSpec, to_json
from fewfit.study.baselines import open_baseline, source_of


class Tasks:
    def __init__(self, plan: Plan, settings: Settings) -> None:
        self._plan, self._study, self._settings = plan, plan.study, settings

    def download(self, wildcards: Any, input: Any, output: Any) -> str:
        file = self._plan.files_to_download[wildcards.file]
        return self._task(file=file, mirror=self._study.mirror, output=output[0])

    def prepare(self, wildcards: Any, input: Any, output: Any) -> str:
        plan = self._plan
        return self._task(
            plan.of_table[wildcards.dataset],
            current=output[0] == plan.prepared(wildcards.dataset),
            dataset=plan.datasets[wildcards.dataset],
            downloads=list(input),
            advice=self._study.advice,
            output=output[0],
        )

    def embed(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        plan = self._plan
        spec = plan.datasets[wildcards.dataset]
        return self._task(
            plan.of_dataset[spec.name],
            current=output[0] == plan.data(spec.name),
            place=_place(spec),
            table=input.table,
            model=plan.text_models[spec.name],
            pin=plan.pin(str(spec.text_model)),
            threads=threads,
            advice=self._study.advice,
            output=output[0],
        )

    def split(self, wildcards: Any, input: Any, output: Any) -> str:
        spec = self._plan.datasets[wildcards.dataset]
        return self._task(
            self._plan.of_protocol,
            current=wildcards.key == self._plan.key(spec.name),
            place=_place(spec),
            data=input.data,
            protocol=self._study.protocol,
            chosen=self._study.chosen_for(spec),
            advice=self._study.advice,
            output=output[0],
        )

    def list_batches(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(splits=input.splits, output=output[0])

    def train(self, wildcards: Any, input: Any, output: Any) -> str:
        plan, dataset = self._plan, wildcards.dataset
        names = sharing.members(plan, wildcards.classifier)
        steps = [
            {
                "who": f'classifier "{name}" on {dataset}',
                "classifier": plan.classifiers[name],
                "foreseen": list(plan.of_classifier[name].files) * (len(names) == 1),
                "output": plan.scores(dataset, name, wildcards.batch),
            }
            for name in sharing.in_order(names, wildcards.batch)
        ]
        return self._task(
            *(plan.of_classifier[name] for name in names),
            current=wildcards.key == plan.key(dataset, *names),
            watch=len(names) > 1 or _needs_watching(plan.classifiers[names[0]]),
            steps=steps,
            receipt=output[0] if len(names) > 1 else None,
            data=input.data,
            splits=input.splits,
            batch=wildcards.batch,
        )

    def gather(self, wildcards: Any, input: Any, output: Any) -> str:
        plan = self._plan
        return self._task(
            study=self._study,
            fingerprints=plan.fingerprints,
            versions={
                distribution_of(package): version
                for each in plan.of_classifier.values()
                for package, version in each.libraries.items()
            }
            | {"snakemake": version_of("snakemake")},
            checksums={name: self._checksums(name) for name in plan.datasets},
            code_checksums={
                name: each.own_code for name, each in plan.of_classifier.items() if each.own_code
            },
            baselines=self._baselines(),
            places=self._places(list(plan.datasets)),
            results=plan.staged(),
        )

    def refit_ahead(self, wildcards: Any, input: Any, output: Any) -> str:
        plan, study, is_local = self._plan, self._study, self._settings.is_local
        return self._task(
            *(plan.of_classifier[s.name] for s in study.trained if is_local or not s.references),
            built_in_only=not is_local,
            watch=True,
            receipt=output[0],
            study=study,
            places=self._places(refit_parts(plan)[int(wildcards.part)]),
            pieces=plan.staged("leaders"),
        )

    def refit(self, wildcards: Any, input: Any, output: Any) -> str:
        plan = self._plan
        return self._task(
            *plan.of_classifier.values(),
            watch=any(map(_needs_watching, self._study.trained)),
            study=self._study,
            places=self._places(list(plan.datasets)),
            pieces=plan.staged("leaders"),
            outputs=list(output),
        )

    def from_tables(self, **arguments: Any) -> Any:
        """For a rule that needs only the stored tables."""
        return lambda wildcards, input: self._task(results=self._plan.staged(), **arguments)

    def publish(self, wildcards: Any, input: Any, output: Any) -> str:
        plan = self._plan
        return self._task(
            staged=plan.staged(),
            results=str(plan.results),
            inputs=plan.inputs,
            paths=plan.paths,
            output=output[0],
        )

    def _places(self, datasets: list[str]) -> dict[str, dict[str, Any]]:
        """The fields of `jobs.trained.Trained`, for each of these data sets."""
        plan = self._plan
        return {
            dataset: {
                "data": plan.data(dataset),
                "splits": plan.splits(dataset),
                "folders": {name: plan.score_folder(dataset, name) for name in plan.classifiers},
                "batch": self._study.batch,
                "stored": {
                    name: str(source_of(self._study, dataset, name).folder)
                    for name in self._study.stored
                },
            }
            for dataset in datasets
        }

    def _checksums(self, dataset: str) -> dict[str, str]:
        spec = self._plan.datasets[dataset]
        sums = identity.checksums_of(spec)
        return {Path(file).name: sums[file] for file in sums} if spec.path else sums

    def _baselines(self) -> dict[str, Any]:
        """For the run's record."""
        study = self._study
        sources = {
            name: [source_of(study, spec.name, name) for spec in study.datasets]
            for name in study.stored
        }
        return {
            "stored": study.stored,
            "stored_metrics": {
                name: [m for m in METRICS if all(m in each.metrics_of(name) for each in baselines)]
                for name, baselines in sources.items()
            },
            "stored_versions": {
                name: open_baseline(name).record["versions"] for name in study.baselines
            },
        }

    def _task(
        self,
        *inputs: Fingerprint,
        current: bool = True,
        watch: bool = False,
        steps: list[dict[str, Any]] | None = None,
        receipt: str | None = None,
        **arguments: Any,
    ) -> str:
        """The job's function is called once for each of `steps`, with its further arguments.

        On a cluster the Snakefile is read again when the job starts. `current` is false if the
        study has changed by then, so that the output's fingerprint is no longer this plan's.
        """
        files = {path: value for each in inputs for path, value in each.files.items()}
        own_code = str(self._plan.start) if any(each.own_code for each in inputs) else None
        task = {"current": current, "files": files, "watch": watch, "own_code": own_code}
        task |= {"steps": steps or [{}], "receipt": receipt, "advice": self._study.advice}
        return to_json(task | {"arguments": arguments})


def _place(spec: DatasetSpec) -> str:
    return Path(spec.path).name if spec.path else spec.name


def _needs_watching(spec: ClassifierSpec) -> bool:
    return bool(spec.references or spec.timeout)
