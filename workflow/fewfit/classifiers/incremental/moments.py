"""The running mean and spread of numbers, which a wild reading does not throw off.

One 65535 among bytes would swamp a variance for millions of rows. So the numbers are kept in a few
groups, with the widest gaps between them. A small group that lies far from the rest is wild, and
counts as if it lay at their edge. That is judged anew at each number. So the very first can prove
wild later, and a level that has come to stay is believed in the end.
"""

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.incremental.shapes import LARGEST
from fewfit.jit.decorators import hot

KNOWN, MEAN, SQUARES, LOWEST, HIGHEST = range(5)
GROUPS = 4  # places: for the usual numbers, for wild ones on either side, and for a new number
REACH = 3.0  # a wild group reaches beyond the rest by more than this many times their range
# Counts and amounts crowd at one end, such as 0, and a long tail is their nature. Their mean lies
# within this share of their range from an end, and their reach is longer.
LOPSIDED, LOPSIDED_REACH = 0.2, 50.0
MOST_WILD = 0.125  # the share of the numbers that can be wild on one side


def as_groups(moments: Floats) -> Floats:
    """[..., group, moment], with all the numbers of these moments in the first group."""
    groups = np.zeros((*moments.shape[:-1], GROUPS, moments.shape[-1]))
    groups[..., 0, :] = moments
    return groups


@hot
def add_number(number: float, label: int, groups: Floats, moments: Floats) -> None:
    """To one column's groups [class, group, moment]. It renews that class's `moments`."""
    own = groups[label]
    count = _insert(min(max(number, -LARGEST), LARGEST), own)
    first, last = _usual(own, count, _common_range(groups))
    low, high = own[first, LOWEST], own[last, HIGHEST]
    moments[KNOWN] = 0.0
    for place in range(count):
        if first <= place <= last:
            _add_group(moments, own[place])
        else:
            edge = low if place < first else high
            _add(moments, own[place, KNOWN], edge, 0.0, edge, edge)
    if count == GROUPS:
        _join_nearest(own, first, last)


@hot
def pooled(moments: Floats) -> tuple[float, float, float]:
    """KNOWN, MEAN and SQUARES of a whole column, from its moments [class, moment]."""
    known = mean = squares = 0.0
    for own in moments:
        if own[KNOWN]:
            known += own[KNOWN]
            shift = own[MEAN] - mean
            mean += shift * (own[KNOWN] / known)
            squares += own[SQUARES] + own[KNOWN] * shift * (own[MEAN] - mean)
    return known, mean, squares


@hot
def _insert(number: float, groups: Floats) -> int:
    """The groups ascend, and the empty ones come last. Gives how many are filled."""
    count = place = 0
    for group in groups:
        if group[KNOWN]:
            count += 1
            place += group[HIGHEST] < number
    if place == count or number < groups[place, LOWEST]:
        for later in range(count, place, -1):
            _move(groups, later - 1, later)
        count += 1
    _add(groups[place], 1.0, number, 0.0, number, number)
    return count


@hot
def _usual(groups: Floats, count: int, least_range: float) -> tuple[int, int]:
    """The first and the last of the groups that are not wild."""
    first = last = _largest(groups)
    most = MOST_WILD * _known(groups)
    mean, low, high = groups[first, MEAN], groups[first, LOWEST], groups[first, HIGHEST]
    times = LOPSIDED_REACH if min(mean - low, high - mean) <= LOPSIDED * (high - low) else REACH
    while True:
        low, high = groups[first, LOWEST], groups[last, HIGHEST]
        below = low - groups[first - 1, LOWEST] if first > 0 else np.inf
        above = groups[last + 1, HIGHEST] - high if last + 1 < count else np.inf
        # Beside numbers that are all the same, there is no telling what is far.
        reach = times * max(high - low, least_range) or min(below, above)
        if first > 0 and (below <= reach or _known(groups[:first]) > most):
            first -= 1
        elif last + 1 < count and (above <= reach or _known(groups[last + 1 :]) > most):
            last += 1
        else:
            return first, last


@hot
def _common_range(groups: Floats) -> float:
    """Of every class's largest group. One class alone may hardly vary."""
    low, high = np.inf, -np.inf
    for own in groups:
        largest = own[_largest(own)]
        if largest[KNOWN]:
            low, high = min(low, largest[LOWEST]), max(high, largest[HIGHEST])
    return high - low


@hot
def _known(groups: Floats) -> float:
    known = 0.0
    for group in groups:
        known += group[KNOWN]
    return known


@hot
def _largest(groups: Floats) -> int:
    best = 0
    for place in range(1, GROUPS):
        if groups[place, KNOWN] > groups[best, KNOWN]:
            best = place
    return best


@hot
def _join_nearest(groups: Floats, first: int, last: int) -> None:
    """Free the last place. Two wild groups are joined before any others."""
    best, least = 0, np.inf
    for place in range(GROUPS - 1):
        are_wild = place + 1 < first or place > last
        gap = 0.0 if are_wild else groups[place + 1, LOWEST] - groups[place, HIGHEST]
        if gap < least:
            best, least = place, gap
    _add_group(groups[best], groups[best + 1])
    groups[best + 1, KNOWN] = 0.0
    for place in range(best + 2, GROUPS):
        _move(groups, place, place - 1)


@hot
def _move(groups: Floats, source: int, target: int) -> None:
    for moment in range(groups.shape[1]):
        groups[target, moment] = groups[source, moment]
    groups[source, KNOWN] = 0.0


@hot
def _add_group(moments: Floats, group: Floats) -> None:
    _add(moments, group[KNOWN], group[MEAN], group[SQUARES], group[LOWEST], group[HIGHEST])


@hot
def _add(
    moments: Floats, known: float, mean: float, squares: float, low: float, high: float
) -> None:
    """Chan, Golub and LeVeque's (1979) update. Of empty moments only KNOWN is read."""
    if not moments[KNOWN]:
        moments[MEAN], moments[SQUARES], moments[LOWEST], moments[HIGHEST] = mean, 0.0, low, high
    moments[KNOWN] += known
    shift = mean - moments[MEAN]
    moments[MEAN] += shift * (known / moments[KNOWN])
    moments[SQUARES] += squares + known * shift * (mean - moments[MEAN])
    moments[LOWEST], moments[HIGHEST] = min(moments[LOWEST], low), max(moments[HIGHEST], high)
