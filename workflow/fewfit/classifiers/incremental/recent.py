"""The quick members of FewFit-Stream, which know only the recent past.

Each gives a score for every class. A surprise is a row's label less the probabilities that the
slow member gave it, so surprises that persist show how that member is out of date.
"""

import math

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.shapes import LARGEST, NUMERIC, grown, kinds_of
from fewfit.classifiers.incremental.tally import to_shares
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

# The members. SLOW is FewFit itself, and LINEAR is the first of two.
SLOW, LAST, COMMON, SURPRISES, LASTING_SURPRISES, NEIGHBOURS, NEAR_SURPRISES, LINEAR = range(8)
STEPS = (0.1, 1.0)  # of the two linear members' gradient descent
MEMBERS = LINEAR + len(STEPS)

KEPT = 512  # rows, for the neighbours and for each column's scale
SHORT, LONG = 8, 64  # rows, over which a fading mean is taken
MOST_VALUES = 64  # of a nominal column that a linear member tells apart
FARTHEST = 3.0  # standard deviations
CLOSE = 0.02  # added to a distance, so that an equal row does not count without end
SHARPNESS = 6  # a neighbour counts by its distance to the minus this
SURPRISE_GAIN = 3.0  # brings a mean of many surprises to the scale of the other scores
_KNOWN, _MEAN, _VARIANCE = range(3)


class Recent:
    def __init__(self, schema: Schema) -> None:
        self._count = 0
        self._cells, self._labels = np.zeros((0, KEPT)), np.zeros(KEPT, np.int64)
        self._surprises = np.zeros((KEPT, 0))
        self._fading = np.zeros((MEMBERS, 0))  # the members that are fading means
        self._scales = np.zeros((0, 3))
        self._slopes = np.zeros((len(STEPS), 0, 0, 0))  # [member, 1 + column, value, class]
        self.widen(schema)

    def widen(self, schema: Schema) -> None:
        self._kinds, classes = kinds_of(schema), schema.n_classes
        columns, values = len(self._kinds), min(self._kinds.max(initial=1), MOST_VALUES)
        self._cells = grown(self._cells, (columns, KEPT), np.nan)
        self._surprises = grown(self._surprises, (KEPT, classes))
        self._fading = grown(self._fading, (MEMBERS, classes))
        self._scales = grown(self._scales, (columns, 3))
        self._slopes = grown(self._slopes, (len(STEPS), 1 + columns, values, classes))

    def scores(self, row: Floats, slow: Floats) -> Floats:
        """[member, class], given the slow member's probabilities."""
        return _scores(row, slow, self._count, *self._arrays())

    def learn(self, row: Floats, label: int, slow: Floats) -> None:
        _learn(row, label, slow, self._count, *self._arrays())
        self._count += 1

    def _arrays(self) -> tuple[np.ndarray, ...]:
        kept = self._cells, self._labels, self._surprises
        return self._kinds, self._scales, self._fading, self._slopes, *kept


@hot
def _term(cell: float, kind: int, scale: Floats) -> tuple[int, float]:
    """Which of a column's slopes a cell takes, and what that is multiplied by."""
    if math.isnan(cell) or kind < NUMERIC:
        return 0, 0.0
    if kind > NUMERIC:
        return int(cell) % MOST_VALUES, 1.0
    standard = (cell - scale[_MEAN]) / math.sqrt(scale[_VARIANCE] + 1e-300)
    return 0, min(max(standard, -FARTHEST), FARTHEST) if scale[_KNOWN] else 0.0


@hot
def _linear(row: Floats, kinds: Ints, scales: Floats, slopes: Floats, scores: Floats) -> None:
    for label in range(len(scores)):
        scores[label] = slopes[0, 0, label]
    for column in range(len(kinds)):
        value, factor = _term(row[column], kinds[column], scales[column])
        for label in range(len(scores)):
            scores[label] += factor * slopes[1 + column, value, label]


@hot
def _distances(row: Floats, kinds: Ints, scales: Floats, cells: Floats, out: Floats) -> None:
    """The mean over the columns. Other values, and a gap beside a value, are 1 apart."""
    share = 1 / max(len(kinds), 1)
    for column in range(len(kinds)):
        cell, kept = row[column], cells[column]
        if kinds[column] < NUMERIC:
            continue
        if math.isnan(cell):
            for place in range(len(out)):
                out[place] += share if kept[place] == kept[place] else 0.0
        elif kinds[column] > NUMERIC:
            for place in range(len(out)):
                out[place] += share if kept[place] != cell else 0.0
        else:
            unit = 1 / math.sqrt(scales[column, _VARIANCE] + 1e-300)
            for place in range(len(out)):
                gap = abs(kept[place] - cell) * unit
                out[place] += share * (FARTHEST if gap > FARTHEST else gap if gap == gap else 1.0)


