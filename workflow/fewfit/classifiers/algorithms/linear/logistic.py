"""Multinomial logistic regression with a ridge, on standardised columns.

Le Cessie and van Houwelingen (1992), "Ridge estimators in logistic regression", with Weka's
preparation: the mean or the mode for a missing value, and an indicator for each nominal value.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge, Le

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import (
    Cells,
    Slots,
    add_up,
    count_classes,
    lay_out,
    locate,
)
from fewfit.classifiers.algorithms.linear.loss import Design
from fewfit.classifiers.algorithms.linear.quasi_newton import minimise
from fewfit.classifiers.algorithms.shared.modes import count_missing_as_mode
from fewfit.classifiers.algorithms.shared.posterior import posterior
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"

_MOST_DISTINCT = 0.99  # a nominal column with more values a row than this is an identifier
_FARTHEST = 1e100  # in deviations, so that no margin overflows


@dataclass(frozen=True)
class Options:
    iterations: Annotated[int, Ge(1), Le(10**9)] = 100
    ridge: Annotated[float, Ge(0), Le(1e12)] = 1e-8


class Dense(NamedTuple):
    """The numeric columns that are used, and the two-valued ones, which need one feature only."""

    columns: Ints
    fill: Floats  # what a missing value becomes
    mean: Floats
    deviation: Floats


class Model(NamedTuple):
    intercepts: Floats  # [class]; the last class has 0 here and in the weights
    dense: Dense
    dense_weights: Floats  # [dense column, class]
    slots: Slots
    nominal: Ints  # the other columns that are used
    slot_weights: Floats  # [slot, class]
    n_parameters: int


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    n_values, n_classes = schema.n_values, schema.n_classes
    class_counts = np.bincount(y, minlength=n_classes)
    slots = lay_out(n_values, np.empty((len(n_values), 0)))
    cells = locate(slots, n_values.nonzero()[0], x)
    counts = count_classes(cells, y, len(slots.upper), n_classes)
    stand_in = count_missing_as_mode(slots.first, counts)
    # With one class the weights' gradient is zero, and rounding alone would rank the rows.
    varied = bool(class_counts[y[0]] < len(y))
    features = _choose_features(x, slots, counts, stand_in, varied)
    dense, (nominal, indicator, mean) = Dense(*features[:4]), features[4:]
    scale = np.sqrt((1 - 1 / len(y)) / (mean * (1 - mean)))
    indicated = _indicate(locate(slots, nominal, x), indicator)
    design = Design(_standardise(dense, x), indicated, mean, scale, y, float(options.ridge))

    start = np.log((class_counts[:-1] + 1) / (class_counts[-1] + 1))
    weights = minimise(design, start, options.iterations)
    intercepts, dense_weights, slot_weights = _unfold(weights, mean, scale, indicator)
    return Model(intercepts, dense, dense_weights, slots, nominal, slot_weights, weights.size)


def predict(model: Model, x: Floats) -> Floats:
    margins = add_up(model.intercepts, model.slot_weights, locate(model.slots, model.nominal, x))
    _add_dense(model.dense_weights, _standardise(model.dense, x), margins)
    return posterior(margins)


def complexity(model: Model) -> int:
    return model.n_parameters


@compiled
def _choose_features(
    x: Floats, slots: Slots, counts: Ints, stand_in: Ints, varied: bool
) -> tuple[Ints, Floats, Floats, Floats, Ints, Ints, Floats]:
    """Leave out constant columns, identifiers, and values that the draw lacks.

    Return the parts of `Dense`, the other columns, each slot's indicator or -1, and their means.
    """
    n_rows, n_columns = x.shape
    dense, nominal = np.empty(n_columns, np.int64), np.empty(n_columns, np.int64)
    fill, mean, deviation = np.empty(n_columns), np.empty(n_columns), np.empty(n_columns)
    indicator, share = np.empty(len(counts), np.int64), np.zeros(len(counts), np.float64)
    values = np.empty(n_rows)
    n_dense = n_nominal = n_indicators = 0
    for column in range(n_columns):
        first, missing = slots.first[column], slots.first[column + 1] - 1
        seen = 0
        for slot in range(first, missing + 1):
            indicator[slot] = -1
            for label in range(counts.shape[1]):
                share[slot] += counts[slot, label] / n_rows
            seen += share[slot] > 0
        if not varied or (slots.n_values[column] and not 1 < seen <= _MOST_DISTINCT * n_rows):
            continue
        if slots.n_values[column] > 2:
            nominal[n_nominal] = column
            n_nominal += 1
            for slot in range(first, missing):
                if share[slot] > 0:
                    indicator[slot], share[n_indicators] = n_indicators, share[slot]
                    n_indicators += 1
            indicator[missing] = indicator[stand_in[missing]]
            continue
        mode = stand_in[missing] - first if slots.n_values[column] else np.nan
        for row in range(n_rows):
            values[row] = x[row, column] if x[row, column] == x[row, column] else mode
        dense[n_dense] = column
        mean[n_dense], deviation[n_dense] = _moments(values)
        fill[n_dense] = mode if slots.n_values[column] else mean[n_dense]
        n_dense += deviation[n_dense] > 0
    used = slice(n_dense)
    return (
        dense[used],
        fill[used],
        mean[used],
        deviation[used],
        nominal[:n_nominal],
        indicator,
        share[:n_indicators],
    )


@hot
def _moments(values: Floats) -> tuple[float, float]:
    """The mean and the deviation, once missing values are the mean. Nothing overflows."""
    lowest, highest = np.inf, -np.inf
    for value in values:
        lowest = value if value < lowest else lowest
        highest = value if value > highest else highest
    middle, radius = lowest / 2 + highest / 2, highest / 2 - lowest / 2
    if not radius > 1e-300:
        return 0.0, 0.0
    known, total, squares, each = 0, 0.0, 0.0, 1 / radius
    for value in values:
        if value == value:
            scaled = (value - middle) * each
            known, total, squares = known + 1, total + scaled, squares + scaled * scaled
    variance = (squares - total * total / known) / (len(values) - 1)
    return middle + total / known * radius, math.sqrt(variance) * radius


@compiled
def _standardise(dense: Dense, x: Floats) -> Floats:
    """[dense column, row]."""
    standard = np.empty((len(dense.columns), len(x)), np.float64)
    for place in range(len(standard)):
        column, fill, mean = dense.columns[place], dense.fill[place], dense.mean[place]
        each, values = 1 / dense.deviation[place], standard[place]
        for row in range(len(x)):
            values[row] = x[row, column]
        for row in range(len(x)):
            value = values[row] if values[row] == values[row] else fill
            values[row] = min(max((value / 2 - mean / 2) * each * 2, -_FARTHEST), _FARTHEST)
    return standard


@compiled
def _indicate(cells: Cells, indicator: Ints) -> Cells:
    """[row, nominal column]."""
    n_columns, n_rows = cells.shape
    indicated = np.empty((n_rows, n_columns), np.uint32)
    for row in range(n_rows):
        for column in range(n_columns):
            indicated[row, column] = indicator[cells[column, row]]
    return indicated


@compiled
def _unfold(
    weights: Floats, mean: Floats, scale: Floats, indicator: Ints
) -> tuple[Floats, Floats, Floats]:
    """The intercepts, the dense weights and the slots' weights, for indicators that are 0 or 1."""
    n_free, n_dense = len(weights), weights.shape[1] - 1 - len(mean)
    intercepts = np.zeros(n_free + 1, np.float64)
    dense_weights = np.zeros((n_dense, n_free + 1), np.float64)
    slot_weights = np.zeros((len(indicator), n_free + 1), np.float64)
    for label in range(n_free):
        intercepts[label] = weights[label, 0]
        for column in range(n_dense):
            dense_weights[column, label] = weights[label, 1 + column]
        own = weights[label, 1 + n_dense :]
        for place in range(len(own)):
            intercepts[label] -= own[place] * scale[place] * mean[place]
        for slot in range(len(indicator)):
            if indicator[slot] >= 0:
                slot_weights[slot, label] = own[indicator[slot]] * scale[indicator[slot]]
    return intercepts, dense_weights, slot_weights


@compiled
def _add_dense(weights: Floats, standard: Floats, margins: Floats) -> None:
    for label in range(len(margins) - 1):
        for column in range(len(standard)):
            weight = weights[column, label]
            for row in range(margins.shape[1]):
                margins[label, row] += weight * standard[column, row]
