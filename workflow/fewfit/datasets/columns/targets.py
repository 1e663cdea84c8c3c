"""Refusing a target whose values are not classes, one to a row."""

import re

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.columns import identifiers
from fewfit.datasets.columns.codes import are_lists
from fewfit.datasets.columns.nominals import Nominal
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.columns.tags import separator_of, tags_in
from fewfit.datasets.sheets.cells import Cells, fills, matches
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.errors import InputError
from fewfit.remedies import option

SAMPLE = 1_000  # values
RECORD = r"""^[\[\s]*\{\s*["'].*["']\s*:|^\[\s*\[.*\]$"""
# How many values must join other classes with each mark. One "A/B" beside "A" and "B" is a class.
JOINED = {"|;,#\uff0c\uff1b、": 1, "/+&": 2}
MISSING_CODE = re.compile(r"-[1789]|-?(9+[6-9]|88+|77+)")
MANY_NUMBERS = 20  # a numeric target with more values than this may be a measurement
LONGEST_SCALE = 10  # ratings and digits go no higher
FEWEST_MEASURED, FEWEST_STEPS = 5, 7  # different numbers
MOST_NUMBERED = 200
NUMBERED = re.compile(r"\b(class|category|intent|topic|type|code)( id| no| number)?$")
MEASURED = re.compile(
    r"(^| )(price|cost|amount|salary|income|revenue|sales|age|weight|height|length|temperature"
    r"|duration|strength|days|hours|minutes|years|percent|usd|eur|gbp|kg|cm)s?$"
)


def check_classes(name: str, labels: Nominal, row_numbers: Ints) -> None:
    """The user can overrule each of these by saying that the target is nominal."""
    rows = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.values))
    if not rows.any():
        return
    # The same column with one text for each class, and only the rows that have a label.
    labelled = labels.codes >= 0
    classes = Cells(name, labels.values, labels.codes[labelled], row_numbers[labelled])
    target, nominal = f"the target {quoted(name)}", option("nominal", name)
    if (records := matches(classes.texts, RECORD)).any():
        raise InputError(
            f"{target} holds JSON, such as {classes.example(records)}. Put the class alone in a "
            f"column, and make that the target. If each such text is a class, add {nominal}."
        )
    if (place := _several_labels(classes)) is not None:
        raise InputError(
            f"{target} has several labels in a cell, such as {_example(classes, place)}. A model "
            "gives each row one class, so make a column of yes and no for each label, and fit a "
            f"model for each column. If each combination is a class, add {nominal}."
        )
    if _is_measurement(classes):
        raise InputError(
            f"{target} has {len(rows):,} different numbers, so it looks like a measurement and "
            f"not classes. Cut it into classes, or add {nominal}."
        )
    if codes := _missing_codes(classes.texts.to_pylist()):
        place = classes.texts.to_pylist().index(codes[0])
        raise InputError(
            f"{target} has {_example(classes, place)}, which often stands for no label "
            f"({counted(rows[place], 'row')} in all). If it does, add {option('missing', *codes)}. "
            f"If it is a class, add {nominal}."
        )


def _example(classes: Cells, place: int) -> str:
    return classes.example(np.arange(len(classes.texts)) == place)


def _several_labels(classes: Cells) -> int | None:
    """The place of a value that lists other classes."""
    values = classes.folded[:SAMPLE].to_pylist()
    if fills(classes, read_numerals(classes).read) and not are_lists(classes):
        return None  # 1,5 lies between 1 and 2
    alone = {tags[0] for value in values if len(tags := tags_in(value, "|")) == 1}
    found: list[int] = []
    for marks, fewest in JOINED.items():
        joined = [at for at, value in enumerate(values) if _joins(tags_in(value, marks), alone)]
        found += joined * (len(joined) >= fewest)
    # Only both orders show that a space parts two labels, since "north east" is one.
    spaced = {tuple(words): at for at, value in enumerate(values) if (words := value.split())}
    found += [at for words, at in spaced.items() if _joins(words, alone) and words[::-1] in spaced]
    if not found and (separator := separator_of(values)) and separator not in "/+":
        lists = [tags_in(value, separator) for value in values]
        firsts = {tags[0] for tags in lists if tags}  # in a tree of classes, these come only first
        found = [at for at, tags in enumerate(lists) if not firsts.isdisjoint(tags[1:])]
    return min(found, default=None)


