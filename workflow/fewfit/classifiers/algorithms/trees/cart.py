"""CART (Breiman et al. 1984), as Weka's SimpleCart: two-way splits by the Gini index, rows shared
between branches where their value is missing, and pruning chosen by cross-validation.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.shared.random_numbers import Chance, seeded, shuffle
from fewfit.classifiers.algorithms.trees.cost_complexity import (
    LINK,
    count_mistakes,
    list_prices,
    set_levels,
    set_prices,
    trace_row,
)
from fewfit.classifiers.algorithms.trees.gini import UNLISTED_BRANCH, choose_test, new_search
from fewfit.classifiers.algorithms.trees.growth import (
    NODES,
    ROUTES,
    Grown,
    Growth,
    divide,
    errors_as_leaf,
    harvest,
    has_room,
    new_growth,
    plant,
    with_enough_room,
)
from fewfit.classifiers.algorithms.trees.nodes import (
    Records,
    Trees,
    count_nodes,
    mean_probabilities,
)
from fewfit.classifiers.algorithms.trees.tally import ONE, Draw, encode, new_tally
from fewfit.errors import Refusal
from fewfit.jit.decorators import compiled, hot, step
from fewfit.schema import Schema

COMPLEXITY_UNIT = "nodes"
Model = Trees


@dataclass
class Options:
    folds: Annotated[int, Ge(2)] = 5  # of the cross-validation that chooses the pruning
    min_rows: Annotated[int, Ge(1)] = 2  # in each branch
    prune: bool = True


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    folds = options.folds if options.prune else 0
    if len(y) <= folds:  # Weka refuses as many rows as folds, too
        message = f"pruning by {folds} folds needs {folds + 1} rows, not {len(y)}"
        raise Refusal("too few rows", message)
    min_rows = min(options.min_rows, len(y))
    grown = with_enough_room(
        lambda room, draw: _grow_and_prune(room, draw, x, y, min_rows, folds, seeded(seed)),
        encode(x, y, schema),
    )
    return Trees(*grown, 1, UNLISTED_BRANCH)


def predict(model: Model, x: Floats) -> Floats:
    return mean_probabilities(model, x)


def complexity(model: Model) -> int:
    return count_nodes(model)


@compiled
def _grow_and_prune(
    room: int, draw: Draw, x: Floats, y: Ints, min_rows: int, folds: int, chance: Chance
) -> Grown:
    """Grow a tree on all rows, then after it in the arrays one without each fold in turn."""
    growth, tally, search = new_growth(room, draw, 1), new_tally(draw), new_search(draw)
    links, waiting = np.empty(room, LINK), np.empty(2 * room, np.int64)
    fold_of_row = _deal(y, draw.n_classes, folds or 1, chance)
    prices = np.empty(room, np.float64)
    n_nodes = n_routes = 0
    changes, marks = np.zeros((0, 0), np.float64), np.zeros(0, np.int64)
    steps = marks

    for held_out in range(-1, folds):
        root, n_rows = n_nodes, 0
        for row in range(len(y)):
            growth.rows.number[n_rows], growth.rows.weight[n_rows] = row, ONE
            n_rows += fold_of_row[row] != held_out
        growth.used[NODES], growth.used[ROUTES] = root + 1, n_routes
        plant(growth, root, n_rows, y)
        waiting[0], n_waiting = root, 1
        while n_waiting:
            n_waiting -= 1
            at = waiting[n_waiting]
            node = growth.nodes[at]
            if node.weight < 2 * min_rows * ONE or not errors_as_leaf(growth.counts, at):
                continue
            if not has_room(growth, node):
                return harvest(growth, False)
            n_cells = choose_test(growth, at, draw, tally, search)
            if n_cells and not divide(growth, node, draw, tally.cells[:n_cells], False):
                return harvest(growth, False)
            _undo_if_lopsided(growth, at, min_rows)
            for branch in range(node.n_children):
                waiting[n_waiting] = node.first_child + branch
                n_waiting += 1

        trees = Trees(*harvest(growth, True), 1, UNLISTED_BRANCH)
        heap = set_prices(links, trees, root)
        if held_out < 0:
            n_nodes, n_routes = growth.used[NODES], growth.used[ROUTES]
            prices = prices[: list_prices(prices, links, heap)]
            changes = np.zeros((len(prices), draw.n_classes), np.float64)
            marks = np.zeros((len(prices) >> 6) + 1, np.int64)
            steps = np.zeros(len(prices), np.int64)
            if len(prices) == 1:
                break
            continue
        set_levels(links, trees.nodes, root, prices)
        for row in range(len(y)):
            if fold_of_row[row] == held_out:
                trace_row(changes, marks, links, trees, root, x[row], waiting)
                count_mistakes(steps, changes, marks, y[row], search.by_class[0])

    growth.used[NODES], growth.used[ROUTES] = n_nodes, n_routes
    if folds:
        _prune(growth.nodes[:n_nodes], links, prices, steps)
    return harvest(growth, True)


@step
def _deal(y: Ints, n_classes: int, folds: int, chance: Chance) -> Ints:
    """Each row's fold: the shuffled rows of one class after another are dealt like cards."""
    turns = np.zeros(n_classes + 1, np.int64)
    rows, fold_of_row = np.empty(len(y), np.int64), np.empty(len(y), np.int64)
    for row in range(len(y)):
        rows[row] = row
        turns[y[row] + 1] += 1
    for label in range(n_classes):
        turns[label + 1] += turns[label]
    shuffle(chance, rows)
    for dealt in rows:
        fold_of_row[dealt] = turns[y[dealt]] % folds
        turns[y[dealt]] += 1
    return fold_of_row


@hot
def _undo_if_lopsided(growth: Growth, at: int, min_rows: int) -> None:
    """A node whose best test leaves a branch too few rows is a leaf: no other test is tried."""
    node = growth.nodes[at]
    for child in range(node.first_child, node.first_child + node.n_children):
        if growth.nodes[child].end < growth.nodes[child].start + min_rows:
            node.n_children, growth.used[NODES] = 0, node.first_child


@hot
def _prune(nodes: Records, links: Records, prices: Floats, steps: Ints) -> None:
    """Prune at the price with the fewest held-out mistakes: the highest, of equals."""
    best = mistakes = 0
    fewest = steps[0]
    for level in range(len(steps)):
        mistakes += steps[level]
        if mistakes < fewest:
            best, fewest = level, mistakes
    for at in range(len(nodes)):
        if links[at].price <= prices[best]:
            nodes[at].n_children = 0
