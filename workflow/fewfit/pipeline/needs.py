"""What each rule asks Snakemake for: only what is not there yet.

Snakemake looks into every job behind a file that is asked for, and a large study has thousands.
But it can force only a job that it sees, so a run that forces any is shown them all.
"""

import math
from pathlib import Path
from typing import Any

from fewfit.analysis.outputs import RECORD, SCORES
from fewfit.pipeline import sharing
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.snakemake_internals import Settings

# With an input that no rule makes, Snakemake takes a job's outputs as simply being there.
NOT_NEEDED = "cache/not-needed"
DATASETS_TO_REFIT = 8  # in one job, which pays for importing numba and pandas


class Needs:
    def __init__(self, plan: Plan, settings: Settings, cores: int) -> None:
        self._plan, self._settings, self._cores = plan, settings, cores
        self._scores: dict[str, list[str]] = {}

    def to_train(self, wildcards: Any) -> str:
        """Its table. Snakemake reruns all that follows one that was lost, if it sees that."""
        plan, dataset, name = self._plan, wildcards.dataset, wildcards.classifier
        data = plan.data(dataset)
        lost = not (Path(data).exists() and Path(plan.splits(dataset)).exists())
        if (
            lost
            and name in plan.classifiers
            and _exist(plan.scores(dataset, name, wildcards.batch))
        ):
            return plan.path(NOT_NEEDED)
        return data

    def made_on_the_way(self) -> list[str]:
        """Those files before training, besides the tables and their splits, that are there."""
        plan = self._plan
        files = [plan.download(name) for name in plan.files_to_download]
        files += [plan.prepared(name) for name in plan.text_models]
        files += filter(None, map(plan.batch_listing, plan.datasets))
        return [file for file in files if _exist(file)]

    def to_gather(self, checkpoint: Any) -> list[str]:
        plan = self._plan
        outputs = map(plan.staged, (SCORES, RECORD))
        needed = self._trained(list(plan.datasets), checkpoint, *outputs)
        # Of a rule that is asked for by name, Snakemake does want every input.
        return (
            [] if needed == [plan.path(NOT_NEEDED)] and self._settings.names("gather") else needed
        )

    def refitted_ahead(self, wildcards: Any) -> list[str]:
        """On a cluster a user's estimator waits for `refit`, which may be given more resources."""
        plan = self._plan
        can_refit = any(self._settings.is_local or not s.references for s in plan.study.trained)
        return [plan.refitted(part) for part in range(len(refit_parts(plan)) * can_refit)]

    def to_refit_ahead(self, part: int, checkpoint: Any) -> list[str]:
        return self._trained(refit_parts(self._plan)[part], checkpoint, self._plan.refitted(part))

    def _trained(self, datasets: list[str], checkpoint: Any, *outputs: str) -> list[str]:
        """These inputs differ from run to run, which Snakemake would take as cause for a rerun."""
        plan = self._plan
        if _exist(*outputs) and not self._settings.forces():
            return [plan.path(NOT_NEEDED)]
        for dataset in datasets:
            if plan.batch_listing(dataset):
                checkpoint.get(dataset=dataset, key=plan.key(dataset))
            if dataset not in self._scores:
                self._scores[dataset] = self._scores_on(dataset)
        return [path for dataset in datasets for path in self._scores[dataset]]

    def _scores_on(self, dataset: str) -> list[str]:
        plan = self._plan
        new = plan.untrained.get(dataset, []) if plan.study.batch == "shared" else []
        others = (name for name in plan.classifiers if name not in new)
        paths = [path for name in others for path in plan.score_files(dataset, name)]
        asked = [path for path in paths if self._settings.forces() or not Path(path).exists()]
        return [*asked, *sharing.outputs(plan, dataset, new, self._cores)] if new else asked


def refit_parts(plan: Plan) -> list[list[str]]:
    """The data sets of each `refit_ahead` job."""
    names = list(plan.datasets)
    parts = math.ceil(len(names) / DATASETS_TO_REFIT)
    return [names[part::parts] for part in range(parts)]


def _exist(*paths: str) -> bool:
    return all(Path(path).exists() for path in paths)
