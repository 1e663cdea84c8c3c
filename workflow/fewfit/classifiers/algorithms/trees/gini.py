"""How CART chooses a node's test (Breiman et al. 1984): the two-way split of least Gini index."""

import math
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.trees.growth import Growth, route_each_value
from fewfit.classifiers.algorithms.trees.nodes import STOP, Records, midpoint
from fewfit.classifiers.algorithms.trees.sweep import (
    can_sweep,
    first_with_contrast,
    sweep_column,
    tally_sides,
)
from fewfit.classifiers.algorithms.trees.tally import CELL, NOMINAL, Draw, Tally, tally_column
from fewfit.jit.decorators import hot, step

UNLISTED_BRANCH = 1  # the heavier one, for a nominal test

# A value of a nominal column: where its cells are in the tally, and its place in an order.
_VALUE = np.dtype([("score", np.float64), ("start", np.int32), ("end", np.int32)])
_ROUNDING = 1e-12  # gains that are closer than this are tied
_FEW_VALUES = 4
_POWER_STEPS = 30


class Search(NamedTuple):
    """Room for the search."""

    values: Records
    lined_up: Records  # the tally's cells, with their values in the order being tried
    by_class: Floats  # [3, class]


@step
def new_search(draw: Draw) -> Search:
    by_class = np.empty((3, draw.n_classes), np.float64)
    return Search(np.empty(draw.n_rows, _VALUE), np.empty(draw.n_rows, CELL), by_class)


@hot
def choose_test(growth: Growth, at: int, draw: Draw, tally: Tally, search: Search) -> int:
    """Give the node its best test, if any gains, and count the cells that it leaves in the tally.

    Ties go to the first column and the first cut.
    """
    node, counts = growth.nodes[at], growth.counts[at]
    best_gain, best, best_order, best_cut = 0.0, -1, 0, 0
    contrast_a_gain = float(node.weight) * node.weight / 2
    for column in range(len(draw.keys)):
        if can_sweep(draw, column):
            to_beat = best_gain * contrast_a_gain
            _, contrast = sweep_column(tally, draw, column, growth.rows, node, counts, to_beat)
            if contrast > to_beat + _ROUNDING * contrast_a_gain:
                best_gain, best = contrast / contrast_a_gain, column
            continue
        cells = tally.cells[: tally_column(tally, draw, column, growth.rows, node, counts)[0]]
        nominal = draw.numeric_index[column] == NOMINAL
        order, n_orders = 0, int(len(cells) > 0)
        while order < n_orders:
            if nominal:
                n_orders = _line_up(search, cells, tally.known, order)
            tried = search.lined_up[: len(cells)] if nominal else cells
            cut, gain = _best_cut(tried, tally.known, node.weight, search.by_class[0])
            if gain > best_gain + _ROUNDING:
                best_gain, best, best_order, best_cut = gain, column, order, cut
            order += 1
    if best < 0:
        return 0

    node.column = best
    if can_sweep(draw, best):
        _, contrast = sweep_column(tally, draw, best, growth.rows, node, counts, 0.0)
        index = first_with_contrast(tally.cuts, contrast - _ROUNDING * contrast_a_gain)
        n_cells, best_cut = tally_sides(tally, index)
    else:
        n_cells, _ = tally_column(tally, draw, best, growth.rows, node, counts)
    cells = tally.cells[:n_cells]
    if draw.numeric_index[best] == NOMINAL:
        _line_up(search, cells, tally.known, best_order)
        route_each_value(growth, node, cells)
        _route_two_ways(growth, node, search.lined_up[: len(cells)], best_cut)
    else:
        values = draw.values[draw.numeric_index[best]]
        node.cut = cells[best_cut].rank
        node.threshold = midpoint(values[cells[best_cut - 1].rank], values[node.cut])
    node.n_children = 2
    return len(cells)


