"""Growing a tree: giving a node its test, and sharing its rows out among new children."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fewfit.arrays import Ints
from fewfit.classifiers.algorithms.trees.nodes import NODE, ROUTE, STOP, Records
from fewfit.classifiers.algorithms.trees.tally import ONE, Draw, Indices, Rows, look_up
from fewfit.jit.decorators import hot, step

# Gains and weights that differ by less than this count as equal, as they do in Weka.
TOLERANCE = 1e-6
SLIVER = int(TOLERANCE * ONE)

NODES, ROUTES = range(2)
_ALWAYS_LISTED = 64  # values up to here have a route even if the node has not seen them

# The nodes, counts and routes of trees. No nodes means that there was too little room.
Grown: TypeAlias = tuple[Records, Ints, Records]


class Growth(NamedTuple):
    """Trees under way. Children's rows follow their parent's in `rows`, so nodes must be grown
    depth first, last child first: all that lies beyond a node's own rows is then free.
    """

    nodes: Records
    counts: Ints
    routes: Records
    used: Ints  # how many NODES and ROUTES there are
    rows: Rows
    # Room for one test:
    branch_by_key: Indices
    next_place: Ints  # [branch]: where its next row goes


def with_enough_room(grow: Callable[..., Grown], draw: Draw, *arguments: Any) -> Grown:
    """Call `grow(room, draw, ...)` with ever more room: missing values multiply rows and nodes."""
    room = 2 * draw.n_rows + 4 * _ALWAYS_LISTED
    while True:
        grown = grow(room, draw, *arguments)
        if len(grown[0]):
            return grown
        room *= 4


@step
def new_growth(room: int, draw: Draw, n_trees: int) -> Growth:
    used = np.empty(2, np.int64)
    used[NODES], used[ROUTES] = n_trees, 0
    return Growth(
        np.empty(room * n_trees, NODE),
        np.empty((room * n_trees, draw.n_classes), np.int64),
        np.empty(4 * room * n_trees, ROUTE),
        used,
        Rows(
            np.empty(16 * room, np.uint32),
            np.empty(16 * room, np.int64),
            np.empty(draw.n_rows, np.uint32),
        ),
        np.empty((draw.most_ranks + 1) << draw.class_bits, np.uint32),
        np.empty(draw.most_ranks + 1, np.int64),
    )


@step
def harvest(growth: Growth, complete: bool) -> Grown:
    n_nodes = growth.used[NODES] if complete else 0
    return growth.nodes[:n_nodes], growth.counts[:n_nodes], growth.routes[: growth.used[ROUTES]]


@hot
def plant(growth: Growth, root: int, n_rows: int, y: Ints) -> None:
    """Make a leaf of the first `n_rows` of the rows."""
    _clear(growth.nodes, growth.counts, root)
    counts, total = growth.counts[root], 0
    for place in range(n_rows):
        weight = growth.rows.weight[place]
        counts[np.uint64(y[growth.rows.number[place]])] += weight
        total += weight
    growth.nodes[root].weight, growth.nodes[root].end = total, n_rows


@hot
def _clear(nodes: Records, counts: Ints, at: int) -> None:
    node = nodes[at]
    node.weight = node.threshold = node.column = node.first_child = node.n_children = 0
    node.first_route = node.n_routes = node.cut = node.start = node.end = 0
    for label in range(counts.shape[1]):
        counts[at, label] = 0


@hot
def errors_as_leaf(counts: Ints, at: int) -> int:
    total = largest = 0
    for label in range(counts.shape[1]):
        total += counts[at, label]
        if counts[at, label] > largest:
            largest = counts[at, label]
    return total - largest


@hot
def has_room(growth: Growth, node: Any) -> bool:
    """Whether there are nodes and routes for any test, which has at most a branch a row."""
    most = np.int64(node.end) - np.int64(node.start) + _ALWAYS_LISTED
    spare_nodes = len(growth.nodes) - growth.used[NODES]
    return most <= spare_nodes and most <= len(growth.routes) - growth.used[ROUTES]


@hot
def route_each_value(growth: Growth, node: Any, cells: Records) -> None:
    """Give the node a branch for each value of the cells."""
    node.first_route = free = growth.used[ROUTES]
    branch = previous = -1
    for cell in cells:
        while previous < cell.rank:
            previous = previous + 1 if previous < _ALWAYS_LISTED - 1 else cell.rank
            branch += previous == cell.rank
            route = growth.routes[free]
            route.value, route.branch = previous, branch if previous == cell.rank else STOP
            free += 1
    node.n_children, node.n_routes = branch + 1, free - growth.used[ROUTES]
    growth.used[ROUTES] = free


@hot
def divide(growth: Growth, node: Any, draw: Draw, cells: Records, keep_rows: bool) -> bool:
    """Make a node's children, from its test and that column's cells. False if their rows lack room.

    Without `keep_rows`, the children's rows may take the place of their parent's.
    """
    nodes, counts, routes, used, rows, branch_by_key, next_place = growth
    start, end, n_children = np.int64(node.start), np.int64(node.end), node.n_children
    first = node.first_child = used[NODES]
    used[NODES] += n_children
    for branch in range(n_children):
        _clear(nodes, counts, first + branch)
        next_place[branch] = 0

    route = node.first_route
    for index in range(len(cells)):
        cell = cells[index]
        while node.n_routes and routes[route].value < cell.rank:
            route += 1
        side = np.uint32(routes[route].branch if node.n_routes else cell.rank >= node.cut)
        branch_by_key[np.uint64(cell.rank << draw.class_bits | cell.label)] = side
        nodes[np.uint64(first + side)].weight += cell.weight
        counts[np.uint64(first + side), cell.label] += cell.weight

    # The rows that lack the value are set apart as if they had a last branch of their own.
    keys = rows.keys[: look_up(rows, node, draw.keys[node.column])]
    numbers, weights = rows.number[start:end], rows.weight[start:end]
    cut, missing = node.cut << draw.class_bits, draw.n_ranks[node.column] << draw.class_bits
    if node.n_routes:
        for label in range(draw.n_classes):
            branch_by_key[missing | label] = n_children
        next_place[n_children] = 0
        for place in range(len(keys)):
            next_place[branch_by_key[keys[place]]] += 1
    else:
        _count_sides(next_place, keys, cut, missing)
    free, n_missing = end, next_place[n_children]
    for branch in range(n_children):
        child, size = nodes[np.uint64(first + branch)], next_place[branch] + n_missing
        child.start = next_place[branch] = free
        child.end = free = free + size
    next_place[n_children] = free
    if free + n_missing > len(rows.number):
        return False
    if node.n_routes:
        for place in range(len(keys)):
            side = branch_by_key[keys[place]]
            target = np.uint64(next_place[side])
            next_place[side] += 1
            rows.number[target], rows.weight[target] = numbers[place], weights[place]
    else:
        _move_to_sides(rows, next_place, numbers, weights, cut, missing)
    if n_missing:
        _share_out(nodes, counts, node, rows, int(free), n_missing, draw)

    # Kept, the rows along a very deep path would add up to the square of the draw.
    if not keep_rows and 2 * free > len(rows.number):
        for place in range(end, free):
            rows.number[start + place - end] = rows.number[place]
            rows.weight[start + place - end] = rows.weight[place]
        for branch in range(n_children):
            nodes[first + branch].start -= end - start
            nodes[first + branch].end -= end - start
    return True


@hot
def _count_sides(sizes: Ints, keys: Indices, cut: int, missing: int) -> None:
    n_low = n_known = 0
    for place in range(len(keys)):
        n_low += keys[place] < cut
        n_known += keys[place] < missing
    sizes[0], sizes[1], sizes[2] = n_low, n_known - n_low, len(keys) - n_known


@hot
def _move_to_sides(
    rows: Rows, starts: Ints, numbers: Indices, weights: Ints, cut: int, missing: int
) -> None:
    """By `rows.keys`. Masks take the place of jumps, which would often be guessed wrong."""
    low, high, lacking = starts[0], starts[1], starts[2]
    for place in range(len(numbers)):
        is_low, is_known = (rows.keys[place] - cut) >> 63, (rows.keys[place] - missing) >> 63
        target = np.uint64(lacking + (high - lacking & is_known) + (low - high & is_low))
        rows.number[target], rows.weight[target] = numbers[place], weights[place]
        low, high, lacking = low - is_low, high + is_low - is_known, lacking + 1 + is_known


@hot
def _share_out(
    nodes: Records, counts: Ints, node: Any, rows: Rows, start: int, n_missing: int, draw: Draw
) -> None:
    """End each child's rows with those that lack the value, at its share of their weight."""
    keys, label_mask, known = draw.keys[node.column], (1 << draw.class_bits) - 1, 0
    for at in range(node.first_child, node.first_child + node.n_children):
        known += nodes[at].weight
    for at in range(node.first_child, node.first_child + node.n_children):
        child = nodes[at]
        share, added = child.weight / known, 0
        for offset in range(n_missing):
            source, target = np.uint64(start + offset), np.uint64(child.end - n_missing + offset)
            row, part = rows.number[source], int(share * rows.weight[source] + 0.5) or 1
            rows.number[target], rows.weight[target] = row, part
            counts[at, np.int64(keys[row]) & label_mask] += part
            added += part
        child.weight += added
