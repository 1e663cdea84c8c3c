"""FewFit with rows that have no label, and with columns that move together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

import fewfit
from fewfit.classifiers.algorithms.ensemble import blend, graph
from fewfit.classifiers.build import build
from fewfit.datasets.informed import informed
from fewfit.protocol.draws import splits_of
from fewfit.protocol.splits import make_splits
from fewfit.schema import Column, Schema
from fewfit.specs import Protocol
from fewfit.study.registry import classifier_spec
from support import random_table, spectra


def fitted(x, y, unlabelled=None):
    columns = tuple(Column(str(place)) for place in range(x.shape[1]))
    schema = Schema(columns, tuple(map(str, range(10))), unlabelled=unlabelled)
    return blend.fit(x, y, schema, blend.Options(), 0)


@pytest.fixture(scope="module")
def digits():
    x, y = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return x[order], y[order]


def test_unlabelled_digits_raise_the_accuracy_and_each_row_is_scored_alone(digits):
    x, y = digits
    alone, helped = (fitted(x[:40], y[:40], rows) for rows in (None, x[40:1040]))
    before, after = (blend.predict(model, x[1040:]) for model in (alone, helped))
    assert (after.argmax(axis=1) == y[1040:]).mean() > (
        before.argmax(axis=1) == y[1040:]
    ).mean() + 0.03
    np.testing.assert_array_equal(blend.predict(helped, x[1045:1046])[0], after[5])


def test_an_earlier_fit_on_the_same_unlabelled_rows_changes_nothing(digits):
    x, y = digits
    fitted(x[20:60], y[39::-1], x[100:400])
    after = fitted(x[:40], y[:40], x[100:400]).graph.pulls
    graph._ground.cache_clear()
    assert len(after) == 300
    np.testing.assert_array_equal(after, fitted(x[:40], y[:40], x[100:400]).graph.pulls)


@pytest.mark.parametrize("kind", ["noise", "equal", "missing", "huge", "few"])
def test_unlabelled_rows_that_tell_nothing_cost_nothing(kind):
    random = np.random.default_rng(0)
    x = random.normal(size=(1000, 8))
    y = (x[:, 0] + random.normal(0, 0.5, 1000) > 0).astype(np.int64)
    rows = {
        "noise": x[30:500],
        "equal": 0 * x,
        "missing": np.nan * x,
        "huge": 1e300 * x,
        "few": x[:3],
    }
    alone, helped = (blend.predict(fitted(x[:30], y[:30], u), x[500:]) for u in (None, rows[kind]))
    right = [(each.argmax(axis=1) == y[500:]).mean() for each in (alone, helped)]
    assert np.isfinite(helped).all() and right[1] > right[0] - 0.015 > 0.7


def test_fit_learns_from_the_unlabelled_rows_of_its_table(digits):
    frame = pd.DataFrame(digits[0][:1000]).add_prefix("pixel")
    frame["digit"] = pd.Series(digits[1][:40]).astype(str).radd("d")
    new = pd.DataFrame(digits[0][1000:]).add_prefix("pixel")
    before, after = (
        (fewfit.fit(rows, "digit").decide(new)["predicted"] == [f"d{y}" for y in digits[1][1000:]])
        for rows in (frame[:40], frame)
    )
    assert after.mean() > before.mean() + 0.03


def test_a_saved_model_finds_a_shape_that_blurring_its_rows_would_hide():
    (x, y), (new, truth) = spectra(60), spectra(200, seed=1)
    model = fewfit.fit(pd.DataFrame(x).add_prefix("band").assign(kind=y), "kind")
    assert (model.decide(pd.DataFrame(new).add_prefix("band"))["predicted"] == truth).mean() > 0.95
    assert model.training_scores["accuracy"].mean > 0.9


def test_a_study_shows_its_training_rows_to_the_one_classifier_and_never_a_test_row():
    table, protocol = random_table(120), Protocol(folds=3, repeats=2, sizes=[8, 32])
    table.x[:, 0] = np.arange(120)
    table = replace(table, groups=np.arange(120) // 4, others=table.x[:5])
    splits = make_splits(table, protocol)
    plain, told = (
        splits_of(spec, build(spec), table, splits, protocol)
        for spec in map(classifier_spec, ["FewFit", "FewFit-Unlabelled"])
    )
    for split in splits:
        shown = told.table_for(table, split).task.unlabelled[:, 0]
        parts = [*shown, *told.draw(split), *splits.tests[split.fold]]
        assert sorted(parts) == [*range(120)] and (told.draw(split) == plain.draw(split)).all()
        assert plain.table_for(table, split).task.unlabelled is None


def test_no_unlabelled_row_is_shown_where_rows_have_times():
    table = replace(table := random_table(30), unlabelled=table.x[:5])
    assert informed(table).task.unlabelled is table.unlabelled
    assert informed(replace(table, times=np.arange(30.0))).task.unlabelled is None
