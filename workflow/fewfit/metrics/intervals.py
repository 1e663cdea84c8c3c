"""Each metric of one set of predictions, with a 95% interval. See docs/method/decisions.md."""

from typing import NamedTuple, TypeVar

import numpy as np
import scipy  # which loads scipy.special at its first use: `predict` needs none of it

from fewfit.arrays import Bools, Floats, Ints
from fewfit.metrics.compute import measure
from fewfit.metrics.contingency import contingency
from fewfit.metrics.definitions import METRICS

BLOCKS, BLOCKS_OF_MANY_ROWS, MANY_CELLS = 100, 30, 100_000
Z = 1.96
# A few lucky rows can show too little spread. It counts as at least this share of a proportion's.
LEAST_SPREAD = {"auc": 0.3, "average_precision": 0.4, "f1": 0.3, "brier": 0.25, "log_loss": 0.01}

Shares = TypeVar("Shares", float, Floats)


class Score(NamedTuple):
    """NaN where the rows lack a class that the metric needs."""

    metric: str
    mean: float
    low: float
    high: float


class Scored(NamedTuple):
    y: Ints
    probabilities: Floats
    predicted: Ints
    groups: Ints  # rows with the same number are one case

    def of_rows(self, rows: Bools | Ints) -> "Scored":
        places = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Scored._make(part.take(places, axis=0) for part in self)  # quicker than indexing

    def confusion(self) -> Ints:
        """Rows by [actual class, predicted class]."""
        count = self.probabilities.shape[1]
        return contingency(self.y, self.predicted, (count, count))


def scores_of(scored: Scored, positive: int, widening: float = 1.0) -> tuple[Score, ...]:
    """The spread is the jackknife's, with whole cases left out; the shape is Wilson's."""
    means = _values(scored, positive)
    cases, case = np.unique(scored.groups, return_inverse=True)
    most = BLOCKS if scored.probabilities.size <= MANY_CELLS else BLOCKS_OF_MANY_ROWS
    count = min(len(cases), most)
    block = np.random.default_rng(0).permutation(len(cases))[case] % count
    without = [
        _values(scored.of_rows(block != each), positive) for each in range(count * (count > 1))
    ]
    quantile, found = scipy.special.stdtrit(max(count - 1, 1), 0.975), []
    per_case = design_effect(scored.y, case)
    for name, metric in METRICS.items():
        span = metric.worst_for(scored.probabilities.shape[1]) - metric.perfect
        loss = float(np.clip((means[name] - metric.perfect) / span, 0, 1))
        values = [each[name] / span for each in without if not np.isnan(each[name])]
        variance = np.var(values) * (count - 1) if values else 0.0
        behind = case[_rows_behind(name, scored, positive)]
        # The squared quantile over the effective number of cases.
        pull = quantile**2 * variance / max(loss * (1 - loss), 1e-12)
        # No spread says nothing of groups.
        rows = max(
            int(np.count_nonzero(np.bincount(behind))), len(behind) / per_case * bool(variance)
        )
        if name == "specificity":  # each row is a negative of every class but its own
            rows *= scored.probabilities.shape[1] - 1
        least = LEAST_SPREAD.get(name, 1)
        if name in ("auc", "average_precision"):  # one pair's order is one toss of a coin
            least = max(least, max(rows, 1) ** -0.5)
        pull = widening**2 * max(pull, Z**2 * least / max(rows, 1e-9))
        ends = [means[name], *(metric.perfect + span * end for end in wilson(loss, Z**2 / pull))]
        found.append(Score(name, means[name], float(np.min(ends)), float(np.max(ends))))
    return tuple(found)


def design_effect(y: Ints, groups: Ints | None) -> float:
    """How many rows are worth one independent case (Kish 1965).

    It is a group's size where each group has one class, as a patient has, and near 1 where groups
    are as mixed as the table, as hospitals may be.
    """
    if groups is None:
        return 1.0
    group = np.unique(groups, return_inverse=True)[1]
    by_class = np.unique(group * (y.max() + 1) + y, return_counts=True)[1]
    pairs, agreeing = ((counts * (counts - 1)).sum() for counts in (np.bincount(group), by_class))
    by_chance = ((np.bincount(y) / len(y)) ** 2).sum()
    alike = max(0.0, (agreeing / max(pairs, 1) - by_chance) / max(1 - by_chance, 1e-12))
    return float(1 + pairs / len(y) * alike)


def wilson(share: float, cases: float) -> tuple[float, float]:
    return wilson_ends(share, Z**2 / cases)


def wilson_ends(share: Shares, pull: Shares) -> tuple[Shares, Shares]:
    """Wilson's interval, where `pull` is the squared quantile over the number of cases."""
    centre = share + pull / 2
    reach = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return np.maximum(low, 0), np.minimum(high, 1)


def is_worse(now: Score, before: Score) -> bool:
    """Whether two independent scores differ by more than their intervals allow (Newcombe 1998)."""
    better, worse = (before, now) if METRICS[now.metric].higher_is_better else (now, before)
    return bool(
        better.mean - worse.mean > np.hypot(better.mean - better.low, worse.high - worse.mean)
    )


def _values(scored: Scored, positive: int) -> dict[str, float]:
    y, probabilities = scored.y, scored.probabilities[None]
    votes = np.eye(probabilities.shape[2]).take(scored.predicted, axis=0)[None]
    with np.errstate(invalid="ignore", divide="ignore"):
        found = measure(y, probabilities, probabilities, positive, None, votes)
    values = {name: float(found[name][0]) for name in METRICS}
    if (y == y[0]).all():
        lacking = ["auc", "average_precision", "balanced_accuracy", "precision", "f1"]
        lacking.append(
            "recall" if probabilities.shape[2] == 2 and y[0] != positive else "specificity"
        )
        values |= dict.fromkeys(lacking, np.nan)
    return values


def _rows_behind(name: str, scored: Scored, positive: int) -> Bools:
    """The rows whose number limits how well the metric can be known."""
    rests_on, y = METRICS[name].sampling.rests_on, scored.y
    if rests_on == "all rows" or name == "balanced_accuracy" or scored.probabilities.shape[1] > 2:
        return np.ones(len(y), bool)
    if name == "precision":
        return scored.predicted == positive
    if name == "auc":
        return y == np.bincount(y, minlength=2).argmin()
    return y != positive if rests_on == "negatives" else y == positive
