"""Random forest (Breiman 2001), with Weka's trees: information gain, a branch for each nominal
value, and rows shared between branches where their value is missing.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.shared.random_numbers import Chance, below, seeded
from fewfit.classifiers.algorithms.trees.growth import (
    SLIVER,
    TOLERANCE,
    Grown,
    Growth,
    divide,
    errors_as_leaf,
    harvest,
    has_room,
    new_growth,
    plant,
    route_each_value,
    with_enough_room,
)
from fewfit.classifiers.algorithms.trees.information import (
    NO_CUT,
    SIDE,
    CutRules,
    best_cut,
    best_swept_cut,
    entropy,
    entropy_by_value,
    weight_log,
)
from fewfit.classifiers.algorithms.trees.nodes import (
    STOP,
    Records,
    Trees,
    count_nodes,
    mean_probabilities,
    midpoint,
)
from fewfit.classifiers.algorithms.trees.sweep import can_sweep, sweep_column, tally_sides
from fewfit.classifiers.algorithms.trees.tally import (
    CELL,
    NOMINAL,
    ONE,
    Draw,
    Rows,
    Tally,
    encode,
    new_tally,
    tally_column,
)
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "nodes"
Model = Trees

_ROUNDING = 1e-10  # gains, in bits a row, that are closer than this are tied


@dataclass
class Options:
    trees: Annotated[int, Ge(1)] = 10
    candidates: Annotated[int, Ge(0)] = 0  # columns tried at a node; 0 for log2(columns) + 1


class _Search(NamedTuple):
    candidates: int
    chance: Chance
    columns: Ints  # all of them, with those drawn for a node at the front
    sides: Records
    kept: Records  # the cells of the best column so far


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    draw = encode(x, y, schema)
    candidates = options.candidates or x.shape[1].bit_length()
    grown = with_enough_room(
        lambda room, draw: _grow(room, draw, y, options.trees, candidates, seeded(seed)), draw
    )
    return Trees(*grown, options.trees, STOP)


def predict(model: Model, x: Floats) -> Floats:
    return mean_probabilities(model, x)


def complexity(model: Model) -> int:
    return count_nodes(model)


@compiled
def _grow(room: int, draw: Draw, y: Ints, n_trees: int, candidates: int, chance: Chance) -> Grown:
    growth, tally = new_growth(room, draw, n_trees), new_tally(draw)
    columns = np.empty(len(draw.keys), np.int64)
    for column in range(len(columns)):
        columns[column] = column
    sides, kept = np.empty(draw.n_classes, SIDE), np.empty(len(tally.cells), CELL)
    search = _Search(candidates, chance, columns, sides, kept)
    waiting = np.empty(len(growth.nodes), np.int64)
    for root in range(n_trees):
        plant(growth, root, _bootstrap(growth.rows, len(y), chance), y)
        waiting[0], n_waiting = root, 1
        while n_waiting:
            n_waiting -= 1
            at = waiting[n_waiting]
            node = growth.nodes[at]
            if node.weight < 2 * ONE - SLIVER or errors_as_leaf(growth.counts, at) < SLIVER:
                continue
            if not has_room(growth, node):
                return harvest(growth, False)
            n_cells = _choose_test(growth, at, draw, tally, search)
            if n_cells and not divide(growth, node, draw, kept[:n_cells], False):
                return harvest(growth, False)
            for branch in range(node.n_children):
                waiting[n_waiting] = node.first_child + branch
                n_waiting += 1
    return harvest(growth, True)


@hot
def _bootstrap(rows: Rows, n_rows: int, chance: Chance) -> int:
    """Draw with replacement. A row that is drawn stands once, with its count as its weight."""
    for row in range(n_rows):
        rows.weight[row] = 0
    for _ in range(n_rows):
        rows.weight[np.uint64(below(chance, n_rows))] += ONE
    n_drawn = 0
    for row in range(n_rows):
        weight = rows.weight[row]
        rows.number[np.uint64(n_drawn)], rows.weight[np.uint64(n_drawn)] = row, weight
        n_drawn += weight > 0
    return n_drawn


@hot
def _choose_test(growth: Growth, at: int, draw: Draw, tally: Tally, search: _Search) -> int:
    """Take the best of some random columns, and go on drawing while none gains anything.

    Return the number of its cells, which are kept in the search.
    """
    node, columns = growth.nodes[at], search.columns
    before, margin = entropy(growth.counts[at]), _ROUNDING * node.weight
    least, best, n_kept, cut_kept = before - TOLERANCE * node.weight, -1, 0, 0
    for tried in range(len(columns)):
        if tried >= search.candidates and best >= 0:
            break
        other = np.uint64(tried + below(search.chance, len(columns) - tried))
        column = columns[other]
        columns[other], columns[tried] = columns[tried], column
        to_beat = least + margin if column < best else least - margin
        if to_beat < 0 and best >= 0:
            continue  # it could only tie, and ties go to the earlier column
        n_cells, cut, bits = _try_column(growth, at, draw, tally, search, column, before - to_beat)
        if n_cells and bits < to_beat:
            least, best, n_kept, cut_kept = bits, column, n_cells, cut
            for index in range(n_cells):
                search.kept[index] = tally.cells[index]

    if cut_kept:
        values, low = draw.values[draw.numeric_index[best]], search.kept[cut_kept - 1].rank
        node.column, node.n_children, node.cut = best, 2, search.kept[cut_kept].rank
        node.threshold = midpoint(values[low], values[node.cut])
    elif n_kept:
        node.column = best
        route_each_value(growth, node, search.kept[:n_kept])
    return n_kept


@hot
def _try_column(
    growth: Growth, at: int, draw: Draw, tally: Tally, search: _Search, column: int, to_gain: float
) -> tuple[int, int, float]:
    """A column's cells, the first of them above its cut (0 if nominal), and the entropy left.

    The count of cells may be 0 if it cannot gain this much. Missing values only lower a gain.
    """
    node, counts = growth.nodes[at], growth.counts[at]
    rules, cut, bits = CutRules(0, 0.0, _ROUNDING * node.weight), 0, 0.0
    if can_sweep(draw, column):
        n_cuts, highest = sweep_column(tally, draw, column, growth.rows, node, counts, 0.0)
        best, cuts = NO_CUT, tally.cuts[:n_cuts]
        if n_cuts:
            best, bits = best_swept_cut(cuts, highest, tally.known, to_gain, rules.margin)
        if best == NO_CUT:
            return 0, cut, bits
        n_cells, cut = tally_sides(tally, best)
        known = tally.known[0] + tally.known[1]
    else:
        n_cells, known = tally_column(tally, draw, column, growth.rows, node, counts)
        if not n_cells:
            return 0, cut, bits
        if draw.numeric_index[column] != NOMINAL:
            values = draw.values[draw.numeric_index[column]]
            cut, bits, _ = best_cut(tally.cells[:n_cells], tally.known, values, rules, search.sides)
    cells = tally.cells[:n_cells]
    if known < node.weight:
        bits = _entropy_with_missing(cells, cut, counts, tally.known, known, search.sides)
    elif not cut:
        bits = entropy_by_value(cells, 0)[0]
    return n_cells, cut, bits


@hot
def _entropy_with_missing(
    cells: Records, cut: int, counts: Ints, known: Ints, known_total: int, sides: Records
) -> float:
    """The entropy left once the branches have their shares of the rows that lack the value.

    With a `cut` of 0 there is a branch for each value.
    """
    for label in range(len(known)):
        sides[label].below = 0
    bits, weight = 0.0, 0
    for end in range(1, len(cells) + 1):
        cell = cells[end - 1]
        sides[cell.label].below += cell.weight
        weight += cell.weight
        if end == len(cells) or (end == cut if cut else cells[end].rank != cell.rank):
            share, total = weight / known_total, 0
            for label in range(len(known)):
                count = sides[label].below + int(share * (counts[label] - known[label]))
                bits -= weight_log(count)
                total += count
                sides[label].below = 0
            bits += weight_log(total)
            weight = 0
    return bits
