"""A table that is being labelled: all its rows, and what its rounds say of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.classes import positive_class, used_classes
from fewfit.datasets.columns.cycles import CYCLES, cycle_name
from fewfit.datasets.columns.roles import class_named
from fewfit.datasets.from_sheet import target_feature, typed_table
from fewfit.datasets.informed import names_of
from fewfit.datasets.rounds.job_file import remembered
from fewfit.datasets.rounds.memory import Memory
from fewfit.datasets.rounds.merge import Rounds, with_rounds
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import CHOSEN, OWN, RANDOM, SEARCHED, Table
from fewfit.datasets.text_columns import narrowed
from fewfit.schema import Schema
from fewfit.specs import DatasetSpec

SAMPLE = 4_000  # unlabelled rows that stand for all of them
# Chosen rows hold the classes about evenly, so they say little of which is the rarer.
CHOSEN_WEIGHT = 0.1
OWN_WEIGHT = 10  # of all the table's own labels together, which may have been picked by class


@dataclass(frozen=True)
class Pool:
    sheet: Sheet  # with the labels of the rounds
    table: Table  # every row; `y` is -1 where there is no label, and there may be no class yet
    rounds: Rounds  # for the rows of `table`
    positive: str | None
    # What was worked out from its other columns, and so holds whatever the labels become.
    kept: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        spec: DatasetSpec,
        memory: Memory,
        show: list[str] | None = None,
        like: "Pool | None" = None,
    ) -> "Pool":
        """`like` is of the same sheet and keys, so its columns need not be read again."""
        sheet, rounds = with_rounds(sheet, spec, memory, show)
        if like:
            table = like._relabelled(sheet, rounds)
        else:  # twenty labelled rows could not show what a column holds, so all the rows do
            table = typed_table(
                sheet, _for_its_columns(spec, sheet, rounds.target), unlabelled_too=True
            )
        if len(table.y) < len(sheet.row_numbers):
            kept = np.isin(sheet.row_numbers, table.row_numbers)  # type: ignore[arg-type]
            rounds.notes.extend(note for note in table.notes if "with no time in" in note)
            by_row = {key: vars(rounds)[key][kept] for key in ("asked_in", "at_random", "searched")}
            sheet, rounds = sheet.keep(kept), replace(rounds, **by_row)
        table = replace(table, listed=rounds.classes)
        # A class with no label yet comes last, where its name can predict it.
        if names_of(table, every := tuple(dict.fromkeys([*table.schema.classes, *table.listed]))):
            table = replace(table, schema=replace(table.schema, classes=every))
        positive = spec.positive and rounds.changes.name_now(spec.positive)
        return cls(sheet, table, rounds, positive, like.kept if like else {})

    def _relabelled(self, sheet: Sheet, rounds: Rounds) -> Table:
        table, classes, codes = self.table, tuple(rounds.verdicts.classes), rounds.verdicts.codes
        reading = target_feature(table.target, classes).reading
        return replace(
            table,
            y=codes if len(codes) == len(table.y) else codes[self.in_file(np.arange(len(table.y)))],
            schema=Schema(table.schema.columns, classes),
            notes=sheet.notes + table.notes[len(self.sheet.notes) :],
            readings=[
                each | reading if each["kind"] == "target" else each for each in table.readings
            ],
        )

    def places_of(self, row_numbers: Iterable[int]) -> Ints:
        """In that order, but for any row that was left out of `table`."""
        known, wanted = self.sheet.row_numbers, np.array([*row_numbers], np.int64)
        places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
        return places[known[places] == wanted]

    def in_file(self, places: Ints) -> Ints:
        """Their places among all the file's rows, as `rounds.items` has them."""
        return np.searchsorted(self.rounds.items.table.row_numbers, self.sheet.row_numbers[places])

    def encoded(self, rows: Ints) -> tuple[Floats, Schema]:
        return narrowed(self.table.x[rows], replace(self.table.task, names=self.names))

    @property
    def names(self) -> tuple[str, ...]:
        """Its classes in words, if those can predict them."""
        return names_of(self.table) if self.table.schema.n_classes > 1 else ()

    def labelled_by(self, round_number: int) -> Bools:
        return (self.table.y >= 0) & (self.rounds.asked_in <= round_number)

    def has_classes(self, known: Bools) -> bool:
        """Whether these rows hold two classes, and the positive one if that was named."""
        classes = tuple(self.table.schema.classes[y] for y in np.unique(self.table.y[known]))
        return len(classes) > 1 and (
            not self.positive or class_named(self.positive, classes) in classes
        )

    def labelled(self, known: Bools) -> Table:
        """The table of these rows, with a sample of the others.

        While they lack the classes that a table needs, it keeps all that have a name.
        """
        whole = self.table
        rows = np.flatnonzero(known)
        y, classes = whole.y[rows], whole.schema.classes
        if not self.names or self.has_classes(known):
            y, classes = used_classes(y, classes, [])
        wanted = self.positive and class_named(self.positive, classes)
        asked = self.rounds.asked_in[rows] > 0
        weights = np.where(self.rounds.at_random[rows], 1.0, CHOSEN_WEIGHT)
        weights[~asked] = min(1, OWN_WEIGHT / max(1, (~asked).sum()))
        weights[self.rounds.searched[rows]] = 0
        order = shuffled(len(known))
        others = order[~known[order]][:SAMPLE]
        x, schema = narrowed(whole.x[np.append(rows, others)], whole.schema)
        assert whole.row_numbers is not None
        return replace(
            whole,
            x=x[: len(rows)],
            y=y,
            schema=Schema(schema.columns, classes),
            positive=positive_class(y, classes, wanted, weights),
            groups=None if whole.groups is None else whole.groups[rows],
            times=None if whole.times is None else whole.times[rows],
            row_numbers=whole.row_numbers[rows],
            others=x[len(rows) :] if len(others) else None,
            all_rows=len(known),
            picked=np.select(
                [~asked, self.rounds.at_random[rows], self.rounds.searched[rows]],
                [OWN, RANDOM, SEARCHED],
                CHOSEN,
            ),
        )


def _for_its_columns(spec: DatasetSpec, sheet: Sheet, target: str) -> DatasetSpec:
    """A column that the job remembers a key for may have left the table since."""
    job, cycles = remembered(spec.labels), {cycle_name(n, c) for n in sheet.columns for c in CYCLES}
    lists: dict[str, Any] = {
        key: [
            name
            for name in getattr(spec, key)
            if sheet.alike(name) or name in cycles or name not in job.get(key, ())
        ]
        for key in ("drop", "nominal", "numeric", "text")
    }
    return replace(spec, target=target, **lists)


@lru_cache(maxsize=1)
def shuffled(rows: int) -> Ints:
    return np.random.default_rng(0).permutation(rows)
