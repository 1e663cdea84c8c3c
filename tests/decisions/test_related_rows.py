"""Rows that belong together stay together, by default and on every path."""

import re

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.api.curves import score_table
from fewfit.datasets.catalogue import load, load_frame
from fewfit.models.archive import load as load_model
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from labelling_job import Job
from reading import read
from related_rows import KINDS, related, words
from text_tables import command, messages, predictions

STOCK = np.array(words(400, np.random.default_rng(0)))


def fit(capsys, frame, *options):
    """What it said, and the first AUC in that with its interval."""
    frame.to_csv("t.csv", index=False)
    said = command(capsys, "fit", "t.csv", "--target", "y", *options)
    found = re.search(r"AUC is (\S+)% \(95% interval: (\S+)% to (\S+)%", said)
    return said, [float(each) / 100 for each in found.groups()]


def patients(count, seed, each=8):
    """The class owes something to the patient, and nothing to a column."""
    random, who = np.random.default_rng(seed), np.repeat(np.arange(count), each)
    x = random.normal(size=(count, 4))[who] + random.normal(0, 0.15, (len(who), 4))
    return pd.DataFrame(x.round(2), columns=[*"abcd"]).assign(
        seen_by=np.array(words(count, random))[who],
        y=np.where(random.random(len(who)) < random.beta(0.5, 0.5, count)[who], "yes", "no"),
    )


def cities(rows, seed):
    random = np.random.default_rng(seed)
    city = random.integers(24, size=rows)
    chances = np.where(city % 3, 0.15, 0.8)
    return pd.DataFrame({"city": STOCK[city], "age": random.integers(18, 80, rows)}).assign(
        y=np.where(random.random(rows) < chances, "yes", "no")
    )


def noise_texts(kind, seed):
    """Each text's subject alone decides its class."""
    random = np.random.default_rng(seed)
    count, each = (20, 6) if kind in ("signature", "name") else (50, 3)
    rows = []
    for who in range(count):
        own, label = random.choice(STOCK, 7 if kind == "signature" else 16), who % 2
        for turn in range(each):
            if kind == "signature":
                text = f"{' '.join(random.choice(STOCK, 18))}\n--\n{' '.join(own)}"
            elif kind == "name":
                text = f"{' '.join(random.choice(STOCK, 18))}\nThanks,\n{' '.join(own[:2]).title()}"
            elif kind == "variant":
                text = " ".join(random.permutation(np.delete(own, turn))).title() + "." * turn
            else:
                text, label = " ".join(own[:8]), who % 2 if random.random() < 0.85 else 1 - who % 2
            rows.append((who, text, random.random(), label))
    return pd.DataFrame(rows, columns=["who", "text", "seconds", "y"]).sample(
        frac=1, random_state=0
    )


def test_patients_get_the_score_of_the_flag_without_it(capsys):
    said, found = fit(capsys, patients(40, 0))
    assert found == fit(capsys, patients(40, 0), "--group", "seen_by")[1] and found[1] < 0.5
    assert 'value of "seen_by" look like rows of one subject' in said and said.count("AUC") == 1
    assert fit(capsys, patients(40, 0), "--plain", "seen_by", "--copies", "apart")[1][1] > 0.7


@pytest.mark.parametrize("kind", ["signature", "name", "variant", "annotator"])
@pytest.mark.slow
def test_noise_in_related_texts_is_no_better_than_guessing(kind, capsys, tmp_path):
    frame = noise_texts(kind, 0)
    said, (_, low, high) = fit(capsys, frame.drop(columns="who"))
    assert low <= 0.5 <= high and "cannot be told from guessing" in said and "100.0" not in said
    table, who = read(tmp_path / "t.csv"), frame["who"].to_numpy()
    splits = make_splits(table, Protocol(folds=5, repeats=1, sizes="powers+full"))
    for test, (draw,) in zip(splits.tests, splits.shuffles, strict=True):
        assert not set(who[test]) & set(who[draw])


