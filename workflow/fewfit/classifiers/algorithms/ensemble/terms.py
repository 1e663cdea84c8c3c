"""Models that add up one effect for each column: the terms that they share, and their products.

A nominal column has a term for each value. A numeric one has three: the cell, its square, and
whether it is missing. The last term of all is the constant.
"""

from typing import TypeAlias

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.jit.decorators import compiled

LINEAR, SQUARE, MISSING = range(3)
USUAL_SQUARE = 0.7  # taken off every square, so that a missing number counts as an ordinary one
# Some columns of the table, ascending; or None for all of them.
Chosen: TypeAlias = Ints | None


def term_starts(n_values: Ints) -> Ints:
    """Each column's first term, and then the constant's."""
    starts = np.zeros(len(n_values) + 1, np.int64)
    np.where(n_values, n_values + 1, 3).cumsum(out=starts[1:])
    return starts


def among(places: Ints, chosen: Chosen) -> tuple[Ints | slice, Ints]:
    """Where the columns that both hold stand in the one, and in the other."""
    if chosen is None:
        return slice(None), places
    at = np.searchsorted(places, chosen).clip(max=len(places) - 1)
    shared = np.flatnonzero(places[at] == chosen)
    return at[shared], shared


def effect_sums(effects: Floats, cells: Floats, n_values: Ints, chosen: Chosen) -> Floats:
    """`add_up`, where `cells` are those of the chosen columns."""
    if chosen is None:
        return add_up(effects, cells, n_values)
    starts = term_starts(n_values)
    terms = np.concatenate([*map(np.arange, starts[chosen], starts[chosen + 1]), starts[-1:]])
    return add_up(effects.take(terms, axis=1), cells, n_values[chosen])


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


def term_values(cells: Floats, starts: Ints, n_values: Ints) -> Floats:
    """[term, row]: what `add_up` multiplies the effects by."""
    values, numeric = np.zeros((starts[-1] + 1, cells.shape[1])), n_values == 0
    numbers, firsts, codes = cells[numeric], starts[:-1][numeric], cells[~numeric].astype(np.int64)
    values[firsts + LINEAR] = zero_if_missing(numbers)
    values[firsts + SQUARE] = zero_if_missing(numbers**2 - USUAL_SQUARE)
    values[firsts + MISSING], values[-1] = np.isnan(numbers), 1
    np.put_along_axis(values, starts[:-1][~numeric, None] + codes, 1, axis=0)
    return values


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


def product(factors: Floats, cells: Floats) -> Floats:
    """Of [line, place] and [place, row]. BLAS's sums for one row depend on the rows beside it."""
    out = np.zeros((len(factors), cells.shape[1]))
    add_product(np.ascontiguousarray(factors), np.ascontiguousarray(cells), out)
    return out


@compiled
def add_product(factors: Floats, cells: Floats, out: Floats) -> None:
    """Four places at a time, since storing a sum takes longer than adding to it."""
    in_fours = len(cells) // 4 * 4
    for place in range(0, in_fours, 4):
        for line in range(len(factors)):
            a, b = factors[line, place], factors[line, place + 1]
            c, d = factors[line, place + 2], factors[line, place + 3]
            for row in range(out.shape[1]):
                total = out[line, row] + a * cells[place, row] + b * cells[place + 1, row]
                out[line, row] = total + c * cells[place + 2, row] + d * cells[place + 3, row]
    for place in range(in_fours, len(cells)):
        for line in range(len(factors)):
            factor = factors[line, place]
            for row in range(out.shape[1]):
                out[line, row] += factor * cells[place, row]


def squared_lengths(points: Floats) -> Floats:
    """Of each row of [axis, row], and as free of the other rows."""
    return product(np.ones((1, len(points))), points**2)[0]


def zero_if_missing(cells: Floats) -> Floats:
    return np.where(np.isnan(cells), 0.0, cells)
