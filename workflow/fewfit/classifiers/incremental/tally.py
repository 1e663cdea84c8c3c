"""Running totals of rows by class, for naive Bayes and for the leaves of a Hoeffding tree."""

import math
from typing import Any

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.moments import (
    KNOWN,
    MEAN,
    SQUARES,
    add_number,
    as_groups,
    pooled,
)
from fewfit.classifiers.incremental.shapes import LARGEST, NUMERIC, grown, kinds_of
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

_FARTHEST = 1e12  # squared standard deviations


class Tally:
    def __init__(self, schema: Schema) -> None:
        self.kinds, self._starts = np.zeros(0, np.int64), np.zeros(1, np.int64)
        self.rows = np.zeros(0)  # [class]
        self.moments = np.zeros((0, 0, 5))  # [column, class, KNOWN and so on]
        self._groups = as_groups(self.moments)  # from which the moments of numbers are made
        self._values = np.zeros((0, 0))  # [value of any nominal column, class]
        self.widen(schema)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may hold the moments alone."""
        vars(self).update(state)
        if "_groups" not in state:
            self._groups = as_groups(self.moments)

    def widen(self, schema: Schema) -> None:
        earlier = [self.values(column) for column in range(len(self.kinds))]
        self.kinds, self._starts = kinds_of(schema), np.append(0, schema.n_values.cumsum())
        self.rows = grown(self.rows, (schema.n_classes,))
        self.moments = grown(self.moments, (len(self.kinds), schema.n_classes, 5))
        self._groups = grown(self._groups, self.moments.shape[:2] + self._groups.shape[2:])
        self._values = np.zeros((self._starts[-1], schema.n_classes))
        for column, counts in enumerate(earlier):
            self.values(column)[: len(counts), : counts.shape[1]] = counts

    def values(self, column: int) -> Floats:
        """[value, class]."""
        return self._values[self._starts[column] : self._starts[column + 1]]

    def add(self, row: Floats, label: int) -> None:
        self.rows[label] += 1
        _add(row, label, self.kinds, self._starts, self.moments, self._groups, self._values)

    def posterior(self, row: Floats, prior: Floats) -> Floats:
        """By naive Bayes, from a count for each class, of which one at least is above 0."""
        return _posterior(row, prior, self.kinds, self._starts, self.moments, self._values)

    @property
    def parameters(self) -> int:
        return len(self.rows) * (1 + 2 * int((self.kinds == NUMERIC).sum()) + len(self._values))


@compiled
def _add(
    row: Floats,
    label: int,
    kinds: Ints,
    starts: Ints,
    moments: Floats,
    groups: Floats,
    values: Floats,
) -> None:
    for column in range(len(kinds)):
        if math.isnan(row[column]) or kinds[column] < NUMERIC:
            continue
        own, cell = moments[column, label], row[column]
        if kinds[column] == NUMERIC:
            add_number(cell, label, groups[column], own)
        else:
            own[KNOWN] += 1
            values[starts[column] + int(cell), label] += 1


@hot
def _add_normals(cell: float, moments: Floats, scores: Floats) -> None:
    """Each class's variance counts the whole column's as one more row, so one row is enough."""
    known, mean, squares = pooled(moments)
    if squares <= 1e-290:
        return
    for label in range(len(scores)):
        own = moments[label]
        variance = (own[SQUARES] + squares / known) / max(own[KNOWN], 1.0)
        gap = cell - (own[MEAN] if own[KNOWN] else mean)
        scores[label] -= (math.log(variance) + min(gap * gap / variance, _FARTHEST)) / 2


@compiled
def _posterior(
    row: Floats, prior: Floats, kinds: Ints, starts: Ints, moments: Floats, values: Floats
) -> Floats:
    scores = np.empty(len(prior))
    for label in range(len(prior)):
        scores[label] = math.log(prior[label]) if prior[label] > 0 else -math.inf
    for column in range(len(kinds)):
        if math.isnan(row[column]):
            continue
        cell = min(max(row[column], -LARGEST), LARGEST)
        if kinds[column] == NUMERIC:
            _add_normals(cell, moments[column], scores)
        elif kinds[column] > NUMERIC:
            for label in range(len(prior)):
                seen = values[starts[column] + int(cell), label] + 1
                scores[label] += math.log(seen / (moments[column, label, KNOWN] + kinds[column]))
    to_shares(scores)
    return scores


@hot
def to_shares(scores: Floats) -> None:
    """The softmax, in place."""
    top, total = -math.inf, 0.0
    for score in scores:
        top = max(top, score)
    for label in range(len(scores)):
        scores[label] = math.exp(scores[label] - top)
        total += scores[label]
    for label in range(len(scores)):
        scores[label] /= total
