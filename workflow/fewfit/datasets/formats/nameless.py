"""Files whose first row is data, so that their columns have no names."""

import re
from itertools import pairwise, zip_longest
from statistics import median

from fewfit.datasets.formats.header import NUMBER
from fewfit.datasets.formats.subheaders import ASKS, FEWEST_BELOW, WIDEST, compare
from fewfit.datasets.sheets.sheet import Row
from fewfit.text.terms import UNSPACED

SHORTEST_TEXT, LONGEST_NAME = 3, 5  # words
WORD = re.compile(rf"[{UNSPACED}]{{1,3}}|[^\s{UNSPACED}]+")
NAMING = re.compile(
    r"\b(text|name|title|description|comment|response|feedback|answer|message|review)s?\b",
    re.IGNORECASE,
)


def is_data(first: list[str], rows: list[Row]) -> bool:
    """Whether some cell is like the cells below it, and none is out of place among them."""
    cells = [cell.strip() for cell in first[:WIDEST]]
    below = [[cell.strip() for cell in row[:WIDEST]] for _, row in rows]
    if len(below) < FEWEST_BELOW:
        return False
    columns = [[*filter(None, column)] for column in zip_longest(*below, fillvalue="")]
    pairs = [(cell, column) for cell, column in zip(cells, columns, strict=False) if column]
    texts = [_is_a_text(*pair) for pair in pairs if median(map(_words, pair[1])) >= SHORTEST_TEXT]
    likeness = compare(cells, [""] * len(cells), below)
    if likeness.odd or _are_numbered(pairs):
        return False
    # Names such as Q1 above the codes A7 and B2 fit by their shape, so only values count.
    return any(texts) or (
        likeness.fitting > len(texts)
        and any(NUMBER.fullmatch(cell) or cell in column for cell, column in pairs)
    )


def _words(text: str) -> int:
    return len(WORD.findall(text))


def _is_a_text(cell: str, column: list[str]) -> bool:
    """A survey heads its answers with a question, and other names have few words."""
    if cell.endswith((*ASKS, ":")) and not any(text.endswith(cell[-1]) for text in column):
        return False
    if _words(cell) > LONGEST_NAME:
        return True
    shortest = sorted(map(_words, column))[len(column) // 20]
    return _words(cell) >= max(SHORTEST_TEXT, shortest) and not NAMING.search(cell)


def _are_numbered(pairs: list[tuple[str, list[str]]]) -> bool:
    """Whether numbers name the columns: 0, 1, 2, or years, or wavelengths."""
    numbered = [(_number(cell), column) for cell, column in pairs if NUMBER.fullmatch(cell)]
    steps = {round(other - one, 6) for (one, _), (other, _) in pairwise(numbered)}
    if steps == {1} or (len(steps) == 1 and steps != {0} and len(numbered) > 2):
        return True
    far = 0
    for number, column in numbered:
        values = [_number(cell) for cell in column if NUMBER.fullmatch(cell)] or [number]
        low, high = min(values), max(values)
        far += not 2 * low - high <= number <= 2 * high - low
    return 2 * far > len(numbered)


def _number(text: str) -> float:
    """Roughly, since the file's decimal mark is not known yet."""
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
