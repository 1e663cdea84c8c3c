"""The XML inside an .ods file, for what the library that reads it does not tell."""

import re
import zipfile
from dataclasses import dataclass, field
from xml.parsers import expat

from fewfit.datasets.sheets import limits
from fewfit.errors import InputError

KIND = b"application/vnd.oasis.opendocument.spreadsheet"
CELLS = ("table:table-cell", "table:covered-table-cell")
LONG_TIME = re.compile(r"PT(2[4-9]|[3-9]\d|[1-9]\d\d+)H(\d\d)M(\d\d(?:\.\d+)?)S")
Merged = tuple[tuple[int, int], tuple[int, int]]  # the first row and column, and the last; from 0


@dataclass
class Extras:
    """What the library leaves out of one sheet."""

    merged: list[Merged] = field(default_factory=list)
    # By column from 0 and row from 1, the times of 24 hours or more, as in 30:15:00.
    long_times: dict[int, dict[int, str]] = field(default_factory=dict)


def is_ods(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    return "mimetype" in names and "content.xml" in names and KIND in archive.read("mimetype")


def checked_sheets(archive: zipfile.ZipFile) -> dict[str, Extras]:
    """By title. A file past the limits is refused before the library, which holds it whole."""
    walk, parser = _Walk(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = walk.start, walk.text
    try:
        with archive.open("content.xml") as content:
            parser.ParseFile(content)
    except InputError:
        raise
    except (expat.ExpatError, ValueError):
        raise InputError("it is damaged, and cannot be read as an .ods workbook.") from None
    return walk.sheets


class _Walk:
    """Equal rows and cells are stored once, with their count, so a small file may hold many."""

    def __init__(self) -> None:
        self.sheets: dict[str, Extras] = {}
        self._sheet = Extras()
        self._rows = self._columns = range(0)
        self._width = self._size = 0

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "table:table":
            self._sheet = self.sheets[given.get("table:name", "")] = Extras()
            self._rows, self._width = range(0), 0
        elif tag == "table:table-row":
            self._rows = _after(self._rows, given.get("table:number-rows-repeated"))
            self._columns = range(0)
        elif tag in CELLS:
            self._columns = _after(self._columns, given.get("table:number-columns-repeated"))
            if "office:value-type" in given:
                self._filled(given)

    def text(self, text: str) -> None:
        self._size += len(text) * len(self._rows) * len(self._columns)
        limits.check_bytes(self._size)

    def _filled(self, given: dict[str, str]) -> None:
        self._width = max(self._width, self._columns.stop)
        limits.check_worksheet(self._rows.stop, self._width)
        if (height := int(given.get("table:number-rows-spanned", 1))) > 1:
            top, left = self._rows.start, self._columns.start
            width = int(given.get("table:number-columns-spanned", 1))
            self._sheet.merged.append(((top, left), (top + height - 1, left + width - 1)))
        if time := LONG_TIME.fullmatch(given.get("office:time-value", "")):
            texts = {row + 1: ":".join(time.groups()) for row in self._rows}
            for column in self._columns:
                self._sheet.long_times.setdefault(column, {}).update(texts)


def _after(last: range, count: str | None) -> range:
    return range(last.stop, last.stop + int(count or 1))
