"""How far a mean score may lie from its population value. See docs/method/statistics.md.

The spread between folds shows the luck of the test rows and of single draws. It hides the luck of
the table that all the draws come from, which is estimated from the spread between draws.
"""

from typing import NamedTuple

import numpy as np
import scipy  # which loads scipy.special at its first use: the figures need none of it

from fewfit.analysis.grid import Grid
from fewfit.arrays import Floats, Ints
from fewfit.metrics.intervals import wilson_ends

# The constants were set on simulated data, and tests/benchmarks/calibration.py checks them.
# The hidden variance, as a multiple of the overlap times the variance between draws: for draws
# that are far apart, and (times the test rows for each training row) for draws that are the same.
GAIN_APART, GAIN_SAME = 3.0, 2.25
# The most that it can be, as a multiple of Nadeau and Bengio's term, at the same two ends.
CAP_APART, CAP_SAME = 2.7, 2.0

# Past this overlap, draws are too alike to show how much the classifier depends on them.
MOST_OVERLAP = 0.9
# Where a strategy picks the same rows in many draws, the hidden variance grows by these multiples:
# of the folds' spread, or with one fold, of a guess. See tests/benchmarks/chosen_calibration.py.
GAIN_CHOSEN, GAIN_CHOSEN_ONCE = 1.0, 0.6
# In shuffled orders, the table's luck as a multiple of its share in the variance between folds.
# tests/benchmarks/streams/intervals.py checks it.
GAIN_ORDERS = 1.5
ONE_FOLD_FREEDOM = 30  # its variance comes mostly from a formula


class Band(NamedTuple):
    low: Floats
    high: Floats
    error: Floats


class Spread(NamedTuple):
    """Variances of shape [curve, size]."""

    folds: Floats  # between the folds' means
    draws: Floats  # between the draws of one fold


def freedom(grid: Grid) -> int:
    return grid.design.folds - 1 or ONE_FOLD_FREEDOM


def band(grid: Grid) -> Band:
    """The 95% band of each curve [classifier, size]: Wilson's interval at an effective size."""
    if grid.design.is_one_history:
        return Band(*np.full((3, *grid.means.shape), np.nan))
    loss, skill = _loss(grid), _skill(grid)
    draws = np.einsum("sii->is", _draw_covariance(grid))
    if grid.design.folds == 1:
        spread = _spread_without_folds(grid, draws)
    else:
        spread = Spread(grid.values.mean(axis=3).var(axis=2, ddof=1), draws)
    shown, hidden = _variances(grid, spread)
    # Near the perfect score and the full size, lucky training rows have little left to add.
    hidden += _from_choosing(grid, spread, _extra_overlap(grid), _guessed_draws(grid))
    variance = shown + (1 - skill**2) ** (0.75 * _overlap(grid)) * hidden

    proportion = np.maximum(_span(grid) ** 2 * loss * (1 - loss), 1e-12)
    least = grid.definition.sampling.least * _lasting(grid) * _per_row(grid) * proportion
    if grid.definition.sampling.least < 1:  # or else the floor holds this part already
        variance += _from_class_shares(grid)

    # The floor guards against a small variance by luck, as fewer degrees of freedom would.
    quantile = scipy.special.stdtrit(1.5 * freedom(grid), 0.975)
    # The squared quantile over the effective number of rows.
    pull = np.maximum(quantile**2 * variance, 1.96**2 * least) / proportion
    scores = [grid.definition.perfect + _span(grid) * end for end in wilson_ends(loss, pull)]
    scores.append(grid.means)  # or rounding could leave a perfect mean outside its band
    return Band(
        np.min(scores, axis=0), np.max(scores, axis=0), np.sqrt(np.maximum(variance, least))
    )


def difference_errors(grid: Grid, first: Ints, second: Ints) -> Floats:
    """The corrected standard error of the mean difference of pairs of classifiers: [pair, size]."""
    if grid.design.is_one_history:
        return np.full((len(first), len(grid.sizes)), np.nan)
    covariance = _draw_covariance(grid)
    own = np.einsum("sii->is", covariance)
    draws = np.maximum(own[first] + own[second] - 2 * covariance[:, first, second].T, 0)
    if grid.design.folds == 1:
        # One fold cannot show how alike two classifiers err, so take them as independent.
        alone = _spread_without_folds(grid, own)
        guessed = alone.draws - own
        spread = Spread(
            alone.folds[first] + alone.folds[second],
            np.maximum(draws + guessed[first] + guessed[second], 0),
        )
    else:
        by_fold = grid.values.mean(axis=3)
        spread = Spread((by_fold[first] - by_fold[second]).var(axis=2, ddof=1), draws)
    # Folds may all agree by luck, but no difference is known to better than one test row,
    # or one group.
    least = grid.design.rows_per_case / grid.design.tested.sum()
    extra, guess = _extra_overlap(grid), _guessed_draws(grid)
    most = np.maximum(extra[first], extra[second])
    guess = (extra * guess)[first] + (extra * guess)[second]
    chosen = _from_choosing(grid, spread, most, guess / np.maximum(most, 1e-12))
    return np.maximum(np.sqrt(sum(_variances(grid, spread)) + chosen), least)


