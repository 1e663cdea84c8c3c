"""Each column's Shapley value, from orders of the columns (Štrumbelj and Kononenko 2014).

A stand-in row turns into the row one column at a time, and each column is credited with the change
that it brings. Each order is also taken backwards, which is exact if columns act alone or in pairs.
"""

from collections.abc import Callable

import numpy as np

from fewfit.arrays import Floats, Ints

Predict = Callable[[Floats], Floats]  # from rows to their probabilities
# Without this, a tree's step from 0 to 1% would outweigh one from 10% to 90%.
SMOOTHING = 0.005
CELLS_AT_ONCE, MOST_ROWS_AT_ONCE = 2_000_000, 1_000


def log_odds(probabilities: Floats, classes: Ints) -> Floats:
    """Of each row's own class."""
    own = probabilities[np.arange(len(classes)), classes]
    return np.log((own + SMOOTHING) / (1 - own + SMOOTHING))


def rows_at_once(stand_ins: Floats) -> int:
    return min(max(1, CELLS_AT_ONCE // stand_ins.shape[1] ** 2), MOST_ROWS_AT_ONCE)


def shapley_values(predict: Predict, x: Floats, classes: Ints, stand_ins: Floats) -> Floats:
    """[row, column], in log-odds of each row's class. The orders are the same for every row."""
    count, width = stand_ins.shape
    random = np.random.default_rng(0)
    forwards = random.permuted(np.tile(np.arange(width), (count, 1)), axis=1)
    turns, stand_ins = np.vstack([forwards, width - 1 - forwards]), np.vstack([stand_ins] * 2)
    of_stand_ins, of_rows = predict(stand_ins), log_odds(predict(x), classes)
    values = np.zeros(x.shape)
    for start, turn, said in zip(stand_ins, turns, of_stand_ins, strict=True):
        order = np.argsort(turn)
        # A cell that is the same in both changes nothing, and needs no prediction.
        differs = ((x != start) & ~(np.isnan(x) & np.isnan(start)))[:, order]
        rows, steps = np.nonzero(differs)
        is_first, is_last = np.diff(rows, prepend=-1) > 0, np.diff(rows, append=len(x)) > 0
        after, asked = of_rows[rows], rows[~is_last]
        if len(asked):
            mixed = np.where(turn <= steps[~is_last, None], x[asked], start)
            after[~is_last] = log_odds(predict(mixed), classes[asked])
        at_start = log_odds(np.broadcast_to(said, (len(x), len(said))), classes)
        values[rows, order[steps]] += after - np.where(is_first, at_start[rows], np.roll(after, 1))
    return values / len(turns)
