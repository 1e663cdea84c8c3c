"""A baseline's scores on one data set, in the form that training gives."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fewfit.errors import InputError
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.scoring import Columns
from fewfit.protocol.splits import Split

# What must agree in the descriptions of a data set. The first release wrote no digests.
_DATA = ("rows", "numeric", "nominal", "text", "text_model", "class_counts", "positive", "groups")
COMPARED = {"data": (*_DATA, "table_digest"), "splits": ("test_counts", "splits_digest")}
_TIMES = ("fit_seconds", "predict_seconds")


@cache
def record_of(folder: str) -> dict[str, Any]:
    return json.loads(Path(folder, "tables", "run.json").read_bytes())


def require_same(folder: str, dataset: str, about: dict[str, Any]) -> None:
    theirs = record_of(folder)["datasets"][dataset]
    for what, keys in COMPARED.items():
        if any(_placeless(theirs[key]) != _placeless(about[key]) for key in keys if key in theirs):
            raise InputError(
                f'baselines: {folder} was scored on other {what} than "{dataset}" has here, as '
                "after a change to how it is read or shuffled. Train its classifiers instead."
            )


def _placeless(value: Any) -> Any:
    """A sentence model is known by its checksum, wherever it lies."""
    if isinstance(value, dict):
        return {
            key: each for key, each in value.items() if key not in ("name", "revision", "parts")
        }
    return value


def stored_columns(folder: str, dataset: str) -> dict[str, Columns]:
    """By classifier. A metric that is not stored is NaN, and so are the other machine's times."""
    import pyarrow.parquet as pq

    path = Path(folder, "tables", "scores.parquet")
    try:
        table = pq.read_table(path, filters=[("dataset", "=", dataset)])
    except ValueError:
        raise InputError(f"baselines: {path} is damaged.") from None
    found = {name: table[name].to_numpy() for name in table.column_names if name not in _TIMES}
    columns = {name: found[name].astype(np.int64) for name in Split._fields}
    columns |= {name: found[name].astype(str) for name in ("status", "message")}
    for name in *METRICS, "complexity", *_TIMES:
        columns[name] = found.get(name, np.full(len(table), np.nan))
    owners = found["classifier"].astype(str)
    return {
        str(owner): {name: column[owners == owner] for name, column in columns.items()}
        for owner in np.unique(owners)
    }


def equally_precise(parts: list[Columns]) -> None:
    """The baselines that ship keep seven digits. With no more in the others, equal fits tie."""
    for name in *METRICS, "complexity":
        coarsest = min((part[name].dtype for part in parts), key=lambda kind: kind.itemsize)
        for part in parts:
            part[name] = part[name].astype(coarsest).astype(np.float64)
