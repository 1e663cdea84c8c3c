"""BFGS from the identity, with a line search for Wolfe's conditions, on the logistic loss.

Dennis and Schnabel (1983), "Numerical methods for unconstrained optimization and nonlinear
equations", section 6.3. On separable rows the loss is almost flat far out, so the path and the
stopping rule decide the result: the constants are those that Weka's traces show.
"""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.classifiers.algorithms.linear.loss import (
    Design,
    Line,
    add_multiple,
    aim,
    dot,
    fill_gradient,
    loss_and_slope,
)
from fewfit.jit.decorators import compiled, hot

_DECREASE = 1e-4  # of what the slope promises
_FLATTENING = 0.9  # of the slope
_LEAST_STEP = 1e-6  # relative to the weights
_LONGEST_STEP = 100.0  # for each weight
_NOTHING = 2.0**-26
_MEMORY = 200  # iterations; up to here the method is exactly BFGS


class History(NamedTuple):
    """The last steps, in a ring. They stand for the inverse Hessian (Nocedal 1980)."""

    steps: Floats  # [iteration, weight]
    changes: Floats  # [iteration, weight]: of the gradient
    curvatures: Floats  # [iteration]: the product of those two
    shares: Floats  # [iteration]: room to work in


def minimise(design: Design, intercepts: Floats, iterations: int) -> Floats:
    """[class, feature]: the weights, starting from the intercepts alone."""
    n_free, n_rows = len(intercepts), len(design.y)
    weights = np.zeros((n_free, 1 + len(design.dense) + len(design.mean)))
    weights[:, 0] = intercepts
    line = Line(
        weights.ravel(),
        np.zeros(weights.size),
        intercepts.repeat(n_rows).reshape(n_free, n_rows),
        np.zeros((n_free, n_rows)),
        np.empty((n_free, n_rows)),
        np.empty(len(design.mean)),
    )
    kept = min(iterations, _MEMORY)
    shape = (kept, weights.size)
    history = History(np.empty(shape), np.empty(shape), np.empty(kept), np.empty(kept))
    _descend(design, line, history, np.empty(weights.size), iterations)
    return weights


@compiled
def _descend(
    design: Design, line: Line, history: History, gradient: Floats, iterations: int
) -> None:
    loss, _ = loss_and_slope(design, line, 0.0)
    fill_gradient(design, line, gradient)
    longest = _LONGEST_STEP * max(math.sqrt(dot(gradient, gradient)), len(gradient))
    for iteration in range(iterations):
        _choose_direction(history, iteration, gradient, line.direction, longest)
        slope = dot(gradient, line.direction)
        if not slope < -_NOTHING:
            return
        aim(design, line)
        length, loss = _search_line(design, line, loss, slope, longest)
        add_multiple(line.weights, length, line.direction)
        for label in range(len(line.margins)):
            add_multiple(line.margins[label], length, line.moves[label])

        newest = iteration % len(history.steps)
        step, change = history.steps[newest], history.changes[newest]
        for place in range(len(gradient)):
            step[place], change[place] = length * line.direction[place], -gradient[place]
        fill_gradient(design, line, gradient)
        add_multiple(change, 1.0, gradient)
        history.curvatures[newest] = dot(step, change)
        if not history.curvatures[newest] > _NOTHING:
            return


@hot
def _choose_direction(
    history: History, iteration: int, gradient: Floats, direction: Floats, longest: float
) -> None:
    kept = len(history.steps)
    oldest = max(0, iteration - kept)
    for place in range(len(direction)):
        direction[place] = -gradient[place]
    for past in range(iteration - 1, oldest - 1, -1):
        ring = past % kept
        history.shares[ring] = dot(history.steps[ring], direction) / history.curvatures[ring]
        add_multiple(direction, -history.shares[ring], history.changes[ring])
    for past in range(oldest, iteration):
        ring = past % kept
        back = dot(history.changes[ring], direction) / history.curvatures[ring]
        add_multiple(direction, history.shares[ring] - back, history.steps[ring])
    norm = math.sqrt(dot(direction, direction))
    if norm > longest:
        for place in range(len(direction)):
            direction[place] *= longest / norm


@hot
def _search_line(
    design: Design, line: Line, start: float, slope: float, longest: float
) -> tuple[float, float]:
    """A length at which the loss has fallen enough and is flatter, or 0; and the loss there."""
    relative = 0.0
    for place in range(len(line.weights)):
        relative = max(relative, abs(line.direction[place]) / max(abs(line.weights[place]), 1.0))
    least = _LEAST_STEP / relative
    most = longest / math.sqrt(dot(line.direction, line.direction))

    # `low` lowers the loss enough but is still steep, and `high` does not lower it enough.
    low, low_loss, low_slope = 0.0, start, slope
    high, high_loss = np.inf, np.inf
    length = 1.0
    while True:
        loss, new_slope = loss_and_slope(design, line, length)
        if length == low:
            return length, loss
        if loss == np.inf and low == 0:
            length /= 2
            continue
        if loss <= start + _DECREASE * length * slope:
            if new_slope >= _FLATTENING * slope or length >= most:
                return length, loss
            low, low_loss, low_slope = length, loss, new_slope
        elif low == 0:
            shorter = _backtrack(start, slope, length, loss, high, high_loss)
            high, high_loss, length = length, loss, shorter if length >= least else 0.0
            continue
        else:
            high, high_loss = length, loss

        gap = high - low
        if high == np.inf:
            length = min(2 * length, most)
        elif gap < least:
            length = low
        else:
            ahead = -low_slope * gap * gap / (2 * (high_loss - low_loss - low_slope * gap))
            length = low + (min(ahead, 0.8 * gap) if ahead > 0.2 * gap else 0.2 * gap)


@hot
def _backtrack(
    start: float, slope: float, length: float, loss: float, before: float, loss_before: float
) -> float:
    """The minimum of a parabola through one failed trial, or of a cubic through the last two."""
    excess = (loss - start - length * slope) / (length * length)
    if before == np.inf:
        lowest = -slope / (2 * excess)
    else:
        excess_before = (loss_before - start - before * slope) / (before * before)
        cubic = (excess - excess_before) / (length - before)
        square = (length * excess_before - before * excess) / (length - before)
        lowest = -slope / (square + math.sqrt(max(square * square - 3 * cubic * slope, 0.0)))
    return min(lowest, 0.5 * length) if lowest > 0.1 * length else 0.1 * length
