"""The information that a test gives about the class (Quinlan 1993), from a column's tally.

An entropy here is in bits, and multiplied by the weight of its rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.trees.nodes import Records
from fewfit.classifiers.algorithms.trees.sweep import first_with_contrast
from fewfit.classifiers.algorithms.trees.tally import ONE
from fewfit.jit.decorators import hot

NO_CUT = -1

_BITS_A_NAT = 1 / np.log(2)
_FEW_CUTS = 64
_MARGINS = 10  # that a bound on a gain leaves for ties
_CENTRES = 1 + (np.arange(128) + 0.5) / 128
_LOGS, _INVERSES = np.log2(_CENTRES), 1 / _CENTRES
_MOST_ROWS_LISTED = 2**10 - 1
_WEIGHTS = np.arange(_MOST_ROWS_LISTED + 1.0) * ONE
_OF_WHOLE_ROWS = _WEIGHTS * np.log2(np.maximum(_WEIGHTS, 1))

# Room for a class's weight below a cut, and for its part in the entropy of both sides.
SIDE = np.dtype([("below", np.int64), ("term", np.float64)])


class CutRules(NamedTuple):
    least_side: int  # the weight that each side needs
    least_gap: float  # closer values are not parted
    margin: float  # by how much entropy a later cut must beat an earlier one


@hot
def weight_log(weight: int) -> Any:
    """weight * log2(weight), with 12 correct decimals in the logarithm, and 0 for a weight of 0.

    No table covers the weights of shared rows, and the library's logarithm is a call that would
    take most of a scan's time. For those, the float's exponent gives the whole part, a table the
    logarithm of the nearest of 128 mantissas, and four terms of a series the rest.
    """
    if not weight & ~(_MOST_ROWS_LISTED * ONE):
        return _OF_WHOLE_ROWS[np.uint64(weight) // np.uint64(ONE)]
    bits = np.float64(weight).view(np.int64)
    nearest = bits >> 45 & 127
    mantissa = np.int64(bits & (1 << 52) - 1 | 1023 << 52).view(np.float64)
    rest = mantissa * _INVERSES[nearest] - 1
    square = rest * rest
    series = rest + square * (-1 / 2 + rest * (1 / 3) - square * (1 / 4))
    return weight * ((bits >> 52) - 1023 + _LOGS[nearest] + series * _BITS_A_NAT)


@hot
def entropy(counts: Ints) -> float:
    total, bits = 0, 0.0
    for count in counts:
        total += count
        bits -= weight_log(count)
    return bits + weight_log(total)


@hot
def best_cut(
    cells: Records, known: Ints, values: Floats, rules: CutRules, sides: Records
) -> tuple[int, float, int]:
    """The first cell above the best cut (0 for none), the entropy left, and the cuts allowed."""
    total, terms = 0, 0.0
    for label in range(len(known)):
        total += known[label]
        sides[label].below, sides[label].term = 0, weight_log(known[label])
        terms += sides[label].term
    below = best = n_allowed = 0
    least = np.inf
    for cut in range(1, len(cells)):
        low, high = cells[cut - 1], cells[cut]
        side = sides[low.label]
        side.below += low.weight
        below += low.weight
        term = weight_log(side.below) + weight_log(known[low.label] - side.below)
        terms += term - side.term
        side.term = term
        if low.rank == high.rank or below < rules.least_side or total - below < rules.least_side:
            continue
        if (
            rules.least_gap
            and values[np.uint32(high.rank)] - values[np.uint32(low.rank)] <= rules.least_gap
        ):
            continue
        n_allowed += 1
        bits = weight_log(below) + weight_log(total - below) - terms
        if bits < least - rules.margin:
            best, least = cut, bits
    return best, least, n_allowed


@hot
def best_swept_cut(
    cuts: Records, highest: float, known: Ints, least_gain: float, margin: float
) -> tuple[int, float]:
    """The best of a sweep's cuts and the entropy left, or NO_CUT if none can have the least gain.

    Two bounds spare most cuts their logarithms. A cut's gain in nats is at most its contrast over
    the weight, times (1 / the rarer class's share + 0.78). And as entropy is concave, no cut of a
    stretch leaves less than if the stretch's two classes went to opposite sides.
    """
    first, second = known[0], known[1]
    total = first + second
    if not first or not second:  # no cut gains anything
        return NO_CUT, np.inf
    contrast_a_bit = total / _BITS_A_NAT / (total / (first if first < second else second) + 0.78)
    gain, best, least = least_gain - _MARGINS * margin, NO_CUT, np.inf
    if highest < gain * contrast_a_bit:
        return best, least
    before = weight_log(total) - weight_log(first) - weight_log(second)
    likely = first_with_contrast(cuts, highest)
    of_likely = _left_by(cuts[likely].first, cuts[likely].second, first, second)
    gain = max(gain, before - of_likely - _MARGINS * margin)

    stretch = int(math.sqrt(len(cuts))) >> 1 if len(cuts) > _FEW_CUTS else 0
    index = checked = 0
    while index < len(cuts):
        cut = cuts[np.uint64(index)]
        index += 1
        if cut.contrast < gain * contrast_a_bit:
            continue
        if stretch and checked < index < len(cuts) - stretch:
            checked = index + stretch
            last = cuts[np.uint64(checked - 1)]
            one = _left_by(cut.first, last.second, first, second)
            if min(one, _left_by(last.first, cut.second, first, second)) > before - gain:
                index = checked
                continue
        bits = of_likely if index - 1 == likely else _left_by(cut.first, cut.second, first, second)
        if bits < least - margin:
            best, least = index - 1, bits
    return best, least


@hot
def _left_by(a: int, b: int, first: int, second: int) -> float:
    """The entropy left where a of the first class's weight and b of the second's go below."""
    below = weight_log(a + b) - weight_log(a) - weight_log(b)
    above = weight_log(first + second - a - b) - weight_log(first - a) - weight_log(second - b)
    return below + above


@hot
def entropy_by_value(cells: Records, least_branch: int) -> tuple[float, float, int]:
    """For a branch for each value: the entropy left, the sum of `weight_log` over the branches,
    and how many of them weigh `least_branch` or more.
    """
    of_cells = of_branches = 0.0
    weight = n_heavy = 0
    for index in range(len(cells)):
        weight += cells[index].weight
        of_cells += weight_log(cells[index].weight)
        if index + 1 == len(cells) or cells[index + 1].rank != cells[index].rank:
            of_branches += weight_log(weight)
            n_heavy += weight >= least_branch
            weight = 0
    return of_branches - of_cells, of_branches, n_heavy
