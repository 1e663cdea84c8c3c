"""Writing a round. It is the one file that fewfit never replaces, whoever wrote it."""

import csv
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Ints
from fewfit.datasets.rounds.names import CHOSEN, PICKED, RANDOM, ROW, names_in_round
from fewfit.datasets.sheets.formulas import without_formula
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError
from fewfit.files import create


def write_round(path: Path, table: Sheet, target: str, places: Ints, at_random: Bools) -> None:
    columns = cells_of(table, target, places)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([ROW, PICKED, *map(without_formula, [target, *columns])])
    for row, is_random, *cells in zip(
        table.row_numbers[places], at_random, *columns.values(), strict=True
    ):
        writer.writerow([row, RANDOM if is_random else CHOSEN, "", *map(without_formula, cells)])
    content = text.getvalue()
    try:
        # Without the mark at its start, Excel takes UTF-8 for a local encoding.
        create(path, content.encode("utf-8" if content.isascii() else "utf-8-sig"))
    except FileExistsError:
        raise InputError(f"{path} is already there, and stays as it is. Run again.") from None


def cells_of(table: Sheet, target: str, places: Ints) -> dict[str, list[str]]:
    """These rows as a round holds them, by its headings."""
    headings = names_in_round(table.columns, target)
    return {heading: _texts(table.columns[name].take(places)) for name, heading in headings.items()}


def _texts(column: pa.ChunkedArray) -> list[str]:
    texts = column.cast(pa.string()).fill_null("")
    if pa.types.is_temporal(column.type):  # with .000, Excel would hide the date and the hour
        texts = pc.replace_substring_regex(texts, r"\.0+$", "")
    return texts.to_pylist()
