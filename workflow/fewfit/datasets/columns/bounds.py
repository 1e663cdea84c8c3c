"""Results that are known only to lie beyond a limit, such as <3 or >200."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from fewfit.arrays import Floats
from fewfit.datasets.columns.numerals import Numerals, read_numerals
from fewfit.datasets.sheets.cells import Cells, fills

BELOW, ABOVE = r"^(?:<=?|≤) ?", r"^(?:>=?|≥) ?"
# As parts of the limit. Half of it is what laboratories usually put for a result below it.
STEP_DOWN, STEP_UP = 0.5, 0.1
SHORT_SCALE = 10


def with_bounds(cells: Cells, numerals: Numerals, unit: str | None = None) -> Numerals:
    """With each bounded text just beyond its limit, wherever the column's other numbers lie."""
    if cells.declared or not numerals.strays.any():
        return numerals
    if not cells.match_folded("^[<>≤≥]").any():
        return numerals
    below, above = cells.match_folded(BELOW), cells.match_folded(ABOVE)
    bare = pc.replace_substring_regex(cells.folded, rf"(?:{BELOW}|{ABOVE})(.*\d)", r"\1")
    limits = read_numerals(replace(cells, texts=bare), unit)

    def moved(values: Floats) -> Floats:
        return values + np.abs(values) * (STEP_UP * above - STEP_DOWN * below)

    return replace(
        limits,
        with_point=moved(limits.with_point),
        with_comma=moved(limits.with_comma),
        bounded=(below | above) & limits.read,
    )


def are_bands(cells: Cells, numerals: Numerals) -> bool:
    """Bounds that are values in their own right: <5 and >=5, or the end of 0, 1, 2, >2."""
    if numerals.bounded is None:
        return False
    measured = numerals.read & ~numerals.bounded
    if fills(cells, measured):
        return False
    numbers = numerals.values(None)[measured]
    return len(numbers) < 2 or bool((numbers % 1 == 0).all() and np.ptp(numbers) <= SHORT_SCALE)
