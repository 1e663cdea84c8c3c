"""Each column's Shapley value, from orders of the columns (Štrumbelj and Kononenko 2014).

A stand-in row turns into the row one column at a time, and each column is credited with the change
that it brings. Each order is also taken backwards, which is exact if columns act alone or in pairs.
Where only a row's leading columns are wanted, they race (Maron and Moore 1994): a column is given
no further stand-ins once its place is clear.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.learner import CELLS_AT_ONCE, ShortWay

Predict = Callable[[Floats], Floats]  # from rows to their probabilities
# Without this, a tree's step from 0 to 1% would outweigh one from 10% to 90%.
SMOOTHING = 0.005
MOST_ROWS_AT_ONCE, ROWS_BY_SHORT_WAY = 1_000, 300
FOR_ALL = 2  # stand-ins that every column gets
MARGIN = 2.3  # standard errors, on either side of each value
# Until its own spread shows, a column's credits are expected to vary by this share of their size.
USUAL_SPREAD = 0.25


def log_odds(probabilities: Floats, classes: Ints) -> Floats:
    """Of each row's own class."""
    return _logit(probabilities[np.arange(len(classes)), classes])


def _logit(chances: Floats) -> Floats:
    return np.log((chances + SMOOTHING) / (1 - chances + SMOOTHING))


class Shapley:
    """The orders are the same for every row, and no row's values depend on another row."""

    def __init__(self, predict: Predict, stand_ins: Floats, short_way: ShortWay | None = None):
        self.predict, self.stand_ins, self.short_way = predict, stand_ins, short_way
        count, width = stand_ins.shape
        self.turns = np.random.default_rng(0).permuted(
            np.tile(np.arange(width), (count, 1)), axis=1
        )
        self.of_stand_ins = _logit(predict(stand_ins))
        least = ROWS_BY_SHORT_WAY if short_way else 1
        self.rows_at_once = min(max(least, CELLS_AT_ONCE // width**2), MOST_ROWS_AT_ONCE)

    def values(self, x: Floats, classes: Ints, leading: int | None = None) -> Floats:
        """[row, column], in log-odds of each row's class. With `leading`, they are only as exact as
        it takes to put that many in order, and to tell their signs.
        """
        of_rows, racing = log_odds(self.predict(x), classes), np.ones(x.shape, bool)
        sums, squares, counts = np.zeros((3, *x.shape))
        sizes = self._own_pushes.var(axis=0)[classes]
        for each, turn in enumerate(self.turns):
            credits = self._own_pushes[each, classes] * racing
            for way in turn, len(turn) - 1 - turn:
                if self.short_way and each < FOR_ALL:
                    credits += self._of_all(self.short_way, x, classes, each, way) / 2
                else:
                    credits += self._of_some(racing, x, classes, of_rows, each, way) / 2
            sums, squares, counts = sums + credits, squares + credits**2, counts + racing
            means = sums / counts
            if leading and each + 1 >= FOR_ALL:
                usual = FOR_ALL * USUAL_SPREAD**2 * (means**2 + sizes)
                variances = (squares - sums * means + usual).clip(0) / (counts - 1 + FOR_ALL)
                errors = np.sqrt(variances * (1 / counts - 1 / len(self.turns)))
                if not (racing := _in_doubt(means, MARGIN * errors, leading)).any():
                    break
        return means

    @cached_property
    def _own_pushes(self) -> Floats:
        """[stand-in, class, column]: what its cell does, against those of the other stand-ins.

        That is most of why a column's credits differ, so with it added back a few of them tell
        their mean. Over all the stand-ins it comes to 0.
        """
        count, width = self.stand_ins.shape
        places = np.arange(width)
        pushes = np.zeros((width, count, self.of_stand_ins.shape[1]))
        for ground in self.stand_ins[:FOR_ALL]:
            if self.short_way:
                changes = ((place, self.stand_ins[:, place]) for place in places[:, None])
                said = np.array([*self.short_way(np.tile(ground, (count, 1)), changes, False)])
            else:
                parts = np.array_split(places, 1 + count * width**2 // CELLS_AT_ONCE)
                mixed = (
                    np.where(at[:, None, None] == places, self.stand_ins, ground) for at in parts
                )
                said = np.vstack([self.predict(each.reshape(-1, width)) for each in mixed])
            pushes += _logit(said).reshape(pushes.shape) / FOR_ALL
        return (pushes - pushes.mean(axis=1, keepdims=True)).transpose(1, 2, 0)

    def _of_all(
        self, short_way: ShortWay, x: Floats, classes: Ints, each: int, turn: Ints
    ) -> Floats:
        """Every column's credit in one order. `turn` has each column's place in it."""
        changes = ((place, x[:, place]) for place in np.argsort(turn)[:, None])
        said = short_way(np.tile(self.stand_ins[each], (len(x), 1)), changes, True)
        path = [self.of_stand_ins[each, classes], *(log_odds(step, classes) for step in said)]
        return np.diff(path, axis=0)[turn].T

    def _of_some(
        self, wanted: Bools, x: Floats, classes: Ints, of_rows: Floats, each: int, turn: Ints
    ) -> Floats:
        """The same for the wanted columns of each row, and 0 for the others."""
        start, order = self.stand_ins[each], np.argsort(turn)
        # A cell that is the same in both changes nothing, and needs no prediction.
        rows, steps = np.nonzero(((x != start) & ~(np.isnan(x) & np.isnan(start)))[:, order])
        is_first, is_last = np.diff(rows, prepend=-1) > 0, np.diff(rows, append=len(x)) > 0
        is_wanted, after = wanted[rows, order[steps]], of_rows[rows]
        if len(asked := np.flatnonzero((is_wanted | np.roll(is_wanted, -1)) & ~is_last)):
            for part in np.array_split(asked, 1 + len(asked) * len(turn) // CELLS_AT_ONCE):
                mixed = np.where(turn <= steps[part, None], x[rows[part]], start)
                after[part] = log_odds(self.predict(mixed), classes[rows[part]])
        before = np.where(is_first, self.of_stand_ins[each, classes[rows]], np.roll(after, 1))
        credits = np.zeros(x.shape)
        credits[rows, order[steps]] = (after - before) * is_wanted
        return credits


def _in_doubt(values: Floats, margins: Floats, leading: int) -> Bools:
    """The columns that may yet change places with a leader, and the leaders that may not push."""
    order = np.argsort(-values, axis=1, kind="stable")
    values, margins = (np.take_along_axis(each, order, axis=1) for each in (values, margins))
    leads = np.arange(values.shape[1]) < leading
    lows, highs = np.where(leads, values - margins, np.inf), values + margins
    in_doubt = leads & (abs(values) < 2 * margins)
    in_doubt[:, 1:] |= highs[:, 1:] > np.minimum.accumulate(lows, axis=1)[:, :-1]
    in_doubt[:, :-1] |= lows[:, :-1] < np.maximum.accumulate(highs[:, :0:-1], axis=1)[:, ::-1]
    return np.take_along_axis(in_doubt, np.argsort(order, axis=1), axis=1)
