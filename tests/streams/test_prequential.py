"""The protocol: what a model knows when it predicts, and how its windows are scored."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fewfit
from fewfit.api.curves import score_table
from fewfit.classifiers.incremental.shapes import plainly
from fewfit.classifiers.incremental.windowed import Windowed
from fewfit.classifiers.learner import Incremental
from fewfit.classifiers.start import starter
from fewfit.datasets.from_frame import frame_from_table
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.fingerprints.identity import of_classifier
from fewfit.protocol.orders import Orders
from fewfit.protocol.prequential import score_orders
from fewfit.schema import Column, Schema
from fewfit.specs import ClassifierSpec, Protocol
from fewfit.study.config import parse_study
from fewfit.study.registry import classifier_spec
from support import ROOT, needs_shared, paper_table, random_table

PREQUENTIAL = Protocol("prequential", folds=3, repeats=3)


def in_order(table):
    return replace(table, times=np.arange(len(table.y), dtype=float))


def of_numbers(numbers, y):
    return Table(np.reshape(numbers, (-1, 1)).astype(float), y, Schema((Column("c"),), ("a", "b")))


class Witness(Incremental):
    """It gives the one column as the probability, and notes what it knew at each row."""

    def __init__(self):
        self.learnt, self.knew = [], {}

    def learn(self, x, y):
        self.learnt += x[:, 0].tolist()

    def predict(self, x):
        self.knew[x[0, 0]] = [*self.learnt]
        return plainly(np.hstack([1 - x, x]))

    def complexity(self):
        return len(self.learnt)


def witnessed(table, protocol):
    models, orders = [], Orders(table, protocol)

    def start(schema, seed):
        models.append(Witness())
        return models[-1]

    found = score_orders(start, orders, range(orders.folds), ClassifierSpec("witness"))
    return models, *map(pd.DataFrame, found)


@pytest.mark.parametrize("delay", [0, 5])
def test_a_row_is_predicted_from_the_earlier_ones_whose_labels_have_come(delay):
    random = np.random.default_rng(0)
    numbers, y, times = random.random(100), random.integers(2, size=100), random.permutation(100)
    table = replace(of_numbers(numbers, y), times=times.astype(float))
    (model,), scores, periods = witnessed(table, replace(PREQUENTIAL, delay=delay))
    numbers, y = numbers[times.argsort()], y[times.argsort()]
    for place, number in enumerate(numbers):
        assert model.knew[number] == numbers[: max(place - delay, 0)].tolist()
    # With the delay, too few rows are left for a window of their own after 64 labels.
    assert scores["size"].tolist() == [2, 4, 8, 16, 32, 64][: 5 if delay else 6]
    rows = slice(16 + delay, 32 + delay)
    assert scores["auc"][3] == pytest.approx(roc_auc_score(y[rows], numbers[rows]))
    whole = periods.iloc[0]
    assert whole["accuracy"] == pytest.approx(np.mean(((numbers > 0.5) == y)[2 + delay :]))
    assert whole["last_label"] == pytest.approx(np.mean(y[2 + delay :] == y[1 : -1 - delay]))


def test_accuracy_is_that_of_rivers_own_evaluation():
    pytest.importorskip("river")
    from river import evaluate, metrics, naive_bayes

    table = in_order(random_table(200, nominal=0))
    rows = [(dict(enumerate(row)), y) for row, y in zip(table.x.tolist(), table.y, strict=True)]
    spec = ClassifierSpec("it", estimator="river.naive_bayes.GaussianNB")
    scores = score_table(table, spec, replace(PREQUENTIAL, delay=7)).set_index("size")
    # river counts the row itself in its delay.
    model, metric = naive_bayes.GaussianNB(), metrics.Accuracy()
    steps = evaluate.iter_progressive_val_score(
        rows, model, metric, delay=8, yield_predictions=True
    )
    hits = np.array([step["Prediction"] for step in steps]) == table.y
    assert scores["accuracy"][64] == pytest.approx(hits[64 + 7 : 128 + 7].mean())


def test_rare_positives_with_tiny_probabilities_and_windows_of_one_class():
    y = (np.arange(600) % 50 == 40).astype(int)
    table = of_numbers(0.001 + 0.005 * y + np.arange(600) * 1e-7, y)
    scores = witnessed(in_order(table), PREQUENTIAL)[1].set_index("size")
    assert scores["auc"].loc[:16].isna().all() and (scores["auc"].loc[32:] == 1).all()
    assert (scores["accuracy"].loc[:16] == 1).all()
    # Shuffled, a fold pools as many orders as it takes to hold a positive.
    assert (witnessed(table, PREQUENTIAL)[1]["auc"] == 1).all()


def test_each_order_has_a_fresh_model_and_no_two_rows_of_a_group():
    table = of_numbers(np.arange(120) / 120, np.arange(120) // 3 % 2)
    models = witnessed(replace(table, groups=np.arange(120) // 3), PREQUENTIAL)[0]
    met = [[round(number * 120) // 3 for number in model.learnt] for model in models]
    assert len({tuple(groups) for groups in met}) == len(models) >= 9
    assert all(len({*groups}) == len(groups) for groups in met) and len(met[0]) == 40


@pytest.mark.parametrize("delay", [0, 3])
def test_predicting_many_rows_at_once_changes_no_score(delay, monkeypatch):
    table, protocol = in_order(random_table(300, classes=3)), replace(PREQUENTIAL, delay=delay)
    at_once = score_table(table, "W-NB-NS", protocol)
    monkeypatch.setattr(Windowed, "steady", lambda self: 1)
    assert score_table(table, "W-NB-NS", protocol)["log_loss"].equals(at_once["log_loss"])


def test_the_same_learner_twice_gives_equal_curves_with_bands_only_when_shuffled():
    from sklearn.linear_model import SGDClassifier

    frame, labels = frame_from_table(random_table(70, missing=0.1))
    learners = ["FewFit-Stream", ("sgd", SGDClassifier())]
    protocol = {"resampling": "prequential", "folds": 2, "repeats": 2}
    one, other = (fewfit.learning_curves(frame, labels, learners, **protocol) for _ in range(2))
    assert one.equals(other) and ((one["low"] < one["mean"]) & (one["mean"] <= one["high"])).all()
    timed = fewfit.learning_curves(frame, labels, learners, in_order=True, **protocol)
    assert timed["mean"].notna().all() and timed[["low", "high"]].isna().all(axis=None)


def test_a_model_that_always_fails_is_an_error_and_not_a_guess():
    negative = {"name": "it", "estimator": "sklearn.naive_bayes.MultinomialNB"}
    table = in_order(of_numbers(-np.arange(40.0), np.arange(40) % 2))
    with pytest.raises(InputError, match=r"refused every split.*Negative values"):
        score_table(table, negative, PREQUENTIAL)


@needs_shared
@pytest.mark.parametrize(
    ("name", "shape", "last_label"),
    [
        ("electricity-stream", (45_312, 6), 0.853),
        ("weather", (18_159, 8), 0.680),
        ("outdoor", (4_000, 21), 0.903),
    ],
)
def test_the_streams_are_read_in_their_order(name, shape, last_label):
    table, spec = paper_table(name), classifier_spec("Last-Label")
    whole = score_orders(starter(spec), Orders(table, PREQUENTIAL), [0], spec)[1]
    assert table.x.shape == shape and whole["accuracy"][0] == whole["last_label"][0]
    assert whole["last_label"][0] == pytest.approx(last_label, abs=6e-4)


@pytest.mark.parametrize(
    ("protocol", "classifier", "message"),
    [
        ({"resampling": "kfold"}, "Last-Label", "learns from a stream. Set protocol.resampling"),
        ({"resampling": "kfold"}, {"base": "FewFit", "window": 9}, "learns from a stream"),
        ({"resampling": "kfold", "delay": 3}, "FewFit", "protocol.delay is for streams"),
        ({"delay": -1}, "FewFit", "protocol.delay: should be greater"),
        ({"max_test": 50}, "FewFit", "tests every row"),
        ({"draws": "stratified"}, "FewFit", "would give the next away"),
        ({}, "FewFit-Active", "chooses its rows"),
        ({}, {"base": "FewFit", "leaves": "W-J48"}, "leaves is for a Hoeffding tree"),
        ({}, {"base": "Hoeffding-Bayes", "leaves": "it"}, "goes in a circle"),
        ({}, {"base": "Hoeffding-Bayes", "params": {"delta": 2}}, "delta: should be less than 1"),
        ({}, {"base": "FewFit-Stream", "window": 9}, "are for batch classifiers"),
    ],
)
def test_what_cannot_go_together_is_refused(protocol, classifier, message):
    entry = classifier if isinstance(classifier, str) else {"name": "it", **classifier}
    config = {"protocol": {"resampling": "prequential"} | protocol, "classifiers": [entry]}
    with pytest.raises(InputError, match=message):
        parse_study(config, ROOT)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delay": 38}, "40 rows, of which protocol.delay keeps 38"),
        ({"sizes": [50]}, "asks for 50"),
    ],
)
def test_a_stream_that_is_too_short(change, message):
    with pytest.raises(InputError, match=message):
        Orders(random_table(40), replace(PREQUENTIAL, **change)).tests()


def test_a_fingerprint_follows_the_leaves_and_spares_the_other_learners():
    def files(name, in_streams=True):
        return " ".join(of_classifier(classifier_spec(name), ROOT, in_streams).files)

    assert "ensemble/" in files("Hoeffding-FewFit") and "ensemble/" in files("FewFit-Stream")
    assert "ensemble/" not in files("Hoeffding-Bayes") and "mixer" not in files("Hoeffding-FewFit")
    assert "windowed" in files("W-J48") and "windowed" not in files("W-J48", in_streams=False)
