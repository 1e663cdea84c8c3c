"""Every metric of a stack of predictions on one test fold.

The predicted class is the most probable one, unless the classifier has a threshold of its own. A
row whose highest probability is shared counts in equal parts for each class that shares it, which
is the mean over all ways to break the tie. So a refusal is right on one row in K, whatever the
names, order and sizes of the K classes.

A prediction's scores do not depend on the rest of its stack, down to the last bit.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints

# The floor of a probability in the log loss, as in scikit-learn.
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)


def measure(
    y: Ints,
    probabilities: Floats,
    ranking: Floats,
    positive: int,
    class_shares: Floats | None = None,
    votes: Floats | None = None,
) -> dict[str, Floats]:
    """Each metric and confusion count, from arrays of shape [splits, test rows, classes].

    With two classes, recall and its kin are about `positive`. With more, they are means over the
    classes that the fold holds, and the counts are sums over them, each against the rest.
    `class_shares` weights the rows so that each class counts for its share; counts stay counts.
    `votes` take the place of the probabilities in choosing each row's class.
    """
    n_classes = probabilities.shape[2]
    fold = _Fold.of(y, n_classes, class_shares)
    about = np.array([positive]) if n_classes == 2 else fold.held
    by_class = fold.arrange(probabilities)
    ranks = by_class if ranking is probabilities else fold.arrange(ranking)
    counts = _confusion(fold, by_class if votes is None else fold.arrange(votes))
    return {
        **_ordering_metrics(fold, ranks, about),
        **_decision_metrics(fold, counts, about),
        **_probability_metrics(fold, by_class),
        **{name: _total(cells) for name, cells in _outcomes(counts, about)._asdict().items()},
    }


def auc(y: Ints, ranking: Floats) -> float:
    """The AUC of one prediction of shape [rows, classes]. Ties count a half."""
    fold = _Fold.of(y, ranking.shape[1])
    return float(_ordering_metrics(fold, fold.arrange(ranking[None]), np.array([1]))["auc"][0])


def confusion(y: Ints, probabilities: Floats) -> Floats:
    """Rows by [actual class, predicted class], for one prediction of shape [rows, classes]."""
    fold = _Fold.of(y, probabilities.shape[1])
    return _confusion(fold, fold.arrange(probabilities[None]))[0]


class _Fold(NamedTuple):
    order: Ints  # the test rows, class after class
    y: Ints  # in that order
    rows: Ints  # of each class
    held: Ints  # the classes that have rows
    weights: Floats  # of one row of each class

    @classmethod
    def of(cls, y: Ints, n_classes: int, class_shares: Floats | None = None) -> "_Fold":
        order = np.argsort(y, kind="stable")
        rows = np.bincount(y, minlength=n_classes)
        weights = np.ones(n_classes) if class_shares is None else class_shares / np.maximum(rows, 1)
        return cls(order, np.asarray(y)[order], rows, np.flatnonzero(rows), weights)

    def arrange(self, scores: Floats) -> Floats:
        """[class, split, row], with the rows in `order`."""
        by_class = np.ascontiguousarray(np.moveaxis(scores, 2, 0), dtype=np.float64)
        return by_class.take(self.order, axis=2)

    @property
    def starts(self) -> Ints:
        return (np.cumsum(self.rows) - self.rows)[self.held]

    def mean(self, values: Floats) -> Floats:
        """The weighted mean over the rows of [split, row]."""
        sums = np.add.reduceat(values, self.starts, axis=1)
        return _total(sums * self.weights[self.held]) / (self.rows * self.weights).sum()


def _total(values: Floats) -> Floats:
    """Sum the last axis. numpy adds in an order that depends on the layout, so fix the layout."""
    return np.ascontiguousarray(values).sum(axis=-1)


def _confusion(fold: _Fold, probabilities: Floats) -> Floats:
    """[split, actual, predicted]."""
    n_classes, splits, _ = probabilities.shape
    best = probabilities == probabilities.max(axis=0)
    votes = best * (1.0 / best.sum(axis=0, dtype=np.int32))
    counts = np.zeros((splits, n_classes, n_classes))
    counts[:, fold.held] = np.add.reduceat(votes, fold.starts, axis=2).transpose(1, 2, 0)
    return counts


class _Outcomes(NamedTuple):
    """[split, class]: each class against the rest."""

    true_positives: Floats
    false_positives: Floats
    false_negatives: Floats
    true_negatives: Floats


def _outcomes(counts: Floats, classes: Ints) -> _Outcomes:
    actual, predicted = _total(counts), _total(counts.swapaxes(1, 2))
    hits = counts[:, classes, classes]
    false_alarms = predicted[:, classes] - hits
    others = _total(actual)[:, None] - actual[:, classes]
    return _Outcomes(
        hits, false_alarms, actual[:, classes] - hits, np.maximum(others - false_alarms, 0)
    )


def _decision_metrics(fold: _Fold, counts: Floats, about: Ints) -> dict[str, Floats]:
    def macro(part: Floats, rest: Floats) -> Floats:
        whole = part + rest
        shares = np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)
        return _total(shares) / part.shape[1]

    weighted = counts * fold.weights[:, None]
    every = _outcomes(weighted, fold.held)
    right, wrong = _total(every.true_positives), _total(every.false_negatives)
    hits, false_alarms, misses, rejections = _outcomes(weighted, about)
    return {
        "accuracy": right / (right + wrong),
        "error": wrong / (right + wrong),
        "balanced_accuracy": macro(every.true_positives, every.false_negatives),
        "recall": macro(hits, misses),
        "specificity": macro(rejections, false_alarms),
        "precision": macro(hits, false_alarms),
        "f1": macro(2 * hits, false_alarms + misses),
    }


def _probability_metrics(fold: _Fold, probabilities: Floats) -> dict[str, Floats]:
    of_truth = np.empty(probabilities.shape[1:])
    squares = np.zeros(probabilities.shape[1:])
    for label, (column, end) in enumerate(zip(probabilities, np.cumsum(fold.rows), strict=True)):
        own = slice(end - fold.rows[label], end)
        of_truth[:, own] = column[:, own]
        squares += (column - (fold.y == label)) ** 2
    floored = np.clip(of_truth, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    # By custom, the Brier score of two classes counts one class's error only.
    counted = 0.5 if len(probabilities) == 2 else 1.0
    return {"log_loss": -fold.mean(np.log(floored)), "brier": counted * fold.mean(squares)}


def _ordering_metrics(fold: _Fold, ranking: Floats, about: Ints) -> dict[str, Floats]:
    if len(ranking) == 2:
        (positive,) = about
        by_second = _two_class_steps(fold, ranking[1], 1)
        steps = by_second if positive == 1 else _two_class_steps(fold, ranking[0], 0)
        odds = fold.weights[1 - positive] / fold.weights[positive]
        return {"auc": by_second.auc(), "average_precision": steps.average_precision(odds)}

    areas, precisions = np.zeros((2, ranking.shape[1]))
    for label in fold.held:
        ordered = _Ordered.of(ranking[label], fold.y)
        # Hand and Till (2001) average over pairs of classes: each other class weighs the same.
        areas += ordered.steps(label, 1 / np.maximum(fold.rows, 1)).auc()
        precisions += ordered.steps(label, fold.weights / fold.weights[label]).average_precision()
    return {"auc": areas / len(fold.held), "average_precision": precisions / len(fold.held)}


class _Steps(NamedTuple):
    """One entry for each distinct score of each split, from the highest score down."""

    firsts: Ints  # each split's first entry
    hits: Floats  # rows of the class that score at least this
    others: Floats  # the same for the other classes, by weight

    def auc(self) -> Floats:
        lasts = np.append(self.firsts[1:], len(self.hits)) - 1
        trapezoids = self._gain(self.others) * (2 * self.hits - self._gain(self.hits))
        whole = 2 * self.hits[lasts] * self.others[lasts]
        return np.minimum(np.add.reduceat(trapezoids, self.firsts) / whole, 1)

    def average_precision(self, weight_of_others: float = 1.0) -> Floats:
        precision = self.hits / (self.hits + weight_of_others * self.others)
        found = self._gain(self.hits)
        return np.add.reduceat(found * precision, self.firsts) / np.add.reduceat(found, self.firsts)

    def _gain(self, running: Floats) -> Floats:
        gain = np.empty_like(running)
        np.subtract(running[1:], running[:-1], out=gain[1:])
        gain[self.firsts] = running[self.firsts]
        return gain


class _Ordered(NamedTuple):
    """Each split's rows from the highest score down."""

    y: Ints  # [split, row]
    ends: Ints  # the flat position of the last row of each run of equal scores
    firsts: Ints  # each split's first run

    @classmethod
    def of(cls, scores: Floats, y: Ints) -> "_Ordered":
        order = np.argsort(-scores, axis=1)
        return cls.from_sorted(np.take_along_axis(scores, order, axis=1), y[order])

    @classmethod
    def from_sorted(cls, scores: np.ndarray, y: Ints) -> "_Ordered":
        last = np.ones(scores.shape, dtype=bool)
        np.not_equal(scores[:, 1:], scores[:, :-1], out=last[:, :-1])
        ends = np.flatnonzero(last)
        return cls(y, ends, np.searchsorted(ends, np.arange(0, y.size, y.shape[1])))

    def running(self, values: np.ndarray) -> Floats:
        return np.cumsum(values, axis=1).ravel()[self.ends].astype(np.float64, copy=False)

    def steps(self, label: int, class_weights: Floats) -> _Steps:
        own = self.y == label
        others = np.where(own, 0.0, class_weights[self.y])
        return _Steps(self.firsts, self.running(own), self.running(others))


