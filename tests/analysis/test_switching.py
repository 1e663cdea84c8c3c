"""The best early and late pair, and the honesty of its gain."""

import numpy as np
import pytest

from fake_scores import noisy, save, study
from fewfit.analysis.grid import grids
from fewfit.analysis.store import read_table
from fewfit.analysis.switching import best_switch, write_switches

SIZES = [2, 4, 8, 16, 32]
EARLY = [0.70, 0.74, 0.76, 0.77, 0.78]
LATE = [0.52, 0.60, 0.70, 0.85, 0.94]
MIDDLING = [0.60, 0.65, 0.72, 0.76, 0.80]


def switches(folder, values, sizes=SIZES, names="ABC", declared=(), **options):
    scores, record = study({"d": values}, sizes, list(names[: len(values)]), **options)
    specs = [{"name": name, "early": {"name": "A"} if name in declared else None} for name in names]
    record["study"]["classifiers"] = specs
    save(folder, scores, record)
    write_switches(folder)
    return read_table(folder, "switches")


@pytest.mark.parametrize("metric", ["auc", "error"])
def test_crossing_curves_switch_where_they_cross(tmp_path, metric):
    def in_metric(scores):
        return scores if metric == "auc" else 1 - scores

    values = in_metric(noisy([MIDDLING, LATE, EARLY], noise=0.005))
    row = switches(tmp_path, values, metrics=[metric, "recall"]).squeeze()
    assert list(row[["early", "late", "switch_after", "single"]]) == ["C", "B", 8, "C"]
    assert row["single_score"] == pytest.approx(in_metric((0.35 + 0.74 + 0.76 + 0.77 + 0.39) / 4))
    assert row["switch_score"] == pytest.approx(in_metric((0.35 + 0.74 + 0.76 + 0.85 + 0.47) / 4))
    assert 0 < row["low"] < row["gain"] == pytest.approx(0.04)
    assert (row["agreement"], row["status"]) == (1, "gain")


def test_no_pair_gains_on_a_classifier_that_always_leads(tmp_path):
    row = switches(tmp_path, noisy([EARLY, np.add(EARLY, 0.1)], noise=0.005)).squeeze()
    assert (row["single"], row["status"]) == ("B", "no clear gain")
    assert row["gain"] == pytest.approx(-0.1 / 8, abs=0.003)  # A gets only an end of the axis


def test_a_gain_in_one_fold_alone_is_not_counted(tmp_path):
    values = np.full((2, 5, 10, 2), 0.7)
    values[1] -= 0.01
    values[1, :2, 0] = 1
    values[1, 2:] -= 0.1
    row = switches(tmp_path, values).squeeze()
    assert (row["early"], row["switch_after"]) == ("B", 4)
    assert row["gain"] < 0.3 * 1.5 / 4 / 10 - 0.005  # what fold 0 would add if it had a vote


def test_pure_noise_gains_nothing():
    scores, record = study({"d": np.zeros((8, 5, 10, 2))}, SIZES)
    grid, random = next(grids(scores, record)), np.random.default_rng(0)
    honest, naive = [], []
    for _ in range(150):
        grid.values[:] = 0.7 + 0.08 * random.normal(size=grid.values.shape)
        row = best_switch(grid)
        honest.append(row)
        early, late, single = (
            grid.means[ord(row[key]) - 65] for key in ("early", "late", "single")
        )
        joined = np.where(np.less_equal(SIZES, row["switch_after"]), early, late)
        naive.append(np.trapezoid(joined - single) / 4)
    assert np.mean(naive) > 0.004
    assert abs(np.mean([row["gain"] for row in honest])) < 0.0015
    assert np.mean([row["status"] == "gain" for row in honest]) <= 0.05


def test_one_fold_names_a_pair_but_claims_no_gain(tmp_path):
    row = switches(tmp_path, noisy([LATE, EARLY], folds=1), resampling="holdout").squeeze()
    assert list(row[["early", "late", "switch_after", "status"]]) == ["B", "A", 8, "one fold"]
    assert row[["gain", "low", "high", "switch_score"]].isna().all()


@pytest.mark.parametrize(
    ("means", "sizes", "status"),
    [([EARLY], SIZES, "one classifier"), ([[0.8], [0.7]], [8], "one size")],
)
def test_nothing_to_switch_between(tmp_path, means, sizes, status):
    row = switches(tmp_path, noisy(means), sizes, names=["007", "B"]).squeeze()
    assert (row["single"], row["status"]) == ("007", status)
    assert row[["early", "late", "switch_after", "gain"]].isna().all()


def test_a_declared_switch_is_no_candidate(tmp_path):
    values = noisy([EARLY, LATE, np.maximum(EARLY, LATE) + 0.01], noise=0.005)
    row = switches(tmp_path, values, declared=["C"]).squeeze()
    assert list(row[["early", "late", "single", "status"]]) == ["A", "B", "A", "gain"]
