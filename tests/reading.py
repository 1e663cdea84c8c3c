"""Writing small files for the tests of reading, and looking into the tables that they give."""

import datetime
import json

import numpy as np
import openpyxl

from fewfit.datasets.new_rows import read_like
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec


def read(path, content=None, target="y", **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return prepare(DatasetSpec("table", str(path), target=target, **options), [])


def read_later(table, path, content):
    """A new file's rows, under the table's readings as a saved model holds them."""
    path.write_text(content, encoding="utf-8")
    return read_like(path, json.loads(json.dumps(table.readings)), table.schema)


def csv_text(separator=",", **columns):
    """The columns as CSV, with a target `y` that none of them explains unless one is given."""
    height = len(next(iter(columns.values())))
    columns.setdefault("y", [("no", "yes")[bin(row).count("1") % 2] for row in range(height)])
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(separator.join(_cell(str(c), separator) for c in row) + "\n" for row in rows)


def _cell(text, separator):
    return '"' + text.replace('"', '""') + '"' if separator in text else text


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return book


def cells(table, name):
    """A column's numbers, values or texts, with None where one is missing."""
    place = [column.name for column in table.schema.columns].index(name)
    column = table.schema.columns[place]
    values = column.texts.strings if column.texts else column.values
    return [
        None if np.isnan(cell) else float(cell) if values is None else values[int(cell)]
        for cell in table.x[:, place]
    ]


def days(*moment):
    return (datetime.datetime(*moment) - datetime.datetime(1970, 1, 1)) / datetime.timedelta(1)


def labels(table):
    return [table.schema.classes[label] for label in table.y]


def kinds(table):
    return {reading["name"]: reading["kind"] for reading in table.readings}


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def assert_same(table, other):
    assert table.schema == other.schema
    np.testing.assert_allclose(table.x, other.x, rtol=1e-15)
    np.testing.assert_array_equal(table.y, other.y)
