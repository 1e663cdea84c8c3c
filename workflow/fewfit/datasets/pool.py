"""A table that is being labelled: all its rows, and what its rounds say of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fewfit.arrays import Bools, Ints
from fewfit.datasets.classes import positive_class, used_classes
from fewfit.datasets.columns.roles import class_named
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.rounds.merge import Rounds, with_rounds
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.schema import Schema
from fewfit.specs import DatasetSpec

SAMPLE = 4_000  # unlabelled rows that stand for all of them
# Chosen rows hold the classes about evenly, so they say little of which is the rarer.
CHOSEN_WEIGHT = 0.1


@dataclass(frozen=True)
class Pool:
    sheet: Sheet  # with the labels of the rounds
    table: Table  # every row; `y` is -1 where there is no label, and there may be no class yet
    rounds: Rounds  # for the rows of `table`
    positive: str | None

    @classmethod
    def of(cls, sheet: Sheet, spec: DatasetSpec) -> "Pool":
        sheet, target, rounds = with_rounds(sheet, spec)
        # Twenty labelled rows could not show what a column holds, so all the rows do.
        table = typed_table(sheet, replace(spec, target=target), unlabelled_too=True)
        kept = np.isin(sheet.row_numbers, table.row_numbers)  # type: ignore[arg-type]
        rounds = rounds._replace(asked_in=rounds.asked_in[kept], at_random=rounds.at_random[kept])
        return cls(sheet.keep(kept), table, rounds, spec.positive)

    def labelled_by(self, round_number: int) -> Bools:
        return (self.table.y >= 0) & (self.rounds.asked_in <= round_number)

    def labelled(self, known: Bools) -> Table:
        """The table of these rows, with a sample of the others."""
        whole = self.table
        rows = np.flatnonzero(known)
        y, classes = used_classes(whole.y[rows], whole.schema.classes, [])
        wanted = self.positive and class_named(self.positive, classes)
        weights = np.where(self.rounds.at_random[rows], 1, CHOSEN_WEIGHT)
        others = self._shuffled[~known[self._shuffled]]
        assert whole.row_numbers is not None
        return replace(
            whole,
            x=whole.x[rows],
            y=y,
            schema=Schema(whole.schema.columns, classes),
            positive=positive_class(y, classes, wanted, weights),
            groups=None if whole.groups is None else whole.groups[rows],
            times=None if whole.times is None else whole.times[rows],
            row_numbers=whole.row_numbers[rows],
            others=whole.x[others[:SAMPLE]] if len(others) else None,
            all_rows=len(known),
        )

    @cached_property
    def _shuffled(self) -> Ints:
        return np.random.default_rng(0).permutation(len(self.table.y))
