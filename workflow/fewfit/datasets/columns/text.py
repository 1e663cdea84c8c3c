"""A text column: telling prose from names and categories, and reading its words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Floats
from fewfit.datasets.columns.choices import Reading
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
from fewfit.datasets.columns.rewriting import MAY_CHANGE, as_seen
from fewfit.datasets.columns.tags import as_words, separator_of
from fewfit.datasets.sheets.cells import MISSING, Cells, matches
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
TAG_SAMPLE = 500  # different cells
SEEN: Reading = {"as_seen": True}


def is_prose(name: str, values: pa.Array, rows: int) -> bool:
    """Whether the words of these different values, of that many rows, would say more than they."""
    if rows < 3 or len(values) < min(FEWEST_SENTENCES, NEARLY_ALL * rows):
        return is_free_text(values, rows) and _has_few_digits(values)
    some = pa.array(rewritten(values[:: 1 + len(values) // SAMPLE], SEEN), pa.string())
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


def tag_separator(cells: Cells) -> str | None:
    """What parts the column's tags, if it holds tags."""
    if cells.declared is not None:
        return None
    step = 1 + len(cells.texts) // TAG_SAMPLE
    return separator_of(cells.texts[::step].filter(cells.filled[::step]).to_pylist())


def read_texts(sheet: Sheet, name: str, rule: Reading) -> tuple[tuple[str, ...], Floats]:
    """The different texts under the column's rule, and each row's place among them.

    NA is a gap, and no word. So is a cell of which the rule leaves nothing.
    """
    cells = sheet.cells(name)
    filled = ~among(cells.folded, MISSING)
    first_rows = np.unique(cells.codes, return_index=True)[1][filled]
    strings = rewritten(sheet.columns[name].take(first_rows).cast(pa.string()), rule)
    known: dict[str, int] = {}
    places = np.full(len(filled), np.nan)
    places[filled] = [known.setdefault(text, len(known)) if text else np.nan for text in strings]
    return tuple(known), places[cells.codes]


def text_column(sheet: Sheet, name: str, separator: str | None = None) -> Feature:
    """`separator` parts the tags of a column of tags."""
    rule = {"tags": separator} if separator else SEEN
    strings, codes = read_texts(sheet, name, rule)
    detail = f"words and characters of {counted(len(strings), 'different text')}"
    if separator:
        detail = f"tags, in {counted(len(strings), 'different combination')}"
    if missing := int(np.isnan(codes).sum()):
        detail += f"; {missing:,} missing"
    reading = {"name": name, "kind": "text", "detail": detail}
    is_name = not separator and names_rows(sheet.cells(name))
    return Feature(reading | rule | {"names_rows": is_name}, codes, texts=Texts(strings))


def rewritten(texts: pa.Array | pa.ChunkedArray, rule: Reading) -> list[str]:
    """Under a reading that has neither key, as a stored model's may, texts stay as written."""
    strings: list[str] = texts.to_pylist()
    if rule.get("tags"):
        return [as_words(text, rule["tags"]) for text in strings]
    if rule.get("as_seen"):
        for place in np.flatnonzero(matches(texts, MAY_CHANGE)):
            strings[place] = as_seen(strings[place])
    return strings


def _has_few_digits(texts: pa.Array) -> bool:
    return bool(np.mean(_count(texts, r"\d") / _count(texts, r"\S").clip(1)) <= MOST_DIGITS)


def _count(texts: pa.Array, pattern: str) -> Floats:
    return pc.count_substring_regex(texts, pattern).to_numpy()
