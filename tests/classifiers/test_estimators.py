"""The classifiers as scikit-learn estimators."""

import pickle
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from fewfit import estimators
from fewfit.classifiers.build import build, complexity_unit, from_estimator
from fewfit.classifiers.learner import algorithm_module
from fewfit.datasets.from_frame import table_from_frame
from fewfit.errors import InputError
from fewfit.estimators import VFI, Forest, RefusalWarning, from_spec
from fewfit.fingerprints.classifier_modules import modules_of
from fewfit.specs import ClassifierSpec
from fewfit.study.registry import classifier_spec, groups
from support import BATCH_CLASSIFIERS, random_table

SPECS = {name: classifier_spec(name) for name in BATCH_CLASSIFIERS}
SPECS["tuned"] = replace(SPECS["W-VFI"], tune={"bias": [0.2, 1.0]}, multiclass="one-vs-one")
SPECS["relay"] = ClassifierSpec(
    "relay", early=SPECS["W-VFI-N"], late=SPECS["W-RF10"], switch_after=9
)
QUICK = ("W-RF10", "FewFit")


def frame_and_labels(classes=2, rows=60):
    table = random_table(rows=rows, classes=classes, missing=0.1)
    frame = pd.DataFrame(table.x, columns=[column.name for column in table.schema.columns])
    colours = dict(enumerate(["red", "green", "blue"]))
    frame["colour0"] = frame["colour0"].map(colours)
    frame["colour1"] = frame["colour1"].map(colours).astype("category")
    return frame, np.array(["well", "ill", "cured"])[table.y]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in SPECS]
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(name):
    estimator = from_spec(SPECS[name])
    results = check_estimator(estimator, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40 and not failed
    check_dataframe_column_names_consistency(name, estimator)


@pytest.mark.parametrize("name", [*groups()["default"], "SVM-RBF", "tuned", "relay"])
def test_an_estimator_gives_the_studys_numbers_whatever_the_labels_are_called(name):
    frame, labels = frame_and_labels(classes=3)
    table = table_from_frame(frame, labels)
    expected = build(SPECS[name]).fit(table.x, table.y, table.schema, 3).predict(table.x)

    model = from_spec(SPECS[name]).set_params(random_state=3)
    for names in ({"well": "a", "ill": "b", "cured": "c"}, {"well": 1, "ill": -1, "cured": 0}):
        model = pickle.loads(pickle.dumps(clone(model).fit(frame, pd.Series(labels).map(names))))
        assert model.classes_.tolist() == sorted(names.values())
        columns = [sorted(names.values()).index(names[label]) for label in table.schema.classes]
        np.testing.assert_array_equal(
            model.predict_proba(frame)[:, columns], expected.probabilities
        )

    in_a_study = from_estimator(from_spec(SPECS[name])).fit(table.x, table.y, table.schema, 3)
    np.testing.assert_equal(in_a_study.predict(table.x), expected)


def test_declared_classes_keep_their_order():
    frame, labels = frame_and_labels(classes=3)
    declared = pd.Categorical(labels, ["ill", "never", "well", "cured"])
    table = table_from_frame(frame, declared)
    expected = build(SPECS["W-RF10"]).fit(table.x, table.y, table.schema, 0).predict(table.x)
    model = Forest(random_state=0).fit(frame, pd.Series(declared))
    assert model.classes_.tolist() == ["cured", "ill", "well"]
    np.testing.assert_array_equal(model.predict_proba(frame), expected.probabilities[:, [2, 0, 1]])


@pytest.mark.parametrize("algorithm", sorted({s.algorithm for s in SPECS.values() if s.algorithm}))
def test_each_algorithm_has_an_importable_class_with_its_options(algorithm):
    kind = type(from_spec(ClassifierSpec("any", algorithm=algorithm)))
    assert kind.__name__ in estimators.__all__
    options = asdict(algorithm_module(algorithm).Options())
    assert kind().get_params() == options | dict.fromkeys(["random_state", "text", "text_model"])


def test_a_grid_search_over_a_pipeline_on_strings_and_gaps():
    frame, labels = frame_and_labels(rows=120)
    pipeline = make_pipeline(FunctionTransformer(), Forest(random_state=0))
    grid = {"forest__trees": np.array([1, 30])}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3, error_score="raise")
    assert search.fit(frame, labels).best_params_ == {"forest__trees": 30}
    assert search.best_score_ > 0.8


def test_a_refusal_warns_and_predicts_the_constant():
    frame, labels = frame_and_labels()
    five = from_spec(ClassifierSpec("5", estimator="sklearn.neighbors.KNeighborsClassifier"))
    with pytest.warns(RefusalWarning, match="n_neighbors"):
        assert (five.fit(frame[:2], ["a", "b"]).predict_proba(frame) == 0.5).all()
    with pytest.warns(RefusalWarning, match="two classes"):
        model = VFI().fit(frame[:4], ["ill"] * 4)
    assert model.predict(frame).tolist() == ["ill"] * len(labels)


def test_an_unseen_value_counts_as_missing():
    frame, labels = frame_and_labels()
    model = Forest(random_state=0).fit(frame, labels)
    unseen, missing = (frame.assign(colour0=value) for value in ("mauve", None))
    np.testing.assert_array_equal(model.predict_proba(unseen), model.predict_proba(missing))


def test_rows_as_lists_keep_their_numbers():
    model = Forest(random_state=0).fit([[1.5, "a"], [2.5, "b"]], [0, 1])
    assert [column.values for column in model.schema_.columns] == [None, ("a", "b")]


def test_a_seed_of_its_own_holds_in_a_study():
    table = random_table()
    learner = from_estimator(Forest(random_state=1))
    first, second = (
        learner.fit(table.x, table.y, table.schema, s).predict(table.x) for s in (2, 3)
    )
    np.testing.assert_equal(first, second)


def test_a_class_named_in_a_study_is_the_built_in():
    table = random_table()
    spec = ClassifierSpec("mine", estimator="fewfit.estimators.Forest", params={"trees": 40})
    ours, named = (build(s).fit(table.x, table.y, table.schema, 0) for s in (SPECS["W-RF40"], spec))
    np.testing.assert_equal(named.predict(table.x), ours.predict(table.x))
    assert complexity_unit(spec) == "nodes"
    assert set(modules_of(SPECS["W-RF40"])) < set(modules_of(spec))
    stump = Forest(trees=3).fit([[0], [0]], ["a", "b"])
    assert stump.complexity() == 3


def test_bad_options_and_labels_are_named():
    frame, labels = frame_and_labels()
    with pytest.raises(InputError, match="trees: should be greater than or equal to 1, not 0"):
        Forest(trees=0).fit(frame, labels)
    with pytest.raises(InputError, match="rows that have no label"):
        Forest().fit(frame[:3], ["a", None, "b"])
