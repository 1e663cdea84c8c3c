"""Reading the rounds, and making sure that each answer is about the row that it names."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Ints
from fewfit.datasets.formats.detect import about, read_sheet
from fewfit.datasets.rounds.agreement import agree
from fewfit.datasets.rounds.names import PICKED, RANDOM, ROW, names_in_round, round_number
from fewfit.datasets.sheets.formulas import without_formula
from fewfit.datasets.sheets.quoting import listed, printable, quoted, rows_named
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError

TELLING = 5  # lines that differ from the commonest


class Answer(NamedTuple):
    """One line of a round."""

    file: str
    round: int
    row: int  # as the column `row` has it
    place: int  # in the table's sheet
    at_random: bool
    label: str  # as it was typed, and empty if it was not


def read_round(file: Path, table: Sheet, target: str) -> tuple[list[Answer], list[str]]:
    """Its lines, and the notes on how it was read."""
    with about(f"{file.parent.name}/{file.name}"):
        sheet = read_sheet(file, [ROW, PICKED, without_formula(target)])
        answers = answers_in(sheet, file, table, target)
    # A round takes no options, so the advice on how else to read it does not apply.
    only = f"Only the sheet {quoted(sheet.title)} is read. Put all its labels there."
    notes = (only if sheet.title and note == sheet.advice else note for note in sheet.notes)
    return answers, [f"{file.name}: {note}" for note in notes]


def answers_in(sheet: Sheet, file: Path, table: Sheet, target: str) -> list[Answer]:
    """For a sheet that has the columns of a round."""
    rows = _row_numbers(sheet)
    places = _places(rows, table)
    _check_cells(sheet, table, target, rows, places, is_editable=bool(round_number(file)))
    if not (column := _column(sheet, target)):
        raise InputError(
            f"it has no column {quoted(target)}, for the labels. Was it written for another "
            "target? Each target needs a folder of its own."
        )
    picked = _column(sheet, PICKED)
    hows = _texts(sheet, picked) if picked else [""] * len(rows)
    lines = zip(rows.tolist(), places.tolist(), hows, _texts(sheet, column), strict=True)
    return [
        Answer(file.name, round_number(file), row, place, how.lower() == RANDOM, label)
        for row, place, how, label in lines
    ]


def _column(sheet: Sheet, name: str) -> str | None:
    exact = [each for each in (name, without_formula(name)) if each in sheet.columns]
    alike = exact[:1] or sheet.alike(name)
    return alike[0] if len(alike) == 1 else None


def _texts(sheet: Sheet, column: str) -> list[str]:
    cells = sheet.cells(column)
    return cells.texts.take(cells.codes).to_pylist()


def _row_numbers(sheet: Sheet) -> Ints:
    if not (column := _column(sheet, ROW)):
        raise InputError(f'it has no column "{ROW}", which says what each label belongs to.')
    numbers = []
    for line, text in zip(sheet.row_numbers, _texts(sheet, column), strict=True):
        if not (found := re.fullmatch(r"(\d{1,12}|\d{1,3}(?:[,. '’]\d{3}){1,3})([.,]0+)?", text)):
            raise InputError(f'line {line} has {quoted(text)} under "{ROW}", and no row\'s number.')
        numbers.append(int(re.sub(r"\D", "", found[1])))
    return np.array(numbers)


def _places(rows: Ints, table: Sheet) -> Ints:
    places = np.searchsorted(table.row_numbers, rows).clip(max=len(table.row_numbers) - 1)
    if (absent := table.row_numbers[places] != rows).any():
        raise InputError(f"the table has no {rows_named(rows[absent].tolist())}. {_PUT_BACK}")
    return places


_PUT_BACK = (
    "Labels are matched to rows by number, so use the table that the round was written for. "
    "Rows may be added at its end."
)


def _saved_cells(sheet: Sheet, table: Sheet, target: str) -> dict[str, pa.ChunkedArray]:
    """The round's copy of each of the table's columns that it has."""
    headings = names_in_round(table.columns, target)
    taken = {_column(sheet, name) for name in (ROW, PICKED, target)}
    found = {name: _column(sheet, heading) for name, heading in headings.items()}
    for name in found.keys() & table.first_row:  # a round may have taken that row for the header
        found[name] = found[name] or _column(sheet, table.first_row[name])
    saved = {name: sheet.columns[own] for name, own in found.items() if own and own not in taken}
    # Cells that are the same on nearly every line would fit any order of the rows.
    lines = Counter(zip(*(column.to_pylist() for column in saved.values()), strict=True))
    telling = lines.total() - max(lines.values(), default=0)
    if not saved or (len(saved) < len(headings) and telling < min(TELLING, lines.total() // 4)):
        lacking = listed([name for name in headings if name not in saved], 3)
        raise InputError(
            f"it lacks the table's {lacking}, so nothing shows that its labels belong to these "
            "rows. Keep the rows' own cells and headings in a round, and give each table a folder "
            "of its own."
        )
    return saved


def _check_cells(
    sheet: Sheet, table: Sheet, target: str, rows: Ints, places: Ints, is_editable: bool
) -> None:
    saved = _saved_cells(sheet, table, target)
    original = {name: table.columns[name].take(places) for name in saved}
    differs = np.array([~agree(saved[name], original[name]) for name in saved])
    if not (changed := differs.any(axis=0)).any():
        return
    line = int(changed.argmax())
    name = [*saved][differs[:, line].argmax()]
    here, there = (quoted(printable(_text(cells[name], line))) for cells in (saved, original))
    said = (
        f"its cells differ from the table's in {rows_named(rows[changed].tolist())}. In row "
        f"{rows[line]}, {quoted(name)} is {here} here and {there} in the table."
    )
    if moved := _found_at(table, {name: _text(cells, line) for name, cells in saved.items()}):
        raise InputError(
            f"{said} Those cells are now in row {moved}: the table's rows have moved, or only "
            f"some of the round's columns were sorted. {_PUT_BACK}"
        )
    raise InputError(
        f"{said} {_PUT_BACK}"
        + is_editable
        * (
            " If you corrected a cell, correct it in both files. If a spreadsheet rewrote "
            f"{quoted(name)}, delete that column from the round."
        )
    )


def _text(column: pa.ChunkedArray, place: int) -> str:
    return column[place : place + 1].cast(pa.string())[0].as_py() or ""


def _found_at(table: Sheet, cells: dict[str, str]) -> int | None:
    """The first row of the table that has exactly these cells."""
    places = np.arange(len(table.row_numbers))
    for name, text in cells.items():
        texts = table.columns[name].take(places).cast(pa.string()).fill_null("")
        places = places[pc.equal(texts, text).to_numpy()]
        if not len(places):
            return None
    return int(table.row_numbers[places[0]])
