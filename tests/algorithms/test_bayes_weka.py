"""Naive Bayes, the Bayes network and VFI: small cases by hand, and odd tables against Weka."""

import numpy as np
import pytest
from scipy.stats import norm

from fewfit.classifiers.learner import Algorithm
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema
from support import needs_weka, random_table
from weka_oracle import run_weka

K2 = "bayes.BayesNet -D -Q weka.classifiers.bayes.net.search.local.K2 -- -P {} -S BAYES"
ALGORITHMS = {
    "W-NB-NS": ("gaussian_bayes", {}),
    "W-NB-S": ("discrete_bayes", {}),
    "W-BN": ("bayes_net", {}),
    "W-VFI": ("vfi", {}),
    "W-VFI-N": ("vfi", {"weighted": False}),
    "misc.VFI -B 2": ("vfi", {"bias": 2}),
    K2.format(2): ("bayes_net", {"max_parents": 2}),
    K2.format(3): ("bayes_net", {"max_parents": 3}),
}
NUMBER = Schema((Column("size"),), ("a", "b"))


def second_class(name, x, y, test, schema=NUMBER):
    def matrix(rows):
        return np.array(rows, float).reshape(len(rows), -1)

    fitted = Algorithm(*ALGORITHMS[name]).fit(matrix(x), np.array(y), schema, 0)
    return fitted.predict(matrix(test)).probabilities[:, 1]


@pytest.mark.parametrize("n_rows", [6, 400])
def test_gaussian_likelihood_is_the_mass_of_a_step(n_rows):
    x = np.arange(float(n_rows))
    y = (x % 3 == 0) | (x > 0.7 * n_rows)
    test = np.linspace(-0.3, 1.2, 40) * n_rows
    steps = np.rint(test)
    joint = [
        (len(own) + 1) * np.diff(norm(own.mean(), own.std()).cdf([steps - 0.5, steps + 0.5]).T)
        for own in (x[~y], x[y])
    ]
    expected = (joint[1] / sum(joint)).ravel()
    assert second_class("W-NB-NS", x, y.astype(int), test) == pytest.approx(expected, rel=1e-8)


def test_a_missing_value_is_skipped_by_naive_bayes_and_is_the_mode_for_the_network():
    case = [1, 2, 3, 4, 7, 8], [0, 0, 0, 0, 1, 1], [5.5, 5.6, np.nan]
    odds = 3 / 5 * np.array([(1 / 4) / (5 / 6), (3 / 4) / (1 / 6), 1])
    assert second_class("W-NB-S", *case) == pytest.approx(odds / (1 + odds))
    odds = 2.5 / 4.5 * np.array([(0.5 / 3) / 0.9, (2.5 / 3) / 0.1, (0.5 / 3) / 0.9])
    assert second_class("W-BN", *case) == pytest.approx(odds / (1 + odds))


def test_vfi_shares_an_end_point_between_its_intervals():
    x, y = [1, 2, 3, 5, 4, 6, 7], [0, 0, 0, 0, 1, 1, 1]
    shares = np.array([[0.5, 0], [3, 0.5], [2.5, 0.5], [0.5, 0.5], [0, 0.5]]) / [4, 3]
    expected = shares[:, 1] / shares.sum(axis=1)
    assert second_class("W-VFI-N", x, y, [0, 1, 2, 4.5, 8]) == pytest.approx(expected)


def test_weighted_vfi_refuses_one_class():
    with pytest.raises(Refusal, match="two classes"):
        second_class("W-VFI", [1, 2], [1, 1], [1])


def test_a_second_parent_learns_exclusive_or():
    schema = Schema((Column("p", ("0", "1")), Column("q", ("0", "1"))), ("a", "b"))
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert second_class("W-BN", x * 4, y * 4, x, schema) == pytest.approx([0.5] * 4)
    assert second_class(K2.format(2), x * 4, y * 4, x, schema) == pytest.approx(
        [0.1, 0.9, 0.9, 0.1]
    )


@needs_weka
@pytest.mark.parametrize("n_classes", [2, 5])
def test_odd_columns_give_wekas_probabilities(n_classes):
    table = random_table(rows=330, numeric=7, nominal=4, classes=n_classes, missing=0.1)
    x = table.x
    x[:, 0], x[:, 1], x[:, 2] = 3, np.nan, x[:, 2].round()
    x[:, 3] *= 1e6
    x[:, 4] *= 1e-6
    x[table.y == 0, 5] = np.nan
    x[::2, 9] = x[::2, 7]
    x[::3, 10] = x[::3, 8]
    random = np.random.default_rng(0)
    splits = [
        (random.permutation(300)[:size], np.arange(300, 330))
        for size in (2, 3, 4, 8, 16, 64, 256)
        for _ in range(3)
    ]
    for name, results in run_weka(table, list(ALGORITHMS), splits).items():
        algorithm = Algorithm(*ALGORITHMS[name])
        for (train, test), (expected, _) in zip(splits, results, strict=True):
            if name.startswith("bayes.BayesNet") and len(train) < 64:
                continue  # parents tie on a few rows, and Weka's rounding then chooses
            if expected is None:
                with pytest.raises(Refusal):
                    algorithm.fit(x[train], table.y[train], table.schema, 0)
                continue
            fitted = algorithm.fit(x[train], table.y[train], table.schema, 0)
            difference = np.abs(fitted.predict(x[test]).probabilities - expected).max()
            assert difference < 1e-6, (name, len(train))
