"""Forecasts and the labels that a target takes. tests/benchmarks/forecast.py backtests them."""

from dataclasses import asdict

import numpy as np
import pytest

from fake_scores import noisy, save, study
from fewfit.analysis.forecast import write_forecast
from fewfit.analysis.store import read_table
from fewfit.metrics.definitions import METRICS
from fewfit.specs import ClassifierSpec

SIZES = [4, 8, 16, 32, 64, 128, 256]
RISING = 1 - 0.6 * np.array(SIZES) ** -0.25  # 0.85 at 256 rows
FLAT = np.full(7, 0.8)
FALLING = [0.6, 0.7, 0.8, 0.9, 0.9, 0.75, 0.6]


def run(folder, means, sizes=SIZES, target=None, folds=10, repeats=5, noise=0.01, **options):
    scores, record = study({"d": noisy(means, folds, repeats, noise)}, sizes, **options)
    specs = [
        asdict(ClassifierSpec(name, linear=name == "line"))
        for name in scores["classifier"].unique()
    ]
    record["study"] |= {"target_score": target, "classifiers": specs}
    save(folder, scores, record)
    write_forecast(folder)
    return read_table(folder, "forecast"), read_table(folder, "labels_needed")


def test_measured_sizes_keep_their_means_and_larger_ones_follow(tmp_path):
    table, needed = run(tmp_path, [RISING])
    measured = table[table["kind"] == "measured"]
    assert list(measured["size"]) == SIZES
    assert list(measured["mean"]) == pytest.approx(RISING)
    assert measured["gain"].isna().all()
    assert {400, 800, 1600, 3200} <= set(table["size"])
    assert table["size"].max() == 3200
    assert needed.empty


def test_a_power_law_lies_inside_the_intervals(tmp_path):
    further = run(tmp_path, [RISING])[0].query("kind == 'extrapolated'")
    truth = 1 - 0.6 * further["size"] ** -0.25
    assert truth.between(further["low"], further["high"]).all()
    assert (truth - truth.iloc[0]).between(further["gain_low"], further["gain_high"]).all()
    assert (abs(further["mean"] - truth) < 0.025).all()
    assert list(further["gain"]) == pytest.approx(list(further["mean"] - further["mean"].iloc[0]))


def test_a_flat_curve_may_rise_again_but_less_than_a_rising_one(tmp_path):
    table = run(tmp_path, [FLAT, RISING - 0.05])[0].query("size == 1600").set_index("classifier")
    assert table.loc["A", "gain_low"] < 0.005
    assert table.loc["A", "gain_high"] > 0.02
    assert table.loc["A", "gain"] < table.loc["B", "gain"]


def test_a_large_table_whose_curve_has_levelled_off_is_promised_little(tmp_path):
    sizes, means = [256, 512, 1024, 2048, 4096], [0.835, 0.842, 0.844, 0.845, 0.845]
    table, _ = run(tmp_path, [means, means], sizes, rows=7000, names=["line", "forest"])
    assert table.query("size == 56000")["gain"].between(0, 0.01).all()
    assert table.query("size == 56000")["gain_high"].between(0.002, 0.025).all()


def test_a_linear_classifier_is_promised_less(tmp_path):
    table, _ = run(tmp_path, [RISING, RISING], noise=0, names=["line", "forest"])
    gains = table.query("size == 1600").set_index("classifier")["gain"]
    assert 0 < gains["line"] < gains["forest"]


def test_a_curve_at_chance_is_promised_little(tmp_path):
    row = run(tmp_path, [np.full(7, 0.5)])[0].query("size == 1600").squeeze()
    assert row["low"] <= 0.5
    assert row["gain_low"] <= 0 <= row["gain"] < 0.02


def test_error_mirrors_accuracy(tmp_path):
    up, up_needed = run(tmp_path, [RISING], target=0.88, noise=0, metrics=["accuracy"])
    down, down_needed = run(tmp_path, [1 - RISING], target=0.12, noise=0, metrics=["error"])
    np.testing.assert_allclose(up[["mean", "low", "high"]], 1 - down[["mean", "high", "low"]])
    gains = ["gain", "gain_low", "gain_high"]
    np.testing.assert_allclose(up[gains], down[gains], atol=1e-12)
    assert up_needed["size"].item() == down_needed["size"].item() > 256


