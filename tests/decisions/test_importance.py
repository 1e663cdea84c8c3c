"""Which columns matter: in a model, on its page, and in a study."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

from decision_tables import fitted, orders
from fewfit.classifiers.build import from_estimator
from fewfit.datasets.from_frame import table_from_frame
from fewfit.explaining.importance import importances
from fewfit.models.archive import load
from fewfit.models.effects import main_effects
from project import Project
from support import needs_chromium
from text_tables import command


def page_of(capsys, model):
    command(capsys, "explain", model, "--out", "page.html")
    return Path("page.html").read_text().replace("&#34;", '"')


def test_the_importances_are_scikit_learn_s():
    random = np.random.default_rng(0)
    x = random.normal(size=(1_600, 3))
    y = x @ [1.5, 0.7, 0] + random.logistic(size=1_600) > 0
    table, test = table_from_frame(x, y), np.arange(600, 1_600)
    own = from_estimator(LogisticRegression()).fit(table.x[:600], table.y[:600], table.task, 0)
    ours = importances([(own, test)], table, 100_000, 0)
    model = LogisticRegression().fit(x[:600], y[:600])
    theirs = permutation_importance(
        model, x[test], y[test], scoring="roc_auc", n_repeats=20, random_state=0
    )
    assert [each.column for each in ours] == ["x0", "x1", "x2"]
    assert [each.importance for each in ours] == pytest.approx(theirs.importances_mean, abs=0.012)
    assert [each.clear for each in ours] == [True, True, False]


def test_the_page_names_what_matters_and_how_the_probability_moves(model, capsys):
    page = page_of(capsys, model)
    assert 'It clearly leans on "weight" and "route".' in page and "shows a cause" in page
    assert "20 kg</text>" in page and "<script" not in page and "://" not in page
    loaded = load(model)
    x = loaded.read(model.with_name("train.csv")).x
    for place, values, found in main_effects(loaded):  # as on the real rows, not the stand-ins
        each = (np.where(np.arange(4) == place, value, x) for value in values)
        on_real_rows = [loaded.probabilities(rows).mean(axis=0) for rows in each]
        np.testing.assert_allclose(found, on_real_rows, atol=0.02)
    assert [each.place for each in main_effects(loaded)] == [0, 1]


def test_a_weight_in_kg_and_in_lb_is_one_thing_and_comes_first(capsys):
    frame = orders(300)
    frame["pounds"] = (2.2046 * frame["weight"].str.removesuffix(" kg").astype(float)).round()
    model = fitted(capsys, frame, "--classifier", "W-RF40")
    first, second, *_ = load(model).summary.importances
    assert {first.column, second.column} == {"weight", "pounds"} and first.twins == (second.column,)
    assert '"pounds" and "weight" stand in for one another' in page_of(capsys, model)


def test_among_300_columns_of_noise_the_one_that_matters_leads(capsys):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 301)).round(3)).add_prefix("c")
    frame["late"] = np.where(frame["c200"] + random.normal(0, 0.5, 60) > 0, "yes", "no")
    found = load(model := fitted(capsys, frame)).summary.importances
    assert found[0].column == "c200" and not any(each.clear for each in found[1:])
    assert "Of 301 columns, the 100" in page_of(capsys, model)


def test_noise_alone_cannot_tell_and_is_never_said_not_to_matter(capsys):
    page = page_of(capsys, fitted(capsys, orders(40, strength=0)))
    assert "cannot tell which columns matter" in page and "clearly leans" not in page
    assert "adds little" not in page


def test_a_model_of_too_few_rows_still_gets_its_page(capsys):
    frame = orders(4).drop(columns="order id").assign(late=["yes", "no", "no", "no"])
    assert "too few rows to hold any out" in page_of(capsys, fitted(capsys, frame))


def test_names_stay_text_and_the_page_of_a_user_stays(capsys):
    frame = orders(200).rename(columns={"route": "<img src=x>"}).replace("sea", "</svg><b>")
    page = page_of(capsys, model := fitted(capsys, frame))
    assert "<img" not in page and "</svg><b>" not in page and "&lt;/svg&gt;&lt;b&gt;" in page
    Path("page.html").write_text("mine")
    command(capsys, "explain", model, "--out", "page.html", status=1)
    assert Path("page.html").read_text() == "mine"


@pytest.mark.slow
@needs_chromium
def test_the_page_fits_a_phone_and_a_sheet_of_paper(capsys):
    from playwright.sync_api import sync_playwright

    page_of(capsys, fitted(capsys, orders(200).rename(columns={"route": "long_name_" * 9})))
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for width, media in (360, "screen"), (695, "print"):
            page = browser.new_page(viewport={"width": width, "height": 700})
            page.emulate_media(media=media)
            page.goto(Path("page.html").absolute().as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.slow
def test_a_study_keeps_each_leader_s_importances_with_its_scores(tmp_path):
    project = Project.create(
        tmp_path, classifiers=["FewFit", {"name": "mine", "estimator": "mine.py:Mine"}]
    )
    orders(200).drop(columns="chance").rename(columns={"late": "state"}).to_csv(
        "a.csv", index=False
    )
    project.config["protocol"]["sizes"] = [4, 64]
    project.run(target=None)
    table = pd.read_csv("results/tables/importance.csv")
    assert list(table.columns[:6]) == [
        "dataset",
        "classifier",
        "column",
        "importance",
        "low",
        "high",
    ]
    assert set(table.query("classifier == 'FewFit' and clear")["column"]) == {"weight", "route"}
    assert "Which columns matter" in project.read("results/report.html")
    (kept,) = tmp_path.glob("results/cache/scores/a/FewFit/*/refit-*")
    written = kept.stat().st_mtime_ns
    project.append("mine.py")
    assert project.trained(target=None) == ["a/mine"] and kept.stat().st_mtime_ns == written
