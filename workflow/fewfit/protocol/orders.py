"""The orders in which a prequential study meets a table's rows, and the windows that it scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.specs import Protocol

FULLY_POOLED = 16  # a longer window pools fewer orders than `repeats`, in proportion
MOST_ORDERS = 2_000  # of one fold
MOST_PERIODS, SHORTEST_PERIOD = 40, 50  # of the view along time; the second in rows
_ORDERS = 3  # a random stream beside those of splits.py


class Window(NamedTuple):
    """The rows that are predicted with `size` labels or more, until the next window."""

    size: int
    start: int  # positions in an order
    stop: int


@dataclass(frozen=True)
class Orders:
    table: Table
    protocol: Protocol

    @property
    def is_timed(self) -> bool:
        return self.table.times is not None

    @property
    def folds(self) -> int:
        return 1 if self.is_timed else self.protocol.folds

    def order(self, fold: int, turn: int) -> Ints:
        """Of a group it has only the first row, so that none is predicted from its own kin."""
        table = self.table
        if table.times is not None:
            rows = np.argsort(table.times, kind="stable")
        else:
            random = np.random.default_rng([self.protocol.seed, _ORDERS, fold, turn])
            rows = random.permutation(len(table.y))
        if table.groups is None:
            return rows
        return rows[np.sort(np.unique(table.groups[rows], return_index=True)[1])]

    @cached_property
    def length(self) -> int:
        return len(self.order(0, 0))

    @cached_property
    def windows(self) -> list[Window]:
        protocol, delay = self.protocol, self.protocol.delay
        room, most = self.length - delay, protocol.max_size or self.length
        units = f"{self.length:,} {'rows' if self.table.groups is None else 'groups'}"
        units += f", of which protocol.delay keeps {delay:,} labels back" * bool(delay)
        if isinstance(protocol.sizes, list):
            sizes = [size for size in protocol.sizes if size <= (protocol.max_size or size)]
            if sizes[-1] + 2 > room:
                raise InputError(f"protocol.sizes asks for {sizes[-1]:,}, but there are {units}.")
            end = min(2 * sizes[-1], room)
        else:
            # What is left for a last window of under half its length joins the one before.
            powers = (2**exponent for exponent in range(1, max(room, 0).bit_length()))
            fitting = [size for size in powers if size + max(size // 2, 2) <= room]
            if not (sizes := [size for size in fitting if size <= most]):
                raise InputError(f"there are {units}. That leaves too few to predict.")
            end = room if sizes == fitting else 2 * sizes[-1]
        pairs = zip(sizes, [*sizes[1:], end], strict=True)
        return [Window(size, size + delay, stop + delay) for size, stop in pairs]

    @cached_property
    def pooled(self) -> list[int]:
        """How many orders of a fold each window pools: enough for two classes in every fold."""
        if self.is_timed:
            if not any(map(_is_mixed, self._labels(0, 0))):
                raise InputError("in the order of time, no window of rows holds two classes.")
            return [1] * len(self.windows)
        repeats = self.protocol.repeats
        usual = [min(repeats, -(-repeats * FULLY_POOLED // each.size)) for each in self.windows]
        needed = np.max([self._needed(fold) for fold in range(self.folds)], axis=0)
        return np.maximum(usual, needed).tolist()

    @cached_property
    def periods(self) -> list[int]:
        """The positions that divide the scored rows into periods, if the rows have times."""
        first, end = self.windows[0].start, self.windows[-1].stop
        count = np.clip((end - first) // SHORTEST_PERIOD, 1, MOST_PERIODS) * self.is_timed
        return np.linspace(first, end, count + 1).round().astype(int).tolist()

    def tests(self) -> list[Ints]:
        """The rows that each fold's first order scores, if every window can be scored."""
        self.pooled  # noqa: B018, for its errors
        scored = slice(self.windows[0].start, self.windows[-1].stop)
        return [self.order(fold, 0)[scored] for fold in range(self.folds)]

    def describe(self) -> dict[str, Any]:
        """For the run's record."""
        times = self.table.times
        return {
            "length": self.length,
            "rows": [each.stop - each.start for each in self.windows],
            "pooled": self.pooled,
            "tied": 0 if times is None else len(times) - len(np.unique(times)),
        }

    def _labels(self, fold: int, turn: int) -> list[Ints]:
        rows = self.order(fold, turn)
        return [self.table.y[rows[each.start : each.stop]] for each in self.windows]

    def _needed(self, fold: int) -> Ints:
        firsts = [labels[0] for labels in self._labels(fold, 0)]
        needed = np.zeros(len(firsts), dtype=np.int64)
        for turn in range(MOST_ORDERS):
            pairs = zip(self._labels(fold, turn), firsts, strict=True)
            needed[(needed == 0) & [(labels != first).any() for labels, first in pairs]] = turn + 1
            if needed.all():
                return needed
        size = self.windows[np.flatnonzero(needed == 0)[-1]].size
        raise InputError(
            f"all but one class are too rare to turn up after {size} labels. Let protocol.sizes "
            "start further up."
        )


def _is_mixed(labels: Ints) -> bool:
    return bool((labels != labels[0]).any())