def test_the_recommended_classifier_comes_first_though_others_score_higher(tmp_path):
    means = [RISING + 0.001 * lead for lead in (1, 4, 2, 3, 0)]
    table, _ = run(tmp_path, means, names=[*"ABCD", "FewFit"], metrics=["auc", "recall"])
    listed = table[["classifier", "metric", "recommended"]].drop_duplicates().to_numpy().tolist()
    assert listed == [["FewFit", "auc", True], ["B", "auc", False], ["D", "auc", False]]


@pytest.mark.parametrize(
    ("means", "target", "status", "size"),
    [
        (RISING, (RISING[3] + RISING[4]) / 2, "measured", 46),  # 32 times the root of 2
        (RISING, RISING[4], "measured", 64),
        (RISING, 0.5, "measured", 4),
        ([0.5, 0.9, 0.6, 0.7, 0.8, 0.82, 0.84], 0.7, "measured", 32),
        (FLAT, 0.995, "out of reach", None),
        (FALLING, 0.85, "too irregular", None),
    ],
)
def test_labels_needed(tmp_path, means, target, status, size):
    row = run(tmp_path, [means], target=target)[1].squeeze()
    assert row["status"] == status
    assert row["size"] == size if size else np.isnan(row["size"])


def test_labels_needed_agree_with_the_forecast(tmp_path):
    row = run(tmp_path, [RISING])[0].query("size == 1600").squeeze()
    for score, size in (("mean", "size"), ("high", "size_low")):
        needed = run(tmp_path, [RISING], target=row[score])[1].squeeze()
        assert needed[size] == pytest.approx(1600, abs=2)
        assert needed["status"] == {"mean": "extrapolated", "high": "unlikely"}[score]


def test_curves_that_cannot_be_extended_say_why(tmp_path):
    def statuses(*arguments):
        table, _ = run(tmp_path, *arguments)
        return table.query("kind == 'extrapolated'").set_index("size")["status"]

    assert set(statuses([FALLING])) == {"too irregular"}
    assert set(statuses([[0.7, 0.8]], [128, 256])) == {"too short"}
    cut_short = statuses([RISING[:4]], SIZES[:4])
    assert list(cut_short[[64, 800, 1200]]) == ["ok", "ok", "too far"]


@pytest.mark.parametrize("seed", range(21))
def test_any_curve_gives_ordered_values_in_range(tmp_path, seed):
    random = np.random.default_rng(seed)
    name = [name for name, metric in METRICS.items() if metric.can_lead][seed % 7]
    sizes = sorted(random.choice(np.arange(2, 200), random.integers(1, 6), replace=False).tolist())
    worst = METRICS[name].worst_for(classes := int(random.integers(2, 5)))
    bounds = sorted([METRICS[name].perfect, worst])
    means = [random.uniform(*bounds, len(sizes)), *np.outer(bounds, np.ones(len(sizes)))]
    design = {"folds": 1, "repeats": 1, "resampling": "holdout"} if seed % 2 else {}
    table, needed = run(
        tmp_path, means, sizes, 0.4, noise=0, metrics=[name], classes=classes, **design
    )
    for low, middle, high in (("low", "mean", "high"), ("gain_low", "gain", "gain_high")):
        rows = table if low == "low" else table[table["size"] >= 400]
        assert rows[middle].between(rows[low] - 1e-12, rows[high] + 1e-12).all()
    assert table[["low", "high"]].stack().between(bounds[0], bounds[1] + 1e-12).all()
    assert not table.duplicated(["classifier", "size"]).any()
    assert not (needed["size_low"] > needed["size"]).any()
    assert not (needed["size"] > needed["size_high"]).any()


@pytest.mark.parametrize(
    ("target", "verdict"), [(0.7, "reached"), (0.79, "cannot tell yet"), (0.9, "not reached")]
)
def test_only_the_band_can_say_that_a_target_is_reached(tmp_path, target, verdict):
    assert run(tmp_path, [FLAT], target=target)[1]["verdict"].tolist() == [verdict]


@pytest.mark.parametrize(
    ("groups", "each", "verdict"),
    [(200, 1, "reached"), (20, 20, "cannot tell yet"), (8, 1, "cannot tell yet")],
)
def test_a_verdict_counts_groups(tmp_path, groups, each, verdict):
    scores, record = study({"d": noisy([np.ones(7)], noise=0)}, SIZES)
    record["study"] |= {"target_score": 0.95, "classifiers": [asdict(ClassifierSpec("A"))]}
    record["datasets"]["d"] |= {"groups": groups, "rows_per_case": each}
    save(tmp_path, scores, record)
    write_forecast(tmp_path)
    assert read_table(tmp_path, "labels_needed")["verdict"].tolist() == [verdict]
