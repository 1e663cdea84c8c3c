"""A column of dates or times, with every doubt in it settled and recorded."""

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.columns import date_guesses as guesses
from fewfit.datasets.columns.choices import Choice, Reading, recorded
from fewfit.datasets.columns.dates import USUAL_FIRST_YEAR, Dates, in_window
from fewfit.datasets.columns.notation import Notation, settle
from fewfit.datasets.columns.quantities import finished_column, note_strays
from fewfit.datasets.columns.ranges import extent, shown_day
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import quoted

# How a model read its dates if its readings do not record these choices.
UNRECORDED = {"year_first": False, "first_year": USUAL_FIRST_YEAR, "clock": guesses.HOURS}


def as_dates(
    cells: Cells, dates: Dates, notation: Notation, notes: list[str], rule: Reading | None = None
) -> tuple[Floats, Reading]:
    """`rule` is the column's reading from training, if these are new rows."""
    stored = {} if rule is None else UNRECORDED | rule
    year_first = _kept(cells, stored.get("year_first"), guesses.guess_year_first(cells, dates))
    dates = dates.with_year_first() if year_first.value else dates.with_year_last()
    order = settle("order", cells, dates, notation, rule, lambda: guesses.guess_order(cells, dates))
    days = dates.values(order.value)
    first_year = (
        Choice(stored["first_year"]) if stored else guesses.guess_first_year(cells, dates, days)
    )
    short = dates.short_year & dates.read
    days[short] = in_window(days[short], first_year.value)
    clock = _kept(cells, stored.get("clock"), guesses.guess_clock(cells, dates))
    if clock.value == guesses.MINUTES:
        days[dates.two_parts] /= 60

    choices = {"year_first": year_first, "order": order, "first_year": first_year, "clock": clock}
    record = recorded(choices, notes)
    strays = cells.filled & ~dates.read
    note_strays(cells, strays, "date", notes)
    if dates.named_zone.any():
        notes.append(
            f"Column {quoted(cells.name)}: the time zone of {cells.example(dates.named_zone)} was "
            "ignored, because such names stand for several zones."
        )
    if dates.read.any() and dates.only_time[dates.read].all():
        details = ["times, as fractions of a day"]
    else:
        way = "year first" if year_first.value else order.value
        details = [extent(days, shown_day), "as days since 1970", *([way] if way else [])]
    return finished_column(cells, "date", days, strays, details, record)


def by_own_clock(cells: Cells, dates: Dates, x: Floats) -> Floats:
    """Each row's moment as it was written, and not in UTC as in `x`. NaN if it has no date."""
    return x + np.where(dates.only_time, np.nan, dates.ahead)[cells.codes]


def _kept(cells: Cells, stored: object, guess: Choice) -> Choice:
    """The choice from training, if there was one, with a note if these cells suggest another."""
    if stored is None:
        return guess
    # A few new rows often lack the cells that showed the minutes, or the year, in training.
    is_unsure = guess.value is False and (guess.note or cells.filled.sum() == 1)
    if guess.value in (stored, None, guesses.HOURS) or is_unsure:
        return Choice(stored)
    ways = {True: "year first", False: "year last"}
    old, new = (
        ways[way] if isinstance(way, bool) else f"as {way}" for way in (stored, guess.value)
    )
    return Choice(
        stored,
        f"Column {quoted(cells.name)} was read {old}, as in training, but it looks as if it "
        f"should be read {new}. Check cells such as {cells.example(cells.filled)}.",
    )
