"""With `preprocess: false`, an estimator is handed values that its training table lacked."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from fewfit.datasets.new_rows import read_like
from fewfit.datasets.prepare import prepare
from fewfit.errors import InputError
from fewfit.estimators import Preprocessed
from fewfit.models.archive import load, save
from fewfit.models.training import train_model
from fewfit.specs import ClassifierSpec, DatasetSpec

MOODS = ["awful", "lovely", "middling"]


def reviews(rows, start=0, classes=2):
    y = np.arange(rows) % classes
    texts = [f"a {MOODS[label]} stay in room {start + row}" for row, label in enumerate(y)]
    towns = np.array(["Oslo", "Rome", "Bern"])[np.arange(rows) // 2 % 3]
    return pd.DataFrame({"text": texts, "town": towns, "y": np.array(MOODS)[y]})


def words(unknown="ignore"):
    steps = (CountVectorizer(), "text"), (OneHotEncoder(handle_unknown=unknown), ["town"])
    return make_pipeline(make_column_transformer(*steps), LogisticRegression())


@pytest.fixture
def trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def trained(old, new, estimator=f"{__name__}.words", nominal=("text",), **keys):
        old.to_csv("old.csv", index=False)
        new.to_csv("new.csv", index=False)
        table = prepare(DatasetSpec("old", "old.csv", target="y", nominal=list(nominal)), [])
        spec = ClassifierSpec("mine", estimator=estimator, preprocess=False, **keys)
        save(train_model(spec, table, 0), "model.fewfit")
        return load("model.fewfit", trust=True)

    return trained


@pytest.mark.parametrize("rows", [12, 60])
def test_new_texts_reach_the_estimator(trained, rows):
    old, new = reviews(rows), reviews(20, start=100)
    new.loc[0, "text"] = "N/A"  # under `nominal` this is a value, as it would be in a study
    model = trained(old, new)
    read = model.read("new.csv")
    expected = words().fit(old, old["y"]).predict_proba(new)
    np.testing.assert_allclose(model.predict(read).probabilities, expected)
    assert np.isnan(read.x[:, 0]).all() and "handed to the estimator" in read.notes[0]


@pytest.mark.parametrize("scheme", ["one-vs-one", "one-vs-rest"])
def test_they_reach_each_member_of_a_wrapper(trained, scheme):
    new = reviews(12, start=100, classes=3)
    model = trained(reviews(60, classes=3), new, multiclass=scheme)
    assert model.predict(model.read("new.csv")).predicted.tolist() == [0, 1, 2] * 4


def test_only_the_column_whose_values_are_refused_is_blanked(trained):
    old, new = reviews(60), reviews(6, start=100)
    old.loc[:1, "town"], new.loc[0, "town"] = np.nan, "Lima"
    model = trained(old, new, params={"unknown": "error"})
    read = model.read("new.csv")
    expected = words().fit(old, old["y"]).predict_proba(new.replace("Lima", np.nan))
    np.testing.assert_allclose(model.predict(read).probabilities, expected)
    assert "taken as missing" in read.notes[1]


@pytest.mark.parametrize(
    ("estimator", "params"),
    [
        ("sklearn.ensemble.HistGradientBoostingClassifier", {"max_iter": 3}),
        ("lightgbm.LGBMClassifier", {"n_estimators": 3, "verbose": -1, "min_data_per_group": 2}),
        ("xgboost.XGBClassifier", {"n_estimators": 3, "enable_categorical": True}),
        ("catboost.CatBoostClassifier", {"iterations": 9}),
    ],
)
def test_known_values_keep_their_codes(trained, estimator, params):
    pytest.importorskip(estimator.partition(".")[0])
    old = pd.DataFrame({"town": ["Rome", "Oslo"] * 50, "y": ["a", "b"] * 50})
    new = pd.DataFrame({"town": ["Bern", "Oslo", "NA", "rome", "Oslo"], "other": 1})
    model = trained(old, new, estimator, nominal=[], params=params)
    predicted, probabilities = model.predict(model.read("new.csv"))
    assert predicted[[1, 3, 4]].tolist() == [1, 0, 1]
    blanked = read_like("new.csv", model.readings, model.schema).x
    np.testing.assert_array_equal(probabilities, model.probabilities(blanked))


def test_a_column_of_a_few_values_that_all_changed_is_still_an_error(trained):
    model = trained(reviews(60), reviews(6).assign(town=[0, 1] * 3))
    with pytest.raises(InputError, match='"town" held "Oslo"'):
        model.read("new.csv")


def test_a_model_saved_without_a_trial_row_takes_them_as_missing(trained):
    model = trained(reviews(60), reviews(6, start=100))
    older = replace(model, fitted=replace(model.fitted))
    del vars(older.fitted)["sample"]
    assert model.read("new.csv").new_values and not older.read("new.csv").new_values


def test_preprocessed_hands_them_on_too():
    old, new = reviews(60), reviews(20, start=100).drop(columns="y")
    labels = old.pop("y")
    ours = Preprocessed(words(), preprocess=False).fit(old, labels)
    np.testing.assert_allclose(ours.predict_proba(new), words().fit(old, labels).predict_proba(new))
