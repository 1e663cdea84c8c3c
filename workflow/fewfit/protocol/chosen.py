"""Draws that a query strategy chooses, batch by batch, from each fold's training rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from fewfit import stopwatch
from fewfit.arrays import Ints
from fewfit.classifiers.learner import Learner
from fewfit.datasets.table import Table
from fewfit.protocol.splits import Split, Splits, fit_seed, shuffled, training_rows
from fewfit.protocol.trajectory import follow
from fewfit.specs import ClassifierSpec, Protocol
from fewfit.strategies.build import build_strategy
from fewfit.strategies.question import UNLABELLED, Question

FIRST_BATCHES = (2, 4)


@dataclass(frozen=True)
class ChosenSplits(Splits):
    asked: Callable[[int, int], Ints]  # the rows of a fold and repeat, in the order of asking

    def draw(self, split: Split) -> Ints:
        return self.asked(split.fold, split.repeat)[: split.size]


def chosen_splits(
    spec: ClassifierSpec,
    learner: Learner,
    table: Table,
    splits: Splits,
    protocol: Protocol,
    largest: int,
) -> Splits:
    """The same folds, with draws of up to `largest` rows that are chosen when first needed."""
    pools = training_rows(table, protocol)
    ends = [end for end in batch_ends(splits.sizes) if end <= largest]

    @cache
    def asked(fold: int, repeat: int) -> Ints:
        # Never stratified: the order of the rows would give their classes away.
        pool = shuffled(pools[fold], protocol, fold, repeat)
        x, known = table.x[pool], np.full(len(pool), UNLABELLED)
        strategy = build_strategy(spec, fit_seed(protocol.seed, Split(fold, 0, repeat)))
        order: list[int] = []

        def batches() -> Iterator[Ints]:
            for end in ends:
                seed = fit_seed(protocol.seed, Split(fold, len(order), repeat))
                candidates = np.flatnonzero(known == UNLABELLED)
                question = Question(x, known.copy(), candidates, table.task, learner, seed)
                with stopwatch.time_limit(spec.timeout):
                    batch = strategy(question, end - len(order))
                yield batch

        def reveal(rows: list[int]) -> None:
            known[rows] = table.y[pool[rows]]
            order.extend(rows)

        follow(batches(), reveal)
        return pool[order]

    folds = splits.sizes, splits.tests, splits.shuffles, splits.train_counts
    return ChosenSplits(*folds, protocol, asked)


def batch_ends(sizes: list[int]) -> list[int]:
    """The counts of labels at which the strategy is asked again: 2, 4, 8, 12, 16, 24, 32, 48…"""
    steps = {each << shift for each in (8, 12) for shift in range(sizes[-1].bit_length())}
    return sorted(end for end in {*FIRST_BATCHES, *steps, *sizes} if end <= sizes[-1])
