"""Alternating decision tree (Freund and Mason 1999), with every path searched in each round.

A row's score is the sum over the predictors that it reaches. Predictor 0 is the root, and rule r
leads to the predictors 2r + 1 and 2r + 2.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from annotated_types import Ge

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.algorithms.shared.sorted_columns import Positions, rank_columns
from fewfit.classifiers.algorithms.trees.adtree_columns import new_columns
from fewfit.classifiers.algorithms.trees.adtree_search import RULE, best_rule
from fewfit.classifiers.algorithms.trees.nodes import Records
from fewfit.errors import Refusal
from fewfit.jit.decorators import compiled, hot
from fewfit.schema import Schema

COMPLEXITY_UNIT = "nodes"
TWO_CLASS = True


@dataclass
class Options:
    rounds: Annotated[int, Ge(0)] = 10


class Model(NamedTuple):
    rules: Records
    scores: Floats  # [predictor]: above 0 speaks for the second class
    n_classes: int


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    if schema.n_classes > 2:
        raise Refusal("too many classes", "an alternating decision tree takes two classes")
    ranked = rank_columns(x.T.compress(np.logical_not(schema.n_values), axis=0).T)
    numeric = ranked.order, ranked.ranks, ranked.values, ranked.n_distinct
    return Model(*_boost(x, y, schema.n_values, *numeric, options.rounds), schema.n_classes)


def predict(model: Model, x: Floats) -> Floats:
    if model.n_classes == 1:
        return np.ones((len(x), 1))
    return _probabilities(model.rules, model.scores, x)


def complexity(model: Model) -> int:
    return len(model.rules) + len(model.scores)


@compiled
def _boost(
    x: Floats,
    y: Ints,
    n_values: Ints,
    order: Positions,
    ranks: Positions,
    values: Floats,
    n_distinct: Ints,
    rounds: int,
) -> tuple[Records, Floats]:
    columns = new_columns(x, y, n_values, order, ranks, values, n_distinct)
    rules = np.empty(rounds + 1, RULE)
    scores = np.empty(2 * rounds + 1, np.float64)
    reaches = np.empty((len(scores), len(y)), np.bool_)
    walk = np.empty(len(scores), np.int64)  # the predictors, depth first
    weights = np.empty((len(y), 2), np.float64)  # a row's weight under its class, and 0
    for row in range(len(y)):
        reaches[0, row] = True
        weights[row, y[row]], weights[row, 1 - y[row]] = 1.0, 0.0
    scores[0] = _reweigh(weights, reaches[0])
    walk[0] = n_rules = 0

    for _ in range(rounds):
        rule = rules[n_rules]
        if not best_rule(rule, columns, weights, reaches, walk[: 2 * n_rules + 1]):
            break
        index = _first_equal(rules, rule)
        first = 2 * index + 1
        if index == n_rules:
            _follow(rule, x, reaches, first)
            _insert(walk, rules, n_rules)
            scores[first] = scores[first + 1] = 0.0
            n_rules += 1
        for predictor in range(first, first + 2):
            scores[predictor] += _reweigh(weights, reaches[predictor])
    return rules[:n_rules], scores[: 2 * n_rules + 1]


@hot
def _reweigh(weights: Floats, reached: Bools) -> float:
    """Return a predictor's score, and shift the weight of its rows to those that it gets wrong."""
    first = second = 0.0
    for row in range(len(reached)):
        first += weights[row, 0] * reached[row]
        second += weights[row, 1] * reached[row]
    score = 0.5 * math.log((second + 1) / (first + 1))
    # Not exp(), whose last digit differs: see adtree_search.
    up, down = math.e**score, math.e**-score
    for row in range(len(reached)):
        weights[row, 0] *= up if reached[row] else 1.0
        weights[row, 1] *= down if reached[row] else 1.0
    return score


@hot
def _first_equal(rules: Records, rule: Any) -> int:
    index = 0
    while (
        rules[index].parent != rule.parent
        or rules[index].column != rule.column
        or rules[index].value != rule.value
    ):
        index += 1
    return index


@hot
def _follow(rule: Any, x: Floats, reaches: Bools, first: int) -> None:
    """Mark the rows that reach the rule's two predictors. One that lacks the value reaches none."""
    parent, column, nominal, value = rule.parent, rule.column, rule.nominal, rule.value
    for row in range(len(x)):
        cell = x[row, column]
        passes = cell == value if nominal else cell < value
        reaches[first, row] = reaches[parent, row] & passes
        reaches[first + 1, row] = reaches[parent, row] & (cell == cell) & (not passes)


@hot
def _insert(walk: Ints, rules: Records, new: int) -> None:
    """Put the new rule's predictors after all that lie under its parent."""
    parent, place = rules[new].parent, 2 * new + 1
    while True:
        above = walk[place - 1]
        while above > parent:
            above = rules[(above - 1) >> 1].parent
        if above == parent:
            break
        place -= 1
        walk[place + 2] = walk[place]
    walk[place], walk[place + 1] = 2 * new + 1, 2 * new + 2


@compiled
def _probabilities(rules: Records, scores: Floats, x: Floats) -> Floats:
    reaches = np.empty((len(scores), len(x)), np.bool_)
    sums = np.empty(len(x), np.float64)
    for row in range(len(x)):
        reaches[0, row], sums[row] = True, scores[0]
    for index in range(len(rules)):
        first = 2 * index + 1
        _follow(rules[index], x, reaches, first)
        for row in range(len(x)):
            sums[row] += scores[first] * reaches[first, row]
            sums[row] += scores[first + 1] * reaches[first + 1, row]

    probabilities = np.empty((len(x), 2), np.float64)
    for row in range(len(x)):
        odds = math.exp(-abs(sums[row]))
        likelier = int(sums[row] > 0)
        probabilities[row, likelier] = 1 / (1 + odds)
        probabilities[row, 1 - likelier] = odds / (1 + odds)
    return probabilities
