"""Tuning, many classes from two, the switch, and the group `classic`."""

import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.classifiers.build import build, complexity_unit, from_estimator
from fewfit.classifiers.classic import Discriminant
from fewfit.classifiers.learner import Prediction
from fewfit.classifiers.multiclass import Multiclass
from fewfit.classifiers.tuning import inner_folds
from fewfit.errors import Refusal
from fewfit.estimators import Preprocessed
from fewfit.metrics.compute import auc
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.schema import Column, Schema
from fewfit.specs import ClassifierSpec, Protocol
from fewfit.study.registry import classifier_spec, groups
from support import random_table

TWO = random_table(rows=120, missing=0.1)
FOUR = random_table(rows=120, classes=4)
LOGISTIC = ClassifierSpec("mine", estimator="sklearn.linear_model.LogisticRegression")
NEIGHBOURS = ClassifierSpec("mine", estimator="sklearn.neighbors.KNeighborsClassifier")


def fit(spec, table, rows=slice(60), seed=0):
    return build(spec).fit(table.x[rows], table.y[rows], table.schema, seed)


def first_of_each(table, *counts):
    return np.concatenate([np.flatnonzero(table.y == c)[:n] for c, n in enumerate(counts)])


@pytest.mark.parametrize("seed", range(3))
def test_tuning_chooses_as_a_grid_search_does(seed):
    table = random_table(rows=40, nominal=0, seed=seed)
    grid = {"C": [0.1, 100.0], "gamma": [30.0, 0.05, 2.0]}
    chosen = fit(ClassifierSpec("svm", estimator="sklearn.svm.SVC", tune=grid), table, seed=seed)
    folds = [(np.delete(np.arange(40), test), test) for test in inner_folds(table.y, seed)]
    search = GridSearchCV(
        Preprocessed(SVC()),
        {f"estimator__{name}": values for name, values in grid.items()},
        scoring="roc_auc",
        cv=folds,
        refit=False,
    ).fit(table.x, table.y)
    assert {f"estimator__{name}": getattr(chosen.estimator, name) for name in grid} == (
        search.best_params_
    )


@pytest.mark.parametrize("seed", range(20))
def test_inner_folds_share_out_the_draw_and_each_can_be_scored(seed):
    random = np.random.default_rng(seed)
    y = random.integers(4, size=random.integers(2, 30)) ** 2 // 3
    folds = inner_folds(y, seed)
    assert bool(folds) == ((np.bincount(y) >= 2).sum() >= 2)
    if folds:
        assert sorted(np.concatenate(folds)) == list(range(len(y)))
        assert all(len(set(y[test])) > 1 and len(set(np.delete(y, test))) > 1 for test in folds)


def test_a_draw_too_small_to_tune_takes_the_params_and_then_the_grid():
    spec = replace(NEIGHBOURS, params={"n_neighbors": 4}, tune={"n_neighbors": [9, 2, 1]})
    assert fit(spec, TWO, first_of_each(TWO, 5, 1)).estimator.n_neighbors == 4
    assert fit(spec, TWO, first_of_each(TWO, 1, 1)).estimator.n_neighbors == 2
    with pytest.raises(Refusal):
        fit(replace(LOGISTIC, tune={"C": [1, 2]}), TWO, first_of_each(TWO, 5))


def test_a_built_in_can_be_tuned():
    forest = classifier_spec("W-RF40")
    tuned = fit(replace(forest, tune={"trees": [1, 40]}), FOUR)
    np.testing.assert_equal(tuned.predict(FOUR.x), fit(forest, FOUR).predict(FOUR.x))


def test_one_against_the_rest_agrees_with_scikit_learn():
    ours = fit(replace(LOGISTIC, multiclass="one-vs-rest"), FOUR)
    steps = learn_preprocessing(FOUR.x[:60], FOUR.schema)
    theirs = OneVsRestClassifier(LogisticRegression()).fit(steps.apply(FOUR.x[:60]), FOUR.y[:60])
    expected = theirs.predict_proba(steps.apply(FOUR.x))
    np.testing.assert_allclose(ours.predict(FOUR.x).probabilities, expected)
    assert ours.complexity() == 4 * (3 + 2 * 3 + 1)


@dataclass
class Shares:
    """Answers with the class shares of its draw, and refuses a class of one row."""

    shares: np.ndarray | None = None

    def fit(self, x, y, schema, seed):
        assert schema.n_classes == 2
        if (np.bincount(y) == 1).any():
            raise Refusal("lone row")
        return Shares(np.bincount(y, minlength=2) / len(y))

    def predict(self, x):
        return Prediction(*np.tile(self.shares, (2, len(x), 1)))


@pytest.mark.parametrize("scheme", ["one-vs-one", "one-vs-rest"])
@pytest.mark.parametrize(
    "counts", [(2, 3, 4, 11), (5, 0, 3, 2), (0, 3, 0, 2), (0, 0, 4, 0), (1, 2, 3)]
)
def test_members_that_agree_give_the_true_probabilities(scheme, counts):
    rows = first_of_each(FOUR, *counts)
    fitted = Multiclass(Shares(), scheme).fit(FOUR.x[rows], FOUR.y[rows], FOUR.schema, 0)
    expected = np.bincount(FOUR.y[rows], minlength=4) / len(rows)
    np.testing.assert_allclose(fitted.predict(FOUR.x[:1]).probabilities[0], expected)


