"""A classifier's score on a table's rows, from labels that were chosen for being hard.

Cross-validation on such labels is far too gloomy. So they are used only to learn what a score says
of a row's class. Then labels are made up for the other rows by those odds, many times over, and
the classifier is measured on each set. See docs/method/labelling.md.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fewfit.analysis.chosen_forecast import Progress
from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.build import from_algorithm
from fewfit.classifiers.learner import Learner
from fewfit.classifiers.text.reading import ReadingText
from fewfit.datasets.checks.finding import association
from fewfit.datasets.informed import informed
from fewfit.datasets.table import CHOSEN, OWN, RANDOM, SEARCHED, Table
from fewfit.labelling.calibration import calibrate, chances
from fewfit.labelling.held_out import PoolScores, scored
from fewfit.metrics.compute import confusion, measure
from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import design_effect

CHOOSER = from_algorithm("blend", {})  # FewFit, by whose doubts `fewfit next` chooses
DRAWS, MOST_CELLS = 100, 40_000  # sets of labels; and rows times classes in each
LEVELS = 250  # of the scores that a saved model keeps
# For the weights of FewFit's log probability, of its probability, and of another classifier's.
EXPECTED, SPREAD = np.array([1.0, 0, 0]), np.array([0.5, 1, 1])
LEAST_PROBABILITY = 1e-3
FEWEST_OWN = 5  # fewer labels in the table cannot skew the model much
SCARCE = 3  # a class with no more labels than this is barely known without any one of them
# Held-out scores depend on each other, and no curve of three weights is quite true. The posterior
# knows of neither, so its spread is widened. tests/benchmarks/estimates.py checks the coverage.
WIDENING, Z = 1.4, 1.96
# With many classes that error fades more slowly than the spread. So past this many labels the
# widening grows by their cube root, up to these factors for the better and the worse end. A chosen
# row fills a gap that no other label covers, so its held-out score errs mostly to the gloomy side.
SETTLED, MOST_FURTHER = 100, np.array([2.0, 1.25])
# A score on fewer rows, or with fewer outside the commonest class, would be mostly their luck.
FEWEST_LEFT, FEWEST_RARER_LEFT = 200, 10

# What the table may be like: some of the scored rows, and the odds of each one's class.
Tables = Iterable[tuple[Ints, Floats]]


class WholeTable(NamedTuple):
    """Two classes: the table's rows in slices of about equal size, from the lowest score up."""

    scores: Floats  # the lowest probability of the positive class in each
    shares: Floats  # of the table's rows
    positives: Floats  # [draw, slice]: the share of the table's rows that are positive and in it


def can_estimate(table: Table) -> bool:
    """Cross-validation needs two classes of two rows."""
    return table.others is not None and _second_largest(table) >= 2


