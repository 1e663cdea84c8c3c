"""What each rule asks Snakemake for: only what is not there yet.

Snakemake looks into every job behind a file that is asked for, and a large study has thousands.
But it can force only a job that it sees, so a run that forces any is shown them all.
"""

import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from fewfit.pipeline import sharing
from fewfit.pipeline.plan import Plan

DATASETS_TO_REFIT = 8  # in one job, which pays for importing numba and pandas


class Needs:
    def __init__(self, plan: Plan, forces: Callable[[], bool], cores: int) -> None:
        self._plan, self._forces, self._cores = plan, forces, cores
        self._scores: dict[str, list[str]] = {}

    def table_to_train_on(self, wildcards: Any) -> str:
        """Snakemake reruns all that follows a table that it has to make again, if it sees it."""
        plan, dataset = self._plan, wildcards.dataset
        data = plan.data(dataset)
        lost = not (Path(data).exists() and Path(plan.splits(dataset)).exists())
        if lost and wildcards.classifier in plan.classifiers:
            return self.unless_made(
                plan.scores(dataset, wildcards.classifier, wildcards.batch), data
            )
        return data

    def unless_made(self, output: str, needed: Any) -> Any:
        """With an input that no rule makes, Snakemake takes an output as simply being there."""
        return self._plan.path("cache/not-needed") if Path(output).exists() else needed

    def to_gather(self, checkpoint: Any) -> Any:
        plan = self._plan
        outputs = [plan.staged(f"tables/{name}") for name in ("scores.parquet", "run.json")]
        return self._once(outputs, lambda: self.scores(list(plan.datasets), checkpoint))

    def to_refit(self, outputs: list[str]) -> Any:
        """Data sets on which this run trains have their leaders refitted as soon as they can be."""
        plan = self._plan
        parts = (part for part in range(self._parts) if self._trains_on(refitted(plan, part)))
        return self._once(outputs, lambda: [plan.staged(f"refitted/{part}") for part in parts])

    def scores(self, datasets: list[str], checkpoint: Any) -> list[str]:
        plan = self._plan
        for dataset in datasets:
            if plan.batch_listing(dataset):
                checkpoint.get(dataset=dataset, key=plan.key(dataset))
            if dataset not in self._scores:
                self._scores[dataset] = self._scores_on(dataset)
        return [path for dataset in datasets for path in self._scores[dataset]]

    @cached_property
    def untrained(self) -> dict[str, list[str]]:
        """For each data set, the classifiers that had no scores at all when the run started."""
        plan = self._plan
        found = {
            dataset: [
                name
                for name in plan.classifiers
                if not (
                    Path(plan.scores(dataset, name)).exists()
                    if plan.study.batch in ("shared", "dataset")
                    else any(Path(plan.score_folder(dataset, name)).glob("fold*.npz"))
                )
            ]
            for dataset in plan.datasets
        }
        return {dataset: names for dataset, names in found.items() if names}

    @property
    def _parts(self) -> int:
        count = len(self._plan.datasets)  # of one, there is no other work to do meanwhile
        return math.ceil(count / DATASETS_TO_REFIT) if count > 1 else 0

    def _trains_on(self, datasets: list[str]) -> bool:
        return any(dataset in self.untrained for dataset in datasets)

    def _once(self, outputs: list[str], inputs: Callable[[], list[str]]) -> Any:
        """These inputs differ from run to run, which Snakemake would take as cause for a rerun."""
        if self._forces() or not all(Path(output).exists() for output in outputs):
            return inputs()
        return self.unless_made(outputs[0], None)

    def _scores_on(self, dataset: str) -> list[str]:
        plan = self._plan
        batches = plan.batches(dataset)
        paths = [
            plan.scores(dataset, name, batch) for name in plan.classifiers for batch in batches
        ]
        made = {path for path in paths if Path(path).exists()}
        seen = [path for path in paths if path in made and self._forces()]
        if plan.study.batch != "shared":
            return seen + [path for path in paths if path not in made]
        least_jobs = math.ceil(self._cores / max(len(self.untrained), 1))
        return [*seen, *sharing.outputs(plan, dataset, self.untrained.get(dataset, []), least_jobs)]


def refitted(plan: Plan, part: int) -> list[str]:
    return list(plan.datasets)[part * DATASETS_TO_REFIT : (part + 1) * DATASETS_TO_REFIT]
