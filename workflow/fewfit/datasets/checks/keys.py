"""Hashes by which a model knows a new row for one of a group that it has seen."""

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.shared_text import endings, shared_blocks
from fewfit.datasets.checks.words import Words
from fewfit.schema import Schema


def known_keys(x: Floats, schema: Schema, name: str, words: int) -> tuple[np.ndarray, float]:
    """The hashes of the groups, and the share of the rows whose group has another row."""
    holders, keys = keys_of(x, schema, name, words)
    if words:
        blocks = shared_blocks(strings := _strings(x, schema, name), Words.of(strings), words)
        holders, keys = blocks[0], blocks[1].astype(np.uint32)
    shared = pd.Series(keys).duplicated(keep=False).to_numpy()
    return np.unique(keys), len(np.unique(holders[shared])) / len(x)


def keys_of(x: Floats, schema: Schema, name: str, words: int) -> tuple[Ints, np.ndarray]:
    """Rows, and beside each a hash of its cell, or of one of its runs of that many words."""
    if words < 0:
        rows, hashes = endings(_strings(x, schema, name), -words)
        return rows, hashes.astype(np.uint32)
    if words:
        starts, hashes = (cut := Words.of(_strings(x, schema, name))).runs(words)
        return cut.texts[starts], hashes.astype(np.uint32)
    place = [column.name for column in schema.columns].index(name)
    rows = np.flatnonzero(~np.isnan(x[:, place]))
    texts = schema.texts.get(place)
    cells = np.array(texts.cells(x[rows, place]), object) if texts else x[rows, place]
    return rows, pd.util.hash_array(cells).astype(np.uint32)


def _strings(x: Floats, schema: Schema, name: str) -> list[str]:
    place = [column.name for column in schema.columns].index(name)
    return schema.texts[place].cells(x[:, place])