class WholeTableScorer:
    """The score is for the rows that have no label, which are easier than those that were chosen.

    New rows will hold hard ones again. So `for_new_rows`, the labelled rows count too, each as
    if the classifier had not learnt it. They also do where few others are left.
    """

    def __init__(self, table: Table, seed: int, for_new_rows: bool = False) -> None:
        self._table, self._seed, self._for_new_rows = informed(table), seed % 2**31, for_new_rows
        self._last: tuple[Learner, PoolScores] | None = None  # a model asks several things of one

    def scores(self, learner: Learner, metrics: list[str]) -> list[Progress]:
        table, own = self._table, self._scored(learner)
        sides = ((s.probabilities, s.ranking, s.votes) for s in (own.labelled, own.others))
        parts = list(map(np.concatenate, zip(*sides, strict=True)))
        rng, values = np.random.default_rng(self._seed), []
        shares = np.zeros(table.schema.n_classes)
        left, tables = self._judged(own)
        for rows, odds in tables:
            y = (odds.cumsum(axis=1)[:, :-1] < rng.random((len(odds), 1))).sum(axis=1)
            shares += odds.sum(axis=0)
            if len(np.unique(y)) > 1:
                values.append(_measured(y, [part[rows] for part in parts], table.positive, metrics))
        drawn = {name: np.ravel([each[name] for each in values]) for name in metrics}
        return [self._progress(name, drawn[name], shares, left) for name in metrics]

    def confusion(self, learner: Learner) -> Floats:
        """The shares of the rows that `scores` is for, by [actual class, predicted class]."""
        own = self._scored(learner)
        votes = np.concatenate([own.labelled.votes, own.others.votes])
        said = np.eye(votes.shape[1])[votes.argmax(axis=1)]
        return np.mean([odds.T @ said[rows] / len(rows) for rows, odds in self._judged(own)[1]], 0)

    def whole_table(self, learner: Learner) -> tuple[WholeTable, WholeTable]:
        """Of all the rows, and of those that have no label."""
        own = self._scored(learner)
        every = self._in_slices(own, self._tables(own), 0)
        return every, self._in_slices(own, self._of_unlabelled(own), len(own.rows))

    def _in_slices(self, own: PoolScores, tables: Tables, first: int) -> WholeTable:
        positive = self._table.positive
        scores = np.concatenate([own.labelled.probabilities, own.others.probabilities])[:, positive]
        edges = np.unique(np.quantile(scores[first:], np.arange(LEVELS) / LEVELS, method="lower"))
        level = np.searchsorted(edges, scores, side="right") - 1
        shares, positives = [], []
        for rows, odds in tables:
            shares.append(np.bincount(level[rows], minlength=len(edges)) / len(rows))
            positives.append(np.bincount(level[rows], odds[:, positive], len(edges)) / len(rows))
        return WholeTable(edges, np.mean(shares, axis=0), np.array(positives, np.float32))

    def _judged(self, own: PoolScores) -> tuple[int, Tables]:
        """The number of unlabelled rows, or 0 if the score is not for those alone; and its rows."""
        left = (self._table.all_rows or 0) - len(self._table.y)
        if left >= FEWEST_LEFT and not self._for_new_rows:
            tables = list(self._of_unlabelled(own))
            expected = np.median([odds.sum(axis=0) for _, odds in tables], axis=0)
            if expected.sum() - expected.max() >= FEWEST_RARER_LEFT:
                return left, tables
        return 0, self._tables(own)

    def _of_unlabelled(self, own: PoolScores) -> Tables:
        for rows, odds in self._tables(own):
            yield rows[rows >= len(own.rows)], odds[rows >= len(own.rows)]

    def _tables(self, own: PoolScores) -> Tables:
        table, rng = self._table, np.random.default_rng([self._seed, 1])
        assert table.all_rows is not None
        y, known, n_classes = table.y[own.rows], len(own.rows), table.schema.n_classes
        chooser = self._chooser.steady
        features = [np.log(np.maximum(chooser, LEAST_PROBABILITY)), chooser]
        stacked = np.stack(features + [own.steady] * (own is not self._chooser), axis=2)
        used = stacked.shape[2]
        priors, weight = (EXPECTED[:used], SPREAD[:used]), 1 / design_effect(table.y, table.groups)
        sources = [rows[own.rows] for rows in _sources(table)]
        fit = calibrate(stacked[:known], y, sources, *priors, weight)

        unknown = min(len(stacked) - known, max(MOST_CELLS // n_classes, 1_000))
        share = len(table.y) / (table.all_rows - len(table.y))
        in_proportion = min(round(share * unknown), 10 * MOST_CELLS)
        others = np.arange(known, known + unknown)
        for parameters in fit.draws(DRAWS, rng):
            labelled = rng.integers(known, size=in_proportion)  # their luck counts too
            odds = np.eye(n_classes)[y[labelled]], chances(stacked[others], parameters)
            yield np.concatenate([labelled, others]), np.concatenate(odds)

    def _scored(self, learner: Learner) -> PoolScores:
        is_chooser = isinstance(learner, ReadingText) and learner.weighs
        if is_chooser:
            return self._chooser
        if not self._last or self._last[0] is not learner:
            self._last = learner, scored(learner, self._table, self._seed, self._for_new_rows)
        return self._last[1]

    @cached_property
    def _chooser(self) -> PoolScores:
        return scored(CHOOSER, self._table, self._seed, self._for_new_rows)

    def _progress(self, name: str, values: Floats, shares: Floats, left: int) -> Progress:
        table, metric = self._table, METRICS[name]
        growth = (len(table.y) / SETTLED) ** (1 / 3) if table.schema.n_classes > 2 else 1
        widening = WIDENING * np.clip(growth, 1, MOST_FURTHER)
        return Progress(
            len(table.y),
            name,
            *interval(values, metric.perfect, metric.worst_for(table.schema.n_classes), widening),
            chance=metric.chance_for(shares.tolist(), table.positive),
            rows=table.all_rows or len(table.y),
            rarer=len(table.y) - int(np.bincount(table.y).max()),
            asked=int(np.isin(_picked(table), (CHOSEN, RANDOM)).sum()),
            scarce=int((np.bincount(table.y)[table.y] <= SCARCE).sum()),
            left=left,
            classes=table.schema.n_classes,
            lacks_text_model=any(not texts.model for texts in table.schema.texts.values()),
        )


def _measured(y: Ints, said: list[Floats], positive: int, metrics: list[str]) -> dict[str, Floats]:
    probabilities, ranking, votes = said
    if metrics == ["accuracy"]:  # the other metrics sort the rows for each class, which is slow
        return {"accuracy": confusion(y, votes).trace() / len(y)}
    return measure(y, probabilities[None], ranking[None], positive, None, votes[None])


def _picked(table: Table) -> Ints:
    return np.full(len(table.y), CHOSEN) if table.picked is None else table.picked


def picked_by_class(table: Table) -> Bools:
    """These rows say nothing of how often a model is right."""
    sources = _sources(table)
    return ~(sources[0] | sources[1] if len(sources) > 2 else sources[0])


def _sources(table: Table) -> list[Bools]:
    """All the labels as one, but for those picked by class: by a search, or perhaps in the table.

    The model then learns where the rows came from, and only random ones show the classes' shares.
    """
    own, chosen, drawn, found = (_picked(table) == kind for kind in (OWN, CHOSEN, RANDOM, SEARCHED))
    if own.sum() >= FEWEST_OWN and not own.all():
        unlike = association(own[own | drawn], table.y[own | drawn])[1] < 0.05
        if unlike or len(np.unique(table.y[own])) == 1:
            return [drawn, chosen, own, *[found] * bool(found.any())]
    return [~found, *[found] * bool(found.any())]


def _second_largest(table: Table) -> int:
    return int(np.sort(np.bincount(table.y, minlength=2))[-2])


def interval(
    values: Floats, perfect: float, worst: float, widening: Floats | float = WIDENING
) -> tuple[float, float, float]:
    """The mean of the draws, and a 95% interval on the scale where their spread is about even."""
    span = worst - perfect
    losses = np.clip((values - perfect) / span, 0, 1)
    angles = np.arcsin(np.sqrt(losses))
    ends = np.clip(angles.mean() + np.array([-Z, Z]) * widening * angles.std(), 0, np.pi / 2)
    mean = float(perfect + span * losses.mean())
    scores = [mean, *(perfect + span * np.sin(ends) ** 2).tolist()]
    return mean, min(scores), max(scores)
