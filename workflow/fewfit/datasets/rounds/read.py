"""Reading a round's file, and making sure that each line is about the row that it names."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook

from fewfit.datasets.formats.detect import read_sheet
from fewfit.datasets.rounds import names
from fewfit.datasets.rounds.following import GONE, TELLING, follow, texts_of
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.memory import Ask
from fewfit.datasets.rounds.names import LABEL, OF_A_REVIEW, PICKED, REVIEW, ROW, names_beside
from fewfit.datasets.rounds.rewriting import agree
from fewfit.datasets.rounds.write import CLASSES_SHEET
from fewfit.datasets.sheets.cells import tidy
from fewfit.datasets.sheets.formulas import without_formula
from fewfit.datasets.sheets.quoting import is_hidden, listed, printable, quoted, rows_named
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError
from fewfit.remedies import option

OWN_FOLDER = f"Each table and each target needs its own folder: name one with {option('labels')}."
SAVE_AGAIN = "Save it as .xlsx, or as CSV UTF-8."
_SORTED_IN_PART = (
    "Were only some of its columns sorted? Put each row's own cells back beside its number and its "
    "label."
)
_FRAGILE = re.compile(r"0\d+|-?\d+\.\d*[1-9]0")  # no spreadsheet that took it for a number keeps it


class Line(NamedTuple):
    row: int
    picked: str
    label: str  # as it was typed, and empty if it was not
    is_as_typed: bool  # if something shows that no spreadsheet made a number or a date of it


class RoundFile:
    def __init__(self, path: Path, target: str) -> None:
        self.path, self.number, self._target = path, names.round_number(path), target
        try:
            self._sheet = sheet = read_sheet(path, [ROW, PICKED, without_formula(target)])
        except InputError as error:  # a round takes no options
            is_encoding = "`encoding:" in str(error)
            raise (
                InputError(f"its letters cannot be read. {SAVE_AGAIN}") if is_encoding else error
            ) from None
        self.is_workbook, self.is_unicode = bool(sheet.title), bool(sheet.title) or not sheet.advice
        self.notes = [note for note in sheet.notes if note != sheet.advice and self.is_unicode]
        self._pass_over_strays()
        rows = self._row_numbers()
        if not self._column(target):
            raise InputError(
                f"it has no column {quoted(target)}. If its labels are for that, give their column "
                f"that heading. Or was it written for another target? {OWN_FOLDER}"
            )
        picked = [text.lower() for text in self._texts(PICKED)]
        self._is_review, labels = REVIEW in picked, self._texts(target)
        if self._is_review:  # a label may be corrected where it is shown
            labels = [own or shown for own, shown in zip(labels, self._texts(LABEL), strict=True)]
        kept = self._kept_as_typed(labels)
        labels = [re.sub(r"(?<=\.\d{3})e0$", "", each) for each in labels]  # see formats/excel.py
        self.lines = [
            Line(row, how, re.sub(r"^'(?=[-+=@\d])", "", label), label in kept or label[:1] == "'")
            for row, how, label in zip(rows, picked, labels, strict=True)
        ]
        has_others = self.is_workbook and sheet.advice in sheet.notes
        if has_others and f"not {quoted(CLASSES_SHEET)}." not in sheet.advice:
            self.notes.append(
                f"Only the sheet {quoted(sheet.title)} is read. Put all labels there."
            )

    def check_cells(self, asks: dict[int, Ask], items: Items) -> None:
        """For the lines that a job asked for, by their places.

        A few cells may differ from what was written, as if corrected, unless they are another
        line's: then the round was sorted in part.
        """
        written = [items.cells_at(ask.sighting) for ask in asks.values()]
        shown = [
            name for name in written[0] if not any(is_hidden(c.get(name, "")) for c in written)
        ]
        saved = {name: cells.take([*asks]) for name, cells in self._saved_cells(shown).items()}
        original = {name: pa.array([cells.get(name, "") for cells in written]) for name in saved}
        differs = np.array([~agree(saved[name], original[name]) for name in saved])
        moved = differs & [
            np.isin(tidy(saved[name]).to_pylist(), tidy(original[name]).to_pylist())
            for name in saved
        ]
        if not (wrong := moved.any(axis=0) | (2 * differs.sum(axis=0) > len(saved))).any():
            return
        line, rows = int(wrong.argmax()), np.array([ask.row for ask in asks.values()])
        name = [*saved][differs[:, line].argmax()]
        here, there = (quoted(printable(cells[name][line].as_py())) for cells in (saved, original))
        raise InputError(
            f"its cells are not those that were written, in {rows_named(rows[wrong].tolist())}. In "
            f"row {rows[line]}, {quoted(name)} is {here} and was {there}. {_SORTED_IN_PART}"
        )

    def find(self, lines: list[int], items: Items, is_first: bool) -> list[int]:
        """The items of lines that the job has no record of, by their cells."""
        if is_first:
            self._check_target(items.table)
        saved = self._saved_cells([*items.table.columns], items.table)
        texts = zip(*(cells.take(lines).to_pylist() for cells in saved.values()), strict=True)
        rows = [
            (self.lines[at].row, dict(zip(saved, cells, strict=True)))
            for at, cells in zip(lines, texts, strict=True)
        ]
        places, _ = follow(rows, items.table, allows_edits=False)
        stated, found = np.array([row for row, _ in rows]), items.table.row_numbers[places]
        if 2 * (places == GONE).sum() > len(places):
            absent = rows_named(stated[places == GONE].tolist())
            raise InputError(f"the table has no rows with the cells of its {absent}. {OWN_FOLDER}")
        moved, is_part = stated != found, len(rows) < len(items.table.row_numbers)
        if moved.any() and is_part and (places >= 0).all() and sorted(stated) == sorted(found):
            raise InputError(
                f"{rows_named(stated[moved].tolist())} hold each other's cells. {_SORTED_IN_PART}"
            )
        known = iter(items.at(places[places >= 0].tolist()))
        pairs = zip(rows, places.tolist(), strict=True)
        return [next(known) if at >= 0 else items.of_absent(row, at) for row, at in pairs]

    def _check_target(self, table: Sheet) -> None:
        """A round has its target after `picked`, where the table has nothing to show."""
        first, second, third = [*self._sheet.columns, "", "", ""][:3]
        if (first, second) != (ROW, PICKED) or third == self._column(self._target):
            return
        is_empty = third not in table.columns or not table.cells(third).filled.all()
        if is_empty and not any(line.label for line in self.lines):
            raise InputError(f"it holds the labels of {quoted(third)}, so keep it. {OWN_FOLDER}")

    def _saved_cells(self, columns: list[str], table: Sheet | None = None) -> dict[str, pa.Array]:
        """The round's copy of each of those columns that it has."""
        own = [ROW, PICKED, self._target, *OF_A_REVIEW * self._is_review]
        headings, taken = names_beside(columns, own), set(map(self._column, own))
        found = {name: self._column(heading) for name, heading in headings.items()}
        for name in found.keys() & (table.first_row if table else ()):  # once taken for the header
            found[name] = found[name] or self._column(table.first_row[name])  # type: ignore[union-attr]
        saved = {
            name: texts_of(self._sheet.columns[heading])
            for name, heading in found.items()
            if heading and heading not in taken
        }
        # Cells that are the same on nearly every line would fit any order of the rows.
        unlike = len(set(zip(*(cells.to_pylist() for cells in saved.values()), strict=True)))
        if not saved or (len(saved) < len(found) and unlike < min(TELLING, len(self.lines) // 4)):
            lacking = listed([name for name in headings if name not in saved], 3)
            raise InputError(
                f"it lacks the table's {lacking}, so nothing shows that its labels belong to these "
                f"rows. Keep the rows' own cells and headings in a round. {OWN_FOLDER}"
            )
        return saved

    def _kept_as_typed(self, labels: list[str]) -> set[str]:
        if self._sheet.title:
            with self.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
                rows = book.get_sheet_by_name(self._sheet.title).to_python()
            headings = [self._column(self._target), *[LABEL] * self._is_review]
            columns = [cells for cells in zip(*rows, strict=True) if {*headings} & {*cells}]
            typed = {cell.strip() for cells in columns for cell in cells if isinstance(cell, str)}
            made = {
                f"{cell:g}" for cells in columns for cell in cells if isinstance(cell, int | float)
            }
            return set(labels) & typed - made
        return set(labels) if any(map(_FRAGILE.fullmatch, labels)) else set()

    def _column(self, name: str) -> str | None:
        exact = [each for each in (name, without_formula(name)) if each in self._sheet.columns]
        alike = exact[:1] or self._sheet.alike(name)
        return alike[0] if len(alike) == 1 else None

    def _texts(self, name: str) -> list[str]:
        if not (column := self._column(name)):
            return [""] * len(self._sheet.row_numbers)
        cells = self._sheet.cells(column)
        return cells.texts.take(cells.codes).to_pylist()

    def _pass_over_strays(self) -> None:
        """Such as a signature below the rows, or a label that was dragged a line too far."""
        filled = np.sum([np.array(self._texts(name)) != "" for name in self._sheet.columns], axis=0)
        strays = (np.array(self._texts(ROW)) == "") & (filled <= 1)
        if self._column(ROW) and strays.any() and not strays.all():
            line = self._sheet.row_numbers[strays][0]
            self.notes.append(f"Passed over line {line}, which belongs to no row.")
            self._sheet = self._sheet.keep(~strays)

    def _row_numbers(self) -> list[int]:
        if not self._column(ROW):
            raise InputError(f'it has no column "{ROW}", which says what each label belongs to.')
        numbers = []
        for line, text in zip(self._sheet.row_numbers, self._texts(ROW), strict=True):
            found = re.fullmatch(r"(\d{1,12}|\d{1,3}(?:[,. '’]\d{3}){1,3})([.,]0+)?", text)
            if not found:
                raise InputError(
                    f'line {line} has {quoted(text)} under "{ROW}", and no row\'s number. '
                    "Put its number back."
                )
            numbers.append(int(re.sub(r"\D", "", found[1])))
        return numbers
