"""Kernel ridge regression of the class on the cells: a smooth kind of nearest neighbours.

Two rows at a Manhattan distance d are alike by 1 / (1 + d)^2. That is a mixture of Laplace kernels
of every width, so it is positive definite and has no width to get wrong.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.terms import Chosen, product
from fewfit.jit.decorators import compiled, hot

MAX_ANCHORS = 256  # the work grows as their cube, so a larger draw is sampled
MEAN_DISTANCE = 1.5  # between the rows of the draw, once it is scaled
MISMATCH = 2.0  # the distance between two nominal values, or a number and a missing one
RIDGE = 0.4
FEWEST_JUDGED, MOST_JUDGED = 6, 96  # rows, for `learnability`
_COLUMNS_AT_ONCE = 8  # whose cells stay in the processor's cache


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
    gram, sharpness = _gram(cells, n_values, worth)
    return Kernel(cells.T.copy(), worth * sharpness, weight * ridge_pulls(gram, RIDGE, y, shares))


def learnability(cells: Floats, y: Ints, shares: Floats, n_values: Ints, worth: Floats) -> float:
    """How well each row's class follows from the other rows, with all columns counting alike.

    The member itself would flatter the draw, since the labels have weighed its columns.
    """
    if len(y) < FEWEST_JUDGED or len(shares) < 2:
        return 0.0
    kept = sampled(len(y), MOST_JUDGED, 0)
    gram = _gram(cells.take(kept, axis=1), n_values, worth)[0]
    return left_out_fit(gram, RIDGE, ridge_targets(y[kept], shares))[1]


def _gram(cells: Floats, n_values: Ints, worth: Floats) -> tuple[Floats, float]:
    """How alike the rows are, and what their distances were multiplied by."""
    n_rows = cells.shape[1]
    upper = np.zeros((n_rows, n_rows))
    _add_distances(cells.T.copy(), cells, n_values, worth, True, upper)
    sharpness = MEAN_DISTANCE / (upper.sum() / math.comb(n_rows, 2) + 1e-9)
    return 1 / (1 + sharpness * (upper + upper.T)) ** 2, sharpness


def sampled(n_rows: int, most: int, seed: int) -> Ints:
    if n_rows <= most:
        return np.arange(n_rows)
    return np.random.default_rng(seed).permutation(n_rows)[:most]


def ridge_pulls(gram: Floats, ridge: float, y: Ints, shares: Floats) -> Floats:
    """[anchor, class]. It changes `gram`."""
    gram.flat[:: len(y) + 1] += ridge
    return np.ascontiguousarray(np.linalg.solve(gram, ridge_targets(y, shares)))


def ridge_targets(y: Ints, shares: Floats) -> Floats:
    """[row, class], of mean 0 and variance 1."""
    return ((y[:, None] == np.arange(len(shares))) - shares) / np.sqrt(shares - shares**2)


def left_out_fit(gram: Floats, ridge: float, targets: Floats) -> tuple[Floats, float]:
    """The pulls, and the `agreement` of what each row gets without itself (Allen 1974)."""
    gram.flat[:: len(gram) + 1] += ridge
    inverse = np.linalg.inv(gram)
    pulls = inverse @ targets
    return pulls, agreement(targets - pulls / inverse.diagonal()[:, None], targets)


def agreement(said: Floats, targets: Floats) -> float:
    """Their cosine, from -1 to 1."""
    return float(
        np.vdot(said, targets) / math.sqrt(np.vdot(said, said) * np.vdot(targets, targets) + 1e-12)
    )


def kernel_sums(kernel: Kernel, cells: Floats, n_values: Ints, chosen: Chosen) -> Floats:
    """[anchor, row]: the distances."""
    anchors, columns, apart = *kernel[:2], np.zeros((len(kernel.pulls), cells.shape[1]))
    if chosen is not None:
        anchors, columns, n_values = anchors.take(chosen, axis=1), columns[chosen], n_values[chosen]
    _add_distances(anchors, cells, n_values, columns, False, apart)
    return apart


def kernel_scores(kernel: Kernel, sums: Floats) -> Floats:
    near = sums + 1
    near *= near
    return product(kernel.pulls.T, np.reciprocal(near, out=near))


@compiled
def _add_distances(
    anchors: Floats, cells: Floats, n_values: Ints, columns: Floats, upper: bool, out: Floats
) -> None:
    """To [anchor, row]. If `upper`, the rows are the anchors, and each pair is taken once."""
    for start in range(0, len(cells), _COLUMNS_AT_ONCE):
        for anchor in range(len(anchors)):
            first = anchor * upper
            for column in range(start, min(start + _COLUMNS_AT_ONCE, len(cells))):
                if columns[column]:
                    value, own = anchors[anchor, column], cells[column, first:]
                    _add_column(value, own, n_values[column], columns[column], out[anchor, first:])


@hot
def _add_column(value: float, own: Floats, n_values: int, weight: float, out: Floats) -> None:
    apart = weight * MISMATCH
    if n_values:
        for row in range(len(out)):
            out[row] += apart if own[row] != value else 0.0
    elif value != value:
        for row in range(len(out)):
            out[row] += apart if own[row] == own[row] else 0.0
    else:
        for row in range(len(out)):
            out[row] += weight * abs(own[row] - value) if own[row] == own[row] else apart