def reuse(grid: Grid) -> float:
    """The factor by which test rows that several folds share raise the variance of their mean."""
    design = grid.design
    if design.windows:
        return 1 + design.folds * float(table_luck(grid).max())
    if design.resampling == "monte-carlo":
        return 1 + design.folds * _test_to_train(grid)
    factor = _inverse_rows(grid, design.tested) / _inverse_rows(grid, design.test_counts.sum(0))
    # A third of the variance of one pair's order belongs to the pair, and to neither of its rows.
    return 1 + (factor - 1) * (2 / 3 if grid.metric == "auc" else 1)


def table_luck(grid: Grid) -> Floats:
    """In shuffled orders, by size: the variance that all folds share, over that between them.

    A fold scores a sample of the table's rows, and the table is a sample too. So the two variances
    are in the inverse ratio of their rows, but for the rows that one order cannot hold twice.
    """
    share, pooled = np.transpose([grid.design.windows[size] for size in grid.sizes.tolist()])
    return GAIN_ORDERS * pooled * share / (1 - share)


def _variances(grid: Grid, spread: Spread) -> tuple[Floats, Floats]:
    """The variance of the mean that the folds show, and the variance that they hide."""
    folds, repeats = grid.values.shape[2:]
    if grid.design.windows:
        return spread.folds * (1 / folds + table_luck(grid)), np.zeros(spread.folds.shape)
    overlap, ratio = _overlap(grid), _test_to_train(grid)
    # Some of the folds' spread is only the noise of their few draws. That is taken off with
    # caution, since both are estimates, and with less where they come from a fold for each row.
    trust = 1 / 3
    if grid.design.resampling == "leave-one-out":
        ratio, trust = reuse(grid) / folds, 0.8
    steady = spread.folds - trust * np.minimum(spread.draws / repeats, spread.folds)
    shown = (spread.folds + (reuse(grid) - 1) * steady) / folds

    # The variance between draws, were they independent. With one repeat the folds bound it.
    apart = np.flatnonzero(overlap <= MOST_OVERLAP)
    unknown = len(apart) == 0 or (repeats == 1 and folds > 1)
    if unknown:
        draws = spread.folds
    else:
        nearest = np.minimum(np.arange(len(overlap)), apart[-1])
        draws = spread.draws[:, nearest] / (1 - overlap[nearest])
    estimate = ((1 - overlap) * GAIN_APART + overlap * GAIN_SAME * ratio) * overlap * draws
    cap = ((1 - overlap) * CAP_APART + overlap * CAP_SAME) * ratio * steady
    hidden = estimate * cap / np.maximum(estimate + cap, np.finfo(float).tiny)
    # Forward in time, of two rows only the earlier one is ever trained on to predict the other.
    return shown, hidden / 2 if grid.design.timed else hidden


def _from_choosing(grid: Grid, spread: Spread, extra: Floats, guess: Floats) -> Floats:
    """The luck of the rows that a strategy picks again and again, which no spread can show."""
    if grid.design.folds == 1:
        return GAIN_CHOSEN_ONCE * extra * guess
    return GAIN_CHOSEN * extra / np.maximum(1 - extra, 1 - MOST_OVERLAP) * spread.folds


def _extra_overlap(grid: Grid) -> Floats:
    """[classifier, size]: the share of rows that its draws have in common, beyond random ones."""
    design, extra = grid.design, np.zeros(grid.means.shape)
    for place, name in enumerate(grid.classifiers):
        if alike := design.chosen_draws.get(name):
            shares = alike["across" if design.folds > 1 else "within"]
            # A single draw cannot show that another would differ.
            common = np.array([1.0 if share is None else share for share in shares])
            extra[place] = np.maximum(common - _overlap(grid), 0)
    return extra


