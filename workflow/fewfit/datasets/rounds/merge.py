"""A table's sheet with the labels of its rounds filled in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Ints
from fewfit.datasets.columns.missing import without_missing
from fewfit.datasets.columns.nominals import Nominal
from fewfit.datasets.columns.roles import read_labels
from fewfit.datasets.columns.targets import check_classes
from fewfit.datasets.formats.detect import about
from fewfit.datasets.rounds.names import (
    PICKED,
    ROW,
    label_files,
    other_tables,
    round_files,
    round_name,
    round_number,
)
from fewfit.datasets.rounds.read import Answer, read_round
from fewfit.datasets.rounds.recorded import Recorded, as_answers, read_recorded
from fewfit.datasets.rounds.spellings import spelt_alike
from fewfit.datasets.sheets.cells import MISSING
from fewfit.datasets.sheets.quoting import counted, listed, quoted, rows_named
from fewfit.datasets.sheets.sheet import Sheet, name_keys
from fewfit.errors import InputError, did_you_mean
from fewfit.specs import DatasetSpec

NO_LABEL_YET = "No label yet"
ReadRound = Callable[[Path, Sheet, str], tuple[list[Answer], list[str]]]


class Rounds(NamedTuple):
    """What the rounds say of each row of a table."""

    asked_in: Ints  # the round that asked for it, or 0
    at_random: Bools
    last: int  # the highest number of a round, or 0
    notes: list[str]
    written: dict[int, str]  # by a recorded row's number, what the table or a round says of it


def with_rounds(
    sheet: Sheet, spec: DatasetSpec, read: ReadRound = read_round, pending: Sequence[Recorded] = ()
) -> tuple[Sheet, str, Rounds]:
    """The sheet, and the name of its target, which is added if the table has no such column.

    `pending` labels are about to be recorded, and take the place of any others for their rows.
    """
    of_table: list[str] = []
    notes: list[str] = []
    target = _target(sheet, spec, of_table)
    is_nominal = name_keys([target])[0] in name_keys(spec.nominal)
    files = round_files(spec.labels)
    if others := [file.name for file in other_tables(str(spec.labels), str(spec.path))]:
        notes.append(
            f"Not read as labels, since the name lacks round-001 or the like: {listed(others)}."
        )
    numbers = set(map(round_number, files))
    if gone := [
        round_name(number) for number in range(1, max(numbers, default=0)) if number not in numbers
    ]:
        notes.append(f"The folder lacks {listed(gone)}, so no label from there is used.")
    answers: list[Answer] = []
    for lines, on_reading in (read(file, sheet, target) for file in files):
        answers += lines
        notes += on_reading

    codes, classes = _own_labels(sheet, target, spec.missing, is_nominal)
    given = _given(answers, spec.missing, is_nominal, notes)
    newest = {each.row: each for each in (*read_recorded(spec.labels), *pending)}
    recorded = as_answers([*newest.values()], sheet, target)
    written = {each.row: classes[codes[each.place]] for each in recorded if codes[each.place] >= 0}
    written |= {each.row: each.label for each in given if each.row in newest}
    # A recorded label corrects what stood in the files then. One that came later is a clash.
    replaced = {row: each.replaces for row, each in newest.items()}
    replaced |= {each.row: written.get(each.row) for each in pending}
    for each in recorded:
        if codes[each.place] >= 0 and classes[codes[each.place]] == replaced[each.row]:
            codes[each.place] = -1
    given = [each for each in given if each.label != replaced.get(each.row)]
    given += _given(recorded, spec.missing, is_nominal, notes)
    meant = spelt_alike(given, classes, target, is_nominal, notes)
    _check_one_label_each(given, meant, codes, classes)
    places = {name: place for place, name in enumerate(dict.fromkeys([*classes, *meant.values()]))}
    asked_in = np.zeros(len(codes), dtype=np.int64)
    at_random = np.zeros(len(codes), dtype=bool)
    for each in reversed(answers):
        asked_in[each.place], at_random[each.place] = each.round, each.at_random
    for each in given:
        codes[each.place] = places[meant[each.label]]
    _note_blanks([each for each in answers if codes[each.place] < 0], notes)

    names = pa.array(list(places), pa.string())
    if len(places) > len(classes) and not is_nominal:
        with about("with the labels of its rounds"):
            check_classes(target, Nominal(names, codes, [], []), sheet.row_numbers)
    column = pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), names)
    sheet = replace(
        sheet,
        columns=sheet.columns | {target: pa.chunked_array([column])},
        declared=sheet.declared | {target: tuple(places)},
        notes=sheet.notes + of_table + notes,
    )
    return sheet, target, Rounds(asked_in, at_random, max(numbers, default=0), notes, written)


def _target(sheet: Sheet, spec: DatasetSpec, notes: list[str]) -> str:
    wanted = str(spec.target)
    target = sheet.find(wanted) if sheet.alike(wanted) else " ".join(wanted.split())
    if target in (ROW, PICKED, ""):
        raise InputError(f"a round cannot hold a target named {quoted(target)}. Rename it.")
    if target in sheet.columns:
        return target
    hint = did_you_mean(target, sheet.columns, cutoff=0.8)
    if hint or not label_files(spec.labels):
        notes.append(f"The table has no column {quoted(target)}, so only rounds give labels.{hint}")
    return target


def _own_labels(
    sheet: Sheet, target: str, missing: list[str], is_nominal: bool
) -> tuple[Ints, list[str]]:
    if target not in sheet.columns:
        return np.full(len(sheet.row_numbers), -1), []
    alone = without_missing(replace(sheet, columns={target: sheet.columns[target]}), missing, [])
    labels = read_labels(alone.cells(target), is_nominal)
    return labels.codes.copy(), labels.values.to_pylist()


def _given(
    answers: list[Answer], missing: list[str], is_nominal: bool, notes: list[str]
) -> list[Answer]:
    """The answers that are labels. As in a table, NA is a class if the target is said nominal."""
    blanks = {"", "?", *(text.lower() for text in missing), *(() if is_nominal else MISSING)}
    skipped = [each for each in answers if each.label and each.label.lower() in blanks]
    if skipped:
        texts = listed(list(dict.fromkeys(each.label for each in skipped)))
        notes.append(f"Took {texts} for no label, in {rows_named([each.row for each in skipped])}.")
    return [each for each in answers if each.label.lower() not in blanks]


def _check_one_label_each(
    given: list[Answer], meant: dict[str, str], codes: Ints, classes: list[str]
) -> None:
    first: dict[int, tuple[str, str]] = {}
    clashes = {}
    for each in given:
        label = meant[each.label]
        own = (classes[codes[each.place]], "the table") if codes[each.place] >= 0 else None
        other, source = own or first.setdefault(each.place, (label, each.file))
        if other != label:
            clashes[each.row] = f"{quoted(other)} in {source} and {quoted(label)} in {each.file}"
    if clashes:
        row = next(iter(clashes))
        raise InputError(
            f"there are two labels for {rows_named([*clashes])}. Row {row} is {clashes[row]}. "
            "Correct or clear the one that is wrong."
        )


def _note_blanks(blank: list[Answer], notes: list[str]) -> None:
    if blank:
        files = listed(list(dict.fromkeys(each.file for each in blank)))
        notes.append(
            f"{NO_LABEL_YET} for {counted(len({each.row for each in blank}), 'row')} of {files}. "
            "Fill in what you can, at any time: no row is asked for twice."
        )
