"""Models that add up one effect for each column: the terms that they share, and their products.

A nominal column has a term for each value. A numeric one has three: the cell, its square, and
whether it is missing. The last term of all is the constant.
"""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled

LINEAR, SQUARE, MISSING = range(3)
USUAL_SQUARE = 0.7  # taken off every square, so that a missing number counts as an ordinary one


def term_starts(n_values: Ints) -> Ints:
    """Each column's first term, and then the constant's."""
    starts = np.zeros(len(n_values) + 1, np.int64)
    np.where(n_values, n_values + 1, 3).cumsum(out=starts[1:])
    return starts


@compiled
def add_up(effects: Floats, cells: Floats, n_values: Ints) -> Floats:
    """Scores [output, row] from effects [output, term]."""
    n_columns, n_rows = cells.shape
    scores = np.zeros((len(effects), n_rows))
    for output in range(len(effects)):
        score, effect, start = scores[output], effects[output], 0
        for row in range(n_rows):
            score[row] = effect[-1]
        for column in range(n_columns):
            own = cells[column]
            if n_values[column]:
                for row in range(n_rows):
                    score[row] += effect[np.uint64(start + int(own[row]))]
                start += n_values[column] + 1
                continue
            slope, curve = effect[start + LINEAR], effect[start + SQUARE]
            if_missing = effect[start + MISSING]
            for row in range(n_rows):
                cell = own[row]
                if_known = slope * cell + curve * (cell * cell - USUAL_SQUARE)
                score[row] += if_known if cell == cell else if_missing
            start += 3
    return scores


@compiled
def term_totals(weights: Floats, cells: Floats, starts: Ints, n_values: Ints) -> Floats:
    """Totals [output, term] over rows weighted by [output, row]: the transpose of `add_up`."""
    n_columns, n_rows = cells.shape
    totals = np.zeros((len(weights), starts[-1] + 1))
    for output in range(len(weights)):
        weight, total = weights[output], totals[output]
        everything = 0.0
        for row in range(n_rows):
            everything += weight[row]
        total[-1] = everything
        for column in range(n_columns):
            own, start = cells[column], starts[column]
            if n_values[column]:
                for row in range(n_rows):
                    total[np.uint64(start + int(own[row]))] += weight[row]
                continue
            linear = square = missing = 0.0
            for row in range(n_rows):
                cell = own[row]
                if cell == cell:
                    linear += weight[row] * cell
                    square += weight[row] * (cell * cell - USUAL_SQUARE)
                else:
                    missing += weight[row]
            total[start + LINEAR], total[start + SQUARE] = linear, square
            total[start + MISSING] = missing
    return totals


@compiled
def add_product(factors: Floats, cells: Floats, out: Floats) -> None:
    """Of [line, place] and [place, row]. BLAS's sums for one row depend on the rows beside it."""
    for line in range(len(factors)):
        total = out[line]
        for place in range(factors.shape[1]):
            factor, own = factors[line, place], cells[place]
            for row in range(len(total)):
                total[row] += factor * own[row]


def squared_lengths(points: Floats) -> Floats:
    """Of each row of [axis, row], and as free of the other rows."""
    add_product(np.ones((1, len(points))), points**2, squares := np.zeros((1, points.shape[1])))
    return squares[0]
