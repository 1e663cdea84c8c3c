"""A user's scikit-learn estimator as a learner."""

import random
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import all_estimators
from threadpoolctl import threadpool_info, threadpool_limits

from fewfit.classifiers.adapters.predictions import LOGISTIC_OF_MARGIN
from fewfit.classifiers.adapters.preprocessing import MOST_INDICATORS, learn_preprocessing
from fewfit.classifiers.build import build, complexity_unit, from_estimator
from fewfit.errors import InputError, Refusal
from fewfit.fingerprints.classifier_modules import modules_of
from fewfit.metrics.compute import auc
from fewfit.schema import Column, Schema
from fewfit.sources import module_digests
from fewfit.specs import ClassifierSpec
from support import random_table

TABLE = random_table(rows=90, missing=0.1)
THREE = random_table(rows=90, classes=3)
LOGISTIC = "sklearn.linear_model.LogisticRegression"


def predict(learner, table=TABLE, rows=slice(40), seed=0):
    return learner.fit(table.x[rows], table.y[rows], table.schema, seed).predict(table.x[40:])


def named(reference, **params):
    return build(ClassifierSpec("mine", estimator=reference, params=params))


def prepared(table):
    steps = learn_preprocessing(table.x[:40], table.schema)
    return steps.apply(table.x[:40]), table.y[:40], steps.apply(table.x[40:])


def own_pipeline(last):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    colours = OneHotEncoder(categories=[["red", "green", "blue"]] * 2, handle_unknown="ignore")
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), (colours, ["colour0", "colour1"])
    )
    return make_pipeline(columns, last)


class Answers(ClassifierMixin, BaseEstimator):
    def __init__(self, answer=None):
        self.answer = answer

    def fit(self, x, y):
        return self

    def predict_proba(self, x):
        return self.answer(x)


def test_default_preprocessing_equals_a_pipeline_on_the_raw_frame():
    ours = predict(from_estimator(SVC()))
    theirs = predict(from_estimator(own_pipeline(SVC()), preprocess=False))
    np.testing.assert_allclose(ours.ranking, theirs.ranking, atol=1e-9)


def test_the_raw_frame_has_names_categories_and_gaps():
    frames = []
    spy = Answers(lambda x: frames.append(x) or np.full((len(x), 2), 0.5))
    schema = Schema((Column("age"), Column("hue", ("red", "blue"))), ("a", "b"))
    x = np.array([[1.5, 1], [np.nan, np.nan]])
    from_estimator(spy, preprocess=False).fit(x, np.array([0, 1]), schema, 0).predict(x)
    hue = pd.Categorical(["blue", None], ["red", "blue"])
    pd.testing.assert_frame_equal(frames[0], pd.DataFrame({"age": [1.5, np.nan], "hue": hue}))


def test_columns_keep_their_place_and_only_what_the_draw_shows_counts():
    columns = (Column("empty"), Column("hue", ("r", "g", "b")), Column("huge"), Column("flat"))
    draw = np.array([[np.nan, 0, -1e300, 0.1], [np.nan, 1, 1e300, 0.1], [np.nan, 1, np.nan, 0.1]])
    test = np.array([[7, 2, 1e300, 9], [1, 1, np.nan, 0.1], [1, np.nan, 1e308, 1e308]])
    result = learn_preprocessing(draw, Schema(columns, ("a", "b"))).apply(test)
    expected = [[0, 0, 0, 0, 1.5**0.5, 0], [0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 1e6, 0]]
    np.testing.assert_allclose(result, expected)


def test_a_column_of_many_values_keeps_its_commonest():
    schema = Schema((Column("id", tuple(map(str, range(5000)))), Column("n")), ("a", "b"))
    draw = np.column_stack([[*range(100), 4999, 4999], np.arange(102.0)])
    indicators = learn_preprocessing(draw, schema).apply(draw)[:, :-1]
    assert indicators.shape == (102, MOST_INDICATORS)
    assert indicators.sum(axis=0).tolist() == [2] + [1] * (MOST_INDICATORS - 1)


