"""An estimator with a threshold chooses its own classes."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.tree import DecisionTreeClassifier

from fewfit.classifiers.build import from_estimator
from fewfit.datasets.from_frame import frame_from_table
from fewfit.errors import Refusal
from fewfit.estimators import Preprocessed
from fewfit.protocol.diagnostics import diagnose
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from support import random_table

TABLE = random_table(rows=200, numeric=1, nominal=0)
PROTOCOL = Protocol(folds=2, repeats=1, sizes=[60])


def fixed(threshold=0.8, **params):
    return FixedThresholdClassifier(LogisticRegression(), threshold=threshold, **params)


def tuned(**label):
    return TunedThresholdClassifierCV(
        LogisticRegression(), scoring=make_scorer(f1_score, **label), cv=2, thresholds=20
    )


class Wary(LogisticRegression):
    def __init__(self, threshold=0.8):
        super().__init__()
        self.threshold = threshold

    def predict(self, x):
        return (self.predict_proba(x)[:, 1] >= self.threshold).astype(int)


KINDS = {
    "fixed": fixed,
    "on the margin": lambda: fixed(1.0, response_method="decision_function"),
    "tuned": tuned,
    "piped": lambda: make_pipeline(StandardScaler(), fixed()),
    "searched": lambda: GridSearchCV(fixed(), {"threshold": [0.2, 0.3]}, scoring="f1", cv=2),
    "in a grid": lambda: GridSearchCV(
        Pipeline([("last", LogisticRegression())]), {"last": [fixed()]}, cv=2
    ),
    "own": Wary,
}


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_a_study_counts_what_it_predicts_of_the_positive_class(kind, positive):
    table = replace(TABLE, positive=positive)
    splits, sought = make_splits(table, PROTOCOL), table.y == positive
    hits, flagged = [], []
    for split in splits:
        draw, test = splits.draw(split), splits.tests[split.fold]
        chosen = KINDS[kind]().fit(table.x[draw], sought[draw].astype(int)).predict(table.x[test])
        hits.append(chosen[sought[test]].sum())
        flagged.append(chosen.sum())

    learner = from_estimator(KINDS[kind](), preprocess=False)
    scores = score_splits(learner, table, splits, splits, PROTOCOL)
    assert scores["true_positives"].tolist() == hits
    assert (scores["true_positives"] + scores["false_positives"]).tolist() == flagged
    (found,) = diagnose(learner, table, splits, PROTOCOL, None)
    assert np.sum(found["confusion"], axis=0)[positive] == pytest.approx(sum(flagged) / 200)
    assert found["test"]["recall"] == pytest.approx(scores["recall"].mean())


@pytest.mark.parametrize("positive", [0, 1])
def test_the_threshold_leaves_the_probabilities_with_their_classes(positive):
    task = replace(TABLE, positive=positive).task
    plain, wary = (
        from_estimator(each).fit(TABLE.x, TABLE.y, task, 0).predict(TABLE.x)
        for each in (LogisticRegression(), fixed())
    )
    np.testing.assert_allclose(wary[:2], plain[:2], atol=1e-9)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize(
    ("classes", "label", "place"),
    [(("no", "yes"), "no", 0), (("1", "2"), 1, 0), (("true", "false"), True, 0), ("ab", 1, None)],
)
def test_pos_label_names_a_class(classes, label, place, positive):
    task = replace(TABLE.task, classes=tuple(classes), positive=positive)
    place = positive if place is None else place
    answer = from_estimator(fixed(pos_label=label)).fit(TABLE.x, TABLE.y, task, 0).predict(TABLE.x)
    np.testing.assert_array_equal(answer.votes[:, place], answer.probabilities[:, place] >= 0.8)


def test_a_pos_label_that_is_no_class_is_named():
    with pytest.raises(Refusal, match='no class is named "clas1"'):
        from_estimator(fixed(pos_label="clas1")).fit(TABLE.x, TABLE.y, TABLE.task, 0)


@pytest.mark.parametrize("names", [["no", "yes"], ["yes", "no"]])
@pytest.mark.parametrize("estimator", [fixed(), fixed(pos_label="no"), tuned(pos_label="no")])
def test_preprocessed_predicts_as_the_estimator_alone(estimator, names):
    frame, labels = frame_from_table(TABLE)[0], np.array(names)[TABLE.y]
    ours = Preprocessed(estimator, preprocess=False).fit(frame, labels).predict(frame)
    assert ours.tolist() == estimator.fit(frame, labels).predict(frame).tolist()


def test_other_estimators_keep_their_labels():
    other = SelfTrainingClassifier(LogisticRegression(class_weight={0: 1, 1: 5}), threshold=0.9)
    first, second = (
        from_estimator(other).fit(TABLE.x, TABLE.y, replace(TABLE.task, positive=positive), 0)
        for positive in (0, 1)
    )
    np.testing.assert_equal(first.predict(TABLE.x), second.predict(TABLE.x))


def test_a_draw_of_one_class_and_a_table_of_three_still_run():
    learner = from_estimator(FixedThresholdClassifier(DecisionTreeClassifier(), threshold=0.9))
    alone = learner.fit(TABLE.x[:3], np.ones(3, int), TABLE.task, 0)
    assert alone.predict(TABLE.x).votes[:, 1].all()
    three = random_table(classes=3)
    votes = learner.fit(three.x, three.y, three.task, 0).predict(three.x).votes
    assert votes.argmax(axis=1).tolist() == three.y.tolist()
