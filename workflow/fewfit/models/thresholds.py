"""From a wanted recall to a threshold, and from a threshold to what it should find."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.errors import InputError
from fewfit.labelling.estimate import WholeTable, interval
from fewfit.metrics.intervals import Z, design_effect, wilson, wilson_ends
from fewfit.models.model import HeldOut, TrainedModel
from fewfit.remedies import option


class Range(NamedTuple):
    """What to expect, and the ends of its 95% range."""

    mean: float
    low: float
    high: float


class Outcome(NamedTuple):
    """What a threshold does to rows like those of the training table."""

    recall: Range
    flagged: float  # the share of the rows
    precision: float  # NaN if it flags none
    # Unless the rows were chosen: the held-out positive rows, those found, and their groups.
    positives: int = 0
    found: int = 0
    cases: int = 0


@dataclass(frozen=True)
class OnHeldOut:
    """By the scores of rows that were held out in training."""

    held_out: HeldOut
    groups: Ints | None = None

    def threshold_for(self, recall: float) -> float:
        """The highest threshold at which the recall to expect on new rows is at least `recall`.

        A new positive row is as likely to fall in any of the n + 1 gaps that the n held-out ones
        leave. So the k-th lowest score misses k / (n + 1) of them, and not (k - 1) / n. With
        `groups`, n counts those, and a group's rows share its weight.
        """
        scores, weights = self.held_out.scores[self.held_out.is_positive], self._weights()
        if not len(scores):
            raise InputError(
                f"{option('recall')} needs cross-validated scores, and this model had too few rows "
                f"or groups of each class to get any. Give {option('threshold')} instead."
            )
        order = np.argsort(scores, kind="stable")
        missed = np.cumsum(weights[order]) - weights[order]
        allowed = missed + 1 <= (1 - recall) * (weights.sum() + 1) + 1e-9
        return float(scores[order][max(allowed.sum() - 1, 0)])

    def outcome_at(self, threshold: float) -> Outcome | None:
        flagged, positive = self.held_out.scores >= threshold, self.held_out.is_positive
        if not positive.any():
            return None
        weights, found = self._weights(), int((flagged & positive).sum())
        cases = round(weights.sum())
        ends = wilson(float(weights @ flagged[positive]) / cases, cases)
        recall = Range(found / len(weights), *map(float, ends))
        precision = found / int(flagged.sum()) if flagged.any() else np.nan
        return Outcome(recall, float(flagged.mean()), precision, len(weights), found, cases)

    def levels(self) -> tuple[Floats, Floats, Floats]:
        """Scores from the lowest up, with the rows and the positive rows that have each."""
        scores, level = np.unique(self.held_out.scores, return_inverse=True)
        rows = np.bincount(level).astype(np.float64)
        return scores, rows, np.bincount(level, self.held_out.is_positive).astype(np.float64)

    def precision_ends(self) -> tuple[Floats, Floats]:
        """Of the 95% interval at each of the `levels`."""
        flagged, found = (_from_the_top(each) for each in self.levels()[1:])
        per_case = design_effect(self.held_out.is_positive.astype(np.int64), self.groups)
        return wilson_ends(found / flagged, Z**2 * per_case / flagged)

    def _weights(self) -> Floats:
        """Of each positive row, so that each group counts once."""
        if self.groups is None:
            return np.ones(int(self.held_out.is_positive.sum()))
        own = self.groups[self.held_out.is_positive]
        _, group, sizes = np.unique(own, return_inverse=True, return_counts=True)
        return 1 / sizes[group]


@dataclass(frozen=True)
class OnWholeTable:
    """The same for a model whose rows were chosen, and so are no sample."""

    whole: WholeTable

    def threshold_for(self, recall: float) -> float:
        enough = self._recalls().mean(axis=0) >= recall - 1e-6
        return float(self.whole.scores[enough.sum() - 1]) if enough[1:].any() else 0.0

    def outcome_at(self, threshold: float) -> Outcome:
        # A threshold inside a slice flags a part of it.
        def above(totals: Floats) -> float:
            return float(np.interp(threshold, [*self.whole.scores, 1], [*totals, 0]))

        recalls = np.array([above(each) for each in self._recalls()])
        flagged, found = (above(_from_the_top(each)) for each in self.levels()[1:])
        precision = min(found / flagged, 1) if flagged else np.nan
        return Outcome(Range(*interval(recalls, perfect=1, worst=0)), flagged, precision)

    def levels(self) -> tuple[Floats, Floats, Floats]:
        whole = self.whole
        return whole.scores, whole.shares, whole.positives.mean(axis=0, dtype=np.float64)

    def precision_ends(self) -> tuple[Floats, Floats]:
        found = _from_the_top(self.whole.positives.astype(np.float64))
        draws = found / np.maximum(_from_the_top(self.whole.shares), 1e-12)
        _, low, high = np.array([interval(each, perfect=1, worst=0) for each in draws.T]).T
        return low, high

    def _recalls(self) -> Floats:
        """[draw, slice], with the threshold at the slice's lowest score."""
        found = _from_the_top(self.whole.positives.astype(np.float64))
        return found / found[:, :1]


def thresholds_of(model: TrainedModel) -> OnHeldOut | OnWholeTable:
    if model.whole_table:
        return OnWholeTable(model.whole_table)
    return OnHeldOut(model.held_out, model.held_out_groups)


def trade_off(model: TrainedModel) -> tuple[Floats, Floats, Floats, Floats] | None:
    """Thresholds from the highest down, and at each the share flagged, recall and precision."""
    scores, rows, found = thresholds_of(model).levels()
    if not found.any():
        return None
    flagged, hits = rows[::-1].cumsum(), found[::-1].cumsum()
    return scores[::-1], flagged / flagged[-1], hits / hits[-1], hits / np.maximum(flagged, 1e-12)


def _from_the_top(shares: Floats) -> Floats:
    return shares[..., ::-1].cumsum(axis=-1)[..., ::-1]
