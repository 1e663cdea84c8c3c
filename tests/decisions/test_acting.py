"""`fewfit predict` with --top, --unlabelled, --costs and --reasons."""

import re

import numpy as np
import pandas as pd
import pytest

from decision_tables import fitted, orders, trained
from fewfit.classifiers.learner import Algorithm
from fewfit.cli import main
from fewfit.explaining.shapley import Shapley, log_odds
from fewfit.explaining.words import telling_words
from fewfit.models.archive import load, save
from fewfit.models.model import Predictor
from fewfit.models.training import train_model
from fewfit.models.true_odds import TrueOdds
from fewfit.specs import ClassifierSpec
from labelling_job import Job, labels_in
from support import random_table
from text_tables import command, messages, predictions, table_of

NEW = orders(1_000, seed=1)


def said_of(capsys, model, *options, frame=NEW, status=0):
    frame.to_csv("new.csv", index=False)
    return command(capsys, "predict", model, "new.csv", *options, status=status)


@pytest.mark.parametrize("sought", ["yes", "no"])
@pytest.mark.slow
def test_the_top_rows_come_in_order_with_the_hits_to_expect(sought):
    model = trained(orders(2_000))
    outlook = model.outlook(NEW, top=200, positive="No" if sought == "no" else None)
    every = model.decide(NEW).sort_values(f"probability_{sought}", ascending=False, kind="stable")
    pd.testing.assert_frame_equal(outlook.frame, every[:200])
    hits, truth = outlook.hits, abs(NEW["chance"][outlook.frame.index] - (sought == "no")).sum()
    assert hits.low <= truth <= hits.high and hits.mean == pytest.approx(truth, abs=15)
    sentence = (
        f'about {hits.mean:.0f} of the 200 to be "{sought}" ({hits.low:.0f} to {hits.high:.0f}'
    )
    assert sentence in " ".join(repr(outlook).split())


@pytest.mark.parametrize("classifier", ["FewFit", "W-VFI"])  # whose probabilities are all near 0.5
def test_the_costs_are_near_the_least_and_as_they_were_foretold(classifier):
    outlook = trained(orders(2_000), classifier=classifier).outlook(NEW, costs=(2, 10))
    found = outlook.frame

    def cost(flagged):
        return np.where(flagged, 2 * (1 - NEW["chance"]), 10 * NEW["chance"]).sum()

    least = min(cost(found["probability_yes"] >= each) for each in found["probability_yes"][::10])
    paid = [cost(found["predicted"] == "yes"), cost(True), cost(False)]
    foretold = [outlook.cost.mean, outlook.cost.of_flagging_all, outlook.cost.of_flagging_none]
    assert paid[0] < 1.06 * least and foretold == pytest.approx(paid, rel=0.2)
    sentence = "{:,.0f} by flagging {flagged}, against {:,.0f} for flagging all and {:,.0f} for"
    flagged = (found["predicted"] == "yes").sum()
    assert sentence.format(*foretold, flagged=flagged) in " ".join(repr(outlook).split())


def test_the_threshold_of_true_probabilities_is_the_share_of_the_costs():
    assert TrueOdds(np.ones(1), np.zeros(1)).threshold_for(1, 4) == pytest.approx(0.2)
    useless = TrueOdds(np.zeros(1), np.log([0.3 / 0.7]))
    assert (useless.threshold_for(1, 4), useless.threshold_for(1, 1)) == (0, np.inf)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--costs 1,5 --recall 0.9", ["--costs", "--recall"]),
        ("--threshold 0.2 --costs 1,5", ["--costs", "--threshold"]),
        ("--costs 5", ["--costs", "two numbers"]),
        ("--costs 1,nan", ["--costs", "two numbers"]),
        ("--top 0", ["--top"]),
        ("--reasons x", ["--reasons"]),
    ],
)
def test_flags_that_conflict_or_make_no_sense_are_refused_by_name(flags, named, capsys):
    with pytest.raises(SystemExit):
        main(["predict", "model", "new.csv", *flags.split()])
    error = capsys.readouterr().err.splitlines()[-1]
    assert all(each in error for each in named)


