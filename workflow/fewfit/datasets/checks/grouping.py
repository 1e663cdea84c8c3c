"""Every guess at which rows belong together, and the table in which they stay together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.copies import find_copies
from fewfit.datasets.checks.finding import Finding, sample
from fewfit.datasets.checks.kin import (
    Kin,
    are_the_classes,
    can_be_held_out,
    first_alike,
    joined,
    newly_joined,
)
from fewfit.datasets.checks.near_copies import find_near_copies
from fewfit.datasets.checks.shared_text import TextColumn
from fewfit.datasets.checks.subjects import (
    FEWEST_SUBJECTS,
    MOST_OF_A_PERSON,
    Candidate,
    find_subjects,
    groups_by,
)
from fewfit.datasets.columns.identifiers import is_named_as_id, plain_words
from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.cutting import without_column
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.remedies import option
from fewfit.schema import Column
from fewfit.specs import DatasetSpec

MOST_SUBJECT_COLUMNS = 3
_CODE = re.compile(r"[^\W\d]{1,12}[-_ ]?\d{1,9}")
_SUBJECT = re.compile(
    r"(patient|subject|participant|customer|client|user|employee|student|person|speaker|donor"
    r"|household)( ?(id|no|nr|number|code))?"
)
SOME_STAY_EARLY = 0.25  # the share of the earlier rows whose subjects have no later one


def grouped(table: Table, sheet: Sheet | None, spec: DatasetSpec) -> Table:
    """`sheet` holds the table's rows, with the columns that were left out."""
    pattern, copies = find_copies(table)
    tags = [reading["name"] for reading in table.readings if "tags" in reading]
    texts = [
        TextColumn(table, place)
        for place in table.schema.texts
        if table.schema.columns[place].name not in (*spec.plain, *tags)
    ]
    joins_copies = spec.copies != "apart"
    if joins_copies:
        table = _together(table, copies)
        if spec.copies == "together" and pattern.max() + 1 < len(pattern):
            table = replace(table, groups=joined(table.groups, pattern))
        for text in texts:
            table = _together(table, text.near_copies(table))
    elif table.times is not None:  # a stream, in which whatever comes again would in service too
        return table

    distinct = np.flatnonzero(first_alike(pattern) == np.arange(len(pattern)))
    # Copies are no evidence of subjects. They are dealt with, or the user has declined that.
    rows, tried, doubtful = (
        sample(distinct if copies else np.arange(len(table.y))),
        {*spec.plain},
        [],
    )
    left_out = list(_left_out(table, sheet, rows)) if sheet else []
    table, named = _with_people(table, [*left_out, *_features(table, rows)], rows)
    for _ in range(MOST_SUBJECT_COLUMNS):
        columns = (each for each in [*left_out, *_features(table, rows)] if each.name not in tried)
        if not (found := find_subjects(table, rows, columns)):
            break
        tried.add(str(found.column))
        if found.in_doubt:
            doubtful.append(found)
        else:
            table = _together(table, found)
    # Chosen labels are too few, and too far apart, to give evidence either way.
    for column in named if table.others is not None else ():
        if column.is_like_an_id and column.name not in tried:
            table = _together(table, _by_id_alone(table, column))
    if joins_copies:
        table = _together(table, find_near_copies(table, distinct))
    for found in doubtful[:1]:  # the groups of two categories would join nearly all the rows
        table = _together(table, found)
    for text in texts:
        table = _together(table, text.blocks(table))
    return table


def _together(table: Table, kin: Kin | None) -> Table:
    if kin is None or not can_be_held_out(table.groups, kin.groups):
        return table
    if kin.kind != "copies" and are_the_classes(table.y, kin.groups):
        return table
    is_copy = kin.kind in ("copies", "near copies")
    effect = "Such rows stay on one side of each split, so the score is for new ones."
    remedy = f"If they are separate cases, add {option('copies', 'apart')}."
    if not is_copy:
        remedy = f"If new rows will share them too, add {option('plain', kin.column)}."
    if (
        kin.kind != "copies"
        and table.times is not None
        and _all_come_again(table.times, kin.groups)
    ):
        effect = "They come all through the time, so the score is for later rows of the same ones."
        remedy = ""
    elif kin.in_doubt:
        sure = table.sure_groups if table.doubts else table.groups
        doubts = [*table.doubts, {"column": kin.column, "words": kin.words}]
        table = replace(
            table, groups=joined(table.groups, kin.groups), sure_groups=sure, doubts=doubts
        )
    else:
        sure = joined(table.sure_groups, kin.groups) if table.doubts else None
        table = replace(table, groups=joined(table.groups, kin.groups), sure_groups=sure)
    if kin.kind == "subjects":
        table = _as_subject(table, kin)
        effect += " The column is not learnt from." * kin.names_them
    found = Finding(kind=kin.kind, voids=False, seen=kin.seen, effect=effect, remedy=remedy)
    return replace(table, findings=[*table.findings, {**found, "matters": kin.matters}])


