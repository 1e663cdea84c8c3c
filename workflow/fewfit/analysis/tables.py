"""The stage that turns scores.parquet and run.json into the other tables."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fewfit.analysis import qualities
from fewfit.analysis.advice import best_table
from fewfit.analysis.alc import alc_table, summary_table
from fewfit.analysis.comparisons import across_datasets, friedman_table, within_dataset
from fewfit.analysis.curves import curve_table
from fewfit.analysis.grid import AXES, Grid, grids
from fewfit.analysis.savings import savings_table
from fewfit.analysis.store import Record, read_record, read_scores, write_table
from fewfit.remedies import worded
from fewfit.specs import ClassifierSpec


def write_tables(results: str | Path) -> None:
    record = read_record(results)
    columns = ["dataset", *AXES, *qualities.COLUMNS, *record["study"]["metrics"]]
    for name, table in make_tables(read_scores(results, columns), record).items():
        write_table(results, name, table)


def make_tables(scores: pd.DataFrame, record: Record) -> dict[str, pd.DataFrame]:
    """Each table by the name of its file."""
    metrics = record["study"]["metrics"]
    every = list(grids(scores, record))
    specs = [*map(ClassifierSpec.from_dict, record["study"].get("classifiers", []))]
    traits = qualities.qualities_table(scores, metrics[0])
    refused = traits.groupby(["dataset", "classifier"], sort=False, observed=True)["refused"].mean()
    curves = _stack(map(curve_table, every))
    areas = _stack(
        alc_table(grid, refused[grid.dataset][grid.classifiers].to_numpy()) for grid in every
    )
    across = (
        across_datasets(curves[curves["metric"] == metric], areas[areas["metric"] == metric])
        for metric in metrics
    )
    return {
        "datasets": _datasets_table(record),
        "curves": curves,
        "alc": areas,
        "summary": summary_table(areas),
        "best": _stack(map(best_table, every)),
        "comparisons": _stack([*map(within_dataset, every), *across]),
        "qualities": traits,
        "friedman": friedman_table(areas),
        "findings": _findings_table(record),
        "savings": savings_table(every, specs),
        "found": _found_table(every, metrics[0]),
    }


def _found_table(every: list[Grid], metric: str) -> pd.DataFrame:
    rows = [
        (grid.dataset, name, size, found, std, (size / grid.design.train_counts.sum(axis=1)).mean())
        for grid in every
        if grid.metric == metric
        for name, drawn in grid.design.chosen_draws.items()
        if "found" in drawn  # which a stored study may lack
        for size, found, std in zip(grid.sizes, drawn["found"], drawn["found_std"], strict=True)
    ]
    return pd.DataFrame(
        rows, columns=["dataset", "classifier", "size", "found", "std", "at_random"]
    )


def _datasets_table(record: Record) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dataset": name,
            **{key: about[key] for key in ("rows", "numeric", "nominal", "majority")},
            "classes": len(about["classes"]),
            "text": about.get("text", 0),
        }
        for name, about in record["datasets"].items()
    )


def _findings_table(record: Record) -> pd.DataFrame:
    style = record["study"].get("advice", "keys")
    rows = [
        {"dataset": name, **finding, "remedy": worded(finding["remedy"], style)}
        for name, about in record["datasets"].items()
        for finding in about.get("findings", [])
    ]
    return pd.DataFrame(rows, columns=["dataset", "kind", "voids", "seen", "effect", "remedy"])


def _stack(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True)
