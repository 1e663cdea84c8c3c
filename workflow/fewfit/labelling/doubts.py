"""Which labels may be wrong, and how many are, from what held-out models say of them.

Where classes overlap, a model errs less and less as it grows sure. Where some share of the labels
is wrong at random, it errs at that rate however sure it is. That floor is what is measured here.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.build import from_algorithm
from fewfit.datasets.table import CHOSEN, SEARCHED, Table
from fewfit.metrics.intervals import Score, Scored
from fewfit.progress import progress_bar
from fewfit.protocol.scoring import run_split
from fewfit.specs import ClassifierSpec

JUDGE = "blend"  # the algorithm of FewFit
FOLDS, FOLDS_OF_MANY_ROWS, MANY_ROWS = 10, 3, 1_000
PASSES = 3
MOST_ROWS = 4_000  # that a model learns from, and that the floor is measured on
RATES = np.concatenate([np.arange(0, 10) / 100, np.arange(10, 41, 2) / 100])  # of wrong labels
FEW = 0.01  # a floor this low is common in tables that are taken to be right
EVIDENCE = 1.92  # the log likelihood ratio at which a 95% interval leaves that out
FEWEST_CASES = 3  # of a class: one that is learnt from a single row surprises a model too often
USUAL_RATE = 0.1  # the mean of the prior, where any label is wrong
# The prior on the weights of a class's log probability, and of its log share of the labels.
EXPECTED, SPREAD = np.array([1.0, 0.0]), np.array([2.0, 1.0])
MOST_OF_A_CLASS = 1 / 3  # with more wrong labels beside the rarer class, the AUC cannot be mended
STEPS, TINY = 25, 1e-9


class Doubts(NamedTuple):
    order: Ints  # places of the rows that can be judged, the most doubtful first
    suggested: Ints  # for each row, the likeliest class other than its label
    chance: Floats  # for each row, that its label is wrong
    wrong: int  # about how many labels are, or 0 if none can be told to be
    low: int  # with a 95% interval
    high: int


class WrongLabels(NamedTuple):
    """The counts of `Doubts`, which say nothing of any one row."""

    wrong: int
    low: int
    high: int


class _Floor(NamedTuple):
    """For each of `RATES`: how well it explains the labels, and with which weights."""

    fits: Floats  # log likelihoods
    weights: Floats


def doubts_of(table: Table, seed: int) -> Doubts:
    """A row cannot be judged if no row of its class is left to learn from when it is held out."""
    y, rng = table.y, np.random.default_rng(seed)
    groups = np.arange(len(y)) if table.groups is None else table.groups
    shares = np.bincount(y, minlength=table.schema.n_classes) / len(y)
    logs, judged = _held_out(table, groups, np.ones(len(y), bool), rng)
    chance, counts = np.zeros(len(y)), None
    if judged.any() and len(shares) > 1:
        # Only the first pass counts them, since the later ones lean to what it has found.
        scored = Scored(y, np.exp(logs), logs.argmax(axis=1), groups).of_rows(judged)
        counts = wrong_labels(scored, y) if can_count(table) else None
        for passes in range(1, PASSES + 1):
            if passes > 1:  # models that have not learnt the doubted labels judge a little better
                logs += _held_out(table, groups, chance < 0.5, rng, passes)[0]
            mean = logs[judged] / passes
            floor = _floor(mean, y[judged], groups[judged], shares)
            chance[judged] = _chances(mean, y[judged], shares, floor)
        chance[~judged] = chance[judged].mean()
    order = np.flatnonzero(judged)[np.argsort(-chance[judged], kind="stable")]
    logs[np.arange(len(y)), y] = -np.inf
    return Doubts(order, logs.argmax(axis=1), chance, *(counts or (0, 0, 0)))


def wrong_labels(scored: Scored, y: Ints) -> WrongLabels | None:
    """Among all the labels `y`, from some that are already scored. None unless many are wrong."""
    classes = scored.probabilities.shape[1]
    cases = np.bincount(np.unique([scored.y, scored.groups], axis=1)[0], minlength=classes)
    scored = scored.of_rows(cases[scored.y] >= FEWEST_CASES)
    if not len(scored.y):
        return None
    shares = np.bincount(y, minlength=classes) / len(y)
    logs = np.log(scored.probabilities + TINY)
    return _counts(_floor(logs, scored.y, scored.groups, shares), len(y))


def can_judge(spec: ClassifierSpec) -> bool:
    """Other classifiers are often sure and wrong, which would pass for wrong labels."""
    return spec.algorithm == JUDGE and not spec.multiclass


def can_count(table: Table) -> bool:
    """A text is chosen for being unlike the rest. Held out, it passes for a wrong label."""
    is_chosen = table.picked is not None and np.isin(table.picked, [CHOSEN, SEARCHED]).any()
    return not (is_chosen and table.schema.texts)


def against_true_labels(score: Score, found: WrongLabels, counts: Floats) -> Score | None:
    """What it would be, if that can be told. `counts` are the labels of each class."""
    rates, shares = np.array(found) / counts.sum(), counts / counts.sum()
    if score.metric == "accuracy":
        stray = rates / (len(shares) - 1)  # the chance that a row gets one given wrong label
        true = (score.mean - stray) / (1 - rates - stray)
    elif score.metric == "auc" and len(shares) == 2 and rates[0] <= MOST_OF_A_CLASS * shares.min():
        # A pair of rows with one wrong label is a toss-up, and one with two is the wrong way round.
        kept = np.prod(np.maximum(shares[:, None] - rates, TINY), axis=0) / shares.prod()
        true = 0.5 + (score.mean - 0.5) * (1 - 2 * rates) / kept
    else:
        return None
    mean, low, high = np.clip(true, 0, 1)
    # The count is uncertain, and so is the score that it corrects.
    low = mean - np.hypot(mean - low, score.mean - score.low)
    high = mean + np.hypot(high - mean, score.high - score.mean)
    return Score(score.metric, *np.clip([mean, low, high], 0, 1).tolist())


def _held_out(
    table: Table, groups: Ints, trusted: Bools, rng: np.random.Generator, turn: int = 1
) -> tuple[Floats, Bools]:
    """Each row's log probabilities from a model of other groups, and whether that knew its class.

    The folds ignore time: a label is best judged with its neighbours in time in view.
    """
    y, judge = table.y, from_algorithm(JUDGE, {})
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    dealt = np.argsort(np.lexsort((rng.random(len(first)), y[first])))  # class by class
    fold = dealt[group] % (FOLDS if len(y) <= MANY_ROWS else FOLDS_OF_MANY_ROWS)
    logs, judged = np.zeros((len(y), table.schema.n_classes)), np.zeros(len(y), bool)
    for each in progress_bar(np.unique(fold), desc=f"Judging the labels, pass {turn} of {PASSES}"):
        test = fold == each
        if len(train := _some_of_each_class(np.flatnonzero(trusted & ~test), y, rng)):
            outcome = run_split(judge, table, train, table.x[test], int(rng.integers(2**31)))
            logs[test] = np.log(outcome.prediction.probabilities + TINY)
            judged[test] = np.isin(y[test], y[train]) & (outcome.status == "ok")
    return logs, judged


def _some_of_each_class(rows: Ints, y: Ints, rng: np.random.Generator) -> Ints:
    rows = rng.permutation(rows)
    return np.union1d(rows[:MOST_ROWS], rows[np.unique(y[rows], return_index=True)[1]])


def _floor(logs: Floats, y: Ints, groups: Ints, shares: Floats) -> _Floor:
    some = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    features, y = _features(logs[some], shares), y[some]
    weights, by_row = [EXPECTED], []
    for rate in RATES:
        weights.append(_best_weights(features, y, rate, weights[-1]))
        by_row.append(np.log(_given(_true(features, weights[-1]), rate)[np.arange(len(y)), y]))
    found = np.array(weights[1:])
    fits = np.sum(by_row, axis=1) - (((found - EXPECTED) / SPREAD) ** 2).sum(axis=1) / 2
    # Rows of one group that surprise the model together count as fewer rows.
    gains = by_row[fits.argmax()] - by_row[0]
    gains -= gains.mean()
    together = np.bincount(np.unique(groups[some], return_inverse=True)[1], gains)
    return _Floor(fits / max(1, together @ together / (gains @ gains + TINY)), found)


def _features(logs: Floats, shares: Floats) -> Floats:
    """[feature, row, class]. Wrong labels make a model too unsure, and too fond of rare classes."""
    return np.stack(np.broadcast_arrays(logs, np.log(shares + TINY)))


def _true(features: Floats, weights: Floats) -> Floats:
    """[row, class]: the chance that it is the true one."""
    scores = np.tensordot(weights, features, 1)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _given(true: Floats, rate: float) -> Floats:
    """[row, class]: the chance that it is the label, if a wrong one is any other class alike."""
    return (1 - rate) * true + rate * (1 - true) / (true.shape[1] - 1) + TINY


def _best_weights(features: Floats, y: Ints, rate: float, weights: Floats) -> Floats:
    """By Fisher scoring, from these weights."""
    own, kept = (np.arange(len(y)), y), 1 - rate - rate / (features.shape[2] - 1)
    for _ in range(STEPS):
        true = _true(features, weights)
        rises = features - np.einsum("rc,frc->fr", true, features)[:, :, None]
        rises *= kept * true
        relative = rises / _given(true, rate)
        slope = relative[:, *own].sum(axis=1) - (weights - EXPECTED) / SPREAD**2
        curve = relative.reshape(2, -1) @ rises.reshape(2, -1).T + np.diag(SPREAD**-2)
        step = np.linalg.solve(curve, slope)
        if step @ slope < 1e-2:
            break
        weights = weights + step / max(1, 2 * np.abs(step).max())
    return weights


def _posterior(floor: _Floor, none: float) -> Floats:
    """Of `RATES`, where `none` is the chance beforehand that no label is wrong."""
    prior = np.gradient(RATES) * np.exp(-RATES / USUAL_RATE)
    prior = (1 - none) * prior / prior.sum() + none * (RATES == 0)
    posterior = prior * np.exp(floor.fits - floor.fits.max())
    return posterior / posterior.sum()


def _chances(logs: Floats, y: Ints, shares: Floats, floor: _Floor) -> Floats:
    features, own, chances = _features(logs, shares), (np.arange(len(y)), y), np.zeros(len(y))
    posterior = _posterior(floor, none=0.5)
    # The lowest rate above none always counts, so that a clean table's rows have an order too.
    for at in np.union1d(np.flatnonzero(posterior > 1e-4), [1]):
        true, rate = _true(features, floor.weights[at]), RATES[at]
        wrong = rate * (1 - true[own]) / (len(shares) - 1)
        chances += (posterior[at] + TINY) * wrong / _given(true, rate)[own]
    return np.minimum(chances, 1)


def _counts(floor: _Floor, labels: int) -> WrongLabels | None:
    if floor.fits.max() - floor.fits[RATES <= FEW].max() < EVIDENCE:
        return None
    posterior = _posterior(floor, none=0)
    rates = np.interp([0.5, 0.025, 0.975], posterior.cumsum() - posterior / 2, RATES)
    return WrongLabels(*(max(1, round(rate * labels)) for rate in rates.tolist()))
