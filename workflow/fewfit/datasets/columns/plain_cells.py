"""The cells of a single new row that leave nothing to decide or to note. Any other gives None.

A service reads one row at a time, and the rules for a whole column would cost it many times what
the prediction does.
"""

import re
from datetime import datetime

import pyarrow as pa

from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.missing import EXACT
from fewfit.schema import Column

_TIDY = re.compile(r"(?!=)[!-~]+( [!-~]+)*")
_ISO = re.compile(r"(19|20)\d\d-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.0+)?)?", re.ASCII)


def plain_cell(cells: pa.ChunkedArray, column: Column, rule: Reading) -> float | None:
    """A known value as it was written, or a number or a date within the column's reach."""
    if len(cells) != 1 or column.texts:
        return None
    if rule.get("kind") == "date":
        return _within_reach(plain_days(cells), rule)
    cell = None if pa.types.is_temporal(cells.type) else cells[0].as_py()
    if column.values is not None:
        text = str(cell) if type(cell) is int else cell
        is_known = isinstance(text, str) and _TIDY.fullmatch(text) and text in column.values
        return float(column.values.index(str(text))) if is_known else None
    return (
        _within_reach(cell, rule)
        if type(cell) in (int, float) and not rule.get("percent")
        else None
    )


def plain_days(cells: pa.ChunkedArray) -> float | None:
    """Since 1970, of a date such as 2024-05-31 or 2024-05-31 14:30:00."""
    text = cells.cast(pa.string())[0].as_py() if len(cells) == 1 else None
    if not text or not _ISO.fullmatch(text):
        return None
    try:
        since = datetime.fromisoformat(text) - datetime(1970, 1, 1)
    except ValueError:
        return None
    return since.days + since.seconds / 86_400


def _within_reach(number: float | None, rule: Reading) -> float | None:
    low, high = rule.get("reach") or rule.get("range") or (1, 0)
    return (
        float(number)
        if number is not None and low <= number <= high and abs(number) < EXACT
        else None
    )
