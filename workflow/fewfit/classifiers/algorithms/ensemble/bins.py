"""Columns cut into a few bins for boosting, and runs of bins turned back into intervals of cells.

Bin 0 is in no run: it holds missing numbers, and nominal values too rare for a bin of their own.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions, Ranked
from fewfit.jit.decorators import compiled

Bins: TypeAlias = NDArray[np.uint8]
_LOW, _HIGH = range(2)


def bin_columns(
    cells: Floats, ranked: Ranked, n_values: Ints, most: int
) -> tuple[Bins, Floats, Ints]:
    """Bins [column, row], the edges [column, bin, (low, high)], and each column's count of bins."""
    bins, edges = np.zeros(cells.shape, np.uint8), np.zeros((len(cells), most + 3, 2))
    n_bins = np.zeros(len(cells), np.int64)
    _fill(cells, ranked.order, ranked.ranks, ranked.n_distinct, n_values, most, bins, edges, n_bins)
    return bins, edges, n_bins


def intervals_of(tests: Ints, edges: Floats, n_bins: Ints, n_values: Ints) -> Floats:
    """[..., (low, high)] for tests [..., (column, first bin, last bin)]."""
    column, last = tests[..., 0], tests[..., 2]
    top, nominal = edges[column, last, _HIGH], n_values[column] > 0
    cut = np.where(last + 1 < n_bins[column], (top + edges[column, last + 1, _LOW]) / 2, np.inf)
    return np.stack([np.where(nominal, top, -np.inf), np.where(nominal, top, cut)], axis=-1)


@compiled
def _fill(
    cells: Floats,
    order: Positions,
    ranks: Positions,
    n_distinct: Ints,
    n_values: Ints,
    most: int,
    bins: Bins,
    edges: Floats,
    n_bins: Ints,
) -> None:
    n_columns, n_rows = cells.shape
    for column in range(n_columns):
        distinct, start, filled, passed = n_distinct[column], 0, 0, -1
        while start < n_rows:
            row, end = order[column, start], start + 1
            rank, cell = ranks[column, row], cells[column, row]
            while end < n_rows and ranks[column, order[column, end]] == rank:
                end += 1
            if n_values[column]:
                wanted = opens = distinct <= most or (end - start) * most >= n_rows
            else:
                # Half by rows and half by distinct values, so that mostly zeros leave bins to use.
                reached = int(most * (start / n_rows + rank / max(distinct, 1)) / 2)
                wanted, opens, passed = cell == cell, distinct <= most or reached > passed, reached
            if wanted:
                if opens:
                    filled += 1
                    edges[column, filled, _LOW] = cell
                edges[column, filled, _HIGH] = cell
                for place in range(start, end):
                    bins[column, order[column, place]] = filled
            start = end
        n_bins[column] = filled + 1
