"""The penalised negative log-likelihood of a logistic regression, along a line and as a gradient.

Weights are [class, feature], flattened, for every class but the last, whose margin is 0. The
features are the constant, the dense columns, and the indicators of nominal values, in that order.
Indicators are standardised without being written out, so a row costs one addition a column.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.binning.slots import Cells
from fewfit.jit.decorators import hot

# Weka's loss overflows once all of a row's margins are below this, so its search never goes there.
_LOWEST_MARGIN = -709.782712893384


class Design(NamedTuple):
    dense: Floats  # [column, row], standardised
    indicated: Cells  # [row, nominal column]: the indicator that is 1
    mean: Floats  # [indicator]
    scale: Floats  # [indicator]: one over its deviation
    y: Ints
    ridge: float


class Line(NamedTuple):
    """The points weights + length * direction."""

    weights: Floats
    direction: Floats
    margins: Floats  # [class, row], of the weights
    moves: Floats  # [class, row]: the margins of the direction
    residuals: Floats  # [class, row]: probability less label, at the length that was tried last
    sums: Floats  # [indicator]: room to work in


@hot
def dot(one: Floats, other: Floats) -> float:
    """Four sums at once, since the compiler may not reorder one."""
    a = b = c = d = 0.0
    for four in range(len(one) // 4):
        a += one[4 * four] * other[4 * four]
        b += one[4 * four + 1] * other[4 * four + 1]
        c += one[4 * four + 2] * other[4 * four + 2]
        d += one[4 * four + 3] * other[4 * four + 3]
    for place in range(len(one) // 4 * 4, len(one)):
        a += one[place] * other[place]
    return (a + b) + (c + d)


@hot
def add_multiple(total: Floats, factor: float, vector: Floats) -> None:
    for place in range(len(total)):
        total[place] += factor * vector[place]


@hot
def aim(design: Design, line: Line) -> None:
    """Fill in the moves for a new direction."""
    n_dense, indicated, sums = len(design.dense), design.indicated, line.sums
    n_features = 1 + n_dense + len(sums)
    for label in range(len(line.moves)):
        direction, moves = line.direction[label * n_features :], line.moves[label]
        constant = direction[0]
        for indicator in range(len(sums)):
            sums[indicator] = direction[1 + n_dense + indicator] * design.scale[indicator]
            constant -= sums[indicator] * design.mean[indicator]
        for row in range(len(moves)):
            move = constant
            for column in range(indicated.shape[1]):
                move += sums[indicated[row, column]]
            moves[row] = move
        for column in range(n_dense):
            add_multiple(moves, direction[1 + column], design.dense[column])


@hot
def loss_and_slope(design: Design, line: Line, length: float) -> tuple[float, float]:
    """At a point of the line. It leaves that point's residuals behind."""
    if len(line.margins) == 1:
        loss = _two_class_loss(design.y, line, length)
    else:
        loss = _many_class_loss(design.y, line, length)
    slope = 0.0
    n_features = len(line.weights) // len(line.margins)
    for label in range(len(line.margins)):
        slope += dot(line.residuals[label], line.moves[label])
        for place in range(label * n_features + 1, (label + 1) * n_features):
            weight = line.weights[place] + length * line.direction[place]
            loss += design.ridge * weight * weight
            slope += 2 * design.ridge * weight * line.direction[place]
    return loss, slope


@hot
def _two_class_loss(y: Ints, line: Line, length: float) -> float:
    """The logarithm is taken of many rows' product, and each pass is free of hard branches."""
    margins, moves, residuals = line.margins[0], line.moves[0], line.residuals[0]
    for row in range(len(y)):
        margin = margins[row] + length * moves[row]
        if margin < _LOWEST_MARGIN:
            return np.inf
        residuals[row] = math.exp(-abs(margin))
    loss, product = 0.0, 1.0
    for row in range(len(y)):
        sign, odds = 2.0 * y[row] - 1, residuals[row]
        against = sign * (margins[row] + length * moves[row])
        loss += (against + abs(against)) / 2
        product *= 1 + odds
        residuals[row] = sign * max(odds, np.float64(against > 0)) / (1 + odds)
        if product > 1e200:
            loss, product = loss + math.log(product), 1.0
    return loss + math.log(product)


@hot
def _many_class_loss(y: Ints, line: Line, length: float) -> float:
    residuals, n_free, loss = line.residuals, len(line.margins), 0.0
    for row in range(len(y)):
        largest = -np.inf
        for label in range(n_free):
            residuals[label, row] = line.margins[label, row] + length * line.moves[label, row]
            largest = max(largest, residuals[label, row])
        if largest < _LOWEST_MARGIN:
            return np.inf
        largest = max(largest, 0.0)
        loss += largest - (residuals[y[row], row] if y[row] < n_free else 0.0)
        total = math.exp(-largest)
        for label in range(n_free):
            residuals[label, row] = math.exp(residuals[label, row] - largest)
            total += residuals[label, row]
        loss += math.log(total)
        for label in range(n_free):
            residuals[label, row] = residuals[label, row] / total - (label == y[row])
    return loss


@hot
def fill_gradient(design: Design, line: Line, gradient: Floats) -> None:
    """From the residuals, which must be those of the weights."""
    n_dense, indicated, sums = len(design.dense), design.indicated, line.sums
    n_features = 1 + n_dense + len(sums)
    for label in range(len(line.residuals)):
        residuals, part = line.residuals[label], gradient[label * n_features :]
        for indicator in range(len(sums)):
            sums[indicator] = 0
        total = 0.0
        for row in range(len(residuals)):
            residual = residuals[row]
            total += residual
            for column in range(indicated.shape[1]):
                sums[indicated[row, column]] += residual
        part[0] = total
        for column in range(n_dense):
            part[1 + column] = dot(residuals, design.dense[column])
        for indicator in range(len(sums)):
            centred = sums[indicator] - total * design.mean[indicator]
            part[1 + n_dense + indicator] = centred * design.scale[indicator]
        add_multiple(part[1:n_features], 2 * design.ridge, line.weights[label * n_features + 1 :])
