"""Workbooks of Excel and LibreOffice."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fewfit.datasets.formats.excel_formulas import uncalculated
from fewfit.datasets.formats.excel_sheets import Glimpse, likeliest_sheet, named_sheet
from fewfit.datasets.formats.excel_times import (
    as_durations,
    early_dates,
    may_mislead,
    note_half_converted,
    without_zero_dates,
)
from fewfit.datasets.formats.header import HEAD, filled_rows, find_header
from fewfit.datasets.formats.layout import lay_out
from fewfit.datasets.formats.ods_parts import Extras, Merged, checked_sheets, is_ods
from fewfit.datasets.formats.xlsx_parts import check_unpacked
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.datasets.sheets.sheet import Row, Sheet, column_names, name_keys
from fewfit.errors import InputError
from fewfit.remedies import option


def read_workbook(path: Path, wanted: Sequence[str], notes: list[str], title: str | None) -> Sheet:
    """The sheet of that title, or else the one that is likeliest to have the wanted names."""
    extras = _checked_archive(path) if zipfile.is_zipfile(path) else {}
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet, others = _choose_sheet(book, wanted, title)
    except PasswordError:
        raise InputError("it is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"it cannot be read as an Excel workbook ({error}).") from None
    advice = f"Read the sheet {quoted(sheet.name)}."
    if others:
        advice = (
            f"Read the sheet {quoted(sheet.name)}, and not {listed(others)}. "
            f"To read another, name it, as in {option('sheet', others[0])}."
        )
        notes.append(advice)
    try:
        table = _read(path, sheet, extras.get(sheet.name, Extras()), wanted, notes)
        return replace(table, title=sheet.name, advice=advice)
    except InputError as error:
        raise InputError(f"sheet {quoted(sheet.name)}: {error}") from None


def _checked_archive(path: Path) -> dict[str, Extras]:
    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(sum(part.file_size for part in archive.infolist()))
        if is_ods(archive):
            return checked_sheets(archive)
        check_unpacked(archive)
    return {}


def _choose_sheet(
    book: CalamineWorkbook, wanted: Sequence[str], title: str | None
) -> tuple[CalamineSheet, list[str]]:
    """The sheet to read, and the titles of those that were passed over."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if title is not None:
        return book.get_sheet_by_name(named_sheet(title, [sheet.name for sheet in sheets])), []
    titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    glimpses = []
    largest = None  # the only one kept in memory, as it is the slowest to load again
    for sheet in map(book.get_sheet_by_name, titles):
        glimpses.append(Glimpse(sheet.name, _head(sheet), sheet.height))
        if largest is None or sheet.height > largest.height:
            largest = sheet
    title = likeliest_sheet(glimpses, wanted)
    chosen = largest if largest and largest.name == title else book.get_sheet_by_name(title)
    return chosen, [other for other in titles if other != title]


def _read(
    path: Path, sheet: CalamineSheet, extras: Extras, wanted: Sequence[str], notes: list[str]
) -> Sheet:
    head = _head(sheet)
    if not head or sheet.start is None:
        raise InputError("it is empty.")
    top, header = head[find_header(head, wanted)[0]]
    names = column_names(header, [])
    if zipfile.is_zipfile(path):
        _check_formulas(path, sheet, dict(enumerate(names, sheet.start[1])), wanted, notes)
    left, times = sheet.start[1], _columns_of_times(sheet, top)
    mended = {column - left: texts for column, texts in extras.long_times.items()}
    kinds = {type(value) for values in times.values() for value in values.values()}
    if datetime.time in kinds and zipfile.is_zipfile(path):
        for column, row, date in early_dates(path, sheet.name):
            if isinstance(times.get(column - left, {}).get(row), datetime.time):
                times[column - left][row] = date
                mended.setdefault(column - left, {})[row] = str(date)
    for column, values in times.items():
        name = names[column]
        note_half_converted(name, values, notes)
        if texts := as_durations(name, values, notes) or without_zero_dates(name, values, notes):
            mended[column] = mended.get(column, {}) | texts
    return lay_out(_rows(sheet, mended, extras.merged), wanted, notes, sheet.height)


def _check_formulas(
    path: Path, sheet: CalamineSheet, names: dict[int, str], wanted: Sequence[str], notes: list[str]
) -> None:
    """An error where most of a wanted column is lost, and otherwise a note."""
    remedy = "Open the file in a spreadsheet program, let it recalculate, and save it."
    found = [each for each in uncalculated(path, sheet.name) if each.column in names]
    for each in found:
        is_wanted = name_keys([names[each.column]])[0] in name_keys(wanted)
        if is_wanted and each.certain and 2 * each.count >= sheet.height:
            raise InputError(
                f"the formulas of column {quoted(names[each.column])} were never calculated, "
                f"such as cell {each.first}. {remedy}"
            )
    if found:
        notes.append(
            f"{counted(sum(each.count for each in found), 'formula')} in "
            f"{listed([names[each.column] for each in found])} gave 0 or nothing, and may never "
            f"have been calculated, such as cell {found[0].first}. {remedy}"
        )


def _columns_of_times(sheet: CalamineSheet, top: int) -> dict[int, dict[int, Any]]:
    """By column and row, the values below row `top` of the columns that hold dates or times."""
    kinds = {tuple(map(type, values)) for values in islice(sheet.iter_rows(), top, None)}
    columns: dict[int, dict[int, Any]] = {
        place: {} for place, column in enumerate(zip(*kinds, strict=True)) if may_mislead(column)
    }
    if columns:
        for row, values in enumerate(islice(sheet.iter_rows(), top, None), top + 1):
            for place, column in columns.items():
                column[row] = values[place]
    return columns


def _head(sheet: CalamineSheet) -> list[Row]:
    return list(islice(filled_rows(_rows(sheet, {})), HEAD))


def _rows(
    sheet: CalamineSheet, mended: dict[int, dict[int, str]], merged: Sequence[Merged] = ()
) -> Iterator[Row]:
    """`mended` has, by column and row, the texts that stand in for what Excel holds."""
    if sheet.start is None:
        return
    # A cell merged down a column shows its value on each of its rows.
    continued: dict[int, list[int]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or merged:
        if left == right and 0 <= left - sheet.start[1] < sheet.width:
            for row in range(top + 1, min(bottom + 1, sheet.start[0] + sheet.height)):
                continued.setdefault(row, []).append(left - sheet.start[1])
    above = [""] * sheet.width
    for row, values in enumerate(sheet.iter_rows()):
        cells = [value if isinstance(value, str) else _as_text(value) for value in values]
        for column, texts in mended.items():
            cells[column] = texts.get(row + 1, cells[column])
        for column in continued.get(row, ()):
            cells[column] = above[column]
        above = cells
        yield row + 1, cells


def _as_text(value: Any) -> str:
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # Typed as text, 1.234 may mean 1234. A stored number has no such doubt.
    return f"{text}e0" if text[-4:-3] == "." else text
