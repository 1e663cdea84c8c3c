"""Kernel ridge regression of the class on the cells: a smooth kind of nearest neighbours.

Two rows at a Manhattan distance d are alike by 1 / (1 + d)^2. That is a mixture of Laplace kernels
of every width, so it is positive definite and has no width to get wrong.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled, hot

MAX_ANCHORS = 256  # the work grows as their cube, so a larger draw is sampled
MEAN_DISTANCE = 1.5  # between the rows of the draw, once it is scaled
MISMATCH = 2.0  # the distance between two nominal values, or a number and a missing one
RIDGE = 0.4
_BLOCK = 256  # rows scored together, whose cells stay in the processor's cache


class Kernel(NamedTuple):
    anchors: Floats  # [anchor, column]: the cells of the rows that are kept
    columns: Floats  # [column]: its weight in the distance
    pulls: Floats  # [anchor, class]


NO_KERNEL = Kernel(np.zeros((0, 0)), np.zeros(0), np.zeros((0, 0)))


def fit_kernel(
    cells: Floats, y: Ints, shares: Floats, n_values: Ints, worth: Floats, weight: float, seed: int
) -> Kernel:
    kept = sampled(len(y), MAX_ANCHORS, seed)
    cells, y = cells.take(kept, axis=1), y[kept]
    anchors, upper = cells.T.copy(), np.zeros((len(y), len(y)))
    _between(anchors, cells, n_values, worth, upper)
    sharpness = MEAN_DISTANCE / (upper.sum() / math.comb(len(y), 2) + 1e-9)
    gram = 1 / (1 + sharpness * (upper + upper.T)) ** 2
    return Kernel(anchors, worth * sharpness, weight * ridge_pulls(gram, RIDGE, y, shares))


def sampled(n_rows: int, most: int, seed: int) -> Ints:
    if n_rows <= most:
        return np.arange(n_rows)
    return np.random.default_rng(seed).permutation(n_rows)[:most]


def ridge_pulls(gram: Floats, ridge: float, y: Ints, shares: Floats) -> Floats:
    """[anchor, class], for targets of mean 0 and variance 1. It changes `gram`."""
    gram.flat[:: len(y) + 1] += ridge
    targets = ((y[:, None] == np.arange(len(shares))) - shares) / np.sqrt(shares - shares**2)
    return np.ascontiguousarray(np.linalg.solve(gram, targets))


def add_kernel(kernel: Kernel, cells: Floats, n_values: Ints, scores: Floats) -> None:
    if len(kernel.pulls):
        _add(*kernel, cells, n_values, np.empty(_BLOCK), scores)


@hot
def _distances(
    anchor: Floats, cells: Floats, first: int, n_values: Ints, columns: Floats, out: Floats
) -> None:
    """Add to `out` the distances from one anchor to the rows from `first` on."""
    for column in range(len(anchor)):
        weight, value, own = columns[column], anchor[column], cells[column][first:]
        apart = weight * MISMATCH
        if weight == 0:
            continue
        if n_values[column]:
            for row in range(len(out)):
                out[row] += apart if own[row] != value else 0.0
        else:
            if_missing = apart if value == value else 0.0
            for row in range(len(out)):
                gap = weight * abs(own[row] - value) if value == value else apart
                out[row] += gap if own[row] == own[row] else if_missing


@compiled
def _between(anchors: Floats, cells: Floats, n_values: Ints, worth: Floats, upper: Floats) -> None:
    for row in range(len(anchors)):
        _distances(anchors[row], cells, row, n_values, worth, upper[row][row:])


@compiled
def _add(
    anchors: Floats,
    columns: Floats,
    pulls: Floats,
    cells: Floats,
    n_values: Ints,
    space: Floats,
    scores: Floats,
) -> None:
    n_rows = cells.shape[1]
    for first in range(0, n_rows, _BLOCK):
        near = space[: min(_BLOCK, n_rows - first)]
        for anchor in range(len(anchors)):
            for row in range(len(near)):
                near[row] = 1.0
            _distances(anchors[anchor], cells, first, n_values, columns, near)
            for label in range(pulls.shape[1]):
                pull, score = pulls[anchor, label], scores[label][first:]
                for row in range(len(near)):
                    score[row] += pull / (near[row] * near[row])