@hot
def _add_neighbours(distances: Floats, labels: Ints, surprises: Floats, scores: Floats) -> None:
    total, classes = 0.0, scores.shape[1]
    for place in range(len(distances)):
        weight = 1 / (distances[place] + CLOSE) ** SHARPNESS
        total += weight
        scores[NEIGHBOURS, labels[place]] += weight
        for label in range(classes):
            scores[NEAR_SURPRISES, label] += weight * surprises[place, label]
    for label in range(classes):
        scores[NEIGHBOURS, label] = math.log(scores[NEIGHBOURS, label] / total + 0.05 / classes)
        scores[NEAR_SURPRISES, label] *= SURPRISE_GAIN / total


@compiled
def _scores(
    row: Floats,
    slow: Floats,
    count: int,
    kinds: Ints,
    scales: Floats,
    fading: Floats,
    slopes: Floats,
    cells: Floats,
    labels: Ints,
    surprises: Floats,
) -> Floats:
    scores = np.zeros(fading.shape)
    if count == 0:
        return scores
    scores[LAST, labels[(count - 1) % KEPT]] = 1.0
    for label in range(len(slow)):
        scores[SLOW, label] = math.log(slow[label] + 2e-4 / len(slow))
        scores[COMMON, label] = math.log(fading[COMMON, label] + 0.1 / len(slow))
        scores[SURPRISES, label] = fading[SURPRISES, label]
        scores[LASTING_SURPRISES, label] = SURPRISE_GAIN * fading[LASTING_SURPRISES, label]
    distances = np.zeros(min(count, KEPT))
    _distances(row, kinds, scales, cells, distances)
    _add_neighbours(distances, labels, surprises, scores)
    for member in range(len(STEPS)):
        own, top = scores[LINEAR + member], -math.inf
        _linear(row, kinds, scales, slopes[member], own)
        for score in own:
            top = max(top, score)
        for label in range(len(own)):
            own[label] = max(own[label] - top, -6.0)  # large steps make it far too sure
    return scores


@hot
def _descend(row: Floats, kinds: Ints, scales: Floats, slopes: Floats, pull: Floats) -> None:
    for label in range(len(pull)):
        slopes[0, 0, label] += pull[label]
    for column in range(len(kinds)):
        value, factor = _term(row[column], kinds[column], scales[column])
        for label in range(len(pull)):
            slopes[1 + column, value, label] += factor * pull[label]


@hot
def _rescale(cell: float, scale: Floats) -> None:
    scale[_KNOWN] += 1
    rate = 1 / min(scale[_KNOWN], KEPT)
    shift = min(max(cell, -LARGEST), LARGEST) - scale[_MEAN]
    if scale[_KNOWN] > 32 and scale[_VARIANCE] > 0:  # or one wild value would blind it for long
        reach = 10 * math.sqrt(scale[_VARIANCE])
        shift = min(max(shift, -reach), reach)
    scale[_MEAN] += rate * shift
    scale[_VARIANCE] = (1 - rate) * (scale[_VARIANCE] + rate * shift * shift)


@compiled
def _learn(
    row: Floats,
    truth: int,
    slow: Floats,
    count: int,
    kinds: Ints,
    scales: Floats,
    fading: Floats,
    slopes: Floats,
    cells: Floats,
    labels: Ints,
    surprises: Floats,
) -> None:
    place, pull = count % KEPT, np.empty(len(slow))
    labels[place] = truth
    for label in range(len(slow)):
        surprises[place, label] = surprise = (label == truth) - slow[label]
        fading[COMMON, label] += ((label == truth) - fading[COMMON, label]) / SHORT
        fading[SURPRISES, label] += (surprise - fading[SURPRISES, label]) / SHORT
        fading[LASTING_SURPRISES, label] += (surprise - fading[LASTING_SURPRISES, label]) / LONG
    for member in range(len(STEPS)):
        _linear(row, kinds, scales, slopes[member], pull)
        to_shares(pull)
        step = STEPS[member] / math.sqrt(1 + len(kinds))
        for label in range(len(pull)):
            pull[label] = step * ((label == truth) - pull[label])
        _descend(row, kinds, scales, slopes[member], pull)
    for column in range(len(kinds)):
        cells[column, place] = row[column]
        if kinds[column] == NUMERIC and not math.isnan(row[column]):
            _rescale(row[column], scales[column])