def test_two_classes_rank_by_the_margin_where_probabilities_mislead():
    schema = Schema((Column("x"),), ("a", "b"))
    learner = from_estimator(SVC(probability=True))
    fitted = learner.fit(np.array([[0.0], [5.0]]), np.array([0, 1]), schema, 0)
    prediction = fitted.predict(np.array([[0.1], [1.0], [4.0], [4.9]]))
    y = np.array([0, 0, 1, 1])
    assert (auc(y, prediction.ranking), auc(y, prediction.probabilities)) == (1, 0)


@pytest.mark.parametrize("name", sorted(LOGISTIC_OF_MARGIN))
@pytest.mark.filterwarnings("ignore")
def test_probabilities_taken_from_the_margin_are_the_estimators_own(name):
    estimator = dict(all_estimators("classifier"))[name]()
    cheap = {"random_state": 0, "n_estimators": 5, "max_iter": 9, "min_samples_leaf": 3, "Cs": 2}
    estimator.set_params(**{key: cheap[key] for key in cheap.keys() & estimator.get_params()})
    table = random_table(rows=90, nominal=0)
    x, y, test = prepared(table)
    ours = predict(from_estimator(estimator), table).probabilities
    np.testing.assert_allclose(ours, estimator.fit(x, y).predict_proba(test), atol=1e-12)


@pytest.mark.parametrize("table", [TABLE, THREE])
@pytest.mark.parametrize("shape", ["ovr", "ovo"])
def test_a_squashed_margin_agrees_with_the_estimators_labels(table, shape):
    x, y, test = prepared(table)
    reference = SVC(break_ties=True).fit(x, y)
    result = predict(from_estimator(SVC(decision_function_shape=shape)), table).probabilities
    assert result.argmax(axis=1).tolist() == reference.predict(test).tolist()
    np.testing.assert_allclose(result.sum(axis=1), 1)
    if table is TABLE:
        np.testing.assert_allclose(result[:, 1], expit(reference.decision_function(test)))


def test_hard_labels_are_the_last_resort():
    class Sign:
        def fit(self, x, y):
            return self

        def predict(self, x):
            return x[:, 0] > 0

    result = predict(from_estimator(Sign()))
    assert result.ranking[:, 1].tolist() == (prepared(TABLE)[2][:, 0] > 0).tolist()


def test_a_class_that_the_draw_lacks_keeps_its_column():
    rows = np.flatnonzero(THREE.y != 1)[:30]
    fitted = from_estimator(LogisticRegression()).fit(THREE.x[rows], THREE.y[rows], THREE.schema, 0)
    assert fitted.estimator.classes_.tolist() == [0, 1]
    probabilities = fitted.predict(THREE.x).probabilities
    assert not probabilities[:, 1].any()
    assert probabilities[THREE.y == 2, 2].mean() > 0.8 > 0.2 > probabilities[THREE.y == 0, 2].mean()


@pytest.mark.parametrize("table", [TABLE, THREE])
@pytest.mark.parametrize("label", [0, 1])
def test_one_class_is_offered(table, label):
    rows = np.flatnonzero(table.y == label)[:3]
    tree = predict(from_estimator(DecisionTreeClassifier()), table, rows)
    assert (tree.probabilities[:, label] == 1).all()
    two_columns = Answers(lambda x: np.tile([0.8, 0.2], (len(x), 1)))
    shares = predict(from_estimator(two_columns), table, rows).probabilities[0]
    assert (shares[label], shares.sum()) == pytest.approx((0.8, 1))
    with pytest.raises(Refusal, match="ValueError") as caught:
        predict(named(LOGISTIC), table, rows)
    assert caught.value.status == "one class"


def test_an_error_in_predict_is_a_refusal():
    with pytest.raises(Refusal, match="n_neighbors") as caught:
        predict(named("sklearn.neighbors.KNeighborsClassifier"), rows=slice(4))
    assert caught.value.status == "error"


@pytest.mark.parametrize("row", [[np.nan, 1], [np.inf, 0], [3, 4], [-1, 2], [0.5, 0.25, 0.25], [1]])
def test_scores_that_are_no_probabilities_are_a_refusal(row):
    with pytest.raises(Refusal) as caught:
        predict(from_estimator(Answers(lambda x: np.tile(row, (len(x), 1)))))
    assert caught.value.status == "bad scores"


