"""What a model keeps of its training table, so that it can be explained and checked later."""

import hashlib
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.explaining.importance import Effect, Importance
from fewfit.labelling.doubts import WrongLabels
from fewfit.labelling.track_record import TrackRecord
from fewfit.metrics.intervals import Score, Scored, scores_of
from fewfit.models.shift import Spread
from fewfit.schema import Schema

# Each stand-in row costs two predictions for each column, so a wide table gets fewer.
MOST_STAND_INS, FEWEST_STAND_INS, STAND_IN_CELLS = 32, 4, 2_000


class Familiar(NamedTuple):
    """Where groups were guessed in doubt: how the model does on rows of groups that it has seen."""

    columns: tuple[str, ...]
    words: tuple[int, ...]  # of the blocks that each column's texts share, or 0
    known: tuple[np.ndarray, ...]  # each column's hashes of those cells or blocks
    usual: tuple[float, ...]  # the share of the rows that had one in common with another
    scores: tuple[Score, ...]
    confusion: Ints | None
    by_class: Ints | None
    evidence: tuple[Any, ...]  # in place of the model's own: see familiar.py


class Summary(NamedTuple):
    stand_ins: Floats  # made-up rows in which each column is spread as in the table
    spread: Spread | None  # a model of format 1 has none: see `of_format_1`
    hashes: np.ndarray  # of the training rows, ascending
    row_numbers: Ints | None  # beside them, if `fewfit next` chose the rows
    class_shares: Floats
    scores: tuple[Score, ...]  # none if the rows were too few to hold any out
    confusion: Ints | None  # of the held-out rows
    importances: tuple[Importance, ...]
    warnings: tuple[str, ...]  # the findings that void those scores
    # Models of format 2 lack the rest.
    steps: Floats | None = None  # to which each column's numbers were rounded for `hashes`
    words: tuple[np.ndarray, ...] = ()  # the hashes, for each text column
    by_class: Ints | None = None  # of over two: held-out rows by [class, log-odds, is of it]
    familiar: Familiar | None = None
    wrong_labels: WrongLabels | None = None  # if many seem so; earlier models do not say
    effects: tuple[Effect, ...] | None = None  # earlier models lack these two
    expected_confusion: Floats | None = None  # if the rows were chosen: shares of the whole table
    track_record: TrackRecord | None = None  # earlier models lack it


def of_format_1(probe: Floats, held_out: Scored | None, positive: int) -> Summary:
    """Such a model kept only a few made-up rows and, of two classes, its held-out scores."""
    scores = scores_of(held_out, positive) if held_out else ()
    confusion, none = held_out.confusion() if held_out else None, np.empty(0)
    return Summary(probe, None, none, None, none, scores, confusion, (), ())


def stand_ins(x: Floats, schema: Schema, seed: int) -> Floats:
    """Evenly spaced quantiles of each column, in an order of its own. So no row is anyone's."""
    count = int(np.clip(STAND_IN_CELLS // x.shape[1], FEWEST_STAND_INS, MOST_STAND_INS))
    quantiles = ((np.arange(count) + 0.5) / count * len(x)).astype(np.int64)
    rows = np.random.default_rng(seed).permuted(np.sort(x, axis=0)[quantiles], axis=0)
    rows[:, [*schema.texts]] = np.nan
    return np.ascontiguousarray(rows)


def steps_of(x: Floats, schema: Schema) -> Floats:
    """Fine enough to tell rows apart, and too coarse to work a measurement out of a hash."""
    widths = np.nan_to_num(np.fmax.reduce(x) / 2 - np.fmin.reduce(x) / 2)
    is_number = (schema.n_values == 0) & ~np.isin(np.arange(x.shape[1]), [*schema.texts])
    with np.errstate(divide="ignore"):
        return np.where(is_number & (widths > 0), 2 ** np.floor(np.log2(widths / 500)), 0.0)


def hashes_of(x: Floats, schema: Schema, steps: Floats | None) -> np.ndarray:
    """One for each row, of all the cells that the model uses."""
    from fewfit.datasets.checks.copies import row_hashes  # with pandas, which `predict` puts off

    x = np.array(x)
    if steps is not None:
        x[:, steps > 0] = np.floor(x[:, steps > 0] / steps[steps > 0])
    for place, texts in schema.texts.items():
        digests = [*map(_digest, texts.strings), np.nan]
        x[:, place] = np.array(digests)[texts.places(x[:, place])]
    return row_hashes(x)


def _digest(text: str) -> int:
    """48 bits, which a float holds exactly. Saving a file again may change its line ends."""
    content = " ".join(text.split()).encode(errors="replace")
    return int.from_bytes(hashlib.sha256(content).digest()[:6])
