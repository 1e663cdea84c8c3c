"""RIS, in which databases and reference managers export papers. A record is a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from fewfit.datasets.formats.text import TextFile
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.errors import InputError

START, END = "TY  -", "ER  -"
PREAMBLE = 20  # lines, in which some databases name themselves and the search
# Each column, and rispy's names for the tags that databases keep it under.
FIELDS = {
    "title": ("title", "primary_title"),
    "abstract": ("abstract", "notes_abstract"),
    "keywords": ("keywords",),
    "authors": ("authors", "first_authors"),
    "year": ("year", "publication_year", "date"),
    "journal": ("journal_name", "alternate_title3", "secondary_title", "alternate_title2"),
    "doi": ("doi",),
}
LEARNT = ("title", "abstract", "keywords")
# A label is written as a keyword, by which any reference manager can filter.
LABEL = re.compile(r"fewfit:(.+?)=(.*)")


def is_ris(text: TextFile) -> bool:
    return any(line.startswith(START) for line in islice(text, PREAMBLE))


def read_ris(text: TextFile, notes: list[str]) -> Sheet:
    rows = [_cells(lines) for lines in _records(text)]
    names = dict.fromkeys([*FIELDS, *(name for row in rows for name in row)])
    columns = {name: [row.get(name, "") for row in rows] for name in names}
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    if not columns.keys() & LEARNT:
        raise InputError("none of its records has a title (TI) or an abstract (AB).")
    return Sheet(
        {name: pa.chunked_array([cells], pa.string()) for name, cells in columns.items()},
        1 + np.arange(len(rows)),
        notes=notes,
        roles={name: "text" if name in LEARNT else "citation" for name in FIELDS},
    )


def with_labels(text: TextFile, target: str, labels: Sequence[str | None]) -> bytes:
    """Every record as it was, and its label among its keywords."""
    own, written = f"KW  - fewfit:{_one_line(target)}=", []
    for lines, label in zip(_records(text), labels, strict=True):
        written += [line for line in lines if not line.startswith(own)]
        written += [*([own + _one_line(label)] if label else []), f"{END} ", ""]
    return "\r\n".join(written).encode()


def _records(text: Iterable[str]) -> Iterator[list[str]]:
    """The lines of each. rispy would drop a record that lacks its end, without a word."""
    record: list[str] = []
    for number, line in enumerate(text, 1):
        line = line.removeprefix("\ufeff").rstrip("\n")  # files that were joined have several
        if line.startswith(START) and record:
            raise InputError(f'line {number} starts a record, but the last one has no "{END}".')
        if line.startswith(END):
            if not record:
                raise InputError(f'line {number} ends a record that has no "{START}".')
            yield record
            record = []
        elif record or line.startswith(START):
            record.append(line)
    if record:
        raise InputError(f'its last record has no "{END}", so it is cut short. Export it again.')


def _cells(lines: list[str]) -> dict[str, str]:
    import rispy

    # As lists, the tags that come twice and those that run over lines are both kept whole.
    (record,) = rispy.loads("\n".join([*lines, END]), list_tags=[*rispy.TAG_KEY_MAPPING][1:])
    words = record.get("keywords", [])
    labels = {found[1]: found[2] for found in map(LABEL.fullmatch, words) if found}
    record["keywords"] = [word for word in words if not LABEL.fullmatch(word)]
    cells = {}
    for name, keys in FIELDS.items():
        parts = next((record[key] for key in keys if any(record.get(key, ()))), [""])
        cells[name] = ("; " if name in ("keywords", "authors") else " ").join(filter(None, parts))
    cells["year"] = "".join(re.findall(r"\d{4}", cells["year"])[:1])
    return labels | cells


def _one_line(text: str) -> str:
    return " ".join(text.split())
