"""Reading an entry of resources/datasets.yaml, whose quirks that file describes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from unlzw3 import unlzw

from fewfit.datasets import bundled
from fewfit.datasets.formats.delimited import split_rows
from fewfit.datasets.formats.detect import read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.sheets.sheet import Sheet, gather
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.specs import DatasetSpec


def read_entry(spec: DatasetSpec, entry: dict[str, Any], downloads: list[Path]) -> Table:
    """No column's kind is guessed: the entry states it."""
    if "bundled" in entry:
        sheet = _bundled_sheet(entry["bundled"])
    elif entry["files"][0]["path"].endswith((".arff", ".csv")):
        sheet = read_sheet(downloads[0], [])
    else:
        sheet = _plain_sheet(entry, downloads)
    names = list(sheet.columns)
    target = entry.get("target", len(names))
    spec = replace(spec, target=spec.target or (target if target in names else names[target - 1]))
    is_csv = any(file["path"].endswith(".csv") for file in entry.get("files", []))
    kinds = {
        name: "numeric" if is_csv or sheet.declared.get(name) == "numeric" else "nominal"
        for name in names
    }
    kinds |= {name: kind for kind in ("nominal", "drop") for name in entry.get(kind, [])}
    table = typed_table(replace(sheet, notes=entry.get("notes", []) + sheet.notes), spec, kinds)
    if entry.get("stream"):
        return replace(table, times=np.arange(len(table.y), dtype=np.float64))
    return table


def _bundled_sheet(function: str) -> Sheet:
    frame = getattr(bundled, function)()
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return Sheet(
        dict(zip(table.column_names, table.columns, strict=True)),
        np.arange(1, len(frame) + 1),
        dict.fromkeys(frame.select_dtypes("number"), "numeric"),
    )


def _plain_sheet(entry: dict[str, Any], downloads: list[Path]) -> Sheet:
    """Files with no header, whose columns are named by their positions."""
    separator = " " if entry.get("separator") == "spaces" else ","
    lines: list[str] = []
    for file, path in zip(entry["files"], downloads, strict=True):
        if file.get("beside"):
            lines = [*map(separator.join, zip(lines, _lines(file, path), strict=True))]
        else:
            lines += _lines(file, path)
    rows = list(split_rows(iter(lines), separator, []))
    width = len(rows[0][1])
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(f"row {number} has {len(cells)} values, but row 1 has {width}.")
    columns, row_numbers = gather(rows, width)
    numeric = range(1, width + 1) if entry["numeric"] == "all" else entry["numeric"]
    return Sheet(
        {f"column {place}": column for place, column in enumerate(columns, 1)},
        row_numbers,
        {f"column {place}": "numeric" for place in numeric},
    )


def _lines(file: dict[str, Any], path: Path) -> Iterator[str]:
    content = path.read_bytes()
    lines = (unlzw(content) if file["path"].endswith(".Z") else content).decode().splitlines()
    for line in lines[file.get("skip_first", 0) : len(lines) - file.get("skip_last", 0)]:
        if line.strip():
            yield line.removesuffix(file.get("label_suffix", ""))
