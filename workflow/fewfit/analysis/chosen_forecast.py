"""A labelling job's score, and what more chosen labels would add. See docs/method/labelling.md.

The scores of a few rounds are too noisy to show a slope. But on the gap of forecast_curve.py, each
doubling of the chosen labels brings much the same step on every table of as many classes.
"""

import math
from dataclasses import dataclass

from fewfit.metrics.definitions import METRICS

STEP, SLOW_STEP, FAST_STEP = 0.043, -0.05, 0.15  # its mean, and its 5% and 95% quantiles
MOST_SHARE = 0.35  # of the gap, that a doubling takes away on average near the perfect score
MOST_DOUBLINGS = 3


@dataclass(frozen=True)
class Progress:
    """The estimated score on the table's rows, with its 95% interval."""

    labels: int
    metric: str
    mean: float
    low: float
    high: float
    chance: float  # what guessing scores there
    rows: int  # of the table
    rarer: int  # the labels outside the commonest class
    asked: int  # the labels that came from rounds, and not from the table
    scarce: int  # the labels of classes that have very few
    # Older results lack these.
    left: int = 0  # the rows with no label, if the score is for those and not for all
    classes: int = 2  # that have a label
    lacks_text_model: bool = False  # there is a text column, and no sentence model reads it

    @property
    def worst(self) -> float:
        """The end of the interval that is on the bad side."""
        return self.low if METRICS[self.metric].higher_is_better else self.high

    @property
    def best(self) -> float:
        return self.high if METRICS[self.metric].higher_is_better else self.low

    def is_better(self, score: float, than: float) -> bool:
        return METRICS[self.metric].sign * (score - than) >= 0

    def gain(self, labels: int, step: float = STEP) -> float:
        """By how much the score should be better with that many labels in all."""
        gap, doublings = self._gap(self.mean), math.log2(labels / self.labels)
        after = max(gap - (step + self._further) * doublings, 0)
        if step == STEP:
            after = max(after, gap * (1 - MOST_SHARE) ** doublings)
        return abs(self._span) * (gap**2 - after**2)

    def labels_for(self, target: float) -> int | None:
        """How many in all should reach a better score; None if far more, or more than the rows."""
        gap, wanted = self._gap(self.mean), self._gap(target)
        if not wanted:
            return None
        steps = (gap - wanted) / (STEP + self._further)
        doublings = max(steps, math.log(wanted / gap, 1 - MOST_SHARE))
        labels = math.ceil(self.labels * 2 ** min(doublings, MOST_DOUBLINGS))
        return labels if doublings <= MOST_DOUBLINGS and labels <= self.rows else None

    @property
    def _further(self) -> float:
        """What many classes add to a step: each has fewer labels, and so more left to learn."""
        return STEP * (math.sqrt(math.log2(self.classes)) - 1)

    @property
    def _span(self) -> float:
        return self.chance - METRICS[self.metric].perfect

    def _gap(self, score: float) -> float:
        return math.sqrt(max((score - METRICS[self.metric].perfect) / self._span, 0))
