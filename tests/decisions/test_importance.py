"""Which columns matter: in a model, on its page, and in a study."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

import fewfit
from decision_tables import fitted, orders
from fewfit.classifiers.build import from_estimator
from fewfit.datasets.from_frame import table_from_frame
from fewfit.explaining.importance import importances
from fewfit.explaining.words import telling_words
from fewfit.models.archive import load
from fewfit.models.model import HeldOut
from fewfit.report.confusion import confusion_grid
from fewfit.report.model.mistakes import thresholds_section
from fewfit.report.wording import scale_of
from project import Project
from related_rows import words
from simulated_results import Text
from support import SAMPLES, needs_shared
from text_tables import command


def page_of(capsys, model):
    command(capsys, "explain", model, "--out", "page.html")
    return read_page("page.html")


def read_page(path):
    return " ".join(Text(Path(path).read_text()).text.split())


def explained(frame, **keys):
    model = fewfit.fit(frame, target="late", **keys)
    return model, read_page(model.explain("page.html"))


def drawn(random, chances):
    return np.where(random.random(len(chances)) < chances, "yes", "no")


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


def test_the_page_names_what_matters_and_its_bars_are_of_the_real_rows(model, capsys):
    page, html = page_of(capsys, model), Path("page.html").read_text()
    assert 'It clearly leans on "weight" and "route"' in page and "shows a cause" in page
    assert 'The chance of "yes" rises where "weight" is high, and where "route" is "sea".' in page
    assert "<script" not in html and "://" not in html
    loaded, frame = fewfit.load(model), pd.read_csv(model.with_name("train.csv"))
    said, kilos = loaded.decide(frame)["probability_yes"], frame["weight"].str[:-3].astype(float)
    for each in loaded.summary.effects:
        rows = frame["route"] == each.value
        if each.column == "weight":
            over, up_to = (
                re.findall(rf"{word} ([\d.]+) kg", each.value) for word in ("over", "up to")
            )
            rows = (kilos > float([*over, "-inf"][0])) & (kilos <= float([*up_to, "inf"][0]))
        late = frame["late"][rows] == "yes"
        assert (each.rows, each.seen) == (rows.sum(), pytest.approx(late.mean()))
        assert each.said == pytest.approx(said[rows].mean(), abs=0.005)
        ends = binomtest(int(late.sum()), len(late)).proportion_ci(method="wilson")
        assert (each.low, each.high) == pytest.approx(tuple(ends), abs=1e-4)
    assert len(loaded.summary.effects) == 5 + 3


def test_the_first_screen_says_what_is_missed_and_each_threshold_has_intervals(loaded):
    page, counts = read_page(loaded.explain("page.html")), loaded.summary.confusion
    own = counts[loaded.positive]
    first = page.partition("Which columns matter")[0]
    assert f"{counts.trace() / counts.sum():.0%} of the rows are right" in first
    assert f'{1 - own[loaded.positive] / own.sum():.0%} of the "yes" rows are missed' in first
    scores, is_positive = loaded.held_out
    for threshold, _, _, precision in thresholds_section(loaded).pieces[1].pieces[1].rows:
        hits = is_positive[scores >= float(threshold.text)]
        low = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson").low
        assert f"({100 * low:.0f} to " in precision.text


@needs_shared
def test_300_rows_of_telco_name_the_contract_and_the_tenure():
    frame = pd.read_csv(SAMPLES / "telco-churn.csv", nrows=300).rename(columns={"Churn": "late"})
    _, page = explained(frame)
    assert '"Contract" is "Month-to-month"' in page and '"tenure" is low' in page


def test_the_values_that_matter_are_shown_however_many_others_are_commoner():
    random = np.random.default_rng(0)
    city = random.choice(24, 1_200, p=np.repeat([2, 1], 12) / 36)
    income = np.where(random.random(1_200) < 0.2, np.nan, random.uniform(1e6, 9e6, 1_200).round())
    flag = random.integers(2, size=1_200)
    late = drawn(random, 0.05 + 0.5 * (city > 20) + 0.3 * np.isnan(income) + 0.15 * flag)
    cities = [f"city {chr(65 + each)}" for each in city]
    model, page = explained(
        pd.DataFrame({"city": cities, "income": income, "flag": flag, "late": late})
    )
    raised = {(each.column, each.value) for each in model.summary.effects if each.way > 0}
    assert raised == {*(("city", f"city {each}") for each in "VWX"), ("income", ""), ("flag", "1")}
    assert '"income" is empty' in page and "(14 other values)" in page
    assert ",000" in page and "e+0" not in page


def test_with_many_classes_those_that_are_missed_most_come_first():
    counts = np.diag(np.arange(11, 0, -1)) + np.eye(11, k=-1, dtype=int)
    rows = confusion_grid([*"abcdefghijk"], counts).rows
    assert [cell.text for cell in rows[0]] == ['"k"', "2", "1", '"j" (1)']
    assert [cell.text for cell in rows[-1]] == ['"a"', "11", "11", "–"]


def test_dates_stay_within_the_data_and_a_test_forward_in_time_is_called_that():
    random, day = np.random.default_rng(0), pd.Timestamp("2024-01-01")
    days = random.integers(300, size=300)
    frame = pd.DataFrame({"row": range(300), "due": day + pd.to_timedelta(days, "D")})
    _, page = explained(frame.assign(late=drawn(random, days / 300)), time="row")
    assert '"due" is late' in page and "Tested forward in time" in page
    dates = re.findall(r"(?:fter|p to) (\d{4}-\d\d-\d\d)", page)
    assert dates and "2024-01-01" < min(dates) < max(dates) < "2024-10-27"


def test_each_class_has_its_words_and_one_colour_and_a_word_of_four_rows_is_private():
    random = np.random.default_rng(0)
    signs, filler = {"a": "parcel", "ب": "invoice", "c": "password"}, words(60, random)
    late = random.choice([*signs], 240)
    texts = [f"do a {signs[each]} {' '.join(random.choice(filler, 6))}" for each in late]
    for row in np.flatnonzero(late == "a")[:4]:
        texts[row] += " zebulon"
    model, page = explained(pd.DataFrame({"note": texts, "late": late}), text="note")
    found = {model.classes[each.label]: each.value for each in model.summary.effects[::-1]}
    assert found == signs and "zebulon" not in page and '"do"' not in page
    html = Path("page.html").read_text()
    for place, name in enumerate(model.classes):
        rows = re.findall(rf"<tr><th[^>]*>(?:<i[^>]*></i>)?(?:<bdi>)?(?:&#34;)?{name}[<&].*", html)
        assert len(rows) > 2 and set(re.findall(r"--colour-(\d)", " ".join(rows))) == {str(place)}
    assert "ب" not in re.sub("<bdi>.*?</bdi>", "", html)


def test_a_word_that_means_nothing_alone_is_no_reason():
    def judge(rows, texts):
        return np.array([2.0 * ("do" in text.split()) + ("refund" in text) for text in texts])

    assert telling_words(["do a refund", "do a thing"], judge) == [["refund"], []]


def test_no_score_is_rounded_up_to_a_perfect_one():
    assert [scale_of("auc").score(each) for each in (0.9994, 0.9996, 1)] == [
        "99.9%",
        ">99.9%",
        "100.0%",
    ]


def test_chosen_labels_give_a_confusion_table_that_is_near_the_truth(tmp_path):
    frame = orders(900, strength=2).drop(columns="chance")
    frame["late"] = frame["late"].mask(frame["price"] > 58, "lost")
    job = fewfit.LabellingJob("labels", frame.drop(columns="late"), target="late")
    for _ in range(3):
        job.record(frame["late"][job.ask(50).index])
    model = job.fit()
    true = pd.crosstab(frame["late"], model.decide(frame)["predicted"], normalize=True)
    true = true.loc[[*model.classes], [*model.classes]]
    np.testing.assert_allclose(model.summary.expected_confusion, true, atol=0.05)
    assert "as estimated for the whole table" in read_page(model.explain("page.html"))


def test_a_model_that_has_no_score_says_so_first(loaded):
    summary = loaded.summary._replace(scores=(), confusion=None, importances=(), effects=())
    summary = summary._replace(track_record=None)
    bare = replace(
        loaded, rows=0, summary=summary, held_out=HeldOut(np.empty(0), np.empty(0, bool))
    )
    page = read_page(bare.explain("page.html"))
    assert "There is no score yet" in page and "%" not in page and "too few" not in page


def test_a_weight_in_kg_and_in_lb_is_one_thing_and_comes_first(capsys):
    frame = orders(300)
    frame["pounds"] = (2.2046 * frame["weight"].str.removesuffix(" kg").astype(float)).round()
    model = fitted(capsys, frame, "--classifier", "W-RF40")
    first, second, *_ = load(model).summary.importances
    assert {first.column, second.column} == {"weight", "pounds"} and first.twins == (second.column,)
    assert f"{first.column} with {second.column}" in page_of(capsys, model)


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
    page_of(capsys, model := fitted(capsys, frame))
    page = Path("page.html").read_text()
    assert "<img" not in page and "</svg><b>" not in page and "&lt;/svg&gt;&lt;b&gt;" in page
    Path("page.html").write_text("mine")
    command(capsys, "explain", model, "--out", "page.html", status=1)
    assert Path("page.html").read_text() == "mine"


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
    (said,) = fewfit.fit("a.csv", target="state").parts()["What it leans on"][1:-1]
    assert said in read_page("results/report.html")
    (kept,) = tmp_path.glob("results/cache/scores/a/FewFit/*/refit-*")
    written = kept.stat().st_mtime_ns
    project.append("mine.py")
    assert project.trained(target=None) == ["a/mine"] and kept.stat().st_mtime_ns == written
