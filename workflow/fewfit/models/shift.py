"""How each column was spread in training, and whether new rows are spread otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.checks.finding import sample
from fewfit.datasets.text_columns import narrowed
from fewfit.schema import Schema
from fewfit.text.terms import HASHES
from fewfit.text.texts import Texts

MARKS = 9
LEVEL = 0.02  # how often chance alone may name a column, over all of them
NOTICED = 0.1  # the share of the rows that would have to change for the two to match
MOST_COUNTS = 20_000  # classes times columns
MOST_TEXTS, COMMON_WORDS = 2_000, 200


class Spread(NamedTuple):
    """A text counts as a number: the share of its words that were common in training."""

    marks: Floats  # [column, mark]: the deciles of numbers, or the commonest nominal values
    counts: Ints  # [column, bin]: one for each mark, one for the rest, and one for gaps
    common_words: tuple[Ints, ...]  # the hashes, for each text column
    rows_per_case: float
    by_class: Ints | None = None  # `counts` for each class, if the labelled rows are a sample


class Shift(NamedTuple):
    place: int
    size: float  # from 0 to 1, as NOTICED
    before: Floats  # each bin's share
    now: Floats
    median: float  # of the new cells


def spread_of(
    x: Floats, rounded: Floats, y: Ints | None, schema: Schema, rows_per_case: float
) -> Spread:
    """The marks come from the `rounded` rows, so that they are no one's own numbers."""
    common: tuple[Ints, ...] = ()
    if schema.texts:
        # The words come from one half and are counted in the other, which is as new to them.
        rows = np.random.default_rng(0).permutation(len(x))[: 2 * MOST_TEXTS]
        common = tuple(_common_words(texts, x[rows[::2], at]) for at, texts in schema.texts.items())
        x, rounded = (_as_numbers(each[rows[1::2]], schema, common) for each in (x, rounded))
        y = None if y is None else y[rows[1::2]]
    marks = np.array([_marks(*each) for each in zip(rounded.T, schema.n_values > 0, strict=True)])
    by_class = None
    if y is not None and schema.n_classes * x.shape[1] <= MOST_COUNTS:
        by_class = np.array([_counts(x[y == c], marks, schema) for c in range(schema.n_classes)])
    return Spread(marks, _counts(x, marks, schema), common, rows_per_case, by_class)


def unexplained(
    spread: Spread, x: Floats, schema: Schema, label: int, shares: Sequence[float], cases: float
) -> list[int]:
    """The columns that bear on a class, and that none of these shares of it would spread so.

    They show that the rows were picked by their cells, as a segment of customers is.
    """
    from scipy.special import chdtrc

    assert spread.by_class is not None
    rows = sample(np.arange(len(x)), MOST_TEXTS)
    x, schema = narrowed(x[rows], schema)
    new = _counts(_as_numbers(x, schema, spread.common_words), spread.marks, schema)
    sides = spread.by_class[label], spread.counts - spread.by_class[label], new
    one, rest, now = ((side + 0.1) / (side + 0.1).sum(axis=1, keepdims=True) for side in sides)
    sizes = [max(side[0].sum() / spread.rows_per_case, 1) for side in sides[:2]]
    freedom = np.maximum((spread.counts + new > 0).sum(axis=1) - 1, 1)
    usual = (sizes[0] * one + sizes[1] * rest) / sum(sizes)
    telling = ((one - rest) ** 2 / usual).sum(axis=1) / (1 / sizes[0] + 1 / sizes[1])
    is_odd = chdtrc(freedom, telling) < 0.1
    for share in shares:
        mixed = share * one + (1 - share) * rest
        luck = share**2 / sizes[0] + (1 - share) ** 2 / sizes[1] + 1 / min(cases, len(rows))
        gap = ((now - mixed) ** 2 / ((now + mixed) / 2)).sum(axis=1) / luck
        is_odd &= chdtrc(freedom, gap) < LEVEL / len(freedom)
        is_odd &= abs(now - mixed).sum(axis=1) / 2 >= NOTICED
    return np.flatnonzero(is_odd).tolist()


