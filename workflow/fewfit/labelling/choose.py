"""The next rows to label, for `fewfit next` and `fewfit.next_rows` alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.text_columns import cut_notes
from fewfit.labelling.estimate import CHOOSER
from fewfit.schema import Schema
from fewfit.strategies.mixed import mixed, random_places
from fewfit.strategies.question import Question, most_considered

MOST_TEXTS = 5_000  # to choose from, since each must be cut into terms and may be embedded


class Batch(NamedTuple):
    rows: Ints
    at_random: Bools
    notes: list[str]
    question: Question | None = None  # whose model chose them
    places: Ints | None = None  # among its rows

    def likeliest(self) -> Ints:
        """For each row, the classes from the likeliest down. None while there is no model."""
        said = (
            self.question and self.places is not None and self.question.probabilities(self.places)
        )
        return (
            np.argsort(-said)
            if isinstance(said, np.ndarray)
            else np.zeros((len(self.rows), 0), int)
        )


def next_batch(
    encode: Callable[[Ints], tuple[Floats, Schema]],
    y: Ints,
    asked: Bools,
    count: int,
    seed: int,
    has_text: bool = False,
    among: Ints | None = None,
) -> Batch:
    """Up to `count` rows that were not asked for. Of a large table, only a sample is encoded.

    `among` gives that sample.
    """
    rng = np.random.default_rng([seed, int(asked.sum())])
    most = max(MOST_TEXTS, 4 * count) if has_text else most_considered(count)
    free = rng.permutation(np.flatnonzero(~asked) if among is None else among)[:most]
    count = min(count, len(free))
    if not count:
        return Batch(free, np.zeros(0, dtype=bool), [])
    rows = np.concatenate([free, rng.permutation(np.flatnonzero(asked))])
    x, schema = encode(rows)
    if schema.unlabelled is None:
        schema = replace(schema, unlabelled=x[: len(free)])
    question = Question(x, y[rows], np.arange(len(free)), schema, CHOOSER, int(rng.integers(2**31)))
    places = mixed(question, count)
    return Batch(rows[places], random_places(question, count), cut_notes(schema), question, places)
