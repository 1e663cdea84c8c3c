"""How C4.5 chooses a node's test (Quinlan 1993, with the numeric tests of Quinlan 1996)."""

import math
from typing import Any

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.algorithms.trees.growth import SLIVER, TOLERANCE, Growth
from fewfit.classifiers.algorithms.trees.information import (
    NO_CUT,
    CutRules,
    best_cut,
    best_swept_cut,
    entropy,
    entropy_by_value,
    weight_log,
)
from fewfit.classifiers.algorithms.trees.nodes import Records, midpoint
from fewfit.classifiers.algorithms.trees.sweep import can_sweep, sweep_column, tally_sides
from fewfit.classifiers.algorithms.trees.tally import NOMINAL, ONE, Draw, Tally, tally_column
from fewfit.jit.decorators import hot

# A column's best test. The ranks are those on either side of a numeric column's cut.
OFFER = np.dtype(
    [("gain", np.float64), ("ratio", np.float64), ("low", np.int64), ("high", np.int64)]
)
NO_COLUMN = -1

_LEAST_GAP = 1e-5  # closer numbers are not parted
_MOST_ROWS_ASKED = 25  # of each side of a cut, unless `min_rows` is more
_MANY_VALUES = 0.3  # of the draw's rows
_NEARLY_AVERAGE = 1e-3


@hot
def make_offers(
    offers: Records,
    growth: Growth,
    at: int,
    draw: Draw,
    tally: Tally,
    sides: Records,
    min_rows: int,
) -> None:
    """Find each column's best test. Its gain is -inf where it has none that is allowed."""
    node, counts = growth.nodes[at], growth.counts[at]
    of_all = entropy(counts)
    for column in range(len(offers)):
        offer, swept = offers[column], can_sweep(draw, column)
        offer.gain = -np.inf
        if swept:
            found, _ = sweep_column(tally, draw, column, growth.rows, node, counts, 0.0)
            known = tally.known[0] + tally.known[1]
        else:
            found, known = tally_column(tally, draw, column, growth.rows, node, counts)
        if not found:
            continue
        before = entropy(tally.known) if known < node.weight else of_all
        least = min_rows * ONE

        if draw.numeric_index[column] == NOMINAL:
            after, branch_terms, n_heavy = entropy_by_value(tally.cells[:found], least - SLIVER)
            if n_heavy < 2:
                continue
            gain = (before - after) / node.weight
        else:
            tenth = known // (10 * draw.n_classes)
            if tenth > least:
                least = tenth if tenth < _MOST_ROWS_ASKED * ONE else _MOST_ROWS_ASKED * ONE
            rules = CutRules(least - SLIVER, _LEAST_GAP, TOLERANCE * node.weight)
            values = draw.values[draw.numeric_index[column]]
            if swept:
                cut, after, n_cuts = _best_allowed_cut(tally, found, values, rules)
            else:
                cut, after, n_cuts = best_cut(
                    tally.cells[:found], tally.known, values, rules, sides
                )
            if not cut:
                continue
            gain = (before - after - _cost_of_naming(n_cuts)) / node.weight
            if gain < TOLERANCE:
                continue
            offer.low, offer.high = tally.cells[cut - 1].rank, tally.cells[cut].rank
            below = 0
            for cell in range(cut):
                below += tally.cells[cell].weight
            branch_terms = weight_log(below) + weight_log(known - below)

        # The rows that lack the value count as one more branch.
        split_bits = weight_log(node.weight) - branch_terms - weight_log(node.weight - known)
        offer.gain, offer.ratio = gain, gain * node.weight / split_bits


@hot
def _cost_of_naming(n_cuts: int) -> float:
    """The bits that it takes to say which of the cuts is meant."""
    return math.log2(n_cuts) * ONE


@hot
def _best_allowed_cut(
    tally: Tally, n_cuts: int, values: Floats, rules: CutRules
) -> tuple[int, float, int]:
    """As `best_cut`, after a sweep, and only if the cut is worth naming."""
    cuts, most_side = tally.cuts, tally.known[0] + tally.known[1] - rules.least_side
    n_allowed, highest = 0, 0.0
    for index in range(n_cuts):
        cut = cuts[index]
        gap = values[np.uint64(cuts[index + 1].rank)] - values[np.uint64(cut.rank)]
        if gap > rules.least_gap and rules.least_side <= cut.first + cut.second <= most_side:
            n_allowed += 1
            highest = cut.contrast if cut.contrast > highest else highest
        else:
            cut.contrast = -np.inf
    if n_allowed:
        least_gain = _cost_of_naming(n_allowed)
        best, after = best_swept_cut(cuts[:n_cuts], highest, tally.known, least_gain, rules.margin)
        if best != NO_CUT:
            return tally_sides(tally, best)[1], after, n_allowed
    return 0, 0.0, 0


@hot
def best_offer(offers: Records, draw: Draw) -> int:
    """The column with the best gain ratio among those whose gain is at least the average.

    A column with many values gains much by chance, so it is left out of the average, unless all
    the columns are like that.
    """
    many = _MANY_VALUES * draw.n_rows - TOLERANCE
    total, count, all_many = 0.0, 0, True
    for column in range(len(offers)):
        all_many &= draw.numeric_index[column] == NOMINAL and draw.n_ranks[column] >= many
    for column in range(len(offers)):
        few = draw.numeric_index[column] != NOMINAL or draw.n_ranks[column] < many
        if offers[column].gain > -np.inf and (few or all_many):
            total += offers[column].gain
            count += 1
    best, best_ratio = NO_COLUMN, 0.0
    for column in range(len(offers) if count else 0):
        offer = offers[column]
        if offer.gain >= total / count - _NEARLY_AVERAGE and offer.ratio > best_ratio + TOLERANCE:
            best, best_ratio = column, offer.ratio
    return best


@hot
def place_threshold(node: Any, offer: Any, values: Floats) -> None:
    """Cut just above the largest value of the whole draw that is not past the gap's middle."""
    middle = midpoint(values[offer.low], values[offer.high])
    low, high = offer.low, offer.high
    while high - low > 1:
        half = (low + high) >> 1
        if values[half] - middle < TOLERANCE:
            low = half
        else:
            high = half
    node.threshold = values[low] + TOLERANCE
    if node.threshold == values[low]:
        node.threshold = np.nextafter(values[low], np.inf)
    while values[high] < node.threshold:
        high += 1
    node.cut = high
