"""Each class as a direction in one view of a text: towards its name, and towards its rows.

Unlabelled rows first draw each name and each labelled row towards the texts around it. No label
goes into that, so a row can be left out exactly, by taking it from its class's sum.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.text.views import Matrix, View, learn_views, similarities, squared_lengths
from fewfit.text.texts import Texts

FEWEST_UNLABELLED, MOST_UNLABELLED = 50, 2_000
NAME_ROWS = 1.5  # a name counts for this many labelled rows
# A name moves this often towards the rows that it suits best. How sharply those are told from the
# rest is in units of the spread of a row's likeness to the names.
MOVES, PULL, SHARPNESS = 4, 1.5, 4.0
NEIGHBOURS, MOST_SPREAD = 8, 256  # more labelled rows than that are their own neighbourhood
OWN_SHARE = 0.5


class Ground(NamedTuple):
    """What is known in one view before any label."""

    view: View
    unlabelled: Matrix | None
    names: Floats  # [term or dimension, class]: of length 1, or 0 for a class with no words
    lent: Floats  # [unlabelled row, class]: how much of that row is in those names


class Centres(NamedTuple):
    weights: Floats  # [term or dimension, class]
    held_out: Floats  # [judged row, class]
    echoes: Floats  # [unlabelled row, class]: what its own part in the weights adds to its score


def grounds_of(
    texts: Texts, place: int, drawn: Floats, unlabelled: Floats | None, names: tuple[str, ...]
) -> list[Ground]:
    """`drawn` and `unlabelled` are cells of the column."""
    if unlabelled is None:
        return _grounds.__wrapped__(texts, place, drawn.tobytes(), names, False)
    return _grounds(texts, place, unlabelled[:MOST_UNLABELLED].tobytes(), names, True)


@lru_cache(maxsize=4)  # the folds of one table share it
def _grounds(
    texts: Texts, place: int, cells: bytes, names: tuple[str, ...], is_unlabelled: bool
) -> list[Ground]:
    named, grounds = texts.of_classes(names), []
    codes = np.where([bool(name) for name in names], np.arange(len(names)), np.nan)
    x, of_names = (np.tile(each[:, None], place + 1) for each in (np.frombuffer(cells), codes))
    for view, rows in learn_views({place: texts}, x, place, len(names), named):
        centres = _dense(view.rows({place: named}, of_names)).T * ~np.isnan(codes)
        centres = (centres / _lengths(centres)).astype(np.float32)
        lent: Floats = np.zeros((len(x) * is_unlabelled, len(names)))
        if is_unlabelled and any(names):
            centres, lent = _moved(centres, rows)
        grounds.append(Ground(view, rows if is_unlabelled else None, centres, lent))
    return grounds


def _moved(names: Floats, rows: Matrix) -> tuple[Floats, Floats]:
    centres, has_words = names, names.any(axis=0)
    lent = np.zeros((rows.shape[0], names.shape[1]), np.float32)
    for _ in range(MOVES if has_words.sum() > 1 else 0):
        alike = (rows @ centres)[:, has_words]
        lent[:, has_words] = softmax(SHARPNESS * alike / (alike.std(axis=1).mean() + 1e-9), axis=1)
        means = rows.T @ lent
        pulls = PULL / _lengths(means)
        centres = names + pulls * means
        lent *= pulls / _lengths(centres)
        centres /= _lengths(centres)
    return centres, lent


def fit_centres(ground: Ground, rows: Matrix, y: Ints, judged: Ints) -> list[Centres]:
    """With the names, and without.

    Names and rows each count from the mean of their kind, so a class gains nothing by being seen.
    """
    spread, links = _spread(rows, ground.unlabelled, len(ground.lent))
    memberships = np.eye(ground.names.shape[1], dtype=np.float32)[y]
    sums, counts = np.asarray(spread.T @ memberships), memberships.sum(axis=0)
    total = sums.sum(axis=1, keepdims=True)
    of_itself = np.zeros(0) if ground.unlabelled is None else squared_lengths(ground.unlabelled)

    rows, spread, own = rows[judged], spread[judged], memberships[judged]
    itself = np.asarray((rows * spread).sum(axis=1)).reshape(-1, 1)
    mean = (rows @ total - itself) / max(len(y) - 1, 1)
    held_out = rows @ sums - own * itself - mean * (counts - own)

    def beside(name_rows: float) -> Centres:
        names, has_words = name_rows * ground.names, ground.names.any(axis=0)

        def of_names(each: Floats) -> Floats:
            return each - each.sum(axis=1, keepdims=True) / max(has_words.sum(), 1) * has_words

        def of_rows(each: Floats) -> Floats:
            return each - each.sum(axis=1, keepdims=True) * counts / max(len(y), 1)

        by_name, whole = of_names(names), sums + names
        squares = np.einsum("dc,dc->c", whole, whole)
        without = squares - own * (2 * (spread @ whole) - squared_lengths(spread)[:, None])
        lengths, lengths_without = (np.sqrt(np.maximum(each, 1)) for each in (squares, without))
        lent = of_names(name_rows * ground.lent) + of_rows(links.T @ memberships)
        return Centres(
            (by_name + of_rows(sums)) / lengths,
            (rows @ by_name + held_out) / lengths_without,
            lent * of_itself[:, None] / lengths,
        )

    return [beside(NAME_ROWS), beside(0.0)]


def _spread(rows: Matrix, unlabelled: Matrix | None, n_unlabelled: int) -> tuple[Matrix, Matrix]:
    """The mean of each row's nearest unlabelled ones, and some of the row itself; and the links."""
    count = rows.shape[0]
    if unlabelled is None or not 0 < count <= MOST_SPREAD:
        return rows, csr_array((count, n_unlabelled), dtype=np.float32)
    nearest = np.argpartition(-similarities(rows, unlabelled), NEIGHBOURS)[:, :NEIGHBOURS]
    shares = np.full(nearest.size, 1 / NEIGHBOURS, np.float32)
    starts = NEIGHBOURS * np.arange(count + 1)
    links = csr_array((shares, nearest.ravel(), starts), (count, n_unlabelled))
    return OWN_SHARE * rows + links @ unlabelled, links


def _dense(rows: Matrix) -> Floats:
    return rows if isinstance(rows, np.ndarray) else rows.toarray()


def _lengths(columns: Floats) -> Floats:
    return np.maximum(np.linalg.norm(columns, axis=0), 1e-9)
