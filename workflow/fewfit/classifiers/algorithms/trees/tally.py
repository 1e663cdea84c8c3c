"""The weight of a node's rows by value and class, in order of value, without sorting at the node.

Each value of the draw becomes a key: its rank, followed by the bits of its row's class. Weights are
added up by key, and the keys that occur are read back in rising order.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions, rank_columns
from fewfit.classifiers.algorithms.trees.nodes import Records
from fewfit.jit.decorators import compiled, hot, step
from fewfit.schema import Schema

# Unsigned, since numba tests every signed index for a negative value.
Indices: TypeAlias = NDArray[np.uint32]

# The weight of a whole row. Weights are integers because those add up exactly, in any order, and
# three times as fast as floats when most rows fall in one cell.
ONE = 2**36
NOMINAL = NO_RANK = -1
CELL = np.dtype([("weight", np.int64), ("rank", np.int32), ("label", np.uint32)])
# A cut just above a rank, with the weight of each of two classes below it. See `sweep`.
CUT = np.dtype(
    [("first", np.int64), ("second", np.int64), ("rank", np.int64), ("contrast", np.float64)]
)

_BLOCK = 64
_FEW_ROWS = 64  # up to which a common number gains nothing from being set apart
# Multiplying by a de Bruijn sequence moves a different pattern to the top for each single bit.
_DE_BRUIJN = np.uint64(0x03F79D71B4CB0A89)
_BIT_OF_PATTERN = np.argsort((_DE_BRUIJN << np.arange(64, dtype=np.uint64)) >> np.uint64(58))


class Draw(NamedTuple):
    values: Floats  # [numeric column, rank]
    keys: Indices  # [column, row]; a nominal value is its own rank
    n_ranks: Ints  # [column]: also the rank of a missing value
    numeric_index: Ints  # [column]: its row in `values`, or NOMINAL
    common: Ints  # [column]: the rank of the number that most rows have, or NO_RANK
    most_ranks: int
    n_rows: int
    class_bits: int
    n_classes: int


class Rows(NamedTuple):
    number: Indices  # in the draw
    weight: Ints
    keys: Indices  # room for those of one node's rows


class Tally(NamedTuple):
    cells: Records  # one for each key that occurs, by rising rank
    cuts: Records  # what a sweep gives in their place
    known: Ints  # [class]: the weight of the rows whose value is not missing
    merged: Ints  # room for a sweep's weights
    # Room for counting, all zero between calls:
    by_key: Ints
    seen: Ints  # a bit for each key
    seen_words: Ints  # a bit for each word of `seen`


def encode(x: Floats, y: Ints, schema: Schema) -> Draw:
    ranked = rank_columns(x.T.compress(np.logical_not(schema.n_values), axis=0).T)
    class_bits = (schema.n_classes - 1).bit_length()
    parts = _keys(x, y, schema.n_values, ranked.order, ranked.ranks, ranked.n_distinct, class_bits)
    return Draw(ranked.values, *parts, len(y), class_bits, schema.n_classes)


@compiled
def _keys(
    x: Floats,
    y: Ints,
    n_values: Ints,
    order: Positions,
    ranks: Positions,
    n_distinct: Ints,
    class_bits: int,
) -> tuple[Indices, Ints, Ints, Ints, int]:
    n_rows, n_columns = x.shape
    keys = np.empty((n_columns, n_rows), np.uint32)
    common = np.empty(n_columns, np.int64)
    n_ranks = np.empty(n_columns, np.int64)
    numeric_index = np.empty(n_columns, np.int64)
    n_numeric = most_ranks = 0
    for column in range(n_columns):
        if n_values[column]:
            n_ranks[column] = n_values[column]
            numeric_index[column], common[column] = NOMINAL, NO_RANK
        else:
            n_ranks[column] = n_distinct[n_numeric]
            numeric_index[column] = n_numeric
            median, n_median = ranks[n_numeric, order[n_numeric, n_rows >> 1]], 0
            for row in range(n_rows):
                keys[column, row] = ranks[n_numeric, row] << class_bits | y[row]
                n_median += ranks[n_numeric, row] == median
            common[column] = median if 2 * n_median > n_rows > _FEW_ROWS else NO_RANK
            n_numeric += 1
        if n_ranks[column] > most_ranks:
            most_ranks = n_ranks[column]

    # A block of rows at a time, so that `x` is read from memory once and not once a column.
    for start in range(0, n_rows, _BLOCK):
        end = start + _BLOCK if start + _BLOCK < n_rows else n_rows
        for column in range(n_columns):
            missing = float(n_values[column])
            for place in range(np.uint32(start), np.uint32(end if missing else start)):
                value = x[place, column]
                rank = int(value if value < missing else missing)  # NaN is not less
                keys[column, place] = rank << class_bits | y[place]
    return keys, n_ranks, numeric_index, common, most_ranks


@step
def new_tally(draw: Draw) -> Tally:
    n_keys = (draw.most_ranks + 1) << draw.class_bits
    return Tally(
        np.empty(draw.n_rows + 4, CELL),
        np.empty(draw.n_rows + 1, CUT),
        np.empty(draw.n_classes, np.int64),
        np.empty(draw.n_rows, np.int64),
        np.zeros(n_keys, np.int64),
        np.zeros((n_keys >> 6) + 1, np.int64),
        np.zeros((n_keys >> 12) + 1, np.int64),
    )


@hot
def tally_column(
    tally: Tally, draw: Draw, column: int, rows: Rows, node: Any, counts: Ints
) -> tuple[int, int]:
    """Fill the tally from the rows of a node with these class counts: its cells and their weight.

    Missing values get no cell. A column that has fewer than two values here gets none at all.
    """
    cells, known, by_key = tally.cells, tally.known, tally.by_key
    keys = rows.keys[: look_up(rows, node, draw.keys[column])]
    weights = rows.weight[node.start : node.end]
    class_bits, missing = draw.class_bits, draw.n_ranks[column]
    label_mask, n_keys = (1 << class_bits) - 1, (missing + 1) << class_bits
    found = 0
    if n_keys <= 2 * len(keys) + 8:
        add_by_key(by_key, keys, weights)
        for key in range(n_keys):
            cell = cells[np.uint64(found)]
            cell.weight, cell.rank, cell.label = by_key[key], key >> class_bits, key & label_mask
            found += by_key[key] > 0
            by_key[key] = 0
    else:
        found = add_sparsely(tally, keys, weights, 0, n_keys - 1)
        for index in range(found):
            cell, own = cells[index], keys[index]
            cell.weight, cell.rank, cell.label = by_key[own], own >> class_bits, own & label_mask
            by_key[own] = 0

    total = node.weight
    for label in range(len(known)):
        known[label] = counts[label]
    while found and cells[found - 1].rank == missing:
        found -= 1
        known[cells[found].label] -= cells[found].weight
        total -= cells[found].weight
    return found if found and cells[0].rank != cells[found - 1].rank else 0, total


@hot
def look_up(rows: Rows, node: Any, of_column: Indices) -> int:
    """Fill in `rows.keys` and count them. In a pass of their own, the slow reads overlap."""
    numbers = rows.number[node.start : node.end]
    for place in range(len(numbers)):
        rows.keys[place] = of_column[numbers[place]]
    return len(numbers)


@hot
def add_by_key(by_key: Ints, keys: Indices, weights: Ints) -> None:
    for place in range(len(keys)):
        by_key[keys[place]] += weights[place]


@hot
def add_sparsely(tally: Tally, keys: Indices, weights: Ints, shift: int, highest: int) -> int:
    """Add up the weights, write the distinct values of key >> shift over the keys, and count them.

    Most values up to the highest do not occur. Two levels of bits lead to the others, in order.
    """
    seen, seen_words = tally.seen, tally.seen_words
    for place in range(len(keys)):
        tally.by_key[keys[place]] += weights[place]
        value = np.int64(keys[place]) >> shift
        seen[value >> 6] |= 1 << (value & 63)
        seen_words[value >> 12] |= 1 << (value >> 6 & 63)
    found = 0
    for block in range((highest >> 12) + 1):
        words, seen_words[block] = seen_words[block], 0
        while words:
            word = block << 6 | lowest_bit(words)
            words &= words - 1
            bits, seen[word] = seen[word], 0
            while bits:
                keys[np.uint64(found)] = word << 6 | lowest_bit(bits)
                bits &= bits - 1
                found += 1
    return found


@hot
def lowest_bit(bits: int) -> int:
    return _BIT_OF_PATTERN[(np.uint64(bits & -bits) * _DE_BRUIJN) >> np.uint64(58)] & 63