def test_a_draw_that_every_member_refuses_is_refused():
    rows = first_of_each(FOUR, 1, 1, 1)
    with pytest.raises(Refusal, match="lone row"):
        Multiclass(Shares(), "one-vs-one").fit(FOUR.x[rows], FOUR.y[rows], FOUR.schema, 0)


@pytest.mark.parametrize("scheme", ["one-vs-one", "one-vs-rest"])
@pytest.mark.parametrize("name", ["W-RF10", "W-ADT", "SVM-RBF"])
def test_wrapping_learns_many_classes_and_changes_nothing_for_two(name, scheme):
    plain = classifier_spec(name)
    wrapped = replace(plain, multiclass=scheme)
    np.testing.assert_equal(fit(wrapped, TWO).predict(TWO.x), fit(plain, TWO).predict(TWO.x))
    assert auc(FOUR.y[60:], fit(wrapped, FOUR).predict(FOUR.x[60:]).ranking) > 0.75


@pytest.mark.parametrize(
    "spec", [classifier_spec("W-ADT"), replace(LOGISTIC, params={"solver": "liblinear"})]
)
def test_a_two_class_classifier_goes_one_against_the_rest(spec):
    if spec.estimator:
        pytest.importorskip("sklearn", "1.8")  # before that, liblinear takes many classes itself
    expected = fit(replace(spec, multiclass="one-vs-rest"), FOUR).predict(FOUR.x)
    np.testing.assert_equal(fit(spec, FOUR).predict(FOUR.x), expected)


def test_a_switch_scores_as_its_parts_do():
    early, late = classifier_spec("W-VFI-N"), classifier_spec("W-RF10")
    relay = ClassifierSpec("relay", early=early, late=late, switch_after=8)
    protocol = Protocol(folds=2, repeats=2, sizes=[2, 8, 9, 32])
    splits = make_splits(TWO, protocol)
    first, second, both = (
        score_splits(build(spec), TWO, splits, splits, protocol) for spec in (early, late, relay)
    )
    for metric in ("auc", "log_loss", "complexity"):
        expected = np.where(both["size"] <= 8, first[metric], second[metric])
        np.testing.assert_array_equal(both[metric], expected)
    assert complexity_unit(relay) == ""
    assert complexity_unit(replace(relay, early=late)) == "nodes"


def test_a_built_in_job_imports_no_heavy_library():
    tuned = replace(classifier_spec("W-ADT"), tune={"rounds": [1, 2]})
    relay = ClassifierSpec("relay", early=tuned, late=classifier_spec("FewFit"), switch_after=8)
    code = f"""
import sys
from fewfit.classifiers.build import build
from fewfit.specs import ClassifierSpec
build({relay!r})
print(*sorted(sys.modules.keys() & {{"numpy", "pandas", "scipy", "sklearn"}}))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["numpy"]


@pytest.mark.parametrize("name", groups()["classic"])
@pytest.mark.parametrize("counts", [(1, 1), (3, 1), (6, 1, 0, 2)])
def test_classic_classifiers_work_from_one_row_a_class(name, counts):
    table = TWO if len(counts) == 2 else FOUR
    spec = classifier_spec(name)
    fitted = fit(spec, table, first_of_each(table, *counts))
    np.testing.assert_allclose(fitted.predict(table.x).probabilities.sum(axis=1), 1)
    assert fitted.complexity() > 0 and complexity_unit(spec)


@pytest.mark.parametrize("quadratic", [False, True])
def test_discriminants_go_from_the_nearest_mean_to_the_textbook(quadratic):
    schema = Schema((Column("a"), Column("b"), Column("c")), ("near", "far"))
    random = np.random.default_rng(0)
    y = np.arange(20_000) % 2
    x = random.normal(size=(len(y), 3)) @ random.normal(size=(3, 3)) * (1 + y[:, None]) + y[:, None]
    learner = from_estimator(Discriminant(quadratic))

    textbook = (QuadraticDiscriminantAnalysis if quadratic else LinearDiscriminantAnalysis)()
    ours = learner.fit(x, y, schema, 0).predict(x).probabilities
    assert np.abs(ours - textbook.fit(x, y).predict_proba(x)).mean() < 0.005

    scaled = learn_preprocessing(x[:2], schema).apply(x[:200])
    nearest = np.linalg.norm(scaled[:, None] - scaled[:2], axis=2).argmin(axis=1)
    ours = learner.fit(x[:2], y[:2], schema, 0).predict(x[:200]).probabilities
    assert ours.argmax(axis=1).tolist() == nearest.tolist()


def test_a_wide_draw_gives_the_same_discriminant_as_all_its_columns_would():
    from scipy.special import softmax
    from scipy.stats import multivariate_normal

    random = np.random.default_rng(0)
    x, test = random.normal(size=(2, 6, 10))
    y = np.array([0, 0, 0, 1, 1, 2])
    weight = 10 / (10 + 6 / 3)
    scores = [
        multivariate_normal(
            rows.mean(axis=0),
            (1 - weight) * np.cov(rows, rowvar=False, bias=True) * (len(rows) > 1)
            + weight * np.eye(10),
        ).logpdf(test)
        + np.log(len(rows))
        for rows in (x[y == label] for label in range(3))
    ]
    ours = Discriminant(quadratic=True).fit(x, y).predict_proba(test)
    np.testing.assert_allclose(ours, softmax(np.transpose(scores), axis=1))
