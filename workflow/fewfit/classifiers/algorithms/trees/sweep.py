"""The cuts of a numeric column, where there are two classes.

Two running sums then describe a cut, and a few products rank the cuts, which is quicker than
reading a tally's cells. With a and b of the classes' weights A and B below it, a cut's contrast is
(aB - bA)**2 over the product of the weights of its sides.
"""

from typing import Any

import numpy as np

from fewfit.arrays import Ints
from fewfit.classifiers.algorithms.trees.nodes import Records
from fewfit.classifiers.algorithms.trees.tally import (
    NO_RANK,
    NOMINAL,
    Draw,
    Indices,
    Rows,
    Tally,
    add_by_key,
    add_sparsely,
    look_up,
)
from fewfit.jit.decorators import hot

_SPARSE = 4  # ranks a row, past which it pays to list those that occur
_FEW = 64  # rows or ranks, up to which a sweep costs little more than ruling it out


@hot
def can_sweep(draw: Draw, column: int) -> bool:
    return draw.n_classes == 2 and draw.numeric_index[column] != NOMINAL


@hot
def sweep_column(
    tally: Tally, draw: Draw, column: int, rows: Rows, node: Any, counts: Ints, to_beat: float
) -> tuple[int, float]:
    """Fill in the tally's `cuts` and `known`. Return the number of cuts and the highest contrast.

    There may be none if none has more contrast than `to_beat`.
    """
    keys = rows.keys[: look_up(rows, node, draw.keys[column])]
    weights = rows.weight[node.start : node.end]
    missing, by_key, cuts = draw.n_ranks[column], tally.by_key, tally.cuts
    if draw.common[column] != NO_RANK:
        n_left = _merge_common(keys, weights, tally.merged, draw.common[column], counts)
        keys, weights = keys[:n_left], tally.merged[:n_left]
    elif (
        to_beat
        and min(len(keys), missing) > _FEW
        and not _may_beat(to_beat, by_key, keys, weights, missing, counts)
    ):
        return 0, 0.0

    found = first = second = 0
    if missing <= _SPARSE * len(keys) + 8:
        add_by_key(by_key, keys, weights)
        for rank in range(missing + 1):
            first, second, occurs = _take(cuts[np.uint64(found)], by_key, rank, first, second)
            found += occurs
    else:
        found = add_sparsely(tally, keys, weights, 1, missing)
        for index in range(found):
            first, second, _ = _take(cuts[index], by_key, int(np.int64(keys[index])), first, second)

    n_cuts = found - 1 - (cuts[found - 1].rank == missing)
    if n_cuts < 1:
        return 0, 0.0
    first, second, highest = cuts[n_cuts].first, cuts[n_cuts].second, 0.0
    tally.known[0], tally.known[1] = first, second
    for index in range(n_cuts):
        cut = cuts[index]
        square, sides = _contrast(float(cut.first), float(cut.second), float(first), float(second))
        cut.contrast = square / sides
        highest = cut.contrast if cut.contrast > highest else highest
    return n_cuts, highest


@hot
def _take(cut: Any, by_key: Ints, rank: int, first: int, second: int) -> tuple[int, int, bool]:
    """Move a rank's weights into the running sums. Return those, and whether it had any."""
    a, b = by_key[2 * rank], by_key[2 * rank + 1]
    by_key[2 * rank] = by_key[2 * rank + 1] = 0
    cut.first, cut.second, cut.rank = first + a, second + b, rank
    return first + a, second + b, a + b > 0


@hot
def _contrast(a: float, b: float, first: float, second: float) -> tuple[float, float]:
    """As a numerator and a denominator."""
    difference = a * second - b * first
    return difference * difference, (a + b) * ((first - a) + (second - b))


@hot
def _merge_common(keys: Indices, weights: Ints, merged: Ints, common: int, counts: Ints) -> int:
    """Make one row of each class's rows of the common rank, and count the rows that are left.

    Adding to one sum row after row would be slow: each addition waits for the last.
    """
    n_left = 0
    for place in range(len(keys)):
        merged[np.uint64(n_left)] = place
        n_left += np.int64(keys[place]) >> 1 != common
    total = second = 0
    for place in range(n_left):
        key, weight = keys[np.uint64(merged[place])], weights[np.uint64(merged[place])]
        keys[place], merged[place] = key, weight
        total += weight
        second += weight * (np.int64(key) & 1)
    for label in range(2):
        rest = counts[1] - second if label else counts[0] - total + second
        if rest:
            keys[n_left], merged[n_left] = 2 * common + label, rest
            n_left += 1
    return n_left


@hot
def _may_beat(
    contrast: float, by_bin: Ints, keys: Indices, weights: Ints, missing: int, counts: Ints
) -> bool:
    """No cut inside a bin has more contrast than if its two classes went to opposite sides.

    The bins count down from the top, so that the missing values are alone in the first.
    """
    shift = 1
    while (missing >> shift) ** 2 > 8 * len(keys):  # the bins grow as the root of the rows
        shift += 1
    top = missing + (1 << shift) - 1
    for place in range(len(keys)):
        key = np.int64(keys[place])
        by_bin[np.uint64(top - (key >> 1) >> shift << 1 | key & 1)] += weights[place]
    first, second = float(counts[0] - by_bin[0]), float(counts[1] - by_bin[1])
    by_bin[0] = by_bin[1] = 0
    a = b = 0.0
    may = False
    for index in range(1, (top >> shift) + 1):
        next_a, next_b = a + by_bin[2 * index], b + by_bin[2 * index + 1]
        by_bin[2 * index] = by_bin[2 * index + 1] = 0
        square, sides = _contrast(next_a, b, first, second)
        may |= square > contrast * sides
        square, sides = _contrast(a, next_b, first, second)
        may |= square > contrast * sides
        a, b = next_a, next_b
    return may


@hot
def first_with_contrast(cuts: Records, least: float) -> int:
    index = 0
    while cuts[np.uint64(index)].contrast < least:
        index += 1
    return index


@hot
def tally_sides(tally: Tally, index: int) -> tuple[int, int]:
    """Fill the cells as if each side of a cut held one value: their number, and the first above."""
    cut, cells = tally.cuts[index], tally.cells
    for place in range(4):
        cells[place].rank, cells[place].label = tally.cuts[index + (place >> 1)].rank, place & 1
    cells[0].weight, cells[2].weight = cut.first, tally.known[0] - cut.first
    cells[1].weight, cells[3].weight = cut.second, tally.known[1] - cut.second
    return 4, 2