def test_with_many_classes_top_needs_one_and_costs_are_refused(capsys):
    frame = orders(150).assign(late=lambda own: own["route"].where(own["late"] == "no", "lost"))
    model = fitted(capsys, frame)
    assert "--top needs --positive" in said_of(capsys, model, "--top", 5, status=1)
    assert "--costs is for two classes" in said_of(capsys, model, "--costs", "1,2", status=1)
    said_of(capsys, model, "--top", 5, "--positive", "air")
    assert set(NEW["route"][pd.read_csv("new-predictions.csv")["row"] - 2]) == {"air"}


def test_only_rows_without_a_label_are_scored(model, capsys):
    frame = NEW[:6].assign(late=["yes", "", "NA", "lost", "no", ""])
    every, some = (predictions(capsys, model, frame, *flag) for flag in ([], ["--unlabelled"]))
    pd.testing.assert_frame_equal(some, every.iloc[[1, 2, 5]].reset_index(drop=True))
    assert predictions(capsys, model, NEW[:6], "--unlabelled", "--top", 2, "--reasons", 1).empty


def test_a_label_in_a_round_counts_too_and_its_equal_rows_stay_unlabelled(tmp_path, capsys):
    frame = orders(150).rename(columns={"late": "state"})[["weight", "route", "state"]]
    job = Job(tmp_path, capsys, pd.concat([frame, frame[:50]], ignore_index=True))
    asked = job.save(job.next("--count", 60))
    assert job.command("fit", "--copies", "apart") == 0
    said = command(capsys, "predict", "table.fewfit", job.data, "--unlabelled", "--costs", "1,3")
    scored = set(pd.read_csv("table-predictions.csv")["row"])
    assert scored == set(range(2, 202)) - labels_in(asked).keys() and "Expected cost" in said


def test_rows_of_another_file_are_not_taken_for_labelled_because_they_are_equal(tmp_path, capsys):
    job = Job(
        tmp_path, capsys, orders(200).rename(columns={"late": "state"})[["route", "clerk", "state"]]
    )
    job.save(job.next("--count", 40))
    assert job.command("fit") == 0
    said = said_of(capsys, "table.fewfit", "--unlabelled", frame=NEW[:50])
    assert "labelled in rounds are scored too" in said and "Wrote 50" in said


def test_a_list_with_a_column_of_the_user_s_is_not_replaced(model, capsys):
    for _ in range(2):
        found = predictions(capsys, model, NEW[:5], "--reasons", 1)
    found.assign(reason_for_leaving="mine").to_csv("new-predictions.csv", index=False)
    assert "--force" in said_of(capsys, model, status=1)


def test_the_values_are_shap_s(model):
    shap = pytest.importorskip("shap")
    NEW[:12].to_csv("new.csv", index=False)
    loaded = load(model)
    x, stand_ins = loaded.read("new.csv").x, loaded.summary.stand_ins

    def said(rows):
        return log_odds(loaded.probabilities(np.array(rows)), np.ones(len(rows), int))

    theirs = shap.KernelExplainer(said, stand_ins).shap_values(x, silent=True, l1_reg=False)
    ours = Shapley(loaded.probabilities, stand_ins).values(x, np.ones(12, int))
    np.testing.assert_allclose(ours, theirs, atol=0.04 * abs(theirs).max())
    np.testing.assert_allclose(ours.sum(axis=1), said(x) - said(stand_ins).mean())