def test_running_out_of_memory_is_not_a_refusal():
    def exhaust(x):
        raise MemoryError

    with pytest.raises(MemoryError):
        predict(from_estimator(Answers(exhaust)))


def test_nested_estimators_are_seeded_unless_the_user_has():
    members = [("a", ExtraTreesClassifier(2)), ("b", ExtraTreesClassifier(2))]
    members.append(("c", ExtraTreesClassifier(2, random_state=7)))
    mine = VotingClassifier(members, voting="soft", n_jobs=-1)
    params = from_estimator(mine).fit(TABLE.x, TABLE.y, TABLE.schema, 40).estimator.get_params()
    assert [params[f"{name}__random_state"] for name in "abc"] == [40, 41, 7]
    assert params["n_jobs"] == 1
    assert (mine.n_jobs, members[0][1].random_state) == (-1, None)


def test_global_generators_are_seeded_and_then_restored():
    def noise(x):
        p = np.random.random(len(x)) * random.random()  # noqa: NPY002
        return np.column_stack([p, 1 - p])

    learner = from_estimator(Answers(noise))
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    first, again, other = (predict(learner, seed=seed).ranking for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).all()
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_an_estimator_runs_quietly_on_one_thread():
    threads = set()

    def look(x):
        warnings.warn("did not converge", stacklevel=1)
        threads.update(pool["num_threads"] for pool in threadpool_info())
        return np.full((len(x), 2), 0.5)

    with threadpool_limits(2), warnings.catch_warnings(action="error"):
        predict(from_estimator(Answers(look)))
    assert threads == {1}


def test_an_instance_that_is_already_fitted_starts_afresh():
    fresh = SGDClassifier(warm_start=True, max_iter=2, tol=None)
    expected = predict(from_estimator(fresh)).ranking
    fresh.fit(prepared(TABLE)[2], TABLE.y[40:])
    np.testing.assert_array_equal(predict(from_estimator(fresh)).ranking, expected)


MODELS = """
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sibling_of_mine import STRENGTH

class Mine(LogisticRegression):
    pass

def piped(C=1.0):
    return Pipeline([("skip", "passthrough"), ("last", LogisticRegression(C=C))])

ready = LogisticRegression(C=STRENGTH)
"""


@pytest.mark.parametrize(
    ("name", "params"),
    [("Mine", {"C": 0.01}), ("piped", {"C": 0.01}), ("piped", {"last__C": 0.01}), ("ready", {})],
)
def test_a_file_may_give_a_class_a_function_or_an_instance(tmp_path, monkeypatch, name, params):
    monkeypatch.setattr(sys, "path", [*sys.path])
    folder = tmp_path / "my models"
    folder.mkdir()
    (folder / "sibling_of_mine.py").write_text("STRENGTH = 0.01")
    (folder / "random.py").write_text(MODELS)
    result = predict(named(f"{folder}/random.py:{name}", **params))
    np.testing.assert_allclose(result[:2], predict(named(LOGISTIC, C=0.01))[:2])
    assert not (folder / "__pycache__").exists()


@pytest.mark.parametrize(
    ("reference", "params", "message"),
    [
        ("sklean.svm.SVC", {}, "sklean.svm cannot be imported: ModuleNotFoundError"),
        ("sklearn.svm.Svc", {}, 'sklearn.svm has no "Svc". Did you mean "SVC"'),
        ("SVC", {}, "should read package.Class"),
        ("/absent/mine.py", {}, "should read package.Class or file.py:Name"),
        ("/absent/mine.py:Mine", {}, "no such file"),
        ("sklearn.svm.SVC", {"kernal": "rbf"}, 'no param "kernal". Did you mean "kernel"'),
        ("sklearn.svm.SVC", {"C": -1}, "The 'C' parameter of SVC must be"),
        ("sklearn.svm.SVR", {}, "SVR is not a classifier"),
        ("sklearn.preprocessing.StandardScaler", {}, "StandardScaler is not a classifier"),
        ("sklearn.pipeline.Pipeline", {}, "cannot be built: TypeError"),
        ("math.pi", {}, "gives a float"),
    ],
)
def test_what_cannot_be_built_is_named(reference, params, message):
    with pytest.raises(InputError, match=f'^classifier "mine": .*{message}'):
        named(reference, **params)


