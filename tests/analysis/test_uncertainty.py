"""Bands and standard errors: their limiting cases, and a short run of the calibration."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from fake_scores import noisy, study
from fewfit.analysis.grid import grids
from fewfit.analysis.uncertainty import band, difference_errors, reuse
from support import ROOT

PAIR = np.array([0]), np.array([1])


def grid_of(values, sizes, about=None, **options):
    scores, record = study({"d": values}, sizes, **options)
    record["datasets"]["d"] |= about or {}
    return next(grids(scores, record))


def steady(folds):
    """Two classifiers that score the same from every draw, and their differences by fold."""
    values = noisy([[0.7], [0.6]], folds, repeats=1).repeat(4, axis=3)
    return values, (values[0] - values[1])[0, :, 0]


def test_where_the_draw_does_not_matter_the_error_is_the_plain_one():
    values, gaps = steady(10)
    assert difference_errors(grid_of(values, [64]), *PAIR)[0, 0] == pytest.approx(stats.sem(gaps))


def test_monte_carlo_rounds_get_nadeau_and_bengios_correction():
    values, gaps = steady(15)
    grid = grid_of(values, [64], resampling="monte-carlo", test_fraction=0.2)
    expected = np.sqrt((1 / 15 + 0.2 / 0.8) * gaps.var(ddof=1))
    assert difference_errors(grid, *PAIR)[0, 0] == pytest.approx(expected)


def test_leave_one_out_tests_each_row_of_a_balanced_table_twice():
    grid = grid_of(steady(40)[0], [8], rows=40, metrics=["accuracy"], resampling="leave-one-out")
    assert reuse(grid) == pytest.approx(2)


def test_the_correction_grows_with_the_overlap_and_with_groups():
    values = noisy([[0.7], [0.6]])
    plain = stats.sem((values[0] - values[1]).mean(axis=2)[0])
    errors = [
        difference_errors(grid_of(values, [size], {"groups": groups}), *PAIR)[0, 0]
        for size, groups in ((2, None), (8, None), (8, 50))
    ]
    assert plain < errors[0] < errors[1] < errors[2] < 2 * plain


@pytest.mark.parametrize(("metric", "score"), [("accuracy", 1), ("accuracy", 0.9), ("error", 0.2)])
def test_folds_that_all_agree_still_get_wilsons_interval(metric, score):
    low, high, _ = band(grid_of(np.full((1, 1, 10, 3), score), [360], metrics=[metric]))
    expected = stats.binomtest(round(400 * score), 400).proportion_ci(method="wilson")
    assert (low[0, 0], high[0, 0]) == pytest.approx(expected, abs=1e-5)


def test_a_few_rows_cannot_prove_a_difference_on_which_all_folds_agree():
    values = np.full((2, 1, 10, 3), 0.9)
    values[0] += 0.01
    assert difference_errors(grid_of(values, [8], rows=40), *PAIR)[0, 0] > 0.01


@pytest.mark.slow
def test_the_statistics_keep_their_promises_on_a_short_simulation():
    script = ROOT / "tests/benchmarks/calibration.py"
    command = [sys.executable, script, "--cases", "balanced", "--datasets", "500"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
