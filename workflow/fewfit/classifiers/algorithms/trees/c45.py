"""C4.5 (Quinlan 1993), as Weka's J48: gain ratio, then pruning by pessimistic error estimates."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Gt, Le

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.trees.gain_ratio import (
    NO_COLUMN,
    OFFER,
    best_offer,
    make_offers,
    place_threshold,
)
from fewfit.classifiers.algorithms.trees.growth import (
    NODES,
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
from fewfit.classifiers.algorithms.trees.information import SIDE
from fewfit.classifiers.algorithms.trees.nodes import (
    STOP,
    Records,
    Trees,
    branch_of,
    count_nodes,
    mean_probabilities,
)
from fewfit.classifiers.algorithms.trees.tally import (
    NOMINAL,
    ONE,
    Draw,
    Tally,
    encode,
    new_tally,
    tally_column,
)
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "nodes"
Model = Trees

# One depth-first walk grows and prunes. To raise a subtree is to grow the node again, with that
# subtree as the pattern of its tests; a trial does the same on a copy, for its estimate alone.
_NOTE = np.dtype(
    [
        ("stage", np.int64),
        ("pattern", np.int64),  # the node whose test is copied, or _FREE or _LEAF
        ("on_trial", np.int64),
        ("trial", np.int64),  # the copy that is grown like this node's largest child
        ("grown_errors", np.float64),  # of its subtree on the training rows, before any pruning
        ("estimate", np.float64),  # of its subtree's errors
    ]
)
_NEW, _DIVIDED, _TRIED = range(3)
_FREE, _LEAF = -1, -2
_NO_FEWER_ERRORS = 1e-3
_WORTH_OF_SIMPLICITY = 0.1 + TOLERANCE  # in estimated errors


@dataclass
class Options:
    confidence: Annotated[float, Gt(0), Le(0.5)] = 0.25  # less prunes more
    min_rows: Annotated[int, Ge(1)] = 2  # in two branches of a test at least
    prune: bool = True


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    confidence = float(options.confidence)
    settings = min(options.min_rows, len(y)), options.prune, confidence, _deviate(confidence)
    return Trees(*with_enough_room(_grow, encode(x, y, schema), y, *settings), 1, STOP)


def predict(model: Model, x: Floats) -> Floats:
    return mean_probabilities(model, x)


def complexity(model: Model) -> int:
    return count_nodes(model)


@cache
def _deviate(confidence: float) -> float:
    return -NormalDist().inv_cdf(confidence)


@compiled
def _grow(
    room: int, draw: Draw, y: Ints, min_rows: int, prune: bool, confidence: float, deviate: float
) -> Grown:
    growth, tally = new_growth(room, draw, 1), new_tally(draw)
    sides, offers = np.empty(draw.n_classes, SIDE), np.empty(len(draw.keys), OFFER)
    notes, waiting = np.empty(room, _NOTE), np.empty(room, np.int64)
    for row in range(len(y)):
        growth.rows.number[row], growth.rows.weight[row] = row, ONE
    plant(growth, 0, len(y), y)
    _start(notes[0], _FREE, False)
    waiting[0], n_waiting = 0, 1

    while n_waiting:
        at = waiting[n_waiting - 1]
        node, note = growth.nodes[at], notes[at]
        if not has_room(growth, node):
            return harvest(growth, False)
        errors = errors_as_leaf(growth.counts, at) / ONE

        if note.stage == _NEW:
            note.stage, node.n_children, column = _DIVIDED, 0, NO_COLUMN
            if note.pattern >= 0:
                pattern = growth.nodes[note.pattern]
                column, node.cut, node.threshold = pattern.column, pattern.cut, pattern.threshold
            elif (
                note.pattern == _FREE
                and errors > TOLERANCE
                and node.weight > 2 * min_rows * ONE - SLIVER
            ):
                make_offers(offers, growth, at, draw, tally, sides, min_rows)
                column = best_offer(offers, draw)
                if column != NO_COLUMN and draw.numeric_index[column] != NOMINAL:
                    place_threshold(node, offers[column], draw.values[draw.numeric_index[column]])
            if column != NO_COLUMN:
                if not _divide_by(growth, at, draw, tally, column):
                    return harvest(growth, False)
                _start_children(growth, notes, at)
                for branch in range(node.n_children):
                    waiting[n_waiting] = node.first_child + branch
                    n_waiting += 1
                continue

        as_leaf = _pessimistic_errors(node.weight / ONE, errors, confidence, deviate)
        if note.stage == _DIVIDED:
            _sum_children(growth.nodes, notes, at, errors, as_leaf)
            if node.n_children and prune and not note.on_trial:
                waiting[n_waiting] = _start_trial(growth, notes, at)
                n_waiting += 1
                continue
        elif _prune(growth, notes, at, as_leaf):
            continue
        n_waiting -= 1
    return harvest(growth, True)


@hot
def _start(note: Any, pattern: int, on_trial: bool) -> None:
    note.stage, note.pattern, note.on_trial = _NEW, pattern, on_trial


@hot
def _divide_by(growth: Growth, at: int, draw: Draw, tally: Tally, column: int) -> bool:
    node = growth.nodes[at]
    node.column, node.n_children, node.n_routes = column, 2, 0
    n_cells, _ = tally_column(tally, draw, column, growth.rows, node, growth.counts[at])
    if draw.numeric_index[column] == NOMINAL:
        route_each_value(growth, node, tally.cells[:n_cells])
    return divide(growth, node, draw, tally.cells[:n_cells], True)


@hot
def _start_children(growth: Growth, notes: Records, at: int) -> None:
    """Each child follows the pattern's child for the same values, and is a leaf if it has none."""
    node, note = growth.nodes[at], notes[at]
    for branch in range(node.n_children):
        pattern = (
            _FREE if note.pattern == _FREE else growth.nodes[note.pattern].first_child + branch
        )
        _start(notes[node.first_child + branch], pattern, note.on_trial != 0)
    if note.pattern == _FREE:
        return
    original = growth.nodes[note.pattern]
    for index in range(node.first_route, node.first_route + node.n_routes):
        route = growth.routes[index]
        if route.branch != STOP:
            branch = branch_of(original, growth.routes, float(route.value), STOP)
            pattern = _LEAF if branch == STOP else original.first_child + branch
            notes[node.first_child + route.branch].pattern = pattern
    for child in range(node.first_child, node.first_child + node.n_children):
        if notes[child].pattern >= 0 and not growth.nodes[notes[child].pattern].n_children:
            notes[child].pattern = _LEAF


