"""Logistic regression against scikit-learn's optimum, and against Weka's path towards it."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from fewfit.classifiers.learner import Algorithm
from support import needs_weka, random_table
from weka_oracle import run_weka


def probabilities(table, train, test, **options):
    fitted = Algorithm("logistic", options).fit(table.x[train], table.y[train], table.schema, 0)
    return fitted.predict(table.x[test]).probabilities


@pytest.mark.parametrize(("n_classes", "ridge"), [(2, 1e-8), (4, 1e-8), (2, 20)])
def test_it_reaches_the_optimum(n_classes, ridge):
    table = random_table(rows=500, numeric=2, nominal=2, classes=n_classes, missing=0.1)
    numbers, codes = table.x[:, :2], table.x[:, 2:]
    features = [np.where(np.isnan(numbers), np.nanmean(numbers, axis=0), numbers)]
    for column in codes.T:
        mode = np.bincount(column[~np.isnan(column)].astype(int)).argmax()
        features.append(np.eye(3)[np.nan_to_num(column, nan=mode).astype(int)])
    x = np.hstack(features)
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    peer = LogisticRegression(C=0.5 / ridge, tol=1e-10, max_iter=1000).fit(x, table.y)
    rows = np.arange(500)
    found = probabilities(table, rows, rows, ridge=ridge, iterations=1000)
    assert found == pytest.approx(peer.predict_proba(x), abs=1e-4)


@pytest.mark.parametrize("unit", [1e-250, 1e300])
def test_the_unit_of_a_column_does_not_matter(unit):
    table, rows = random_table(), np.arange(100)
    expected = probabilities(table, rows, rows)
    table.x[:, 0] *= unit
    assert probabilities(table, rows, rows) == pytest.approx(expected, abs=1e-6)


def test_one_class_ranks_no_row_above_another():
    table = random_table()
    found = probabilities(table, np.flatnonzero(table.y == 1), np.arange(100))
    assert np.ptp(found[:, 1]) == 0
    assert found[0, 1] > 0.999


@needs_weka
@pytest.mark.parametrize("n_classes", [2, 3])
def test_it_takes_wekas_steps(n_classes):
    """The draws run from those where nominal columns are dropped to one where a step overflows."""
    table = random_table(rows=1100, numeric=4, nominal=3, classes=n_classes, missing=0.05)
    splits = [(np.arange(size), np.arange(1050, 1100)) for size in (2, 3, 4, 8, 16, 64, 1024)]
    for iterations, tolerance in [(1, 1e-9), (5, 1e-6), (100, 1e-2)]:
        name = f"functions.Logistic -M {iterations}"
        for split, (expected, _) in zip(splits, run_weka(table, [name], splits)[name], strict=True):
            found = probabilities(table, *split, iterations=iterations)
            assert found == pytest.approx(expected, abs=tolerance), (iterations, len(split[0]))
