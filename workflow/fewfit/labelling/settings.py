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
RECALL, AUTOMATE = 0.95, 0.5
# A job has one goal. Each is set by its first key, and the other needs that one.
GOALS = (("target_score",), ("find", "recall"), ("accuracy", "automate"))


@dataclass(frozen=True)
class Settings:
    metric: str | None = None
    target_score: float | None = None
    seed: int = 0
    show: list[str] = field(default_factory=list)  # dropped columns that a round holds all the same
    format: str = FORMATS[0]
    labellers: list[str] = field(default_factory=list)
    overlap: float | None = None  # the share of the rows that two labellers are asked for
    find: str | None = None  # the class whose rows are sought
    recall: float | None = None
    accuracy: float | None = None  # of the rows that are to be automatic
    automate: float | None = None  # their share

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
        self._check_goal()

    def _check_goal(self) -> None:
        for key in "recall", "accuracy", "automate":
            if (share := vars(self)[key]) is not None and not (
                isinstance(share, Real) and 0 < float(share) < 1
            ):
                raise InputError(f"{key}: should be between 0 and 1, such as 0.95, not {share!r}.")
        if self.find is not None and not self.find.strip():
            raise InputError("find: should name a class.")
        for first, *others in GOALS:
            for key in others:
                if vars(self)[key] is not None and vars(self)[first] is None:
                    raise InputError(f"{option(key)} goes with {option(first)}.")
        if len(goals := [key for key, *_ in GOALS if vars(self)[key] is not None]) > 1:
            raise InputError(f"A job has one goal. Give {' or '.join(map(option, goals))}.")

    def metric_for(self, classes: int) -> str:
        """With many classes, an AUC of 93% may go with 60% right."""
        return self.metric or ("accuracy" if classes > 2 else "auc")

    @property
    def shared(self) -> float:
        return OVERLAP * bool(self.labellers) if self.overlap is None else self.overlap


KEYS = tuple(each.name for each in fields(Settings))


def without_other_goals(before: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A goal that is given takes the place of the one that a job remembers."""
    old = {key for goal in GOALS if goal[0] not in given for key in goal}
    is_new = any(goal[0] in given for goal in GOALS)
    return {key: value for key, value in before.items() if not (is_new and key in old)}


def require_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: should be a whole number from {least} up, not {value!r}.")
