"""Scores and thresholds from chosen labels, against the truth on the rows that were left."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, recall_score, roc_auc_score

from fewfit.analysis.chosen_forecast import Progress
from fewfit.classifiers.build import build
from fewfit.cli import main
from fewfit.datasets.informed import informed
from fewfit.labelling import progress
from fewfit.labelling.calibration import calibrate, chances
from fewfit.labelling.estimate import CHOOSER, WholeTableScorer
from fewfit.labelling.held_out import scored
from fewfit.labelling.stopping import is_reached
from fewfit.remedies import worded
from fewfit.report.progress import gain_sentences, score_sentences, target_sentence
from fewfit.strategies.question import Question
from fewfit.strategies.uncertainty import margin
from fewfit.study.registry import classifier_spec
from labelling_job import Job, patients
from support import random_table
from text_tables import table_of


@cache
def hard_rows(seed, classes=2, batch=40):
    """A table of 120 rows that were chosen by margin, and the labels of its other rows."""
    whole = random_table(rows=1500, numeric=3, nominal=0, classes=classes, seed=seed)
    y = np.full(1500, -1)
    for _ in range(120 // batch):  # the first batch is random, so smaller ones give harder rows
        rows = margin(Question(whole.x, y, np.flatnonzero(y < 0), whole.task, CHOOSER, 0), batch)
        y[rows] = whole.y[rows]
    part = replace(whole, x=whole.x[y >= 0], y=y[y >= 0], others=whole.x[y < 0], all_rows=1500)
    return part, whole.y[y < 0]


@pytest.mark.parametrize(("name", "classes"), [("FewFit", 2), ("W-NB-NS", 2), ("FewFit", 3)])
@pytest.mark.slow
def test_the_estimate_is_near_the_truth_where_cross_validation_is_not(name, classes):
    learner, errors, plain, covered = build(classifier_spec(name)), [], [], 0
    for seed in range(8):
        table, truth = hard_rows(seed, classes, 40 if classes == 2 else 20)
        said = scored(learner, informed(table), 0)
        true = accuracy_score(truth, said.others.probabilities.argmax(axis=1))
        estimate = WholeTableScorer(table, 0).scores(learner, ["accuracy"])[0]
        errors.append(estimate.mean - true)
        plain.append(accuracy_score(table.y, said.labelled.votes.argmax(axis=1)) - true)
        covered += estimate.low <= true <= estimate.high
    assert np.mean(plain) < -0.08 and abs(np.mean(errors)) < 0.04 and covered >= 6


@pytest.mark.slow
def test_many_small_classes_do_not_make_the_estimate_gloomy():
    errors = []
    for seed in range(4):
        whole = random_table(rows=1000, numeric=10, nominal=0, classes=30, seed=seed)
        random = np.random.default_rng(seed)
        x = 1.2 * random.normal(size=(30, 10))[whole.y] + random.normal(size=whole.x.shape)
        known = np.isin(np.arange(1000), [*np.unique(whole.y, return_index=True)[1], *range(100)])
        table = replace(whole, x=x[known], y=whole.y[known], others=x[~known], all_rows=1000)
        model = CHOOSER.fit(table.x, table.y, informed(table).task, 0)
        said = model.predict(table.others).probabilities
        (now,) = WholeTableScorer(table, 0).scores(CHOOSER, ["accuracy"])
        errors.append(now.mean - accuracy_score(whole.y[~known], said.argmax(axis=1)))
        assert now.rarer > 90 and is_reached(now, 0.2)
    assert abs(np.mean(errors)) < 0.04


def test_the_score_is_for_the_rows_left_unless_those_are_few_or_it_is_for_new_rows():
    table, _ = hard_rows(0, 3)
    table = replace(table, others=table.others[:300], all_rows=420)
    (left,) = WholeTableScorer(table, 0).scores(CHOOSER, ["accuracy"])
    beside_others = WholeTableScorer(table, 0).scores(CHOOSER, ["accuracy", "auc"])[0]
    assert left.mean == pytest.approx(beside_others.mean)
    first, caution = score_sentences(left, "its")
    assert first.startswith("On the 300 unlabelled rows") and "on new rows" in caution
    (new,) = WholeTableScorer(table, 0, for_new_rows=True).scores(CHOOSER, ["accuracy"])
    assert new.mean < left.mean and score_sentences(new, "its")[0].startswith("On all 420 rows")
    few = replace(table, others=table.others[:3], all_rows=123)
    assert not WholeTableScorer(few, 0).scores(CHOOSER, ["auc"])[0].left


def test_there_is_a_score_when_no_row_of_the_rare_class_is_left():
    table = random_table(rows=100, nominal=0)
    x = table.x + 9 * table.y[:, None]
    table = replace(table, x=x, others=np.tile(x[table.y == 0], (6, 1)), all_rows=400)
    (now,) = WholeTableScorer(table, 0).scores(CHOOSER, ["auc"])
    assert not now.left and now.mean > 0.95 and now.high == 1


def test_of_many_labels_only_some_are_held_out():
    whole = random_table(rows=3500, nominal=0)
    table = replace(whole, x=whole.x[:2600], y=whole.y[:2600], others=whole.x[2600:], all_rows=3500)
    said = scored(CHOOSER, table, 0, every_fold=False)
    assert len(said.rows) == 1040
    (now,) = WholeTableScorer(table, 0).scores(CHOOSER, ["auc"])
    assert now.low < roc_auc_score(whole.y[2600:], said.others.probabilities[:, 1]) < now.high
    rare = replace(table, y=table.y * (np.arange(2600) < 200))
    assert len(scored(build(classifier_spec("W-NB-NS")), rare, 0, every_fold=False).rows) == 2600


@pytest.mark.slow
def test_noise_is_not_taken_for_skill():
    lows = []
    for seed in range(8):
        table, _ = hard_rows(seed)
        noise = replace(table, y=np.random.default_rng(seed).permutation(table.y))
        lows.append(WholeTableScorer(noise, 0).scores(CHOOSER, ["auc"])[0].low)
    assert sum(low > 0.5 for low in lows) <= 1


def test_the_calibration_is_a_ridge_logistic_regression():
    random = np.random.default_rng(0)
    score = random.normal(size=80)
    y = (random.random(80) < 1 / (1 + np.exp(-2 * score - 1))) * 1
    features = np.column_stack([0 * score, score])[:, :, None]
    fit = calibrate(features, y, [y >= 0], np.zeros(1), np.ones(1), row_weight=0.5)
    # The gap between two shifts of spread 1 has a spread of the root of 2.
    columns = np.column_stack([score, np.full(80, 2**0.5)])
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(columns, y)
    np.testing.assert_allclose(
        chances(features, fit.mode), theirs.predict_proba(columns), atol=1e-5
    )
    odds = theirs.predict_proba(columns).prod(axis=1)
    curve = 0.5 * (columns.T * odds) @ columns + np.eye(2)
    assert fit.covariance[0, 0] == pytest.approx(np.linalg.inv(curve)[0, 0], rel=1e-3)


@pytest.mark.slow
def test_a_wanted_recall_is_reached_on_average_from_chosen_rows(tmp_path, capsys):
    """One job's recall has a standard deviation of 4 points."""
    recalls, model, out = [], tmp_path / "model", tmp_path / "predicted.csv"
    for seed in range(3):
        (tmp_path / str(seed)).mkdir()
        job = Job(tmp_path / str(seed), capsys, patients(3000, seed))
        for _ in range(4):
            job.save(job.next("--count", 40))
        assert job.command("fit", "--out", model) == 0
        assert main(["predict", *map(str, [model, job.data, "--recall", 0.8, "--out", out])]) == 0
        recalls.append(
            recall_score(job.frame["state"], pd.read_csv(out)["predicted"], pos_label="ill")
        )
    assert np.mean(recalls) == pytest.approx(0.8, abs=0.05)


