"""What a column's dates most likely mean, where their form leaves it open."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.columns.choices import Choice
from fewfit.datasets.columns.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    USUAL_FIRST_YEAR,
    Dates,
    in_window,
    years_of,
)
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import quoted

HOURS, MINUTES = "hours and minutes", "minutes and seconds"
# A fixed year and not today's, so that a file reads the same whenever it is read.
LAST_LIKELY_YEAR = 2030
FEWEST_DATES = 10  # fewer may lie close together by chance
ADVICE = "If not, save the dates like 2024-01-31."


def guess_order(cells: Cells, dates: Dates) -> Choice:
    """The order that packs the dates closer, unless all fall on the first of a month."""
    if cells.match_folded(r"^0?1/")[dates.read].all() or cells.match_folded(r"^\d+\.").any():
        order = DAY_FIRST
    elif cells.match_folded(r"^\d+/0?1/")[dates.read].all():
        order = MONTH_FIRST
    else:
        order = min(dates.days, key=lambda order: _span(dates.days[order]))
    return Choice(
        order,
        f"Column {quoted(cells.name)}: {cells.example(dates.doubtful)} could be day first or "
        f"month first, and was read {order}. {ADVICE}",
    )


def guess_year_first(cells: Cells, dates: Dates) -> Choice:
    """Whether 23/01/05 is in 2023. Days taken for years would scatter the dates over decades."""
    asked = dates.all_short & dates.read
    if not asked.any():
        return Choice(None)
    fits = asked & ~np.isnan(dates.year_first)
    rival = max(cells.rows_with(asked & ~np.isnan(days)) for days in dates.days.values())
    lead = (cells.rows_with(fits) - rival) / cells.rows_with(asked)
    if abs(lead) > 0.02:  # more than slips
        return Choice(lead > 0)
    ratio = (_span(dates.year_first[fits]) + 1) / (_span(dates.values(None)[asked]) + 1)
    if ratio > 1.25 or asked.sum() == 1:
        return Choice(False)
    # Monthly figures over many years keep to one day of the month, which looks like one year.
    is_monthly = cells.match_folded(r"^(01|15|28|29|30|31)\D\d+\D([01]\d|2[0-7])\b")[asked].all()
    is_first = bool(ratio < 0.8 and fits.sum() >= FEWEST_DATES and not is_monthly)
    return Choice(
        is_first,
        f"Column {quoted(cells.name)}: {cells.example(fits)} could have its year first or last, "
        f"and was read year {'first' if is_first else 'last'}. {ADVICE}",
    )


def guess_first_year(cells: Cells, dates: Dates, days: Floats) -> Choice:
    """The first of the hundred years in which a year of two digits is taken to fall."""
    dated = ~np.isnan(days) & ~dates.only_time
    if not dated.any():
        return Choice(USUAL_FIRST_YEAR)
    short = dated & dates.short_year
    years = years_of(days[short])
    if not (years > LAST_LIKELY_YEAR).any():
        return Choice(_centred(years_of(days[dated]), years))
    start = _start_of_run(years % 100)
    run = start + (years - start) % 100
    full = years_of(days[dated & ~short])
    # Full years in the column show the century. Else the run's middle is in the past.
    latest = np.median(full) + 50 if len(full) else LAST_LIKELY_YEAR
    run += 100 * int((latest - np.median(run)) // 100)
    first_year = _centred(run, run)
    odd = short.copy()
    odd[short] = years == years.max()
    year = years_of(in_window(days[odd], first_year))[0]
    return Choice(
        first_year,
        f"Column {quoted(cells.name)}: its years of two digits were taken to run from {run.min()} "
        f"to {run.max()}, so {cells.example(odd)} is in {year}. {ADVICE}",
    )


def guess_clock(cells: Cells, dates: Dates) -> Choice:
    """Whether 40:37 is hours and minutes, or minutes and seconds as it is beside 1:04:47."""
    if not dates.two_parts.any():
        return Choice(None)
    hours = 24 * dates.days[DAY_FIRST]
    short, long = hours[dates.two_parts], hours[dates.only_time & ~dates.two_parts]
    if cells.match_folded(r"\d ?[ap]\.?m").any() or (not len(long) and short.max() <= 24):
        return Choice(HOURS)
    in_minutes = len(long) and long.min() < 3 and np.median(short) > 2 * np.median(long)
    clock = MINUTES if in_minutes else HOURS
    return Choice(
        clock,
        f"Column {quoted(cells.name)}: {cells.example(dates.two_parts)} was read as {clock}. "
        "If not, save every time with hours, minutes and seconds, like 0:40:37.",
    )


def _start_of_run(years: Ints) -> int:
    """On a dial of 00 to 99, the year after the widest gap; of equal gaps, the one nearest 30."""
    used = np.unique(years)
    gaps = (used - np.roll(used, 1) - 1) % 100
    widest = used[gaps == gaps.max()]
    return int(widest[np.abs(widest - LAST_LIKELY_YEAR % 100).argmin()])


def _centred(years: Ints, held: Ints) -> int:
    """A hundred years around these, with room on both sides for new rows, that include `held`."""
    first = int(np.median(years)) - 50
    return int(np.clip(first, held.max() - 99, held.min())) if len(held) else first


def _span(days: Floats) -> float:
    return float(np.nanmax(days) - np.nanmin(days))
