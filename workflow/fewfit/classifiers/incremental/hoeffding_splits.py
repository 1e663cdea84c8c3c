"""Whether a leaf of a Hoeffding tree has seen enough to be split, and on what."""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.incremental.moments import KNOWN
from fewfit.classifiers.incremental.shapes import NUMERIC
from fewfit.classifiers.incremental.tally import Tally

CUTS = 10  # tried on a numeric column, evenly between its extremes
LEAST_SHARE = 0.01  # of the rows, which two branches at least must get
_erf = np.vectorize(math.erf, otypes=[float])


class Candidate(NamedTuple):
    gain: float
    column: int
    cut: float | None  # None for a branch for each value
    branches: Floats  # [branch, class]: the rows that would have gone there


def sure_split(tally: Tally, delta: float, tie: float, most_branches: int) -> Candidate | None:
    """The best test, if the Hoeffding bound says that more rows would not change the choice."""
    classes = np.count_nonzero(tally.rows)
    if classes < 2:
        return None
    found = (_best_test(tally, column) for column in range(len(tally.kinds)))
    allowed = (each for each in found if each and each.branches.any(axis=1).sum() <= most_branches)
    ranked = sorted(allowed, key=lambda each: -each.gain)
    if not ranked:
        return None
    bound = math.log2(classes) * math.sqrt(math.log(1 / delta) / (2 * tally.rows.sum()))
    lead = ranked[0].gain - (ranked[1].gain if ranked[1:] else 0)
    return ranked[0] if lead > bound or bound < tie else None


def _best_test(tally: Tally, column: int) -> Candidate | None:
    known = tally.moments[column, :, KNOWN].sum()
    if not known:
        return None
    cuts, branches = None, tally.values(column)[None]
    if tally.kinds[column] == NUMERIC:
        cuts, branches = _cuts(tally.moments[column])
    # As in C4.5, a column gains only on the rows that have it.
    gains = (_entropy(branches.sum(axis=1)) - _entropy(branches).sum(axis=1)) / tally.rows.sum()
    gains *= (branches.sum(axis=2) >= LEAST_SHARE * known).sum(axis=1) > 1
    best = gains.argmax()
    cut = None if cuts is None else float(cuts[best])
    return Candidate(gains[best], column, cut, branches[best]) if gains[best] > 1e-12 else None


def _cuts(moments: Floats) -> tuple[Floats, Floats]:
    """Cuts, and rows [cut, side, class], if each class is normal (Pfahringer et al. 2008)."""
    known, mean, squares, lowest, highest = moments.T
    cuts = np.linspace(lowest[known > 0].min(), highest[known > 0].max(), CUTS + 2)[1:-1, None]
    deviation = np.maximum(np.sqrt(squares / np.maximum(known - 1, 1)), 1e-150)
    below = (1 + _erf((cuts - mean) / deviation / math.sqrt(2))) / 2
    below = np.where(cuts < lowest, 0, np.where(cuts >= highest, 1, below))
    return cuts[:, 0], np.stack([known * below, known * (1 - below)], axis=1)


def _entropy(counts: Floats) -> Floats:
    """In bits, times the number of rows, of the classes along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return -(counts * np.log2(np.maximum(shares, 1e-300))).sum(axis=-1)
