"""Excel workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fewfit.datasets.formats.header import HEAD, filled_rows, find_header, lay_out
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.datasets.sheets.sheet import Row, Sheet
from fewfit.errors import InputError

PIECE = 2**22
CELL_WITH_VALUE = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
SHARED_TEXT_USE = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si[ >/]")


def read_workbook(path: Path, wanted: Sequence[str], notes: list[str]) -> Sheet:
    """The first sheet whose header has the most of the wanted names."""
    if zipfile.is_zipfile(path):
        _check_unpacked(path)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose_sheet(book, wanted, notes)
            return lay_out(_rows(sheet), wanted, notes, sheet.height)
    except PasswordError:
        raise InputError("it is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"it cannot be read as an Excel workbook ({error}).") from None


def _choose_sheet(book: CalamineWorkbook, wanted: Sequence[str], notes: list[str]) -> CalamineSheet:
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    best, best_merit = None, (-1, False, 0)
    for name in names:
        sheet = book.get_sheet_by_name(name)
        head = list(islice(filled_rows(_rows(sheet)), HEAD))
        if head:
            named = find_header(head, wanted)[1]
            # A short sheet that has the names is more likely a summary than the data.
            merit = (named, len(head) > 20, 0 if named else sheet.height)
            if merit > best_merit:
                best, best_merit = sheet, merit
    if best is None:
        raise InputError("it is empty.")
    if len(names) > 1:
        others = listed([name for name in names if name != best.name])
        notes.append(f"Read the sheet {quoted(best.name)}, and not {others}.")
    return best


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    # A cell merged down a column shows its value on each of its rows.
    continued: dict[int, list[int]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= left - sheet.start[1] < sheet.width:
            for row in range(top + 1, min(bottom + 1, sheet.start[0] + sheet.height)):
                continued.setdefault(row, []).append(left - sheet.start[1])
    above = [""] * sheet.width
    for row, values in enumerate(sheet.iter_rows()):
        cells = [value if isinstance(value, str) else _as_text(value) for value in values]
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


def _check_unpacked(path: Path) -> None:
    """Refuse a workbook past the limits before the library, which holds a sheet whole, opens it."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise InputError(
                "it is an archive but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
            )
        limits.check_bytes(sum(part.file_size for part in parts))
        text_sizes = np.zeros(1, dtype=np.int64)
        for part in parts:
            if part.filename.lower().endswith("sharedstrings.xml"):
                text_sizes = _shared_text_sizes(_pieces(archive, part))
        for part in parts:
            if "worksheets/" in part.filename.lower():
                _check_worksheet(_pieces(archive, part), text_sizes)


def _check_worksheet(pieces: Iterator[bytes], text_sizes: np.ndarray) -> None:
    height = width = size = 0
    for piece in pieces:
        if cells := CELL_WITH_VALUE.findall(piece):
            height = max(height, int(cells[-1][1]))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
        uses = np.array(SHARED_TEXT_USE.findall(piece), dtype=np.int64)
        size += int(text_sizes.take(uses, mode="clip").sum())
        limits.check_bytes(size)
        advice = "Clear any stray cell far from the table, or save it as CSV."
        limits.check(height * width, limits.MAX_WORKBOOK_CELLS, "cells in one sheet", advice)


def _shared_text_sizes(pieces: Iterator[bytes]) -> np.ndarray:
    """A text is stored once, but takes its room again in each cell that shows it."""
    starts, offset = [], 0
    for piece in pieces:
        starts += [offset + found.start() for found in SHARED_TEXT_START.finditer(piece)]
        offset += len(piece)
        limits.check(len(starts), limits.MAX_WORKBOOK_CELLS, "texts")
    return np.diff([*(starts or [0]), offset])


def _pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's XML in pieces that are cut between tags."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(PIECE):
            cut = piece.rfind(b">") + 1 or len(piece)
            yield rest + piece[:cut]
            rest = piece[cut:]
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
