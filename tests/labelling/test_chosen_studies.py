"""Whole studies: of query strategies, and of a table whose labels were chosen."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from fewfit.analysis.grid import Design, Grid
from fewfit.analysis.savings import savings_table
from fewfit.analysis.uncertainty import band, difference_errors
from fewfit.specs import ClassifierSpec
from labelling_job import Job, patients
from project import Project, fewfit

FIRST = """
class Mine:
    def query(self, candidates, batch_size):
        return candidates[:batch_size]
"""


def test_savings_are_read_sideways_off_the_curves():
    sizes = np.array([8, 16, 32, 64])
    curves = np.array([[0.6, 0.7, 0.8, 0.9], [0.7, 0.8, 0.8, 0.85], [0.65, 0.75, 0.85, 0.95]])
    counts = np.full((5, 2), 500)
    design = Design("kfold", np.array([2500, 2500]), 1, 4 * counts, counts)
    values = np.broadcast_to(curves[:, :, None, None], (3, 4, 5, 2))
    grid = Grid("d", "auc", ["plain", "early", "other"], sizes, values, design)
    specs = [
        ClassifierSpec("plain", "blend"),
        ClassifierSpec("early", "blend", query="margin"),
        ClassifierSpec("other", "forest", query="margin"),  # it has no twin with random draws
    ]
    table = savings_table([grid], specs)
    assert set(table["classifier"]) == {"early"} and set(table["baseline"]) == {"plain"}
    assert table["labels"].tolist() == [8, 8, 16, pd.NA]


@pytest.mark.parametrize("folds", [1, 5])
def test_draws_that_overlap_widen_only_their_own_band_and_tests(folds):
    values = np.random.default_rng(0).normal(0.7, 0.05, (1, 2, folds, 3)).repeat(4, axis=0)
    values[0] = values[0, :, ::-1, ::-1]
    counts, sizes = np.full((folds, 2), 50), np.array([4, 40])
    shares = {"as random": [0.01, 0.1], "alike": [0.5, 0.5]}
    chosen = {name: {"within": each, "across": each} for name, each in shares.items()}
    design = Design("kfold", np.array([250, 250]), 1, 4 * counts, counts, chosen_draws=chosen)
    grid = Grid("d", "auc", ["rival", "plain", *shares], sizes, values, design)
    gaps = difference_errors(grid, np.arange(1, 4), np.zeros(3, int))
    for plain, as_random, alike in band(grid).error[1:], gaps:
        np.testing.assert_allclose(as_random, plain)
        assert (alike > 1.05 * plain).all()


@pytest.mark.slow
def test_a_strategy_is_one_more_classifier(tmp_path):
    mine = {"name": "mine", "base": "FewFit", "query": "first.py:Mine"}
    project = Project.create(tmp_path, classifiers=["FewFit", "FewFit-Active", mine])
    (tmp_path / "first.py").write_text(FIRST)
    assert len(project.trained(target=None)) == 3
    assert "random labels" in project.output
    assert "Chosen labels that do the work" in project.read("results/report.html")
    whole = project.scores()
    auc = whole.groupby("classifier")["auc"].agg(list)
    assert auc["mine"] == auc["FewFit"] != auc["FewFit-Active"]
    found = pd.read_csv(tmp_path / "results/tables/found.csv").groupby("classifier").last()
    assert found["found"]["mine"] == pytest.approx(found["at_random"]["mine"], rel=0.3)
    most = pd.read_csv(tmp_path / "results/tables/found.csv").query("size == 4")["found"].max()
    assert f"finds {most:.0%} of the" in project.read("results/report.html")
    # The leaders are refitted on the rows that they chose.
    confusion = pd.read_csv(tmp_path / "results/tables/confusion.csv").query("actual == predicted")
    right = confusion.groupby(["classifier", "size"])["share"].sum()
    np.testing.assert_allclose(
        right, whole.groupby(["classifier", "size"])["accuracy"].mean(), atol=1e-5
    )

    project.edit("first.py", "[:batch_size]", "[-batch_size:]")
    assert project.trained() == ["a/mine"]
    project.config |= {"classifiers": ["FewFit-Active"], "batch": "split", "results": "apart"}
    project.run()
    assert list(project.scores()["auc"]) == auc["FewFit-Active"]


@pytest.mark.slow
def test_the_answer_of_a_study_allows_for_chosen_rows(tmp_path, capsys):
    job = Job(tmp_path, capsys, patients(1000))
    for _ in range(5):
        job.save(job.next("--count", 20))
    last = job.next()
    flags = "--target state --labels labels --classifiers FewFit --repeats 2 --target-score 0.55"
    said = " ".join(fewfit("run", "table.csv", *flags.split(), cwd=tmp_path).stdout.split())
    estimate = pd.read_csv(tmp_path / "results/tables/estimates.csv").iloc[0]
    assert estimate["mean"] == pd.read_csv(job.labels / "progress.csv")["mean"].iloc[-1]
    curve = pd.read_csv(tmp_path / "results/tables/curves.csv")["mean"]
    assert estimate["mean"] > curve.iloc[-1]  # which is measured on the hard rows
    assert job.command("fit", "--out", tmp_path / "model.fewfit") == 0
    fewfit("predict", "model.fewfit", "table.csv", cwd=tmp_path)
    chances = pd.read_csv(tmp_path / "table-predictions.csv")["probability_ill"]
    assert estimate["low"] < roc_auc_score(job.frame["state"] == "ill", chances) < estimate["high"]
    assert f"On the 900 unlabelled rows, its AUC is about {estimate['mean']:.1%}" in said
    assert "You can stop" in said and "random sample" not in said

    job.save(last)
    assert "round-006.csv has changed" in fewfit("fit", cwd=tmp_path).stdout
    fewfit("run", "--configfile", "results/study.yaml", cwd=tmp_path)
    assert pd.read_csv(tmp_path / "results/tables/estimates.csv")["labels"][0] == 120
