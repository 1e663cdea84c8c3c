"""The XML inside an .xlsx file, for what the Excel library does not tell."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from fewfit.datasets.sheets import limits
from fewfit.errors import InputError

PIECE = 2**22
CELL_WITH_VALUE = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
NEGATIVE_CELL = re.compile(
    rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*>\s*"""
    rb"""(?:<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*)?"""
    rb"""<(?:\w+:)?v>(-[1-9]\d{0,5}(?:\.\d+)?)<"""
)
SHARED_TEXT_USE = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si[ >/]")


def part_named(archive: zipfile.ZipFile, ending: str) -> zipfile.ZipInfo | None:
    parts = archive.infolist()
    return next((part for part in parts if part.filename.lower().endswith(ending.lower())), None)


def worksheet_part(archive: zipfile.ZipFile, title: str) -> zipfile.ZipInfo | None:
    """The workbook gives each sheet a link, and a list of links gives each a part."""
    links = {
        link
        for sheet in _elements(archive, "xl/workbook.xml", "sheet")
        for key, link in sheet.items()
        if sheet.get("name") == title and key.endswith("}id")
    }
    for link in _elements(archive, "workbook.xml.rels", "Relationship"):
        if link.get("Id") in links:
            return part_named(archive, link.get("Target", "").lstrip("/"))
    return None


def asks_for_calculation(archive: zipfile.ZipFile) -> bool:
    settings = _elements(archive, "xl/workbook.xml", "calcPr")
    return any(setting.get("fullCalcOnLoad") in ("1", "true") for setting in settings)


def counts_from_1904(archive: zipfile.ZipFile) -> bool:
    settings = _elements(archive, "xl/workbook.xml", "workbookPr")
    return any(setting.get("date1904") in ("1", "true") for setting in settings)


def negative_cells(archive: zipfile.ZipFile, title: str) -> Iterator[tuple[int, int, float]]:
    """The column from 0, the row from 1 and the number of each cell from -1 to -999,999."""
    part = worksheet_part(archive, title)
    for piece in pieces_of(archive, part) if part else ():
        for letters, row, number in NEGATIVE_CELL.findall(piece):
            yield column_number(letters) - 1, int(row), float(number)


def _elements(archive: zipfile.ZipFile, ending: str, tag: str) -> list[ElementTree.Element]:
    part = part_named(archive, ending)
    try:
        return ElementTree.fromstring(archive.read(part)).findall(f".//{{*}}{tag}") if part else []
    except ElementTree.ParseError:  # the Excel library forgives more, and has read the sheet
        return []


def check_unpacked(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook past the limits before the library, which holds a sheet whole, opens it."""
    if part_named(archive, "workbook.xml") is None:
        raise InputError(
            "it is an archive but not an .xlsx workbook, nor an .ods one. Unpack it, or save it "
            "as .xlsx or CSV."
        )
    text_sizes = np.zeros(1, dtype=np.int64)
    for part in archive.infolist():
        if part.filename.lower().endswith("sharedstrings.xml"):
            text_sizes = _shared_text_sizes(pieces_of(archive, part))
    for part in archive.infolist():
        if "worksheets/" in part.filename.lower():
            _check_worksheet(pieces_of(archive, part), text_sizes)


def _check_worksheet(pieces: Iterator[bytes], text_sizes: np.ndarray) -> None:
    height = width = size = 0
    for piece in pieces:
        if cells := CELL_WITH_VALUE.findall(piece):
            height = max(height, int(cells[-1][1]))
            width = max(width, *map(column_number, {letters for letters, _ in cells}))
        uses = np.array(SHARED_TEXT_USE.findall(piece), dtype=np.int64)
        size += int(text_sizes.take(uses, mode="clip").sum())
        limits.check_bytes(size)
        limits.check_worksheet(height, width)


def _shared_text_sizes(pieces: Iterator[bytes]) -> np.ndarray:
    """A text is stored once, but takes its room again in each cell that shows it."""
    starts, offset = [], 0
    for piece in pieces:
        starts += [offset + found.start() for found in SHARED_TEXT_START.finditer(piece)]
        offset += len(piece)
        limits.check(len(starts), limits.MAX_WORKBOOK_CELLS, "texts")
    return np.diff([*(starts or [0]), offset])


def pieces_of(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's XML in pieces that are cut between rows, or else between tags."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(PIECE):
            end = b"row>" if b"row>" in piece else b">"
            cut = piece.rfind(end) + len(end) if end in piece else len(piece)
            yield rest + piece[:cut]
            rest = piece[cut:]
    yield rest


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
