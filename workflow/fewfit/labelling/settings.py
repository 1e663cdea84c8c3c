"""The settings of a labelling job, beside the keys of its data set."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from fewfit.datasets.rounds.names import FORMATS, in_file_name
from fewfit.errors import InputError
from fewfit.metrics.definitions import METRICS, check_target
from fewfit.remedies import option

OVERLAP = 0.2  # for a job that names its labellers


@dataclass(frozen=True)
class Settings:
    metric: str | None = None
    target_score: float | None = None
    seed: int = 0
    show: list[str] = field(default_factory=list)  # dropped columns that a round holds all the same
    format: str = FORMATS[0]
    labellers: list[str] = field(default_factory=list)
    overlap: float | None = None  # the share of the rows that two labellers are asked for

    def __post_init__(self) -> None:
        leading = [name for name, metric in METRICS.items() if metric.can_lead]
        if self.metric not in (None, *leading):
            raise InputError(f"metric: should be one of {', '.join(leading)}, not {self.metric!r}.")
        require_whole("seed", self.seed, 0)
        score = self.target_score
        if score is not None and not (isinstance(score, Real) and math.isfinite(score)):
            raise InputError(f"target_score: should be a number such as 0.9, not {score!r}.")
        check_target(score, self.metric_for(2), option("target_score"))
        if self.format not in FORMATS:
            raise InputError(f"format: should be {' or '.join(FORMATS)}, not {self.format!r}.")
        share = self.overlap
        if share is not None and not (isinstance(share, Real) and 0 <= share <= 1):
            raise InputError(f"overlap: should be a share from 0 to 1, not {share!r}.")
        if len({in_file_name(name).lower() for name in self.labellers}) < len(self.labellers):
            raise InputError("labellers: their names must differ in their letters or digits.")

    def metric_for(self, classes: int) -> str:
        """With many classes, an AUC of 93% may go with 60% right."""
        return self.metric or ("accuracy" if classes > 2 else "auc")

    @property
    def shared(self) -> float:
        return OVERLAP * bool(self.labellers) if self.overlap is None else self.overlap


KEYS = tuple(each.name for each in fields(Settings))


def require_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: should be a whole number from {least} up, not {value!r}.")
