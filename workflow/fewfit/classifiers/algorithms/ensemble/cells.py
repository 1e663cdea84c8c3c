"""FewFit's view of a table: every number on one bounded scale, whatever its unit and its skew.

Cells are laid out as [column, row], so that the loops over rows use vector instructions.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions, Ranked
from fewfit.jit.decorators import compiled, hot

# A guess at a root's spread, as a share of its size, and how many rows the guess is worth.
USUAL_SPREAD = 0.25
USUAL_SPREAD_ROWS = 0.5
# A standard score is squashed smoothly into plus or minus this.
LIMIT = 2.5
_UNIT, _ROOTED, _CENTRE, _SPREAD = range(4)


class Scales(NamedTuple):
    n_values: Ints  # [column]: 0 for a numeric one
    numbers: Floats  # [column, (unit, rooted, centre, spread)]

    @property
    def are_amounts(self) -> Bools:
        """Which columns hold numbers of one sign."""
        return self.numbers[:, _ROOTED] > 0


def learn_scales(ranked: Ranked, n_values: Ints) -> Scales:
    return Scales(n_values, _learn(ranked.values, ranked.ranks, ranked.n_distinct, n_values))


def to_cells(scales: Scales, x: Floats) -> Floats:
    """A missing number stays NaN. A missing nominal value becomes one more value, the last."""
    return _to_cells(x, scales.n_values, scales.numbers)


@hot
def _straighten(value: float, unit: float, rooted: bool) -> float:
    """Amounts and counts are skewed away from zero, which a square root mostly undoes."""
    size = min(abs(value / unit), 1e100)
    return math.copysign(math.sqrt(size) if rooted else size, value)


@compiled
def _learn(values: Floats, ranks: Positions, n_distinct: Ints, n_values: Ints) -> Floats:
    numbers = np.zeros((len(values), 4))
    for column in range(len(values)):
        distinct = n_distinct[column]
        if n_values[column] > 0 or distinct == 0:
            continue
        # Fences around the bulk of the distinct values keep a code such as 9999 out of the spread.
        low, high = values[column, distinct // 6], values[column, distinct - 1 - distinct // 6]
        unit = max(abs(low), abs(high), 1e-300)
        rooted = values[column, 0] >= 0 or values[column, distinct - 1] <= 0
        low, high = _straighten(low, unit, rooted), _straighten(high, unit, rooted)
        low, high = low - 1.5 * (high - low), high + 1.5 * (high - low)
        known = centre = squares = size = 0.0
        for rank in ranks[column]:
            if rank < distinct:
                value = min(max(_straighten(values[column, rank], unit, rooted), low), high)
                known += 1
                size += abs(value)
                shift = value - centre
                centre += shift / known
                squares += shift * (value - centre)
        spread = max(USUAL_SPREAD * size / known, 1e-9)
        if squares > 0:
            # Averaging logarithms lets a few rows overrule the guess, as for years or timestamps.
            trust = (known - 1) / (known - 1 + USUAL_SPREAD_ROWS)
            spread *= (math.sqrt(squares / (known - 1)) / spread) ** trust
        else:
            spread /= math.sqrt(known)
        numbers[column, _UNIT], numbers[column, _ROOTED] = unit, rooted
        numbers[column, _CENTRE], numbers[column, _SPREAD] = centre, spread
    return numbers


@compiled
def _to_cells(x: Floats, n_values: Ints, numbers: Floats) -> Floats:
    n_rows, n_columns = x.shape
    cells = np.zeros((n_columns, n_rows))
    for row in range(n_rows):
        for column in range(n_columns):
            cells[column, row] = x[row, column]
    for column in range(n_columns):
        own, extra = cells[column], float(n_values[column])
        unit, rooted = numbers[column, _UNIT], numbers[column, _ROOTED] > 0
        centre, spread = numbers[column, _CENTRE], numbers[column, _SPREAD]
        if extra > 0:
            for row in range(n_rows):
                own[row] = own[row] if own[row] == own[row] else extra
        elif unit == 0:  # the draw held no number here, so all that counts is whether there is one
            for row in range(n_rows):
                own[row] *= 0.0
        else:
            width = (spread * LIMIT) ** 2
            for row in range(n_rows):
                shift = _straighten(own[row], unit, rooted) - centre
                squashed = LIMIT * shift / math.sqrt(width + shift * shift)
                own[row] = squashed if own[row] == own[row] else np.nan
    return cells
