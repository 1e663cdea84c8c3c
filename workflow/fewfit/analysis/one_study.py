"""Making sure that the files of a results folder belong to one study."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from fewfit.analysis.checksums import read_checksums
from fewfit.analysis.store import Record, read_record, read_scores, read_table, table_path
from fewfit.errors import InputError

_CURVE = ["dataset", "classifier", "size"]
_MOST_REFITS = 10
_TOLERANCE = 1e-4  # the tables round to 6 decimals or more


def require_one_study(results: str | Path) -> list[str]:
    """Refuse a mix of tables. Give a remark on each figure or page that does not go with them."""
    if checksums := read_checksums(results):
        odd = [name for name in checksums.files if checksums.differs(results, name)]
    else:
        odd = [f"tables/{name}.csv" for name in _at_odds_with_the_scores(Path(results))]
    said = {
        name: f"{Path(results, name)} does not belong with the rest of this folder: it is from "
        "another study, or was changed."
        for name in odd
    }
    for name in odd:
        if Path(name).parent == Path("tables"):
            raise InputError(f"{said[name]} The folder is mixed, so run the study again.")
    return list(said.values())


def _at_odds_with_the_scores(results: Path) -> Iterator[str]:
    """For a folder with no checksums: the tables whose values do not follow from the scores."""
    record = read_record(results)
    if not (results / "tables" / "scores.parquet").exists():
        return
    scores, metric = read_scores(results), record["study"]["metrics"][0]
    try:
        means = scores.groupby(_CURVE)[metric].mean()
        finals = means.groupby(["dataset", "classifier"]).last()
    except KeyError:
        raise InputError(f"{results}: its scores are not those of a study.") from None
    checks = {
        "curves": lambda table: _agree(table, "mean", means),
        "best": lambda table: _agree(table, "mean", means),
        "alc": lambda table: _agree(table, "final", finals),
        "summary": lambda table: _agree(table, "final", finals.groupby("classifier").mean()),
        "confusion": lambda table: _confusions_agree(table, scores, record),
    }
    names = {
        "dataset": set(record["datasets"]) & set(scores["dataset"]),
        "classifier": {spec["name"] for spec in record["study"]["classifiers"]},
    }
    for name in *checks, "comparisons", "qualities", "forecast", "roc", "overfitting", "datasets":
        if table_path(results, name).exists():
            table = read_table(results, name)
            foreign = any(set(table[key].dropna()) - names[key] for key in names if key in table)
            try:
                table = table[table["metric"] == metric] if "metric" in table else table
                if foreign or not checks.get(name, lambda _: True)(table):
                    yield name
            except (KeyError, TypeError, ValueError):  # not even the columns of that table
                yield name


def _agree(table: pd.DataFrame, column: str, expected: pd.Series) -> bool:
    stored = table.set_index(expected.index.names)[column]
    return len(stored) > 0 and np.allclose(stored, expected.reindex(stored.index), atol=_TOLERANCE)


def _confusions_agree(table: pd.DataFrame, scores: pd.DataFrame, record: Record) -> bool:
    """A matrix sums the first few splits, so its diagonal is their accuracy."""
    study = record["study"]
    if study["protocol"]["resampling"] == "leave-one-out":  # whose rows are weighted
        return True
    # A user's estimator may have chance of its own, and need not repeat a fit.
    built_in = [spec["name"] for spec in study["classifiers"] if spec.get("algorithm")]
    right = table[table["classifier"].isin(built_in) & (table["actual"] == table["predicted"])]
    splits = scores.sort_values(["repeat", "fold"]).groupby(_CURVE)
    for curve, accuracy in right.groupby(_CURVE)["share"].sum().items():
        first = splits.get_group(curve)
        rows = np.sum(record["datasets"][curve[0]]["test_counts"], axis=1)[first["fold"]]
        so_far = np.cumsum(first["accuracy"] * rows) / np.cumsum(rows)
        if not np.isclose(so_far[:_MOST_REFITS], accuracy, atol=_TOLERANCE).any():
            return False
    return True
