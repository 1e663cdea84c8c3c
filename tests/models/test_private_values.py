"""Models, pages and stored tables hold no one's data."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from decision_tables import orders
from fewfit.classifiers.build import build
from fewfit.datasets.private import blurred, without_cells
from fewfit.models.archive import load, save
from fewfit.models.training import train_model
from fewfit.specs import ClassifierSpec
from fewfit.study.registry import classifier_spec, groups
from labelling_job import Job, labels_in
from private_values import found_in, people
from project import CENTROIDS, fewfit
from reading import read
from related_rows import words
from support import random_table
from text_tables import command, predictions

ONE_OF_EACH = {classifier_spec(name).algorithm: name for name in groups()["default"]}.values()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_a_model_and_its_page_hold_no_private_value(seed, capsys, tmp_path):
    frame, who = people(seed)
    frame.to_csv("t.csv", index=False)
    command(capsys, "fit", tmp_path / "t.csv", "--target", "result")
    command(capsys, "explain", tmp_path / "t.fewfit")
    assert found_in(["t.fewfit", "t-explained.html"], frame, who, [tmp_path]) == []
    assert len(found_in(["t.csv"], frame, who)) > len(set(who))  # so the search can find them


@pytest.mark.parametrize("name", [*ONE_OF_EACH, "1-NN", "SVM-RBF", "Logistic-L2"])
@pytest.mark.slow
def test_no_built_in_classifier_keeps_a_measurement(name, tmp_path):
    frame, who = people(1)
    frame["bonus"] = np.where(frame.index == 7, 73_219.37, np.nan)
    table = read(tmp_path / "t.csv", frame.to_csv(index=False), target="result")
    save(train_model(classifier_spec(name), table, 0), "m.fewfit")
    assert found_in(["m.fewfit"], frame, who) == []


def test_the_rows_that_fewfit_keeps_are_rounded_and_in_no_order_and_predict_as_well():
    table = random_table(200, numeric=3, nominal=0)
    spec, new = classifier_spec("FewFit"), random_table(500, numeric=3, nominal=0, seed=1).x
    model, exact = train_model(spec, table, 0), build(spec).fit(table.x, table.y, table.task, 0)
    kept, own = (each.model.kernel.anchors[:, 0] for each in (model.fitted, exact))
    assert len(set(kept)) < 0.6 * len(set(own)) and abs(np.corrcoef(kept, own)[0, 1]) < 0.5
    assert abs(model.probabilities(new) - exact.predict(new).probabilities).mean() < 0.015


@pytest.mark.parametrize("seed", range(20))
def test_rounding_moves_only_rare_numbers_and_each_by_little(seed):
    random = np.random.default_rng(seed)
    table = random_table(int(random.choice([12, 100, 3000])), 1, 0, missing=0.1, seed=seed)
    table.x[:] = (table.x * 10.0 ** random.integers(-9, 12)) ** random.choice([1, 3])
    table.x[:5] = 0
    moved, rare = blurred(table.x, table), ~np.isnan(table.x) & (table.x != 0)
    assert (moved[:5] == 0).all() and (np.isnan(moved) == np.isnan(table.x)).all()
    assert not np.isin(moved[rare], table.x).any()
    assert abs(moved - table.x)[rare].max() < np.nanstd(table.x) / 4


def test_a_value_in_many_rows_of_one_person_is_rare_though_the_rows_are_unalike(capsys):
    frame, who = orders(240).drop(columns="chance"), np.arange(240) % 30
    clubs = np.where(who < 28, "none of them", np.where(who == 28, "Zozuka", "Fibelo"))
    frame.assign(mail=[f"p{each}@example.org" for each in who], club=clubs).to_csv(
        "t.csv", index=False
    )
    assert (
        "subject" not in command(capsys, "fit", "t.csv", "--target", "late").partition("Trained")[2]
    )
    content = Path("t.fewfit").read_bytes()
    assert b"none of them" in content and b"Zozuka" not in content


def test_words_that_settle_another_column_name_people_though_the_score_stands(capsys):
    frame, who = orders(320).drop(columns="chance"), np.arange(320) % 40
    frame["login"] = np.array(words(40, np.random.default_rng(0)))[who]
    frame["income"] = np.random.default_rng(0).integers(21_000, 99_000, 40)[who]
    frame.rename(columns={"late": "result"}).to_csv("t.csv", index=False)
    command(capsys, "fit", "t.csv", "--target", "result")
    assert found_in(["t.fewfit"], frame[["login", "income"]].assign(result=0), who) == []


def test_a_rare_value_is_still_known_however_it_is_written(capsys):
    frame = (
        orders(60).drop(columns="chance").assign(depot=["East Gate", "00712"] * 3 + ["main"] * 54)
    )
    frame.loc[:5, "late"] = ["yes", "no"] * 3
    frame.to_csv("t.csv", index=False)
    command(capsys, "fit", "t.csv", "--target", "late", "--classifier", "W-NB-NS")
    assert b"East" not in Path("t.fewfit").read_bytes()
    typed = ["East Gate", "east gate ", "00712", "712", "nowhere"]
    found = predictions(capsys, "t.fewfit", pd.concat([frame[:1]] * 5).assign(depot=typed))
    one, same, other, alike, unseen = found["probability_yes"]
    assert one == same > unseen > other == alike


def test_an_estimators_error_quotes_no_rare_value(tmp_path):
    frame = orders(60).drop(columns="chance").assign(depot=["East's Gate"] + ["main"] * 59)
    table = read(tmp_path / "t.csv", frame.to_csv(index=False), target="late")
    message = f"""Found unknown categories {["East's Gate", "main"]} for 'handle_unknown'"""
    assert without_cells(message, table) == message.replace("East's Gate", "...")


def test_a_model_names_its_estimators_file_without_its_folder_and_still_finds_it(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "path", [*sys.path])
    for name in "code", "work", "elsewhere":
        Path(name).mkdir()
    (file := tmp_path / "code" / "mine.py").write_text(CENTROIDS)
    monkeypatch.chdir("work")
    model, new = (
        train_model(ClassifierSpec("m", estimator=f"{file}:Mine"), random_table(), 0),
        random_table().x,
    )
    save(model, "m.fewfit")
    assert tmp_path.name.encode() not in Path("m.fewfit").read_bytes()
    assert (load("m.fewfit", trust=True).probabilities(new) == model.probabilities(new)).all()
    monkeypatch.delitem(sys.modules, type(model.fitted.estimator).__module__)
    for each in file, "m.fewfit":
        shutil.move(each, tmp_path / "elsewhere")
    opened = load(tmp_path / "elsewhere" / "m.fewfit", trust=True)
    assert (opened.probabilities(new) == model.probabilities(new)).all()


def test_a_round_lacks_a_dropped_column_unless_it_is_asked_for(tmp_path, capsys):
    job = Job(tmp_path, capsys, orders(100).rename(columns={"late": "state"}))
    first = job.save(job.next("--drop", "chance,price"))
    second = job.save(job.next("--drop", "chance,price", "--show", "price"))
    assert not {"chance", "price"} & {*first} and {"chance", "price"} & {*second} == {"price"}
    assert tmp_path.name not in (job.labels / "progress.html").read_text()
    assert job.read(drop=["chance", "price"]) == labels_in(first, second)


@pytest.mark.slow
def test_a_study_holds_no_private_value(tmp_path):
    frame, who = people(3)
    frame.to_csv("t.csv", index=False)
    fewfit("run", "t.csv", "--target", "result", "--classifiers", "FewFit,W-J48", cwd=tmp_path)
    files = [path for part in ("tables", "figures") for path in Path("results", part).rglob("*.*")]
    assert len(files) > 30
    assert found_in([*files, "results/report.html"], frame, who, [tmp_path]) == []
