"""How often a model was right on held-out rows, by how sure it was. `automating.py` acts on it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.learner import Fitted
from fewfit.datasets.table import Table
from fewfit.errors import Refusal
from fewfit.labelling.estimate import picked_by_class
from fewfit.labelling.held_out import YARDSTICK, rescaled
from fewfit.labelling.strangeness import BY_TEXT, Classes, Placing
from fewfit.metrics.intervals import Scored, design_effect
from fewfit.schema import Schema

FOLDS, USUAL_ROWS, MOST_ROWS = 10, 2_000, 5_000
# The share of the usual rows that count as strange. New topics lie close to known ones, so it
# takes this many to catch them, and only a sentence model repays that.
STRANGE, STRANGE_BY_TERMS, STRANGE_BY_MEANING = 0.005, 0.05, 0.22


class TrackRecord(NamedTuple):
    """A row's confidence is the probability of its predicted class, and 0 if it is strange."""

    confidences: Floats  # of the held-out rows that were not strange, ascending
    is_right: Bools
    row_weight: float  # under 1 where related rows share their luck
    labels: int
    usual: Floats  # the confidences of a sample of the table's rows, descending
    placing: Placing
    classes: Classes
    farthest: float  # from its class, for a row that is not strange

    def are_strange(self, x: Floats, schema: Schema, predicted: Ints) -> Bools:
        if not len(self.usual):  # so nothing is known of any row
            return np.zeros(len(x), bool)
        return self.classes.distances(self.placing.points(x, schema), predicted) > self.farthest


def track_record(
    table: Table, x: Floats, fitted: Fitted, folds: list[tuple[Fitted, Ints]], scored: Scored
) -> TrackRecord:
    """`scored` has the folds' test rows, in the table's order. It learns from the cells of `x`."""
    rows = np.sort(np.concatenate([np.zeros(0, np.int64), *(test for _, test in folds)]))
    kept = np.flatnonzero(~picked_by_class(table)[rows])
    if not len(kept):
        none = np.zeros(0)
        return TrackRecord(none, none > 0, 1.0, len(table.y), none, BY_TEXT, Classes(none, ()), 0.0)
    confidences = np.zeros(len(table.y))
    confidences[rows] = confidences_of(scored.probabilities, scored.predicted)
    confidences = _on_final_scale(confidences, table, fitted, folds)
    kept = kept[:: 1 + len(kept) // MOST_ROWS]
    rows, scored = rows[kept], scored.of_rows(kept)
    is_right, schema = scored.predicted == scored.y, table.schema
    placing, strange = Placing.by_numbers(x, schema), STRANGE
    if schema.texts:
        points = BY_TEXT.points(x, schema)
        distances, nearest = _held_out(table, points, rows, scored.predicted)
        guessing = np.bincount(scored.y).max() / len(rows)
        # Texts are the measure if their topic tells at least half of what the model knows.
        is_topical = (nearest == scored.y).mean() >= (guessing + is_right.mean()) / 2
        if is_topical or len(schema.texts) == len(schema.columns):
            has_model = any(texts.model for texts in schema.texts.values())
            placing = BY_TEXT
            strange = STRANGE_BY_MEANING if has_model and is_topical else STRANGE_BY_TERMS
    if not placing.by_text:
        points = placing.points(x, schema)
        distances = _held_out(table, points, rows, scored.predicted)[0]
    classes = Classes.of(points, table.y, schema.n_classes)
    confidences = confidences[rows]

    usual = np.column_stack([confidences, distances])
    if table.others is not None and table.all_rows:  # chosen rows count by their share of the table
        count = min(table.all_rows, USUAL_ROWS)
        known = round(count * len(table.y) / table.all_rows)
        others = table.others[: max(count - known, 1)]
        said = fitted.predict(others)
        predicted = said.votes.argmax(axis=1)
        theirs = (
            confidences_of(said.probabilities, predicted),
            classes.distances(placing.points(others, schema), predicted),
        )
        some = np.linspace(0, len(rows) - 1, known).astype(int)
        usual = np.concatenate([usual[some], np.column_stack(theirs)])
    # Rows of a class with no label are strange anyway, and count towards that share.
    finite = np.append(usual[np.isfinite(usual[:, 1]), 1], 0)
    kept_share = min((1 - strange) * len(usual) / len(finite), 1 - strange / 4)
    farthest = float(np.quantile(finite, kept_share))
    familiar = np.flatnonzero(distances <= farthest)
    familiar = familiar[np.lexsort((is_right[familiar], confidences[familiar]))]
    weight = 1 / design_effect(is_right.astype(np.int64), scored.groups)
    return TrackRecord(
        *(confidences[familiar], is_right[familiar], float(weight), len(table.y)),
        np.sort(usual[:, 0] * (usual[:, 1] <= farthest))[::-1].copy(),
        *(placing, classes, farthest),
    )


def confidences_of(probabilities: Floats, predicted: Ints) -> Floats:
    return probabilities[np.arange(len(predicted)), predicted]


def _on_final_scale(
    confidences: Floats, table: Table, fitted: Fitted, folds: list[tuple[Fitted, Ints]]
) -> Floats:
    """One fit may be bolder than the next. So each is matched to the final one by rank, on rows
    that none has learnt: unlabelled ones, or else crosses of two labelled ones.
    """
    others = table.unlabelled if table.others is None else table.others
    if others is None or len(others) < YARDSTICK / 2:
        if table.schema.texts:  # a cross would keep a whole text that the final one has learnt
            return confidences
        rng = np.random.default_rng(0)
        one, other = table.x[rng.integers(len(table.x), size=(2, YARDSTICK))]
        others = np.where(rng.random(one.shape) < 0.5, one, other)

    def scale(model: Fitted) -> Floats:
        said = model.predict(others[:YARDSTICK])
        return confidences_of(said.probabilities, said.votes.argmax(axis=1))[:, None]

    with suppress(Refusal):
        final = scale(fitted)
        for model, test in folds:
            confidences[test] = rescaled(confidences[test, None], scale(model), final)[:, 0]
    return confidences


def _held_out(table: Table, points: Floats, rows: Ints, predicted: Ints) -> tuple[Floats, Ints]:
    """Each row's distance from its predicted class, and its nearest class, without its group."""
    groups = np.arange(len(table.y)) if table.groups is None else table.groups
    fold = np.unique(groups, return_inverse=True)[1] % FOLDS
    distances, nearest = np.full(len(rows), np.inf), np.zeros(len(rows), np.int64)
    for each in np.unique(fold[rows]) if fold.any() else ():
        classes = Classes.of(points[fold != each], table.y[fold != each], table.schema.n_classes)
        own = fold[rows] == each
        distances[own] = classes.distances(points[rows[own]], predicted[own])
        nearest[own] = classes.nearest(points[rows[own]])
    return distances, nearest
