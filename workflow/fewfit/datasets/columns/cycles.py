"""The weekday and the hour of a column of dates, which days since 1970 hide from a classifier."""

import re

import numpy as np
import pyarrow as pa

from fewfit.arrays import Floats
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.identifiers import FEWEST_ROWS, plain_words
from fewfit.datasets.columns.infer import Feature
from fewfit.datasets.sheets.quoting import quoted

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
THURSDAY = 3  # 1 January 1970
CYCLES = {"weekday": 7, "hour": 1}  # in days
BIRTH = re.compile(r"\b(dob|born|birth(day|date)?)\b")


def cycle_name(column: str, cycle: str) -> str:
    return f"{column} ({cycle})"


def cycle_features(column: str, clock: Floats, is_time: bool) -> list[Feature]:
    """`clock` has each row's days since 1970 by its own clock. `is_time`: they order the rows."""
    known = clock[~np.isnan(clock)]
    if len(known) < FEWEST_ROWS or BIRTH.search(plain_words(column)):
        return []
    features = []
    for cycle, days in CYCLES.items():
        x = _places(clock, cycle)
        # Until it has come round twice, it would stand for the time itself.
        is_short = is_time and np.ptp(known) < 2 * days
        if np.nanmin(x) == np.nanmax(x) or is_short or (cycle == "weekday" and _are_months(known)):
            continue
        reading = {"name": cycle_name(column, cycle), "from": column, "cycle": cycle}
        detail = f"the {cycle} of {quoted(column)}"
        if cycle == "weekday":
            features.append(Feature(reading | {"kind": "nominal", "detail": detail}, x, WEEKDAYS))
        else:
            rule = {"kind": "numeric", "detail": detail, "range": [0, 23]}
            features.append(Feature(reading | rule, x))
    return features


def cycle_cells(clock: Floats, rule: Reading) -> tuple[Floats, pa.ChunkedArray]:
    """For new rows, the column that has this reading, and its cells as a file would show them."""
    x = _places(clock, rule["cycle"])
    texts = WEEKDAYS if rule["cycle"] == "weekday" else [*map(str, range(24))]
    places = pa.array(np.nan_to_num(x).astype(np.int8), mask=np.isnan(x))
    return x, pa.chunked_array([pa.DictionaryArray.from_arrays(places, pa.array(texts))])


def _places(clock: Floats, cycle: str) -> Floats:
    hours = np.floor(24 * clock + 1e-7)  # as a float, 07:00 may lie just before the hour
    return (hours // 24 + THURSDAY) % 7 if cycle == "weekday" else hours % 24


def _are_months(clock: Floats) -> bool:
    """Whether the dates are all the first of a month, as 2024-01 is read."""
    days = np.floor(clock[:: 1 + len(clock) // 1_000]).astype(np.int64).astype("datetime64[D]")
    return bool((days == days.astype("datetime64[M]")).all())
