"""`fewfit evaluate`, against scikit-learn and SciPy."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact
from sklearn import metrics

from decision_tables import orders, trained
from fewfit.metrics.definitions import METRICS
from fewfit.models import shift
from support import ROOT
from text_tables import command, messages

STORED = ROOT / "tests" / "stored" / "format-1" / "from-a-file"


def evaluated(model, frame):
    """What it says, and its scores."""
    found = model.evaluate(frame)
    return " ".join(repr(found).split()), found.scores.set_index("metric")


def test_every_metric_is_scikit_learn_s(loaded):
    later = orders(400, seed=1)
    said, scores = evaluated(loaded, later)
    found = loaded.decide(later)
    y, flagged, p = later["late"] == "yes", found["predicted"] == "yes", found["probability_yes"]
    theirs = {
        "auc": metrics.roc_auc_score(y, p),
        "accuracy": metrics.accuracy_score(y, flagged),
        "error": metrics.zero_one_loss(y, flagged),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, flagged),
        "recall": metrics.recall_score(y, flagged),
        "specificity": metrics.recall_score(~y, ~flagged),
        "precision": metrics.precision_score(y, flagged),
        "f1": metrics.f1_score(y, flagged),
        "average_precision": metrics.average_precision_score(y, p),
        "log_loss": metrics.log_loss(y, p),
        "brier": metrics.brier_score_loss(y, p),
    }
    assert scores["mean"].to_dict() == pytest.approx(theirs) and theirs.keys() == METRICS.keys()
    wilson = binomtest(int((y == flagged).sum()), 400).proportion_ci(method="wilson")
    assert list(scores.loc["accuracy", ["low", "high"]]) == pytest.approx(wilson, abs=0.006)
    missed, hit = metrics.confusion_matrix(y, flagged)[1]
    assert re.search(rf'"yes" ({missed} {hit}|{hit} {missed}) ', said)
    for calm in "no sign of it", "None of these rows", "within luck", "No column differs":
        assert calm in said


def test_many_classes_and_text_are_scored_as_scikit_learn_does():
    model = trained(messages(120).rename(columns={"topic": "late"}))
    later = messages(200, seed=1).rename(columns={"topic": "late"})
    said, scores = evaluated(model, later)
    found = model.decide(later)
    p = found[sorted(found.filter(like="probability_"))]
    assert scores["mean"]["auc"] == pytest.approx(
        metrics.roc_auc_score(later["late"], p, multi_class="ovo")
    )
    assert scores["mean"]["f1"] == pytest.approx(
        metrics.f1_score(later["late"], found["predicted"], average="macro")
    )
    assert scores["training_mean"].notna().all() and "No column differs" in said
    backwards = later.assign(message=later["message"].str[::-1])
    said = evaluated(model, backwards)[0]
    assert "it has got worse" in said and '"message": words that were common' in said


def test_a_changed_world_is_called_worse_and_shifted_columns_are_named(loaded):
    later = orders(400, seed=1, strength=0.2)
    later["price"] = (later["price"] + 15).round(2)
    later.loc[:200, "clerk"] = "south"
    said = evaluated(loaded, later)[0]
    assert "Yes, it has got worse" in said and "calibration is off" in said
    shifted = said.partition("shifted?")[2]
    assert f'"price": its median is {later["price"].median():.6g}' in shifted
    assert '"clerk": "' in shifted and "weight" not in shifted and "route" not in shifted


def test_a_few_rows_cannot_tell(loaded):
    assert "These rows cannot tell" in evaluated(loaded, orders(14, seed=2))[0]


def test_training_rows_are_counted_however_the_file_was_saved(loaded):
    mixed = pd.concat([orders(300)[:70], orders(100, seed=1)])[::-1]
    mixed["route"] = mixed["route"].str.upper()
    said = evaluated(loaded, mixed[mixed.columns[::-1]])[0]
    assert "70 of these 170 rows were in the training table" in said and "other 100" in said
    assert "this file cannot tell" in evaluated(loaded, orders(300))[0]


def test_unknown_classes_gaps_and_other_spellings_get_a_remark_and_change_no_score(loaded):
    later = orders(100, seed=1)
    clean = evaluated(loaded, later)[1]
    odd = orders(5, seed=2).assign(late=["lost", "lost", "", "N/A", "lost"])
    said, scores = evaluated(loaded, pd.concat([odd, later.assign(late=later["late"].str.title())]))
    assert "2 rows with no label" in said and 'never seen: "lost"' in said
    assert f"accuracy is {clean['mean']['accuracy'] * 100 / 103:.1%}" in said
    pd.testing.assert_series_equal(scores["mean"], clean["mean"])


@pytest.mark.parametrize(("only", "kept"), [("yes", "recall"), ("no", "specificity")])
def test_a_file_of_one_class_has_no_auc(only, kept, loaded):
    said, scores = evaluated(loaded, orders(100, seed=1).query("late == @only"))
    assert "has one class" in said and "nan" not in said
    assert set(scores["mean"].dropna().index) == {"accuracy", "error", kept, "log_loss", "brier"}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(None, 'no column named "late"'), ("", "no row has a label"), ("Ja", "none of the model's")],
)
def test_a_file_without_usable_labels_is_refused(labels, cause, model, capsys):
    later = orders(20, seed=1).drop(columns="late")
    (later if labels is None else later.assign(late=labels)).to_csv("later.csv", index=False)
    said = command(capsys, "evaluate", model, "later.csv", status=1)
    assert said.startswith("Error: later.csv: ") and cause in said


def test_copies_within_a_group_narrow_no_interval():
    model = trained(orders(200).assign(shop=np.arange(200) // 2), group="shop")
    later = orders(80, seed=1).assign(shop=np.arange(80))
    once = evaluated(model, later)[1]
    said, tenfold = evaluated(model, pd.concat([later] * 10))
    assert "the 80 groups" in said
    np.testing.assert_allclose(tenfold[["low", "high"]], once[["low", "high"]], atol=0.02)


def test_a_file_of_the_user_is_not_replaced(model, capsys):
    Path("scores.csv").write_text("my own")
    orders(20, seed=1).to_csv("later.csv", index=False)
    said = command(capsys, "evaluate", model, "later.csv", "--out", "scores.csv", status=1)
    assert "--force" in said
    assert Path("scores.csv").read_text() == "my own"


def test_a_model_of_the_first_release_does_what_it_can_and_says_what_it_skipped(capsys):
    old, data = STORED / "FewFit.fewfit", STORED / "train.csv"
    said = " ".join(command(capsys, "evaluate", old, data, "--out", "scores.csv").split())
    assert "Skipped the check for rows" in said and "Skipped the check for shifted" in said
    assert pd.read_csv("scores.csv").notna().all(axis=None)
    assert "Skipped which columns matter" in command(capsys, "explain", old)
    assert "Recall against precision" in Path("FewFit-explained.html").read_text()
    said = command(capsys, "predict", old, data, "--reasons", 1, "--top", 5, "--costs", "1,4")
    assert "rougher" in said and "Expected cost" in said and "Expect about" in said
    assert pd.read_csv("train-predictions.csv")["reason_1"].str.contains(" = ").all()


def test_a_stored_model_still_knows_its_training_rows_and_their_spread(capsys):
    folder = ROOT / "tests" / "stored" / "format-2" / "with-summary"
    said = " ".join(
        command(capsys, "evaluate", folder / "bayes.fewfit", folder / "train.csv").split()
    )
    assert "60 of these 60 rows were in the training table" in said and "No column differs" in said
    said = command(capsys, "explain", folder / "bayes.fewfit")
    assert "Skipped how good" not in said and "Skipped which columns" not in said


def test_a_column_that_has_left_its_range_or_emptied_is_named_however_few_rows_trained():
    later = orders(1_000, seed=1).assign(price=lambda own: own["price"] * 2.2, clerk="")
    shifted = evaluated(trained(orders(30)), later)[0].partition("shifted?")[2]
    assert '"price": its median' in shifted and '"clerk": gaps' in shifted
    assert "weight" not in shifted


def test_rows_that_are_equal_by_chance_do_not_withhold_the_verdict():
    model = trained(orders(200)[["route", "clerk", "late"]])
    later = orders(300, seed=1).replace({"sea": "air", "air": "sea"})
    said = evaluated(model, later)[0]
    assert "about 300 would by chance" in said and "Yes, it has got worse" in said


def test_one_pair_in_the_wrong_order_proves_nothing(loaded):
    pair = orders(2, seed=1).assign(weight=["30 kg", "10 kg"], route="air", late=["no", "yes"])
    said, scores = evaluated(loaded, pair)
    assert "These rows cannot tell" in said and scores["high"]["auc"] > 0.75


def test_texts_have_not_shifted_in_the_training_table_itself():
    random = np.random.default_rng(0)
    texts = [
        " ".join(
            f"w{'abcdefgh'[n % 8]}x{'ijklmnop'[n // 8 % 8]}{'qrstuvwx'[n // 64]}"
            for n in random.integers(500, size=8)
        )
        for _ in range(150)
    ]
    frame = orders(150).assign(note=texts)
    assert "No column differs" in evaluated(trained(frame), frame)[0]


@pytest.mark.parametrize("seed", range(8))
def test_a_shift_s_chance_is_that_of_fisher_s_test(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([3, 50, 4_000]), random.choice([1, 80, 100_000])
    old, new = (random.multinomial(size, random.dirichlet([5, 5, 5, 0.1])) for size in sizes)
    tails = [
        fisher_exact([[a, sizes[0] - a], [b, sizes[1] - b]], side).pvalue
        for a, b in zip(old, new, strict=True)
        for side in ("less", "greater")
    ]
    found = shift._chance(np.array([old, new], float), is_nominal=True)
    assert found == pytest.approx(len(tails) * min(tails), rel=1e-6, abs=1e-200)