def shifts(spread: Spread, x: Floats, schema: Schema, rows_per_case: float) -> list[Shift]:
    """The columns that differ by more than chance explains, the most shifted first."""
    if schema.texts:
        x, schema = narrowed(x[sample(np.arange(len(x)), MOST_TEXTS)], schema)
        x = _as_numbers(x, schema, spread.common_words)
    found = []
    for place, (old, new) in enumerate(
        zip(spread.counts, _counts(x, spread.marks, schema), strict=True)
    ):
        before, now = old / old.sum(), new / new.sum()
        size = float(abs(before - now).sum() / 2)
        cases = np.array([old / spread.rows_per_case, new / rows_per_case])
        if size >= NOTICED and _chance(cases, schema.n_values[place] > 0) < LEVEL / x.shape[1]:
            known = x[~np.isnan(x[:, place]), place]
            found.append(
                Shift(place, size, before, now, np.median(known) if len(known) else np.nan)
            )
    return sorted(found, key=lambda each: -each.size)


def _chance(cases: Floats, is_nominal: bool) -> float:
    """Of so large a difference between two rows of counts, by Fisher's exact test.

    Each bin is set against the rest, and for numbers all the bins below each mark.
    """
    from scipy.special import gammaln, softmax  # scipy.stats takes half a second to import

    parts = (
        cases if is_nominal else np.column_stack([cases[:, :MARKS].cumsum(axis=1), cases[:, -1]])
    )
    (old, new), sizes = parts.round(), cases.sum(axis=1).round()
    # [count of the old rows in a bin, bin]: the other cells of each table with these margins.
    own = np.arange(sizes[0] + 1)[:, None]
    cells = own, sizes[0] - own, old + new - own, sizes[1] - old - new + own
    by_luck = softmax(-sum(gammaln(np.maximum(each + 1, 0)) for each in cells), axis=0)
    tails = [(by_luck * is_beyond).sum(axis=0) for is_beyond in (own <= old, own >= old)]
    return float(2 * len(old) * np.min(tails))


def _marks(cells: Floats, is_nominal: bool) -> Floats:
    known = cells[~np.isnan(cells)]
    if not len(known):
        return np.full(MARKS, np.inf)
    if not is_nominal:
        return np.quantile(known, np.arange(1, MARKS + 1) / (MARKS + 1), method="lower")
    commonest = np.argsort(-np.bincount(known.astype(np.int64), minlength=MARKS), kind="stable")
    return commonest[:MARKS].astype(np.float64)


def _counts(x: Floats, marks: Floats, schema: Schema) -> Ints:
    counts = []
    for cells, own, is_nominal in zip(x.T, marks, schema.n_values > 0, strict=True):
        if is_nominal:
            bins = np.select([cells == mark for mark in own], [*range(MARKS)], MARKS)
        else:
            bins = np.searchsorted(own, cells)
        counts.append(np.bincount(np.where(np.isnan(cells), MARKS + 1, bins), minlength=MARKS + 2))
    return np.array(counts)


def _common_words(texts: Texts, codes: Floats) -> Ints:
    hashes, strengths = texts.terms
    holders = np.bincount(strengths[texts.places(codes)].indices, minlength=len(hashes))
    holders[hashes >= HASHES] = 0
    commonest = np.argsort(-holders, kind="stable")[:COMMON_WORDS]
    return hashes[commonest[holders[commonest] > 0]]


def _as_numbers(x: Floats, schema: Schema, common: tuple[Ints, ...]) -> Floats:
    x = np.array(x)
    for (place, texts), words in zip(schema.texts.items(), common, strict=True):
        hashes, strengths = texts.terms
        held = (strengths[texts.places(x[:, place])] > 0).astype(np.float64)
        shares = (held @ np.isin(hashes, words)) / np.maximum(held @ (hashes < HASHES), 1)
        x[:, place] = np.where(np.isnan(x[:, place]), np.nan, shares)
    return x
