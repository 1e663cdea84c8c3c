"""A table's sheet with the labels of its job filled in."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Ints
from fewfit.datasets.columns.missing import without_missing
from fewfit.datasets.columns.nominals import Nominal
from fewfit.datasets.columns.roles import read_labels
from fewfit.datasets.columns.targets import check_classes
from fewfit.datasets.rounds import names, sentences
from fewfit.datasets.rounds.changes import Changes
from fewfit.datasets.rounds.intake import Intake
from fewfit.datasets.rounds.items import Items
from fewfit.datasets.rounds.job_file import remembered
from fewfit.datasets.rounds.memory import Memory
from fewfit.datasets.rounds.read import OWN_FOLDER
from fewfit.datasets.rounds.spellings import NO_LABEL
from fewfit.datasets.rounds.verdicts import Verdicts, Vocabulary, verdicts_of
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.datasets.sheets.sheet import Sheet, name_keys
from fewfit.errors import InputError, did_you_mean
from fewfit.specs import DatasetSpec


@dataclass(frozen=True)
class Rounds:
    """What a job knows of its table. Its memory has been told what is new, but is not saved."""

    target: str
    memory: Memory
    items: Items
    changes: Changes
    listed: dict[str, str]  # the class list with its descriptions, if there is one
    own: Callable[[int], str | None]  # gives the table's own label at a place
    verdicts: Verdicts
    asked_in: Ints  # for each row, the round that first asked for it, or 0
    at_random: Bools
    searched: Bools
    waiting: dict[int, list[str]]  # by its number, the files that await a label for a row
    last: int  # the highest number that a round has had
    notes: list[str]
    problems: list[str]  # why some files cannot be read

    @property
    def classes(self) -> dict[str, str]:
        """The list, or else all that are known, with their descriptions."""
        known = {*self.verdicts.classes, *self.changes.confirmed} - {NO_LABEL}
        return self.listed or dict.fromkeys(sorted(known), "")

    def require_readable(self) -> None:
        if self.problems:
            raise InputError(" ".join(self.problems))


def with_rounds(
    sheet: Sheet, spec: DatasetSpec, memory: Memory, show: list[str] | None = None
) -> tuple[Sheet, Rounds]:
    """The target is added if the table has no such column. `show`: as a job's setting."""
    job = remembered(spec.labels)
    of_table: list[str] = []
    target = _target(sheet, spec, memory, of_table)
    is_nominal = name_keys([target])[0] in name_keys(spec.nominal)
    dropped, shown = spec.drop, show or []
    if job and show is None:  # what is hidden is the job's own matter, and not that of a model
        dropped, shown = job.get("drop", []), job.get("show", [])
    hidden = {each for name in dropped for each in sheet.alike(name)} - {
        e
        for name in shown
        for e in sheet.alike(name) or ([] if name in job.get("show", ()) else [sheet.find(name)])
    }
    items = Items(memory, sheet, target, hidden)
    _require_its_table(items, spec, job.get("table"))

    codes, texts = _own_labels(sheet, target, spec.missing, is_nominal)
    given = job.get("classes", {})
    if spec.classes:  # the job's first command may be given again, after classes were added
        added = Changes(memory.changes).confirmed
        given = {name: text or given.get(name, "") for name, text in spec.classes.items()} | {
            name: text for name, text in given.items() if name in added and name not in spec.classes
        }
    changes = Changes(memory.changes, [*given, *texts])
    listed: dict[str, str] = {}
    for name, description in given.items():
        now = changes.name_now(name)
        listed[now] = listed.get(now) or description or job.get("classes", {}).get(now, "")

    def own(place: int) -> str | None:
        return texts[codes[place]] if place >= 0 and codes[place] >= 0 else None

    intake = Intake(memory, items, target, own)
    intake.take(spec.labels, {*(listed or [*texts, *changes.confirmed])}, not listed)
    words = Vocabulary([*listed], spec.missing, is_nominal)
    verdicts = verdicts_of(memory, items, changes, (codes, texts), words)
    asked_in, at_random = np.zeros(len(codes), np.int64), np.zeros(len(codes), bool)
    searched = at_random.copy()
    for ask in reversed(memory.asks):
        if ask.picked not in (names.REVIEW, names.SPLIT) and (place := items.places[ask.item]) >= 0:
            asked_in[place], at_random[place] = ask.round, ask.picked == names.RANDOM
            searched[place] = ask.picked == names.SEARCHED
    waiting = _waiting(memory, items, changes, verdicts)
    notes = intake.notes + sentences.on_rows(memory, items, verdicts)
    notes += sentences.on_files(spec, memory, waiting) if spec.labels else []

    classes = pa.array(verdicts.classes, pa.string())
    try:
        limits.check(len(classes), limits.MAX_CLASSES, "classes", "Merge the rarer ones.")
        if len(classes) > len(texts) and not (is_nominal or listed):
            check_classes(target, Nominal(classes, verdicts.codes, [], []), sheet.row_numbers)
    except InputError as error:
        intake.problems.append(f"with the labels of its rounds: {error}")
    column = pa.DictionaryArray.from_arrays(
        pa.array(verdicts.codes, mask=verdicts.codes < 0), classes
    )
    sheet = replace(
        sheet,
        columns=sheet.columns | {target: pa.chunked_array([column])},
        declared=sheet.declared | {target: tuple(verdicts.classes)},
        notes=sheet.notes + of_table + notes + sentences.on_unlearnt(verdicts),
    )
    files = [*names.round_files(spec.labels), *names.put_away(spec.labels)] if spec.labels else []
    numbers = [*map(names.round_number, files), *(ask.round for ask in memory.asks)]
    return sheet, Rounds(
        *(target, memory, items, changes, listed, own, verdicts, asked_in, at_random),
        *(searched, waiting, max(numbers, default=0), notes, intake.problems),
    )


