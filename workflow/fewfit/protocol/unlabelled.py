"""Splits whose learner sees the rest of its training fold without labels, and never a test row."""

from dataclasses import dataclass

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.informed import Informed
from fewfit.datasets.table import Table
from fewfit.protocol.splits import Split, Splits, shuffled, training_rows
from fewfit.specs import Protocol

MOST_ROWS = 2_000


@dataclass(frozen=True)
class WithUnlabelled(Splits):
    drawn: Splits
    pools: list[Ints]

    def draw(self, split: Split) -> Ints:
        return self.drawn.draw(split)

    def table_for(self, table: Table, split: Split) -> Table:
        pool = shuffled(self.pools[split.fold], self.protocol, split.fold, split.repeat)
        rest = pool[~np.isin(pool, self.draw(split))][:MOST_ROWS]
        # In a timed table too: these rows come before the test rows.
        return Informed.of(table, unlabelled=table.x[rest], times=None)


def with_unlabelled(table: Table, splits: Splits, protocol: Protocol) -> Splits:
    folds = splits.sizes, splits.tests, splits.shuffles, splits.train_counts
    return WithUnlabelled(*folds, protocol, splits, training_rows(table, protocol))
