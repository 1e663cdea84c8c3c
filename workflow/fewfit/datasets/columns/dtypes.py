"""Numbers, dates and durations that pandas has already typed."""

from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api import types

from fewfit.arrays import Floats

MOMENTS = ("datetime64", "datetime", "date", "period", "timedelta64", "timedelta")
DAY = pd.Timedelta(days=1).as_unit("s")


def is_quantity(cells: pd.Series) -> bool:
    if types.is_bool_dtype(cells.dtype) or isinstance(cells.dtype, pd.CategoricalDtype):
        return False
    if types.is_numeric_dtype(cells.dtype):
        return True
    return types.infer_dtype(cells) in MOMENTS or _holds_decimals(cells)


def _holds_decimals(cells: pd.Series) -> bool:
    """pandas has no dtype for Decimal, in which databases hand over their exact numbers."""
    if cells.dtype != object:
        return False
    kinds = set(map(type, cells.dropna()))
    return Decimal in kinds and all(issubclass(kind, Decimal | Real) for kind in kinds)


def quantities(cells: pd.Series) -> Floats:
    """Numbers as they are, dates as days since 1970, and durations as days."""
    if types.is_complex_dtype(cells.dtype):
        raise ValueError("Complex data not supported")
    kind = types.infer_dtype(cells)
    if kind not in MOMENTS:
        return pd.to_numeric(cells).to_numpy(dtype=np.float64, na_value=np.nan)
    if kind == "period":
        cells = pd.Series(pd.PeriodIndex(cells).to_timestamp())
    if kind.startswith("timedelta"):
        spans = pd.to_timedelta(cells)
    else:
        # Left to itself, pandas 2 counts nanoseconds, which reach only from 1677 to 2262.
        cells = cells.astype("datetime64[us, UTC]") if cells.dtype == object else cells
        spans = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return (spans / DAY).to_numpy(dtype=np.float64, na_value=np.nan)
