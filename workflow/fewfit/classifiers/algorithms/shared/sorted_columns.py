"""Sorting the columns of a draw once, so that an algorithm can work on small integers."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled

Positions: TypeAlias = NDArray[np.int32]

_LARGEST = 2**63 - 1


class Ranked(NamedTuple):
    """A value's rank is its place among the distinct values that the draw holds in its column.

    Nominal columns are ranked too, so one with thousands of values costs only those that are seen.
    """

    order: Positions  # [column, place]: rows by rising value, ties by row, missing values last
    ranks: Positions  # [column, row]: a missing value has the rank n_distinct[column]
    values: Floats  # [column, rank]: NaN from n_distinct[column] on
    n_distinct: Ints  # [column]
    n_known: Ints  # [column]: the rows whose value is not missing


def rank_columns(x: Floats) -> Ranked:
    columns = np.ascontiguousarray(x.T)
    # numpy sorts integers several times faster than it finds the order of floats with ties or
    # gaps, so the row takes the place of each value's last bits.
    row_mask = (1 << len(x).bit_length()) - 1
    keys = _sort_keys(columns, row_mask)
    keys.sort()
    in_order, *parts = _rank(columns, keys, row_mask)
    if not in_order:  # some values differ in those last bits only
        _, *parts = _rank(columns, columns.argsort(kind="stable"), row_mask)
    return Ranked(*parts)


@compiled
def _sort_keys(columns: Floats, row_mask: int) -> Ints:
    keys = np.empty(columns.shape, np.int64)
    for column in range(columns.shape[0]):
        for row in range(columns.shape[1]):
            value = columns[column, row] + 0.0  # which turns -0.0 into 0.0
            bits = np.float64(value).view(np.int64)
            rising = bits ^ (bits >> 63 & _LARGEST) if value == value else _LARGEST
            keys[column, row] = rising & ~row_mask | row
    return keys


@compiled
def _rank(columns: Floats, keys: Ints, row_mask: int) -> tuple[Any, ...]:
    n_columns, n_rows = columns.shape
    order = np.empty((n_columns, n_rows), np.int32)
    ranks = np.empty((n_columns, n_rows), np.int32)
    values = np.empty((n_columns, n_rows), np.float64)
    n_distinct = np.empty(n_columns, np.int64)
    n_known = np.empty(n_columns, np.int64)
    in_order = True
    for column in range(n_columns):
        distinct = known = 0
        previous = np.nan
        for place in range(n_rows):
            row = np.uint64(keys[column, place] & row_mask)
            value = columns[column, row]
            order[column, place] = row
            values[column, place] = np.nan
            if value != value:
                ranks[column, row] = distinct
                continue
            in_order &= not value < previous
            distinct += value != previous
            known += 1
            previous = values[column, np.uint64(distinct - 1)] = value
            ranks[column, row] = distinct - 1
        n_distinct[column] = distinct
        n_known[column] = known
    return in_order, order, ranks, values, n_distinct, n_known
