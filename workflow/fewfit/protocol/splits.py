"""Every fold, size and repeat of a study on one data set."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.protocol.resampling import interleave_classes, resample
from fewfit.specs import Protocol, to_json

SMALLEST_DRAW = 2
# Separate random streams, so that no setting disturbs another's numbers.
_FOLDS, _TEST_SAMPLE, _DRAWS = range(3)


class Split(NamedTuple):
    fold: int
    size: int
    repeat: int


@dataclass(frozen=True)
class Splits:
    sizes: list[int]
    tests: list[Ints]  # each fold's test rows
    shuffles: Any  # [fold, repeat, position]: a draw of size s is the first s rows
    train_counts: Ints  # [fold, class]: the rows that the draws come from
    protocol: Protocol  # as it was used for this table
    notes: list[str] = field(default_factory=list, kw_only=True)  # on why it is not the study's

    def __iter__(self) -> Iterator[Split]:
        folds, repeats, _ = self.shuffles.shape
        for fold in range(folds):
            for size in self.sizes:
                for repeat in range(repeats):
                    yield Split(fold, size, repeat)

    def draw(self, split: Split) -> Ints:
        return self.shuffles[split.fold, split.repeat, : split.size]

    def table_for(self, table: Table, split: Split) -> Table:
        """As the learner of this split may know it."""
        return table

    def save(self, path: str | Path) -> None:
        with atomic(path) as temporary, temporary.open("wb") as file:
            np.savez(
                file,
                sizes=self.sizes,
                tests=np.concatenate(self.tests),
                test_ends=np.cumsum([len(test) for test in self.tests]),
                shuffles=self.shuffles,
                train_counts=self.train_counts,
                header=to_json([self.protocol, self.notes]),
            )

    @classmethod
    def load(cls, path: str | Path) -> "Splits":
        with np.load(path) as stored:
            tests = np.split(stored["tests"], stored["test_ends"][:-1])
            arrays = stored["shuffles"], stored["train_counts"]
            protocol, notes = json.loads(str(stored["header"]))
            return cls(stored["sizes"].tolist(), tests, *arrays, Protocol(**protocol), notes=notes)


def fit_seed(study_seed: int, split: Split) -> int:
    """The seed of one task, from its identity alone."""
    identity = f"{study_seed} {split.fold} {split.size} {split.repeat}".encode()
    return int.from_bytes(blake2b(identity, digest_size=4).digest()) >> 1


def make_splits(table: Table, protocol: Protocol) -> Splits:
    """The splits of a table. An `InputError` gives the cause, and the caller adds the place."""
    if protocol.is_prequential:
        return _of_orders(table, protocol)
    y, n_classes = table.y, table.schema.n_classes
    tests, trains = resample(table, protocol, _stream(protocol, _FOLDS))
    train_counts = np.array([np.bincount(y[train], minlength=n_classes) for train in trains()])
    sizes = training_sizes(int(train_counts.sum(axis=1).min()), protocol)

    shuffles = np.empty((len(tests), protocol.repeats, sizes[-1]), dtype=np.int32)
    for fold, train in enumerate(trains()):
        for repeat in range(protocol.repeats):
            rows = shuffled(train, protocol, fold, repeat)
            if protocol.draws == "stratified":
                rows = interleave_classes(rows, y)
            shuffles[fold, repeat] = rows[: sizes[-1]]

    if protocol.max_test is not None:
        mixed = (_stream(protocol, _TEST_SAMPLE, f).permutation(t) for f, t in enumerate(tests))
        tests = [np.sort(interleave_classes(test, y)[: protocol.max_test]) for test in mixed]
    return Splits(sizes, tests, shuffles, train_counts, protocol)


def _of_orders(table: Table, protocol: Protocol) -> Splits:
    """A split is a window of a fold, and nothing is drawn."""
    from fewfit.protocol.orders import Orders  # here, to be in no other fingerprint

    orders = Orders(table, protocol)
    nothing = np.empty((orders.folds, 1, 0), dtype=np.int32)
    counts = np.tile(np.bincount(table.y), (orders.folds, 1))
    return Splits([each.size for each in orders.windows], orders.tests(), nothing, counts, protocol)


def training_rows(table: Table, protocol: Protocol) -> list[Ints]:
    """The rows that each fold's draws come from."""
    return list(resample(table, protocol, _stream(protocol, _FOLDS))[1]())


def shuffled(train: Ints, protocol: Protocol, fold: int, repeat: int) -> Ints:
    return _stream(protocol, _DRAWS, fold, repeat).permutation(train)


def _stream(protocol: Protocol, *identity: int) -> np.random.Generator:
    return np.random.default_rng([protocol.seed, *identity])


def training_sizes(full: int, protocol: Protocol) -> list[int]:
    """The sizes of the draws, where the smallest training fold has `full` rows."""
    limit = min(full, protocol.max_size or full)
    if isinstance(protocol.sizes, list):
        sizes = sorted(size for size in set(protocol.sizes) if size <= (protocol.max_size or size))
        if sizes and sizes[-1] > full:
            raise InputError(
                f"protocol.sizes asks for {sizes[-1]} rows, but the smallest training fold has "
                f"{full}. Use sizes up to {full}."
            )
    else:
        powers = (2**exponent for exponent in range(1, limit.bit_length()))
        sizes = [size for size in powers if size < full]
        if protocol.sizes == "powers+full" and limit >= SMALLEST_DRAW and limit not in sizes:
            sizes.append(limit)
    if not sizes:
        raise InputError(f"the smallest training fold has {full} rows, too few to draw from.")
    return sizes
