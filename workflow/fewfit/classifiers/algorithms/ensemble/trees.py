"""Extremely randomised trees (Geurts, Ernst and Wehenkel 2006) on the cells.

Every test asks whether a cell lies in an interval, which covers a threshold, one nominal value and
whether a number is missing. A threshold falls at random between the cells of two random rows.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.shared.random_numbers import Chance, below, seeded, uniform
from fewfit.jit.decorators import compiled, hot

COUNT = 40
MAX_ROWS = 4096  # for one tree; a larger draw gives each tree a sample of its own
MAX_DEPTH = 40  # or a column of thousands of values would be peeled off one by one
CANDIDATES = 1.0  # columns tried at a node, times the root of their number
DOUBT = 0.5  # imagined rows in every leaf, shared as the classes are
MOST_SHARED = 64  # rows in a leaf that shares its votes; larger ones are few
_COLUMN, _CHILD = range(2)
_LOW, _HIGH = range(2)


class Trees(NamedTuple):
    """The roots come first. A leaf's column is -1, and its child is its place in `votes`.

    Leaves with as many rows of the same single class share a place, since classes may be many.
    """

    weight: float
    links: Ints  # [node, (column, child)]: the child takes the interval, the next node the rest
    intervals: Floats  # [node, (low, high)]
    votes: Floats  # [place, class]: the lift, which is its share there over its share in the draw


NO_TREES = Trees(0.0, np.zeros((0, 2), np.int64), np.zeros((0, 2)), np.zeros((0, 0)))


def fit_trees(
    cells: Floats, y: Ints, shares: Floats, n_values: Ints, weight: float, seed: int
) -> Trees:
    most = COUNT * min(len(y), MAX_ROWS)  # leaves
    links, intervals = np.empty((2 * most, 2), np.int64), np.empty((2 * most, 2))
    votes = np.empty((most, len(shares)))
    n_nodes, n_places = _grow(cells, y, shares, n_values, seeded(seed), links, intervals, votes)
    return Trees(
        weight, links[:n_nodes].copy(), intervals[:n_nodes].copy(), votes[:n_places].copy()
    )


def count_votes(trees: Trees) -> int:
    """One for each leaf and class."""
    return int((trees.links[:, _COLUMN] < 0).sum()) * trees.votes.shape[1]


def add_trees(trees: Trees, cells: Floats, scores: Floats) -> None:
    if trees.weight:
        _add(*trees, cells, scores)


@hot
def _random_test(own: Floats, rows: Ints, nominal: bool, chance: Chance) -> tuple[float, float]:
    """An interval that parts the rows; an empty one if they all agree."""
    first, place = own[rows[below(chance, len(rows))]], below(chance, len(rows))
    for _ in range(len(rows)):
        second = own[rows[place]]
        if first != second and (first == first or second == second):
            if nominal:
                return first, first
            if first != first or second != second:
                return -np.inf, np.inf
            low, high = min(first, second), max(first, second)
            cut = min(low + uniform(chance) * (high - low), high)
            if low < cut < high and uniform(chance) < 0.5:  # missing numbers go either way
                return cut, np.inf
            return -np.inf, cut if cut < high else low
        place = place + 1 if place + 1 < len(rows) else 0
    return np.inf, -np.inf


@hot
def _purity(own: Floats, rows: Ints, y: Ints, low: float, high: float, tally: Ints) -> float:
    """What Gini impurity loses, but for a constant. `tally` is [(all, inside), class]."""
    counts, inside = tally[0], tally[1]
    for label in range(len(counts)):
        inside[label] = 0
    if len(counts) == 2:  # counts that stay in registers are much quicker
        both = second = 0
        for row in rows:
            holds = (low <= own[np.uint64(row)]) & (own[np.uint64(row)] <= high)
            both, second = both + holds, second + holds * y[np.uint64(row)]
        inside[0], inside[1] = both - second, second
    else:
        for row in rows:
            cell = own[np.uint64(row)]
            inside[np.uint64(y[np.uint64(row)])] += (low <= cell) & (cell <= high)
    n_inside = within = without = 0
    for label in range(len(counts)):
        n_inside += inside[label]
        within += inside[label] ** 2
        without += (counts[label] - inside[label]) ** 2
    return within / n_inside + without / (len(rows) - n_inside)


@hot
def _best_test(
    cells: Floats,
    rows: Ints,
    y: Ints,
    n_values: Ints,
    columns: Ints,
    tally: Ints,
    n_constant: int,
    chance: Chance,
) -> tuple[int, float, float, int]:
    """The first `n_constant` columns are known to be so here, and it adds those that it finds."""
    best, best_purity = (-1, 0.0, 0.0), -1.0
    candidates = math.ceil(CANDIDATES * math.sqrt(len(columns)))
    for tried in range(n_constant, len(columns)):
        other = tried + below(chance, len(columns) - tried)
        column = columns[other]
        columns[other], columns[tried] = columns[tried], column
        low, high = _random_test(cells[column], rows, n_values[column] > 0, chance)
        if low > high:
            columns[tried], columns[n_constant] = columns[n_constant], column
            n_constant += 1
            continue
        purity = _purity(cells[column], rows, y, low, high, tally)
        if purity > best_purity:
            best, best_purity = (column, low, high), purity
        candidates -= 1
        if candidates == 0:
            break
    return best[0], best[1], best[2], n_constant


@hot
def _partition(own: Floats, rows: Ints, low: float, high: float) -> int:
    """Move the rows inside the interval to the front, and count them."""
    n_inside = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[n_inside] = rows[n_inside], row
        n_inside += (low <= own[row]) & (own[row] <= high)
    return n_inside


@compiled
def _grow(
    cells: Floats,
    y: Ints,
    shares: Floats,
    n_values: Ints,
    chance: Chance,
    links: Ints,
    intervals: Floats,
    votes: Floats,
) -> tuple[int, int]:
    """Grow every tree until its leaves are pure, and count the nodes and the places."""
    n_rows, n_classes = min(len(y), MAX_ROWS), len(shares)
    waiting, tally = np.zeros((n_rows, 5), np.int64), np.zeros((2, n_classes), np.int64)
    order, columns = np.zeros(len(y), np.int64), np.zeros(len(cells), np.int64)
    for row in range(len(y)):
        order[row] = row
    for column in range(len(cells)):
        columns[column] = column
    shared = np.zeros((n_classes, MOST_SHARED + 1), np.int64)  # by a leaf's rows: its place + 1
    n_nodes, n_places = COUNT, 0
    for root in range(COUNT):
        for place in range(n_rows if n_rows < len(y) else 0):
            other = place + below(chance, len(y) - place)
            order[place], order[other] = order[other], order[place]
        waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3] = root, 0, n_rows, 0
        waiting[0, 4], n_waiting = 0, 1
        while n_waiting:
            n_waiting -= 1
            node, start, end = waiting[n_waiting, 0], waiting[n_waiting, 1], waiting[n_waiting, 2]
            rows, depth, n_constant = order[start:end], waiting[n_waiting, 3], waiting[n_waiting, 4]
            for label in range(n_classes):
                tally[0, label] = 0
            for row in rows:
                tally[0, y[row]] += 1
            column, low, high = -1, 0.0, 0.0
            if tally[0, y[rows[0]]] < len(rows) and depth < MAX_DEPTH:
                column, low, high, n_constant = _best_test(
                    cells, rows, y, n_values, columns, tally, n_constant, chance
                )
            links[node, _COLUMN], intervals[node, _LOW], intervals[node, _HIGH] = column, low, high
            if column < 0:
                own = y[rows[0]]
                is_usual = tally[0, own] == len(rows) and len(rows) <= MOST_SHARED
                if is_usual and shared[own, len(rows)]:
                    links[node, _CHILD] = shared[own, len(rows)] - 1
                    continue
                for label in range(n_classes):
                    lifted = tally[0, label] / shares[label] + DOUBT
                    votes[n_places, label] = lifted / (len(rows) + DOUBT)
                links[node, _CHILD] = n_places
                n_places += 1
                if is_usual:
                    shared[own, len(rows)] = n_places
                continue
            middle = start + _partition(cells[column], rows, low, high)
            links[node, _CHILD] = n_nodes
            for first, last in ((start, middle), (middle, end)):
                waiting[n_waiting, 0], waiting[n_waiting, 1] = n_nodes, first
                waiting[n_waiting, 2], waiting[n_waiting, 3] = last, depth + 1
                waiting[n_waiting, 4] = n_constant
                n_waiting += 1
                n_nodes += 1
    return n_nodes, n_places


@compiled
def _add(
    weight: float, links: Ints, intervals: Floats, votes: Floats, cells: Floats, scores: Floats
) -> None:
    """All rows go down a tree a level at a time, which spares the processor its guessing."""
    n_rows = cells.shape[1]
    n_classes, lifts = votes.shape[1], np.zeros((n_rows, votes.shape[1]))
    at, moving = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.int64)
    for root in range(COUNT):
        for row in range(n_rows):
            at[row], moving[row] = root, row
        n_moving = n_rows if links[root, _COLUMN] >= 0 else 0
        while n_moving:
            still = 0
            for place in range(n_moving):
                which = np.uint64(moving[place])
                node = np.uint64(at[which])
                cell = cells[np.uint64(links[node, _COLUMN]), which]
                inside = (intervals[node, _LOW] <= cell) & (cell <= intervals[node, _HIGH])
                child = links[node, _CHILD] + 1 - inside
                at[which], moving[np.uint64(still)] = child, which
                still += links[np.uint64(child), _COLUMN] >= 0
            n_moving = still
        for row in range(n_rows):
            leaf = np.uint64(links[np.uint64(at[row]), _CHILD])
            if n_classes == 2:  # a loop this short would cost more than its body
                lifts[row, 0] += votes[leaf, 0]
                lifts[row, 1] += votes[leaf, 1]
                continue
            for label in range(n_classes):
                lifts[row, label] += votes[leaf, label]
    # One more vote for every class keeps the logarithm finite.
    for label in range(n_classes):
        for row in range(n_rows):
            scores[label, row] += weight * math.log((lifts[row, label] + n_classes) / COUNT)
