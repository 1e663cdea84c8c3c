"""A frame of a few plain rows, cell by cell: pandas costs far more for each column than that."""

import math

import numpy as np
import pandas as pd

from fewfit.arrays import Floats
from fewfit.datasets.formats.frame import as_text
from fewfit.schema import Column

MOST_ROWS = 16


def encode_few(frame: pd.DataFrame, columns: tuple[Column, ...]) -> Floats | None:
    """What `encode_frame` gives for these columns in this order; None if any cell needs thought."""
    if not 0 < len(frame) <= MOST_ROWS or any(column.texts for column in columns):
        return None
    try:
        rows = frame.to_numpy(dtype=object).tolist()
        return np.array([list(map(_encoded, row, columns)) for row in rows], dtype=np.float64)
    except (ValueError, OverflowError):
        return None


def _encoded(cell: object, column: Column) -> float:
    if cell is None or cell is pd.NA or (isinstance(cell, float) and math.isnan(cell)):
        return math.nan
    if column.values is not None and isinstance(cell, str | int):
        return column.values.index(as_text(cell))
    if column.values is None and isinstance(cell, int | float) and math.isfinite(cell):
        return cell
    raise ValueError
