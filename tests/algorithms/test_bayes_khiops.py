"""Naive and selective naive Bayes against the formulas, written plainly."""

from math import ceil, comb, log, log2

import numpy as np
import pytest

from fewfit.classifiers.algorithms.bayes import khiops
from fewfit.classifiers.algorithms.bayes.subset_averaging import Evidence, averaged_weights
from fewfit.classifiers.algorithms.shared.random_numbers import seeded, uniform
from fewfit.schema import Column, Schema
from support import random_table

PLAIN = khiops.Options(discretisation="equal-frequency", grouping="basic")


def test_naive_bayes_by_hand():
    """Blue is unseen and joins green; a missing number is below all; the last column is idle."""
    colour, flag = Column("colour", ("red", "green", "blue")), Column("flag", ("no", "yes"))
    schema = Schema((colour, Column("size"), flag), ("a", "b"))
    x = np.array([[0, 1, 0], [0, 1, 0], [0, 3, 0], [1, 3, 0], [1, 3, 0]], float)
    model = khiops.fit(x, np.array([0, 0, 0, 0, 1]), schema, PLAIN, 0)
    test = np.array([[1, 2, 0], [2, np.nan, 1], [0, 2.1, 0]])

    e = 1 / 6
    counts = np.array([[[1, 1], [2, 0]], [[1, 1], [2, 0]], [[3, 0], [2, 1]]])
    joint = np.array([4, 1]) * ((counts + e) / (np.array([4, 1]) + 2 * e)).prod(axis=1)
    expected = (joint / joint.sum(axis=1, keepdims=True) + e / 4) / (1 + e / 2)
    assert khiops.predict(model, test) == pytest.approx(expected, abs=1e-7)
    assert khiops.complexity(model) == 2


def test_near_certain_predictions_tie_and_rows_sum_to_one():
    table = random_table(rows=200, numeric=60, nominal=0)
    model = khiops.fit(table.x[:30], table.y[:30], table.schema, PLAIN, 0)
    probabilities = khiops.predict(model, table.x[30:])
    assert (probabilities[:, 1] == probabilities[:, 1].max()).sum() > 10
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-15)


def test_selection_shares_weight_between_copies_and_drops_noise():
    table = random_table(rows=600, numeric=4, nominal=0)
    table.x[:, 1] = table.x[:, 0]
    table.x[:, 3] = np.random.default_rng(1).normal(size=600)
    model = khiops.fit(table.x, table.y, table.schema, khiops.Options(True), 0)
    assert model.columns.tolist() == [0, 1, 2]
    assert model.weights[:2].max() < model.weights[2]


def draw(chance):
    with np.errstate(over="ignore"):
        return uniform.__wrapped__(chance)


def reorder(chance, order):
    for last in range(len(order) - 1, 0, -1):
        other = int(draw(chance) * (last + 1))
        order[[last, other]] = order[[other, last]]


def plain_weights(evidence, seed):
    """The same random orders, but each subset is scored afresh, in logarithms."""
    cells, y, class_counts, likelihood, n_columns = evidence
    n, logs = len(y), np.log(likelihood)[cells]

    def cost(subset):
        scores = np.log(class_counts) + logs[subset].sum(axis=0)
        own = np.exp(scores[np.arange(n), y] - np.logaddexp.reduce(scores, axis=1))
        size = int(subset.sum())
        prior = log(n_columns + 1) + log(comb(n_columns + size - 1, size))
        return prior - np.log((n * own + 0.5 / len(class_counts)) / (n + 0.5)).sum()

    chance, order, nothing = seeded(seed), np.arange(len(cells)), np.zeros(len(cells), bool)
    for _ in cells:  # the search first draws a key for each column
        draw(chance)
    empty = cost(nothing)
    tolerance = 0.01 * (1 + empty) / (n + 1)
    trials = []
    for _ in range(1 + ceil(log2((n + 1) * (n_columns + 1)))):
        subset, now = nothing, empty
        for dropping in [False, True] * 2:
            before = now
            for column in order[subset[order] == dropping]:
                trial = subset ^ (np.arange(len(cells)) == column)
                tried = cost(trial)
                trials.append((trial, max(0, 1 - tried / empty)))
                if tried - now < (tolerance if dropping else -tolerance):
                    subset, now = trial, tried
            reorder(chance, order)
            if dropping and before - now <= tolerance:
                break
    subsets, compression = zip(*trials, strict=True)
    weights = np.average(subsets, axis=0, weights=compression)
    return np.where(weights < 1 / (n + 1), 0, weights)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_averaged_weights_are_those_of_a_plain_search(n_classes):
    random = np.random.default_rng(n_classes)
    y = random.integers(n_classes, size=150)
    shape, strengths = (8, len(y)), np.linspace(0.5, 0, 8)[:, None]
    values = np.where(random.random(shape) < strengths, y, random.integers(4, size=shape))
    cells = (values + 4 * np.arange(8)[:, None]).astype(np.uint32)
    counts = np.full((32, n_classes), 0.01)
    np.add.at(counts, (cells, y), 1)
    evidence = Evidence(cells, y, np.bincount(y), counts / np.bincount(y), 10)
    weights = averaged_weights(evidence, 3)
    assert weights == pytest.approx(plain_weights(evidence, 3), abs=1e-9)
    assert np.ptp(weights) > 0.1


def test_odds_beyond_the_range_of_a_float_change_no_weight():
    """Each column is sure of its own rows, and also of two whose odds reach 1e-400 and 1e400."""
    n_columns, each = 20, 12
    y = np.repeat([0, 1], n_columns * each)
    marks = np.zeros((n_columns, len(y)), int)
    for column in range(n_columns):
        own = column * each + np.arange(each)
        marks[column, [0, *own]], marks[column, own + n_columns * each] = 1, 2
    marks[:, -1] = 1
    cells = (marks + 3 * np.arange(n_columns)[:, None]).astype(np.uint32)
    likelihood = np.tile([[1, 1], [1, 1e-20], [1e-20, 1]], (n_columns, 1))
    evidence = Evidence(cells, y, np.bincount(y), likelihood, n_columns)
    weights = averaged_weights(evidence, 0)
    assert weights == pytest.approx(plain_weights(evidence, 0), abs=1e-9)
    assert weights.sum() > 10
