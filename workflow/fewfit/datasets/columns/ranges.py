"""How far a column's numbers reach, and whether new rows stay near them."""

import math
from collections.abc import Callable

import numpy as np

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import counted, listed, quoted

FAR = 2  # widths of the training range, beyond either end
# The outermost numbers show how far a column would reach if it had so many times the rows.
TAILS, SELDOM = (5, 10, 20), 3_000
BY_CHANCE = 0.005  # of the rows
FEWEST_ROWS = 5  # to say that most rows are outside it
# C4.5, as in Weka, does not part numbers that are less than 0.00001 apart.
TINY_SPREAD = 1e-4
SAMPLE = 10_000


def shown_number(number: float) -> str:
    return f"{number:.6g}"


def shown_day(days: float) -> str:
    return str(np.datetime64(int(np.floor(days)), "D"))


def range_of(values: Floats) -> list[float] | None:
    ends = [float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax)]
    return None if math.isnan(ends[0]) else ends


def extent(values: Floats, show: Callable[[float], str]) -> str:
    ends = range_of(values)
    return f"from {show(ends[0])} to {show(ends[1])}" if ends else "no values"


def are_tiny(values: Floats) -> bool:
    """`values` has a number, or NaN, for each of a column's distinct texts."""
    numbers = np.sort(values[:SAMPLE][~np.isnan(values[:SAMPLE])])
    if len(numbers) < 2:
        return False
    tenth = len(numbers) // 10
    return 0 < float(numbers[-1 - tenth]) - float(numbers[tenth]) < TINY_SPREAD


def note_tiny(readings: list[Reading], notes: list[str]) -> None:
    """One note for the table, since such columns come by the dozen."""
    if names := [reading["name"] for reading in readings if reading.get("tiny")]:
        notes.append(
            f"Most numbers in {listed(names)} differ by less than {TINY_SPREAD}. Some classifiers, "
            "such as W-J48, take numbers this close for equal, and so score too low. To avoid "
            "that, rescale them: give them in a smaller unit, for example."
        )


def reach_of(cells: Floats) -> list[float]:
    """The ends beyond which a number is far out. A long tail reaches further (Hill 1975)."""
    values = np.unique(cells[~np.isnan(cells)])
    if len(values) < 2:
        return [-np.inf, np.inf]
    cells = cells[~np.isnan(cells)]
    middle, width, ends = np.median(cells), np.ptp(values), []
    for way in -1, 1:
        outer = np.sort(way * (cells - middle))[::-1]
        outer = outer[: max(1, (outer > 0).sum())]
        # A short scale, or the few numbers of a column that is nearly always 0, shows no tail.
        tails = [
            np.log(outer[: k - 1] / outer[k - 1]).mean() for k in TAILS if 4 * k <= len(outer) + 10
        ]
        tail = max(tails, default=1.0 if (values % 1).any() else 1 / 3)
        with np.errstate(over="ignore"):
            far = max(outer[0] + FAR * width, outer[0] * SELDOM ** min(tail, 1.0))
        ends.append(float(f"{middle + way * far:.{_digits(middle, width)}g}"))
    return ends


def _digits(middle: float, width: float) -> int:
    """Enough to place an end, and too few to work a row's number out of it."""
    return 2 + int(np.log10(1 + abs(middle) / width))


def far_rows(cells: Cells, x: Floats, rule: Reading, notes: list[str]) -> Bools:
    """`x` has a number for each new row, and `rule` is the column's reading from training."""
    if not rule.get("range"):
        return np.zeros(len(x), bool)
    low, high = rule["range"]
    is_date = rule["kind"] == "date"
    margin = FAR * (high - low) or np.inf
    least, most = rule.get("reach", (low - margin, high + margin))
    outside, far = (x < low) | (x > high), (x < least) | (x > most)
    # New rows often come later than the old ones. Other numbers seldom all move at once.
    has_moved = not is_date and outside.sum() >= max(FEWEST_ROWS, np.isfinite(x).sum() / 2)
    if has_moved or far.sum() > BY_CHANCE * len(x):  # fewer say nothing of the column
        rows, where = (far, "far outside") if far.any() else (outside, "outside")
        texts = np.bincount(cells.codes[rows], minlength=len(cells.texts)) > 0
        show = shown_in(rule)
        notes.append(
            f"Column {quoted(cells.name)}: {counted(int(rows.sum()), 'cell')} {where} the range in "
            f"training ({show(low)} to {show(high)}), such as {cells.example(texts)}. "
            f"Check the {'form' if is_date else 'unit'} of the column."
        )
    return far | (outside & has_moved)


def shown_in(rule: Reading) -> Callable[[float], str]:
    """How a number of the column with this reading is written in the user's own units."""
    if rule.get("kind") == "date":
        return _shown_hours if rule["detail"].startswith("times") else shown_day
    if rule.get("percent"):
        return lambda number: f"{shown_number(100 * number)}%"
    return lambda number: f"{shown_number(number)} {rule.get('unit', '')}".rstrip()


def _shown_hours(days: float) -> str:
    return f"{24 * days:.3g} hours"
