"""The user's own spellings of a missing cell, such as 999."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools
from fewfit.datasets.columns.identifiers import count_rows
from fewfit.datasets.columns.notation import proved_by
from fewfit.datasets.columns.numerals import PLAIN, read_numerals
from fewfit.datasets.sheets.cells import Cells, floats, fold, mask, matches, tidy
from fewfit.datasets.sheets.quoting import counted, listed
from fewfit.datasets.sheets.sheet import Sheet

EXACT = 2.0**53  # larger whole numbers share a float with their neighbours


def without_missing(sheet: Sheet, spellings: Sequence[str], notes: list[str]) -> Sheet:
    """The sheet with a blank for each such cell, before anything is decided about its column."""
    if not spellings:
        return sheet
    keys = fold(tidy(pa.array(spellings, pa.string())))
    columns, declared, blanked = dict(sheet.columns), dict(sheet.declared), {}
    for cells in sheet:
        gaps = _gaps(cells, keys)
        if gaps.any():
            rows = pa.array(cells.codes, mask=gaps[cells.codes])
            columns[cells.name] = pa.chunked_array(
                [pa.DictionaryArray.from_arrays(rows, cells.texts)]
            )
            blanked[cells.name] = cells.rows_with(gaps)
            if isinstance(cells.declared, tuple):
                gone = set(cells.texts.filter(gaps).to_pylist())
                declared[cells.name] = tuple(each for each in cells.declared if each not in gone)
    if blanked:
        count = counted(sum(blanked.values()), "cell")
        notes.append(
            f"Took {listed(spellings)} as missing, as asked: {count} in {listed([*blanked], 8)}."
        )
    else:
        notes.append(f"No cell holds {listed(spellings)}, which was given as missing.")
    return replace(sheet, columns=columns, declared=declared)


def _gaps(cells: Cells, keys: pa.Array) -> Bools:
    gaps = mask(pc.is_in(fold(tidy(cells.texts)), keys))
    numbers = floats(keys.filter(matches(keys, PLAIN) & ~matches(keys, r"^0\d")))
    if not len(numbers):
        return gaps
    numerals = read_numerals(cells)
    values = numerals.values("," if proved_by(numerals) == {","} else ".")
    equal = np.isin(values, numbers[np.abs(numbers) < EXACT])
    if equal.any():
        gaps = gaps | (equal & ~cells.match(r"^0\d"))  # 0999 is a code of its own
    # A column that counts the rows passes through 999, and with a gap would not be known as one.
    if gaps.any() and len(cells.texts) == len(cells.codes) and count_rows(values):
        return np.zeros_like(gaps)
    return gaps
