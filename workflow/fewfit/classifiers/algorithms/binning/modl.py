"""The most probable division of a numeric column into intervals.

Boullé (2006), "MODL: a Bayes optimal discretization method for continuous attributes", Machine
Learning 65. An interval is a range of runs (see running_counts), from `start` up to `end`.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.log_factorials import log_factorials, rounding
from fewfit.classifiers.algorithms.binning.running_counts import count_runs, sort_by_class
from fewfit.classifiers.algorithms.binning.slots import Cuts
from fewfit.jit.decorators import compiled, hot


class Runs(NamedTuple):
    below: Ints  # [run, class]: the rows before it
    log_factorial: Floats
    n_runs: int
    n_rows: int


class Chain(NamedTuple):
    """The bounds of the intervals, as a linked list of runs from 0 to n_runs."""

    after: Ints
    before: Ints
    # A tournament among the bounds: the leaf n_runs + bound holds the change in cost if that bound
    # goes, and every other node the lower of its two children.
    change: Floats
    winner: Ints
    removed: Ints  # the bounds in the order in which they went


def modl_cuts(columns: Floats, y: Ints, n_classes: int) -> Cuts:
    """`columns` is [column, row], with -inf for a missing value."""
    return _cuts(*sort_by_class(columns, y, n_classes), log_factorials(2 * len(y) + n_classes))


@compiled
def _cuts(ordered: Floats, class_ends: Ints, log_factorial: Floats) -> Cuts:
    n_columns, n_rows = ordered.shape
    cuts = np.empty((n_columns, n_rows), np.float64)
    below = np.empty((n_rows + 1, len(class_ends)), np.int64)
    edges = np.empty(n_rows, np.float64)
    chain = Chain(
        np.empty(n_rows + 1, np.int64),
        np.empty(n_rows + 1, np.int64),
        np.empty(2 * n_rows, np.float64),
        np.empty(2 * n_rows, np.int64),
        np.empty(n_rows, np.int64),
    )
    for column in range(n_columns):
        n_runs = count_runs(ordered[column], class_ends, below, edges)
        runs = Runs(below, log_factorial, n_runs, n_rows)
        n_intervals = _merge_greedily(runs, chain)
        _improve(runs, chain.after, n_intervals)
        n_cuts, bound = 0, chain.after[0]
        while bound < runs.n_runs:
            cuts[column, n_cuts] = edges[bound]
            n_cuts, bound = n_cuts + 1, chain.after[bound]
        cuts[column, n_cuts] = np.inf
    return cuts


@hot
def _interval_cost(below: Ints, log_factorial: Floats, start: int, end: int) -> float:
    """Of the interval's class counts, and of its labels given those."""
    rows = below.shape[1] - 1
    cost = -log_factorial[rows]
    for label in range(below.shape[1]):
        count = below[end, label] - below[start, label]
        rows += count
        cost -= log_factorial[count]
    return cost + log_factorial[rows]


@hot
def _bounds_cost(runs: Runs, n_intervals: int) -> float:
    """log C(N + I - 1, I - 1), but for a term that is the same for every I."""
    return runs.log_factorial[runs.n_rows + n_intervals - 1] - runs.log_factorial[n_intervals - 1]


@hot
def _merge_greedily(runs: Runs, chain: Chain) -> int:
    """Merge the cheapest neighbours down to one interval, and go back to the best division met."""
    n_runs, after, before = runs.n_runs, chain.after, chain.before
    for bound in range(n_runs + 1):
        before[bound], after[bound] = bound - 1, bound + 1
    for bound in range(n_runs):
        chain.winner[n_runs + bound] = bound
        chain.change[n_runs + bound] = _merge_change(runs, chain, bound)
    for node in range(n_runs - 1, 0, -1):
        _play(chain.change, chain.winner, node)

    margin = rounding(runs.log_factorial, runs.n_rows)
    cost, best_cost, best = 0.0, _bounds_cost(runs, n_runs), n_runs
    for n_intervals in range(n_runs - 1, 0, -1):
        bound = chain.winner[1]
        cost += chain.change[1]
        chain.removed[n_intervals] = bound
        start, end = before[bound], after[bound]
        after[start], before[end] = end, start
        _enter(chain, n_runs + bound, np.inf)
        _enter(chain, n_runs + start, _merge_change(runs, chain, start))
        if end < n_runs:
            _enter(chain, n_runs + end, _merge_change(runs, chain, end))
        if cost + _bounds_cost(runs, n_intervals) <= best_cost + margin:
            best_cost, best = cost + _bounds_cost(runs, n_intervals), n_intervals

    for n_intervals in range(1, best):
        bound = chain.removed[n_intervals]
        after[before[bound]] = bound
    return best


@hot
def _merge_change(runs: Runs, chain: Chain, bound: int) -> float:
    if bound == 0:
        return np.inf
    start, end = chain.before[bound], chain.after[bound]
    return (
        _interval_cost(runs.below, runs.log_factorial, start, end)
        - _interval_cost(runs.below, runs.log_factorial, start, bound)
        - _interval_cost(runs.below, runs.log_factorial, bound, end)
    )


@hot
def _play(change: Floats, winner: Ints, node: int) -> None:
    child = 2 * node + (change[2 * node + 1] < change[2 * node])
    change[node], winner[node] = change[child], winner[child]


@hot
def _enter(chain: Chain, leaf: int, change: float) -> None:
    chain.change[leaf] = change
    node = leaf // 2
    while node:
        _play(chain.change, chain.winner, node)
        node //= 2


@hot
def _improve(runs: Runs, after: Ints, n_intervals: int) -> None:
    """Turn one, two or three neighbouring intervals into the best two, while that lowers the cost.

    These are the paper's moves: Split, MergeSplit and MergeMergeSplit.
    """
    below, log_factorial = runs.below, runs.log_factorial
    margin = rounding(log_factorial, runs.n_rows)
    start, improved = 0, False
    while start < runs.n_runs:
        end, width, cost = start, 0, _bounds_cost(runs, n_intervals)
        while width < 3 and end < runs.n_runs:
            cost += _interval_cost(below, log_factorial, end, after[end])
            end, width = after[end], width + 1
            to_beat = cost - _bounds_cost(runs, n_intervals - width + 2) - margin
            best = 0
            for bound in range(start + 1, end):
                split = _interval_cost(below, log_factorial, start, bound)
                split += _interval_cost(below, log_factorial, bound, end)
                if split < to_beat:
                    best, to_beat = bound, split
            if best:
                after[start], after[best] = best, end
                n_intervals += 2 - width
                improved = True
                break
        start = after[start]
        if start == runs.n_runs and improved:
            start, improved = 0, False
