"""Learning curves with their bands."""

import numpy as np
import pandas as pd

from fewfit.analysis.grid import Grid, grids
from fewfit.analysis.store import Record
from fewfit.analysis.uncertainty import band
from fewfit.arrays import Floats, Ints


def learning_curves(scores: pd.DataFrame, record: Record) -> pd.DataFrame:
    """The rows of curves.csv."""
    return pd.concat(map(curve_table, grids(scores, record)), ignore_index=True)


def curve_table(grid: Grid) -> pd.DataFrame:
    return grid.frame(mean=grid.means, std=grid.spread, **band(grid)._asdict())


def lasting_crossing(sizes: Ints, shortfalls: Floats) -> int | None:
    """The size from which no shortfall is left, interpolated on the log axis."""
    short = np.flatnonzero(shortfalls.round(12) > 0)
    if len(short) == 0:
        return int(sizes[0])
    last = short[-1]
    if last == len(sizes) - 1:
        return None
    share = shortfalls[last] / (shortfalls[last] - shortfalls[last + 1])
    return int(np.ceil(round(sizes[last] * (sizes[last + 1] / sizes[last]) ** share, 6)))
