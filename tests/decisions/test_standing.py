"""What is known of a model goes with it, and decides what each command may say."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fewfit
from decision_tables import fitted, orders, trained
from fewfit.estimators import FewFit
from labelling_job import Job
from related_rows import words
from text_tables import command, messages, predictions

NEW = orders(2_000, seed=1)
FIGURE = r"\d%|Expect|[Cc]ost on"


def said_of(capsys, name, model, frame, *options, status=0):
    frame.to_csv("new.csv", index=False)
    return " ".join(command(capsys, name, model, "new.csv", *options, status=status).split())


def leaking(frame):
    return frame.assign(refund=np.where(frame["late"] == "yes", "paid", "none"))


def test_fit_says_how_good_the_model_is(capsys):
    orders(300).drop(columns="chance").to_csv("t.csv", index=False)
    said, model = command(capsys, "fit", "t.csv", "--target", "late"), fewfit.load("t.fewfit")
    _, _, low, high = model.training_scores["auc"]
    true = roc_auc_score(NEW["late"] == "yes", model.decide(NEW)["probability_yes"])
    assert low < true < high < low + 0.13
    assert f"(95% interval: {low:.1%} to {high:.1%})" in said and "rows of t.csv" in said


def test_with_many_classes_fit_starts_with_the_accuracy(capsys):
    orders(150).drop(columns="chance").to_csv("t.csv", index=False)
    said = " ".join(command(capsys, "fit", "t.csv", "--target", "route").split())
    accuracy = fewfit.load("t.fewfit").training_scores["accuracy"].mean
    assert said.index(f"Its accuracy is {accuracy:.1%}") < said.index("Its AUC is")
    command(capsys, "explain", "t.fewfit")
    assert "Accuracy is the share of rows" in Path("t-explained.html").read_text()


def test_a_voided_score_is_quoted_by_no_command(capsys):
    leaking(orders(200)).drop(columns="chance").to_csv("t.csv", index=False)
    table, new = ("t.csv", "--target", "late"), leaking(NEW[:300])
    outputs = [
        command(capsys, "fit", *table),
        said_of(capsys, "predict", "t.fewfit", new),
        said_of(capsys, "predict", "t.fewfit", new, "--threshold", 0.4),
        said_of(capsys, "predict", "t.fewfit", new, "--costs", "1,5", status=1),
        said_of(capsys, "predict", "t.fewfit", new, "--recall", 0.9, status=1),
        said_of(capsys, "evaluate", "t.fewfit", new, status=1),
        said_of(capsys, "predict", "t.fewfit", new, "--top", 20, "--reasons", 2),
    ]
    assert pd.read_csv("new-predictions.csv")["reason_1"].isna().all()
    command(capsys, "explain", "t.fewfit")
    outputs.append(
        Path("t-explained.html").read_text().partition("<main>")[2].partition("<footer>")[0]
    )
    for said in outputs:
        assert "Likely leak" in said and not re.search(FIGURE, said), said

    honest = said_of(
        capsys, "evaluate", "t.fewfit", NEW[:300].assign(refund="none"), "--out", "e.csv"
    )
    assert "none to compare with" in honest and pd.read_csv("e.csv")["training_mean"].isna().all()
    assert "AUC is 100.0%" in command(capsys, "fit", *table, "--plain", "refund")


def test_a_voided_score_is_not_quoted_in_a_labelling_job(tmp_path, capsys):
    frame = leaking(orders(300)).drop(columns="chance").rename(columns={"late": "state"})
    job = Job(tmp_path, capsys, frame)
    job.save(job.next("--count", 60))
    job.next("--target-score", 0.8)
    assert "Likely leak" in job.said and not re.search(r"\d%|can stop", job.said)
    assert pd.read_csv(job.labels / "progress.csv").empty


def test_a_model_no_better_than_guessing_gives_no_reason_count_or_cost(capsys):
    model = fitted(capsys, orders(100, seed=3, strength=0))
    said = said_of(capsys, "predict", model, NEW, "--top", 20, "--reasons", 2, "--costs", "1,2")
    found = pd.read_csv("new-predictions.csv")
    assert len(found) == 20 and found.filter(like="reason").isna().all(axis=None)
    assert "cannot be told from guessing" in said and not re.search("Expect about|cost on", said)


def test_whether_two_texts_match_is_said_to_be_beyond_it(capsys):
    random = np.random.default_rng(0)
    stock, same = np.array(words(300, random)), np.arange(200) % 2
    first = random.choice(stock, (200, 5))
    second = np.where(same[:, None], random.permuted(first, axis=1), random.choice(stock, (200, 5)))
    texts = {"first": [*map(" ".join, first)], "second": [*map(" ".join, second)]}
    pd.DataFrame(texts | {"y": same}).to_csv("t.csv", index=False)
    assert "cannot be told from guessing" in command(capsys, "fit", "t.csv", "--target", "y")


def parts(ones, others, seed):
    random, y = np.random.default_rng(seed), np.repeat([1, 0], [ones, others])
    x = random.normal(size=(len(y), 3)) + y[:, None]
    frame = pd.DataFrame(x.round(2), columns=[*"abc"]).assign(late=np.where(y, "yes", "no"))
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize(("counts", "ones"), [((100, 100), 30), ((40, 160), 600), ((60, 140), 300)])
def test_counts_and_costs_allow_for_the_files_own_share(counts, ones):
    model, new = trained(parts(*counts, 0), positive="yes"), parts(ones, 1_000 - ones, 1)
    outlook = model.outlook(new.drop(columns="late"), top=200)
    hits, said = outlook.hits, repr(outlook)
    assert hits.low <= hits_of(outlook, new) <= hits.high < hits.low + 120
    assert hits.at_random.low <= ones / 5 <= hits.at_random.high
    assert ("in training" in said) == (ones != 300)
    assert ones == 300 or "share is the same" not in said

    outlook = model.outlook(new.drop(columns="late"), costs=(1, 5))
    paid = np.where(new["late"] == "yes", 5, 1)[outlook.frame["predicted"] != new["late"]].sum()
    assert outlook.cost.low <= paid <= outlook.cost.high
    assert paid < 1.1 * min(5 * ones, 1_000 - ones)
    assert ("precision" in repr(outlook)) == (ones == 300)


def hits_of(outlook, new, sought="yes"):
    return (new["late"][outlook.frame.index] == sought).sum()


def test_a_weak_model_gives_a_narrower_range_for_a_share_that_has_stayed():
    every = parts(900, 2_100, 2)
    every[["b", "c"]] = np.random.default_rng(0).normal(size=(len(every), 2))
    model, new = trained(every[:200], positive="yes"), every[200:]
    outlook = model.outlook(new.drop(columns="late"), top=200)
    _, low, high = outlook.hits.if_same_share
    assert outlook.hits.low < low <= hits_of(outlook, new) <= high < outlook.hits.high
    assert f"is the same, expect {low:.0f} to {high:.0f}" in " ".join(repr(outlook).split())


def test_a_file_that_was_picked_by_its_cells_is_not_taken_for_another_share():
    model, every = trained(parts(180, 420, 0)), parts(1_200, 2_800, 1)
    new = every[every["a"] > 1]
    outlook = model.outlook(new.drop(columns="late"), top=800)
    assert outlook.hits.low <= hits_of(outlook, new) <= outlook.hits.high < 700
    assert 'differ from the training table in "a"' in repr(outlook)

    new = every[every["a"] < 0]
    found = model.decide(new.drop(columns="late"), recall=0.8)["predicted"][new["late"] == "yes"]
    assert (found == "yes").mean() == pytest.approx(0.8, abs=0.1)


def test_the_count_of_one_of_many_classes_is_checked_too():
    def kinds(frame):
        late = frame["late"].where(frame["c"] < 0.8, "lost")
        return frame.assign(late=late, **{f"a{n}": frame["a"] for n in range(8)}).drop(columns="c")

    model = trained(kinds(parts(200, 200, 0)), classifier="W-NB-NS")  # far too sure
    new = kinds(parts(500, 500, 1))
    outlook = model.outlook(new, top=200, positive="no")
    hits, said = outlook.hits, outlook.frame["probability_no"].sum()
    assert hits.low <= hits_of(outlook, new, "no") <= hits.high < said


def test_the_count_after_chosen_labels_is_of_the_rows_that_are_left():
    frame = parts(25, 775, 0)
    frame[[*"abc"]] += 1.5 * (frame[["late"]] == "yes").to_numpy()
    truth = frame.pop("late")
    job = fewfit.LabellingJob("labels", frame, target="late")
    for _ in range(5):
        job.record(truth[job.ask().index])
    at_random = job.fit().outlook(frame, top=50, unlabelled=True).hits.at_random
    left = 25 - job.status().classes["yes"]
    assert left < 20 and at_random.low <= 50 * left / 700 <= at_random.high


def test_swapped_classes_are_called_so(capsys):
    model = fitted(capsys, messages(150).rename(columns={"topic": "late"}))
    later = messages(200, seed=1).rename(columns={"topic": "late"})
    later["late"] = later["late"].replace({"payment": "return", "return": "payment"})
    said = said_of(capsys, "evaluate", model, later)
    assert "look swapped: " in said and '"return" here is its "payment"' in said
    assert "Fit it again" not in said and '"delivery" here' not in said


def test_two_swapped_classes_are_called_so_though_one_is_seldom_predicted(capsys):
    later = parts(60, 540, 1).replace({"yes": "no", "no": "yes"})
    said = said_of(capsys, "evaluate", fitted(capsys, parts(30, 370, 0)), later)
    assert "look swapped" in said and "Fit it again" not in said


def test_unseen_subjects_are_no_reason_to_fit_again(capsys):
    def visits(seed):
        who = np.repeat(np.arange(40), 8)
        names = np.array(words(40, np.random.default_rng(seed)))[who]
        ill = np.random.default_rng(seed).random(320) < np.where(who % 2, 0.85, 0.15)
        return orders(320, seed, 0).assign(clerk=names, late=np.where(ill, "yes", "no"))

    model = fitted(capsys, visits(0), "--plain", "clerk")
    said = said_of(capsys, "evaluate", model, visits(1))
    assert "it has got worse" in said and "--group clerk" in said and "Fit it again" not in said


def test_rows_that_it_cannot_judge_are_marked_and_left_out_of_the_count(capsys):
    model = fitted(capsys, orders(300)[["weight", "route", "late"]])
    new = NEW[:50].copy()
    new.loc[0, "weight"], new.loc[1, ["weight", "route"]], new.loc[2, "route"] = (
        "20000 kg",
        "",
        "rail",
    )
    found = predictions(capsys, model, new, "--reasons", 1)
    assert list(found["caution"][:3]) == [
        "weight is out of range",
        "the cells that it leans on are empty",
        "",
    ]
    assert not found["caution"][3:].any() and not found["reason_1"][:2].any()
    assert "of the 48 that it can judge" in said_of(capsys, "predict", model, new, "--top", 50)
    assert "caution" not in predictions(capsys, model, NEW)

    model = fitted(capsys, orders(300)[["route", "clerk", "late"]])
    found = predictions(capsys, model, new)
    assert list(found["caution"][2:4]) == ["a value never seen in route", ""]


def test_texts_of_another_language_are_marked(capsys):
    model = fitted(capsys, messages(100).rename(columns={"topic": "late"}))
    texts = [
        "Где моя посылка? Заказ 12345",
        "Waar is mijn pakket?",
        "has my zebra not arrived?",
    ]
    found = predictions(capsys, model, pd.DataFrame({"channel": "chat", "message": texts}))
    assert list(found["caution"]) == ["hardly a known word in message"] * 2 + [""]
    assert "caution" not in predictions(capsys, model, messages(500, seed=1))


def test_long_tails_raise_no_warning_but_a_change_of_unit_does(capsys):
    def sparse(rows, seed):
        random = np.random.default_rng(seed)
        x = random.lognormal(0, 1.3, (rows, 30)) * (
            random.random((rows, 30)) < np.geomspace(0.02, 1, 30)
        )
        return pd.DataFrame(x.round(2)).add_prefix("w").assign(late=x[:, -1] + x[:, -2] > 3)

    model, new = fitted(capsys, sparse(200, 0)), sparse(1_600, 1)
    assert "Check the unit" not in said_of(capsys, "predict", model, new)
    said = said_of(capsys, "predict", model, new.assign(w29=1_000 * new["w29"]))
    assert said.count("Check the unit") == 1 and '"w29"' in said


def test_a_pickled_estimator_matches_values_as_a_saved_model_does():
    frame = orders(200)[["route", "price", "late"]].replace({"sea": "By-Sea"})
    estimator = pickle.loads(pickle.dumps(FewFit().fit(frame[["route", "price"]], frame["late"])))
    for count in 1, 40:
        written, typed = (
            pd.DataFrame({"route": [each] * count, "price": 50.0}) for each in ("By-Sea", " by-sea")
        )
        np.testing.assert_array_equal(*map(estimator.predict_proba, (written, typed)))


def test_a_second_target_is_refused(capsys):
    said = command(capsys, "fit", "t.csv", "--target", "a", "--target", "b", status=1)
    assert "a model predicts one column" in said


@pytest.mark.parametrize("name", ["predict", "evaluate", "explain"])
def test_an_output_that_the_user_has_changed_is_the_users_file(name, model, capsys):
    NEW[:60].to_csv("new.csv", index=False)
    words = name, model, *["new.csv"] * (name != "explain"), "--out", "out"
    for _ in range(2):
        command(capsys, *words)
    Path("out").write_text(changed := Path("out").read_text()[:-3] + "77\n")
    command(capsys, *words[:-1], "-", status=int(name != "predict"))
    assert not Path("-").exists()
    assert "--force" in command(capsys, *words, status=1) and Path("out").read_text() == changed
    command(capsys, *words, "--force")
    assert Path("out").read_text() != changed


def test_a_jobs_progress_is_kept_once_the_user_has_changed_it(tmp_path, capsys):
    job = Job(
        tmp_path, capsys, orders(100).drop(columns="chance").rename(columns={"late": "state"})
    )
    job.save(job.next())
    job.next()
    assert not (job.labels / "earlier").exists()
    path = job.labels / "progress.csv"
    path.write_text(changed := path.read_text() + "ask about this\n")
    job.next()
    assert [each.read_text() for each in (job.labels / "earlier").iterdir()] == [changed]
