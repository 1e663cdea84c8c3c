"""Telling the columns that name a row, or hold prose, from those that describe it."""

import re
from functools import lru_cache
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Floats
from fewfit.datasets.sheets.cells import Cells, matches

THINGS = "row|record|sample|serial|case|patient|subject|customer|client|account|order|invoice"
ID_NAME = re.compile(
    rf"(^| )(id|uuid|guid|identifier)$|^id |^({THINGS}|user) ?(id|number|no|nr|num)$"
    r"|^(rownames?|unnamed 0|index level \d+)$"
)
# These name an id only if the values agree: "code" and "number" may well be features.
LOOSE_ID_NAME = re.compile(r"(^| )(number|no|nr|key|code|ref)$|^(index|idx|row|column 1|)$")
FEWEST_ROWS = 10  # in fewer, values are all different by chance
FEWEST_COUNTED = 20  # and in fewer than this they may be consecutive by chance
NEARLY_ALL = 0.9
ROWS_IN_A_CATEGORY = 10
SAMPLE = 1_000  # texts


def is_named_as_id(name: str) -> bool:
    return bool(ID_NAME.search(plain_words(name)))


def numbers_are_ids(name: str, numbers: Floats) -> bool:
    """Whole numbers that count the rows, or that seldom repeat under a name such as "user_id"."""
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < 3 or (numbers != np.rint(numbers)).any():
        return False
    distinct = len(np.unique(numbers))
    if distinct == len(numbers) and count_rows(numbers):
        return True
    if distinct == len(numbers) >= FEWEST_ROWS and LOOSE_ID_NAME.search(plain_words(name)):
        return True
    return is_named_as_id(name) and _seldom_repeat(distinct, len(numbers))


def count_rows(distinct: Floats) -> bool:
    """Whether numbers that are all different are consecutive too."""
    return len(distinct) >= FEWEST_COUNTED and bool(np.ptp(distinct) == len(distinct) - 1)


def names_rows(cells: Cells) -> bool:
    """Whether a column that the user left out would tell them which row a prediction is for."""
    if is_named_as_id(cells.name):
        return True
    texts = cells.texts.filter(cells.filled)
    if not texts_are_ids(cells.name, len(texts), cells.rows_with(cells.filled)):
        return False
    some = texts[:SAMPLE]
    return not (is_free_text(some, len(some)) or matches(some, r"^-?\d*[.,]\d*[1-9]\d*$").any())


def texts_are_ids(name: str, distinct: int, rows: int) -> bool:
    if is_named_as_id(name) and _seldom_repeat(distinct, rows):
        return True
    return rows >= FEWEST_ROWS and distinct >= NEARLY_ALL * rows


def is_free_text(values: pa.Array, rows: int) -> bool:
    if len(values) < max(FEWEST_ROWS, rows / 2):
        return False
    return pc.mean(pc.count_substring(values, " ")).as_py() >= 3


def _seldom_repeat(distinct: int, rows: int) -> bool:
    return distinct == rows or distinct > max(FEWEST_ROWS, rows / ROWS_IN_A_CATEGORY)


@lru_cache(maxsize=64)  # several rules ask for it in turn
def plain_words(name: str) -> str:
    """customerID, Customer_Id and "customer id" alike, and without accents."""
    bare = normalize("NFC", re.sub("[\u0300-\u036f]", "", normalize("NFD", name)))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
