"""A closer look at one classifier on a few splits: its confusions, ROC curve and training score."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fewfit import stopwatch
from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.datasets.table import Table
from fewfit.metrics.compute import confusion, measure
from fewfit.protocol.scoring import class_shares, run_split
from fewfit.protocol.splits import Split, Splits, fit_seed
from fewfit.schema import Schema
from fewfit.specs import Protocol

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
MOST_TRAINING_ROWS = 2_000  # that are scored
MOST_DRAWN_ROWS = 10_000  # over the splits of one size, of which there is always one


class _Keeping:
    """A learner that keeps its latest model."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        self.latest = self._learner.fit(x, y, schema, seed)
        return self.latest


def diagnose(
    learner: Learner,
    table: Table,
    splits: Splits,
    protocol: Protocol,
    timeout: float | None,
    keep: Callable[[tuple[Fitted, Ints]], None] | None = None,
    is_thorough: bool = False,
) -> list[dict[str, Any]]:
    """For each size, means over its first splits, as plain numbers and lists.

    `keep` is given each model of the largest size, with its test rows. If it `is_thorough`, that
    size has ten times the rows, so that the columns are judged on as many as `fewfit fit` has.
    """
    keeping = _Keeping(learner)
    shares = class_shares(table, protocol)
    folds, repeats, _ = splits.shuffles.shape
    first = [(fold, repeat) for repeat in range(repeats) for fold in range(folds)]
    findings = []
    for size in splits.sizes:
        rows_allowed = MOST_DRAWN_ROWS * (10 if is_thorough and size == splits.sizes[-1] else 1)
        count = min(10 if shares is None else 200, max(1, rows_allowed // size))
        confusions, curves, train, test = [], [], [], []
        for fold, repeat in first[:count]:
            split = Split(fold, size, repeat)
            draw, held_out = splits.draw(split), splits.tests[fold]
            seen = draw[:MOST_TRAINING_ROWS]
            rows = table.x[np.concatenate([held_out, seen])]
            known = splits.table_for(table, split)
            with stopwatch.time_limit(timeout):
                both = run_split(keeping, known, draw, rows, fit_seed(protocol.seed, split))
            if keep and size == splits.sizes[-1] and both.status == "ok":
                keep((keeping.latest, held_out))
            on_test = both.prediction.of_rows(slice(len(held_out)))
            on_train = both.prediction.of_rows(slice(len(held_out), None))

            confusions.append(confusion(table.y[held_out], on_test.votes))
            if shares is None:  # a pair of rows has no curve
                curves.append(roc(table.y[held_out], on_test.ranking, table.positive))
            if len(np.unique(table.y[seen])) > 1:  # one class has no training AUC
                train.append(_metrics(table.y[seen], on_train, table.positive, None))
                test.append(_metrics(table.y[held_out], on_test, table.positive, shares))
        findings.append(
            {
                "size": size,
                "confusion": _as_shares(np.sum(confusions, axis=0), shares).tolist(),
                "roc": np.mean(curves, axis=0).tolist() if curves else [],
                "train": _means(train),
                "test": _means(test),
            }
        )
    return findings


def roc(y: Ints, ranking: Floats, positive: int) -> Floats:
    """The true positive rate at each false positive rate; of many classes, each one's mean."""
    if ranking.shape[1] == 2:
        return _roc(y == positive, ranking[:, 1] if positive == 1 else -ranking[:, 1])
    return np.mean([_roc(y == label, ranking[:, label]) for label in np.unique(y)], axis=0)


def _roc(wanted: np.ndarray, scores: Floats) -> Floats:
    level = np.unique(-scores, return_inverse=True)[1]
    hits, misses = (np.cumsum([0, *np.bincount(level, rows)]) for rows in (wanted, ~wanted))
    return np.interp(FALSE_POSITIVE_RATES, misses / misses[-1], hits / hits[-1])


def _metrics(y: Ints, scores: Prediction, positive: int, shares: Floats | None) -> dict[str, float]:
    probabilities, ranking, votes = scores.probabilities, scores.ranking, scores.votes
    values = measure(y, probabilities[None], ranking[None], positive, shares, votes[None])
    return {name: float(value[0]) for name, value in values.items()}


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]} if rows else {}


def _as_shares(counts: Floats, shares: Floats | None) -> Floats:
    if shares is not None:
        counts = counts * (shares / np.maximum(counts.sum(axis=1), 1))[:, None]
    return counts / counts.sum()
