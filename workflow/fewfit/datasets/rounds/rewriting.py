"""What a spreadsheet does to a cell on its own, when it opens a file and saves it again."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fewfit.arrays import Bools, Floats
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.matching import truths
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.sheets.cells import Cells, mask, matches

# A spreadsheet saves a number as it shows it: to 11 characters, or as 1.23457E+17.
FEWEST_DIGITS, FEWEST_SCIENTIFIC = 6, 3
LONGEST_CELL = 32_000  # Excel cuts a text a little further on
# As it writes TRUE and FALSE, and how the months' names start, in other languages.
_TRUTHS = {
    "true": "true wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz "
    "истина",
    "false": "false falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь",
}
_TRUTH_OF = {word: truth for truth, words in _TRUTHS.items() for word in words.split()}
_MONTHS = (
    "jan|ene|gen|jän|sty|янв,feb|fév|fev|lut|фев,mar|mär|mrz|mrt|мар,apr|avr|abr|kwi|апр,"
    "may|mai|mag|mei|maj|май|мая,jun|juin|giu|cze|июн,jul|juil|lug|lip|июл,aug|aoû|ago|sie|авг,"
    "sep|set|wrz|сен,oct|okt|ott|out|paź|окт,nov|lis|ноя,dec|dez|déc|dic|gru|дек"
)
_MONTH = rf"(?:{_MONTHS.replace(',', '|')})[^\W\d]{{0,6}}\.?"
# What it takes for a date: 3-4, 1/2, 1.5, SEPT2. And how it then writes that.
_DATE_LIKE = re.compile(
    rf"\d{{1,4}}([-/.] ?\d{{1,4}}){{1,2}}\.?|{_MONTH}[- ]?\d{{1,4}}|\d\d?[- ]?{_MONTH}"
)
_AS_DATE = re.compile(
    rf"(\d\d?[-. ]+{_MONTH}([-. ]+\d{{2,4}})?|{_MONTH}[-. ]+\d\d|\d{{4}}[-/]\d\d?[-/]\d\d?"
    r"|\d\d?/\d\d?/(\d\d){1,2}|\d\d[-.]\d\d[-.](\d\d){1,2}|\d\d?月\d\d?日)( 00:00(:00)?)?"
)
_TIME = re.compile(r"(\d\d?)(?::(\d\d?))?(?::(\d\d))? ?(?:([ap])\.?m?\.?)?")
_AS_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?")
_NUMBER = re.compile(r"([-+(]?)[$€£]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d{1,2})? ?([%€]?)\)?")
_AS_NUMBER = re.compile(
    r"-?((0|[1-9]\d*)([.,]\d*[1-9])?|\d+[.,]\d\d ?%|\d[.,]\d+e[-+]\d\d|\$\d+\.\d\d|\d+,\d\d €)"
)


def rewritten(original: str, saved: str) -> bool:
    """Whether it could have made the one text of the other."""
    original, saved = original.lower(), saved.lower()
    if original == saved:
        return False
    if _TRUTH_OF.get(saved) == original or lost_letters(saved, original):
        return True
    if _AS_DATE.fullmatch(saved) and _DATE_LIKE.fullmatch(original):
        if _AS_DATE.fullmatch(original) and not re.match(r"\d{4}-", original):
            return False  # 01/02/24 is not 02/01/24
        return _parts_of_date(original) <= _parts_of_date(saved)
    if _AS_TIME.fullmatch(saved) and not original.isdecimal():
        return _seconds(original) == _seconds(saved)
    if not _AS_NUMBER.fullmatch(saved):
        return False
    return not _numbers(original, ".,").isdisjoint(_numbers(saved, ""))


def is_made_date(text: str) -> bool:
    return bool(_AS_DATE.fullmatch(text.lower()) or re.fullmatch(r"\d\d:\d\d:00( [AP]M)?", text))


def loosely(texts: pa.Array) -> pa.Array:
    """A form that most rewritten numbers keep, though many unlike cells share it."""
    return pc.replace_substring_regex(pc.utf8_lower(texts), r"[^\pL1-9]", "")


def agree(saved: pa.Array, original: pa.Array) -> Bools:
    """For two columns of one length, whether each pair of cells says the same."""
    same = mask(pc.equal(saved, original))
    if same.all():
        return same
    one, other = _each_row(saved.filter(~same)), _each_row(original.filter(~same))
    texts = [list(map(_core, cells.folded.to_pylist())) for cells in (one, other)]
    alike = np.array([a == b or rewritten(b, a) for a, b in zip(*texts, strict=True)], dtype=bool)
    alike |= ~one.filled & ~other.filled
    alike |= (truths(one.texts) == truths(other.texts)) & (truths(one.texts) >= 0)
    same[~same] = (
        alike if alike.all() else alike | _same_numbers(one, other) | _same_dates(one, other)
    )
    return same


def _parts_of_date(text: str) -> Counter[int]:
    parts = [int(number) % 100 for number in re.findall(r"\d+", text)]
    months = enumerate(_MONTHS.split(","), 1)
    return Counter(parts + [month for month, name in months if re.search(name, text)][:1])


def _seconds(text: str) -> int | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    hour = hour % 12 + 12 * (found[4] == "p") if found[4] else hour
    return 3600 * hour + 60 * minute + second


def _numbers(text: str, marks_of_thousands: str) -> set[float]:
    """What it may be, in any locale. Where a point marks thousands, 0.125 is taken for 125."""
    if not (found := _NUMBER.fullmatch(text)):
        return set()
    sign, digits, power, unit = found.groups("")
    forms = [digits] + [
        digits.replace(mark, "")
        for mark in marks_of_thousands
        if re.fullmatch(rf"\d+([{mark}]\d{{3}})+([^{mark}\d]\d+)?", digits)
    ]
    factor = (-1 if sign in ("-", "(") else 1) / (100 if unit == "%" else 1)
    plain = (form.replace(",", ".") for form in forms)
    values = (float(form + power) * factor for form in plain if form.count(".") < 2)
    return {float(f"{value:.15g}") for value in values}


def _each_row(column: pa.Array) -> Cells:
    """Cells with a text for each row, so that two columns can be compared place by place."""
    rows = np.arange(len(column))
    cells = Cells.of("", pa.chunked_array([column]), rows)
    return Cells("", _without_guard(cells.texts.take(cells.codes)), rows, rows)


def _core(text: str) -> str:
    return text[:LONGEST_CELL].strip()


def lost_letters(saved: str, original: str) -> bool:
    """A narrow encoding writes ? for a letter that it lacks, or drops its accent."""
    if original.isascii() or len(saved) != len(original):
        return False
    return all(
        now == was or (not was.isascii() and now in ("?", "\ufffd", normalize("NFD", was)[0]))
        for now, was in zip(saved, original, strict=True)
    )


def _same_numbers(one: Cells, other: Cells) -> Bools:
    first, second = read_numerals(one, ""), read_numerals(other, "")
    slack = np.maximum(_rounding(one), _rounding(other))
    same = np.zeros(len(slack), dtype=bool)
    for a in first.with_point, first.with_comma:
        for b in second.with_point, second.with_comma:
            # A spreadsheet keeps 15 digits, and of a fraction shows 9 with no zeros at the end.
            unseen = np.abs(a) * np.where((a % 1 == 0) & (b % 1 == 0), 1e-14, 1e-9)
            same |= np.abs(a - b) <= slack + unseen
    # Where a point marks thousands, 39.123456 is taken for a whole number, and comes back grouped.
    digits = (pc.replace_substring(cells.texts, ".", "") for cells in (one, other))
    return same | (matches(one.texts, r"^-?\d{1,3}(\.\d{3}){2,}$") & mask(pc.equal(*digits)))


def _rounding(cells: Cells) -> Floats:
    """Half the last digit of each number that has digits enough to have been rounded."""
    slack = np.zeros(len(cells.texts))
    for place, text in enumerate(cells.folded.to_pylist()):
        if found := re.fullmatch(r"-?(\d*)[.,](\d+)(?:e([-+]?\d{1,3}))?", text):
            power = min(int(found[3] or 0), 300)
            if len(found[1] + found[2]) >= (FEWEST_SCIENTIFIC if power else FEWEST_DIGITS):
                slack[place] = 0.51 * 10.0 ** (power - len(found[2]))
    return slack


def _same_dates(one: Cells, other: Cells) -> Bools:
    first, second = read_dates(one), read_dates(other)
    # Of a time with a fraction of a second, Excel shows only the minutes and the seconds.
    same = matches(other.folded, r":\d\d[.,]\d") & matches(one.folded, r"^\d\d:\d\d[.,]\d$")
    for a in *first.days.values(), first.year_first:
        for b in *second.days.values(), second.year_first:
            same |= np.abs(a - b) < 1 / (24 * 60)  # the seconds are often dropped
    return same


def _without_guard(texts: pa.Array) -> pa.Array:
    """Some spreadsheets save the apostrophe that `without_formula` adds, and some do not."""
    return pc.replace_substring_regex(texts, "^'+ ?", "")