@pytest.mark.slow
def test_a_whole_job(tmp_path, capsys, monkeypatch):
    job = Job(tmp_path, capsys, patients(3000))
    for _ in range(4):
        job.save(job.next("--count", 40, "--target-score", 0.99))
    assert "You can stop" not in job.said
    job.next("--target-score", 0.7)
    assert "You can stop" in job.said
    rounds = pd.read_csv(job.labels / "progress.csv")
    assert list(rounds)[:5] == ["labels", "metric", "mean", "low", "high"]
    assert list(rounds["labels"]) == [40, 80, 120, 160]
    assert (job.labels / "progress.html").read_text().count("<circle") == 4

    model, out = tmp_path / "model", tmp_path / "predicted.csv"
    assert job.command("fit", "--out", model) == 0 and 'positive class is "ill"' in job.said
    assert main(["predict", str(model), str(job.data), "--recall", "0.8", "--out", str(out)]) == 0
    low, high = map(int, re.search(r"(\d+)% to (\d+)%", capsys.readouterr().err).groups())
    predicted, ill = pd.read_csv(out), job.frame["state"] == "ill"
    recall = 100 * recall_score(ill, predicted["predicted"] == "ill")
    assert low < recall < high < low + 30
    last = rounds.iloc[-1]
    assert 0.75 < last["low"] < roc_auc_score(ill, predicted["probability_ill"]) < last["high"]

    # Earlier rounds are remembered, until one of their labels is corrected.
    estimated = []
    monkeypatch.setattr(
        progress,
        "WholeTableScorer",
        lambda t, s: estimated.append(len(t.y)) or WholeTableScorer(t, s),
    )
    third = pd.read_csv(job.rounds()[2])
    third.assign(state=["?", *third["state"][1:]]).to_csv(job.rounds()[2], index=False)
    job.next()
    assert estimated == [119, 159]
    (job.labels / ".estimates.json").write_text("[damaged")
    job.next()
    assert pd.read_csv(job.labels / "progress.csv")[:2].equals(rounds[:2])


