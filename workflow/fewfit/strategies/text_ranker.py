"""Ranking a whole table with text by how likely each row is to be of a rare class.

It is ridge regression on features that owe nothing to a label, so they are made once. A classifier
knows only the words of its labelled rows, where these come from every row. docs/method/finding.md
has the figures.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import LinearOperator, cg

from fewfit.arrays import Bools, Floats, Ints
from fewfit.schema import Schema, other_cells
from fewfit.strategies.likeness import as_points
from fewfit.text.terms import word_counts
from fewfit.text.texts import Texts

TOPICS, TOPIC_SAMPLE = (12, 32), 10_000  # broad and finer ones, and the rows that set them
# What each counts for in the likeness of two rows, where their words count for 1.
TOPIC_SHARE, SENTENCE_SHARE, OTHER_SHARE = 0.05, 0.05, 0.05
PENALTY = 7.0
# The found rows together outweigh the others, which were asked for because they are so like them.
FOUND_WEIGHT = 12.0
TOPICS_FADE_IN = 0.25  # of the reading: words find the first rows, and topics the last


class Features(NamedTuple):
    """Each has a row for each of the table's, and then one for the description."""

    words: csr_array  # TF-IDF, without the terms of a single row
    dense: Any  # topics, a constant, sentence vectors and other columns
    topics: int  # how many


def ranking(
    x: Floats, schema: Schema, labelled: Ints, is_sought: Bools, description: str
) -> Floats:
    """A score for each row of `x`. The class's description counts as one more example of it."""
    words, dense, topics = _features(x.tobytes(), schema.columns, description)
    if description:
        labelled, is_sought = np.append(labelled, len(x)), np.append(is_sought, True)
    own_words, own_dense = words[labelled], dense[labelled]
    by_term, count, found = own_words.T, len(labelled), is_sought.sum()
    weights = np.where(is_sought, FOUND_WEIGHT / max(found, 1), 1 / max(count - found, 1))
    ridge = (PENALTY * weights.mean() / weights).astype(np.float32)
    shares = np.ones(dense.shape[1], np.float32)
    shares[:topics] = min(count / len(x) / TOPICS_FADE_IN, 1)
    by_feature = (own_dense * shares).T

    def pulled(pulls: Floats) -> Floats:
        return own_words @ (by_term @ pulls) + own_dense @ (by_feature @ pulls) + ridge * pulls

    system = LinearOperator((count, count), pulled, dtype=np.float32)
    scaling = LinearOperator((count, count), lambda each: each / (ridge + 0.5), dtype=np.float32)
    pulls, _ = cg(system, np.where(is_sought, 1, -1).astype(np.float32), rtol=1e-3, M=scaling)
    return (words @ (by_term @ pulls) + dense @ (by_feature @ pulls))[: len(x)]


@lru_cache(maxsize=1)
def _features(cells: bytes, columns: tuple[Any, ...], description: str) -> Features:
    schema, x = Schema(columns, ()), np.frombuffer(cells).reshape(-1, len(columns))
    texts = [(own, own.places(x[:, place])) for place, own in schema.texts.items()]
    words = _words(texts, description)
    parts = [TOPIC_SHARE**0.5 * _topics(words), np.ones((len(x) + 1, 1))]
    if texts[0][0].model:
        parts.append(SENTENCE_SHARE**0.5 * _sentences(texts, description))
    if len(texts) < len(columns):
        rest = other_cells(x, schema.texts), np.arange(len(x)), schema.without_texts()
        parts.append((2 * OTHER_SHARE) ** 0.5 * np.pad(as_points(*rest)[0], [(0, 1), (0, 0)]))
    return Features(words, np.hstack(parts, dtype=np.float32), parts[0].shape[1])


def _words(texts: list[tuple[Texts, Ints]], description: str) -> csr_array:
    """All the text columns share their terms. A title's few count for more than an abstract's."""
    from sklearn.preprocessing import normalize

    counts = word_counts([*(each for own, _ in texts for each in (*own.strings, "")), description])
    counts.data = 1 + np.log(counts.data)
    starts = np.cumsum([0, *(len(own.strings) + 1 for own, _ in texts)])
    columns = [counts[start + places] for start, (_, places) in zip(starts, texts, strict=False)]
    holders = np.bincount(sum(columns[1:], columns[0]).indices, minlength=counts.shape[1])
    rarity = (1 + np.log((1 + columns[0].shape[0]) / (1 + holders))).astype(np.float32)
    rows = sum(normalize(each * rarity) * each.nnz ** (1 / 3) for each in columns)
    described = counts[-1:] * (rarity * (holders > 0))
    is_shared = holders + (described.toarray()[0] > 0) > 1
    return csr_array(normalize(vstack([rows, described], format="csr"))[:, is_shared])


def _topics(words: csr_array) -> Floats:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if not words.nnz:
        return np.zeros((words.shape[0], 0))
    latent = words @ randomized_svd(words[:TOPIC_SAMPLE], TOPICS[-1], n_iter=4, random_state=0)[2].T
    return normalize(np.hstack([normalize(latent[:, :count]) for count in TOPICS]))


def _sentences(texts: list[tuple[Texts, Ints]], description: str) -> Floats:
    from sklearn.preprocessing import normalize

    rows = normalize(sum(own.embedded.vectors[places] for own, places in texts))
    described = texts[0][0].like([description]).embedded.vectors[:1]
    return normalize(np.vstack([rows, described]) - rows.mean(axis=0))
