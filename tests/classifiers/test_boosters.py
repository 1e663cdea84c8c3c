"""CatBoost, LightGBM and XGBoost, alone and inside other estimators, and stacking."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from fewfit.classifiers.adapters.importing import make_estimator
from fewfit.classifiers.build import from_estimator
from fewfit.datasets.from_frame import frame_from_table
from fewfit.errors import InputError
from fewfit.metrics.compute import auc
from support import ROOT, random_table

PLAIN = random_table(rows=120, missing=0.1)
NAMES = ["weight [kg]", "weight _kg_", "weight__kg_", 'size<3, "a"', "ratio: {a}\n"]
COLUMNS = tuple(replace(c, name=name) for c, name in zip(PLAIN.schema.columns, NAMES, strict=True))
ODD = replace(PLAIN, schema=replace(PLAIN.schema, columns=COLUMNS))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lightgbm():
    library = pytest.importorskip("lightgbm")
    return library.LGBMClassifier(n_estimators=5, min_child_samples=3, verbose=-1)


def xgboost():
    return pytest.importorskip("xgboost").XGBClassifier(n_estimators=5, enable_categorical=True)


def catboost(**params):
    return pytest.importorskip("catboost").CatBoostClassifier(iterations=8, **params)


def fit(estimator, table=PLAIN, seed=0, preprocess=False):
    return from_estimator(estimator, preprocess).fit(table.x[:80], table.y[:80], table.schema, seed)


def answers(fitted):
    return fitted.predict(PLAIN.x[80:]).probabilities


def selecting(names, last, output="pandas"):
    by_name = make_column_transformer(("passthrough", names), verbose_feature_names_out=False)
    return make_pipeline(by_name.set_output(transform=output), last)


NESTINGS = {
    "alone": lambda booster, names: booster,
    "after a choice by name": lambda booster, names: selecting(names, booster),
    "in an ensemble": lambda booster, names: VotingClassifier([("it", booster)], voting="soft"),
    "in a grid": lambda booster, names: GridSearchCV(
        Pipeline([("last", LogisticRegression())]), {"last": [booster]}, cv=2, error_score="raise"
    ),
}


@pytest.mark.parametrize("nesting", NESTINGS)
@pytest.mark.parametrize("booster", [lightgbm, xgboost, catboost])
def test_names_change_nothing_and_the_model_pickles(booster, nesting, capfd):
    plain = fit(NESTINGS[nesting](booster(), [column.name for column in PLAIN.schema.columns]))
    odd = fit(NESTINGS[nesting](booster(), NAMES), ODD)
    assert auc(PLAIN.y[80:], answers(plain)) > 0.7
    np.testing.assert_array_equal(answers(pickle.loads(pickle.dumps(odd))), answers(plain))
    assert (list(Path().iterdir()), *capfd.readouterr()) == ([], "", "")


@pytest.mark.parametrize("booster", [lightgbm, xgboost, catboost])
def test_a_subclass_sees_the_real_names_and_the_users_instance_is_unchanged(booster):
    mine = booster()
    kind, params, seen = type(mine), repr(mine.get_params()), []

    class Own(kind):
        def fit(self, x, y):
            seen.extend(x.columns)
            return super().fit(x, y)

    own = fit(Own(**mine.get_params()), ODD)
    np.testing.assert_array_equal(answers(own), answers(fit(mine, ODD)))
    assert (seen, type(mine), repr(mine.get_params())) == (NAMES, kind, params)


@pytest.mark.parametrize("preprocess", [True, False])
@pytest.mark.parametrize("nested", [False, True])
def test_catboost_gets_the_seed_unless_it_has_one(nested, preprocess):
    def scores(seed, **params):
        model = catboost(**params)
        model = make_pipeline(FunctionTransformer(), model) if nested else model
        return answers(fit(model, seed=seed, preprocess=preprocess)).tolist()

    assert scores(1) != scores(2) == scores(1, random_seed=2) == scores(1, random_state=2)


@pytest.mark.parametrize("output", [None, "pandas", "default"])
def test_catboost_learns_from_nominal_columns_with_gaps(output):
    frame = frame_from_table(PLAIN)[0]
    assert frame["colour0"].isna().any()
    ours = fit(selecting(list(frame), catboost(), output) if output else catboost(), seed=3)
    nominal = ["colour0", "colour1"]
    frame[nominal] = frame[nominal].astype(object).fillna("")
    theirs = catboost(random_seed=3, cat_features=nominal).fit(frame[:80], PLAIN.y[:80])
    np.testing.assert_allclose(answers(ours), theirs.predict_proba(frame[80:]))


def test_catboost_keeps_what_the_user_set(capfd):
    params = {"cat_features": ["colour0", "colour1"], "class_weights": [1, 9]}
    loud = fit(catboost(verbose=1, train_dir="kept", **params))
    assert list(Path().iterdir()) == [Path("kept")] and "learn:" in capfd.readouterr().out
    assert answers(loud)[:, 1].mean() > answers(fit(catboost()))[:, 1].mean()


def test_a_catboost_param_that_is_unset_can_be_given(tmp_path, monkeypatch):
    pytest.importorskip("catboost")
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(
        "from catboost import CatBoostClassifier as Cat\nfrom sklearn.pipeline import Pipeline\n"
        "cat = Cat(class_weights=[1, 2])\npiped = Pipeline([('cat', cat)])"
    )
    assert make_estimator("mine.py:cat", {"depth": 2}).get_params()["depth"] == 2
    assert make_estimator("mine.py:piped", {"cat__depth": 2}).get_params()["cat__depth"] == 2
    with pytest.raises(InputError, match='Did you mean "cat__depth"'):
        make_estimator("mine.py:piped", {"cat__dept": 2})


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="counts threads as Linux does")
@pytest.mark.parametrize("booster", [lightgbm, xgboost, catboost])
@pytest.mark.slow
def test_no_thread_is_started(booster):
    code = f"""
import os, pickle, sys
sys.path[:0] = {[str(ROOT / "workflow"), str(ROOT / "tests")]}
from fewfit.classifiers.build import from_estimator
from support import random_table
import pandas
table, learner = random_table(rows=2000), from_estimator(pickle.load(sys.stdin.buffer), False)
before = set(os.listdir("/proc/self/task"))
learner.fit(table.x, table.y, table.schema, 0).predict(table.x)
assert set(os.listdir("/proc/self/task")) <= before
"""
    subprocess.run([sys.executable, "-c", code], input=pickle.dumps(booster()), check=True)


@pytest.mark.parametrize("piped", [False, True])
def test_stacking_needs_no_final_estimator(piped):
    def scores(**final):
        stack = StackingClassifier([("tree", DecisionTreeClassifier(random_state=0))], **final)
        return answers(fit(make_pipeline(stack) if piped else stack, preprocess=True))

    np.testing.assert_array_equal(scores(), scores(final_estimator=LogisticRegression()))
