"""Voting feature intervals: each column votes by the classes of the interval that a row falls in.

Demiröz and Güvenir (1997), "Classification by voting feature intervals", with Weka's handling of
end points and its weighting by confidence. A numeric column's end points are the lowest and the
highest value of each class. Its slots are the intervals and the end points between them, in turn.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge, Le

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import (
    Cells,
    Cuts,
    Slots,
    add_up,
    count_classes,
    locate,
    slot_bounds,
)
from fewfit.classifiers.algorithms.shared.entropy import x_log_x
from fewfit.classifiers.algorithms.shared.posterior import shares
from fewfit.errors import Refusal
from fewfit.jit.decorators import compiled, hot, step
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"

_TRACE = 1e-11  # of a row, given to every class in an interval so that no entropy is zero
_NO_CLASSES = np.empty(0, np.int64)


@dataclass(frozen=True)
class Options:
    weighted: bool = True
    bias: Annotated[float, Ge(0), Le(10)] = 0.6  # a vote weighs max(1, entropy ** -bias)


class Model(NamedTuple):
    slots: Slots
    votes: Floats  # [slot, class]; zero for a missing value
    strength: Floats  # [slot]: the sum of its shares of the classes, and -1 for a missing value
    absent: Ints  # the classes that the draw lacks, if votes are not weighted: see _poll


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    class_counts = np.bincount(y, minlength=schema.n_classes)
    if options.weighted and class_counts[y[0]] == len(y):
        raise Refusal("one class", "weighting by confidence needs rows of two classes")

    first, upper, votes, strength = _learn(
        x, y, schema.n_values, class_counts, options.weighted, float(options.bias)
    )
    slots = Slots(first, upper, schema.n_values)
    if options.weighted or np.count_nonzero(class_counts) == schema.n_classes:
        return Model(slots, votes, strength, _NO_CLASSES)
    return Model(slots, votes, strength, (class_counts == 0).nonzero()[0])


def predict(model: Model, x: Floats) -> Floats:
    cells = locate(model.slots, np.arange(x.shape[1]), x)
    if len(model.absent):
        return shares(_poll(model.votes, model.strength, model.absent, cells))
    return shares(add_up(np.zeros(model.votes.shape[1]), model.votes, cells))


def complexity(model: Model) -> int:
    """A count for each class in each interval and nominal value."""
    widths = np.diff(model.slots.first) - 1
    intervals = np.where(model.slots.n_values, widths, (widths + 1) // 2)
    return int(intervals.sum()) * model.votes.shape[1]


@compiled
def _learn(
    x: Floats, y: Ints, n_values: Ints, class_counts: Ints, weighted: bool, bias: float
) -> tuple[Ints, Floats, Floats, Floats]:
    """One call, since on a small draw the calls from Python cost more than the work."""
    first, upper = slot_bounds(n_values, _cuts(x, y, n_values, len(class_counts)))
    slots = Slots(first, upper, n_values)
    columns = np.empty(len(n_values), np.int64)
    for column in range(len(columns)):
        columns[column] = column
    counts = count_classes(locate(slots, columns, x), y, len(upper), len(class_counts))
    votes, strength = _votes(slots, counts, class_counts, weighted, bias)
    return first, upper, votes, strength


@step
def _cuts(x: Floats, y: Ints, n_values: Ints, n_classes: int) -> Cuts:
    """Cuts that leave each distinct end point alone in a slot."""
    n_columns = x.shape[1]
    ends = np.empty((2 * n_classes, n_columns), np.float64)
    for label in range(n_classes):
        for column in range(n_columns):
            ends[2 * label, column], ends[2 * label + 1, column] = np.inf, -np.inf
    _widen(x, y, ends)

    cuts = np.empty((n_columns, 4 * n_classes + 1), np.float64)
    numeric = 0
    for column in range(n_columns):
        if n_values[column]:
            continue
        n_cuts, point = 0, _next_above(ends[:, column], -np.inf)
        while point < np.inf:
            cuts[numeric, n_cuts], cuts[numeric, n_cuts + 1] = np.nextafter(point, -np.inf), point
            n_cuts, point = n_cuts + 2, _next_above(ends[:, column], point)
        cuts[numeric, n_cuts] = np.inf
        numeric += 1
    return cuts[:numeric]


@hot
def _widen(x: Floats, y: Ints, ends: Floats) -> None:
    for row in range(len(x)):
        values, lowest, highest = x[row], ends[2 * y[row]], ends[2 * y[row] + 1]
        for column in range(len(values)):
            value = values[column]
            lowest[column] = value if value < lowest[column] else lowest[column]
            highest[column] = value if value > highest[column] else highest[column]


@hot
def _next_above(points: Floats, last: float) -> float:
    least = np.inf
    for point in points:
        least = point if last < point < least else least
    return least


@step
def _votes(
    slots: Slots, counts: Ints, class_counts: Ints, weighted: bool, bias: float
) -> tuple[Floats, Floats]:
    votes = np.zeros(counts.shape, np.float64)
    strength = np.empty(len(counts), np.float64)
    for column in range(len(slots.n_values)):
        first, missing = slots.first[column], slots.first[column + 1] - 1
        for slot in range(first, missing):
            for label in range(len(class_counts)):
                votes[slot, label] = counts[slot, label]
        if slots.n_values[column] == 0:
            _share_end_points(votes[first:missing])
        for slot in range(first, missing):
            strength[slot] = _normalise(votes[slot], class_counts, _TRACE if weighted else 0.0)
            if weighted:
                _weigh(votes[slot], bias)
        strength[missing] = -1
    return votes, strength


@hot
def _share_end_points(counts: Floats) -> None:
    """A row on an end point counts half on each side, and the point takes the mean of the sides."""
    for label in range(counts.shape[1]):
        for point in range(1, len(counts), 2):
            counts[point - 1, label] += counts[point, label] / 2
            counts[point + 1, label] += counts[point, label] / 2
        for point in range(1, len(counts), 2):
            counts[point, label] = (counts[point - 1, label] + counts[point + 1, label]) / 2


@hot
def _normalise(vote: Floats, class_counts: Ints, trace: float) -> float:
    """Turn counts into shares of each class, and scale those to sum to 1. Return their sum."""
    total = 0.0
    for label in range(len(vote)):
        if class_counts[label]:
            vote[label] = (vote[label] + trace) / (class_counts[label] + trace)
            total += vote[label]
    for label in range(len(vote)):
        vote[label] = vote[label] / total if total else 1 / len(vote)
    return total


@hot
def _weigh(vote: Floats, bias: float) -> None:
    """The shares sum to 1 only nearly, which matters in an entropy as small as the trace."""
    entropy = total = 0.0
    for share in vote:
        entropy, total = entropy - x_log_x(share), total + share
    weight = max(math.pow((entropy + x_log_x(total)) / total, -bias), 1.0)
    for label in range(len(vote)):
        vote[label] *= weight


@compiled
def _poll(votes: Floats, strength: Floats, absent: Ints, cells: Cells) -> Floats:
    """[class, row]: the sum of the votes, as Weka takes it where the draw lacks a class.

    An empty interval gives every class the same vote. An absent class then keeps its last vote as
    its share in the next column, which is how Weka ranks rows after seeing one class only.
    """
    n_classes, n_rows = votes.shape[1], cells.shape[1]
    totals = np.zeros((n_classes, n_rows), np.float64)
    kept = np.zeros(n_rows, np.float64)
    scale = np.empty(n_rows, np.float64)
    to_absent = np.zeros(n_rows, np.float64)
    for column in range(len(cells)):
        for row in range(n_rows):
            present = strength[cells[column, row]]
            total = present + len(absent) * kept[row]
            if present < 0:
                scale[row] = 0
                continue
            kept[row] = kept[row] / total if total else 1 / n_classes
            scale[row] = present / total if total else 1.0
            to_absent[row] += kept[row]
        for label in range(n_classes):
            for row in range(n_rows):
                totals[label, row] += scale[row] * votes[cells[column, row], label]
    for label in absent:
        for row in range(n_rows):
            totals[label, row] = to_absent[row]
    return totals