def test_a_race_finds_the_leading_columns_with_a_third_of_the_predictions():
    random, asked = np.random.default_rng(0), []
    slopes, x, stand_ins = 1 / np.arange(1, 41), *np.split(random.normal(size=(132, 40)), [100])

    def predict(rows):
        asked.append(len(rows))
        odds = np.exp((rows * slopes).sum(axis=1) + rows[:, 1] * rows[:, 2] / 2)
        return np.column_stack([1 / (1 + odds), odds / (1 + odds)])

    shapley, classes = Shapley(predict, stand_ins), np.arange(100) % 2
    raced, cost = shapley.values(x, classes, leading=2), sum(asked)
    whole = shapley.values(x, classes)
    assert 3 * cost < sum(asked) - cost
    ours, true = (np.argsort(-each)[:, :2] for each in (raced, whole))
    assert (ours == true).mean(axis=0).min() >= 0.95
    assert (np.take_along_axis(whole, ours, axis=1) > 0).all()
    assert np.array_equal(shapley.values(x[::-7], classes[::-7], leading=2), raced[::-7])


def test_the_short_way_gives_the_same_values():
    table = random_table(100, numeric=30, nominal=5, classes=3, missing=0.1)
    fitted = Algorithm("blend", {}).fit(table.x[:90], table.y[:90], table.schema, 0)
    predictor = Predictor("FewFit", fitted, table.schema, table.x)
    short, long = (
        Shapley(predictor.probabilities, table.x[:3], way).values(table.x[90:], table.y[90:])
        for way in (predictor.short_way() or pytest.fail("no short way"), None)
    )
    np.testing.assert_allclose(short, long, atol=1e-10)


def test_reasons_name_the_cells_as_written_and_depend_on_no_other_row(model, capsys):
    found = predictions(capsys, model, NEW[:200], "--reasons", 2)
    again = predictions(capsys, model, NEW[:200][::-3], "--reasons", 2)
    assert list(again["reason_1"]) == list(found["reason_1"][::-3])
    sure = found.nlargest(15, "probability_yes")
    assert set(sure["predicted"]) == {"yes"}
    for row, reason in zip(sure["row"] - 2, sure["reason_1"], strict=True):
        assert reason in (f"weight = {NEW['weight'][row]}", "route = sea")
    assert "route = sea" not in found[found["predicted"] == "no"].filter(like="reason").to_numpy()


def test_a_raw_estimator_gets_reasons_for_gaps_and_they_stay_text(tmp_path, capsys):
    frame = orders(200).assign(route=lambda own: own["route"].replace("sea", ""))
    frame = frame.rename(columns={"route": "=route"})
    raw = ClassifierSpec(
        "raw",
        estimator="sklearn.ensemble.HistGradientBoostingClassifier",
        params={"max_iter": 15},
        preprocess=False,
    )
    model = train_model(raw, table_of(frame, tmp_path, "late", drop=["chance"]), 0)
    ranked = [each.column for each in model.summary.importances]
    assert len(ranked) == 4 and set(ranked[:2]) == {"=route", "weight"}
    save(model, "raw.fewfit")
    found = predictions(capsys, "raw.fewfit", frame[:40], "--reasons", 1, "--trust")
    assert "'=route is empty" in set(found["reason_1"])


def test_the_reason_in_a_text_is_its_words(capsys):
    model = fitted(capsys, messages(200).rename(columns={"topic": "late"}))
    texts = ["Hello, I forgot my password. Thanks", "Dear team,\nthe invoice for the rug is odd"]
    found = predictions(
        capsys, model, pd.DataFrame({"channel": "chat", "message": texts}), "--reasons", 1
    )
    assert re.match(r'message: "(forgot|password)"', found["reason_1"][0])
    assert (
        found["reason_1"][1].startswith('message: "invoice"') and "Dear" not in found["reason_1"][1]
    )


def test_words_are_found_in_any_script_and_at_the_end_of_a_long_text():
    weights = {"退款": 2, "ужасно": 1.5, "don't": 1, "😡": 0.8, "fine": -1}

    def judge(rows, texts):
        return np.array([sum(w for word, w in weights.items() if word in t.lower()) for t in texts])

    long = " ".join(f"w{number}" for number in range(2_000)) + " УЖАСНО"
    found = telling_words(["我想要退款谢谢", "Fine, I don't care 😡", long, "fine", ""], judge)
    assert found == [["退款"], ["don't", "😡"], ["УЖАСНО"], [], []]
