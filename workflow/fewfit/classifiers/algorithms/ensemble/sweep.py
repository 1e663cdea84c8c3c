"""Boosting's choice of tests where the classes are many, and most of a histogram would be empty.

The rows cross from one side of the test to the other, a bin at a time. Only the leaves that they
are in get a new gain, and every inner loop runs over the classes with vector instructions.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.bins import Bins
from fewfit.jit.decorators import compiled, hot

RIDGE = 2.0  # added to the curvature of every leaf


class _Sides(NamedTuple):
    """Sums as [leaf, every class and then the curvature]."""

    whole: Floats
    inside: Floats
    gains: Floats  # and after the last leaf, their total
    stale: Ints  # [leaf]: for how many more bins its gains must be renewed


@compiled
def grow_by_sweeps(
    bins: Bins,
    n_bins: Ints,
    n_values: Ints,
    candidates: Ints,
    first: int,
    slopes: Floats,
    leaves: Ints,
    tests: Ints,
) -> None:
    """As boosting's `_grow`, but `slopes` has the residuals of the last class too."""
    space, order = np.empty(256, np.int64), np.empty(len(slopes), np.int64)
    by_leaf, own_leaves = np.empty(len(slopes), np.int64), leaves[first:]
    for level in range(len(tests)):
        n_leaves, width, best = 1 << level, slopes.shape[1], -1.0
        whole, inside = np.zeros((n_leaves, width)), np.empty((n_leaves, width))
        sides = _Sides(whole, inside, np.empty((n_leaves + 1, width)), np.empty(n_leaves, np.int64))
        for row in range(len(order)):
            order[row] = row
        _sort(own_leaves, order, space[:n_leaves], by_leaf)
        _add_rows(slopes, by_leaf, own_leaves, whole, sides.stale, 1)
        for column in candidates[level]:
            ends = space[: n_bins[column]]
            _sort(bins[column, first:], by_leaf, ends, order)
            gain, low, high = _best_run(ends, order, own_leaves, slopes, n_values[column], sides)
            if gain > best * (1 + 1e-9):
                best, tests[level, 0], tests[level, 1], tests[level, 2] = gain, column, low, high
        split_leaves(bins, tests[level], leaves)


@hot
def split_leaves(bins: Bins, test: Ints, leaves: Ints) -> None:
    own, low, high = bins[test[0]], test[1], test[2]
    for row in range(len(leaves)):
        leaves[row] = 2 * leaves[row] + ((low <= own[row]) & (own[row] <= high))


@hot
def _sort(keys: Bins | Ints, rows: Ints, ends: Ints, order: Ints) -> None:
    """Put the rows in the `order` of their keys, and note where each key's rows end."""
    for key in range(len(ends)):
        ends[key] = 0
    for row in range(len(rows)):
        ends[keys[row]] += 1
    start = 0
    for key in range(len(ends)):
        ends[key], start = start, start + ends[key]
    for row in rows:
        key = keys[np.uint64(row)]
        order[np.uint64(ends[key])] = row
        ends[key] += 1


@hot
def _add_rows(
    slopes: Floats, rows: Ints, leaves: Ints, sums: Floats, stale: Ints, bins: int
) -> None:
    """Those of one leaf go up to four at a time, since storing a sum takes longer than adding."""
    at = 0
    while at < len(rows):
        leaf = leaves[rows[at]]
        own, a, stale[leaf] = sums[leaf], slopes[rows[at]], bins
        if at + 3 < len(rows) and leaves[rows[at + 3]] == leaf:
            b, c, d, at = slopes[rows[at + 1]], slopes[rows[at + 2]], slopes[rows[at + 3]], at + 4
            for label in range(len(own)):
                own[label] += (a[label] + b[label]) + (c[label] + d[label])
        elif at + 1 < len(rows) and leaves[rows[at + 1]] == leaf:
            b, at = slopes[rows[at + 1]], at + 2
            for label in range(len(own)):
                own[label] += a[label] + b[label]
        else:
            at += 1
            for label in range(len(own)):
                own[label] += a[label]


@hot
def _best_run(
    ends: Ints, order: Ints, leaves: Ints, slopes: Floats, n_values: int, sides: _Sides
) -> tuple[float, int, int]:
    """The gain and ends of the best run of bins: one nominal value, or all up to a number."""
    _, inside, gains, stale = sides
    for leaf in range(len(gains)):
        _clear(gains[leaf])
    for leaf in range(len(stale)):
        _clear(inside[leaf])
        stale[leaf] = 1
    best = (-1.0, 0, 0)
    for current in range(1, len(ends)):
        rows = order[ends[current - 1] : ends[current]]
        _add_rows(slopes, rows, leaves, inside, stale, 2 if n_values else 1)
        for leaf in range(len(stale)):
            if stale[leaf]:
                _renew(sides, leaf)
                stale[leaf] -= 1
                if n_values:  # the next value's rows take their place
                    _clear(inside[leaf])
        gain = 0.0
        for label in range(slopes.shape[1] - 1):
            gain += gains[-1, label]
        if gain > best[0] * (1 + 1e-9):
            best = (gain, current if n_values else 1, current)
    return best


@hot
def _renew(sides: _Sides, leaf: int) -> None:
    whole, own, gains, total = (
        sides.whole[leaf],
        sides.inside[leaf],
        sides.gains[leaf],
        sides.gains[-1],
    )
    of_own, of_other = 1 / (own[-1] + RIDGE), 1 / (whole[-1] - own[-1] + RIDGE)
    for label in range(len(own) - 1):
        other = whole[label] - own[label]
        gain = of_own * own[label] * own[label] + of_other * other * other
        total[label] += gain - gains[label]
        gains[label] = gain


@hot
def _clear(sums: Floats) -> None:
    for label in range(len(sums)):
        sums[label] = 0.0
