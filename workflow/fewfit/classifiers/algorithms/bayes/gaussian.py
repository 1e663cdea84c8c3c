"""Naive Bayes with one normal distribution for each numeric column and class.

John and Langley (1995), "Estimating continuous distributions in Bayesian classifiers". As in Weka,
a column is measured in whole steps of its precision, and a value's likelihood is its step's mass.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.bayes.frequencies import (
    class_prior,
    free_parameters,
    likelihoods,
)
from fewfit.classifiers.algorithms.binning.slots import (
    Cells,
    Slots,
    count_classes,
    lay_out,
    locate,
    numeric_columns,
)
from fewfit.classifiers.algorithms.shared.posterior import shares
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"

_DEFAULT_PRECISION = 0.01  # of a column with one value
_LEAST_DEVIATION = 1 / 6  # of a step
_NO_DEVIATION = 1e-10  # in the column's own unit
_LEAST_MASS = 1e-75
_MEMORY = 1024  # steps whose masses are remembered, since test rows often share them
_NO_LIKELIHOOD = np.empty((0, 0))


@dataclass(frozen=True)
class Options:
    pass


class Normals(NamedTuple):
    precision: Floats  # [numeric column]
    mean: Floats  # [numeric column, class], in steps
    deviation: Floats


class Model(NamedTuple):
    prior: Floats
    slots: Slots
    nominal: Ints  # the columns
    likelihood: Floats  # [slot, class]
    normals: Normals


class Memory(NamedTuple):
    steps: Floats  # [place]
    masses: Floats  # [place, class]


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    columns = numeric_columns(x, schema.n_values)
    ordered = columns.copy()
    ordered.sort()
    normals = Normals(*_fit_normals(columns, ordered, y, schema.n_classes))
    prior = class_prior(y, schema.n_classes, 1.0)
    slots = lay_out(schema.n_values, np.empty((len(columns), 0)))
    nominal = schema.n_values.nonzero()[0]
    if len(nominal) == 0:
        return Model(prior, slots, nominal, _NO_LIKELIHOOD, normals)
    counts = count_classes(locate(slots, nominal, x), y, len(slots.upper), schema.n_classes)
    return Model(prior, slots, nominal, likelihoods(slots.first, counts, 1.0), normals)


def predict(model: Model, x: Floats) -> Floats:
    return shares(_joint(model, locate(model.slots, model.nominal, x), x))


def complexity(model: Model) -> int:
    return free_parameters(model.slots.first, len(model.prior)) + 2 * model.normals.mean.size


@compiled
def _fit_normals(
    columns: Floats, ordered: Floats, y: Ints, n_classes: int
) -> tuple[Floats, Floats, Floats]:
    n_columns, n_rows = columns.shape
    precision = np.empty(n_columns, np.float64)
    mean = np.zeros((n_columns, n_classes), np.float64)
    deviation = np.empty((n_columns, n_classes), np.float64)
    sums = np.zeros((n_columns, n_classes, 3), np.float64)  # of the powers 0, 1 and 2
    for column in range(n_columns):
        precision[column] = size = _mean_gap(ordered[column])
        # Steps from the lowest are whole numbers up to n_rows, so their squares do not cancel.
        lowest, powers = _in_steps(ordered[column, 0], size), sums[column]
        for row in range(n_rows):
            steps, label = _in_steps(columns[column, row], size) - lowest, np.uint64(y[row])
            if steps == steps:
                powers[label, 0] += 1
                powers[label, 1] += steps
                powers[label, 2] += steps * steps
        for place in range(n_classes):
            known, total, squares = powers[place, 0], powers[place, 1], powers[place, 2]
            spread = 0.0
            if known:
                mean[column, place] = lowest + total / known
                spread = math.sqrt(max(squares - total * total / known, 0.0) / known)
            spread = spread if spread * size > _NO_DEVIATION else 0.0
            deviation[column, place] = max(spread, _LEAST_DEVIATION)
    return precision, mean, deviation


@hot
def _mean_gap(ordered: Floats) -> float:
    """Gap by gap, not as the range: the last bit decides which way a half step rounds."""
    total, gaps = 0.0, 0
    for place in range(1, len(ordered)):
        gap = ordered[place] - ordered[place - 1]
        if gap > 0:
            total, gaps = total + gap, gaps + 1
    return total / gaps if gaps else _DEFAULT_PRECISION


@hot
def _in_steps(value: float, precision: float) -> float:
    """The nearest whole number of steps, held where its sums and squares cannot overflow."""
    steps = np.rint(value / precision)
    return math.copysign(1e100, steps) if abs(steps) > 1e100 else steps


@compiled
def _joint(model: Model, cells: Cells, x: Floats) -> Floats:
    """[class, row]: the prior times the likelihoods, scaled by some number for each row.

    Weka multiplies column by column, and a class whose product underflows never recovers. Sums of
    logarithms would therefore give other answers.
    """
    n_classes, n_rows = len(model.prior), len(x)
    joint = np.empty((n_classes, n_rows), np.float64)
    largest = np.empty(n_rows, np.float64)
    places = _MEMORY if n_rows > _MEMORY // 8 else _MEMORY // 8
    memory = Memory(np.empty(places, np.float64), np.empty((places, n_classes), np.float64))
    for label in range(n_classes):
        for row in range(n_rows):
            joint[label, row] = model.prior[label]
    nominal = 0
    for column in range(x.shape[1]):
        if model.slots.n_values[column]:
            for label in range(n_classes):
                for row in range(n_rows):
                    joint[label, row] *= model.likelihood[cells[nominal, row], label]
            nominal += 1
        else:
            _multiply_masses(model.normals, column - nominal, x[:, column], memory, joint)
        _rescale(joint, largest)
    return joint


@hot
def _multiply_masses(
    normals: Normals, numeric: int, values: Floats, memory: Memory, joint: Floats
) -> None:
    mean, deviation = normals.mean[numeric], normals.deviation[numeric]
    for place in range(len(memory.steps)):
        memory.steps[place] = np.nan
    for row in range(len(values)):
        steps = _in_steps(values[row], normals.precision[numeric])
        if steps != steps:
            continue
        place = int(min(max(steps, -1e18), 1e18)) & (len(memory.steps) - 1)
        if memory.steps[place] != steps:
            memory.steps[place] = steps
            for label in range(len(joint)):
                memory.masses[place, label] = _mass(steps - mean[label], deviation[label])
        for label in range(len(joint)):
            joint[label, row] *= memory.masses[place, label]


@hot
def _rescale(joint: Floats, largest: Floats) -> None:
    for row in range(len(largest)):
        largest[row] = 0
    for label in range(len(joint)):
        for row in range(len(largest)):
            largest[row] = max(largest[row], joint[label, row])
    for label in range(len(joint)):
        for row in range(len(largest)):
            joint[label, row] *= 1 / _LEAST_MASS if largest[row] < _LEAST_MASS else 1.0


@hot
def _mass(centre: float, deviation: float) -> float:
    """A plain difference, as in Weka: past 8 deviations above the mean it rounds to nothing."""
    z, width = centre / deviation, 1 / deviation
    if z < 4 and width * (abs(z) + 2) < 0.5:
        return max(_narrow_mass(z, width), _LEAST_MASS)
    low, high = (centre - 0.5) / deviation, (centre + 0.5) / deviation
    if low > 9 or high < -19:
        return _LEAST_MASS
    return max(_normal_below(high) - _normal_below(low), _LEAST_MASS)


@hot
def _narrow_mass(z: float, width: float) -> float:
    """Taylor's series, good to ten digits where it is used, at a third of the cost."""
    zz, ww = z * z, width * width
    sixth = (((zz - 15) * zz + 45) * zz - 15) * (1 / 322560)
    fourth = ((zz - 6) * zz + 3) * (1 / 1920)
    series = 1 + ww * ((zz - 1) * (1 / 24) + ww * (fourth + ww * sixth))
    return width * series * math.exp(-zz / 2) * (2 * math.pi) ** -0.5


@hot
def _normal_below(z: float) -> float:
    tail = 0.5 * math.erfc(abs(z) * math.sqrt(0.5))
    return 1 - tail if z > 0 else tail