def _guessed_draws(grid: Grid) -> Floats:
    """A guess at the variance between draws, from that of as many test rows."""
    return _one_fit(grid) * grid.design.tested.sum() / grid.sizes * (1 - _overlap(grid)) / 2


def _one_fit(grid: Grid) -> Floats:
    """With no folds to show how alike a group's errors are, each group counts as one row."""
    loss = _loss(grid)
    per_group = _per_row(grid) * grid.design.rows_per_group / grid.design.rows_per_case
    return _span(grid) ** 2 * loss * (1 - loss) * per_group


def _from_class_shares(grid: Grid) -> Floats:
    """The variance due to the table's share of each class, which stratified folds all inherit.

    It is that of the chance value, by the delta method, in the part that a classifier falls short.
    """
    metric, counts, positive = grid.definition, grid.design.class_counts, grid.design.positive
    one_more = [metric.chance_for(row, positive) for row in counts + np.eye(len(counts))]
    short = np.minimum((metric.perfect - grid.means) / (metric.perfect - grid.chance), 1)
    return short**2 * (counts * (np.array(one_more) - grid.chance) ** 2).sum()


def _draw_covariance(grid: Grid) -> Floats:
    """[size, classifier, classifier], between the draws of a fold. Zero with one repeat."""
    classifiers, sizes, folds, repeats = grid.values.shape
    centred = grid.values - grid.values.mean(axis=3, keepdims=True)
    centred = centred.reshape(classifiers, sizes, -1).swapaxes(0, 1)
    return centred @ centred.swapaxes(1, 2) / (folds * max(repeats - 1, 1))


def _spread_without_folds(grid: Grid, draws: Floats) -> Spread:
    """What other test folds would have shown, from the sampling variance of a proportion."""
    one_fit, repeats = _one_fit(grid), grid.values.shape[3]
    # The part of one fit's test error that differs from draw to draw averages out.
    test = np.maximum(one_fit - draws, one_fit * _lasting(grid))
    # A few draws say little of their spread, so add a guess that counts as one draw more.
    draws = (draws * (repeats - 1) + _guessed_draws(grid)) / repeats
    return Spread(test + draws / repeats, draws)


def _overlap(grid: Grid) -> Floats:
    """The share of a fold's training rows, or of its groups, that a draw of each size holds."""
    share = grid.sizes / grid.design.train_counts.sum(axis=1).mean()
    return 1 - (1 - share) ** grid.design.rows_per_group


def _test_to_train(grid: Grid) -> float:
    return grid.design.test_counts.sum() / grid.design.train_counts.sum()


def _span(grid: Grid) -> float:
    return grid.definition.worst_for(len(grid.design.class_counts)) - grid.definition.perfect


def _loss(grid: Grid) -> Floats:
    """The means from 0 for the perfect score to 1 for the worst."""
    return np.clip((grid.means - grid.definition.perfect) / _span(grid), 0, 1)


def _skill(grid: Grid) -> Floats:
    """The means from 0 for a refusal, or worse, to 1 for the perfect score."""
    metric, blind = grid.definition, grid.chance
    if metric.sampling.rests_on == "all rows":
        blind = metric.chance_for([1] * len(grid.design.class_counts), 0)
    return np.clip((grid.means - blind) / (metric.perfect - blind), 0, 1)


def _lasting(grid: Grid) -> Floats:
    """The least share of one fit's test variance that is left in a mean over draws.

    Fits that learnt nothing and share no rows err on different test rows, and that averages out.
    """
    return np.maximum(_skill(grid) ** 2, _overlap(grid))


def _per_row(grid: Grid) -> Floats:
    """One fit's variance over all the tested rows, divided by `loss * (1 - loss)`."""
    sampling = grid.definition.sampling
    ratio = np.minimum(sampling.ratio + sampling.rise * _loss(grid), 4 / 3)
    return ratio * _inverse_rows(grid, grid.design.tested) * grid.design.rows_per_case


def _inverse_rows(grid: Grid, rows: Ints) -> float:
    """One over the effective number of rows that the metric rests on, given those of each class."""
    design, rests_on = grid.design, grid.definition.sampling.rests_on
    weights = np.ones(len(rows))
    if rests_on == "all rows" or (rests_on == "negatives" and len(rows) > 2):
        weights = design.class_counts.astype(float)
    elif len(rows) == 2 and rests_on != "each class":
        weights[design.positive if rests_on == "negatives" else 1 - design.positive] = 0
    weights, rows = weights[rows > 0], rows[rows > 0]
    return float((weights**2 / rows).sum() / weights.sum() ** 2)
