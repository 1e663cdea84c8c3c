"""Decision trees as arrays, and their predictions."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled, hot

Records: TypeAlias = NDArray[Any]

NODE = np.dtype(
    [
        ("weight", np.int64),  # of the training rows that reach it
        ("threshold", np.float64),  # of a numeric test: smaller values take the first branch
        ("column", np.uint32),
        ("first_child", np.uint32),  # children follow each other, and come after their parent
        ("n_children", np.int32),  # 0 for a leaf
        ("first_route", np.uint32),
        ("n_routes", np.int32),  # 0 for a numeric test
        # Of use only while the tree grows: the threshold as a rank, and where the rows are.
        ("cut", np.int32),
        ("start", np.uint32),
        ("end", np.uint32),
    ]
)
# A nominal test lists values in rising order. It need not list those that its node has not seen.
ROUTE = np.dtype([("value", np.int32), ("branch", np.int32)])
STOP = -1  # in place of a branch: the node itself predicts


class Trees(NamedTuple):
    nodes: Records  # the first `n_trees` are the roots
    counts: Ints  # [node, class]: the weight of its training rows
    routes: Records
    n_trees: int
    unlisted_branch: int


def mean_probabilities(trees: Trees, x: Floats) -> Floats:
    """A row that lacks a tested value takes every branch, in the training rows' proportions."""
    return _mean_probabilities(*trees, x)


@compiled
def _mean_probabilities(
    nodes: Records, counts: Ints, routes: Records, n_trees: int, unlisted_branch: int, x: Floats
) -> Floats:
    n_rows, n_classes = len(x), counts.shape[1]
    sums = np.zeros((n_rows, n_classes), np.float64)
    places, moving = np.empty(n_rows, np.int64), np.empty(n_rows, np.int64)
    waiting, shares = np.empty(len(nodes), np.int64), np.empty(len(nodes), np.float64)
    for root in range(n_trees):
        _descend(places, moving, nodes, routes, root, unlisted_branch, x)
        for row in range(n_rows):
            if places[row] >= 0:
                _add(sums, row, 1.0, nodes, counts, places[row])
                continue
            waiting[0], shares[0], n_waiting = ~places[row], 1.0, 1
            while n_waiting:
                n_waiting -= 1
                at, share = waiting[n_waiting], shares[n_waiting]
                node, branch = nodes[np.uint64(at)], 0
                while node.n_children and x[row, node.column] == x[row, node.column]:
                    branch = branch_of(node, routes, x[row, node.column], unlisted_branch)
                    if branch == STOP:
                        break
                    at = node.first_child + branch
                    node = nodes[np.uint64(at)]
                # Leaves alone, taken in proportion, add up to their parent.
                if branch == STOP or not _has_grandchildren(nodes, node):
                    _add(sums, row, share, nodes, counts, at)
                    continue
                for child in range(node.first_child, node.first_child + node.n_children):
                    waiting[n_waiting] = child
                    shares[n_waiting] = share * (nodes[child].weight / node.weight)
                    n_waiting += 1

    for row in range(n_rows):
        for label in range(n_classes):
            sums[row, label] /= n_trees
    return sums


@hot
def _has_grandchildren(nodes: Records, node: Any) -> bool:
    count = 0
    for branch in range(node.n_children):
        count += nodes[np.uint64(node.first_child + branch)].n_children
    return count > 0


@hot
def _add(sums: Floats, row: int, share: float, nodes: Records, counts: Ints, at: int) -> None:
    weight = nodes[np.uint64(at)].weight
    if counts.shape[1] == 2:  # a loop this short costs more to set up than to run
        sums[row, 0] += share * (counts[np.uint64(at), 0] / weight)
        sums[row, 1] += share * (counts[np.uint64(at), 1] / weight)
        return
    for label in range(counts.shape[1]):
        sums[row, label] += share * (counts[np.uint64(at), label] / weight)


@hot
def _descend(
    places: Ints,
    moving: Ints,
    nodes: Records,
    routes: Records,
    root: int,
    unlisted_branch: int,
    x: Floats,
) -> None:
    """Take every row to the node that predicts for it, or to ~node where it lacks the value.

    All take one step before any takes the next, so the processor need not guess where a path ends.
    """
    for index in range(len(x)):
        places[index], moving[index] = root, index
    n_moving = len(x) if nodes[root].n_children else 0
    while n_moving:
        n_before, n_moving = n_moving, 0
        for index in range(n_before):
            row = np.uint64(moving[index])
            at = places[row]
            node = nodes[np.uint64(at)]
            value = x[row, node.column]
            if value != value:
                places[row] = ~at
                continue
            branch = branch_of(node, routes, value, unlisted_branch)
            stops = branch >> 63  # all ones for STOP
            at = places[row] = at & stops | (node.first_child + branch) & ~stops
            moving[np.uint64(n_moving)] = row
            n_moving += (nodes[np.uint64(at)].n_children > 0) & ~stops


@hot
def branch_of(node: Any, routes: Records, value: float, unlisted_branch: int) -> Any:
    if not node.n_routes:
        return np.int64(value >= node.threshold)
    wanted, first = np.int64(value), np.int64(node.first_route)
    # Early values are all listed, so they are found at once. Others lie before their own place.
    route = routes[np.uint64(first + (wanted if wanted < node.n_routes else node.n_routes - 1))]
    if route.value > wanted:
        last = first + node.n_routes - 1
        while first < last:
            half = (first + last) >> 1
            if routes[half].value < wanted:
                first = half + 1
            else:
                last = half
        route = routes[first]
    # Arithmetic, since a compiler may turn a choice into a jump that is often guessed wrong.
    return unlisted_branch + (route.branch - unlisted_branch & -np.int64(route.value == wanted))


@hot
def midpoint(low: float, high: float) -> float:
    """A threshold above `low` and no higher than `high`, even for neighbouring or huge numbers."""
    middle = low / 2 + high / 2
    return middle if middle > low else high


def count_nodes(trees: Trees) -> int:
    """Pruning leaves nodes in the arrays that no root leads to."""
    return _count_reached(trees.nodes, trees.n_trees)


@compiled
def _count_reached(nodes: Records, n_trees: int) -> int:
    reached = np.empty(len(nodes), np.int64)
    for root in range(n_trees):
        reached[root] = root
    visited, count = 0, n_trees
    while visited < count:
        node = nodes[reached[visited]]
        visited += 1
        for branch in range(node.n_children):
            reached[count] = node.first_child + branch
            count += 1
    return count
