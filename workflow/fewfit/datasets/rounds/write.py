"""Rows as a file that a spreadsheet opens, in which every cell stays the text that it is."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import Any

from fewfit.datasets.sheets.formulas import without_formula
from fewfit.errors import InputError
from fewfit.progress import progress_bar

CLASSES_SHEET = "classes"
MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # of a worksheet
NARROWEST, WIDEST = 8, 70  # characters
LINE, TALLEST = 15, 409  # points
Columns = Mapping[str, Sequence[Any]]  # texts, but for fewfit's own numbers


def as_csv(columns: Columns) -> bytes:
    """Without the mark at its start, Excel would save it in an encoding that lacks most letters."""
    text = io.StringIO()
    safe = (_without_formulas([name, *cells]) for name, cells in columns.items())
    csv.writer(text).writerows(zip(*safe, strict=True))
    return text.getvalue().encode("utf-8-sig")


def _without_formulas(cells: list[Any]) -> list[Any]:
    texts = (cell for cell in set(cells) if isinstance(cell, str))
    changed = {text: safe for text in texts if (safe := without_formula(text)) != text}
    return [changed.get(cell, cell) for cell in cells] if changed else cells


def as_workbook(
    columns: Columns,
    target: str = "",
    classes: Mapping[str, str] | None = None,
    is_listed: bool = False,
) -> bytes:
    """The `target` column offers the `classes`. A second sheet has their descriptions."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    height = len(next(iter(columns.values())))
    if height > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise InputError(
            f"a workbook holds up to {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns. Use CSV."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("rows")
    if classes:
        letter = get_column_letter([*columns].index(target) + 1)
        choice = DataValidation(
            "list",
            f"{CLASSES_SHEET}!$A$2:$A${len(classes) + 1}",
            allow_blank=True,
            showErrorMessage=is_listed,
            errorStyle="warning",
            error="This is not in the class list, so it will be asked about and not learnt from.",
            sqref=f"{letter}2:{letter}{height + 1}",
        )
        sheet.data_validations.append(choice)
    _fill(sheet, columns, {target: max([16, *map(len, classes or ())])})
    if classes:
        listed = {"class": [*classes], "description": [*classes.values()]}
        _fill(book.create_sheet(CLASSES_SHEET), listed, {})
    book.save(file := io.BytesIO())
    return file.getvalue()


def _fill(sheet: Any, columns: Columns, widths: dict[str, int]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    spans = []
    for place, (name, cells) in enumerate(columns.items(), 1):
        longest = max(len(name), widths.get(name, NARROWEST), *(len(str(c)) for c in cells[:1_000]))
        spans.append(min(longest + 3, WIDEST))
        sheet.column_dimensions[get_column_letter(place)].width = spans[-1]
    wrapped, bold = Alignment("left", "top", wrap_text=True), Font("Calibri", 11, bold=True)

    @cache  # styling is slow, and a row is written as it is appended
    def styled(place: int, is_text: bool, is_heading: bool) -> Any:
        cell = WriteOnlyCell(sheet)
        cell.alignment = wrapped
        if is_text:
            cell.number_format = "@"  # so what is typed here stays text too
        if is_heading:
            cell.font = bold
        return cell

    def cell_of(place: int, value: Any, is_heading: bool = False) -> Any:
        cell = styled(place, is_text := isinstance(value, str), is_heading)
        if is_text and value:
            cell.value, cell.data_type = _storable(value), "s"  # and never a formula
        else:
            cell.value = None if is_text else value
        return cell

    sheet.append([cell_of(*each, is_heading=True) for each in enumerate(columns)])
    lines = zip(*columns.values(), strict=True)
    for row in progress_bar(range(2, len(next(iter(columns.values()))) + 2), desc="Writing"):
        line = next(lines)
        if (height := max(map(_lines, line, spans))) > 1:  # not every program works that out
            sheet.row_dimensions[row].height = min(LINE * height, TALLEST)
        sheet.append([*starmap(cell_of, enumerate(line))])


def _lines(cell: Any, width: int) -> int:
    """About how many it takes. A letter of East Asia is twice as wide, and has three bytes."""
    if width < WIDEST and "\n" not in str(cell):
        return 1
    return sum(
        1 + (len(part) + len(part.encode())) // (2 * width) for part in str(cell).split("\n")
    )


def _storable(text: str) -> str:
    """XML holds no control characters, and a workbook reads _x0041_ as the letter A."""
    if text.isprintable() and "_x" not in text:
        return text
    text = re.sub(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]", "", re.sub(r"[\v\f]", " ", text))
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
