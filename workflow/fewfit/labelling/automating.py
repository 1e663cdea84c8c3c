"""From what confidence up a model's answers can be left unchecked, for a wanted accuracy.

A Bayesian logistic regression on a grid learns the chance of being right from the held-out rows'
confidence. It allows for a few mistakes at any confidence, as from wrong labels. See
docs/method/automating.md.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.informed import informed
from fewfit.datasets.table import Table
from fewfit.labelling.estimate import CHOOSER
from fewfit.labelling.track_record import TrackRecord, track_record
from fewfit.metrics.intervals import wilson
from fewfit.protocol.cross_validation import cross_validated

SURE = 0.95
SPARE = np.log(0.025) / np.log(1 - SURE)  # times the rows, for a proof at an interval's end
SMALLEST_SHARE = 0.1  # on fewer of the rows, their accuracy would be mostly luck
SLICES, BINS, CURVES = 150, 40, 2_000  # of the rows to route, the held-out ones, and the posterior
# Beforehand, the log odds of being right are about those that the model gives.
SHIFT_SPREAD, LOG_SLOPE_SPREAD = 1.0, 0.5
BLUNDERS = -0.003 * np.log1p(-(np.arange(6) + 0.5) / 6)  # equally likely shares, around 0.3%
FOLDS_DIFFER = 3  # from the final model in how sure they are, which widens the share's interval
MORE = (1.25, 1.5, 2, 3, 4, 6, 8, 12, 16)  # times the labels


class Span(NamedTuple):
    mean: float
    low: float
    high: float


class Promise(NamedTuple):
    """The rows from `cut` up are `wanted` right or better, with 95% certainty."""

    wanted: float
    cut: float  # infinite if nothing can be promised
    share: Span  # of rows like the table's, that are automatic
    accuracy: Span | None  # of those


class Trade(NamedTuple):
    """At each cut, from the highest down: the share that is automatic, and its accuracy."""

    cuts: Floats
    shares: Floats
    mean: Floats
    low: Floats
    high: Floats
    assured: Floats


class Reliability:
    """`times` supposes that many times the held-out rows, with the same results."""

    def __init__(self, record: TrackRecord, times: float = 1) -> None:
        self._record, self._rows = record, times * len(record.is_right) * record.row_weight
        # With many classes the curve is steeper among mere guesses, which would flatter its top.
        guesses = min(int((record.confidences < 0.5).sum()), len(record.is_right) // 2)
        odds, is_right = _log_odds(record.confidences[guesses:]), record.is_right[guesses:]
        bins = np.arange(len(odds)) * min(BINS, len(odds)) // max(len(odds), 1)
        rows, right = np.bincount(bins), np.bincount(bins, is_right)
        self._centre = float(odds.sum() / max(len(odds), 1))
        # The grid is finer for more rows, and lies around the best curve of the one before.
        middle, steps = np.array([1.5, -0.7]), np.array([0.4, 0.24])
        for _ in range(3):
            axes = middle[:, None] + steps[:, None] * np.arange(-12, 13)
            self._curves = np.stack([each.ravel() for each in np.meshgrid(*axes, BLUNDERS)])
            level, log_slope, _ = self._curves
            chances = self._chances(np.bincount(bins, odds) / rows).clip(1e-9, 1 - 1e-9)
            fit = np.log(chances) @ right + np.log1p(-chances) @ (rows - right)
            shift = level - np.exp(log_slope) * self._centre
            prior = (shift / SHIFT_SPREAD) ** 2 + (log_slope / LOG_SLOPE_SPREAD) ** 2
            weights = times * record.row_weight * fit - prior / 2
            weights = np.exp(weights - weights.max())
            middle = np.average(self._curves[:2], axis=1, weights=weights)
            squares = (self._curves[:2] - middle[:, None]) ** 2
            steps = np.maximum(np.sqrt(np.average(squares, axis=1, weights=weights)), steps) / 3
        # Equally likely curves. The golden ratio keeps them out of step with the grid.
        turns = np.arange(1, CURVES + 1) * (np.sqrt(5) - 1) / 2 % 1
        self._curves = self._curves[:, np.searchsorted(weights.cumsum(), turns * weights.sum())]

    @cached_property
    def usual(self) -> Trade:
        return self.trade(self._record.usual)

    def trade(self, confidences: Floats) -> Trade:
        """For rows of these confidences. No cut parts equal ones, or takes a strange row."""
        ordered = np.sort(confidences[confidences > 0])[::-1]
        cuts = np.unique(ordered[:: -1 - len(ordered) // SLICES])[::-1]
        ends = np.searchsorted(-ordered, -cuts, side="right")
        sizes = np.diff(ends, prepend=0)
        odds = np.diff(np.cumsum(_log_odds(ordered))[ends - 1], prepend=0) / sizes
        accuracies = np.cumsum(self._chances(odds) * sizes, axis=1) / ends
        levels = [0.025, 0.975, 1 - SURE]
        spread = np.quantile(accuracies, levels, axis=0)
        return Trade(cuts, ends / len(confidences), accuracies.mean(axis=0), *spread)

    def promise(self, wanted: float, trade: Trade | None = None) -> Promise:
        trade = trade or self.usual
        kept = np.flatnonzero((trade.assured >= wanted) & (trade.shares >= SMALLEST_SHARE))
        if not len(kept) or self._rows < _fewest_rows(wanted):
            return Promise(wanted, np.inf, Span(0, 0, 0), None)
        cut, share, *accuracy, _ = (float(each[kept[-1]]) for each in trade)
        rows = len(self._record.usual) * self._record.row_weight
        if len(self._record.usual) <= 2 * self._record.labels:  # so the folds scored most of them
            rows /= FOLDS_DIFFER
        return Promise(wanted, cut, Span(share, *map(float, wilson(share, rows))), Span(*accuracy))

    def surely_automatic(self, wanted: float) -> float:
        """The share for a stop. Each round gives luck another chance, so this takes the worse end
        of both intervals. Its rows to spare also keep the saved model from falling just short.
        """
        if self._rows < SPARE * _fewest_rows(wanted):
            return 0
        return self.promise(wanted, self.usual._replace(assured=self.usual.low)).share.low

    def labels_needed(self, wanted: float) -> int | None:
        """How many more it takes to promise anything, if the model does as it has done.

        None if no number would, on that record.
        """
        if self._rows < _fewest_rows(wanted) / 4:  # too few to show how it does
            return int(np.ceil((_fewest_rows(wanted) - self._rows) / 10)) * 10
        for times in 1, *MORE:
            if (Reliability(self._record, times) if times > 1 else self).promise(wanted).accuracy:
                return int(np.ceil((times - 1) * self._record.labels / 10)) * 10
        return None

    def _chances(self, odds: Floats) -> Floats:
        """[curve, row]"""
        level, log_slope, blunders = self._curves[:, :, None]
        sure = (level + np.exp(log_slope) * (odds - self._centre)).clip(-50, 50)
        return (1 - blunders) / (1 + np.exp(-sure))


class Automation(NamedTuple):
    """How far a job has come whose goal is to automate a share of its rows."""

    promise: Promise
    goal: float
    labels: int
    labels_needed: int | None  # to promise anything, as in `Reliability`
    is_reached: bool


def automation_of(table: Table, wanted: float, goal: float, seed: int) -> Automation:
    """For FewFit."""
    table = informed(table)
    folds, scored = cross_validated(CHOOSER, table, seed)
    fitted = CHOOSER.fit(table.x, table.y, table.task, seed)
    record = track_record(table, table.x, fitted, folds, scored)
    found = Reliability(record)
    promise, needed = found.promise(wanted), found.labels_needed(wanted)
    return Automation(promise, goal, record.labels, needed, found.surely_automatic(wanted) >= goal)


def _fewest_rows(wanted: float) -> float:
    """Fewer could not prove it even with no mistake, whatever the prior makes of them."""
    return max(np.log(1 - SURE) / np.log(wanted), 30)


def _log_odds(confidences: Floats) -> Floats:
    within = confidences.clip(1e-3, 1 - 1e-3)
    return np.log(within / (1 - within))
