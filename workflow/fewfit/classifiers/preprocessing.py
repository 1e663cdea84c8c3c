"""What an estimator sees by default: numbers imputed and scaled, nominal values one-hot.

Everything is learnt from the draw. The width and the place of each column follow from the schema.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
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

    def number_values(self, x: Floats) -> Ints:
        """[nominal column, row]."""
        values = np.fmax(x.T[self.nominal], -1).astype(np.int64)
        values += self.first_values
        return values


class Scaling(NamedTuple):
    """Each is [numeric column, 1]."""

    magnitude: Floats  # divided out first, so that squares of huge values stay finite
    mean: Floats
    factor: Floats  # 0 for a column that the draw shows as constant or empty

    def apply(self, numbers: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = (numbers / self.magnitude - self.mean) * self.factor
        if not np.abs(scaled).max(initial=0) <= FARTHEST:  # a gap fails the test too
            scaled[np.isnan(scaled)] = 0.0
            scaled.clip(-FARTHEST, FARTHEST, out=scaled)
        return scaled


class Indicators(NamedTuple):
    places: Ints  # of each value
    shown: Floats  # 1, or 0 for a gap and for a value that the draw lacks or that has no room


class Preprocessing(NamedTuple):
    layout: Layout
    scaling: Scaling | None
    indicators: Indicators | None

    def apply(self, x: Floats) -> Floats:
        layout = self.layout
        result = np.zeros((len(x), layout.width))
        if self.scaling:
            result[:, layout.numeric_places] = self.scaling.apply(x.T[layout.numeric]).T
        if self.indicators:
            values = layout.number_values(x)
            cells = self.indicators.places.take(values, mode="clip")  # skips a check
            cells += np.arange(0, result.size, layout.width)
            result.reshape(-1)[cells] = self.indicators.shown.take(values, mode="clip")
        return result


def learn_preprocessing(x: Floats, schema: Schema) -> Preprocessing:
    layout = _layout(schema.n_values.tobytes())
    return Preprocessing(
        layout,
        _learn_scaling(x.T[layout.numeric]) if len(layout.numeric) else None,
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


def _learn_scaling(numbers: Floats) -> Scaling:
    known = ~np.isnan(numbers)
    filled = np.where(known, numbers, 0.0)
    magnitude = np.abs(filled).max(axis=1, keepdims=True)
    magnitude[magnitude == 0] = 1.0
    filled /= magnitude  # a constant column is now exactly 1, 0 or -1, and has no spread at all
    mean = filled.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    squares = (((filled - mean) * known) ** 2).sum(axis=1, keepdims=True)
    spread = np.sqrt(squares / numbers.shape[1])
    return Scaling(magnitude, mean, 1 / np.where(spread > 0, spread, np.inf))


def _learn_indicators(x: Floats, layout: Layout) -> Indicators:
    places = layout.value_places.copy()
    counts = np.bincount(layout.number_values(x).ravel(), minlength=len(places))
    counts[layout.first_values - 1] = 0
    for values in layout.crowded:
        by_count = values.start + np.argsort(-counts[values], kind="stable")
        places[by_count] = layout.value_places[values]
        counts[by_count[MOST_INDICATORS:]] = 0
    return Indicators(places, np.minimum(counts, 1.0))
