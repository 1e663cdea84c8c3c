"""fewfit's own suite, over every registered classifier: awkward draws and fair play."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from fewfit.classifiers.build import build
from fewfit.errors import Refusal
from fewfit.metrics.compute import auc
from fewfit.schema import Column, Schema
from fewfit.study.registry import classifier_spec, groups
from support import BATCH_CLASSIFIERS, random_table

# scikit-learn's ensembles take a tenth of a second for each fit, however small.
COSTLY = ("k-NN", "Extra-Trees", "Gradient-Boosting", "MLP-32")
pytestmark = pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n in COSTLY)) for n in BATCH_CLASSIFIERS],
)

TABLE = random_table(rows=90, missing=0.1)
X, Y, SCHEMA, TEST = TABLE.x[:40], TABLE.y[:40], TABLE.schema, TABLE.x[40:]
NUMERIC = SCHEMA.n_values == 0


@cache
def learner(name):
    return build(classifier_spec(name))


def with_cells(x, columns, value):
    changed = x.copy()
    changed[:, columns] = value
    return changed


def awkward_draws():
    first, second = np.flatnonzero(Y == 0), np.flatnonzero(Y == 1)
    pair = [first[0], second[0]]
    many = random_table(rows=60, classes=25)
    ids = Schema((Column("id", tuple(map(str, range(3000)))), Column("none", ())), SCHEMA.classes)
    id_rows = np.column_stack([np.arange(90.0) * 33, np.full(90, np.nan)])
    huge = np.where(NUMERIC, 1e300, 1)
    return {
        "two rows": (X[pair], Y[pair], SCHEMA, TEST),
        "one row": (X[:1], Y[:1], SCHEMA, TEST),
        "only the first class": (X[first[:6]], Y[first[:6]], SCHEMA, TEST),
        "only the second class": (X[second[:2]], Y[second[:2]], SCHEMA, TEST),
        "a constant column": (with_cells(X, [0, 3], 1), Y, SCHEMA, TEST),
        "only constant columns": (np.ones_like(X), Y, SCHEMA, TEST),
        "an empty column": (with_cells(X, [0, 3], np.nan), Y, SCHEMA, TEST),
        "only empty columns": (np.full_like(X, np.nan), Y, SCHEMA, TEST),
        "empty test rows": (X, Y, SCHEMA, np.full_like(TEST, np.nan)),
        "unseen values": (np.where(~NUMERIC & (X == 2), 0, X), Y, SCHEMA, with_cells(TEST, 3, 2)),
        "equal rows with different labels": (X[[0, 0]], np.array([0, 1]), SCHEMA, TEST),
        "duplicate rows": (X[pair * 8], Y[pair * 8], SCHEMA, TEST),
        "huge values": (X * huge, Y, SCHEMA, TEST * huge),
        "huge test values": (X, Y, SCHEMA, TEST * huge),
        "tiny values": (X / huge, Y, SCHEMA, np.vstack([TEST / huge, TEST, TEST * huge])),
        "many classes, some absent": (many.x[:30], many.y[:30], many.schema, many.x[30:]),
        "one of many classes": (many.x[:3], np.full(3, 7), many.schema, many.x[30:]),
        "thousands of values": (id_rows[:40], Y, ids, id_rows),
    }


def scores(name, x, y, schema, test, seed=0):
    return np.array(learner(name).fit(x, y, schema, seed).predict(test)[:2])


@pytest.mark.filterwarnings("error")
def test_awkward_draws_give_probabilities_and_are_left_unchanged(name):
    for case, (x, y, schema, test) in awkward_draws().items():
        given = x.copy(), y.copy(), test.copy()
        try:
            fitted = learner(name).fit(given[0], given[1], schema, 0)
            probabilities, ranking, _ = fitted.predict(given[2])
        except Refusal as refusal:
            assert refusal.status not in ("", "ok"), case
            # A draw of two classes and 16 rows or more, with something in it, is never too poor.
            assert len(set(y)) == 1 or len(y) < 16 or case.startswith("only"), (case, str(refusal))
        else:
            assert probabilities.shape == ranking.shape == (len(test), schema.n_classes), case
            assert np.isfinite(ranking).all() and (probabilities >= 0).all(), case
            np.testing.assert_allclose(probabilities.sum(axis=1), 1, err_msg=case)
            assert fitted.complexity() >= 0, case
        np.testing.assert_equal(given, (x, y, test), err_msg=case)


def test_a_rows_score_does_not_depend_on_the_other_test_rows(name):
    fitted = learner(name).fit(X, Y, SCHEMA, 0)
    together = np.array(fitted.predict(TEST)[:2])
    backwards = np.array(fitted.predict(TEST[::-1].copy())[:2])[:, ::-1]
    alone = np.hstack([np.array(fitted.predict(TEST[row : row + 1])[:2]) for row in range(6)])
    np.testing.assert_allclose(backwards, together, atol=1e-9)
    np.testing.assert_allclose(alone, together[:, :6], atol=1e-9)


def test_the_seed_and_the_rows_decide_and_names_do_not(name):
    columns = (Column("?", c.values and ("z", "y", "x")) for c in SCHEMA.columns)
    renamed = replace(SCHEMA, columns=tuple(columns), classes=("yes", "no"))
    first = scores(name, X, Y, SCHEMA, TEST, seed=5)
    scores(name, X[:20], Y[:20], SCHEMA, TEST, seed=6)  # a learner keeps nothing between fits
    np.testing.assert_array_equal(scores(name, X, Y, renamed, TEST, seed=5), first)


@pytest.mark.parametrize("classes", [2, 3])
def test_it_learns(name, classes):
    table = random_table(rows=300, classes=classes, missing=0.05)
    _, ranking = scores(name, table.x[:150], table.y[:150], table.schema, table.x[150:])
    score = auc(table.y[150:], ranking)
    assert score == 0.5 if name == "Majority" else score > 0.7


def test_it_belongs_to_a_group(name):
    assert name in {
        each
        for group in ("default", "classic", "active", "finding", "unlabelled")
        for each in groups()[group]
    }