def test_a_bad_nested_or_tuned_value_is_reported():
    with pytest.raises(InputError, match="'C' parameter"):
        from_estimator(BaggingClassifier(SVC(C=-1)))
    with pytest.raises(InputError, match="'C' parameter"):
        build(ClassifierSpec("mine", estimator=LOGISTIC, tune={"C": [1, "1e-3"]}))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n1 / 0", r"ZeroDivisionError.*\(line 2\)"),
        ("def (", "SyntaxError.*line 1"),
        ("raise SystemExit(2)", "SystemExit"),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, monkeypatch, source, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=f"mine.py cannot be imported: {message}"):
        named(f"{tmp_path}/mine.py:Mine")


@pytest.mark.parametrize(
    ("reference", "params"),
    [
        ("xgboost.XGBClassifier", {"enable_categorical": True}),
        ("lightgbm.LGBMClassifier", {"min_data_in_leaf": 2, "verbose": -1}),
    ],
)
def test_boosting_libraries(reference, params):
    pytest.importorskip(reference.partition(".")[0])
    spec = ClassifierSpec("mine", estimator=reference, params=params | {"n_estimators": 10})
    assert auc(TABLE.y[40:], predict(build(spec)).ranking) > 0.7
    lacking = predict(build(spec), THREE, np.flatnonzero(THREE.y != 1)[:30]).probabilities
    assert lacking[:, [0, 2]].all() and not lacking[:, 1].any()
    assert auc(THREE.y[40:], predict(build(replace(spec, preprocess=False)), THREE).ranking) > 0.7
    with pytest.raises(InputError, match='Did you mean "max_depth"'):
        named(reference, max_dpeth=2)


def test_complexity_is_counted_where_it_can_be_read():
    def measured(reference, **params):
        spec = ClassifierSpec("mine", estimator=reference, params=params)
        fitted = build(spec).fit(TABLE.x, TABLE.y, TABLE.schema, 0)
        return fitted.complexity(), complexity_unit(spec)

    assert measured(LOGISTIC) == (3 + 2 * 3 + 1, "parameters")
    assert measured("sklearn.ensemble.ExtraTreesClassifier", n_estimators=4, max_depth=1) == (
        4 * 3,
        "nodes",
    )
    np.testing.assert_equal(measured("sklearn.naive_bayes.BernoulliNB"), (np.nan, ""))


def test_a_fingerprint_covers_what_is_loaded():
    spec = ClassifierSpec(
        "mine",
        estimator="fewfit.classifiers.classic.Neighbours",
        tune={"n_neighbors": [1, 2]},
        preprocess=False,
    )
    relay = ClassifierSpec("relay", early=spec, late=spec, switch_after=8)
    code = f"""
import sys
from fewfit.fingerprints.classifier_modules import modules_of
assert "numpy" not in sys.modules
from fewfit.specs import ClassifierSpec
from fewfit.schema import Column, Schema
from fewfit.classifiers.build import build
import numpy as np
build({relay!r}).fit(np.eye(2), np.arange(2), Schema((Column("a"), Column("b")), ("a", "b")), 0)
modules = [name for name, module in sys.modules.items() if not hasattr(module, "__path__")]
print(*(name for name in modules if name.startswith("fewfit.classifiers.")))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    covered = module_digests(modules_of(relay)).keys() | {"fewfit.classifiers.names"}
    assert {"fewfit.classifiers.adapters.raw_frame"} < set(done.stdout.split()) <= covered


def test_a_prediction_stays_when_the_estimator_reuses_its_array():
    kept = np.tile([0.25, 0.75], (50, 1))
    prediction = predict(from_estimator(Answers(lambda x: kept)))
    kept[:] = 0.5
    assert prediction.probabilities.tolist() == [[0.25, 0.75]] * 50
