"""Cells that Excel holds as dates although they were meant otherwise."""

import datetime as dt
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from fewfit.datasets.formats.xlsx_parts import counts_from_1904, negative_cells
from fewfit.datasets.sheets.quoting import counted, quoted

# A time of 24 hours or more comes as a date, counted from the start of one of Excel's calendars.
DAY_ZERO = {1900: dt.datetime(1899, 12, 31), 1904: dt.datetime(1904, 1, 1)}
LEAP_DAY = dt.datetime(1900, 3, 1)  # Excel counts a 29 February before it, which never was
DAY, HOUR = dt.timedelta(days=1), dt.timedelta(hours=1)
CLOCK_HOURS = 1000  # from here on, 1000:00:00 is not read as a time
TEXT_DATE = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d\d(\d\d)?\b")


def early_dates(path: Path, title: str) -> Iterator[tuple[int, int, dt.date]]:
    """Each negative number's column, row and date. Of such a date, the library gives the time."""
    with zipfile.ZipFile(path) as archive:
        zero = DAY_ZERO[1904] if counts_from_1904(archive) else DAY_ZERO[1900] - DAY
        for column, row, days in negative_cells(archive, title):
            if days > (dt.datetime.min - zero) / DAY:
                moment = zero + dt.timedelta(seconds=round(days * DAY.total_seconds()))
                yield column, row, moment if moment.time() != dt.time() else moment.date()


def without_zero_dates(name: str, values: dict[int, Any], notes: list[str]) -> dict[int, str]:
    """By row, a blank for each 00:00:00 among dates, as a formula gives for an empty cell."""
    zeros = [row for row, value in values.items() if value == dt.time()]
    if not zeros or not any(isinstance(value, dt.date) for value in values.values()):
        return {}
    notes.append(
        f"Column {quoted(name)}: {counted(len(zeros), 'cell')} with the date zero taken as missing "
        f"(first: row {zeros[0]}). If they are dates before 1900, save the file as .xlsx or CSV."
    )
    return dict.fromkeys(zeros, "")


def as_durations(name: str, values: dict[int, Any], notes: list[str]) -> dict[int, str]:
    """By row, the texts of a column of times of which some pass 24 hours. Otherwise none."""
    times = {row: span for row, value in values.items() if (span := _span(value)) is not None}
    kinds = {type(values[row]) for row in times}
    dates = sum(isinstance(value, dt.date) for row, value in values.items() if row not in times)
    if dates or kinds in ({dt.time}, {dt.timedelta}, {dt.date}, set()):
        return {}
    if long := [row for row in times if isinstance(values[row], dt.date)]:
        notes.append(
            f"Column {quoted(name)}: {counted(len(long), 'cell')} with a time of 24 hours or more "
            f"read as a duration, such as {_clock(times[long[0]])} in row {long[0]}."
        )
    if all(0 <= span / HOUR < CLOCK_HOURS for span in times.values()):
        return {row: _clock(span) for row, span in times.items()}
    return {row: f"{span / DAY:.10e}" for row, span in times.items()}


def note_half_converted(name: str, values: dict[int, Any], notes: list[str]) -> None:
    """Excel, set to month first, turns 05/03/2024 into 3 May and leaves 25/03/2024 as text."""
    dates = {row: value for row, value in values.items() if isinstance(value, dt.date)}
    swappable = [row for row, date in dates.items() if date.day != date.month]
    if not swappable or any(date.day > 12 for date in dates.values()):
        return
    if text := next(filter(_is_text_date, values.values()), None):
        notes.append(
            f"Column {quoted(name)} mixes dates kept as text, such as {quoted(text)}, with true "
            "dates whose day is never above 12. Excel has probably swapped day and month in "
            f"{counted(len(swappable), 'cell')}, such as {dates[swappable[0]]:%Y-%m-%d} in row "
            f"{swappable[0]}. They were read as they stand: import the column again with the "
            "right order of day and month."
        )


def may_mislead(kinds: Iterable[type]) -> bool:
    """Whether a column with cells of these types needs a closer look."""
    return not {dt.date, dt.datetime, dt.time}.isdisjoint(kinds)


def _is_text_date(value: Any) -> bool:
    found = isinstance(value, str) and TEXT_DATE.match(value)
    return bool(
        found and min(int(found[1]), int(found[2])) <= 12 < max(int(found[1]), int(found[2]))
    )


def _span(value: Any) -> dt.timedelta | None:
    if isinstance(value, dt.timedelta):
        return value
    if isinstance(value, dt.time):
        return dt.datetime.combine(dt.date.min, value) - dt.datetime.min
    if not isinstance(value, dt.date) or value.year not in DAY_ZERO:
        return None
    moment = value if isinstance(value, dt.datetime) else dt.datetime.combine(value, dt.time())
    return moment - DAY_ZERO[moment.year] + DAY * (moment.year == 1900 and moment >= LEAP_DAY)


def _clock(span: dt.timedelta) -> str:
    minutes, seconds = divmod(span.seconds, 60)
    fraction = f".{span.microseconds:06}" if span.microseconds else ""
    return f"{span // HOUR:02}:{minutes % 60:02}:{seconds:02}{fraction}"