@hot
def _best_cut(cells: Records, known: Ints, weight: int, below: Floats) -> tuple[int, float]:
    """The first cell above the best cut, and the fall in the Gini index of a node of this weight.

    Sharing out the rows that lack the value scales the fall by the square of the known share.
    """
    total, squares = 0, 0.0
    for label in range(len(known)):
        total += known[label]
        squares += float(known[label]) * known[label]
        below[label] = 0.0
    # The fall is the squared distance of the lower side's counts from their expected values.
    best, most = 0, 0.0
    n_below, squares_below, products = 0, 0.0, 0.0
    for cut in range(1, len(cells)):
        cell = cells[cut - 1]
        squares_below += cell.weight * (2 * below[cell.label] + cell.weight)
        products += float(cell.weight) * known[cell.label]
        below[cell.label] += cell.weight
        n_below += cell.weight
        if cell.rank != cells[cut].rank:
            share = n_below * (1 / total)
            distance = squares_below - share * (2 * products - share * squares)
            sides = float(n_below) * (total - n_below)
            if distance > (most + _ROUNDING) * sides + 1e-14 * squares_below:
                best, most = cut, distance / sides
    return best, most * (total / weight) ** 2


@hot
def _line_up(search: Search, cells: Records, known: Ints, order: int) -> int:
    """Put a nominal column's cells in one of the orders worth cutting, and return their number.

    With two classes the best subset is a cut of the values ordered by a class's share. With more,
    every subset of a few values is tried, and many are ordered along their first principal
    component (Coppersmith, Hong and Hosking 1999).
    """
    n_values = 0
    for index in range(len(cells)):
        if index == 0 or cells[index].rank != cells[index - 1].rank:
            search.values[n_values].start = index
            n_values += 1
        search.values[n_values - 1].end = index + 1
    values, n_orders = search.values[:n_values], 1

    if len(known) > 2 and n_values <= _FEW_VALUES:
        n_orders = (1 << n_values - 1) - 1
        for index in range(n_values):
            values[index].score = -(order + 1 >> n_values - 1 - index & 1)
    else:
        axis = search.by_class[1]
        if len(known) > 2:
            _principal_axis(values, cells, known, axis, search.by_class[2])
        else:
            axis[0], axis[1] = 1.0, 0.0
        for value in values:
            value.score = _project(value, cells, axis)
    _sort(values)

    place = 0
    for value in values:
        for index in range(value.start, value.end):
            search.lined_up[place] = cells[index]
            place += 1
    return n_orders


@hot
def _project(value: Any, cells: Records, axis: Floats) -> float:
    """Where a value's class shares lie along the axis."""
    weight, position = 0, 0.0
    for index in range(value.start, value.end):
        weight += cells[index].weight
        position += cells[index].weight * axis[cells[index].label]
    return position / weight


@hot
def _principal_axis(
    values: Records, cells: Records, known: Ints, axis: Floats, image: Floats
) -> None:
    """Power iteration on the weighted covariance of the values' class shares."""
    total = 0
    for label in range(len(known)):
        total += known[label]
        axis[label] = math.sqrt(label + 1.0)  # unlikely to be at a right angle to the answer
    for _ in range(_POWER_STEPS):
        centre = length = 0.0
        for label in range(len(known)):
            centre += axis[label] * (known[label] / total)
            image[label] = 0.0
        for value in values:
            offset = _project(value, cells, axis) - centre
            for index in range(value.start, value.end):
                image[cells[index].label] += offset * cells[index].weight
        for label in range(len(known)):
            length += abs(image[label])
        if length == 0:
            return
        for label in range(len(known)):
            axis[label] = image[label] / length


@hot
def _sort(values: Records) -> None:
    """Shell sort by score, and then by value."""
    gap = len(values)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 12 else 1
        for last in range(gap, len(values)):
            score, start, end = values[last].score, values[last].start, values[last].end
            place = last
            while place >= gap:
                other = values[place - gap]
                if other.score < score or (other.score == score and other.start < start):
                    break
                values[place] = other
                place -= gap
            values[place].score, values[place].start, values[place].end = score, start, end


@hot
def _route_two_ways(growth: Growth, node: Any, lined_up: Records, cut: int) -> None:
    """The values that the node has not seen go with the heavier side: the lower one, of equals."""
    lead = 0
    for index in range(len(lined_up)):
        lead += lined_up[index].weight if index < cut else -lined_up[index].weight
    branch_by_value = growth.branch_by_key  # not yet in use
    for index in range(len(lined_up)):
        branch_by_value[lined_up[index].rank] = (index < cut) == (lead >= 0)
    for index in range(node.first_route, node.first_route + node.n_routes):
        route = growth.routes[index]
        seen = route.branch != STOP
        route.branch = branch_by_value[route.value] if seen else UNLISTED_BRANCH