def _as_subject(table: Table, kin: Kin) -> Table:
    """So that a new file's rows are grouped by the same column."""
    if kin.names_them and table.x.shape[1] > 1:
        return without_column(table, str(kin.column), "group", "not a feature: it names subjects")
    role = {"in_doubt" if kin.in_doubt else "groups": True}
    readings = [each | role if each["name"] == kin.column else each for each in table.readings]
    return replace(table, readings=readings)


def _with_people(
    table: Table, columns: list[Candidate], rows: Ints
) -> tuple[Table, list[Candidate]]:
    """So that a value which one person has in many rows still counts as that person's own."""
    named = [each for each in columns if _may_name_people(each, table, rows)]
    for column in named:
        if can_be_held_out(table.people, people := groups_by(column.of_all_rows())):
            table = replace(table, people=joined(table.people, people))
    return table, named


def _may_name_people(column: Candidate, table: Table, rows: Ints) -> bool:
    """An id that repeats does. So do words of a few rows each that settle another column."""
    if column.is_number and not column.is_like_an_id:
        return False
    known = ~np.isnan(column.values)
    values, count = pd.Series(column.values[known]).nunique(), known.sum()
    if column.is_like_an_id or not FEWEST_SUBJECTS <= values < count <= MOST_OF_A_PERSON * values:
        return column.is_like_an_id and values < count
    rows, first = rows[known], first_alike(column.values[known])
    # A few of the repeats rule out nearly all the columns of a wide table.
    some = np.flatnonzero(first != np.arange(count))[: 8 + count // 10]
    x = table.x[rows[some]]
    slips = ((x != table.x[rows[first[some]]]) & ~np.isnan(x)).sum(axis=0)
    places = np.flatnonzero(slips <= count / 50)
    x = table.x[np.ix_(rows, places)]
    settled = ((x == x[first]) | np.isnan(x)).mean(axis=0) > 0.98
    return any(len(np.unique(own)) > values / 2 for own in x.T[settled & (places != column.place)])


def _by_id_alone(table: Table, column: Candidate) -> Kin | None:
    groups = groups_by(column.of_all_rows())
    seen = f"Some labelled rows share a value of {quoted(column.name)}, which looks like an id."
    is_new = column.place is None and len(newly_joined(table.groups, groups))
    return Kin("subjects", groups, seen, column.name) if is_new else None


def _all_come_again(times: Floats, groups: Ints) -> bool:
    """Then holding out the later rows' groups would leave nothing to learn from."""
    early: Bools = times < np.median(times)
    return bool(np.isin(groups[early], groups[~early]).sum() >= (1 - SOME_STAY_EARLY) * early.sum())


def _features(table: Table, rows: Ints) -> Iterator[Candidate]:
    derived = {reading["name"] for reading in table.readings if "from" in reading}
    for place, column in enumerate(table.schema.columns):
        if column.name not in derived:
            is_number = column.values is None and not column.texts
            every = partial(np.take, table.x, place, axis=1)
            yield Candidate(
                column.name, table.x[rows, place], every, place, is_number, _is_like_an_id(column)
            )


def _is_like_an_id(column: Column) -> bool:
    values = column.values or ()
    are_codes = len(values) >= FEWEST_SUBJECTS and all(map(_CODE.fullmatch, values[:100]))
    return are_codes or (not column.texts and bool(_SUBJECT.fullmatch(plain_words(column.name))))


def _left_out(table: Table, sheet: Sheet, rows: Ints) -> Iterator[Candidate]:
    used = {column.name for column in table.schema.columns}
    for name, kind in table.kinds.items():
        if name not in used and name in sheet.columns and kind in ("id", "dropped", "text"):
            own = replace(sheet, columns={name: sheet.columns[name]})
            values, is_number = _values(own.keep(np.isin(np.arange(len(table.y)), rows)), kind)
            if not (is_number and (np.nan_to_num(values) % 1).any()):  # fractions name no one
                is_id = kind == "id" or is_named_as_id(name)
                yield Candidate(name, values, partial(_codes, own), None, is_number, is_id)


def _values(column: Sheet, kind: str) -> tuple[Floats, bool]:
    """Beside them, whether they may be measurements."""
    (cells,) = column
    if kind != "id":
        numbers = read_numerals(cells).values(None)
        if (abs(numbers[cells.filled]) < 2**53).all():  # longer ones would merge
            return numbers[cells.codes], True
    return _codes(column), False


def _codes(column: Sheet) -> Floats:
    (cells,) = column
    spelling = cells.folded.dictionary_encode().indices.to_numpy()
    return np.where(cells.filled, spelling, np.nan)[cells.codes]
