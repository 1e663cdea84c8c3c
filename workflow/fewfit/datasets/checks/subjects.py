"""A column whose values name subjects, such as patients, each of whom has several rows.

The evidence is whether rows that share a value resemble each other, whether they share their
class, and whether the score falls when they are held out together.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.checks.kin import Kin, can_be_held_out, newly_joined
from fewfit.datasets.checks.points import points_of
from fewfit.datasets.checks.trial import FALL, FALL_IN_DOUBT, fall
from fewfit.datasets.sheets.quoting import quoted
from fewfit.datasets.table import Table

FEWEST_SUBJECTS = 5  # that have several rows
# A column can be learnt by heart where it has this many values, of no more rows each on average;
# or twice as many of any size.
MANY_VALUES, FEW_ROWS_EACH = 10, 100
MOST_OF_A_PERSON = 20  # rows, as a rule
# Intraclass correlations of the other columns.
SOMEWHAT_ALIKE, ALIKE, VERY_ALIKE = 0.25, 0.5, 0.75
MARKED, ONE_CLASS_EACH = 0.1, 0.9  # and of the class, which a category seldom tells so well
SURE, SURE_OF_A_NUMBER = 3.0, 4.5  # standard errors. A table may have hundreds of numbers
HUMP = 0.45  # the correlation between how often a number comes and how often the next does
COUNTED_ROWS = 10  # of one value, so that a common one, such as 0, does not decide
FEWEST_COLUMNS = 3  # fewer may follow from a plain category, as a country does from a city
MOST_TRIED = 4
MOST_CLASSES = 20


class Candidate(NamedTuple):
    name: str
    values: Floats  # of the sampled rows; NaN is missing
    of_all_rows: Callable[[], Floats]
    place: int | None  # among the features, or None for a column that is left out
    is_number: bool
    is_like_an_id: bool  # by its heading or its cells' form. That only earns it a hearing


class Likeness(NamedTuple):
    """Of the rows that share a value: their intraclass correlation, and that in standard errors."""

    size: float
    sureness: float


class Evidence(NamedTuple):
    column: Candidate
    subjects: int
    are_many: bool
    are_small: bool
    is_measured: bool  # as a height is, which also repeats with its subject
    rows: Likeness
    classes: Likeness


def find_subjects(table: Table, rows: Ints, candidates: Iterable[Candidate]) -> Kin | None:
    """`rows` is a sample. Of several such columns, the finest name comes first."""
    suspects = sorted(
        filter(_is_suspect, _weighed(table, rows, candidates)),
        key=lambda each: (each.is_measured, each.column.is_number, -each.subjects),
    )
    return next(filter(None, (_tried(table, each) for each in suspects[:MOST_TRIED])), None)


def _is_suspect(evidence: Evidence) -> bool:
    column, _, are_many, _, is_measured, rows, classes = evidence
    if is_measured:
        are_alike = rows.size >= ALIKE and rows.sureness >= SURE_OF_A_NUMBER
        return are_many and are_alike and classes.sureness >= SURE
    of_few = ALIKE if classes.size >= ONE_CLASS_EACH else VERY_ALIKE
    if rows.sureness >= SURE and rows.size >= (SOMEWHAT_ALIKE if are_many else of_few):
        return True
    if column.is_number:
        return are_many and classes.sureness >= SURE_OF_A_NUMBER and classes.size >= MARKED
    return are_many and classes.sureness >= SURE


def _tried(table: Table, evidence: Evidence) -> Kin | None:
    column, _, are_many, are_small, is_measured, rows, classes = evidence
    groups = groups_by(column.of_all_rows())
    if not len(newly_joined(table.groups, groups)) or not can_be_held_out(table.groups, groups):
        return None
    # The many rows of a city may be as alike as the few of a person.
    is_feature, is_coded = column.place is not None, column.is_like_an_id or column.is_number
    are_alike = rows.size >= (ALIKE if is_coded else VERY_ALIKE)
    is_sure = (are_small or is_coded) and (are_alike or classes.size >= ONE_CLASS_EACH)
    in_doubt = is_feature and (not is_sure or column.place in table.schema.texts)
    fallen = fall(table, groups, is_feature and not is_measured)
    falls = fallen >= (FALL_IN_DOUBT if in_doubt else FALL)
    # Even where the score stands, a subject's rows are one case, which widens its interval.
    is_one_case = not in_doubt and (rows.size >= VERY_ALIKE or classes.sureness >= SURE)
    if not (falls or (are_many and is_one_case and not is_measured)):
        return None
    signs = ["resemble each other"] * (rows.size >= SOMEWHAT_ALIKE)
    signs += ["tend to have the same class"] * (classes.sureness >= SURE)
    guess = "may be of one subject" if in_doubt else "look like rows of one subject"
    seen = f"Rows that share a value of {quoted(column.name)} {guess}: they {' and '.join(signs)}."
    # An age may be spread as evenly as a code is, but several subjects share each.
    is_a_code = not is_measured and max(rows.size, classes.size) >= VERY_ALIKE
    names_them = is_feature and not in_doubt and (is_a_code or not column.is_number)
    return Kin("subjects", groups, seen, column.name, in_doubt, names_them, matters=falls)


def groups_by(values: Floats) -> Ints:
    """A gap names no one, and nor does a value far commoner than the rest, such as "unknown"."""
    codes = pd.factorize(values)[0]
    sizes = np.bincount(codes[codes >= 0])
    alone = (codes < 0) | _are_fillers(sizes, len(codes))[codes]
    return np.where(alone, len(sizes) + np.arange(len(codes)), codes)


def _are_fillers(sizes: Ints, rows: int) -> Bools:
    return sizes > max(rows / 10, 8 * np.median(sizes))


def _are_measured(values: Floats, sizes: Ints) -> bool:
    """Numbers that are handed out are whole, and come about equally often, with no hump."""
    if (values % 1).any() or sizes.std() > 1.25 * sizes.mean():
        return True
    steps, rarity = np.diff(values), np.log(sizes) - np.log(sizes).mean()
    has_hump = rarity[1:] @ rarity[:-1] > HUMP * (rarity @ rarity) + 1e-9
    if np.mean(steps == steps.min()) >= 0.75:
        return bool(has_hump)
    # With gaps between them, they lie evenly through their range.
    unevenness = abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))).max()
    return bool(has_hump or unevenness > 1.6 / np.sqrt(len(values)))


def _weighed(table: Table, rows: Ints, candidates: Iterable[Candidate]) -> Iterator[Evidence]:
    y, measured, sampled = table.y[rows], None, len(rows) / len(table.y)
    fewest_repeats = sampled * len(rows) / 10
    for column in candidates:
        ordered = np.sort(column.values)
        if np.count_nonzero(ordered[1:] == ordered[:-1]) < max(FEWEST_SUBJECTS, fewest_repeats):
            continue  # as the test below would, after far more work
        usable = ~np.isnan(column.values)
        if table.groups is not None:  # a group's rows are known to be alike
            usable &= ~pd.DataFrame({0: column.values, 1: table.groups[rows]}).duplicated().values
        order = np.flatnonzero(usable)[np.argsort(column.values[usable], kind="stable")]
        starts = np.flatnonzero(np.diff(column.values[order], prepend=-np.inf))
        sizes = np.diff(starts, append=len(order))
        subjects = int((sizes > 1).sum())
        repeats = (np.minimum(sizes, 8 * np.median(sizes)) - 1).sum() if subjects else 0
        if subjects < FEWEST_SUBJECTS or repeats < fewest_repeats:
            continue
        measured = measured or _measures(table, rows, y)
        points, places, members = measured
        usual = sizes[~_are_fillers(sizes, len(rows))]
        # As many values of equal size would give as many pairs.
        values = usual.sum() ** 2 / (usual**2).sum()
        each = usual.mean() / sampled
        are_many = column.is_like_an_id or values >= MANY_VALUES * (
            1 if each <= FEW_ROWS_EACH else 2
        )
        is_measured = column.is_number and _are_measured(column.values[order[starts]], sizes)
        if is_measured and not are_many:  # which, like the next, could be no suspect
            continue
        of_rows = points[order][:, places != column.place]
        of_columns = _likeness(of_rows, starts, sizes, column.is_number)
        if of_columns.sureness < SURE and not are_many:
            continue
        of_classes = _likeness(members[order], starts, sizes, column.is_number)
        if len({*places} - {column.place}) < FEWEST_COLUMNS:
            of_columns = of_columns._replace(size=min(of_columns.size, SOMEWHAT_ALIKE))
        yield Evidence(
            column,
            subjects,
            bool(are_many),
            bool(each <= MOST_OF_A_PERSON),
            is_measured,
            of_columns,
            of_classes,
        )


def _measures(table: Table, rows: Ints, y: Ints) -> tuple[Floats, Ints, np.ndarray]:
    """The rows as points, less what their class explains; each one's column; and the classes."""
    points, places = points_of(table, rows)
    points -= pd.DataFrame(points).groupby(y).transform("mean").to_numpy() if points.size else 0
    return (
        points,
        places,
        np.eye(MOST_CLASSES, dtype=np.float32)[y % MOST_CLASSES][:, : y.max() + 1],
    )


