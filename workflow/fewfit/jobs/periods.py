"""The tables of a prequential study's whole runs, and of their periods along time."""

from pathlib import Path
from typing import Any

import pandas as pd

from fewfit.analysis.store import read_table, write_table

NAMES = ["dataset", "classifier"]


def period_rows(dataset: str, classifier: str, periods: Any, baseline: str | None) -> pd.DataFrame:
    """Means over the folds. Period 0 is the whole run."""
    if baseline is None:
        rows = pd.DataFrame(periods).groupby(["period", "first_row", "last_row"]).mean()
        return rows.reset_index().assign(dataset=dataset, classifier=classifier)
    whole, along = (read_table(baseline, name) for name in ("overall", "timeline"))
    rows = pd.concat([whole.assign(period=0), *[along] * bool(len(along))])
    return rows[(rows["dataset"] == dataset) & (rows["classifier"] == classifier)]


def write_periods(results: str | Path, parts: list[pd.DataFrame]) -> None:
    rows = pd.concat(parts)
    rows = rows[[*NAMES, "period", *rows.columns.drop([*NAMES, "period"])]]
    write_table(results, "overall", rows[rows["period"] == 0].drop(columns="period"))
    write_table(results, "timeline", rows[rows["period"] > 0])
