"""A draw as the search of an alternating decision tree reads it: sorted, and in bins."""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import Cells, total_of
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions
from fewfit.jit.decorators import hot, step

_MOST_BINS = 64


class Columns(NamedTuple):
    n_values: Ints  # [column]
    # The numeric columns alone, as in `Ranked`:
    order: Positions
    ranks: Positions
    values: Floats
    n_distinct: Ints
    # A column has a slot for each nominal value or bin of numbers, and a last for missing values.
    first: Ints  # [column]: its first slot. A last entry holds the number of slots.
    holds_cuts: Bools  # [slot]: whether it is a bin of several values
    cells: Cells  # [row, column]: twice its slot, plus its class
    by_cell: Floats  # room for weights
    listed: Positions  # room for a predictor's rows


@step
def new_columns(
    x: Floats,
    y: Ints,
    n_values: Ints,
    order: Positions,
    ranks: Positions,
    values: Floats,
    n_distinct: Ints,
) -> Columns:
    n_bins = int(math.sqrt(len(y))) if len(y) < _MOST_BINS**2 else _MOST_BINS
    first, cells = np.empty(len(n_values) + 1, np.int64), np.empty(x.shape, np.uint32)
    holds_cuts = np.empty(len(order) * (n_bins + 1) + len(n_values) + total_of(n_values), np.bool_)
    first[0] = index = 0
    for column in range(len(n_values)):
        start, own = first[column], cells[:, column]
        if n_values[column]:
            end = start + n_values[column]
            for row in range(len(y)):
                value = x[row, column]
                own[row] = 2 * (start + int(value) if value == value else end) + y[row]
        else:
            ranked = order[index], ranks[index], n_distinct[index]
            end = _fill_bins(own, holds_cuts, start, n_bins, y, *ranked)
            index += 1
        first[column + 1] = end + 1
    by_cell, listed = np.empty(2 * first[-1], np.float64), np.empty(len(y) + 1, np.int32)
    return Columns(
        n_values, order, ranks, values, n_distinct, first, holds_cuts, cells, by_cell, listed
    )


@hot
def _fill_bins(
    cells: Cells,
    holds_cuts: Bools,
    start: int,
    n_bins: int,
    y: Ints,
    order: Positions,
    ranks: Positions,
    missing: int,
) -> int:
    """Return the slot after the bins. A value goes by its middle row, so a common one is alone."""
    slot, low, limit = start - 1, 0, 0
    width = 2 * len(y) // n_bins + 1  # in half rows
    while low < len(y):
        rank, high = ranks[np.uint32(order[low])], low + 1
        while high < len(y) and ranks[np.uint32(order[high])] == rank:
            high += 1
        opens = low + high >= limit or rank == missing
        if opens:
            slot, limit = slot + 1, low + high + width
        holds_cuts[slot] = not opens
        for place in range(low, high):
            row = np.uint32(order[place])
            cells[row] = 2 * slot + y[row]
        low = high
    return slot + (rank != missing)