def _joins(parts: list[str] | tuple[str, ...], classes: set[str]) -> bool:
    return len({*parts}) > 1 and classes.issuperset(parts)


def _missing_codes(values: list[str]) -> list[str]:
    """Those such as -1 and 999, where the other classes give them no place."""
    codes = [value for value in values if MISSING_CODE.fullmatch(value)]
    others = [value for value in values if value not in codes]
    if not all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", value) for value in others):
        are_words = len(others) > 1 and all(value[:1].isalpha() for value in others)
        return [code for code in codes if code[0] == "-" and are_words]  # not in -1, 0 and +1
    numbers = sorted(map(float, others))
    if not codes and numbers[-1] == 9:  # as surveys write it after 1, 2, 3
        *scale, _ = numbers
        return ["9"] * (scale in ([0, 1], [0, 1, 2], [1, 2], [1, 2, 3], [1, 2, 3, 4, 5]))
    if len(others) < 2:
        return []
    if numbers[0] < 0:  # a scale such as -2 to 2 has its own -1
        return [code for code in codes if abs(int(code)) > 3 * max(-numbers[0], numbers[-1])]
    return [code for code in codes if not 0 < int(code) <= 3 * numbers[-1]]


def _is_measurement(classes: Cells) -> bool:
    numerals = read_numerals(classes)
    if numerals.read.sum() < FEWEST_MEASURED or not fills(classes, numerals.read):
        return False
    each_row = numerals.values(None)[classes.codes]
    numbers, counts = np.unique(each_row[~np.isnan(each_row)], return_counts=True)
    distinct, rows = len(numbers), counts.sum()
    has_fractions = bool((numbers % 1).any())
    heading = identifiers.plain_words(classes.name)
    if NUMBERED.search(heading) and _may_number_classes(numbers):
        return distinct >= FEWEST_STEPS and _is_rounded(numbers, counts)
    if distinct > (LONGEST_SCALE if has_fractions else max(MANY_NUMBERS, min(rows / 10, 100))):
        return True
    if not (2 * numbers % 1).any() and abs(numbers).max() <= LONGEST_SCALE:
        return False
    has_unit = bool(numerals.unit or any(numerals.symbols))
    is_named = has_unit or bool(MEASURED.search(heading))
    # The first labels of a job are few, but a measurement's hardly repeat.
    if distinct > 0.7 * rows and (is_named or has_fractions or numbers[-1] > 100):
        return True
    return distinct >= FEWEST_STEPS and (is_named or _is_rounded(numbers, counts))


def _may_number_classes(numbers: Floats) -> bool:
    """As some of the codes 0 to 76 do."""
    is_from_zero = 0 <= numbers[0] <= numbers[-1] / 8
    is_close = numbers[-1] <= MOST_NUMBERED and np.diff(numbers).min() == 1
    return bool(is_from_zero and is_close and not (numbers % 1).any())


def _is_rounded(numbers: Floats, counts: Ints) -> bool:
    """Whether the numbers lie on even steps, with about as many rows on one as on the next."""
    step = np.diff(numbers).min()
    places = (numbers - numbers[0]) / step
    if not np.allclose(places, places.round()) or len(numbers) < 0.6 * places[-1]:
        return False
    if step != 1 and len(numbers) > LONGEST_SCALE:
        return True
    # Classes are often numbered from the commonest one. A count starts at 0.
    is_ranked = (np.diff(counts) <= 0).all() or numbers[counts.argmax()] == numbers[0] == 1
    if step == 1 and (len(numbers) <= LONGEST_SCALE + 1 or is_ranked):
        return False
    heights = np.sqrt(np.bincount(places.round().astype(np.int64), counts))
    # The root of a count varies by a quarter by chance, so classes of one size show no shape.
    return bool(heights.var() > 0.5 and np.mean(np.diff(heights) ** 2) < heights.var())
