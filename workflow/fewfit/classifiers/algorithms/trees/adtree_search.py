"""The search for an alternating decision tree's next rule: the one with the least Z.

On a few rows many rules are equally good, and Weka's choice among them turns on rounding. The sums
here are taken in the order that was found, by trial on small inputs, to round as Weka's do.
Rearranging one changes no Z beyond its last digit, but changes the tree on many small draws.

Few numeric columns are scanned in that order: the weights in a few bins rule out the others.
"""

import math
from typing import Any

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions
from fewfit.classifiers.algorithms.trees.adtree_columns import Columns
from fewfit.classifiers.algorithms.trees.nodes import midpoint
from fewfit.jit.decorators import hot

RULE = np.dtype(
    [
        ("parent", np.int64),  # a predictor
        ("column", np.int64),
        ("nominal", np.int64),
        ("value", np.float64),  # that a nominal column must equal, or a number must be below
        ("z", np.float64),
    ]
)
_ROUNDING = 1e-9


@hot
def best_rule(rule: Any, columns: Columns, weights: Floats, reaches: Bools, walk: Ints) -> bool:
    """Fill in the rule, if there is any. Of equals it takes the first, nominal before numeric."""
    total = 0.0
    for row in range(len(weights)):
        total += weights[row, 0] + weights[row, 1]
    rule.z = np.inf
    for predictor in walk:
        reached, n_rows = reaches[predictor], 0
        for row in range(len(weights)):
            columns.listed[np.uint64(n_rows)] = row
            n_rows += reached[row]
        rows = columns.listed[:n_rows]
        first = second = 0.0
        for row in rows:
            first += weights[np.uint32(row), 0]
            second += weights[np.uint32(row), 1]
        # No rule here can do better than one that parts the classes.
        hopeless = _z(first + 1, 1.0, 1.0, second + 1, total) > rule.z + _ROUNDING * total
        if hopeless or first == 0 or second == 0:
            continue
        before, index = rule.z, 0
        _add_up(columns, weights, rows)
        _try_nominal(rule, columns, total)
        for column in range(len(columns.n_values)):
            if columns.n_values[column]:
                continue
            if _may_beat(rule.z, columns, column, first, second, total):
                _try_numeric(rule, columns, column, index, weights, rows, reached, total)
            index += 1
        if rule.z < before:
            rule.parent = predictor
    return rule.z < np.inf


@hot
def _z(a: float, b: float, c: float, d: float, total: float) -> float:
    """Z, from the class weights plus one: a and b in one branch, c and d in the other."""
    return 2 * (math.sqrt(a * b) + math.sqrt(c * d)) + (total + 4 - (a + b + c + d))


@hot
def _add_up(columns: Columns, weights: Floats, rows: Positions) -> None:
    by_cell = columns.by_cell
    for cell in range(len(by_cell)):
        by_cell[cell] = 0.0
    for row in rows:
        own = np.uint32(row)
        weight, cells = weights[own, 0] + weights[own, 1], columns.cells[own]
        for column in range(len(cells)):
            by_cell[cells[column]] += weight


@hot
def _try_nominal(rule: Any, columns: Columns, total: float) -> None:
    for column in range(len(columns.n_values)):
        count, by_cell = columns.n_values[column], columns.by_cell[2 * columns.first[column] :]
        first = second = 0.0
        for value in range(count):
            first += by_cell[2 * value]
            second += by_cell[2 * value + 1]
        for value in range(1 if count == 2 else count):
            a, b = by_cell[2 * value + 1] + 1, by_cell[2 * value] + 1
            z = _z(a, b, second - a + 2, first - b + 2, total)
            if z < rule.z:
                rule.z, rule.column, rule.nominal, rule.value = z, column, True, value


@hot
def _may_beat(
    z: float, columns: Columns, column: int, first: float, second: float, total: float
) -> bool:
    """No cut inside a bin has a lower Z than if the bin's two classes went to opposite sides."""
    start, missing = columns.first[column], columns.first[column + 1] - 1
    by_cell, holds_cuts = columns.by_cell[2 * start :], columns.holds_cuts[start:missing]
    first += 2 - by_cell[2 * len(holds_cuts)]
    second += 2 - by_cell[2 * len(holds_cuts) + 1]
    roots = (z + _ROUNDING * total - (total + 4 - first - second)) / 2
    if not 0 < roots < np.inf:
        return roots > 0
    a = b = 1.0
    may = False
    for slot in range(len(holds_cuts)):
        next_a, next_b = a + by_cell[2 * slot], b + by_cell[2 * slot + 1]
        a, b = (a, b) if holds_cuts[slot] else (next_a, next_b)
        may |= _roots_under(roots, next_a * b, (first - next_a) * (second - b))
        may |= _roots_under(roots, a * next_b, (first - a) * (second - next_b))
        a, b = next_a, next_b
    return may


@hot
def _roots_under(limit: float, one: float, other: float) -> bool:
    """sqrt(one) + sqrt(other) < limit, without the cost of the roots."""
    rest = limit * limit - one - other
    return 4 * one * other < rest * abs(rest)


@hot
def _try_numeric(
    rule: Any,
    columns: Columns,
    column: int,
    index: int,
    weights: Floats,
    rows: Positions,
    reached: Bools,
    total: float,
) -> None:
    """The sums start from the rows in the order of the numeric column before, if there is one."""
    ranks, values, missing = columns.ranks[index], columns.values[index], columns.n_distinct[index]
    if index:
        _list_in_order(columns.listed, columns.order[index - 1], reached)
    first_above = second_above = 0.0
    for row in rows:
        if ranks[np.uint32(row)] != missing:
            first_above += weights[np.uint32(row), 0]
            second_above += weights[np.uint32(row), 1]

    _list_in_order(columns.listed, columns.order[index], reached)
    first_below = second_below = 0.0
    low, least = ranks[rows[0]], rule.z
    for place in range(len(rows)):
        row = np.uint32(rows[place])
        if ranks[row] != low:
            if ranks[row] == missing:
                break
            z = _z(first_below + 1, second_below + 1, first_above + 1, second_above + 1, total)
            if z < least:
                rule.z = least = z
                rule.column, rule.nominal = column, False
                rule.value = midpoint(values[low], values[ranks[row]])
            low = ranks[row]
        first_below += weights[row, 0]
        first_above -= weights[row, 0]
        second_below += weights[row, 1]
        second_above -= weights[row, 1]


@hot
def _list_in_order(listed: Positions, order: Positions, reached: Bools) -> None:
    n_listed = 0
    for place in range(len(order)):
        listed[np.uint64(n_listed)] = order[place]
        n_listed += reached[np.uint32(order[place])]
