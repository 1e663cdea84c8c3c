"""Gradient boosting (Friedman 2001) of oblivious trees, whose nodes at one depth share one test.

Such a tree is a look-up table: quick to grow and slow to overfit. As in the other trees, a test
asks whether a cell lies in an interval.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.bins import Bins, bin_columns, intervals_of
from fewfit.classifiers.algorithms.ensemble.sweep import RIDGE, grow_by_sweeps, split_leaves
from fewfit.classifiers.algorithms.shared.sorted_columns import Ranked
from fewfit.jit.decorators import compiled, hot

# More rows bear more rounds: between these sizes, linearly in the logarithm.
SIZES, ROUNDS = (512, 16384), (40, 120)
RATE = 0.25
LONGEST_STEP = 4.0
MOST_BINS = 254
CANDIDATES = 2.0  # columns tried for a test, times the root of their number
SAMPLE, MAX_ROWS = 0.8, 16384  # the rows that choose a test; all of them then set the steps
MANY_CLASSES = 20  # from here on, sweeping the rows is quicker than filling histograms


class Boosted(NamedTuple):
    columns: Ints  # [round, depth]
    intervals: Floats  # [round, depth, (low, high)]
    steps: Floats  # [round, class, leaf]: a leaf's bits are the answers to the tests


NO_BOOSTED = Boosted(np.zeros((0, 0), np.int64), np.zeros((0, 0, 2)), np.zeros((0, 0, 0)))


def fit_boosted(
    cells: Floats, ranked: Ranked, y: Ints, shares: Floats, n_values: Ints, weight: float, seed: int
) -> Boosted:
    (n_columns, n_rows), n_classes = cells.shape, len(shares)
    random = np.random.default_rng(seed)
    rounds = round(np.interp(math.log(n_rows), np.log(SIZES), ROUNDS))
    depth = min(max(n_rows.bit_length() - 6, 2), 5)
    bins, edges, n_bins = bin_columns(
        cells, ranked, n_values, min(max(n_rows // 16, 16), MOST_BINS)
    )
    varying = np.flatnonzero(n_bins > 1)
    if not len(varying):
        return NO_BOOSTED
    # Tests take their candidates in turn from shuffles of the columns, laid end to end.
    each = min(len(varying), math.ceil(CANDIDATES * math.sqrt(n_columns)))
    shuffles = random.random((rounds * depth * each // len(varying) + 1, len(varying))).argsort()
    candidates = varying[shuffles.ravel()[: rounds * depth * each]].reshape(rounds, depth, each)
    order, n_sample = random.permutation(n_rows), min(math.ceil(SAMPLE * n_rows), MAX_ROWS)
    firsts = random.integers(n_rows - n_sample + 1, size=rounds)
    bins, y = bins.take(order, axis=1), y[order]

    chances = shares.repeat(n_rows).reshape(n_classes, n_rows)
    are_many = n_classes >= MANY_CLASSES
    slopes, leaves = np.empty((n_rows, n_classes + are_many)), np.empty(n_rows, np.int64)
    tests, steps = np.zeros((rounds, depth, 3), np.int64), np.zeros((rounds, n_classes, 2**depth))
    grow = grow_by_sweeps if are_many else _grow
    for turn, first in enumerate(firsts.tolist()):
        _slopes(y, chances, slopes, leaves)
        sample = slopes[first : first + n_sample]
        grow(bins, n_bins, n_values, candidates[turn], first, sample, leaves, tests[turn])
        _take_step(chances, y, leaves, steps[turn])
    return Boosted(
        tests[..., 0].copy(), intervals_of(tests, edges, n_bins, n_values), weight * steps
    )


def add_boosted(boosted: Boosted, cells: Floats, scores: Floats) -> None:
    if len(boosted.steps):
        _add(*boosted, cells, np.empty(cells.shape[1], np.int64), scores)


@compiled
def _slopes(y: Ints, chances: Floats, slopes: Floats, leaves: Ints) -> None:
    """`slopes` [row, class]: the residuals of as many classes as fit, and then the curvature."""
    for row in range(len(y)):
        curve, leaves[row] = 0.0, 0
        for label in range(len(chances)):
            slopes[row, label] = (y[row] == label) - chances[label, row]
            curve += chances[label, row] * (1 - chances[label, row])
        slopes[row, -1] = curve / len(chances)


@compiled
def _grow(
    bins: Bins,
    n_bins: Ints,
    n_values: Ints,
    candidates: Ints,
    first: int,
    slopes: Floats,
    leaves: Ints,
    tests: Ints,
) -> None:
    """Fill `tests` [depth, (column, first bin, last bin)], from the rows that `slopes` is about."""
    sums = np.empty((MOST_BINS + 5) * slopes.shape[1] << len(tests))
    for level in range(len(tests)):
        size, best = slopes.shape[1] << level, -1.0
        for column in candidates[level]:
            _histogram(bins[column][first:], leaves[first:], slopes, size, n_bins[column], sums)
            gain, low, high = _best_run(
                sums, size, slopes.shape[1], n_bins[column], n_values[column]
            )
            if gain > best * (1 + 1e-9):
                best, tests[level, 0], tests[level, 1], tests[level, 2] = gain, column, low, high
        split_leaves(bins, tests[level], leaves)


@hot
def _histogram(
    own: Bins, leaves: Ints, slopes: Floats, size: int, n_bins: int, sums: Floats
) -> None:
    """`sums` [bin, leaf, class], and after the last bin the total over all of them."""
    width = slopes.shape[1]
    for at in range((n_bins + 1) * size):
        sums[at] = 0.0
    for row in range(len(slopes)):
        start = own[row] * size + leaves[row] * width
        if width == 2:  # a loop this short would cost more than its body
            sums[np.uint64(start)] += slopes[row, 0]
            sums[np.uint64(start + 1)] += slopes[row, 1]
            continue
        for label in range(width):
            sums[np.uint64(start + label)] += slopes[row, label]
    for start in range(0, n_bins * size, size):
        for at in range(size):
            sums[np.uint64(n_bins * size + at)] += sums[np.uint64(start + at)]


@hot
def _best_run(
    sums: Floats, size: int, width: int, n_bins: int, n_values: int
) -> tuple[float, int, int]:
    """The gain and ends of the best run of bins: one nominal value, or all up to a number."""
    best = (-1.0, 0, 0)
    for current in range(1, n_bins):
        gain = 0.0
        for start in range(current * size, (current + 1) * size, width):
            whole = start + (n_bins - current) * size
            squares = other_squares = total = other_total = 0.0
            for label in range(width):
                at = np.uint64(start + label)
                if n_values == 0 and current > 1:
                    sums[at] += sums[np.uint64(start + label - size)]
                own, other = sums[at], sums[np.uint64(whole + label)] - sums[at]
                if label < width - 1:
                    squares, other_squares = squares + own * own, other_squares + other * other
                    total, other_total = total + own, other_total + other
                else:  # the last class's residual is minus the sum of the others
                    gain += (squares + total * total) / (own + RIDGE)
                    gain += (other_squares + other_total * other_total) / (other + RIDGE)
        if gain > best[0] * (1 + 1e-9):
            best = (gain, current if n_values else 1, current)
    return best


@compiled
def _take_step(chances: Floats, y: Ints, leaves: Ints, steps: Floats) -> None:
    """One shrunk Newton step for each class in each leaf, which multiplies its odds there."""
    n_classes, n_leaves = steps.shape
    curves, factors, totals = np.empty(n_leaves), np.empty(n_leaves), np.zeros(len(y))
    for label in range(n_classes):
        step = steps[label]
        for leaf in range(n_leaves):
            curves[leaf] = RIDGE
        for row in range(len(y)):
            chance, at = chances[label, row], np.uint64(leaves[row])
            step[at] += (y[row] == label) - chance
            curves[at] += chance * (1 - chance)
        for leaf in range(n_leaves):
            newton = max(min(step[leaf] / curves[leaf], LONGEST_STEP), -LONGEST_STEP)
            step[leaf] = RATE * (1 - 1 / n_classes) * newton
            factors[leaf] = math.exp(step[leaf])
        for row in range(len(y)):
            chances[label, row] *= factors[np.uint64(leaves[row])]
            totals[row] += chances[label, row]
    for label in range(n_classes):
        for row in range(len(y)):
            chances[label, row] /= totals[row]


@compiled
def _add(
    columns: Ints, intervals: Floats, steps: Floats, cells: Floats, leaves: Ints, scores: Floats
) -> None:
    for turn in range(len(steps)):
        for level in range(columns.shape[1]):
            own, carry = cells[columns[turn, level]], 2 if level else 0
            low, high = intervals[turn, level, 0], intervals[turn, level, 1]
            for row in range(len(leaves)):
                leaves[row] = carry * leaves[row] + ((low <= own[row]) & (own[row] <= high))
        for label in range(steps.shape[1]):
            for row in range(len(leaves)):
                scores[label, row] += steps[turn, label, np.uint64(leaves[row])]