def _two_class_steps(fold: _Fold, scores: Floats, label: int) -> _Steps:
    own = (fold.y == label).astype(np.int64)
    levels = _as_integers(scores)
    if levels is None:
        ordered = _Ordered.of(scores, own)
    else:
        # Sorting values is several times quicker than sorting positions, so the class goes along.
        keys = ~levels.view(np.uint64) << 1 | own.view(np.uint64)
        keys.sort(axis=1)
        ordered = _Ordered.from_sorted(keys >> 1, (keys & 1).view(np.int64))
    hits = ordered.running(ordered.y)
    seen = np.tile(np.arange(1.0, len(own) + 1), len(scores))[ordered.ends]
    return _Steps(ordered.firsts, hits, seen - hits)


def _as_integers(scores: Floats) -> Ints | None:
    """Integers whose last 63 bits order and tie as the scores do, unless those span too much."""
    if scores.min() >= 0:
        return scores.view(np.int64)
    # Below 2, the first bit of a number's exponent is free. It takes the place of the sign.
    small = scores * 2.0**-512
    if np.abs(small).max() >= 2 or not np.array_equal(small * 2.0**512, scores):
        return None
    bits = (small + 0.0).view(np.int64)  # adding turns -0.0 into 0.0
    return bits ^ bits >> 63 ^ 1 << 62
