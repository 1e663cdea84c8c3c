"""How far a labelling job has come."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fewfit.analysis.chosen_forecast import Progress
from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.open import labelled_table
from fewfit.datasets.pool import Pool
from fewfit.labelling.progress import progress_of
from fewfit.labelling.settings import Settings
from fewfit.labelling.stopping import is_reached
from fewfit.remedies import Remark
from fewfit.specs import DatasetSpec


@dataclass(frozen=True)
class JobStatus:
    """There is no score while the labels are too few, a finding voids it, or no row is left."""

    rows: int
    classes: dict[str, int]  # the labels of each, the commonest first
    metric: str
    target_score: float | None
    rounds: dict[int, Progress]  # the score after each, where 0 stands for the table's own labels
    findings: list[Remark]
    is_void: bool
    notes: list[Remark]  # on the rounds
    awaited_class: str | None  # the positive class, while the labels are too few for a score

    @property
    def labels(self) -> int:
        return sum(self.classes.values())

    @property
    def score(self) -> Progress | None:
        """FewFit's, on the whole table."""
        return self.rounds[max(self.rounds)] if self.rounds and self.labels < self.rows else None

    @property
    def mean(self) -> float | None:
        return self.score.mean if self.score else None

    @property
    def low(self) -> float | None:
        return self.score.low if self.score else None

    @property
    def high(self) -> float | None:
        return self.score.high if self.score else None

    @property
    def can_stop(self) -> bool:
        """Whether the target is reached, or every row has a label."""
        if self.score and self.target_score is not None:
            return is_reached(self.score, self.target_score)
        return self.labels == self.rows


def status_of(pool: Pool, spec: DatasetSpec, settings: Settings) -> JobStatus:
    table, known = pool.table, pool.table.y >= 0
    rounds = progress_of(pool, spec, settings.metric, settings.seed, Path(str(spec.labels)))
    findings = labelled_table(pool, known, spec).findings if rounds else []
    # The estimate allows for how the rows were chosen.
    findings = [each for each in findings if each["kind"] != "chosen rows"]
    is_void, counts = any(each["voids"] for each in findings), np.bincount(table.y[known])
    order = [place for place in np.argsort(-counts, kind="stable") if counts[place]]
    return JobStatus(
        rows=len(known),
        classes={table.schema.classes[place]: int(counts[place]) for place in order},
        metric=settings.metric,
        target_score=settings.target_score,
        rounds={} if is_void else rounds,
        findings=list(map(Remark, lines_of(findings))),
        is_void=is_void,
        notes=list(map(Remark, pool.rounds.notes)),
        awaited_class=None if pool.has_classes(known) else pool.positive,
    )
