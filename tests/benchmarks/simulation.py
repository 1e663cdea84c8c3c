"""Simulated data sets with known truth, cut by fewfit's splits and scored by its metrics.

A table has two blocks of Gaussian columns. Where their distances are equal, a learner is truly as
good on one as on the other. The learners are fitted to many draws at once.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.metrics.compute import measure
from fewfit.protocol.description import describe
from fewfit.protocol.splits import make_splits
from fewfit.schema import Column, Schema
from fewfit.specs import Protocol

BLOCK = 5
METRICS = ["auc", "accuracy", "balanced_accuracy", "f1", "average_precision", "log_loss", "brier"]


@dataclass(frozen=True)
class Case:
    name: str
    rows: int
    prevalence: float
    distances: tuple[float, ...]  # between the two classes' centres, in each block
    sizes: tuple[int, ...]  # the full size is added
    resampling: str = "kfold"
    repeats: int = 10
    group_rows: int = 1  # rows of a group share their class and half of their noise
    timed: bool = False


def population(case, rows, random, group_rows=1):
    """Columns [block, row, column] and labels."""
    shape = (len(case.distances), rows // group_rows, BLOCK)
    y = np.repeat(random.random(shape[1]) < case.prevalence, group_rows).astype(np.int64)
    noise = np.repeat(random.normal(size=shape), group_rows, axis=1)
    if group_rows > 1:
        noise = (noise + random.normal(size=noise.shape)) / np.sqrt(2)
    direction = np.arange(1, BLOCK + 1) / np.linalg.norm(np.arange(1, BLOCK + 1))
    return noise + np.multiply.outer(np.outer(case.distances, y), direction), y


def _centres(x, y):
    """Each class's centre [block, draw, column], and the log odds of the classes."""
    ones = y.sum(axis=1, keepdims=True)
    zeros = y.shape[1] - ones
    of_ones = (y[:, None, :] @ x)[:, :, 0]
    of_zeros = (np.ones(y.shape[1]) @ x) - of_ones
    odds = np.log((ones + 1) / (zeros + 1))
    return of_zeros / np.maximum(zeros, 1), of_ones / np.maximum(ones, 1), odds


def _linear(weights, middle, odds, test):
    offset = (weights * middle).sum(axis=2, keepdims=True)
    return expit((test @ weights[..., None])[..., 0] - offset + odds)


def centroid(x, y, test):
    """Linear discriminant analysis with unit covariance: a steady learner."""
    zero, one, odds = _centres(x, y)
    return _linear(one - zero, (one + zero) / 2, odds, test)


def best_column(x, y, test):
    """The same on the one column that looks best: it jumps from draw to draw, as a tree does."""
    zero, one, odds = _centres(x, y)
    gap = one - zero
    best = np.abs(gap) == np.abs(gap).max(axis=2, keepdims=True)
    return _linear(gap * best, (one + zero) / 2, odds, test)


def neighbour(x, y, test):
    """The nearest row's class: a learner that stays noisy at every size."""
    distances = (x**2).sum(axis=3)[:, :, None] - 2 * test @ x.swapaxes(2, 3)
    return 0.1 + 0.8 * np.take_along_axis(y[None], distances.argmin(axis=3), axis=2)


def _predict(learners, x, y, test):
    """[learner, block, draw, test row], from x [block, draw, row, column] and y [draw, row]."""
    predicted = np.array([learner(x, y.astype(float), test) for learner in learners])
    predicted[:, :, y.min(axis=1) == y.max(axis=1)] = 0.5  # one class: a refusal
    return predicted


def _score(y, predicted, class_shares=None):
    """[metric, ...] for predictions [..., test row]."""
    flat = predicted.reshape(-1, len(y))
    probabilities = np.stack([1 - flat, flat], axis=2)
    measured = measure(y, probabilities, probabilities, 1, class_shares)
    return np.array([measured[name].reshape(predicted.shape[:-1]) for name in METRICS])


def simulate(case, learners, seed):
    """One data set: scores [metric, learner, block, size, fold, repeat], and its record."""
    random = np.random.default_rng([seed, case.rows, *case.name.encode()])
    schema = Schema((Column("unused"),), ("no", "yes"))
    order = np.arange(case.rows)
    groups = order // case.group_rows if case.group_rows > 1 else None
    protocol = Protocol(case.resampling, repeats=case.repeats, sizes="powers+full", seed=seed)
    splits = None
    while splits is None:
        x, y = population(case, case.rows, random, case.group_rows)
        table = Table(x[0], y, schema, groups=groups, times=order * 1.0 if case.timed else None)
        with suppress(InputError):  # too few positives for the folds: a user would be told so
            splits = make_splits(table, protocol)

    sizes = [*case.sizes, splits.sizes[-1]]
    counts = np.bincount(y)
    shares = counts / len(y) if case.resampling == "leave-one-out" else None
    folds = []
    for shuffles, test in zip(splits.shuffles, splits.tests, strict=True):
        drawn, labels, tested = x[:, shuffles], y[shuffles], x[:, None, test]
        predicted = [_predict(learners, drawn[:, :, :s], labels[:, :s], tested) for s in sizes]
        folds.append(_score(y[test], np.stack(predicted, axis=2), shares))
    record = describe(table, splits) | {"positive": 1, "sizes": sizes}
    return np.stack(folds, axis=4), record


def population_means(case, learners, sizes, rounds):
    """[metric, learner, block, size], from fresh draws and fresh test rows, with no resampling."""
    random = np.random.default_rng([case.rows, *case.name.encode()])
    draws, total = 10, 0
    for _ in range(rounds):
        test, truth = population(case, 400, random)
        # A draw from a grouped table repeats groups, so it needs a whole table to come from.
        pool = case.rows if case.group_rows > 1 else max(sizes)
        x, y = population(case, draws * pool, random, case.group_rows)
        rows = random.permuted(np.arange(len(y)).reshape(draws, -1), axis=1)
        predicted = [
            _predict(learners, x[:, rows[:, :s]], y[rows[:, :s]], test[:, None]) for s in sizes
        ]
        total += _score(truth, np.stack(predicted, axis=2)).mean(axis=4)
    means = total / rounds
    if case.distances[0] == case.distances[1]:
        means[:] = means.mean(axis=2, keepdims=True)
    return means