def _likeness(points: Floats, starts: Ints, sizes: Ints, is_number: bool) -> Likeness:
    """`points` are in the order of the values. For a number, rows of the next values are alike too
    if it is a measurement, so only what goes beyond that counts.
    """
    points = points - points.mean(axis=0)
    lengths = np.einsum("rd,rd->r", points, points)
    if lengths.sum() < 1e-6:
        return Likeness(0.0, 0.0)
    sums, pairs = np.add.reduceat(points, starts), np.maximum(sizes * (sizes - 1), 1)
    within = ((sums**2).sum(axis=1) - np.add.reduceat(lengths, starts)) / pairs
    weights = np.minimum(sizes, COUNTED_ROWS) - 1.0
    weights /= weights.sum()
    noise, beside = 2 / pairs, np.zeros(len(sizes))
    if is_number:
        means = sums / sizes[:, None]
        with_next = (means[1:] * means[:-1]).sum(axis=1)
        with_next = np.concatenate([with_next[:1], with_next, with_next[-1:]])
        beside = (with_next[1:] + with_next[:-1]) / 2
        noise = noise + 1 / (sizes * np.median(sizes))
    excess, spread = weights @ (within - beside), lengths.mean() - weights @ beside
    some = points[:: 1 + len(points) // 500]
    error = np.sqrt(weights**2 @ noise) * np.linalg.norm(some.T @ some / len(some))
    return Likeness(
        float(excess / max(spread, lengths.mean() / 10)), float(excess / max(error, 1e-9))
    )
