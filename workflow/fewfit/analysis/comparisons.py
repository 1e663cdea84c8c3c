"""Each classifier against each other: on one data set, and across data sets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from fewfit.analysis import paired_tests
from fewfit.analysis.alc import DECIMALS, area_weights
from fewfit.analysis.grid import Grid
from fewfit.analysis.paired_tests import Result
from fewfit.analysis.uncertainty import difference_errors, freedom, reuse, table_luck
from fewfit.arrays import Floats, Ints

FRIEDMAN = ["metric", "datasets", "classifiers", "statistic", "p_value", "critical_difference"]
TESTS = ["student", "wilcoxon", "sign"]


def differences(
    grid: Grid, first: Ints, second: Ints
) -> Iterator[tuple[int | None, Floats, Floats]]:
    """For each size, then for ALC (size None): differences [pair, fold] and their mean's error."""
    by_fold = grid.values.mean(axis=3)
    errors = difference_errors(grid, first, second)
    for column, size in enumerate(grid.sizes.tolist()):
        yield size, by_fold[first, column] - by_fold[second, column], errors[:, column]
    if len(grid.sizes) > 1:
        yield None, *_alc_differences(grid, first, second)


def within_dataset(grid: Grid) -> pd.DataFrame:
    """The rows of comparisons.csv for one data set and metric. The units are the folds."""
    first, second = np.triu_indices(len(grid.classifiers), 1)
    if grid.design.is_one_history:
        return _frame(grid.dataset, grid.metric, grid.classifiers, {})
    results = {
        size: _three_tests(by_fold, error, freedom(grid), reuse(grid))
        for size, by_fold, error in differences(grid, first, second)
    }
    return _frame(grid.dataset, grid.metric, grid.classifiers, results)


def across_datasets(curves: pd.DataFrame, areas: pd.DataFrame) -> pd.DataFrame:
    """The same from one metric's rows of curves.csv and alc.csv. The units are the data sets."""
    classifiers = areas["classifier"].unique().tolist()
    first, second = np.triu_indices(len(classifiers), 1)
    tables = {size: _by_dataset(rows, "mean") for size, rows in curves.groupby("size")}
    results = {}
    for size, table in (tables | {None: _by_dataset(areas, "alc")}).items():
        count = len(table)
        if count > 1:
            scores = table[classifiers].to_numpy().T
            gaps = scores[first] - scores[second]
            error = gaps.std(axis=1, ddof=1) / np.sqrt(count)
            results[size] = _three_tests(gaps, error, count - 1, 1.0)
    return _frame(None, areas["metric"].iloc[0], classifiers, results)


def with_rivals_p(rows: pd.DataFrame, classifiers: list[str]) -> pd.DataFrame:
    """One test's rows of comparisons.csv, with each p-value adjusted from either one's side.

    The family is then one classifier's rivals at one size, as in best.csv, and not all the pairs.
    """
    total, names = len(classifiers), pd.Index(classifiers)
    first, second = names.get_indexer(rows["first"]), names.get_indexer(rows["second"])
    size, sizes = pd.factorize(rows["size"], use_na_sentinel=False)
    p_values = np.ones((len(sizes), total, total))
    p_values[size, first, second] = p_values[size, second, first] = rows["p_value"].fillna(1)
    rivals = ~np.eye(total, dtype=bool)
    adjusted = paired_tests.holm(p_values[:, rivals].reshape(len(sizes), total, total - 1))
    p_values[:, rivals] = adjusted.reshape(len(sizes), total * (total - 1))
    return rows.assign(
        p_for_first=p_values[size, first, second], p_for_second=p_values[size, second, first]
    )


def friedman_table(areas: pd.DataFrame) -> pd.DataFrame:
    """The rows of friedman.csv, from the ranks of alc.csv."""
    rows = []
    for metric, of_metric in areas.groupby("metric", sort=False):
        ranks = _by_dataset(of_metric, "rank").to_numpy()
        if min(ranks.shape) > 1:
            gap = paired_tests.critical_difference(*ranks.shape)
            rows.append((metric, *ranks.shape, *paired_tests.friedman(ranks), gap))
    return pd.DataFrame(rows, columns=FRIEDMAN)


def _alc_differences(grid: Grid, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    metric, weights = grid.definition, area_weights(grid.sizes)
    if metric.clipped:
        below = metric.sign * (grid.means - grid.chance) < 0
        grid = replace(grid, values=np.where(below[..., None, None], grid.chance, grid.values))
    by_fold = grid.values.mean(axis=3)
    by_size = by_fold[first] - by_fold[second]
    areas = weights @ by_size
    # Errors add in full if the sizes move in step. The folds show how far they do.
    in_step = by_size.std(axis=2) @ weights
    share = np.divide(areas.std(axis=1), in_step, out=np.ones(len(areas)), where=in_step > 1e-12)
    error = share * (difference_errors(grid, first, second) @ weights)
    if grid.design.windows:  # the table's luck is in step at all sizes, though the folds' is not
        shared = (by_size.std(axis=2, ddof=1) * np.sqrt(table_luck(grid))) @ weights
        error = np.hypot(areas.std(axis=1, ddof=1) / np.sqrt(grid.design.folds), shared)
    scale = metric.perfect - grid.chance
    return areas / scale, np.maximum(error, 1 / grid.design.tested.sum()) / abs(scale)


def _three_tests(gaps: Floats, error: Floats, degrees: int, reused: float) -> list[Result]:
    rounded = gaps.round(DECIMALS)
    return [
        paired_tests.student(gaps.mean(axis=1).round(DECIMALS), error, degrees),
        paired_tests.wilcoxon(rounded, reused),
        paired_tests.sign(rounded, reused),
    ]


def _by_dataset(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return rows.pivot(index="dataset", columns="classifier", values=column).dropna()


def _frame(
    dataset: str | None,
    metric: str,
    classifiers: list[str],
    results: dict[int | None, list[Result]],
) -> pd.DataFrame:
    first, second = np.triu_indices(len(classifiers), 1)
    shape = (len(results), len(TESTS), len(first))
    numbers = np.reshape(list(results.values()), (*shape[:2], len(Result._fields), shape[2]))
    size, test, pair = np.indices(shape).reshape(3, -1)
    names = pd.array(classifiers, dtype="str")
    rows = pd.DataFrame(
        {
            "dataset": pd.Series(dataset, index=range(len(size)), dtype="str"),
            "metric": metric,
            "size": pd.array(list(results), dtype="Int64").take(size),
            "first": names.take(first[pair]),
            "second": names.take(second[pair]),
            "test": pd.array(TESTS, dtype="str").take(test),
            **{name: numbers[:, :, i].ravel() for i, name in enumerate(Result._fields)},
            "p_adjusted": paired_tests.holm(numbers[:, :, -1]).ravel(),
        }
    )
    default = with_rivals_p(rows[rows["test"] == TESTS[0]], classifiers)
    return rows.assign(p_for_first=default["p_for_first"], p_for_second=default["p_for_second"])
