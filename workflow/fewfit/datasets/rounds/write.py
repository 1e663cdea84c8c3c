"""Rows as a file that a spreadsheet opens, in which every cell stays the text that it is."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from fewfit.datasets.sheets.formulas import without_formula
from fewfit.errors import InputError
from fewfit.progress import progress_bar

CLASSES_SHEET = "classes"
MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # of a worksheet
NARROWEST, WIDEST, LONGEST = 8, 70, 32_767  # characters, of a column and of a cell
LINE, TALLEST = 15, 409  # points
_NOT_LISTED = "This is not in the class list, so it will be asked about and not learnt from."
# The library takes <r> for its own markup, and a workbook reads _x0041_ as the letter A. Neither
# does where the text is written in parts.
_MARKUP = re.compile(r"(?<=^<)(?=r>)|(?<=_)(?=x[0-9A-Fa-f]{4}_)")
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
    from xlsxwriter import Workbook

    height = len(next(iter(columns.values())))
    if height > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise InputError(
            f"a workbook holds up to {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns. Use CSV."
        )
    with Workbook(file := io.BytesIO(), {"constant_memory": True, "use_zip64": True}) as book:
        sheet = _add_sheet(book, "rows", columns, {target: max([16, *map(len, classes or ())])})
        if classes:
            choice = {
                "validate": "list",
                "source": f"={CLASSES_SHEET}!$A$2:$A${len(classes) + 1}",
                "show_error": is_listed,
                "error_type": "warning",
                "error_message": _NOT_LISTED,
            }
            place = [*columns].index(target)
            sheet.data_validation(1, place, height, place, choice)
            listed = {"class": [*classes], "description": [*classes.values()]}
            _add_sheet(book, CLASSES_SHEET, listed, {})
    return file.getvalue()


def _add_sheet(book: Any, title: str, columns: Columns, widths: dict[str, int]) -> Any:
    sheet, spans = book.add_worksheet(title), []
    sheet.freeze_panes(1, 0)
    for place, (name, cells) in enumerate(columns.items()):
        longest = max(len(name), widths.get(name, NARROWEST), *(len(str(c)) for c in cells[:1_000]))
        spans.append(min(longest + 3, WIDEST))
        sheet.set_column(place, place, spans[-1])
    wrapped = {"align": "left", "valign": "top", "text_wrap": True}
    as_text = wrapped | {"num_format": "@"}  # so what is typed there stays text too
    number, text, heading = map(book.add_format, (wrapped, as_text, as_text | {"bold": True}))

    lines = chain([tuple(columns)], zip(*columns.values(), strict=True))
    for row in progress_bar(range(len(next(iter(columns.values()))) + 1), desc="Writing"):
        line = next(lines)
        if (height := max(map(_lines, line, spans))) > 1:  # not every program works that out
            sheet.set_row(row, min(LINE * height, TALLEST))
        for place, cell in enumerate(line):
            if isinstance(cell, str) or not math.isfinite(cell):
                _write_text(sheet, row, place, _storable(str(cell)), text if row else heading)
            else:
                sheet.write(row, place, cell, number)
    return sheet


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    if not text:
        sheet.write_blank(row, place, None, style)
    elif ("_x" in text or text[0] == "<") and len(runs := _MARKUP.split(text)) > 1:
        sheet.write_rich_string(row, place, style, *runs, style)
    else:
        sheet.write_string(row, place, text, style)


def _lines(cell: Any, width: int) -> int:
    """About how many it takes. A letter of East Asia is twice as wide, and has three bytes."""
    if width < WIDEST and "\n" not in str(cell):
        return 1
    return sum(
        1 + (len(part) + len(part.encode())) // (2 * width) for part in str(cell).split("\n")
    )


def _storable(text: str) -> str:
    """Without control characters, which spreadsheets show as codes, and no longer than fits."""
    if len(text) > LONGEST // 2:
        text = text.encode("utf-16-le")[: 2 * LONGEST].decode("utf-16-le", "ignore")
    if text.isprintable():
        return text
    text = re.sub(r"\r\n?", "\n", re.sub(r"[\v\f]", " ", text))
    return re.sub(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]", "", text)
