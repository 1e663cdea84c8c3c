"""The lines of a text file, gzipped or not, in a usual encoding or the one that the user names."""

import gzip
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError
from fewfit.remedies import option

GZIP = b"\x1f\x8b"
PIECE = 2**20
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
LINE_BREAK = re.compile(rb"[\r\n]")
USUAL = ["utf_8", "utf_32", "utf_16", "cp1252"]  # UTF-16 and -32 only with a byte-order mark
_ITS_ENCODING = (
    f"its encoding, such as {option('encoding', 'gbk')} for Chinese or "
    f"{option('encoding', 'cp1251')} for Russian."
)
NOT_UTF8 = (
    "The file is not UTF-8, so it was read as Windows-1252. If its letters look wrong, name "
    + _ITS_ENCODING
)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    n_lines: int
    advice: str  # what to try if its names come out garbled

    def __iter__(self) -> Iterator[str]:
        with io.TextIOWrapper(_open(self.path), self.encoding) as text:
            if first := text.readline():
                yield first.removeprefix("\ufeff")  # some encodings keep the byte-order mark
            yield from text


def open_text(path: Path, notes: list[str], named: str | None = None) -> TextFile:
    n_lines = _lines_within_limits(path)
    with _open(path) as file:
        content = file.read()
    encoding = _usual_encoding(content) if named is None else _checked(content, named)
    start = content[:4096].decode(encoding or "latin-1", "replace").rstrip("\0")
    if len(CONTROLS.findall(start)) > 2 + len(start) // 100:
        raise InputError(
            "it is not a table. Give a CSV, TSV, Excel, Parquet or ARFF file. For UTF-16 with no "
            f"byte-order mark, add {option('encoding', 'utf-16-le')}."
        )
    if encoding is None:
        raise InputError(f"it is neither UTF nor Windows-1252. Name {_ITS_ENCODING}")
    if named is not None:
        return TextFile(
            path, encoding, n_lines, f"The file was read with {option('encoding', named)}."
        )
    notes += [NOT_UTF8] * (encoding == "cp1252")
    return TextFile(path, encoding, n_lines, NOT_UTF8 * (encoding == "cp1252"))


def _usual_encoding(content: bytes) -> str | None:
    """The first that fits. The library's own ranking takes some short UTF-8 files for cp1252."""
    fitting = from_bytes(
        content, cp_isolation=USUAL, threshold=math.inf, preemptive_behaviour=False
    )
    return next(
        (name for name in USUAL for each in fitting if name in each.could_be_from_charset), None
    )


def _checked(content: bytes, named: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), named)  # unlike codecs.lookup, it refuses zip and hex
        content.decode(named)
    except UnicodeError as error:
        row = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"row {row} cannot be read with {option('encoding', named)}. "
            "Name another encoding, or save the file as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"there is no encoding named {quoted(named)}. Usual ones are utf-8, cp1252, "
            "cp1250, cp1251, gbk, big5, shift_jis and euc_kr."
        ) from None
    return named


def _lines_within_limits(path: Path) -> int:
    """One pass that keeps nothing, so that a file past a limit is refused before it is held."""
    limits.check_bytes(path.stat().st_size)
    size = feeds = returns = unbroken = 0
    last = b""
    with _open(path) as file:
        while piece := file.read(PIECE):
            size, last = size + len(piece), piece
            unbroken = _unbroken(unbroken, piece, max(feeds, returns) + 1)
            feeds += piece.count(b"\n")
            returns += 0 if feeds else piece.count(b"\r")
            limits.check_bytes(size)
            limits.check_shape(max(feeds, returns) - 1, 1)
    return max(feeds, returns) + (not last.rstrip(b"\0").endswith((b"\n", b"\r")))


def _unbroken(before: int, piece: bytes, line: int) -> int:
    """The bytes since the last line break. The piece starts `before` bytes into that line."""
    first = LINE_BREAK.search(piece)
    length = before + (first.start() if first else len(piece))
    limits.check(length, limits.MAX_LINE, "bytes in one line", f"Shorten or delete row {line}.")
    return len(piece) - 1 - max(piece.rfind(b"\n"), piece.rfind(b"\r")) if first else length


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == GZIP
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")
