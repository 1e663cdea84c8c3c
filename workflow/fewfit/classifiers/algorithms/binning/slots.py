"""Columns as a few slots each, so that a model can be a table with a row for every slot.

A nominal column has a slot for each value, and a numeric one for each interval ]a, b] between its
cuts. Every column has one more slot, its last, for missing values.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled, hot

# [column, row]: the slot that a value falls in. Unsigned numbers index without a test of sign.
Cells: TypeAlias = NDArray[np.uint32]
# [numeric column, place]: rising. A column's cuts end at the first +inf, or with its row.
Cuts: TypeAlias = Floats

_BLOCK = 256  # rows that stay in the processor's cache while their columns are read in turn
_FEW = 12  # intervals, up to which trying every cut is quicker than bisecting


class Slots(NamedTuple):
    first: Ints  # [column]: its first slot. A last entry holds the number of slots.
    upper: Floats  # [slot]: the upper end of an interval
    n_values: Ints  # [column]: 0 for a numeric one


def numeric_columns(x: Floats, n_values: Ints) -> Floats:
    """[numeric column, row], as a copy."""
    return np.ascontiguousarray(x.T[n_values == 0])


@hot
def midway(low: float, high: float) -> float:
    """A cut that parts two values, even if they are huge or no number lies between them."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@hot
def total_of(counts: Ints) -> int:
    total = 0
    for count in counts:
        total += count
    return total


def lay_out(n_values: Ints, cuts: Cuts) -> Slots:
    first, upper = slot_bounds(n_values, cuts)
    return Slots(first, upper, n_values)


@compiled
def slot_bounds(n_values: Ints, cuts: Cuts) -> tuple[Ints, Floats]:
    """`first` and `upper`. A plain tuple returns to Python faster than a named one."""
    first = np.empty(len(n_values) + 1, np.int64)
    first[0] = numeric = 0
    for column in range(len(n_values)):
        width = n_values[column]
        if width == 0:
            width = 1
            while width <= cuts.shape[1] and cuts[numeric, width - 1] < np.inf:
                width += 1
            numeric += 1
        first[column + 1] = first[column] + width + 1

    upper = np.empty(first[-1], np.float64)
    for slot in range(len(upper)):
        upper[slot] = np.inf
    numeric = 0
    for column in range(len(n_values)):
        if n_values[column] == 0:
            for place in range(first[column + 1] - first[column] - 2):
                upper[first[column] + place] = cuts[numeric, place]
            numeric += 1
    return first, upper


@compiled
def locate(slots: Slots, columns: Ints, x: Floats) -> Cells:
    """The slots of the given columns of x."""
    cells = np.empty((len(columns), len(x)), np.uint32)
    values = np.empty(_BLOCK, np.float64)
    for start in range(0, len(x), _BLOCK):
        block = x[start : start + _BLOCK]
        for place in range(len(columns)):
            column = columns[place]
            first, missing = slots.first[column], slots.first[column + 1] - 1
            found = cells[place, start : start + _BLOCK]
            if slots.n_values[column]:
                for row in range(len(block)):
                    value = block[row, column]
                    found[row] = first + int(value) if value == value else missing
            else:
                for row in range(len(block)):
                    values[row] = block[row, column]
                _find_intervals(slots.upper, first, missing, values, found)
    return cells


@hot
def _find_intervals(upper: Floats, first: int, missing: int, values: Floats, found: Cells) -> None:
    """All rows take each step of the search together, so that none waits on a comparison."""
    for row in range(len(found)):
        found[row] = first
    width = missing - first
    if width <= _FEW:
        for slot in range(first, missing - 1):
            cut = upper[slot]
            for row in range(len(found)):
                found[row] += cut < values[row]
        width = 1
    while width > 1:
        half = width // 2
        ahead = upper[half - 1 :]
        for row in range(len(found)):
            found[row] += half * (ahead[found[row]] < values[row])
        width -= half
    for row in range(len(found)):
        found[row] = found[row] if values[row] == values[row] else missing


@compiled
def count_classes(cells: Cells, y: Ints, n_slots: int, n_classes: int) -> Ints:
    """[slot, class]: the number of rows."""
    counts = np.zeros((n_slots, n_classes), np.int64)
    # Two columns at a time, since a count that is raised in consecutive rows has to wait.
    for column in range(0, len(cells) - 1, 2):
        one, other = cells[column], cells[column + 1]
        for row in range(len(y)):
            label = np.uint64(y[row])
            counts[one[row], label] += 1
            counts[other[row], label] += 1
    if len(cells) % 2:
        for row in range(len(y)):
            counts[cells[len(cells) - 1, row], np.uint64(y[row])] += 1
    return counts


@compiled
def add_up(start: Floats, scores: Floats, cells: Cells) -> Floats:
    """[class, row]: start[class], plus scores[slot, class] for each of the row's slots."""
    n_columns, n_rows = cells.shape
    totals = np.empty((len(start), n_rows), np.float64)
    for label in range(len(start)):
        total, score = totals[label], scores[:, label]
        for row in range(n_rows):
            total[row] = start[label]
        # Three columns at a time, to read and write the totals less often.
        for column in range(0, n_columns - 2, 3):
            a, b, c = cells[column], cells[column + 1], cells[column + 2]
            for row in range(n_rows):
                total[row] = total[row] + score[a[row]] + score[b[row]] + score[c[row]]
        for column in range(n_columns - n_columns % 3, n_columns):
            for row in range(n_rows):
                total[row] += score[cells[column, row]]
    return totals


def divided_columns(slots: Slots) -> Ints:
    """Those with two slots or more for known values."""
    return (slots.first[1:] - slots.first[:-1] > 2).nonzero()[0]
