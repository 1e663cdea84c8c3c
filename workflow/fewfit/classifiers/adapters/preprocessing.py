"""What an estimator sees by default: numbers imputed and scaled, nominal values one-hot.

Everything is learnt from the draw. The width and the place of each column follow from the schema.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled
from fewfit.schema import Schema

MOST_INDICATORS = 64  # of one nominal column: its commonest values in the draw
FARTHEST = 1e6  # standard deviations; many estimators work in single precision


class Layout(NamedTuple):
    """Nominal values are numbered through all columns: each column's gap, then its values."""

    width: int
    numeric: Ints  # the numeric columns
    numeric_places: Ints  # where they go
    nominal: Ints
    first_values: Ints  # [nominal column, 1]: the number of its first value
    value_places: Ints  # each value's indicator; a gap has that of the first value
    crowded: list[slice]  # the values of each column that has more than it has indicators


class Scaling(NamedTuple):
    """Each is [numeric column, 1]."""

    magnitude: Floats  # divided out first, so that squares of huge values stay finite
    mean: Floats
    factor: Floats  # 0 for a column that the draw shows as constant or empty


class Indicators(NamedTuple):
    places: Ints  # of each value
    shown: Floats  # 1, or 0 for a gap and for a value that the draw lacks or that has no room


class Preprocessing(NamedTuple):
    layout: Layout
    scaling: Scaling | None
    indicators: Indicators | None

    def apply(self, x: Floats) -> Floats:
        layout = self.layout
        result = np.empty((len(x), layout.width))
        numeric = layout.numeric, layout.numeric_places, *(self.scaling or _NO_SCALING)
        nominal = layout.nominal, layout.first_values, *(self.indicators or _NO_INDICATORS)
        _fill(result, x, numeric, nominal)
        return result


_NO_SCALING = Scaling(*np.empty((3, 0, 1)))
_NO_INDICATORS = Indicators(np.empty(0, np.int64), np.empty(0))


@compiled
def _fill(result: Floats, x: Floats, numeric: tuple[Any, ...], nominal: tuple[Any, ...]) -> None:
    """Row by row, since a large test fold outgrows the processor's cache."""
    numeric_columns, numeric_places, magnitude, mean, factor = numeric
    nominal_columns, first_values, places, shown = nominal
    for row in range(len(x)):
        for place in range(result.shape[1]):
            result[row, place] = 0.0
        for index in range(len(numeric_columns)):
            number = x[row, np.uint64(numeric_columns[index])]
            scaled = (number / magnitude[index, 0] - mean[index, 0]) * factor[index, 0]
            if not abs(scaled) <= FARTHEST:  # a gap fails the test too
                scaled = math.copysign(FARTHEST, scaled) if scaled == scaled else 0.0
            result[row, np.uint64(numeric_places[index])] = scaled
        for index in range(len(nominal_columns)):
            code = x[row, np.uint64(nominal_columns[index])]
            value = np.uint64(first_values[index, 0] + int(code if code >= 0 else -1.0))
            result[row, np.uint64(places[value])] = shown[value]


def learn_preprocessing(x: Floats, schema: Schema) -> Preprocessing:
    layout = _layout(schema.n_values.tobytes())
    return Preprocessing(
        layout,
        Scaling(*_learn_scaling(x, layout.numeric)) if len(layout.numeric) else None,
        _learn_indicators(x, layout) if len(layout.nominal) else None,
    )


@lru_cache(maxsize=4)
def _layout(values_by_column: bytes) -> Layout:
    n_values = np.frombuffer(values_by_column, dtype=np.int64)
    widths = n_values.clip(1, MOST_INDICATORS)
    places = widths.cumsum() - widths
    numeric, nominal = np.flatnonzero(n_values == 0), np.flatnonzero(n_values)
    counts = n_values[nominal]
    firsts = (counts + 1).cumsum() - counts
    positions = np.arange((counts + 1).sum()) - np.repeat(firsts, counts + 1)
    value_places = np.repeat(places[nominal], counts + 1) + positions.clip(0, MOST_INDICATORS - 1)
    crowded = [
        slice(first, first + count)
        for first, count in zip(firsts, counts, strict=True)
        if count > MOST_INDICATORS
    ]
    return Layout(
        int(widths.sum()), numeric, places[numeric], nominal, firsts[:, None], value_places, crowded
    )


@compiled
def _learn_scaling(x: Floats, numeric: Ints) -> tuple[Floats, Floats, Floats]:
    shape = len(numeric), 1
    magnitude, mean, factor = np.empty(shape), np.empty(shape), np.empty(shape)
    for index in range(len(numeric)):
        numbers, largest, known, total, squares = x[:, numeric[index]], 0.0, 0, 0.0, 0.0
        for number in numbers:
            largest = abs(number) if abs(number) > largest else largest
        # Divided by this, a constant column is exactly 1, 0 or -1, and has no spread at all.
        magnitude[index, 0] = largest = largest or 1.0
        for number in numbers:
            if number == number:
                known, total = known + 1, total + number / largest
        mean[index, 0] = centre = total / (known or 1)
        for number in numbers:
            if number == number:
                squares += (number / largest - centre) ** 2
        factor[index, 0] = 1 / math.sqrt(squares / len(x)) if squares else 0.0
    return magnitude, mean, factor


@compiled
def _count_values(counts: Floats, x: Floats, nominal: Ints, first_values: Ints) -> None:
    for row in range(len(x)):
        for index in range(len(nominal)):
            code = x[row, nominal[index]]
            if code == code:
                counts[first_values[index, 0] + int(code)] += 1


def _learn_indicators(x: Floats, layout: Layout) -> Indicators:
    places = layout.value_places.copy()
    counts = np.zeros(len(places))
    _count_values(counts, x, layout.nominal, layout.first_values)
    for values in layout.crowded:
        by_count = values.start + np.argsort(-counts[values], kind="stable")
        places[by_count] = layout.value_places[values]
        counts[by_count[MOST_INDICATORS:]] = 0
    return Indicators(places, np.minimum(counts, 1.0))
