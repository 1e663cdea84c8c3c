"""Reading and writing the files under tables/, which are a run's stored format."""

import json
import re
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from fewfit.analysis.checksums import read_checksums
from fewfit.errors import InputError
from fewfit.files import atomic

FORMAT = 1
Record = dict[str, Any]

# Columns that hold names, which stay text even where they read as a number or as missing.
NAME_COLUMNS = (
    "dataset",
    "classifier",
    "metric",
    "first",
    "second",
    "early",
    "late",
    "single",
    "column",
    "kind",
    "value",
)
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. Apostrophes
# that were there already are passed over, so that exactly one can be taken off again.
_FORMULA = r"'*[=+\-@\t\r]"
# Before 3.1, pandas loses a number's last digit unless it is told this. Since then it warns of it.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_EXACT = {} if _IS_EXACT else {"float_precision": "round_trip"}


def table_path(results: str | Path, name: str) -> Path:
    return Path(results, "tables", f"{name}.csv")


def read_record(results: str | Path) -> Record:
    path = _existing(Path(results, "tables", "run.json"))
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        newer = record["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not the record of a run. Run the study again.") from error
    if newer:
        raise InputError(
            f"{path}: these results have format {record['format']}, and this fewfit reads format "
            f"{FORMAT}. Upgrade fewfit."
        )
    return record


def read_scores(results: str | Path, columns: list[str] | None = None) -> pd.DataFrame:
    path = _existing(Path(results, "tables", "scores.parquet"))
    try:
        return pd.read_parquet(path, columns=columns)
    except (ValueError, OSError) as error:
        raise InputError(f"{path}: not a table of scores. Run the study again.") from error


def read_table(results: str | Path, name: str) -> pd.DataFrame:
    """A table as it was written. An empty cell is NaN, as in `dataset` of comparisons.csv."""
    path = _existing(table_path(results, name))
    try:
        frame = pd.read_csv(
            path,
            dtype=dict.fromkeys(NAME_COLUMNS, "str"),
            keep_default_na=False,
            na_values=[""],
            **_EXACT,
        )
    except ValueError as error:
        raise InputError(f"{path}: not a table of results. Run the study again.") from error
    return _rewrite_text(frame, f"^'(?={_FORMULA})", "")


def write_table(results: str | Path, name: str, frame: pd.DataFrame) -> None:
    with atomic(table_path(results, name)) as temporary:
        inert = _rewrite_text(frame, f"^(?={_FORMULA})", "'")
        inert.to_csv(temporary, index=False, encoding="utf-8", lineterminator="\n")


def _rewrite_text(frame: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    rewritten = frame.copy(deep=False)
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        texts = (value for value in frame[column].unique() if isinstance(value, str))
        changes = {
            text: re.sub(pattern, replacement, text) for text in texts if re.match(pattern, text)
        }
        if changes:
            values = [changes.get(value, value) for value in frame[column]]
            rewritten[column] = pd.Series(values, index=frame.index)
    return rewritten


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Run the study first.")
    results = path.parents[1]
    if (checksums := read_checksums(results)) and checksums.differs(results, f"tables/{path.name}"):
        warnings.warn(f"{path} is from another study, or was changed.", stacklevel=3)
    return path
