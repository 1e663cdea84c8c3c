"""The tables that are made from the scores, against values worked out by hand or with SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fake_scores import noisy, save, study
from fewfit.analysis.curves import learning_curves
from fewfit.analysis.store import read_table
from fewfit.analysis.tables import make_tables, write_tables
from fewfit.errors import InputError
from fewfit.metrics.definitions import METRICS


def tables(means, sizes, **options):
    return make_tables(*study({"d": noisy(means)}, sizes, **options))


def test_alc_and_the_criterion_by_hand():
    row = tables([[0.4, 0.7, 0.9]], [2, 16, 256])["alc"].iloc[0]
    assert row["alc"] == pytest.approx(((3 * 0.55 + 4 * 0.8) / 7 - 0.5) / 0.5)
    assert (row["at_64"], row["final"]) == pytest.approx((0.8, 0.9))
    assert row["alc_64"] == pytest.approx(((3 * 0.55 + 2 * 0.75) / 5 - 0.5) / 0.5)
    assert row["criterion"] == pytest.approx((row["alc_64"] + 0.9) / 2)


def test_alc_of_a_loss_rises_towards_perfect_and_stops_at_chance():
    means = [[0.9, 0.3, 0.1], [0.9, 0.8, 0.7]]
    areas = tables(means, [4, 16, 64], metrics=["error"])["alc"]
    assert areas["alc"].tolist() == pytest.approx([0 / 4 + 0.4 / 2 + 0.8 / 4, 0])
    assert areas["rank"].tolist() == [1, 2]
    assert areas["criterion"][0] == pytest.approx((0.4 + 0.9) / 2)


@pytest.mark.parametrize(
    ("sizes", "empty"),
    [
        ([2, 32], {"alc_64", "at_64", "criterion", "rank_64"}),
        ([100, 200], {"alc_64", "at_64", "criterion", "rank_64"}),
        ([64, 200], {"alc_64", "criterion", "rank_64"}),
        ([64], {"alc", "alc_64", "criterion", "rank_64"}),
    ],
)
def test_what_is_out_of_range_is_empty(sizes, empty):
    areas = tables(np.outer([0.6, 0.7], np.ones(len(sizes))), sizes)["alc"]
    assert set(areas.columns[areas.isna().any()]) == empty
    assert areas["rank"].tolist() == [2, 1]


@pytest.fixture(scope="module")
def seven():
    """Seven data sets; the last stops short of 64 rows."""
    random = np.random.default_rng(0)
    sizes = {f"d{i}": [4, 16, 64] if i < 6 else [4, 16] for i in range(7)}
    values = {
        name: noisy(random.uniform(0.6, 0.8, (3, len(own))), seed=int(name[1]))
        for name, own in sizes.items()
    }
    scores, record = study(values, sizes, ["NA", "007", "-x"], metrics=["auc", "brier"])
    scores.loc[(scores["classifier"] == "007") & (scores["repeat"] == 0), "status"] = "one class"
    return values, scores, record, make_tables(scores, record)


def test_the_files_hold_the_tables(seven, tmp_path):
    _, scores, record, made = seven
    save(tmp_path, scores, record)
    write_tables(tmp_path)
    for name, table in made.items():
        expected = table.astype({"size": float}) if name == "comparisons" else table
        pd.testing.assert_frame_equal(read_table(tmp_path, name), expected, check_dtype=False)
    pd.testing.assert_frame_equal(learning_curves(scores, record), made["curves"])


def test_curves_summary_and_qualities_are_means_of_the_scores(seven):
    values, scores, _, made = seven
    expected = scores.groupby(["dataset", "classifier", "size"], sort=False)["auc"]
    curves, traits = made["curves"].query("metric == 'auc'"), made["qualities"]
    np.testing.assert_allclose(curves[["mean", "std"]], expected.agg(["mean", "std"]))
    assert traits["low_quantile"][0] == pytest.approx(np.quantile(values["d0"][0, 0], 0.1))
    assert traits.iloc[3, -4:].tolist() == pytest.approx([3, 0.2, 0.1, 0.2])

    summary = made["summary"].query("metric == 'auc'")
    areas = made["alc"].query("metric == 'auc'")["alc"].to_numpy().reshape(7, 3)
    at_64 = [values[f"d{i}"][:, 2].mean(axis=(1, 2)) for i in range(6)]
    assert summary["classifier"].tolist() == ["NA", "007", "-x"]
    assert summary["refused"].tolist() == pytest.approx([0, 0.2, 0])
    np.testing.assert_allclose(summary["mean_rank"], stats.rankdata(-areas, axis=1).mean(axis=0))
    np.testing.assert_allclose(summary["at_64"], np.mean(at_64, axis=0))
    assert made["friedman"]["p_value"][0] == pytest.approx(stats.friedmanchisquare(*areas.T).pvalue)


def test_comparisons_pair_the_folds_and_then_the_data_sets(seven):
    values, _, _, made = seven
    rows = made["comparisons"].query("metric == 'auc' and first == 'NA' and second == '-x'")
    gaps = {name: (array[0] - array[2]).mean(axis=2) for name, array in values.items()}

    within = rows.query("dataset == 'd1' and size == 16").set_index("test")
    plain = stats.ttest_1samp(gaps["d1"][1], 0)
    assert within["p_value"]["wilcoxon"] == pytest.approx(stats.wilcoxon(gaps["d1"][1]).pvalue)
    assert within["difference"]["student"] == pytest.approx(gaps["d1"][1].mean())
    assert within["p_value"]["student"] > plain.pvalue

    across = rows[rows["dataset"].isna()].query("size == 64").set_index("test")
    by_dataset = [gaps[f"d{i}"][2].mean() for i in range(6)]
    assert across["p_value"]["student"] == pytest.approx(stats.ttest_1samp(by_dataset, 0).pvalue)
    assert across["p_value"]["wilcoxon"] == pytest.approx(stats.wilcoxon(by_dataset).pvalue)


def test_holm_covers_the_pairs_of_one_table_cell(seven):
    keys = ["dataset", "metric", "size", "test"]
    least = seven[3]["comparisons"].groupby(keys, dropna=False)[["p_value", "p_adjusted"]].min()
    np.testing.assert_allclose(least["p_adjusted"], np.minimum(3 * least["p_value"], 1))


@pytest.mark.parametrize("metric", ["auc", "accuracy", "error"])
def test_a_difference_in_alc_is_that_of_the_alc_table(metric):
    made = tables([[0.3, 0.6, 0.8], [0.55, 0.45, 0.7]], [4, 16, 64], metrics=[metric])
    row = made["comparisons"][made["comparisons"]["size"].isna()].iloc[0]
    assert row["difference"] == pytest.approx(made["alc"]["alc"][0] - made["alc"]["alc"][1])
    assert row["low"] < row["difference"] < row["high"]


@pytest.mark.parametrize(("metric", "expected"), [("auc", ["C", "B"]), ("error", ["A"])])
def test_best_lists_the_best_and_its_ties(metric, expected):
    best = tables([[0.3], [0.695], [0.7]], [16], metrics=[metric])["best"]
    assert best["classifier"].tolist() == expected
    assert best["recommended"].tolist() == best["best"].tolist() == [True, False][: len(expected)]


@pytest.mark.parametrize("metric", ["auc", "error"])
@pytest.mark.parametrize(
    ("lead", "chosen", "tied"),
    [(-3, "FewFit", True), (0.9, "FewFit", True), (1.1, "rival", True), (5, "rival", False)],
)
def test_fewfit_stands_until_a_rival_leads_by_a_standard_error(metric, lead, chosen, tied):
    options = {"names": ["rival", "FewFit"], "metrics": [metric]}
    level = tables([[0.5], [0.5]], [16], **options)["comparisons"].iloc[0]
    error = level["high"] / stats.t.isf(0.025, 9)
    means = [[0.5 + METRICS[metric].sign * lead * error], [0.5]]
    best = tables(means, [16], **options)["best"].set_index("classifier")
    assert best.index[best["recommended"]].tolist() == [chosen]
    assert best["tied"]["FewFit"] == tied


@pytest.mark.parametrize(
    ("folds", "options"),
    [
        (2, {"classes": 5}),
        (1, {"resampling": "holdout"}),
        (4, {"resampling": "monte-carlo", "max_test": 10}),
        (60, {"resampling": "leave-one-out"}),
    ],
)
@pytest.mark.parametrize(("repeats", "sizes"), [(1, [29]), (3, [2, 24])])
@pytest.mark.filterwarnings("error")
def test_every_design_gives_whole_tables(folds, options, repeats, sizes):
    values = noisy(np.full((5, len(sizes)), 0.7), folds, repeats)
    values[:4] = np.reshape([0, 0.5, 1, 1], (4, 1, 1, 1))
    made = make_tables(*study({"d": values}, sizes, None, list(METRICS), rows=60, **options))
    curves, tests = made["curves"], made["comparisons"]
    assert (curves["low"] <= curves["mean"]).all() and (curves["mean"] <= curves["high"]).all()
    assert (curves["low"] >= 0).all() and (curves["high"] > curves["low"]).all()
    assert (curves.query("metric not in ['log_loss', 'brier']")["high"] <= 1).all()
    assert tests["p_value"].between(0, 1).all() and (tests["p_adjusted"] >= tests["p_value"]).all()
    assert (tests.query("first == 'C' and second == 'D'")["p_value"] == 1).all()
    student = tests.query("test == 'student'")
    assert (student["high"] > student["low"]).all()
    assert (made["best"].groupby(["metric", "size"])["recommended"].sum() == 1).all()


def test_one_classifier_has_nothing_to_be_compared_with():
    made = make_tables(*study({name: noisy([[0.6, 0.7]]) for name in "de"}, [4, 8]))
    assert made["comparisons"].empty and made["friedman"].empty
    assert made["best"]["recommended"].tolist() == [True] * 4


def test_the_order_of_the_rows_changes_nothing_and_a_lost_row_is_an_error():
    scores, record = study({"d": noisy([[0.6, 0.7]])}, [4, 8])
    shuffled = scores.sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(
        learning_curves(shuffled, record), learning_curves(scores, record)
    )
    with pytest.raises(InputError, match='"d" do not hold each split'):
        learning_curves(scores[1:], record)
