"""Multinomial logistic regression with a Gaussian prior, by conjugate gradients.

A step reads each cell twice, so a column with thousands of values costs no more than another.
The last class is never computed: over the classes, effects and residuals add up to zero.
"""

import math

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.softmax import softmax
from fewfit.classifiers.algorithms.ensemble.terms import (
    LINEAR,
    SQUARE,
    add_up,
    term_totals,
    term_values,
)
from fewfit.jit.decorators import compiled

MAX_STEPS = 20
TOLERANCE = 0.01  # what the log-posterior must gain in a step for another to be taken
# The prior variance of a score is this times the root of the number of rows. The columns share it.
VARIANCE = 0.6
VALUE_VARIANCE, SQUARE_VARIANCE = 4.0, 0.2  # against that of a slope
CONSTANT_VARIANCE = 4.0
ROW_CURVATURE = 0.05  # roughly, for any term: it changes the speed and not the result
# With as many classes as a column has terms, BLAS is quicker on a matrix of all the terms' values.
MOST_TERMS, MOST_VALUES = 16, 2**23  # for each column; in that matrix


def fit_ridge(
    cells: Floats, y: Ints, shares: Floats, starts: Ints, n_values: Ints, worth: Floats
) -> Floats:
    """Effects [class, term], to be added to the logarithms of the classes' shares."""
    variances = prior_variances(starts, n_values, worth, len(y))
    scores = np.log(shares).repeat(len(y)).reshape(len(shares), len(y))
    chances, memberships = np.empty_like(scores), 1.0 * (y == np.arange(len(shares) - 1)[:, None])
    # A rough inverse curvature of each term, which evens out the prior's unequal variances.
    scales = 1 / (1 / variances + ROW_CURVATURE * len(y))
    effects, uphill, direction = np.zeros((3, len(shares), len(variances)))
    is_dense = len(variances) <= min(len(shares), MOST_TERMS) * len(cells)
    has_room = len(variances) * len(y) <= MOST_VALUES
    size, values = np.inf, term_values(cells, starts, n_values) if is_dense and has_room else None
    for _ in range(MAX_STEPS):
        softmax(scores, chances)
        errors = memberships - chances[:-1]
        pull = term_totals(errors, cells, starts, n_values) if values is None else errors @ values.T
        size, slope, bend = _turn(pull, variances, scales, effects, uphill, direction, size)
        if size < 1e-18:
            break
        change = (
            add_up(direction[:-1], cells, n_values) if values is None else direction[:-1] @ values
        )
        length = _advance(scores, chances, change, slope, bend)
        effects += length * direction
        if length * slope < TOLERANCE:
            break
    return effects


def prior_variances(starts: Ints, n_values: Ints, worth: Floats, n_rows: int) -> Floats:
    columns = VARIANCE * math.sqrt(n_rows) * worth / (worth.sum() + 1) + 1e-12
    variances = np.append(VALUE_VARIANCE * columns.repeat(np.diff(starts)), CONSTANT_VARIANCE)
    numeric = n_values == 0
    variances[starts[:-1][numeric] + LINEAR] = columns[numeric]
    variances[starts[:-1][numeric] + SQUARE] = SQUARE_VARIANCE * columns[numeric]
    return variances


@compiled
def _turn(
    pull: Floats,
    variances: Floats,
    scales: Floats,
    effects: Floats,
    uphill: Floats,
    direction: Floats,
    last_size: float,
) -> tuple[float, float, float]:
    """Renew the scaled gradient and the direction, by Polak and Ribiere's rule.

    Returns the gradient's size, and along the direction the slope and the prior's curvature.
    """
    size = overlap = slope = bend = 0.0
    for term in range(len(variances)):
        rest = 0.0
        for label in range(len(effects)):
            own = pull[label, term] if label < len(pull) else rest
            rest -= own
            own -= effects[label, term] / variances[term]
            size += scales[term] * own * own
            overlap += own * uphill[label, term]
            uphill[label, term] = scales[term] * own
    momentum = max(size - overlap, 0.0) / last_size
    for term in range(len(variances)):
        for label in range(len(effects)):
            heading = uphill[label, term] + momentum * direction[label, term]
            direction[label, term] = heading
            slope += heading * uphill[label, term] / scales[term]
            bend += heading * heading / variances[term]
    return size, slope, bend


@compiled
def _advance(scores: Floats, chances: Floats, change: Floats, slope: float, bend: float) -> float:
    """Move the scores by one Newton step along `change`, and return its length."""
    last, n_rows = change.shape
    largest = 1e-300
    for row in range(n_rows):
        mean = square = rest = 0.0
        for label in range(last + 1):
            own = change[label, row] if label < last else rest
            rest -= own
            mean += chances[label, row] * own
            square += chances[label, row] * own * own
            largest = max(largest, abs(own))
        bend += square - mean * mean
    length = max(min(slope / bend, 4 / largest), -4 / largest)  # the curvature holds only nearby
    for label in range(last):
        for row in range(n_rows):
            scores[label, row] += length * change[label, row]
            scores[last, row] -= length * change[label, row]
    return length
