"""Columns that stand in for one another, such as a contract and how long it has run."""

from itertools import combinations

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import RARELY
from fewfit.metrics.contingency import contingency
from fewfit.schema import Column

ALIKE = 0.5
BINS = 8


def likeness(x: Floats, columns: list[Column]) -> Floats:
    """For each pair, from 0 to 1: Spearman's correlation of two numbers, and else Cramér's V or,
    if it is higher, the correlation ratio of a number's ranks.

    It is 0 where so few rows could show as much by chance, and for a text.
    """
    import pandas as pd  # opening a model imports this module

    alike = np.zeros((len(columns), len(columns)))
    used = [place for place, column in enumerate(columns) if not column.texts]
    numeric = [place for place in used if columns[place].values is None]
    ranks = pd.DataFrame(x[:, numeric]).rank(pct=True).fillna(0.5)
    with np.errstate(invalid="ignore", divide="ignore"):
        alike[np.ix_(numeric, numeric)] = np.nan_to_num(abs(np.corrcoef(ranks.T)))
    bins = {place: binned(x[:, place], columns[place]) for place in used}
    for one, other in combinations(used, 2):
        if columns[one].values is not None or columns[other].values is not None:
            ratios = [
                _correlation_ratio(ranks[numeric.index(number)].to_numpy(), bins[nominal])
                for number, nominal in ((one, other), (other, one))
                if columns[number].values is None
            ]
            alike[one, other] = alike[other, one] = max(
                [cramers_v(bins[one], bins[other]), *ratios]
            )
    # Under independence, the rows times a squared correlation is about chi-squared.
    return alike * (len(x) * alike**2 > -np.log(RARELY / len(columns) ** 2))


def twin_groups(alike: Floats) -> list[Ints]:
    """Groups join while their columns are alike on average, so that no chain ties all together."""
    if np.triu(alike, 1).max() < ALIKE:
        return [*np.arange(len(alike))[:, None]]
    from scipy.cluster.hierarchy import fcluster, linkage  # which is slow to import

    tree = linkage(np.maximum(1 - alike[np.triu_indices(len(alike), 1)], 0), "average")
    group = fcluster(tree, 1 - ALIKE, "distance")
    return [np.flatnonzero(group == each) for each in dict.fromkeys(group)]


def _correlation_ratio(numbers: Floats, bins: Ints) -> float:
    """Less what so many bins would explain by chance (Kelley 1935)."""
    counts = np.bincount(bins)
    within = numbers - (np.bincount(bins, numbers) / np.maximum(counts, 1))[bins]
    free = len(numbers) - np.count_nonzero(counts)
    if free < 1 or not np.ptp(numbers):
        return 0.0
    return float(np.sqrt(max(1 - (within**2).sum() / free / numbers.var(ddof=1), 0)))


def binned(cells: Floats, column: Column) -> Ints:
    """A few bins of about equal size, or the commonest values and the rest; and then the gaps."""
    bins, known = np.full(len(cells), BINS + 1), ~np.isnan(cells)
    ordered = np.sort(cells[known])
    if column.values is None and np.count_nonzero(ordered[1:] != ordered[:-1]) >= BINS:
        bins[known] = ordered[np.arange(1, BINS) * (len(ordered) - 1) // BINS].searchsorted(
            cells[known]
        )
    else:
        _, places, counts = np.unique(cells[known], return_inverse=True, return_counts=True)
        bins[known] = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), BINS)[places]
    return bins


def cramers_v(one: Ints, other: Ints) -> float:
    """With Bergsma's (2013) correction, so that few rows do not inflate it."""
    counts = contingency(one, other)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    free, rows = np.array(counts.shape) - 1, len(one)
    room = (free - free**2 / max(rows - 1, 1)).min()
    if room <= 0:
        return 0.0
    squared = (counts**2 / np.outer(counts.sum(axis=1), counts.sum(axis=0))).sum() - 1
    return float(np.sqrt(np.clip((squared - free.prod() / (rows - 1)) / room, 0, 1)))