@hot
def _sum_children(nodes: Records, notes: Records, at: int, errors: float, as_leaf: float) -> None:
    """Add up a subtree's errors. A newly grown one that makes no fewer than a leaf becomes one."""
    node, note = nodes[at], notes[at]
    note.grown_errors = 0.0 if node.n_children else errors
    note.estimate = 0.0
    for child in range(node.first_child, node.first_child + node.n_children):
        note.grown_errors += notes[child].grown_errors
        note.estimate += notes[child].estimate
    if note.pattern == _FREE and note.grown_errors >= errors - _NO_FEWER_ERRORS:
        node.n_children = 0
    if not node.n_children:
        note.estimate = as_leaf


@hot
def _start_trial(growth: Growth, notes: Records, at: int) -> int:
    """Add a copy of the node, to be grown like its largest child: the last, of equals."""
    node, note = growth.nodes[at], notes[at]
    largest = int(np.int64(node.first_child))
    for child in range(largest, largest + node.n_children):
        if growth.nodes[child].weight > growth.nodes[largest].weight - SLIVER:
            largest = child
    note.stage, note.trial = _TRIED, growth.used[NODES]
    growth.used[NODES] += 1
    growth.nodes[note.trial] = node
    for label in range(growth.counts.shape[1]):
        growth.counts[note.trial, label] = growth.counts[at, label]
    _start(notes[note.trial], largest if growth.nodes[largest].n_children else _LEAF, True)
    return note.trial


@hot
def _prune(growth: Growth, notes: Records, at: int, as_leaf: float) -> bool:
    """Keep the subtree, make it a leaf, or raise its largest child. True if that is raised."""
    note = notes[at]
    trial = notes[note.trial]
    growth.used[NODES] = note.trial
    if as_leaf - _WORTH_OF_SIMPLICITY < note.estimate and (
        as_leaf - _WORTH_OF_SIMPLICITY < trial.estimate
    ):
        growth.nodes[at].n_children, note.estimate = 0, as_leaf
    elif trial.estimate - _WORTH_OF_SIMPLICITY < note.estimate:
        _start(note, trial.pattern, False)
    return note.stage == _NEW


@hot
def _pessimistic_errors(rows: float, errors: float, confidence: float, deviate: float) -> float:
    """The upper confidence limit of a leaf's errors.

    It is exact for no errors, the normal approximation from one on, and a straight line between.
    """
    counted = errors if errors > 1 else 1.0
    if counted + 0.5 >= rows:
        limit = rows if rows > counted else counted
    else:
        rate, square = (counted + 0.5) / rows, deviate * deviate
        spread = deviate * math.sqrt(rate * (1 - rate) / rows + square / (4 * rows * rows))
        limit = rows * (rate + square / (2 * rows) + spread) / (1 + square / rows)
    if errors >= 1:
        return limit
    flawless = rows * (1 - confidence ** (1 / rows))
    return flawless + errors * (limit - flawless)
