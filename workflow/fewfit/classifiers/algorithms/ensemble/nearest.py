"""How far a row is from each class's nearest row, by Canberra's distance |a - b| / (|a| + |b|).

That needs no spread, which a handful of rows cannot give. A row that is far from every class
speaks for one that the draw lacks.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.terms import Chosen
from fewfit.jit.decorators import compiled

MISMATCH = 0.5  # the distance between two nominal values, or a cell and a missing one
CLOSE = 0.2  # of the mean distance: being nearer than this says little more


class Nearest(NamedTuple):
    anchors: Floats  # [anchor, column]: the rows of the draw
    y: Ints
    mean: float  # of the distances between them
    for_seen: float
    for_unseen: float


NO_NEAREST = Nearest(np.zeros((0, 0)), np.zeros(0, np.int64), 0.0, 0.0, 0.0)


def fit_nearest(x: Floats, y: Ints, n_values: Ints, for_seen: float, for_unseen: float) -> Nearest:
    apart = _distances(x, n_values, x)
    mean = apart.sum() / max(len(x) * (len(x) - 1), 1) + 0.01 * x.shape[1]
    return Nearest(x.copy(), y, float(mean), for_seen, for_unseen)


def nearest_sums(nearest: Nearest, x: Floats, n_values: Ints, chosen: Chosen) -> Floats:
    """[anchor, row]: the distances."""
    if chosen is None:
        return _distances(nearest.anchors, n_values, x)
    return _distances(nearest.anchors.take(chosen, axis=1), n_values[chosen], x)


def add_nearest(nearest: Nearest, sums: Floats, scores: Floats) -> None:
    least = np.array([sums[nearest.y == label].min(axis=0) for label in range(nearest.y.max() + 1)])
    far = np.log(least / nearest.mean + CLOSE)
    scores[: len(far)] -= nearest.for_seen * far
    scores[len(far) :] += nearest.for_unseen * far.min(axis=0)


def _distances(anchors: Floats, n_values: Ints, x: Floats) -> Floats:
    apart = np.zeros((len(anchors), len(x)))
    # Halves, so that no sum overflows.
    _add_distances(anchors / 2, n_values, np.ascontiguousarray(x.T) / 2, apart)
    return apart


@compiled
def _add_distances(anchors: Floats, n_values: Ints, cells: Floats, apart: Floats) -> None:
    for anchor in range(len(anchors)):
        total = apart[anchor]
        for column in range(len(cells)):
            value, own = anchors[anchor, column], cells[column]
            if value != value:
                for row in range(len(total)):
                    total[row] += MISMATCH if own[row] == own[row] else 0.0
            elif n_values[column]:
                for row in range(len(total)):
                    total[row] += MISMATCH if own[row] != value else 0.0
            else:
                for row in range(len(total)):
                    gap = abs(own[row] - value) / (abs(own[row]) + abs(value))
                    gap = gap if own[row] != value else 0.0
                    total[row] += gap if own[row] == own[row] else MISMATCH
