"""The next rows for people who label one at a time."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds import names
from fewfit.labelling.asking import asked_rows
from fewfit.labelling.choose import next_batch
from fewfit.labelling.finding import Sought, likeliest_rows
from fewfit.schema import Schema

BATCH, HINTS, RANKED = 16, 9, 200
# Rows are chosen from one sample for a while, since cutting texts into terms is most of the work.
SAMPLE_OF_TEXTS, SAMPLE, PICKS_OF_A_SAMPLE = 2_000, 10_000, 60


class Pick(NamedTuple):
    place: int  # among the file's rows
    picked: str
    likeliest: list[str]  # none on a random row, whose label must owe nothing to the model
    scope: str = ""  # of a search


def likeliest_picks(pool: Pool, wanted: str, seed: int) -> list[Pick]:
    """They suggest no class, since a reader who is told to expect none will miss some."""
    sought = Sought.of(pool, wanted)
    rows, scope = likeliest_rows(pool, sought, asked_rows(pool), RANKED, seed), sought.scope(pool)
    return [Pick(place, names.LIKELIEST, [], scope) for place in pool.in_file(rows).tolist()]


class Chooser:
    """The rows that `fewfit next` would ask for, from a sample that it keeps encoded."""

    def __init__(self) -> None:
        self._of: object = None
        self._free = self._rows = np.zeros(0, np.int64)

    def picks(self, pool: Pool, seed: int) -> list[Pick]:
        asked, table = asked_rows(pool), pool.table
        has_text, classes = bool(table.schema.texts), table.schema.classes
        is_used_up = asked[self._free].sum() >= PICKS_OF_A_SAMPLE if self._of is table.x else True
        if is_used_up:
            free = np.random.default_rng([seed, int(asked.sum())]).permutation(
                np.flatnonzero(~asked)
            )
            self._free = free[: SAMPLE_OF_TEXTS if has_text else SAMPLE]
        rows = np.union1d(self._free, np.flatnonzero(asked))
        if is_used_up or not np.isin(rows, self._rows).all():
            self._of, self._rows, self._encoded = table.x, rows, pool.encoded(rows)

        def encode(rows: Ints) -> tuple[Floats, Schema]:
            x, schema = self._encoded
            # The same unlabelled rows each time, so that what is learnt from them is kept.
            sample = x[np.searchsorted(self._rows, self._free)]
            schema = replace(schema, classes=classes, names=pool.names, unlabelled=sample)
            return x[np.searchsorted(self._rows, rows)], schema

        among = self._free[~asked[self._free]]
        batch = next_batch(encode, table.y, asked, BATCH, seed, has_text, among)
        likeliest = [[classes[each] for each in own[:HINTS]] for own in batch.likeliest()]
        return [
            Pick(place, names.RANDOM, []) if is_random else Pick(place, names.CHOSEN, own)
            for place, is_random, own in zip(
                pool.in_file(batch.rows).tolist(), batch.at_random, likeliest, strict=True
            )
        ]
