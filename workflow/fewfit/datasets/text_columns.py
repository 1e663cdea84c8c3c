"""What is done to a table's text columns as a whole."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.remedies import option
from fewfit.schema import Schema, other_cells
from fewfit.text.place import anchored
from fewfit.text.sentence_model import SentenceModel, find_model

S = TypeVar("S", bound=Schema)


def narrowed(x: Floats, schema: S) -> tuple[Floats, S]:
    """These rows with a schema of their own texts alone, so that no other is cut or embedded."""
    if not schema.texts:
        return x, schema
    x, columns = x.copy(), list(schema.columns)
    for place, texts in schema.texts.items():
        filled = ~np.isnan(x[:, place])
        used, x[filled, place] = np.unique(x[filled, place], return_inverse=True)
        own = texts.like(texts.strings[int(code)] for code in used)
        columns[place] = replace(columns[place], texts=own)
    return x, replace(schema, columns=tuple(columns))


def without_texts(table: Table) -> Table:
    if not table.schema.texts:
        return table
    x = other_cells(table.x, table.schema.texts)
    return replace(table, x=x, schema=table.schema.without_texts())


def within_limit(table: Table) -> Table:
    """For a table all of whose texts will be cut into terms."""
    characters = sum(sum(map(len, texts.strings)) for texts in table.schema.texts.values())
    limits.check(characters, limits.MAX_TEXT, "characters of text", "Use a sample of its rows.")
    return table


def with_model(schema: S, model: SentenceModel | str | Path | None) -> S:
    """The schema whose texts this sentence model reads too. Nothing is embedded yet."""
    if model is None:
        return schema
    if not schema.texts:
        raise InputError(
            "a sentence model is named, but no column is read as text. Name one, as with "
            f"{option('text', 'COLUMN')}."
        )
    found = (
        model if isinstance(model, SentenceModel) else find_model(anchored(str(model), Path.cwd()))
    )
    return schema.with_texts(lambda texts: texts.read_by(found))


def embedded(table: Table, model: SentenceModel | str | Path | None) -> Table:
    schema = with_model(table.schema, model)
    return replace(table, schema=schema, notes=table.notes + cut_notes(schema))


def cut_notes(schema: Schema) -> list[str]:
    """A note for each column whose sentence model sees only the start of some texts."""
    return [
        f"Column {quoted(schema.columns[place].name)}: {cut:,} of {len(texts.strings):,} texts "
        f"are cut to the first {texts.model.length} tokens for the sentence model. Their words "
        "and characters count to the end."
        for place, texts in schema.texts.items()
        if texts.model and (cut := int(texts.embedded.cut.sum()))
    ]