@pytest.mark.parametrize(("count", "each"), [(8, 30), (20, 140)])
@pytest.mark.slow
def test_few_or_large_subjects_are_held_out_if_their_column_looks_like_an_id(count, each, capsys):
    random, who = np.random.default_rng(0), np.repeat(np.arange(count), each)
    frame = pd.DataFrame(random.normal(size=(len(who), 4)).round(2), columns=[*"abcd"])
    y = random.random(len(who)) < np.where(who % 2, 0.85, 0.15)
    said, (_, low, _) = fit(capsys, frame.assign(code=[f"VP-{each:02}" for each in who], y=y))
    assert low < 0.5 and 'value of "code"' in said


@pytest.mark.slow
def test_many_near_copies_of_each_subject_are_found_but_classes_that_lie_apart_are_none(capsys):
    random, who = np.random.default_rng(0), np.repeat(np.arange(20), 60)
    x = random.normal(size=(20, 8))[who] + random.normal(0, 0.1, (1_200, 8))
    frame = pd.DataFrame(x.round(2), columns=[*"abcdefgh"])
    assert fit(capsys, frame.assign(y=who % 2))[1][1] < 0.5
    said, (auc, _, _) = fit(capsys, frame.assign(y=STOCK[who]))
    assert auc > 0.99 and "Note" not in said


def test_a_city_whose_rows_resemble_each_other_is_still_learnt_from(capsys):
    frame, random = cities(600, 0), np.random.default_rng(0)
    city = frame.groupby("city").ngroup()
    frame[[*"abcd"]] = (random.normal(size=(24, 4))[city] + random.normal(0, 0.6, (600, 4))).round(
        1
    )
    said = fit(capsys, frame)[0]
    assert said.count("AUC") == 2 and "not learnt from" not in said


def test_chosen_rows_of_one_id_stay_together_from_the_first_rounds(tmp_path, capsys):
    frame = patients(150, 0).rename(columns={"y": "state"})
    frame["patient id"] = frame.groupby(frame.pop("seen_by")).ngroup()
    job = Job(tmp_path, capsys, frame)
    job.save(job.next("--count", 150))
    table = job.table()
    who = frame["patient id"].to_numpy()[table.row_numbers - 2]
    assert len(set(table.groups)) == len(set(who)) < 150


@pytest.mark.filterwarnings("ignore:Left out")
def test_a_frames_columns_of_no_plain_type_are_left_out():
    frame = patients(60, 0, each=1).drop(columns="seen_by")
    labels, odd = frame.pop("y"), {"v": [np.ones(3)] * 60, "w": [{"a": 1}] * 60, "z": b"\xff"}
    plain, found = (
        fewfit.learning_curves(each, labels, "W-NB-NS", repeats=1, sizes=[40])["mean"].item()
        for each in (frame, frame.assign(**odd))
    )
    assert found == pytest.approx(plain)


def test_stock_phrases_are_no_subjects(capsys):
    frame = messages(300)[["message", "topic"]].rename(columns={"topic": "y"})
    said, (auc, _, _) = fit(capsys, frame)
    assert auc > 0.99 and said.count("AUC") == 1


def test_a_city_gets_both_scores_and_each_file_the_one_that_holds(capsys):
    said, (_, low, _) = fit(capsys, cities(600, 0))
    familiar = float(re.search(r'"city" it has seen before, its AUC is (\S+)%', said)[1]) / 100
    assert low < 0.5 and familiar == pytest.approx(0.82, abs=0.05) and "--plain city" in said

    known = cities(1_000, 1)
    known.to_csv("new.csv", index=False)
    said = command(capsys, "predict", "t.fewfit", "new.csv", "--top", 100, "--reasons", 1)
    top = pd.read_csv("new-predictions.csv")
    low, high = map(int, re.search(r"\((\d+) to (\d+), a 95% range", said).groups())
    assert low <= (known["y"][top["row"] - 2] == "yes").sum() <= high < low + 35
    assert top["reason_1"].str.startswith("city = ").all()
    assert "no sign of it" in command(capsys, "evaluate", "t.fewfit", "new.csv")

    known.assign(city="new " + known["city"]).to_csv("new.csv", index=False)
    said = command(capsys, "predict", "t.fewfit", "new.csv", "--top", 100)
    assert "No count is given" in said and "caution" not in pd.read_csv("new-predictions.csv")

    said, (auc, _, _) = fit(capsys, cities(600, 0), "--plain", "city")
    assert auc == pytest.approx(familiar, abs=0.001) and said.count("AUC") == 1


