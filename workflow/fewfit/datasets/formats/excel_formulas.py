"""Formulas that a program wrote and no spreadsheet has calculated. They read as blank or as 0."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fewfit.datasets.formats import xlsx_parts

HAS_FORMULA = re.compile(rb"[<:]f[ >/]")
FORMULA_CELL = re.compile(
    rb"""<(?:\w+:)?c (?P<attributes>[^>]*?\br=["'](?P<column>[A-Z]+)(?P<row>\d+)["'][^>]*)>\s*"""
    rb"""<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*"""
    rb"""(?:<(?:\w+:)?v\b[^>]*?(?:/>|>(?P<result>[^<]*)<[^>]*>)\s*)?</(?:\w+:)?c>"""
)
GIVES_TEXT = re.compile(rb"""\bt=["']str["']""")


@dataclass
class Formulas:
    """The formulas of one column."""

    count: int = 0
    blank: int = 0
    zero: int = 0
    first: str = ""  # the first cell that is blank or zero, as in "C2"


@dataclass(frozen=True)
class Uncalculated:
    column: int  # from 0
    count: int
    first: str
    certain: bool  # or else the results may truly be zero


def uncalculated(path: Path, title: str) -> list[Uncalculated]:
    with zipfile.ZipFile(path) as archive:
        part = xlsx_parts.worksheet_part(archive, title)
        columns = _formulas(xlsx_parts.pieces_of(archive, part)) if part else {}
        asked = xlsx_parts.asks_for_calculation(archive)
        calculated = xlsx_parts.part_named(archive, "calcChain.xml") is not None and not asked
    found = []
    for letters, each in columns.items():
        all_zero = each.zero + each.blank == each.count and not calculated
        if count := each.blank + each.zero * all_zero:
            column = xlsx_parts.column_number(letters) - 1
            found.append(Uncalculated(column, count, each.first, asked or each.blank > 0))
    return found


def _formulas(pieces: Iterator[bytes]) -> dict[bytes, Formulas]:
    columns: dict[bytes, Formulas] = defaultdict(Formulas)
    for piece in filter(HAS_FORMULA.search, pieces):
        for cell in FORMULA_CELL.finditer(piece):
            formulas = columns[cell["column"]]
            is_blank = not cell["result"] and not GIVES_TEXT.search(cell["attributes"])
            is_zero = cell["result"] in (b"0", b"0.0")
            if (is_blank and not formulas.blank) or (is_zero and not formulas.first):
                formulas.first = (cell["column"] + cell["row"]).decode()
            formulas.count += 1
            formulas.blank += is_blank
            formulas.zero += is_zero
    return columns
