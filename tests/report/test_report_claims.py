"""What the page claims, on real scores: those of the baseline `wide`."""

import json
import re
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from claims import check_claims
from fewfit.analysis.store import read_scores, read_table, write_table
from fewfit.analysis.tables import write_tables
from fewfit.locations import RESOURCES
from fewfit.report.page.glance import glance
from fewfit.report.page.tables import qualities_grid
from fewfit.report.study.results import Results
from fewfit.report.study.savings import saving_sentences
from fewfit.study.config import parse_study
from simulated_results import Page, described, one_dataset

SETS = ["fertility", "appendicitis", "iris", "glass"]
OWN = "W-BN"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """As if W-BN had been trained here, beside the stored others."""
    folder, stored = tmp_path_factory.mktemp("wide"), RESOURCES / "baselines" / "wide" / "tables"
    real = json.loads((stored / "run.json").read_text())
    scores = pd.read_parquet(stored / "scores.parquet", filters=[("dataset", "in", SETS)])
    study = parse_study({"datasets": SETS, "protocol": real["study"]["protocol"]}, folder)
    names = [spec.name for spec in study.classifiers]
    record = {
        "format": 1,
        "study": asdict(study) | {"stored": [name for name in names if name != OWN]},
        "versions": real["versions"],
        "stored_versions": {"wide": real["versions"]},
        "complexity_units": real["complexity_units"],
        "datasets": {},
    }
    for spec in study.datasets:
        about = real["datasets"][spec.name]
        counts, sizes = about["class_counts"], scores["size"][scores["dataset"] == spec.name]
        about["classes"] = [f"class {place}" for place in range(len(counts))]
        about["train_counts"] = np.subtract(counts, about["test_counts"]).tolist()
        record["datasets"][spec.name] = described(spec, sorted({*sizes}), 5, about)
    (folder / "tables").mkdir()
    (folder / "tables" / "run.json").write_text(json.dumps(record))
    scores.assign(fit_seconds=0.1, predict_seconds=0.1).to_parquet(folder / "tables/scores.parquet")
    write_tables(folder)
    return folder


def test_every_claim_follows_from_the_tables(folder):
    results = Results(folder)
    assert check_claims(results) > 45
    best = results.rows("best", "appendicitis")
    assert (best["recommended"] & ~best["best"]).any()  # so the two had to be told apart


def test_a_claim_that_the_tables_do_not_bear_out_is_caught(tmp_path):
    results = Results(one_dataset(tmp_path))
    check_claims(results)  # it keeps the tables that it has read
    curves = read_table(tmp_path, "curves")
    write_table(tmp_path, "curves", curves.assign(mean=1 - curves["mean"]))
    with pytest.raises(AssertionError):
        check_claims(results)


def test_a_view_says_what_is_missed_whose_classifier_is_whose_and_what_favours_fewfit(folder):
    page = Page(folder)
    assert "may flatter it here" in " ".join(glance(Results(folder), "appendicitis").sentences)
    assert "The recommendation favours FewFit" in page.text
    assert (
        f"{OWN} yours: Bayes network" in page.text and "W-RF40 stored: random forest" in page.text
    )
    scores = read_scores(folder).query("dataset == 'appendicitis' and classifier == 'FewFit'")
    last = scores[scores["size"] == scores["size"].max()]
    assert f"{last['accuracy'].mean():.0%} of the rows are right" in page.text
    assert re.search(f'{1 - last["recall"].mean():.0%} of the "[^"]+" rows are missed', page.text)


def test_a_strategy_that_saves_nothing_needs_as_many_labels(tmp_path):
    curves = dict.fromkeys(["FewFit", "FewFit-Margin"], (0.9, 8))
    one_dataset(tmp_path, {"classifiers": [*curves]}, curves=curves, noise=0)
    assert "needs about as many labels" in saving_sentences(Results(tmp_path), "churn")[0]


def test_a_model_of_one_node_has_one_node(tmp_path):
    one_dataset(tmp_path, {"classifiers": ["W-RF40"]}, sizes=(2, 16))
    sizes = next(
        f for f in qualities_grid(Results(tmp_path), "churn").fields if f.heading == "Model size"
    )
    assert sizes.cells[0].text == "1 node"