@pytest.mark.filterwarnings("ignore:Note")
def test_a_frame_is_opened_as_its_file_is(tmp_path):
    frame = patients(30, 1).assign(ticket=lambda own: [f"T-{row}" for row in own.index])
    frame["b"] = frame["b"].map("{} kg".format)
    protocol = Protocol(repeats=1, sizes=[100])
    scores = score_table(read(tmp_path / "t.csv", frame.to_csv(index=False)), "W-RF10", protocol)
    labels = frame.pop("y")
    curves = fewfit.learning_curves(frame, labels, "W-RF10", repeats=1, sizes=[100])
    assert curves["mean"].item() == pytest.approx(scores["auc"].mean(), abs=1e-6)
    assert curves["low"].item() < 0.5
    plain = fewfit.next_rows(frame.drop(columns="ticket"), count=10)
    assert (fewfit.next_rows(frame, count=10) == plain).all()


def test_only_an_unchanged_built_in_frame_keeps_the_papers_protocol():
    frame, labels = load_frame("wdbc")
    paper = score_table(load("wdbc"), "W-NB-NS", Protocol(repeats=1))
    curves = fewfit.learning_curves(frame, labels, "W-NB-NS", repeats=1)
    np.testing.assert_allclose(curves["mean"], paper.groupby("size")["auc"].mean(), atol=1e-6)
    with pytest.warns(UserWarning, match="569 of the 1,138 rows repeat"):
        fewfit.learning_curves(
            *(pd.concat([each] * 2) for each in (frame, labels)), "W-VFI", repeats=1
        )


def test_a_labelling_job_keeps_copies_together_unless_told_otherwise(tmp_path, capsys):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 8)).round(3), columns=[*"abcdefgh"])
    frame = pd.concat([frame.assign(state=random.choice(["ill", "well"], 60))] * 5)
    job = Job(tmp_path, capsys, frame.sample(frac=1, random_state=0).reset_index(drop=True))
    job.save(job.next("--count", 200))
    scores = []
    for flags in [], ["--copies", "apart"]:
        job.next(*flags)
        scores.append(pd.read_csv(job.labels / "progress.csv")["mean"].iloc[0])
        assert ("repeat an earlier row" in job.said) == (not flags)
    assert scores[0] < scores[1] - 0.1


def test_subjects_that_come_all_through_the_time_are_not_held_out(tmp_path):
    frame = patients(30, 2).assign(day=lambda own: own.index % 8)
    table = read(tmp_path / "t.csv", frame.to_csv(index=False), time="day")
    assert table.groups is None and "later rows of the same" in table.findings[0]["effect"]
    table = read(tmp_path / "t.csv", frame.assign(day=frame.index).to_csv(index=False), time="day")
    assert len(set(table.groups)) == 30


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_hardly_a_subject_is_parted_in_simulated_tables(kind, tmp_path):
    parted = []
    for seed in range(6):
        frame, _, who = related(kind, seed, new_subjects=0)
        table = read(tmp_path / "t.csv", frame.to_csv(index=False))
        groups = np.arange(len(who)) if table.groups is None else table.groups
        parted.append((pd.Series(groups).groupby(who).nunique() > 1).mean())
    assert np.median(parted) < 0.05


def test_near_copies_are_found_in_a_large_shuffled_table(tmp_path):
    random, who = np.random.default_rng(0), np.random.default_rng(0).permutation(12_000) // 3
    x = random.normal(size=(4_000, 6))[who] + random.normal(0, 0.02, (12_000, 6))
    frame = pd.DataFrame(x.round(4), columns=[*"abcdef"]).assign(
        y=random.integers(2, size=4_000)[who]
    )
    groups = pd.Series(read(tmp_path / "t.csv", frame.to_csv(index=False)).groups)
    assert (groups.groupby(who).nunique() == 1).mean() > 0.98 and groups.nunique() > 3_500


def test_a_new_file_is_grouped_by_the_column_that_was_found(capsys):
    fit(capsys, patients(40, 0))
    assert "seen_by" in predictions(capsys, "t.fewfit", patients(9, 1))
    assert 'the 9 groups of "seen_by"' in command(capsys, "evaluate", "t.fewfit", "new.csv")
    assert [each.name for each in load_model("t.fewfit").schema.columns] == [*"abcd"]
