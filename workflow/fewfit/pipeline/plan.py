"""Where each file of a study goes, and what each of its jobs is told."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from fewfit.datasets.rounds.names import files_of
from fewfit.errors import InputError
from fewfit.fingerprints import identity
from fewfit.fingerprints.identity import Fingerprint, digest
from fewfit.fingerprints.user_code import distribution_of, version_of
from fewfit.protocol.batches import batch_names
from fewfit.publishing.contents import DRAFTS
from fewfit.specs import ClassifierSpec, Study, to_json
from fewfit.text.sentence_model import SentenceModel, find_model, recorded_model

# Beside the staged results: what the terminal shows, and the files that went out without the rest.
CLOSING, PUBLISHED_IN_PART = "closing.txt", "published-in-part"


class Plan:
    def __init__(
        self, study: Study, start: Path, absolute: bool = False, config_files: Sequence[Path] = ()
    ) -> None:
        self.study = study
        self.start = start
        self._config_files = config_files
        relative = os.path.relpath(study.results)
        self.results = Path(study.results if absolute and relative != "." else relative)
        if set("{}\n") & set(str(self.results)):
            message = "results: Snakemake cannot use a path with braces or line breaks."
            raise InputError(message, key=("results",))
        self.datasets = {spec.name: spec for spec in study.datasets}
        self.classifiers = {spec.name: spec for spec in study.classifiers}
        self.of_protocol = identity.of_protocol(study.protocol)
        self.of_table = {spec.name: identity.of_dataset(spec) for spec in study.datasets}
        self.text_models = {
            spec.name: self._text_model(spec.text_model)
            for spec in study.datasets
            if spec.text_model
        }
        self.of_dataset = self.of_table | {
            name: identity.of_embedded(self.of_table[name], model)
            for name, model in self.text_models.items()
        }
        self.of_classifier = {
            spec.name: identity.of_classifier(spec, start) for spec in study.classifiers
        }

    def path(self, relative: str) -> str:
        return str(self.results / relative)

    def staged(self, relative: str = "", tree: str = "cache") -> str:
        """Where the tables, the figures and the page are made, before they are published."""
        return self.path(f"{tree}/staged/{self.fingerprints['study']}-{self.edition}/{relative}")

    @cached_property
    def edition(self) -> int:
        """It rises when a study that was published must be made again, as after a lost table."""
        folders = (self.results / "cache" / "staged").glob(f"{self.fingerprints['study']}-[0-9]*")
        return max((int(folder.name.partition("-")[2]) for folder in folders), default=1)

    @property
    def published(self) -> str:
        """The file whose being there says that this edition has been published."""
        return self.staged("published")

    def log(self, rule: str) -> str:
        return self.staged(f"{rule}.log", tree="logs")

    def tables(self, *names: str) -> list[str]:
        return [self.staged(f"tables/{name}.csv") for name in names]

    @cached_property
    def inputs(self) -> list[str]:
        """The user's files that the study reads."""
        data = [file for spec in self.study.datasets for file in files_of(spec)]
        return [*data, *map(str, self._config_files)]

    @cached_property
    def saved_config(self) -> str | None:
        """What `fewfit run` has drafted for study.yaml."""
        folder = (self.results / DRAFTS).resolve()
        drafts = [path for path in self._config_files if path.resolve().parent == folder]
        return drafts[-1].read_text(encoding="utf-8") if drafts else None

    @cached_property
    def files_to_download(self) -> dict[str, dict[str, Any]]:
        entries = (spec.entry or {} for spec in self.study.datasets)
        return {file["path"]: file for entry in entries for file in entry.get("files", [])}

    def download(self, file: str) -> str:
        return self.path(f"cache/downloads/{file}")

    def downloads(self, dataset: str) -> list[str]:
        files = (self.datasets[dataset].entry or {}).get("files", [])
        return [self.download(file["path"]) for file in files]

    def key(self, dataset: str, classifier: str | None = None) -> str:
        """The fingerprint of a data set's splits, or of a classifier's scores on them."""
        parts = [self.of_dataset[dataset], self.of_protocol]
        if classifier:
            parts.append(self.of_classifier[classifier])
        return digest([part.key for part in parts])

    def prepared(self, dataset: str) -> str:
        return self.path(f"cache/data/{dataset}/{self.of_table[dataset].key}.npz")

    def data(self, dataset: str) -> str:
        """The table to learn from: as it was read, and with any sentence model's vectors."""
        if dataset not in self.text_models:
            return self.prepared(dataset)
        return self.path(f"cache/embedded/{dataset}/{self.of_dataset[dataset].key}.npz")

    def splits(self, dataset: str) -> str:
        return self.path(f"cache/splits/{dataset}/{self.key(dataset)}.npz")

    def score_folder(self, dataset: str, classifier: str) -> str:
        return self.path(f"cache/scores/{dataset}/{classifier}/{self.key(dataset, classifier)}")

    def training_data(self, wildcards: Any) -> str:
        """A training job's table.

        Snakemake reruns all that follows a file that it has to make again. So where the table or
        its splits were lost, a finished job is given an input that no rule makes: Snakemake then
        takes its scores as a file that is simply there.
        """
        data, splits = self.data(wildcards.dataset), self.splits(wildcards.dataset)
        folder = self.score_folder(wildcards.dataset, wildcards.classifier)
        lost = not (Path(data).exists() and Path(splits).exists())
        if lost and Path(folder, f"{wildcards.batch}.npz").exists():
            return self.path("cache/not-needed")
        return data

    def batches(self, dataset: str, checkpoint: Any = None) -> list[str]:
        """The batches of a data set. Where they depend on its rows, the checkpoint lists them."""
        batch, protocol = self.study.batch, self.study.protocol
        folds_known = protocol.resampling != "leave-one-out"
        if batch == "dataset" or (batch == "fold" and folds_known):
            folds = 1 if protocol.resampling == "holdout" else protocol.folds
            return batch_names(batch, folds, [], protocol.repeats)
        listing = checkpoint.get(dataset=dataset, key=self.key(dataset)).output[0]
        shape = json.loads(Path(listing).read_bytes())
        return batch_names(batch, shape["folds"], shape["sizes"], protocol.repeats)

    def score_files(self, checkpoint: Any) -> list[str]:
        batches = {dataset: self.batches(dataset, checkpoint) for dataset in self.datasets}
        return [
            f"{self.score_folder(dataset, classifier)}/{batch}.npz"
            for dataset in self.datasets
            for classifier in self.classifiers
            for batch in batches[dataset]
        ]

    @cached_property
    def fingerprints(self) -> dict[str, Any]:
        """For the run's record. `study` changes with anything that the stored results show."""
        parts = {
            "protocol": self.of_protocol.aspects,
            "datasets": {name: each.aspects for name, each in self.of_dataset.items()},
            "classifiers": {name: each.aspects for name, each in self.of_classifier.items()},
        }
        return parts | {"study": digest([parts, self.study, identity.of_package()])}

    def download_task(self, wildcards: Any, input: Any, output: Any) -> str:
        file = self.files_to_download[wildcards.file]
        return self._task(file=file, mirror=self.study.mirror, output=output[0])

    def prepare_task(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(
            self.of_table[wildcards.dataset],
            current=output[0] == self.prepared(wildcards.dataset),
            dataset=self.datasets[wildcards.dataset],
            downloads=list(input),
            output=output[0],
        )

    def embed_task(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        spec = self.datasets[wildcards.dataset]
        return self._task(
            self.of_dataset[spec.name],
            current=output[0] == self.data(spec.name),
            table=input.table,
            model=self.text_models[spec.name],
            pin=self._pin(str(spec.text_model)),
            threads=threads,
            output=output[0],
        )

    def split_task(self, wildcards: Any, input: Any, output: Any) -> str:
        spec = self.datasets[wildcards.dataset]
        return self._task(
            self.of_protocol,
            current=wildcards.key == self.key(spec.name),
            place=Path(spec.path).name if spec.path else spec.name,
            data=input.data,
            protocol=self.study.protocol,
            output=output[0],
        )

    def list_batches_task(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(splits=input.splits, output=output[0])

    def train_task(self, wildcards: Any, input: Any, output: Any) -> str:
        spec = self.classifiers[wildcards.classifier]
        return self._task(
            self.of_classifier[spec.name],
            current=wildcards.key == self.key(wildcards.dataset, spec.name),
            watch=f'classifier "{spec.name}" on {wildcards.dataset}' * _needs_watching(spec),
            classifier=spec,
            data=input.data,
            splits=input.splits,
            protocol=self.study.protocol,
            batch=wildcards.batch,
            foreseen=list(self.of_classifier[spec.name].files),
            output=output[0],
        )

    def gather_task(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(
            study=self.study,
            fingerprints=self.fingerprints,
            versions={
                distribution_of(package): version
                for each in self.of_classifier.values()
                for package, version in each.libraries.items()
            }
            | {"snakemake": version_of("snakemake")},
            checksums={name: self._checksums(name) for name in self.datasets},
            data=list(input.data),
            splits=list(input.splits),
            scores=list(input.scores),
            results=self.staged(),
        )

    def refit_task(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(
            *self.of_classifier.values(),
            watch="a leading classifier" * any(map(_needs_watching, self.study.classifiers)),
            data=list(input.data),
            splits=list(input.splits),
            folders={
                dataset: {name: self.score_folder(dataset, name) for name in self.classifiers}
                for dataset in self.datasets
            },
            results=self.staged(),
        )

    def results_task(self, **arguments: Any) -> Any:
        """For a rule that needs only the stored tables."""
        return lambda wildcards, input: self._task(results=self.staged(), **arguments)

    def publish_task(self, wildcards: Any, input: Any, output: Any) -> str:
        return self._task(
            staged=self.staged(),
            results=str(self.results),
            inputs=self.inputs,
            config=self.saved_config,
            output=output[0],
        )

    def _text_model(self, given: str) -> SentenceModel:
        """A study stays at the revision that it first embedded with, so nodes need no network."""
        pinned = None if Path(given).is_absolute() else recorded_model(self._pin(given))
        return pinned or find_model(given)

    def _pin(self, text_model: str) -> str:
        return self.path(f"cache/text-models/{digest(text_model)}.json")

    def _checksums(self, dataset: str) -> dict[str, str]:
        spec = self.datasets[dataset]
        if spec.path:
            return {Path(file).name: identity.checksum(file) for file in files_of(spec)}
        return {file["path"]: file["sha256"] for file in (spec.entry or {}).get("files", [])}

    def _task(
        self, *inputs: Fingerprint, current: bool = True, watch: str = "", **arguments: Any
    ) -> str:
        """What `jobs.runner` reads.

        On a cluster the Snakefile is read again when the job starts. `current` is false if the
        study has changed by then, so that the output's fingerprint is no longer this plan's.
        """
        files = {path: value for each in inputs for path, value in each.files.items()}
        own_code = str(self.start) if any(each.has_own_code for each in inputs) else None
        task = {"current": current, "files": files, "watch": watch, "own_code": own_code}
        return to_json(task | {"advice": self.study.advice, "arguments": arguments})


def _needs_watching(spec: ClassifierSpec) -> bool:
    return bool(spec.references or spec.timeout)
