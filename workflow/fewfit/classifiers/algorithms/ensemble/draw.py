"""A draw as FewFit's members share it, and the traits by which their weights suit it."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.cells import learn_scales, to_cells
from fewfit.classifiers.algorithms.ensemble.kernel import learnability
from fewfit.classifiers.algorithms.ensemble.profiles import novelty, relevance
from fewfit.classifiers.algorithms.ensemble.shape import NO_SHAPE, Shape, fit_shape
from fewfit.classifiers.algorithms.ensemble.terms import LINEAR, term_starts, term_totals
from fewfit.classifiers.algorithms.ensemble.whitened import Clouds, find_clouds
from fewfit.classifiers.algorithms.shared.sorted_columns import rank_columns
from fewfit.schema import Schema

FULL_LEAD = 0.15
_CORRELATED = 128  # rows and columns, which are enough to tell how alike columns are


class Traits(NamedTuple):
    """Each is at most 1, except the columns."""

    seen: float  # 0 for two classes in the draw, and 1 for no end of them
    classes: float  # the same for the table
    imbalance: float
    columns: float  # the logarithm of their number
    nominal: float  # their share
    ties: float  # the share of numbers that repeat another
    redundancy: float  # how correlated the numeric columns are
    likely: float  # the share of the columns that seem to matter
    strongest: float  # how much the best of them tells
    learnable: float  # how well each row's class follows from the rows near it
    shaped: float  # how much better from its shape, where the columns move together


class Draw:
    def __init__(self, x: Floats, y: Ints, schema: Schema, exact: Floats | None = None) -> None:
        # Classes are numbered as the draw first shows them, so their own order changes nothing.
        self.seen = np.array(list(dict.fromkeys(y.tolist())))
        memberships = (y == self.seen[:, None]).astype(np.float64)
        self.x, self.y = x, memberships.argmax(axis=0)
        self.exact = x if exact is None else exact
        self.n_classes, self.shares = schema.n_classes, memberships.sum(axis=1) / len(y)
        self.ranked, self.n_values = rank_columns(x), schema.n_values
        self.scales = learn_scales(self.ranked, self.n_values)
        self.cells, self.starts = to_cells(self.scales, x), term_starts(self.n_values)
        self.totals = term_totals(memberships, self.cells, self.starts, self.n_values)
        self.worth, self.likely, self.strength = relevance(self.totals, self.starts, self.n_values)

    @cached_property
    def unusual(self) -> Floats:
        """Effects [(odd numbers, odd values, large amounts), term]."""
        large = np.zeros((1, self.totals.shape[1]))
        amounts = self.starts[:-1][self.scales.are_amounts]
        large[0, amounts + LINEAR] = 4 / (len(self.n_values) + 4)
        odd = novelty(self.totals, self.starts, self.n_values, self.ranked.n_distinct)
        return np.vstack([odd, large])

    @cached_property
    def clouds(self) -> Clouds | None:
        return find_clouds(self.cells, self.y, self.n_values)

    @cached_property
    def learnable(self) -> float:
        return learnability(self.cells, self.y, self.shares, self.n_values, self.worth)

    @cached_property
    def shape(self) -> tuple[Shape, float]:
        """With its lead over the nearest rows, without which it has no say."""
        places = np.flatnonzero((self.n_values == 0) & (self.ranked.n_distinct > 1))
        shape, fit = fit_shape(self.exact, self.y, self.shares, places)
        if not len(shape.places) or (lead := fit - max(self.learnable, 0)) <= 0:
            return NO_SHAPE, 0.0
        return shape._replace(slopes=min(lead / FULL_LEAD, 1) * shape.slopes), lead

    def traits(self) -> Traits:
        n_seen, numeric = len(self.seen), self.n_values == 0
        entropy = -self.shares @ np.log(self.shares)
        distinct = self.ranked.n_distinct[numeric].sum() / max(numeric.sum() * len(self.y), 1)
        return Traits(
            max(1 - 2 / n_seen, 0),
            1 - 2 / self.n_classes,
            1 - entropy / math.log(n_seen) if n_seen > 1 else 0,
            math.log10(len(numeric)),
            1 - numeric.sum() / len(numeric),
            1 - distinct if distinct else 0,
            _redundancy(self.cells[numeric]),
            self.likely.sum() / len(numeric),
            math.sqrt(min(self.strength.max(), 1)),
            self.learnable,
            self.shape[1],
        )


def _redundancy(cells: Floats) -> float:
    """The root of the mean squared correlation, less what chance gives."""
    steps = (max(math.ceil(size / _CORRELATED), 1) for size in cells.shape)
    cells = cells[tuple(slice(None, None, step) for step in steps)]
    if len(cells) < 2 or cells.shape[1] < 3:
        return 0.0
    cells = np.where(np.isnan(cells), 0.0, cells)
    cells -= cells.mean(axis=1, keepdims=True)
    cells /= np.sqrt((cells**2).sum(axis=1, keepdims=True)) + 1e-9
    products = cells @ cells.T
    varying = max(products.trace(), 2)
    square = ((products**2).sum() - varying) / (varying * (varying - 1))
    return math.sqrt(max(square - 1 / (cells.shape[1] - 1), 0))
