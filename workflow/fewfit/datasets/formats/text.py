"""The lines of a text file, gzipped or not, in whichever usual encoding it was saved."""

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
from fewfit.errors import InputError

GZIP = b"\x1f\x8b"
PIECE = 2**20
CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    n_lines: int

    def __iter__(self) -> Iterator[str]:
        # Windows-1252 lacks five bytes. Spelling them out keeps different values different.
        with io.TextIOWrapper(_open(self.path), self.encoding, errors="backslashreplace") as text:
            yield from text


def open_text(path: Path, notes: list[str]) -> TextFile:
    """Pass over the file once, keeping none of it, to learn its size and its encoding."""
    limits.check_bytes(path.stat().st_size)
    with _open(path) as file:
        start = file.read(4096)
    encoding: str = json.detect_encoding(start)  # UTF-8, -16 or -32, with or without a mark
    if len(CONTROLS.findall(start.decode(encoding, "replace"))) > 2 + len(start) // 100:
        raise InputError("it is not a table. Give a CSV, TSV, Excel, Parquet or ARFF file.")
    decoder = codecs.getincrementaldecoder(encoding)()
    size = feeds = returns = unbroken = 0
    valid, last = True, b""
    with _open(path) as file:
        while piece := file.read(PIECE):
            size, last = size + len(piece), piece
            feeds += piece.count(b"\n")
            returns += 0 if feeds else piece.count(b"\r")
            valid = valid and _decodes(decoder, piece)
            unbroken = 0 if b"\n" in piece or b"\r" in piece else unbroken + len(piece)
            limits.check(unbroken, limits.MAX_LINE, "bytes in one line")
            limits.check_bytes(size)
            limits.check_shape(max(feeds, returns) - 1, 1)
    if not (valid and _decodes(decoder, b"")):
        if encoding != "utf-8":
            name = encoding.upper().removesuffix("-SIG")
            raise InputError(f"it starts as {name} but does not go on so. Save it again as UTF-8.")
        encoding = "cp1252"
        notes.append("The file is not UTF-8, so it was read as Windows-1252.")
    unfinished = not last.rstrip(b"\0").endswith((b"\n", b"\r"))
    return TextFile(path, encoding, max(feeds, returns) + unfinished)


def _decodes(decoder: codecs.IncrementalDecoder, piece: bytes) -> bool:
    try:
        decoder.decode(piece, final=not piece)
    except UnicodeError:
        return False
    return True


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == GZIP
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")
