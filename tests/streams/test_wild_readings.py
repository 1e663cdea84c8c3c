"""One wild number must not blind a learner that keeps running totals."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fewfit
from fewfit.classifiers.incremental.tally import Tally
from fewfit.schema import Column, Schema

SGD = {"estimator": "sklearn.linear_model.SGDClassifier", "params": {"loss": "log_loss"}}
GAUSSIAN = {"estimator": "sklearn.naive_bayes.GaussianNB"}
TOTALS = ["NB-Incremental", "Hoeffding-Adaptive", "Hoeffding-Majority"]
ROWS = 500
GLITCHES = {
    "first": {0: 65535},
    "later": {100: 65535},
    "of many sizes": {3: 1e9, 40: -9999, 90: 65535, 120: 1e300, 150: 4e9, 170: 1e6},
    "again and again": dict.fromkeys(range(10, ROWS, 40), 65535),
}


def readings(rows):
    """Bytes, of which 97.7% at best can be told apart."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    return random.normal(80 + 80 * y, 20).clip(0, 255).round(), y


def taught(name, x, y):
    model = fewfit.stream(name)
    for cell, label in zip(x.tolist(), y.tolist(), strict=True):
        model.learn_one({"level": cell}, label)
    return model


def accuracy(model, x, y):
    return np.mean([model.predict_one({"level": cell}) for cell in x.tolist()] == y)


def moments_of(numbers):
    tally = Tally(Schema((Column("level"),), ("a", "b")))
    for number in numbers:
        tally.add(np.array([number], dtype=float), 0)
    return list(tally.moments[0, 0])


def plain_moments(numbers):
    count = len(numbers)
    return [count, np.mean(numbers), count * np.var(numbers), min(numbers), max(numbers)]


@pytest.mark.parametrize(
    ("name", "glitches"),
    [
        *((name, glitches) for name in TOTALS for glitches in GLITCHES),
        *((name, "of many sizes") for name in (SGD, GAUSSIAN, "FewFit-Stream")),
    ],
    ids=str,
)
def test_a_learner_recovers_from_wild_readings(name, glitches):
    x, y = readings(ROWS + 200)
    x[[*GLITCHES[glitches]]] = [*GLITCHES[glitches].values()]
    assert accuracy(taught(name, x[:ROWS], y[:ROWS]), x[ROWS:], y[ROWS:]) > 0.94


def test_it_recovers_where_each_class_has_always_had_one_value():
    y = np.arange(200) % 2
    x = np.where(np.arange(200) == 50, 65535, 255.0 * y)
    said = taught("NB-Incremental", x, y).predict_proba_one({"level": 0})
    assert said[0] > 0.9999 and moments_of([0] * 50 + [1, 65535])[-1] == 1


@pytest.mark.parametrize("name", ["NB-Incremental", SGD, GAUSSIAN], ids=str)
def test_a_rare_class_that_lies_far_away_is_no_glitch(name):
    y = (np.arange(300) % 30 == 20).astype(int)
    x = readings(300)[0] + 60_000 * y
    assert accuracy(taught(name, x[:200], y[:200]), x[200:], y[200:]) == 1


def test_a_wild_number_counts_at_the_edge_until_such_numbers_are_common():
    usual = [*range(70)]
    tamed = [0, *usual, *[69] * 5]
    assert moments_of([-9999, *usual, *[65535] * 5]) == pytest.approx(plain_moments(tamed))
    shifted = [*usual, *range(5000, 5011)]
    assert moments_of(shifted) == pytest.approx(plain_moments(shifted))


@settings(deadline=None)
@given(st.lists(st.integers(0, 100), max_size=60))
def test_numbers_that_lie_together_have_their_plain_moments(numbers):
    numbers = [*[0, 50, 100] * 10, *numbers]
    assert moments_of(numbers) == pytest.approx(plain_moments(numbers))


def test_the_long_tail_of_a_column_of_zeros_is_kept():
    gains = [*[0] * 90, 114, 2174, 0, 3103, 7298, 0, 15024, 99999]
    assert moments_of(gains) == pytest.approx(plain_moments(gains))
