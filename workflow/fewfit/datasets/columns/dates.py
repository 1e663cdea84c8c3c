"""Dates and times as people write them, as days since 1970."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.dtypes import quantities
from fewfit.datasets.sheets.cells import Cells, floats, mask, matches

DAY_FIRST, MONTH_FIRST = "day first", "month first"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = "|".join(
    (
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d{4}[-/]\d\d|\d\d?/(?:19|20)\d\d",
        r"\d\d?[-/.] ?\d\d?[-/.] ?\d{4}",
        r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d",  # but 1.2.10 is a version
        rf"{DAY}\.?[-/ ]?{MONTH},?[-/ ]?(?:\d\d)?\d\d",
        rf"{MONTH}[-/ ](?:{DAY},?[-/ ])?\d{{4}}",
    )
)
MOMENT = (
    rf"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>{DATE})?(?:(?:^|t|,? )"
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<east>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
CERTAIN_FORMS = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %m", "%m %Y", "%b %Y")
ORDERED_FORMS = {DAY_FIRST: ("%d %m %Y", "%d %m %y"), MONTH_FIRST: ("%m %d %Y", "%m %d %y")}


@dataclass(frozen=True)
class Dates:
    """Each text of a column as days under either order, or NaN where it is no date."""

    days: dict[str, Floats]

    @property
    def read(self) -> Bools:
        return ~(np.isnan(self.days[DAY_FIRST]) & np.isnan(self.days[MONTH_FIRST]))

    @property
    def doubtful(self) -> Bools:
        """Texts such as 01/02/2024, which are a date in both orders but not the same one."""
        return np.abs(self.days[DAY_FIRST] - self.days[MONTH_FIRST]) > 0

    @property
    def orders(self) -> set[str]:
        """The orders that the column's other texts prove."""
        day, month = ~np.isnan(self.days[DAY_FIRST]), ~np.isnan(self.days[MONTH_FIRST])
        proofs = ((DAY_FIRST, day > month), (MONTH_FIRST, month > day))
        return {order for order, only in proofs if only.any()}

    def values(self, order: str | None) -> Floats:
        first, second = self.days[DAY_FIRST], self.days[MONTH_FIRST]
        if order == MONTH_FIRST:
            first, second = second, first
        return np.where(np.isnan(first), second, first)


def read_dates(cells: Cells) -> Dates:
    """A time with no date counts from midnight, and one with a zone is taken to UTC."""
    days = {order: np.full(len(cells.texts), np.nan) for order in ORDERED_FORMS}
    shaped = matches(cells.folded, r"\d[-/.:]\d|[a-z][-/. ,]*\d\d")  # far quicker to build
    if shaped.any():
        shaped = shaped & matches(cells.folded, MOMENT)
    if not shaped.any():
        return Dates(days)
    parts = pc.extract_regex(cells.folded.filter(shaped), MOMENT)
    dates = parts.field("date").dictionary_encode()
    words = _words(dates.dictionary)
    certain = _parse(words, CERTAIN_FORMS, np.where(words == "", 0.0, np.nan))
    time = _time_of_day(parts)
    for order, forms in ORDERED_FORMS.items():
        days[order][shaped] = _parse(words, forms, certain)[dates.indices.to_numpy()] + time
    return Dates(days)


def _words(dates: pa.Array) -> pd.Series:
    """Dates as their parts with a space between, and months in three letters."""
    for pattern, replacement in (
        (r"(\d)(?:st|nd|rd|th)", r"\1"),
        (r"([a-z]{3})[a-z]*", r" \1 "),
        (r"[-/., ]+", " "),
    ):
        dates = pc.replace_substring_regex(dates, pattern, replacement)
    return pc.utf8_trim_whitespace(dates).to_pandas()


def _parse(words: pd.Series, forms: tuple[str, ...], known: Floats) -> Floats:
    days = known.copy()
    for form in forms:
        waiting = np.isnan(days)
        if waiting.any():
            days[waiting] = quantities(pd.to_datetime(words[waiting], format=form, errors="coerce"))
    return days


def _time_of_day(parts: pa.StructArray) -> Floats:
    def number(name: str) -> Floats:
        return floats(pc.utf8_lpad(parts.field(name), 1, "0"))

    def equals(name: str, text: str) -> Bools:
        return mask(pc.equal(parts.field(name), text))

    hour = number("hour")
    hour = np.where(equals("half", ""), hour, hour % 12 + 12 * equals("half", "pm"))
    zone = (60 * number("zone_hour") + number("zone_minute")) * np.where(equals("east", "-"), -1, 1)
    return (60 * (60 * hour + number("minute") - zone) + number("second")) / 86_400
