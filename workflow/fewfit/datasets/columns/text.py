"""A text column: telling prose from names and categories, and reading it as it was written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Floats
from fewfit.datasets.columns.identifiers import (
    FEWEST_ROWS,
    NEARLY_ALL,
    SAMPLE,
    is_free_text,
    is_named_as_id,
    names_rows,
)
from fewfit.datasets.columns.infer import MANY_VALUES, Feature
from fewfit.datasets.columns.nominals import among
from fewfit.datasets.sheets.cells import MISSING, Cells
from fewfit.datasets.sheets.quoting import counted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.text.terms import UNSPACED
from fewfit.text.texts import Texts

# In spaces. People's names have about one, titles two, and sentences four or more.
IN_A_TITLE, IN_A_SENTENCE, MOST_COUNTED = 1.25, 4, 20
LETTERS_TO_A_SPACE = 4  # in a script that has no spaces
FEWEST_SENTENCES = 30  # fewer that repeat are the answers of a questionnaire
ROWS_TO_A_TITLE = 5  # titles that repeat more are categories
MOST_DIGITS = 0.3  # of the characters


def is_prose(name: str, values: pa.Array, rows: int) -> bool:
    """Whether the words of these different values, of that many rows, would say more than they."""
    if rows < 3 or len(values) < min(FEWEST_SENTENCES, NEARLY_ALL * rows):
        return is_free_text(values, rows) and _has_few_digits(values)
    some = values[:: 1 + len(values) // SAMPLE]
    if not _has_few_digits(some) or (is_named_as_id(name) and not is_free_text(values, rows)):
        return False
    spaces = _count(some, " ") + _count(some, f"[{UNSPACED}]") / LETTERS_TO_A_SPACE
    varied = len(values) >= max(FEWEST_ROWS, min(rows / ROWS_TO_A_TITLE, MANY_VALUES))
    enough = IN_A_TITLE if varied else IN_A_SENTENCE
    return bool(spaces.clip(max=MOST_COUNTED).mean() >= enough)


def holds_prose(cells: Cells) -> bool:
    if cells.declared is not None:
        return False
    return is_prose(cells.name, cells.texts.filter(cells.filled), cells.rows_with(cells.filled))


def read_texts(sheet: Sheet, name: str) -> tuple[tuple[str, ...], Floats]:
    """The different texts, untidied, and each row's place among them. NA is a gap, and no word."""
    cells = sheet.cells(name)
    filled = ~among(cells.folded, MISSING)
    first_rows = np.unique(cells.codes, return_index=True)[1][filled]
    strings = sheet.columns[name].take(first_rows).cast(pa.string()).to_pylist()
    return tuple(strings), np.where(filled, filled.cumsum() - 1, np.nan)[cells.codes]


def text_column(sheet: Sheet, name: str) -> Feature:
    strings, codes = read_texts(sheet, name)
    detail = f"words and characters of {counted(len(strings), 'different text')}"
    if missing := int(np.isnan(codes).sum()):
        detail += f"; {missing:,} missing"
    reading = {"name": name, "kind": "text", "detail": detail}
    rule = {"names_rows": names_rows(sheet.cells(name))}
    return Feature(reading | rule, codes, texts=Texts(strings))


def _has_few_digits(texts: pa.Array) -> bool:
    return bool(np.mean(_count(texts, r"\d") / _count(texts, r"\S").clip(1)) <= MOST_DIGITS)


def _count(texts: pa.Array, pattern: str) -> Floats:
    return pc.count_substring_regex(texts, pattern).to_numpy()
