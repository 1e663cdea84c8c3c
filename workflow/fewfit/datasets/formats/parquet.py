"""Parquet files, whose columns declare their types."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import types

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Declared
from fewfit.datasets.sheets.quoting import listed
from fewfit.datasets.sheets.sheet import Sheet, column_names
from fewfit.errors import InputError

TICKS_IN_A_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def read_parquet(path: Path, notes: list[str]) -> Sheet:
    try:
        with path.open("rb") as file:
            metadata = pq.read_metadata(file)
            limits.check_shape(metadata.num_rows, metadata.num_columns)
            groups = map(metadata.row_group, range(metadata.num_row_groups))
            limits.check_bytes(sum(group.total_byte_size for group in groups))
            schema = metadata.schema.to_arrow_schema()
            usable = [field for field in schema if _is_usable(field.type)]
            # Read as dictionaries, a long text that fills every row takes its room only once.
            names = list(dict.fromkeys(field.name for field in usable))
            table = pq.ParquetFile(file, read_dictionary=names).read(names, use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it cannot be read as Parquet ({str(error).strip()}).") from None
    if len(usable) < len(schema):
        others = listed([field.name for field in schema if not _is_usable(field.type)])
        notes.append(f"Left out the columns that hold no plain numbers, dates or text: {others}.")
    if not table.num_rows:
        raise InputError("it has no rows.")
    categories = {field.name for field in usable if types.is_dictionary(field.type)}
    # Categories that are not text are stored as plain values, and only pandas's record tells.
    recorded = (schema.pandas_metadata or {}).get("columns", [])
    categories |= {each["field_name"] for each in recorded if each["pandas_type"] == "categorical"}
    columns, declared = {}, {}
    for name, stored, column in zip(
        column_names(table.column_names, notes), table.column_names, table.columns, strict=True
    ):
        columns[name], declared[name] = _typed_column(column, stored in categories)
    return Sheet(columns, np.arange(1, table.num_rows + 1), declared, notes)


def _typed_column(column: pa.ChunkedArray, is_category: bool) -> tuple[pa.ChunkedArray, Declared]:
    """A column in a type whose text reads back exactly, and what its type declares."""
    kind = column.type
    if is_category and not types.is_dictionary(kind):
        values = column.unique().drop_null().sort().cast(pa.string())
        return column, tuple(values.to_pylist())
    if is_category:
        column = column.unify_dictionaries()
        values = column.chunk(0).dictionary.cast(pa.string()).drop_null()
        return column, tuple(values.to_pylist())
    if types.is_boolean(kind):
        return pc.if_else(column, "True", "False"), None
    if types.is_duration(kind):
        ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, TICKS_IN_A_DAY[kind.unit]), "numeric"
    if types.is_timestamp(kind):
        return column.cast(pa.timestamp(kind.unit)), "date"  # in UTC
    if types.is_temporal(kind):
        return column, "date"
    if types.is_floating(kind):
        return column.cast(pa.float64()), "numeric"
    if types.is_integer(kind) or types.is_decimal(kind):
        return column, "numeric"
    return (column if types.is_dictionary(kind) else column.cast(pa.string())), None


def _is_usable(kind: pa.DataType) -> bool:
    if types.is_dictionary(kind):
        kind = kind.value_type
    texts = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
    return kind in texts or types.is_primitive(kind) or types.is_decimal(kind)
