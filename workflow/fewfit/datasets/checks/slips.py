"""Values that may not mean what they say: a mistyped class, and codes for a missing cell."""

import re
from collections.abc import Iterator

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import Finding
from fewfit.datasets.sheets.limits import FEWEST_SHARING
from fewfit.datasets.sheets.quoting import counted, listed, quoted, rows_named
from fewfit.datasets.table import Table
from fewfit.remedies import option

TIMES_RARER = 8
MOST_SLIPS = 5
MANY_CLASSES = 5  # with more, short names such as "imL" and "imS" are often alike on purpose
_CODE = re.compile(r"-?(9+[6-9]?(\.9+)?|88+|777+)")


def find_misspelt_classes(table: Table) -> Iterator[tuple[int, Finding]]:
    """Each such class's place, and its finding."""
    names, counts = table.schema.classes, np.bincount(table.y)
    by_size = np.argsort(-counts, kind="stable")
    few = max(3, len(table.y) // 200)
    shortest = 5 if (counts > few).sum() > MANY_CLASSES else 1
    slips = []
    for rare in np.flatnonzero(counts <= few):
        larger = by_size[counts[by_size] >= TIMES_RARER * counts[rare]]
        alike = [
            common
            for common in larger
            if len(names[common]) >= shortest and nearly(names[rare].lower(), names[common].lower())
        ]
        slips += [(rare, common) for common in alike[:1]]
    for rare, common in slips[:MOST_SLIPS]:
        rows = np.flatnonzero(table.y == rare)
        places = rows + 1 if table.row_numbers is None else table.row_numbers[rows]
        where = rows_named(places[:5].tolist())
        yield (
            int(rare),
            Finding(
                kind="misspelt class",
                voids=False,
                seen=f"The class {quoted(names[rare])} has only {counted(len(rows), 'row')} "
                f"({where}), and is spelt nearly like {quoted(names[common])}.",
                effect="It counts as a class of its own, which no classifier can learn, and that "
                "distorts the score.",
                remedy="If it is a slip, correct the file. If it is a class, add "
                f"{option('plain', table.target)}.",
            ),
        )


def nearly(rare: str, common: str) -> bool:
    """One letter added, lost, changed or swapped with the next, or only the word's start."""
    start = _shared_start(rare, common)
    end = _shared_start(rare[start:][::-1], common[start:][::-1])
    one, other = rare[start : len(rare) - end], common[start : len(common) - end]
    if len(common) < 2 or any(map(str.isdigit, one + other)):
        return False  # "stage 1" and "stage 2" are two classes
    if re.search(r"[\W_]$", rare[:start]) and len(one) == len(other) == 1 and not end:
        return False  # and so are "type a" and "type b"
    swapped = len(one) == 2 and one == other[::-1]
    return swapped or max(len(one), len(other)) == 1 or (not one and not end and start == 1)


def _shared_start(one: str, other: str) -> int:
    unequal = (
        place for place, pair in enumerate(zip(one, other, strict=False)) if len({*pair}) > 1
    )
    return next(unequal, min(len(one), len(other)))


def find_missing_codes(table: Table, rows: Ints) -> Finding | None:
    found = {
        column.name: codes
        for place, column in enumerate(table.schema.columns)
        if column.values is None and table.kinds.get(column.name) != "date"
        if (codes := _codes(table.x[rows, place]))
    }
    if codes := _codes_among_classes(table):
        found[table.target] = codes
    if not found:
        return None
    spelt = list(dict.fromkeys(code for codes in found.values() for code in codes))[:8]
    return Finding(
        kind="missing codes",
        voids=False,
        seen=f"In {listed(list(found))}, {' and '.join(spelt)} "
        f"{'lie' if len(spelt) > 1 else 'lies'} far from all other values, as a code for a missing "
        "value would.",
        effect="A code is taken as a real value, which can mislead a classifier.",
        remedy=f"If so, add {option('missing', *spelt)}. That holds for every column.",
    )


def _codes_among_classes(table: Table) -> list[str]:
    if not all(re.fullmatch(r"-?\d+", name) for name in table.schema.classes):
        return []
    return _codes(np.array(table.schema.classes, dtype=np.float64)[table.y])


def _codes(cells: Floats) -> list[str]:
    """The values at either end that stand alone: all nines or the like, or often repeated."""
    values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
    return _last_codes(values, counts) + _last_codes(values[::-1], counts[::-1])


def _last_codes(values: Floats, counts: Ints) -> list[str]:
    firsts, lasts = values[:3].tolist(), values[-4:].tolist()
    for taken in range(min(3, len(values) - 2), 0, -1):
        edge = lasts[-taken - 1]
        if (gap := abs(lasts[-taken] - edge)) < min(abs(edge - each) for each in firsts):
            continue
        texts = list(map(_text, values[-taken:]))
        # The other end may hold codes too, which are no part of the real values' range.
        real = (each for each in values[:3] if abs(each) < 10 or not _CODE.fullmatch(_text(each)))
        spread = abs(edge - next(real, values[0]))
        is_repeated = counts[-taken:].sum() >= 3
        if all(map(_CODE.fullmatch, texts)):
            stands_alone = gap >= spread * (1 if is_repeated else 3)
        else:
            is_spike = (
                taken == 1 and counts[-1] >= FEWEST_SHARING and len(values) > 20 and values[-1] != 0
            )
            stands_alone = is_spike and gap >= 5 * spread
        if stands_alone and spread:
            return texts
    return []


def _text(value: float) -> str:
    return np.format_float_positional(value, trim="-")
