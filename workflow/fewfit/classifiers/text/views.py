"""The two ways to see a text as a vector of length 1: by its terms, and by a sentence model.

The vocabulary and its weights come from the rows that a view is learnt on, never from test rows.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.text import tf_idf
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
        known, rarity, unknown = self.vocabulary
        columns = tf_idf.places_among(hashes, known)
        parts = tf_idf.weigh(_parts(strengths), places, columns, rarity, unknown)
        return csr_array(parts, shape=(len(x), len(known)))


class Linear(NamedTuple):
    """Numbers that are linear in a view."""

    view: View
    weights: Floats  # [term or dimension, number]
    offsets: Floats

    def of(self, rows: Matrix) -> Floats:
        return (rows @ self.weights).astype(np.float64) + self.offsets


def learn_views(
    texts: dict[int, Texts], x: Floats, place: int, n_classes: int, names: Texts | None = None
) -> list[tuple[View, Matrix]]:
    """The views of one column, each with these rows. They know the terms of the `names` too."""
    hashes, strengths = texts[place].terms
    holders = tf_idf.count_holders(_parts(strengths), texts[place].places(x[:, place]), len(hashes))
    kept = np.flatnonzero(holders > 0)
    if len(kept) > (most := min(MOST_TERMS, MOST_WEIGHTS // n_classes)):
        kept = np.sort(np.argsort(-holders, kind="stable")[:most])
    unknown = float(np.log(1 + len(x)) + 1)
    rarity = (unknown - np.log1p(holders[kept])).astype(np.float32)
    known = hashes[kept]
    if names:
        known, first = np.unique(np.append(known, names.terms.hashes), return_index=True)
        rarity = np.append(rarity, np.float32(unknown))[first.clip(max=len(rarity))]
    views = [View(place, Vocabulary(known, rarity, unknown))]
    if texts[place].model:
        views.append(View(place, None))
    return [(view, view.rows(texts, x)) for view in views]


def new_texts(columns: dict[int, Column]) -> dict[int, Texts]:
    """For `Fitted.widened`, of a model that takes new texts and no new nominal value."""
    if not all(column.texts for column in columns.values()):
        raise Refusal("error", "it knows only the values of its schema")
    return {place: column.texts for place, column in columns.items() if column.texts}


def squared_lengths(rows: Matrix) -> Floats:
    """1, less what the terms outside the vocabulary take; 0 for the sentence vector of a gap."""
    if isinstance(rows, np.ndarray):
        return np.einsum("rd,rd->r", rows, rows).astype(np.float64)
    return tf_idf.squared_sums(_parts(rows))


def similarities(rows: Matrix, others: Matrix | None = None) -> Floats:
    """Of each row to each of the others, or to each of its own."""
    if isinstance(rows, np.ndarray):
        return rows @ (rows if others is None else others).T
    if others is None:
        return tf_idf.products(_parts(rows.tocsc()), rows.shape[0])
    return (rows @ others.T).toarray()


def centred_similarities(rows: Matrix) -> Floats:
    """Those of the rows once their mean is taken from each."""
    kernel = similarities(rows)
    kernel -= kernel.mean(axis=0, dtype=np.float64)
    kernel -= kernel.mean(axis=1, dtype=np.float64, keepdims=True)
    return kernel


def _parts(matrix: Matrix) -> tf_idf.Sparse:
    return matrix.data, matrix.indices, matrix.indptr
