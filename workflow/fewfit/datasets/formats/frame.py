"""A DataFrame as a sheet, so that it is read as the same table in a Parquet file would be."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from fewfit.datasets.formats.parquet import is_usable, sheet_of_arrow
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.sheet import Sheet


def sheet_of_frame(frame: pd.DataFrame) -> Sheet:
    """Its rows are numbered from 0, as `frame.iloc` takes them."""
    limits.check_shape(*frame.shape)
    columns = [_column(cells) for _, cells in frame.items()]
    table = pa.table(columns, names=[valid_text(str(name)) for name in frame.columns])
    return replace(sheet_of_arrow(table, table.schema, []), row_numbers=np.arange(len(frame)))


def as_text(value: object) -> str:
    """A value's name. A gap turns a column of integers into floats, which must not rename them."""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    return str(value)


def valid_text(text: str) -> str:
    return text.encode(errors="replace").decode()


def _column(cells: pd.Series) -> pa.Array:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        names = _texts(cells.cat.categories.to_series()).dictionary_encode()
        places = names.indices.take(pa.array(cells.cat.codes, mask=cells.isna().to_numpy()))
        return pa.DictionaryArray.from_arrays(places, names.dictionary)
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    if pd.api.types.infer_dtype(cells) == "bytes":
        return _texts(cells)
    try:
        column = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):  # cells of several types
        return _texts(cells)
    if isinstance(column.type, pa.BaseExtensionType):
        return _texts(cells)
    return column if is_usable(column.type) else pa.nulls(len(cells))  # so it is left out


def _texts(cells: pd.Series) -> pa.Array:
    texts = [valid_text(as_text(cell)) for cell in cells.astype(object)]
    return pa.array(texts, pa.string(), mask=cells.isna().to_numpy())
