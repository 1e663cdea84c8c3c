"""Two-sided paired tests, each on many pairs at once, with an estimate and a 95% interval.

scipy.stats takes longer to import than a small study takes to analyse, so it is imported only for
what scipy.special lacks.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy  # which loads scipy.special at its first use: the figures need none of it

from fewfit.arrays import Floats

LEVEL = 0.05
# Up to here SciPy's signed-rank test tries every choice of signs where there are ties, and up to
# there it is exact where there are none.
MOST_ENUMERATED, MOST_EXACT = 13, 50
# The signed-rank interval is found among the means of all pairs of at most this many differences.
MOST_AVERAGED = 100


class Result(NamedTuple):
    difference: Floats
    low: Floats
    high: Floats
    p_value: Floats


def student(difference: Floats, error: Floats, freedom: float) -> Result:
    """Student's test of a mean difference whose standard error is known."""
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = np.where(difference == 0, 0, np.abs(difference) / error)
    reach = -scipy.special.stdtrit(freedom, LEVEL / 2) * error
    p_value = 2 * scipy.special.stdtr(freedom, -statistic)
    return Result(difference, difference - reach, difference + reach, p_value)


def sign(differences: Floats, reuse: float = 1.0) -> Result:
    """The sign test on [pair, unit], with the median difference. Zeros are left out of the test.

    `reuse` is the factor by which test rows that the units share raise the variance of their mean.
    """
    count = differences.shape[1]
    wins, losses = (differences > 0).sum(axis=1), (differences < 0).sum(axis=1)
    p_value = np.minimum(2 * scipy.special.bdtr(np.minimum(wins, losses), wins + losses, 0.5), 1)
    outside = (scipy.special.bdtr(np.arange(count), count, 0.5) <= _tail(reuse)).sum()
    return _from_order(np.sort(differences, axis=1), outside, _discount(p_value, reuse))


def wilcoxon(differences: Floats, reuse: float = 1.0) -> Result:
    """The signed-rank test on [pair, unit], with the Hodges-Lehmann estimate. See `sign`."""
    count = differences.shape[1]
    outside = _signed_rank_bound(count, _tail(reuse))
    ordered = np.sort(differences, axis=1)
    if count > MOST_AVERAGED:
        ordered = ordered[:, ((np.arange(MOST_AVERAGED) + 0.5) * count / MOST_AVERAGED).astype(int)]
        outside = int(outside * MOST_AVERAGED * (MOST_AVERAGED + 1) / (count * (count + 1)))
    left, right = np.triu_indices(ordered.shape[1])
    averages = np.sort((ordered[:, left] + ordered[:, right]) / 2, axis=1)
    return _from_order(averages, outside, _discount(_signed_rank_p(differences), reuse))


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjustment of each family of p-values along the last axis."""
    order = np.argsort(p_values, axis=-1)
    scaled = np.take_along_axis(p_values, order, -1) * np.arange(p_values.shape[-1], 0, -1)
    adjusted = np.empty_like(p_values)
    np.put_along_axis(adjusted, order, np.minimum(np.maximum.accumulate(scaled, -1), 1), -1)
    return adjusted


def friedman(ranks: Floats) -> tuple[float, float]:
    """Friedman's statistic and p-value from ranks [data set, classifier], corrected for ties.

    SciPy's function refuses two classifiers, and has no answer where all are tied.
    """
    centred = ranks - ranks.mean()
    freedom, spread = ranks.shape[1] - 1, (centred**2).sum()
    statistic = freedom * (centred.sum(axis=0) ** 2).sum() / spread if spread else 0.0
    return float(statistic), float(scipy.special.chdtrc(freedom, statistic))


def critical_difference(datasets: int, classifiers: int) -> float:
    """The least gap in mean rank that Nemenyi's test calls a difference (Demšar 2006)."""
    from scipy.stats import studentized_range

    quantile = studentized_range.isf(LEVEL, classifiers, np.inf)
    return float(quantile * np.sqrt(classifiers * (classifiers + 1) / (12 * datasets)))


def _from_order(ordered: Floats, outside: int, p_value: Floats) -> Result:
    """The median, and the interval that ends `outside` places from each end, if there is one."""
    median = (ordered[:, (ordered.shape[1] - 1) // 2] + ordered[:, ordered.shape[1] // 2]) / 2
    if outside == 0:
        unknown = np.full(len(ordered), np.nan)
        return Result(median, unknown, unknown, p_value)
    return Result(median, ordered[:, outside - 1].copy(), ordered[:, -outside].copy(), p_value)


def _discount(p_value: Floats, reuse: float) -> Floats:
    """The p-value once its normal deviate is scaled down for a variance `reuse` times larger."""
    if reuse == 1:
        return p_value
    return 2 * scipy.special.ndtr(scipy.special.ndtri(p_value / 2) / np.sqrt(reuse))


def _tail(reuse: float) -> float:
    """The one-sided p-value that `_discount` turns into half the level."""
    return float(scipy.special.ndtr(scipy.special.ndtri(LEVEL / 2) * np.sqrt(reuse)))


def _signed_rank_p(differences: Floats) -> Floats:
    """SciPy's default p-value for each row, as if it were tested alone."""
    count = differences.shape[1]
    sizes = np.abs(differences)
    zeros = (sizes == 0).sum(axis=1)
    p_value = np.ones(len(differences))
    if count <= MOST_ENUMERATED:
        # SciPy would enumerate anew for each row, though rows share a few patterns of ties.
        ranks = pd.DataFrame(sizes).rank(axis=1).to_numpy()
        doubled = np.where(sizes == 0, 0, 2 * (ranks - zeros[:, None])).astype(np.int64)
        smaller = np.minimum(*((doubled * (side * differences > 0)).sum(1) for side in (1, -1)))
        for row, pattern in enumerate(np.sort(doubled, axis=1).tolist()):
            p_value[row] = min(2 * _rank_sum_distribution(tuple(pattern))[smaller[row]], 1)
        return p_value

    from scipy import stats

    tied = (zeros > 0) | (np.diff(np.sort(sizes, axis=1), axis=1) == 0).any(axis=1)
    exact = ~tied & (count <= MOST_EXACT)
    for method, rows in (("exact", exact), ("asymptotic", ~exact & (zeros < count))):
        if rows.any():
            p_value[rows] = stats.wilcoxon(differences[rows], method=method, axis=1).pvalue
    return p_value


@cache
def _rank_sum_distribution(ranks: tuple[int, ...]) -> Floats:
    """The chance that a random half of the ranks sums to at most 0, 1, 2 and so on."""
    chances = np.zeros(sum(ranks) + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return np.cumsum(chances)


def _signed_rank_bound(count: int, tail: float) -> int:
    """How many of the smallest rank sums are together no likelier than `tail`."""
    if count <= MOST_EXACT:
        return int((_rank_sum_distribution(tuple(range(1, count + 1))) <= tail).sum())
    deviation = np.sqrt(count * (count + 1) * (2 * count + 1) / 24)
    return max(int(scipy.special.ndtri(tail) * deviation + count * (count + 1) / 4 + 1), 0)
