"""The rows of a partly labelled table that have no label, read as a model would read new ones."""

from dataclasses import replace

import numpy as np

from fewfit.datasets.new_rows import rows_like
from fewfit.datasets.pool import SAMPLE, shuffled
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.errors import InputError


def with_unlabelled(table: Table, sheet: Sheet) -> Table:
    """With a sample of them, whose texts join the schema's."""
    left = np.flatnonzero(~np.isin(sheet.row_numbers, table.row_numbers))  # type: ignore[arg-type]
    if not len(left):
        return table
    sample = left[shuffled(len(left))[:SAMPLE]]
    kept = sheet.keep(np.isin(np.arange(len(sheet.row_numbers)), sample))
    try:
        rows = rows_like(kept, table.readings, table.schema, None)
    except InputError:  # they only help, and `predict` will say what is wrong with them
        return table
    x, columns = rows.x[np.argsort(np.argsort(sample))], list(table.schema.columns)
    for place, texts in table.schema.texts.items():
        new = rows.texts[place].texts
        assert new is not None
        every = texts.like(dict.fromkeys([*texts.strings, *new.strings]))
        codes = {text: code for code, text in enumerate(every.strings)}
        x[:, place] = np.array([*map(codes.get, new.strings), np.nan])[new.places(x[:, place])]
        columns[place] = replace(columns[place], texts=every)
    return replace(table, unlabelled=x, schema=replace(table.schema, columns=tuple(columns)))
