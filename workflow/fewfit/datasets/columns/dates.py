"""Dates and times as people write them, as days since 1970."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.dtypes import quantities
from fewfit.datasets.sheets.cells import Cells, floats, mask, matches

DAY_FIRST, MONTH_FIRST = "day first", "month first"
USUAL_FIRST_YEAR = 1969  # of the hundred years in which strptime puts a year of two digits
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = "|".join(
    (
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d{4}[-/]\d\d|\d\d?/(?:19|20)\d\d",
        r"\d\d?[-/.] ?\d\d?[-/.] ?\d{4}",
        r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d",  # but 1.2.10 is a version
        r"\d\d/\d\d?/\d",
        rf"{DAY}\.?[-/ ]?{MONTH},?[-/ ]?(?:\d\d)?\d\d",
        rf"{MONTH}[-/ ](?:{DAY},?[-/ ])?\d{{4}}",
    )
)
ZONE = r"(?:utc|gmt)[-+]\d\d?(?::?\d\d)?|z?[-+]\d\d:?(?:\d\d)?|z|utc|msk|[a-z]{1,4}t"
MOMENT = (
    rf"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>{DATE})?(?:(?:^|t|,? | at )"
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))?"
    rf" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:(?P<zone>{ZONE})(?: \([a-z ]+\))?)?)?$"
)
LAP = r"^([0-5]?\d:[0-5]\d\.\d+)$"  # only seconds have decimals, so this starts with minutes
OFFSET = re.compile(r"([-+])(\d\d?):?(\d\d)?$")
FAR_YEAR = r"\b(?!1[7-9]|2[01])\d{4}\b"  # pandas 2 reads only the years from 1677 to 2262
CERTAIN_FORMS = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %m", "%m %Y", "%b %Y")
ORDERED_FORMS = {DAY_FIRST: ("%d %m %Y", "%d %m %y"), MONTH_FIRST: ("%m %d %Y", "%m %d %y")}


@dataclass(frozen=True)
class Dates:
    """Each text of a column as days under either order, or NaN where it is no date."""

    days: dict[str, Floats]
    year_first: Floats  # the days of texts such as 23/01/05 if they start with the year
    all_short: Bools  # those texts: three numbers of at most two digits
    short_year: Bools  # a year of two digits, which `days` counts from USUAL_FIRST_YEAR
    only_time: Bools
    two_parts: Bools  # a time such as 40:37, which `days` takes for hours and minutes
    named_zone: Bools  # a zone such as CST, which gives no offset
    ahead: Floats  # of UTC, in days

    @property
    def read(self) -> Bools:
        return ~(np.isnan(self.values(None)) & np.isnan(self.year_first))

    @property
    def doubtful(self) -> Bools:
        """Texts such as 01/02/2024, which are a date in both orders but not the same one."""
        return np.abs(self.days[DAY_FIRST] - self.days[MONTH_FIRST]) > 0

    @property
    def proofs(self) -> dict[str, Bools]:
        """For each order, the texts that are a date only in it."""
        day, month = ~np.isnan(self.days[DAY_FIRST]), ~np.isnan(self.days[MONTH_FIRST])
        return {DAY_FIRST: day > month, MONTH_FIRST: month > day}

    def with_year_first(self) -> "Dates":
        days = {
            order: np.where(self.all_short, self.year_first, days)
            for order, days in self.days.items()
        }
        return replace(self, days=days)

    def with_year_last(self) -> "Dates":
        return replace(self, year_first=np.full(len(self.year_first), np.nan))

    def values(self, order: str | None) -> Floats:
        first, second = self.days[DAY_FIRST], self.days[MONTH_FIRST]
        if order == MONTH_FIRST:
            first, second = second, first
        return np.where(np.isnan(first), second, first)


def read_dates(cells: Cells) -> Dates:
    """A time with no date counts from midnight, and one with a zone is taken to UTC."""
    texts = cells.folded
    shaped = cells.match_folded(r"\d[-/.:]\d|[a-z][-/. ,]*\d\d")  # far quicker to build
    if shaped.any():
        if matches(texts, LAP).any():
            texts = pc.replace_substring_regex(texts, LAP, r"0:0\1")
            texts = pc.replace_substring_regex(texts, r"^0:0(\d\d:)", r"0:\1")
        shaped = shaped & matches(texts, MOMENT)
    if not shaped.any():
        nothing = np.full(len(shaped), np.nan)
        days_of_none = dict.fromkeys(ORDERED_FORMS, nothing)
        return Dates(days_of_none, nothing, shaped, shaped, shaped, shaped, shaped, nothing)
    parts = pc.extract_regex(texts.filter(shaped), MOMENT)
    dates, zones = (parts.field(name).dictionary_encode() for name in ("date", "zone"))
    words, places = _words(dates.dictionary), dates.indices.to_numpy()
    offsets = np.array([_minutes_east(zone) for zone in zones.dictionary.to_pylist()])
    offsets = offsets[zones.indices.to_numpy()]
    time = _time_of_day(parts, np.nan_to_num(offsets))
    ahead = np.zeros(len(shaped))
    ahead[shaped] = np.nan_to_num(offsets) / (24 * 60)

    def days(of_words: Floats) -> Floats:
        result = np.full(len(shaped), np.nan)
        result[shaped] = of_words[places] + time
        return result

    def flags(of_shaped: Bools) -> Bools:
        result = np.zeros(len(shaped), dtype=bool)
        result[shaped] = of_shaped
        return result

    def are(pattern: str) -> Bools:
        return words.str.fullmatch(pattern).to_numpy(dtype=bool)

    certain = _parse(words, CERTAIN_FORMS, np.where(words == "", 0.0, np.nan))
    all_short, year_first = are(r"\d\d? \d\d? \d\d?"), np.full(len(words), np.nan)
    year_first[all_short] = _parse(words[all_short], ("%y %m %d",), year_first[all_short])
    only_time = are("")[places]
    ends_early = _equals(parts, "second", "") & _equals(parts, "half", "")
    return Dates(
        {order: days(_parse(words, forms, certain)) for order, forms in ORDERED_FORMS.items()},
        days(year_first),
        flags(all_short[places]),
        flags(are(r"\d\d? \w+ \d\d?")[places]),
        flags(only_time),
        flags(only_time & ends_early & _equals(parts, "zone", "")),
        flags(np.isnan(offsets)),
        ahead,
    )


def years_of(days: Floats) -> Ints:
    return _whole(days).astype("datetime64[Y]").astype(np.int64) + 1970


def in_window(days: Floats, first_year: int) -> Floats:
    """The same days, moved by whole centuries into the hundred years from `first_year`."""
    months = _whole(days).astype("datetime64[M]")
    moved = months - 1200 * ((years_of(days) - first_year) // 100)
    return days + (moved.astype("datetime64[D]") - months.astype("datetime64[D]")).astype(np.int64)


def _whole(days: Floats) -> np.ndarray:
    return np.floor(days).astype(np.int64).astype("datetime64[D]")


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
    days, far = known.copy(), words.str.contains(FAR_YEAR).to_numpy(dtype=bool)
    for form in forms:
        waiting = np.isnan(days)
        if waiting.any():
            days[waiting] = quantities(pd.to_datetime(words[waiting], format=form, errors="coerce"))
        for place in np.flatnonzero(far & np.isnan(days)):
            with suppress(ValueError):
                days[place] = (
                    datetime.strptime(words.iloc[place], form) - datetime(1970, 1, 1)
                ).days
    return days


def _minutes_east(zone: str) -> float:
    if found := OFFSET.search(zone):
        return int(f"{found[1]}1") * (60 * int(found[2]) + int(found[3] or 0))
    return 0 if zone in ("", "z", "utc", "gmt") else np.nan


def _equals(parts: pa.StructArray, name: str, text: str) -> Bools:
    return mask(pc.equal(parts.field(name), text))


def _time_of_day(parts: pa.StructArray, zone: Floats) -> Floats:
    def number(name: str) -> Floats:
        return floats(pc.utf8_lpad(parts.field(name), 1, "0"))

    hour = number("hour")
    hour = np.where(_equals(parts, "half", ""), hour, hour % 12 + 12 * _equals(parts, "half", "p"))
    return (60 * (60 * hour + number("minute") - zone) + number("second")) / 86_400
