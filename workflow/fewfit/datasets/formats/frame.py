"""A DataFrame as a sheet, so that it is read as the same table in a Parquet file would be."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fewfit.datasets.formats.parquet import FROM_ZERO, is_usable, sheet_of_arrow
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.sheet import Sheet

Record = Mapping[Any, Any]  # one row, by the names of its columns


def sheet_of_frame(frame: pd.DataFrame) -> Sheet:
    """Its rows are numbered from 0, as `frame.iloc` takes them."""
    table = arrow_of_frame(frame)
    return sheet_of_arrow(table, table.schema, [])


def sheet_of_record(record: Record) -> Sheet:
    """The same as of a frame with this one row, which takes far longer to make."""
    cells = [cell.item() if isinstance(cell, np.number) else cell for cell in record.values()]
    columns = [pa.array([c]) if _is_plain(c) else _column(pd.Series([c])) for c in cells]
    table = _table(columns, record)
    return sheet_of_arrow(table, table.schema, [])


def arrow_of_frame(frame: pd.DataFrame) -> pa.Table:
    limits.check_shape(*frame.shape)
    return _table([_column(cells) for _, cells in frame.items()], frame.columns)


def _table(columns: list[pa.Array], names: Iterable[object]) -> pa.Table:
    texts = [valid_text(str(name)) for name in names]
    return pa.Table.from_arrays(columns, names=texts, metadata={FROM_ZERO: b""})


def _is_plain(cell: object) -> bool:
    if type(cell) is str:
        return cell.isascii()
    return isinstance(cell, int | float) and abs(cell) < 2**63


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
