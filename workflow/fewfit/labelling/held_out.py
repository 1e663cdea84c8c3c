"""What one classifier says of a table's rows, with no row scored by a model that has learnt it."""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Learner, Prediction
from fewfit.datasets.table import Table
from fewfit.progress import progress_bar
from fewfit.protocol.scoring import run_split

FOLDS, FOLDS_OF_MANY_ROWS, MANY_ROWS = 10, 5, 1_000
# While each of many classes has few labels, a model that lacks a tenth of them is clearly worse.
FOLDS_OF_SMALL_CLASSES, FEW_ROWS = 20, 300
ENOUGH_ROWS, ENOUGH_RARER = 1_000, 200  # held out; and of them, outside the commonest class
YARDSTICK = 500  # the unlabelled rows that every fold's model scores too
TINY = 1e-9


class PoolScores(NamedTuple):
    rows: Ints  # the labelled ones that were held out
    labelled: Prediction  # of those, by cross-validation
    others: Prediction  # by the model of all the labels
    # The probabilities of both, on the folds' average scale, which owes less to luck than any one.
    steady: Floats


def scored(learner: Learner, table: Table, seed: int, every_fold: bool = True) -> PoolScores:
    """Each fold's model has a scale of its own, which pooled scores would take for error.

    So a held-out row gets the final model's score at the same rank among the unlabelled rows.
    Without `every_fold`, it stops once enough rows have been held out.
    """
    assert table.others is not None
    everything = np.arange(len(table.y))
    final = run_split(learner, table, everything, table.others, seed).prediction
    yardstick = final.of_rows(slice(YARDSTICK))
    probabilities, ranking, votes = np.empty((3, len(table.y), table.schema.n_classes))
    scales, done = [], np.zeros(len(table.y), dtype=bool)
    is_rarer = table.y != np.bincount(table.y).argmax()
    for test in progress_bar(_folds(table, seed), desc="Estimating the score"):
        rows = np.concatenate([table.x[test], table.others[:YARDSTICK]])
        both = run_split(learner, table, np.delete(everything, test), rows, seed).prediction
        own, theirs = both.of_rows(slice(len(test))), both.of_rows(slice(len(test), None))
        probabilities[test] = rescaled(
            own.probabilities, theirs.probabilities, yardstick.probabilities
        )
        ranking[test] = rescaled(own.ranking, theirs.ranking, yardstick.ranking)
        votes[test] = own.votes
        scales.append(np.log(np.sort(theirs.probabilities, axis=0) + TINY))
        done[test] = True
        if not every_fold and done.sum() >= ENOUGH_ROWS and done[is_rarer].sum() >= ENOUGH_RARER:
            break
    every = np.concatenate([probabilities[done], final.probabilities])
    steady = rescaled(every, yardstick.probabilities, np.exp(np.mean(scales, axis=0)))
    labelled = Prediction(_adding_to_one(probabilities[done]), ranking[done], votes[done])
    return PoolScores(np.flatnonzero(done), labelled, final, _adding_to_one(steady))


def _adding_to_one(scores: Floats) -> Floats:
    return (scores + TINY) / (scores + TINY).sum(axis=1, keepdims=True)


def rescaled(scores: Floats, before: Floats, after: Floats) -> Floats:
    """For each class, from one model's scale to another's, given their scores of the same rows."""
    if len(before) < 50:  # too few to show a scale
        return scores
    columns = []
    for own, old, new in zip(scores.T, before.T, np.sort(after.T), strict=True):
        levels, level = np.unique(np.sort(old), return_inverse=True)
        means = np.bincount(level, new) / np.bincount(level)
        # A class may have no row left among these. Its own must still score above all of them.
        if (top := own.max()) > max(levels[-1], means[-1]):
            levels, means = np.append(levels, top), np.append(means, top)
        if (bottom := own.min()) < min(levels[0], means[0]):
            levels, means = np.append(bottom, levels), np.append(bottom, means)
        columns.append(np.interp(own, levels, means))
    return np.transpose(columns)


def _folds(table: Table, seed: int) -> list[Ints]:
    """By group, or else by class. Unlike a study's folds, they allow a class of one row."""
    count = FOLDS if len(table.y) <= MANY_ROWS else FOLDS_OF_MANY_ROWS
    if table.schema.n_classes > 2 and len(table.y) <= FEW_ROWS:
        count = FOLDS_OF_SMALL_CLASSES
    rng = np.random.default_rng(seed)
    if table.groups is not None and len(groups := np.unique(table.groups)) > 1:
        turn = rng.permutation(len(groups))[np.searchsorted(groups, table.groups)]
    else:
        turn = np.argsort(np.lexsort((rng.random(len(table.y)), table.y)))
    return [test for fold in range(count) if len(test := np.flatnonzero(turn % count == fold))]
