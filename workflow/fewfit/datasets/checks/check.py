"""All the checks of one table, with the findings that void its score first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.checks import subjects
from fewfit.datasets.checks.copies import find_copies, find_repeated_texts, kept_together
from fewfit.datasets.checks.finding import Finding, sample
from fewfit.datasets.checks.leaks import leak_finding, leaking_columns
from fewfit.datasets.checks.order import find_order
from fewfit.datasets.checks.sampling import find_chosen_labels
from fewfit.datasets.checks.slips import find_missing_codes, find_misspelt_classes
from fewfit.datasets.columns.identifiers import is_named_as_id
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import without_texts


def checked(table: Table, sheet: Sheet | None = None, copies: str | None = None) -> Table:
    """The table with its findings. `sheet` adds the columns and rows that were left out."""
    pattern, copied = find_copies(table)
    rows = sample(np.arange(len(table.y)))
    plain = without_texts(table)  # a text's place in the schema says nothing of the row
    is_used = None if sheet is None else np.isin(sheet.row_numbers, table.row_numbers)  # type: ignore[arg-type]

    left_out = _left_out(table, sheet, is_used, rows) if sheet else iter(())
    named = subjects.subject_columns(
        subjects.Rows.of(plain, pattern, rows), chain(left_out, _features(plain, rows))
    )
    in_order = dict(find_order(plain, rows))
    explained = {*in_order, *(column.name for column in named[:1])}
    leaks = leaking_columns(plain.x, plain.y, plain.schema.n_values) if plain.x.size else []
    names = [plain.schema.columns[place].name for place in leaks]

    found: list[Finding | None] = [
        None if copies == "apart" else copied or find_repeated_texts(table),
        subjects.by_column(named[0]) if named else subjects.by_nearness(plain, pattern),
        *in_order.values(),
        leak_finding([name for name in names if name not in explained]),
        find_chosen_labels(plain, sheet, is_used)
        if sheet and is_used is not None and not named
        else None,
        *find_misspelt_classes(table),
        find_missing_codes(plain, rows),
    ]
    findings: list[dict[str, Any]] = [dict(each) for each in found if each]
    table = replace(table, findings=sorted(findings, key=lambda each: not each["voids"]))
    return kept_together(table) if copies == "together" else table


def _features(table: Table, rows: Ints) -> Iterator[subjects.Candidate]:
    for place, column in enumerate(table.schema.columns):
        yield subjects.Candidate(column.name, table.x[rows, place], place, column.values is None)


def _left_out(table: Table, sheet: Sheet, is_used: Any, rows: Ints) -> Iterator[subjects.Candidate]:
    used = {column.name for column in table.schema.columns}
    unused = {name: kind for name, kind in table.kinds.items() if name not in used}
    names = [name for name, kind in unused.items() if kind in ("id", "dropped", "text")]
    kept = np.zeros(len(is_used), bool)
    kept[np.flatnonzero(is_used)[rows]] = True
    part = replace(sheet, columns={name: sheet.columns[name] for name in names}).keep(kept)
    for cells in part:
        numbers = read_numerals(cells).values(None)
        is_number = bool((abs(numbers[cells.filled]) < 2**53).all())  # longer ones would merge
        if is_number and (numbers[cells.filled] % 1).any():
            continue  # fractions are measured, and name no one
        values = np.where(cells.filled, numbers if is_number else np.arange(len(numbers)), np.nan)
        is_id = table.kinds[cells.name] == "id" or is_named_as_id(cells.name)
        yield subjects.Candidate(cells.name, values[cells.codes], None, is_number, is_id)
