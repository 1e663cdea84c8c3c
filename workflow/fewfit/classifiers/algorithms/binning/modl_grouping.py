"""The most probable grouping of the values of a nominal column.

Boullé (2005), "A Bayes optimal approach for partitioning the values of categorical attributes",
JMLR 6.
"""

import math

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.log_factorials import log_factorials, rounding
from fewfit.classifiers.algorithms.binning.slots import Slots
from fewfit.jit.decorators import compiled, hot, step

# Merging takes cubic time, so only this many values, the commonest, start in a group of their own.
_MOST_ALONE = 200
_LEVELS = 10  # of preference for a class, by which the other values are pooled
_UNSEEN = -1


def modl_groups(slots: Slots, counts: Ints, class_counts: Ints) -> Ints:
    """[slot]: its group, named by a slot of its column. Only seen nominal values are grouped."""
    log_factorial = log_factorials(int(class_counts.sum()) + len(class_counts))
    groups = np.arange(len(counts))
    _group(slots, counts, class_counts, log_factorial, groups)
    return groups


@compiled
def _group(
    slots: Slots, counts: Ints, class_counts: Ints, log_factorial: Floats, groups: Ints
) -> None:
    n_rows = 0
    for count in class_counts:
        n_rows += count
    margin = rounding(log_factorial, n_rows)
    for column in range(len(slots.n_values)):
        if slots.n_values[column] == 0:
            continue
        first, end = slots.first[column], slots.first[column + 1]
        values, group = counts[first:end], groups[first:end]
        n_seen, n_groups = _start(values, class_counts, group)
        prior = log_partitions(n_seen, n_groups, log_factorial)
        n_groups = _merge_greedily(values, group, prior, log_factorial, margin)
        _move_values(values, group, n_groups, log_factorial, margin)
        for value in range(len(group)):
            group[value] = first + max(group[value], 0)


@compiled
def log_partitions(n_values: int, most: int, log_factorial: Floats) -> Floats:
    """[I]: log B(V, I), the ways to divide V values into at most I groups, for I up to `most`.

    B(V, I) is the sum over k of k^V / k! times the chance that a shuffle of I - k things moves them
    all. Unlike the recurrence of the Stirling numbers, this takes no longer for more values.
    """
    powers = np.empty(most + 1, np.float64)
    all_move = np.empty(most + 1, np.float64)
    logs = np.empty(most + 1, np.float64)
    all_move[0], logs[0] = 1.0, -np.inf
    term, largest = 1.0, 0.0
    for groups in range(1, most + 1):
        term /= -groups
        all_move[groups] = all_move[groups - 1] + term
        powers[groups] = n_values * math.log(groups) - log_factorial[groups]
        largest = max(largest, powers[groups])
        total = 0.0
        for used in range(1, groups + 1):
            total += math.exp(powers[used] - largest) * all_move[groups - used]
        logs[groups] = largest + math.log(total)
    return logs


@step
def _start(values: Ints, class_counts: Ints, group: Ints) -> tuple[int, int]:
    """Fill in the first groups, and return the numbers of values seen and of groups.

    Values with rows of one class only start together, as they are in the best grouping. So do the
    rarest of very many values, by the class that they favour most, and by how much.
    """
    n_values, n_classes = values.shape
    mixed_rows = np.zeros(n_values, np.int64)
    n_seen = n_groups = 0
    for value in range(n_values):
        rows = most = 0
        for count in values[value]:
            rows, most = rows + count, max(most, count)
        n_seen += rows > 0
        mixed_rows[value] = rows if most < rows else 0
        group[value] = _UNSEEN
    while n_groups < _MOST_ALONE:
        commonest = 0
        for value in range(n_values):
            if mixed_rows[value] > mixed_rows[commonest]:
                commonest = value
        if mixed_rows[commonest] == 0:
            break
        group[commonest], mixed_rows[commonest] = n_groups, 0
        n_groups += 1

    pools = np.empty(n_classes * (_LEVELS + 1), np.int64)
    for pool in range(len(pools)):
        pools[pool] = _UNSEEN
    for value in range(n_values):
        favoured, largest, total = 0, 0.0, 0.0
        for label in range(n_classes):
            share = values[value, label] / class_counts[label]
            total += share
            if share > largest:
                favoured, largest = label, share
        if total > 0 and group[value] == _UNSEEN:
            pool = favoured * (_LEVELS + 1) + int(largest / total * _LEVELS)
            if pools[pool] == _UNSEEN:
                pools[pool] = n_groups
                n_groups += 1
            group[value] = pools[pool]
    return n_seen, n_groups


