"""Whole prequential studies, from the command to the page."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from fewfit.analysis.store import read_table
from project import fewfit, read_scores, write_table
from simulated_results import Text

pytestmark = pytest.mark.slow
STUDY = {
    "datasets": [
        {"name": "drifting", "path": "drifting.csv", "target": "state", "time": "day"},
        {"name": "still", "path": "still.csv", "target": "state"},
    ],
    "classifiers": ["FewFit-Stream", "NB-Incremental", "Last-Label"],
    "protocol": {"resampling": "prequential", "folds": 3, "repeats": 2, "delay": 1},
    "metrics": ["auc", "log_loss"],
    "target_score": 0.7,
}


def run(folder, study, *flags):
    (folder / "mine.yaml").write_text(yaml.safe_dump(study))
    return fewfit("run", "--configfile", "mine.yaml", *flags, cwd=folder).stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The stream's classes swap at row 400, its first 20 rows are alike, and its file is mixed."""
    folder, random = tmp_path_factory.mktemp("streams"), np.random.default_rng(0)
    ill, day = (random.random(800) < 0.4) & (np.arange(800) > 20), np.arange(800)
    dose = random.normal(size=800) + 3 * (ill != (day >= 400))
    frame = pd.DataFrame({"day": day, "dose": dose, "state": np.where(ill, "ill", "well")})
    frame.sample(frac=1, random_state=0).to_csv(folder / "drifting.csv", index=False)
    write_table(folder / "still.csv", rows=120)
    run(folder, STUDY)
    return folder


def test_the_tables_show_the_drift_and_withhold_what_one_run_cannot_tell(folder):
    results = folder / "results"
    periods = read_table(results, "timeline").query("first_row > 450 and last_row < 700")
    after = periods.groupby("classifier")["accuracy"].mean()
    assert after["FewFit-Stream"] > 0.85 and after["NB-Incremental"] < 0.4
    whole = read_table(results, "overall").query("classifier == 'Last-Label'")
    assert len(whole) == 2 and np.allclose(whole["accuracy"], whole["last_label"])
    curves = read_table(results, "curves").query("metric == 'auc'").set_index("dataset")
    assert curves.loc["drifting", "size"].min() == 16 and curves.loc["still", "size"].min() == 2
    assert curves.loc["drifting", "low"].isna().all() and curves.loc["still", "low"].notna().all()
    assert set(read_table(results, "comparisons")["dataset"].dropna()) == {"still"}
    assert read_table(results, "alc")["alc"].notna().all()
    assert "zliobaite2015" in (results / "tables/readable/references.bib").read_text()


def test_the_page_is_made_again_from_the_tables_alone(folder, tmp_path):
    shutil.copytree(folder / "results/tables", tmp_path / "results/tables")
    fewfit("report", cwd=tmp_path)
    for name in "report.html", "figures/timeline/drifting.png":
        assert (tmp_path / "results" / name).read_bytes() == (
            folder / "results" / name
        ).read_bytes()
    refused = fewfit("fit", "--dataset", "drifting", cwd=folder, check=False)
    assert refused.returncode == 1 and "through fewfit.stream" in refused.stdout


def test_a_baseline_and_jobs_by_fold_give_the_same_numbers(folder):
    twin = {"name": "twin", "base": "NB-Incremental"}
    changes = {"classifiers": [twin], "baselines": ["results"], "batch": "split", "results": "more"}
    run(folder, STUDY | changes)
    tables = (
        read_scores(folder / "more"),
        *(read_table(folder / "more", n) for n in ("overall", "timeline")),
    )
    for table in tables:
        ours, stored = (table[table["classifier"] == name] for name in ("twin", "NB-Incremental"))
        np.testing.assert_allclose(ours["log_loss"], stored["log_loss"])


def test_the_page_says_when_the_stream_changed_and_who_does_best_since(folder):
    page = Text((folder / "results/report.html").read_text())
    (day,) = set(re.findall(r"The stream changed around day (\d+)", page.text))
    assert abs(int(day) - 400) < 10 and f"changed: day {day}" in page.text
    periods = read_table(folder / "results", "timeline").query(f"first_row > {day}")
    periods = periods.assign(rows=periods["last_row"] - periods["first_row"] + 1)
    since = {
        name: np.average(own["accuracy"], weights=own["rows"])
        for name, own in periods.groupby("classifier")
    }
    best = max(since, key=since.get)
    assert f"Since the change, {best} is right most often: {since[best]:.1%}" in page.text
    assert "nan" not in page.text.lower().split()


def test_a_river_pipeline_on_a_stream_that_ends_in_one_class(tmp_path):
    pytest.importorskip("river")
    (tmp_path / "mine.py").write_text(
        "from river import linear_model, preprocessing\n"
        "def pipe(): return preprocessing.StandardScaler() | linear_model.LogisticRegression()\n"
    )
    day = np.arange(600)
    ill = (day % 4 == 0) & (day < 128)
    dose = np.random.default_rng(0).normal(size=600) + 2 * ill
    pd.DataFrame({"day": day, "dose": dose, "state": ill}).to_csv(
        tmp_path / "drifting.csv", index=False
    )
    study = {
        "datasets": STUDY["datasets"][:1],
        "protocol": {"resampling": "prequential", "max_size": 128},
    }
    study["classifiers"] = ["Last-Label", {"name": "pipe", "estimator": "mine.py:pipe"}]
    said = " ".join(run(tmp_path, study).split())
    assert "On rows 65 to 128, no other learner has a better AUC" in said
    assert "From 128 labels on, all the rows have one class" in said
    assert f"the commonest class {1 - ill[2:256].mean():.1%}" in said


def test_turning_a_study_into_a_stream_names_the_protocol_as_the_only_change(tmp_path):
    write_table(tmp_path / "still.csv", rows=120)
    study = {"datasets": STUDY["datasets"][1:], "classifiers": ["W-VFI"]}
    run(tmp_path, study | {"protocol": {"folds": 2, "repeats": 1}})
    study["protocol"] = {"resampling": "prequential", "folds": 2}
    said = run(tmp_path, study, "--", "gather")
    causes = [line for line in said.splitlines() if line.startswith("Since the last run")]
    assert causes == ["Since the last run: protocol: settings changed."]