def _target(sheet: Sheet, spec: DatasetSpec, memory: Memory, notes: list[str]) -> str:
    wanted = str(spec.target)
    # Without a job, only a class list stands in for a missing column, and not for a misspelt one.
    may_lack = spec.labels or (spec.classes and not did_you_mean(wanted, sheet.columns, cutoff=0.8))
    is_there = sheet.alike(wanted) or not may_lack
    target = sheet.find(wanted) if is_there else " ".join(wanted.split())
    if spec.labels and target in (names.ROW, names.PICKED, ""):
        raise InputError(f"a round cannot hold a target named {quoted(target)}. Rename it.")
    for label in memory.labels[:1]:
        if name_keys([label.target]) != name_keys([target]):
            raise InputError(f"{spec.labels} holds labels of {quoted(label.target)}. {OWN_FOLDER}")
    if target in sheet.columns:
        return target
    hint = did_you_mean(target, sheet.columns, cutoff=0.8)
    if not spec.labels:
        notes.append(f"The table has no column {quoted(target)}, so no row has a label.")
    elif hint or not (memory.asks or memory.labels or names.round_files(spec.labels)):
        notes.append(f"The table has no column {quoted(target)}, so only rounds give labels.{hint}")
    return target


def _require_its_table(items: Items, spec: DatasetSpec, table: str | None) -> None:
    """Its own file may have been cut. Another must hold half the job's rows."""
    found = sum(place >= 0 for place in items.places)
    is_same_file = table and spec.path and Path(table).resolve() == Path(spec.path).resolve()
    if items.places and found < (1 if is_same_file else len(items.places) / 2):
        raise InputError(
            f"it has only {found:,} of the {counted(len(items.places), 'row')} that the job in "
            f"{spec.labels} has asked for or labelled. Their labels are kept. Use the table that "
            f"has them, with its columns' names. {OWN_FOLDER}"
        )


def _own_labels(
    sheet: Sheet, target: str, missing: list[str], is_nominal: bool
) -> tuple[Ints, list[str]]:
    if target not in sheet.columns:
        return np.full(len(sheet.row_numbers), -1), []
    alone = without_missing(replace(sheet, columns={target: sheet.columns[target]}), missing, [])
    labels = read_labels(alone.cells(target), is_nominal)
    return labels.codes, labels.values.to_pylist()


def _waiting(
    memory: Memory, items: Items, changes: Changes, verdicts: Verdicts
) -> dict[int, list[str]]:
    """A review may be left blank. A row that is shared waits for each of its labellers."""
    answered = defaultdict(list)
    for at, label in enumerate(memory.labels):
        answered[label.item].append((at, label))
    waiting, askers = defaultdict(list), defaultdict(set)
    for ask in memory.asks:
        askers[ask.item, ask.picked == names.SPLIT].add(ask.labeller)
    for ask in memory.asks:
        place = items.places[ask.item]
        if place < 0 or ask.picked == names.REVIEW or ask.round in changes.void_rounds:
            continue
        since = changes.split_rounds[ask.round].labels if ask.round in changes.split_rounds else 0
        given = [label for at, label in answered[ask.item] if at >= since]
        if len(askers[ask.item, ask.picked == names.SPLIT]) > 1:
            is_open = not any(each.labeller == ask.labeller or each.settles for each in given)
        else:
            is_open = not given and verdicts.codes[place] < 0
        if is_open:
            waiting[items.rows[ask.item]].append(ask.file)
    return waiting
