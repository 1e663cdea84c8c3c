"""How many rows of a rare class are still unfound, from where the finds fell in the reading.

Time runs so that random reading would find each row at a rate of 1. Some of the sought rows give
the ranking nothing to go by, and are found at just that rate. The others are found sooner, each at
a further rate of its own from a gamma distribution, as in Littlewood's (1981) model of the faults
left in a program. The finds weigh a grid of such searches. See docs/method/finding.md.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
import scipy  # which loads scipy.special at its first use

from fewfit.arrays import Floats, Ints

# Half of the 5% risk is spent at a look. The other half allows for looking again and again.
TAIL = 0.025
LEARNING = 0.25  # of the finds: the ranking was still learning, so they say little of its end
MOST_FINDS = 200  # evenly spaced ones stand for any more
STEPS = 48  # of the reading to come, at which a forecast looks

_AXES = np.meshgrid(np.arange(-6, 5.0), np.arange(-8, 2.1, 0.7), np.arange(-1.2, 2.1, 0.8))
_GRID = _AXES[0].shape  # [time, odds, shape]
_ODDS, _TIME, _SHAPE = (each.ravel() for each in _AXES)
HIDDEN, SHAPE, SCALE = 1 / (1 + np.exp(-_ODDS)), np.exp(_SHAPE), np.exp(_TIME + _SHAPE)
# Beforehand: one search in five is no better than random. In the others about 2% of the rows are
# hidden from the ranking, or in 19 searches of 20 between 0.1% and 26%.
_OF_HIDDEN = np.exp(-0.5 * ((_ODDS + 4) / 1.5) ** 2) / (1.5 * np.sqrt(2 * np.pi))
PRIOR = np.log(0.8 * _OF_HIDDEN + 0.2 * (_ODDS.max() == _ODDS)) - 0.5 * ((_SHAPE - 1) / 0.8) ** 2


class Range(NamedTuple):
    middle: int
    low: int
    high: int


class Unfound:
    """`finds` are the places of the sought rows, from 0, among the first `read` of `rows`."""

    def __init__(self, finds: Ints, read: int, rows: int) -> None:
        self._finds, self._read, self._rows = finds, read, rows
        early = int(np.ceil(LEARNING * len(finds)))
        self._start = int(finds[early - 1]) + 1 if early else 0
        later = self._later = finds[early:]
        some = later[
            np.linspace(0, len(later) - 1, min(len(later), MOST_FINDS)).round().astype(int)
        ]
        times = self._time(some + 0.5)[:, None, None, None]
        # A rate does not depend on the hidden share, so it is worked out for one of those.
        scale, shape = (each.reshape(_GRID)[:, :1] for each in (SCALE, SHAPE))
        rates = (1 + times / scale) ** -shape * (1 + shape / (scale + times))
        likely = (1 - HIDDEN).reshape(_GRID) * rates
        likely += HIDDEN.reshape(_GRID)
        fit = np.log(likely, out=likely).sum(axis=0).ravel() * len(later) / max(len(some), 1)
        found = np.maximum(1 - self._missed(read, slice(None)), 1e-9)
        weights = PRIOR + fit - len(later) * np.log(found)
        self._likely = weights > weights.max() - 14
        self._weights = np.exp(weights[self._likely] - weights.max())
        self._found = found[self._likely]  # the share of the sought rows, in each search

    @property
    def count(self) -> Range:
        """The median, and the 95% interval."""
        counts = range(self._rows - self._read)
        return Range(*(bisect_left(counts, p, key=self._at_most) for p in (0.5, TAIL, 1 - TAIL)))

    def assures(self, recall: float, known: int = 0, skipped: int = 0) -> bool:
        """`known` rows were found in other ways, and the `skipped` ones count as missed."""
        found = len(self._finds) + known
        spare = int(found / recall - found + 1e-9) - skipped
        if self._read == self._rows:
            return spare >= 0
        return found > 0 and spare >= 0 and self._at_most(spare) >= 1 - TAIL

    def costs(self, recalls: list[float], known: int = 0) -> list[Range]:
        """The rows to read until each is assured, if few, some or many are left to find."""
        by_count = np.array([self._costs_if(left, recalls, known) for left in self.count])
        return [Range(int(own[0]), int(own.min()), int(own.max())) for own in by_count.T]

    def _costs_if(self, left: int, recalls: list[float], known: int) -> list[int]:
        read, unread = self._read, self._rows - self._read
        # Small steps at both ends, where a few rows change the most.
        steps = np.unique(np.ceil(unread * np.sin(np.linspace(0, np.pi / 2, STEPS)) ** 2))
        likely = scipy.special.xlog1py(left, -self._found)
        likely += np.log(self._weights) + (len(self._later) + 1) * np.log(self._found)
        weights = np.exp(likely - likely.max()) / np.maximum(1 - self._found, 1e-12)
        missed = self._missed(read + steps[:, None], self._likely) @ weights
        due = 1 - missed / max(missed[0], 1e-300)
        coming = read + np.interp((np.arange(left) + 0.5) / max(left, 1), due, steps).astype(int)
        turn = np.arange(left)  # no two may have one place
        coming = np.maximum.accumulate(coming - turn).clip(max=self._rows - left) + turn
        finds, costs = np.append(self._finds, coming), dict[float, int]()
        for step in steps.astype(int).tolist():
            then = Unfound(finds[finds < read + step], read + step, self._rows)
            costs |= {r: step for r in recalls if r not in costs and then.assures(r, known)}
            if len(costs) == len(recalls):
                break
        return [costs[each] for each in recalls]

    def _at_most(self, count: int) -> float:
        """In each search the count is negative binomial. No more can be left than are unread."""
        ends = np.array([[count + 1], [self._rows - self._read + 1]])
        some, all = scipy.special.betainc(len(self._later) + 1, ends, self._found) @ self._weights
        return float(some / all) if all else 0.0

    def _missed(self, read: Floats | int, searches: np.ndarray | slice) -> Floats:
        time, hidden = self._time(read), HIDDEN[searches]
        return np.exp(-time) * (
            hidden + (1 - hidden) * (1 + time / SCALE[searches]) ** -SHAPE[searches]
        )

    def _time(self, read: Floats | int) -> Floats:
        unread = (self._rows - read) / max(self._rows - self._start, 1)
        return -np.log(np.maximum(unread, 1e-12))
