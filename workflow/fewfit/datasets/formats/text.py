"""The lines of a text file, gzipped or not, in a usual encoding or the one that the user names."""

import codecs
import gzip
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError
from fewfit.remedies import option

GZIP = b"\x1f\x8b"
PIECE = 2**20
CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")
LINE_BREAK = re.compile(rb"[\r\n]")
NOT_UTF8 = (
    "The file is not UTF-8, so it was read as Windows-1252. If its letters look wrong, name its "
    f"encoding, such as {option('encoding', 'gbk')} for Chinese or "
    f"{option('encoding', 'cp1251')} for Russian."
)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    n_lines: int
    advice: str  # what to try if its names come out garbled

    def __iter__(self) -> Iterator[str]:
        # Windows-1252 lacks five bytes. Spelling them out keeps different values different.
        with io.TextIOWrapper(_open(self.path), self.encoding, errors="backslashreplace") as text:
            if first := text.readline():
                yield first.removeprefix("\ufeff")  # a named encoding may keep the byte-order mark
            yield from text


def open_text(path: Path, notes: list[str], named: str | None = None) -> TextFile:
    """Pass over the file once, keeping none of it, to learn its size and its encoding."""
    limits.check_bytes(path.stat().st_size)
    with _open(path) as file:
        start = file.read(4096)
    # Unless it is named: UTF-8, -16 or -32, with or without a mark.
    encoding: str = json.detect_encoding(start) if named is None else _known(named)
    if len(CONTROLS.findall(start.decode(encoding, "replace"))) > 2 + len(start) // 100:
        raise InputError("it is not a table. Give a CSV, TSV, Excel, Parquet or ARFF file.")
    decoder = codecs.getincrementaldecoder(encoding)()
    size = feeds = returns = unbroken = 0
    bad_line, last = 0, b""
    with _open(path) as file:
        while piece := file.read(PIECE):
            size, last = size + len(piece), piece
            bad_line = bad_line or _bad_line(decoder, piece, feeds)
            unbroken = _unbroken(unbroken, piece, max(feeds, returns) + 1)
            feeds += piece.count(b"\n")
            returns += 0 if feeds else piece.count(b"\r")
            limits.check_bytes(size)
            limits.check_shape(max(feeds, returns) - 1, 1)
    advice = f"The file was read with {option('encoding', named)}." if named else ""
    if bad_line := bad_line or _bad_line(decoder, b"", feeds):
        if named is not None:
            raise InputError(
                f"row {bad_line} cannot be read with {option('encoding', named)}. "
                "Name another encoding, or save the file as UTF-8."
            )
        if encoding != "utf-8":
            name = encoding.upper().removesuffix("-SIG")
            raise InputError(f"it starts as {name} but does not go on so. Save it again as UTF-8.")
        encoding, advice = "cp1252", NOT_UTF8
        notes.append(NOT_UTF8)
    unfinished = not last.rstrip(b"\0").endswith((b"\n", b"\r"))
    return TextFile(path, encoding, max(feeds, returns) + unfinished, advice)


def _unbroken(before: int, piece: bytes, line: int) -> int:
    """The bytes since the last line break. The piece starts `before` bytes into that line."""
    first = LINE_BREAK.search(piece)
    length = before + (first.start() if first else len(piece))
    limits.check(length, limits.MAX_LINE, "bytes in one line", f"Shorten or delete row {line}.")
    return len(piece) - 1 - max(piece.rfind(b"\n"), piece.rfind(b"\r")) if first else length


def _known(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # unlike codecs.lookup, it refuses zip and hex
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(
            f"there is no encoding named {quoted(encoding)}. Usual ones are utf-8, cp1252, "
            "cp1250, cp1251, gbk, big5, shift_jis and euc_kr."
        ) from None


def _bad_line(decoder: codecs.IncrementalDecoder, piece: bytes, lines_before: int) -> int:
    """The line on which the piece cannot be decoded, or 0."""
    try:
        decoder.decode(piece, final=not piece)
    except UnicodeError as error:
        return lines_before + piece.count(b"\n", 0, getattr(error, "start", 0)) + 1
    return 0


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == GZIP
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")