@pytest.mark.slow
def test_known_positives_in_the_table_do_not_flatter_the_score(tmp_path, capsys):
    frame = patients(4000)
    frame = frame[(frame["state"] == "well") | (frame.index % 3 == 0)].reset_index(drop=True)
    ill = frame["state"] == "ill"
    job = Job(tmp_path, capsys, frame, known=ill & (ill.cumsum() <= 150))
    for _ in range(3):
        job.save(job.next("--count", 30))
    job.next("--metric", "f1")
    last, model = pd.read_csv(job.labels / "progress.csv").iloc[-1], tmp_path / "model"
    assert job.command("fit", "--out", model) == 0 and 'positive class is "ill"' in job.said
    assert main(["predict", str(model), str(job.data), "--out", str(tmp_path / "out.csv")]) == 0
    true = f1_score(ill, pd.read_csv(tmp_path / "out.csv")["predicted"] == "ill")
    assert last["low"] < true < last["high"] and last["mean"] == pytest.approx(true, abs=0.15)


def test_a_leak_comes_before_any_advice_to_stop(tmp_path, capsys):
    frame = patients(600)
    job = Job(tmp_path, capsys, frame.assign(drug=frame["state"].map({"ill": "a", "well": "b"})))
    job.save(job.next("--count", 80))
    job.next("--target-score", 0.7)
    assert '"drug"' in job.said and "Warning:" in job.said and "You can stop" not in job.said


NOW = Progress(100, "auc", 0.82, 0.75, 0.88, chance=0.5, rows=5000, rarer=40, asked=100, scarce=0)


def test_the_forecast_by_hand():
    # The gap is 0.6, and a doubling takes it to 0.557.
    assert NOW.gain(200) == pytest.approx((0.6**2 - 0.557**2) / 2)
    assert NOW.labels_for(0.82 + NOW.gain(400) - 1e-9) == 400
    assert "With 100 more labels, expect about 2.5 points better" in gain_sentences(NOW, 20)[1]
    assert "not clearly better than guessing" in gain_sentences(replace(NOW, low=0.49))[-1]


@pytest.mark.parametrize(
    ("now", "target", "said"),
    [
        (NOW, 0.72, "You can stop"),
        (NOW, 0.73, "but only just"),
        (replace(NOW, labels=3200), 0.72, "but only just"),
        (replace(NOW, rarer=4), 0.7, "that takes 10 labels of the rarer class to trust"),
        (replace(NOW, rarer=4, classes=5), 0.7, "takes 10 labels outside the commonest class to"),
        (replace(NOW, asked=0), 0.7, "that takes 20 labels from rounds to trust"),
        (replace(NOW, labels=40), 0.7, "that takes 50 labels to trust"),
        (replace(NOW, classes=20), 0.93, "should take about"),
        (replace(NOW, scarce=30), 0.95, "too early to tell"),
        (NOW, 0.8, "may be reached"),
        (NOW, 0.85, "should take about 130 more"),
        (NOW, 0.95, "unlikely to be with 800"),
        (Progress(100, "error", 0.1, 0.05, 0.2, 0.3, 5000, 40, 100, 0), 0.25, "You can stop"),
        (Progress(100, "error", 0.1, 0.05, 0.2, 0.3, 5000, 40, 100, 0), 0.15, "may be reached"),
    ],
)
def test_when_to_stop(now, target, said):
    assert said in target_sentence(now, target)


def test_only_a_metric_that_counts_each_class_alike_suffers_from_scarce_classes():
    assert "only a few labels" in score_sentences(replace(NOW, scarce=30), "its")[-1]
    assert len(score_sentences(replace(NOW, scarce=30, metric="accuracy"), "its")) == 1


def test_the_remedy_fits_the_table(tmp_path):
    assert "Other columns" in target_sentence(NOW, 0.95)
    frame = pd.DataFrame({"note": [f"my card {n} is {n % 2 * 'not'} here" for n in range(60)]})
    whole = table_of(frame.assign(topic=["a", "b"] * 30), tmp_path, text=["note"])
    table = replace(whole, x=whole.x[:30], y=whole.y[:30], others=whole.x[30:], all_rows=60)
    assert WholeTableScorer(table, 0).scores(CHOOSER, ["accuracy"])[0].lacks_text_model
    said = worded(target_sentence(replace(NOW, lacks_text_model=True), 0.95), "flags")
    assert "--text-model Xenova/all-MiniLM-L6-v2" in said and "Other columns" not in said
