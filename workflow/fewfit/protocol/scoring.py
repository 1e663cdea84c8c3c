"""Fit one classifier on a batch of splits, and measure it on their test rows."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from fewfit import stopwatch
from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Learner, Prediction
from fewfit.datasets.table import Table
from fewfit.errors import InputError, Refusal
from fewfit.metrics.compute import measure
from fewfit.protocol.splits import Split, Splits, fit_seed
from fewfit.specs import Protocol

Columns = dict[str, Any]

# Predictions are measured in stacks of about this many numbers, which is far quicker than singly.
STACK_SIZE = 400_000
LONGEST_MESSAGE = 300


class Outcome(NamedTuple):
    prediction: Prediction
    status: str
    message: str
    complexity: float
    fit_seconds: float
    predict_seconds: float


def run_split(learner: Learner, table: Table, draw: Ints, rows: Floats, seed: int) -> Outcome:
    """Fit on the draw and predict `rows`. A refusal gives every class the same probability."""
    x, y = table.x.take(draw, axis=0), table.y.take(draw)
    start = stopwatch.now()
    try:
        fitted = learner.fit(x, y, table.task, seed)
        middle = stopwatch.now()
        prediction = fitted.predict(rows)
        end = stopwatch.now()
    except Refusal as refusal:
        classes = table.schema.n_classes
        equal = np.full((len(rows), classes), 1 / classes)
        message, seconds = refusal.message[:LONGEST_MESSAGE], stopwatch.now() - start
        return Outcome(Prediction(equal, equal), refusal.status, message, np.nan, seconds, 0.0)
    return Outcome(prediction, "ok", "", fitted.complexity(), middle - start, end - middle)


def class_shares(table: Table, protocol: Protocol) -> Floats | None:
    """The weight of each class, where a test fold does not hold them in proportion."""
    if protocol.resampling != "leave-one-out":
        return None
    return np.bincount(table.y) / len(table.y)


def score_splits(
    learner: Learner,
    table: Table,
    splits: Splits,
    chosen: Iterable[Split],
    protocol: Protocol,
    timeout: float | None = None,
) -> Columns:
    """The columns of the score rows of the chosen splits. Past `timeout` the process is ended."""
    shares = class_shares(table, protocol)
    parts = []
    for fold, members in groupby(chosen, lambda split: split.fold):
        test = splits.tests[fold]
        rows, y = table.x.take(test, axis=0), table.y.take(test)
        for stack in _stacks(list(members), len(test) * table.schema.n_classes):
            outcomes = []
            for split in stack:
                draw, seed = splits.draw(split), fit_seed(protocol.seed, split)
                known = splits.table_for(table, split)
                with stopwatch.time_limit(timeout):
                    outcomes.append(run_split(learner, known, draw, rows, seed))
            parts.append(_score_stack(stack, outcomes, y, table.positive, shares))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def require_one_fit(columns: Columns, who: str) -> None:
    """An estimator that refuses everything is a mistake, and must not read as AUC 0.5."""
    if "ok" not in columns["status"]:
        largest = columns["size"].argmax()
        reason = columns["message"][largest] or columns["status"][largest]
        raise InputError(f"{who} refused every split. At {columns['size'][largest]} rows: {reason}")


def _stacks(splits: list[Split], numbers_each: int) -> Iterator[list[Split]]:
    height = max(1, STACK_SIZE // numbers_each)
    return (splits[start : start + height] for start in range(0, len(splits), height))


def _score_stack(
    stack: list[Split], outcomes: list[Outcome], y: Ints, positive: int, shares: Floats | None
) -> Columns:
    predictions, status, message, complexity, fit, predict = zip(*outcomes, strict=True)
    probabilities = ranking = np.array([each.probabilities for each in predictions])
    if any(each.ranking is not each.probabilities for each in predictions):
        ranking = np.array([each.ranking for each in predictions])
    votes = None
    if any(each.choices is not None for each in predictions):
        votes = np.array([each.votes for each in predictions])
    # The adapter refuses such scores from an estimator, so here they are a built-in's bug.
    if not np.isfinite(probabilities).all():
        at_fault = stack[np.isfinite(probabilities).all(axis=(1, 2)).argmin()]
        raise FloatingPointError(f"probabilities that are not finite at {at_fault}")
    return {
        **dict(zip(Split._fields, np.array(stack).T, strict=True)),
        "status": np.array(status),
        "message": np.array(message),
        **measure(y, probabilities, ranking, positive, shares, votes),
        "complexity": np.array(complexity),
        "fit_seconds": np.array(fit),
        "predict_seconds": np.array(predict),
    }
