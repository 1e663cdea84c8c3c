"""Parquet files, whose columns declare their types."""

from contextlib import suppress
from pathlib import Path
from textwrap import shorten

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import types

from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Declared
from fewfit.datasets.sheets.quoting import listed, printable
from fewfit.datasets.sheets.sheet import Sheet, column_names
from fewfit.errors import InputError

FROM_ZERO = b"fewfit.frame"  # marks a DataFrame's table, whose rows are numbered from 0
TEXTS = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
TICKS_IN_A_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def read_parquet(path: Path, notes: list[str]) -> Sheet:
    try:
        return sheet_of_arrow(*_checked_table(path), notes)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"it cannot be read as Parquet ({_in_short(error)}).") from None


def _checked_table(path: Path) -> tuple[pa.Table, pa.Schema]:
    """The usable columns, and the schema of all."""
    with path.open("rb") as file:
        metadata = pq.read_metadata(file)
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        schema = metadata.schema.to_arrow_schema()
        names = list(dict.fromkeys(field.name for field in schema if is_usable(field.type)))
        # Read as dictionaries, a long text that fills every row takes its room only once.
        plain = [*{*names} - {field.name for field in schema if _is_list(field.type)}]
        reader = pq.ParquetFile(file, read_dictionary=plain, page_checksum_verification=True)
        table = reader.read(names, use_threads=False)
    # Arrow trusts what it has read: a false place in a dictionary, or false UTF-8, would crash it.
    table.validate(full=True)
    if names and table.num_rows != metadata.num_rows:
        raise pa.ArrowInvalid(f"it has {table.num_rows:,} rows, but says {metadata.num_rows:,}")
    return table, schema


def sheet_of_arrow(table: pa.Table, schema: pa.Schema, notes: list[str]) -> Sheet:
    usable = [field for field in schema if is_usable(field.type)]
    if len(usable) < len(schema):
        others = listed([field.name for field in schema if not is_usable(field.type)])
        notes.append(f"Left out the columns that hold no plain numbers, dates or text: {others}.")
    if not table.num_rows:
        raise InputError("it has no rows.")
    categories = {field.name for field in usable if types.is_dictionary(field.type)}
    categories |= _categories_of_pandas(schema)
    columns, declared = {}, {}
    for name, stored, column in zip(
        column_names(table.column_names, notes), table.column_names, table.columns, strict=True
    ):
        columns[name], declared[name] = _typed_column(column, stored in categories)
    first = int(FROM_ZERO not in (schema.metadata or {}))
    return Sheet(columns, first + np.arange(table.num_rows), declared, notes)


def _categories_of_pandas(schema: pa.Schema) -> set[str]:
    """Categories that are not text are stored as plain values, and only pandas's record tells."""
    try:
        recorded = (schema.pandas_metadata or {}).get("columns", [])
        return {
            each.get("field_name", each.get("name"))
            for each in recorded
            if each["pandas_type"] == "categorical"
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise pa.ArrowInvalid("the record that pandas keeps of its columns is damaged") from None


def _in_short(error: Exception) -> str:
    """Arrow's messages may run over lines, and quote any bytes of the file."""
    if isinstance(error, UnicodeDecodeError):
        return "a name in it is not UTF-8"
    return shorten(printable(str(error)), 200).rstrip(".")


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
        return _clock_times(column), "date"
    if _is_list(kind):
        return pc.binary_join(column.cast(pa.list_(pa.string())), "|"), None
    if types.is_temporal(kind):
        return column, "date"
    if types.is_floating(kind):
        return column.cast(pa.float64()), "numeric"
    if types.is_integer(kind) or types.is_decimal(kind):
        return column, "numeric"
    return (column if types.is_dictionary(kind) else column.cast(pa.string())), None


def _clock_times(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """As the clocks of its zone show them, with the offset. In UTC if the zone is unknown."""
    if (column.type.tz or "").startswith(("+", "-")):  # which an older pyarrow takes for unknown
        return pa.chunked_array([pa.array(column.to_pandas().astype("string"), pa.string())])
    if column.type.tz not in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.string())
    return column.cast(pa.timestamp(column.type.unit))


def _is_list(kind: pa.DataType) -> bool:
    """Of texts, such as tags."""
    return (types.is_list(kind) or types.is_large_list(kind)) and kind.value_type in TEXTS


def is_usable(kind: pa.DataType) -> bool:
    if types.is_dictionary(kind):
        kind = kind.value_type
    return kind in TEXTS or _is_list(kind) or types.is_primitive(kind) or types.is_decimal(kind)
