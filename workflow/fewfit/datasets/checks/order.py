"""A serial number, an index or a date that tells the class."""

from collections.abc import Iterator

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import Finding, association, equal_bins
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table
from fewfit.remedies import option

SERIAL = "serial number"
FEWEST_ROWS = 20
BINS = (3, 8)  # few show a weak trend, and more show several classes
BY_CHANCE = 0.005
# Cramér's V with the class. A date may well say something, as a customer's first day does.
SERIAL_TELLS, DATE_TELLS = 0.25, 0.55
COLLISIONS_MISSED = 6  # measurements this close together would have repeated about so often


def find_order(table: Table, rows: Ints) -> Iterator[tuple[str, Finding]]:
    """Each such column's name and finding. `rows` is a sample, in the file's order."""
    if table.times is not None:  # the test rows come later, so what is learnt by heart is no help
        return
    y = table.y[rows]
    for place, column in enumerate(table.schema.columns):
        if column.values is not None:
            continue
        cells = table.x[rows, place]
        known = ~np.isnan(cells)
        is_date = table.kinds.get(column.name) == "date"
        if known.sum() < FEWEST_ROWS or not (is_date or _counts_rows(cells[known], y[known])):
            continue
        strength = _strength(cells[known], y[known])
        if is_date and strength >= DATE_TELLS:
            yield column.name, _of_date(column.name)
        elif not is_date and strength >= SERIAL_TELLS:
            yield column.name, _of_serial(column.name)


def _strength(cells: Floats, y: Ints) -> float:
    """How much of the class the column tells; 0 where that may be chance."""
    found = [association(equal_bins(cells, bins), y) for bins in BINS]
    return max(strength * (chance < BY_CHANCE) for strength, chance in found)


def _counts_rows(numbers: Floats, y: Ints) -> bool:
    """Whole numbers that were handed out in turn, and not measured."""
    if (numbers % 1).any():
        return False
    values, counts = np.unique(numbers, return_counts=True)
    rows, span = len(numbers), values[-1] - values[0] + 1
    if len(values) < FEWEST_ROWS:
        return False
    steps = np.diff(numbers)
    # They rise or fall all the way, but may start again where another file was added.
    in_runs = min((steps <= 0).sum(), (steps >= 0).sum()) <= max(y.max() + 1, rows / 50)
    if in_runs:
        evenly = np.arange(len(values)) / len(values)
        is_even = abs((values - values[0]) / span - evenly).max() < 0.15
        class_by_class = (np.diff(y) != 0).sum() <= 2 * y.max()
        return bool(span <= 3 * rows or is_even or class_by_class)
    # Shuffled, they are still too regular for measurements: none repeats or comes close,
    # or none is skipped.
    gaps = np.diff(values)
    is_regular = rows >= 2 * FEWEST_ROWS and gaps.std() < 0.7 * gaps.mean()  # by chance, 1 or more
    never_repeat = counts.max() == 1 and (is_regular or rows**2 / (2 * span) >= COLLISIONS_MISSED)
    start_together = len(values) == span and (np.diff(counts) <= 0).all()  # as joined indexes do
    return bool(never_repeat or (start_together and counts.max() <= y.max() + 1))


def _of_serial(name: str) -> Finding:
    return Finding(
        kind=SERIAL,
        voids=True,
        seen=f"Column {quoted(name)} counts the rows, like a serial number, and yet it tells the "
        "class. That happens when rows were gathered class by class.",
        effect="New rows will have other numbers, so the score is too high.",
        remedy=f"If it is a measurement, add {option('plain', name)}.",
    )


def _of_date(name: str) -> Finding:
    return Finding(
        kind="date",
        voids=True,
        seen=f"The dates in {quoted(name)} tell much of the class by themselves.",
        effect="If new rows will have later dates, or the date is set after the outcome, the score "
        "is too high.",
        remedy=f"To test on later rows, add {option('time', name)}. To leave the column out, add "
        f"{option('drop', name)}. If the date is a true cause, add {option('plain', name)}.",
    )
