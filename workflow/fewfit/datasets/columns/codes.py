"""Digits that are no quantity: 01234, 038.9, nineteen digits, the answers "2,3", or 120/80."""

import numpy as np
import pyarrow.compute as pc

from fewfit.arrays import Bools
from fewfit.datasets.columns.choices import Choice
from fewfit.datasets.columns.identifiers import FEWEST_ROWS, is_named_as_id
from fewfit.datasets.columns.numerals import Numerals
from fewfit.datasets.sheets.cells import Cells, fills, mask
from fewfit.datasets.sheets.quoting import quoted
from fewfit.remedies import option

LONG = 16  # digits: from here on, a float cannot tell every whole number from the next
FEW_CODES = 50
ROWS_FOR_A_CODE = 5
MOST_LISTS = 5_000
MOST_ANSWERS = 30
FEW_PAIRS = 10  # so few, as in 20/20 and 20/40, do well as values
LIST = r"^(\d|[1-9]\d)(,(\d|[1-9]\d))*$"
PAIR = r"""^(0|[1-9]\d{0,2})([.,]\d+)? ?[/x×'’] ?(0|[1-9]\d{0,2})([.,]\d+)? ?("|”|''|[a-z]+)?$"""


def guess_long_codes(cells: Cells, numerals: Numerals) -> Choice:
    """Whether whole numbers are too long for a quantity, whatever type their file declares."""
    long = numerals.read & (np.abs(numerals.with_point) >= 10.0 ** (LONG - 1))
    if not long.any():
        return Choice(False)
    long &= ~cells.match("0{8}$")  # a round number is an amount
    if 2 * cells.rows_with(long) <= cells.rows_with(numerals.read):
        return Choice(False)
    if cells.match(r"^-?\d+$")[numerals.read].all():
        return _told(cells, True, long, "has more digits than a number can hold")
    # A workbook or a column of floats has already rounded them. They still have one length.
    rounded = cells.match_folded(r"^\d\.\d{12,}e\+?1[5-9]$|^\d{16,}\.0$")
    sizes = numerals.with_point[numerals.read]
    are_most = cells.rows_with(rounded) > max(FEWEST_ROWS, cells.rows_with(long) / 2)
    if are_most and sizes.max() / 10 < sizes.min():
        return _told(cells, True, rounded, "looks like a long code that has lost its last digits")
    return Choice(False)


def guess_codes(cells: Cells, numerals: Numerals) -> Choice:
    """Whether texts that all read as numbers are codes."""
    padded = cells.match(r"^0\d")
    has_zeros = padded.any() and cells.match(r"^0\d\d+$").any()
    is_marked = has_zeros or is_named_as_id(cells.name)
    if is_marked and cells.match(r"^\d+(\.0)?$")[numerals.read].all():
        return Choice(True)
    distinct = int(numerals.read.sum())
    repeat = distinct <= min(FEW_CODES, cells.rows_with(numerals.read) / ROWS_FOR_A_CODE)
    if not (repeat or padded.any()):
        return Choice(False)
    if not cells.match(r"^\d+(\.\d+)?$")[numerals.read].all():
        return Choice(False)
    padded = padded & cells.match(r"^0\d+\.|^0\d\d") & numerals.read
    if padded.any():
        # A machine that pads its measurements also gives them all one width.
        widths = pc.utf8_length(cells.texts.filter(numerals.read))
        return _told(cells, repeat or len(widths.unique()) > 1, padded, "starts with a zero")
    alike = twins(cells)
    if not (repeat and alike.any()):
        return Choice(False)
    # Where most numbers have two spellings, two files of measurements were joined.
    are_codes = bool((cells.counts[alike] > 1).all() and 3 * alike.sum() <= 2 * distinct)
    return _told(cells, are_codes, alike, "differs from another cell only in zeros at its end")


def twins(cells: Cells) -> Bools:
    """The texts such as 250.0 and 250.00, which are one number with more or fewer decimals."""
    found = cells.match(r"^\d+\.\d+$").copy()
    if found.any():
        texts = cells.texts.filter(found)
        tally = pc.value_counts(pc.utf8_rtrim(texts.unique(), "0"))
        shared = tally.field("values").filter(pc.greater(tally.field("counts"), 1))
        found[found.copy()] = mask(pc.is_in(pc.utf8_rtrim(texts, "0"), shared))
    return found


def have_decimal_parts(cells: Cells) -> bool:
    """Whether codes are subdivided after a point, so that 250 and 250.0 may be two of them."""
    return bool(cells.match(r"^[A-Za-z]?\d+\.\d*[1-9]\d*$").any())


def may_be_lists(cells: Cells) -> bool:
    if cells.declared or len(cells.texts) > MOST_LISTS:
        return False
    commas = cells.match(",")
    if not commas.any():
        return False
    listed = cells.match(LIST)
    return bool((listed & commas).any()) and fills(cells, listed)


def are_lists(cells: Cells, beside_points: bool = False) -> bool:
    """Whether "2,3" is two answers to one question. Decimals would also give 3,3 and 4,0."""
    if not may_be_lists(cells):
        return False
    texts = cells.texts.filter(cells.match(LIST)).to_pylist()
    lists = [[int(answer) for answer in text.split(",")] for text in texts]
    several = [answers for answers in lists if len(answers) > 1]
    if any(len(set(answers)) < len(answers) for answers in several):
        return False
    if any(len(answers) > 2 for answers in several):
        return True
    first, second = {answers[0] for answers in lists}, {answers[1] for answers in several}
    if max(first | second) > MOST_ANSWERS or len(second) < 2:  # as in 1,5 and 2,5
        return False
    if beside_points:
        return 2 * len(first & second) >= len(second)
    return len(several) >= 5 and second <= first and all(one < other for one, other in several)


def guess_lists(cells: Cells, beside_points: bool) -> Choice:
    found = are_lists(cells, beside_points)
    cell = f"Column {quoted(cells.name)}: {cells.example(cells.match(','))} was read as"
    if found:
        advice = f"If the comma marks decimals, add {option('numeric', cells.name)}."
        return Choice(True, f"{cell} a list of answers. {advice}")
    if beside_points:
        advice = f"If it is a list of answers, add {option('nominal', cells.name)}."
        reason = "though other columns have decimal points"
        return Choice(False, f"{cell} a number with a decimal comma, {reason}. {advice}")
    return Choice(False)


def are_pairs(cells: Cells) -> bool:
    if len(cells.texts) <= FEW_PAIRS or is_named_as_id(cells.name):
        return False
    return fills(cells, cells.match_folded(PAIR))


def _told(cells: Cells, are_codes: bool, odd: Bools, sign: str) -> Choice:
    seen = f"Column {quoted(cells.name)}: {cells.example(odd)} {sign}"
    if are_codes:
        advice = f"If they are numbers, add {option('numeric', cells.name)}."
        return Choice(True, f"{seen}, so the cells were kept as codes. {advice}")
    advice = f"If they are codes, add {option('nominal', cells.name)}."
    return Choice(False, f"{seen}, but the cells were read as numbers. {advice}")