@step
def _group_counts(values: Ints, group: Ints, n_groups: int) -> Ints:
    counts = np.zeros((n_groups, values.shape[1]), np.int64)
    for value in range(len(values)):
        if group[value] != _UNSEEN:
            _add(counts[group[value]], values[value], 1)
    return counts


@hot
def _add(counts: Ints, more: Ints, sign: int) -> None:
    for label in range(len(counts)):
        counts[label] += sign * more[label]


@hot
def _merge_change(one: Ints, other: Ints, log_factorial: Floats) -> float:
    """The cost of two sets of rows as one group, less their costs as two."""
    free = len(one) - 1
    change, rows, other_rows = log_factorial[free], free, free
    for label in range(len(one)):
        rows, other_rows = rows + one[label], other_rows + other[label]
        change += log_factorial[one[label]] + log_factorial[other[label]]
        change -= log_factorial[one[label] + other[label]]
    change += log_factorial[rows + other_rows - free]
    return change - log_factorial[rows] - log_factorial[other_rows]


@step
def _merge_greedily(
    values: Ints, group: Ints, prior: Floats, log_factorial: Floats, margin: float
) -> int:
    """Merge the cheapest pair down to one group, keep the best grouping met, return its size."""
    n_start = len(prior) - 1
    counts = _group_counts(values, group, n_start)
    change = np.empty((n_start, n_start), np.float64)
    now = np.empty(n_start, np.int64)  # where each first group has gone
    kept = np.empty(n_start, np.int64)
    for one in range(n_start):
        now[one] = kept[one] = one
        for other in range(one):
            change[one, other] = _merge_change(counts[one], counts[other], log_factorial)

    cost, best_cost, best = 0.0, prior[n_start], n_start
    for last in range(n_start - 1, 0, -1):
        gone, host, lowest = 1, 0, np.inf
        for one in range(last + 1):
            for other in range(one):
                if change[one, other] < lowest:
                    gone, host, lowest = one, other, change[one, other]
        cost += lowest

        # The last group fills the gap, so that `last` groups remain, numbered from 0.
        _add(counts[host], counts[gone], 1)
        for label in range(counts.shape[1]):
            counts[gone, label] = counts[last, label]
        for other in range(last):
            change[max(gone, other), min(gone, other)] = change[last, other]
        for other in range(last):
            if other != host:
                merged = _merge_change(counts[host], counts[other], log_factorial)
                change[max(host, other), min(host, other)] = merged
        if cost + prior[last] <= best_cost + margin:
            best_cost, best = cost + prior[last], last
        for one in range(n_start):
            now[one] = host if now[one] == gone else gone if now[one] == last else now[one]
            if best == last:
                kept[one] = now[one]

    for value in range(len(group)):
        if group[value] != _UNSEEN:
            group[value] = kept[group[value]]
    return best


@step
def _move_values(
    values: Ints, group: Ints, n_groups: int, log_factorial: Floats, margin: float
) -> None:
    """Move single values to other groups while that lowers the cost."""
    counts = _group_counts(values, group, n_groups)
    moved = n_groups > 1
    while moved:
        moved = False
        for value in range(len(values)):
            home = group[value]
            if home == _UNSEEN:
                continue
            _add(counts[home], values[value], -1)
            to_beat = _merge_change(counts[home], values[value], log_factorial) - margin
            for other in range(n_groups):
                change = _merge_change(counts[other], values[value], log_factorial)
                if change < to_beat:
                    group[value], to_beat, moved = other, change, True
            _add(counts[group[value]], values[value], 1)
