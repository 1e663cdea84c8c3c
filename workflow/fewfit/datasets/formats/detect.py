"""Reading a file of any supported format. Its content tells which, since names often mislead."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from fewfit.datasets.formats.arff import is_arff, read_arff
from fewfit.datasets.formats.delimited import read_delimited
from fewfit.datasets.formats.excel import read_workbook
from fewfit.datasets.formats.parquet import read_parquet
from fewfit.datasets.formats.ris import is_ris, read_ris
from fewfit.datasets.formats.text import open_text
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError, cause_of
from fewfit.remedies import option

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FORMATS = {
    "JSON": re.compile(rb'\s*(\[\s*)?\{\s*"'),
    "a web page or XML": re.compile(rb"\s*<(!doctype|html|\?xml|table)[\s>]", re.IGNORECASE),
    "a PDF": re.compile(rb"%PDF-"),
}


def read_sheet(
    path: Path, wanted: Sequence[str], *, sheet: str | None = None, encoding: str | None = None
) -> Sheet:
    """A file's table. The wanted column names tell its header from a title, and choose a sheet."""
    if not path.is_file():
        raise InputError("it is not a file." if path.exists() else "there is no such file.")
    notes: list[str] = []
    try:
        with path.open("rb") as file:
            start = file.read(256)
        if start.startswith(WORKBOOKS):
            _refuse_option("encoding", encoding, "a text file")
            return read_workbook(path, wanted, notes, sheet)
        _refuse_option("sheet", sheet, "an Excel workbook")
        if start.startswith(b"PAR1\x15") or (start[:4] == b"PAR1" and path.suffix == ".parquet"):
            _refuse_option("encoding", encoding, "a text file")
            return read_parquet(path, notes)
        for name, pattern in OTHER_FORMATS.items():
            if pattern.match(start):
                raise InputError(f"it is {name}, not a table. Save it as CSV.")
        text = open_text(path, notes, encoding)
        if is_ris(text):
            return read_ris(text, notes)
        table = read_arff(text, notes) if is_arff(text) else read_delimited(text, wanted, notes)
        return replace(table, advice=text.advice)
    except UnicodeError:  # a codec such as idna, which is not meant for files
        raise InputError(f"it cannot be read with {option('encoding', encoding)}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        raise InputError("it is damaged or cut short, and cannot be unpacked.") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({cause_of(error)}).") from None


def _refuse_option(key: str, value: str | None, kind: str) -> None:
    if value is not None:
        raise InputError(f"it is not {kind}, so leave out {option(key, value)}.")


@contextmanager
def about(name: str | Path) -> Iterator[None]:
    """Put a file's name in front of the errors that it causes."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def about_worksheet(sheet: Sheet) -> AbstractContextManager[None]:
    return about(f"sheet {quoted(sheet.title)}") if sheet.title else nullcontext()
