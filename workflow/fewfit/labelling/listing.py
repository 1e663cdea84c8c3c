"""Lists of a job's rows: those that a search finds, and those that have a label."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from fewfit.datasets.pool import Pool, shuffled
from fewfit.datasets.rounds.following import texts_of
from fewfit.datasets.rounds.verdicts import TABLE
from fewfit.datasets.sheets.cells import mask
from fewfit.labelling.asking import asked_rows

PAGE = 50
BLOCK = 20_000  # rows that are searched at a time


class Listed(NamedTuple):
    row: int
    cells: dict[str, str]
    label: str = ""
    by: str = ""
    remark: str = ""


def cells_of(pool: Pool, rows: list[int]) -> list[dict[str, str]]:
    """By their numbers, without the dropped columns."""
    items = pool.rounds.items
    shown = items.shown(np.searchsorted(items.table.row_numbers, rows))
    return [{name: texts[at] for name, texts in shown.items()} for at in range(len(rows))]


def search(pool: Pool, text: str, most: int = 20) -> list[Listed]:
    """Some rows that no one has been asked for, and that hold each of the words."""
    items, order, found = pool.rounds.items, shuffled(len(pool.table.y)), list[int]()
    free = order[~asked_rows(pool)[order]] if text.split() else order[:0]
    shown = [cells for name, cells in items.table.columns.items() if name not in items.hidden]
    # From a word's start, so that "pin" is not "topping". Some scripts leave no gap between words.
    words = [r"(^|\PL)" * word.isascii() + re.escape(word) for word in text.split()]
    for start in range(0, len(free), BLOCK):
        places = pool.in_file(free[start : start + BLOCK])
        lines = pc.binary_join_element_wise(*(texts_of(cells.take(places)) for cells in shown), " ")
        fits = [mask(pc.match_substring_regex(lines, word, ignore_case=True)) for word in words]
        found += items.table.row_numbers[places[np.all(fits, axis=0)]].tolist()
        if len(found) >= most:
            break
    return list(map(Listed, found[:most], cells_of(pool, found[:most])))


def labelled(pool: Pool, name: str, by: str, start: int) -> tuple[int, list[Listed]]:
    """How many rows have that class and that labeller, where either is given, and a page of them.

    The newest come first. A row that was skipped has the class ?.
    """
    rounds, verdicts = pool.rounds, pool.rounds.verdicts
    numbers, items = rounds.items.table.row_numbers, rounds.items
    newest = {
        items.rows[each.item]: each for each in rounds.memory.labels if items.places[each.item] >= 0
    }
    remarks = remarks_of(pool)
    lines = []
    for row, each in reversed(newest.items()):
        if row in verdicts.by:
            code = verdicts.codes[items.places[each.item]]
            lines.append((row, verdicts.classes[code], verdicts.by[row]))
        elif each.label == "?":
            lines.append((row, "?", [each.labeller or each.source]))
    lines = [line for line in lines if name in ("", line[1]) and by in ("", *line[2])]
    is_own = (verdicts.codes >= 0) & ~np.isin(numbers, [*verdicts.by]) & (by in ("", TABLE))
    if name:
        is_own &= np.array([*verdicts.classes, ""], object)[verdicts.codes] == name
    own = np.flatnonzero(is_own)
    page = lines[start : start + PAGE]
    for place in own[max(start - len(lines), 0) :][: PAGE - len(page)]:
        page.append((int(numbers[place]), verdicts.classes[verdicts.codes[place]], [TABLE]))
    cells = cells_of(pool, [row for row, _, _ in page])
    return len(lines) + len(own), [
        Listed(row, own_cells, label, "; ".join(people), remarks.get(row) or "")
        for (row, label, people), own_cells in zip(page, cells, strict=True)
    ]


def remarks_of(pool: Pool) -> dict[int, str]:
    """By row, each labeller's latest."""
    items, latest = pool.rounds.items, defaultdict[int, dict[str | None, str]](dict)
    for label in pool.rounds.memory.labels:
        if label.remark is not None and items.places[label.item] >= 0:
            latest[items.rows[label.item]][label.labeller] = label.remark
    return {
        row: text for row, own in latest.items() if (text := "; ".join(filter(None, own.values())))
    }


def labellers(pool: Pool) -> list[str]:
    verdicts = pool.rounds.verdicts
    has_own = (verdicts.codes >= 0).sum() > len(verdicts.by)
    return sorted(
        {name for each in verdicts.by.values() for name in each} | {*[TABLE] * bool(has_own)}
    )
