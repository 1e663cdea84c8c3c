"""The two ways to see a text as a vector of length 1: by its terms, and by a sentence model.

The vocabulary and its weights come from the draw alone.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from fewfit.arrays import Floats, Ints
from fewfit.errors import Refusal
from fewfit.schema import Column
from fewfit.text.texts import Texts

Matrix: TypeAlias = Any  # a row for each text: sparse for terms, and dense for a model's vectors
# The commonest terms are kept, so that a model has no more weights than this.
MOST_TERMS, MOST_WEIGHTS = 250_000, 10_000_000


class Vocabulary(NamedTuple):
    hashes: Ints
    rarity: np.ndarray  # each term's inverse document frequency
    unknown: float  # that of any other term, which counts only towards a text's length


class View(NamedTuple):
    place: int  # of the text column
    vocabulary: Vocabulary | None  # None for the sentence model

    def rows(self, texts: dict[int, Texts], x: Floats) -> Matrix:
        own = texts[self.place]
        places = own.places(x[:, self.place])
        if self.vocabulary is None:
            return own.embedded.vectors[places]
        hashes, strengths = own.terms
        found = np.searchsorted(hashes, self.vocabulary.hashes)  # none is past the gap's
        shared = np.flatnonzero(hashes[found] == self.vocabulary.hashes)
        return _weighted(strengths[places], found[shared], shared, self.vocabulary)


class Linear(NamedTuple):
    """Numbers that are linear in a view."""

    view: View
    weights: Floats  # [term or dimension, number]
    offsets: Floats

    def of(self, rows: Matrix) -> Floats:
        return (rows @ self.weights).astype(np.float64) + self.offsets


def learn_views(
    texts: dict[int, Texts], x: Floats, place: int, n_classes: int
) -> list[tuple[View, Matrix]]:
    """The views of one column, each with the rows of the draw."""
    hashes, strengths = texts[place].terms
    drawn = strengths[texts[place].places(x[:, place])]
    holders = np.bincount(drawn.indices, minlength=len(hashes))
    kept = np.flatnonzero(holders)
    if len(kept) > (most := min(MOST_TERMS, MOST_WEIGHTS // n_classes)):
        kept = np.sort(np.argsort(-holders, kind="stable")[:most])
    unknown = float(np.log(1 + len(x)) + 1)
    rarity = (unknown - np.log1p(holders[kept])).astype(np.float32)
    vocabulary = Vocabulary(hashes[kept], rarity, unknown)
    views = [(View(place, vocabulary), _weighted(drawn, kept, np.arange(len(kept)), vocabulary))]
    if texts[place].model:
        views.append((View(place, None), View(place, None).rows(texts, x)))
    return views


def other_cells(x: Floats, texts: dict[int, Texts]) -> Floats:
    return np.ascontiguousarray(np.delete(x, [*texts], axis=1))


def new_texts(columns: dict[int, Column]) -> dict[int, Texts]:
    """For `Fitted.widened`, of a model that takes new texts and no new nominal value."""
    if not all(column.texts for column in columns.values()):
        raise Refusal("error", "it knows only the values of its schema")
    return {place: column.texts for place, column in columns.items() if column.texts}


def squared_lengths(rows: Matrix) -> Floats:
    """1, less what the terms outside the vocabulary take; 0 for the sentence vector of a gap."""
    if isinstance(rows, np.ndarray):
        return np.einsum("rd,rd->r", rows, rows).astype(np.float64)
    return _row_sums(rows.data**2, rows.indptr)


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _weighted(strengths: Matrix, terms: Ints, known_as: Ints, vocabulary: Vocabulary) -> Matrix:
    """TF-IDF, where these terms of the table have these places in the vocabulary."""
    width = len(vocabulary.hashes)
    columns = np.full(strengths.shape[1], width, strengths.indices.dtype)
    columns[terms] = known_as
    columns = columns.take(strengths.indices)
    values = np.append(vocabulary.rarity, np.float32(vocabulary.unknown)).take(columns)
    values *= strengths.data
    lengths = np.sqrt(_row_sums(values**2, strengths.indptr)).astype(np.float32)
    values /= np.repeat(lengths, np.diff(strengths.indptr))
    rows = csr_array((values, columns, strengths.indptr), shape=(len(lengths), width + 1))
    return rows[:, :width]


def _row_sums(values: Floats, starts: Ints) -> Floats:
    sums, filled = np.zeros(len(starts) - 1), np.flatnonzero(np.diff(starts))
    sums[filled] = np.add.reduceat(values, starts[filled])
    return sums
