"""What each column says alone: how the classes differ in it, how surely, and what is unusual in it.

Everything here follows from `totals` [class, term], whose last term counts the class's rows.
"""

import math

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.terms import LINEAR, MISSING, SQUARE, USUAL_SQUARE
from fewfit.jit.decorators import compiled, hot

# Beliefs before any row: the odds against a column's mattering, and what a row adds to the expected
# chi-square of one that does.
ODDS_AGAINST = 4.0
SIGNAL_PER_ROW = 0.5
# Naive Bayes: the weights of a value's log-ratio and of a gap in spread, against one in mean.
VALUE_WEIGHT = 2.0
SQUARE_WEIGHT = 0.35
# Imagined rows that pull a class's frequencies to the draw's, and the draw's to equal ones.
CLASS_SMOOTHING = 2.0
DRAW_SMOOTHING = 4.0
# Classes that lie closer than this in naive Bayes scores are not stretched apart.
SMALL_GAP = 1.5


@hot
def _pooled(totals: Floats, term: int) -> float:
    total = 0.0
    for label in range(len(totals)):
        total += totals[label, term]
    return total


@hot
def _test_numbers(totals: Floats, start: int) -> tuple[float, float, float]:
    """The chi-square of the class means, its freedom for each class, and the column's worth."""
    known = max(_pooled(totals, -1) - _pooled(totals, start + MISSING), 1.0)
    mean = _pooled(totals, start + LINEAR) / known
    variance = _pooled(totals, start + SQUARE) / known + USUAL_SQUARE - mean * mean
    if known < 2 or variance < 1e-9:  # only being missing can tell the rows apart
        return 0.0, 1.0 if 0 < _pooled(totals, start + MISSING) < _pooled(totals, -1) else 0.0, 1.0
    between = 0.0
    for label in range(len(totals)):
        count = totals[label, -1] - totals[label, start + MISSING]
        between += (totals[label, start + LINEAR] - count * mean) ** 2 / max(count, 1.0)
    return between / variance, 1.0, 1.0


@hot
def _test_values(totals: Floats, start: int, end: int) -> tuple[float, float, float]:
    """The same for values. The worth is the chance that a new row's is known: low for a name."""
    chi_square = seen = seen_once = 0.0
    n_rows = _pooled(totals, -1)
    for term in range(start, end):
        count = _pooled(totals, term)
        if count > 0:
            seen += 1
            seen_once += count == 1
            for label in range(len(totals)):
                expected = count * totals[label, -1] / n_rows
                chi_square += (totals[label, term] - expected) ** 2 / expected
    still_to_see = max(1 - seen / (end - start - 1), 0.0)
    return chi_square, seen - 1, 1 - still_to_see * seen_once / (n_rows + 1)


@compiled
def relevance(totals: Floats, starts: Ints, n_values: Ints) -> tuple[Floats, Floats, Floats]:
    """Each column's worth, 0 if it is constant; that times the probability that it matters; and
    its strength, which is about the share of its variance that the classes explain.

    The evidence is the Bayes factor of a chi-square statistic (Johnson 2005).
    """
    worth, likely = np.zeros(len(n_values)), np.zeros(len(n_values))
    strength = np.zeros(len(n_values))
    n_rows, others = _pooled(totals, -1), max(len(totals) - 1, 1)
    telling_rows = 0.0  # all the rows, for two classes of one size
    for label in range(len(totals)):
        telling_rows += 2 * totals[label, -1] * (1 - totals[label, -1] / n_rows) / others
    for column in range(len(n_values)):
        if n_values[column]:
            chi_square, freedom, value = _test_values(totals, starts[column], starts[column + 1])
        else:
            chi_square, freedom, value = _test_numbers(totals, starts[column])
        if freedom > 0:
            signal = SIGNAL_PER_ROW * telling_rows / freedom
            evidence = chi_square * signal / (1 + signal) - freedom * others * math.log(1 + signal)
            worth[column] = value
            likely[column] = value / (1 + ODDS_AGAINST * math.exp(-evidence / 2))
            strength[column] = max(chi_square - freedom * others / 2, 0.0) / n_rows
    return worth, likely, strength


@compiled
def bayes_effects(totals: Floats, starts: Ints, n_values: Ints, likely: Floats) -> Floats:
    """Naive Bayes as effects [class, term], each column weighted by `likely`."""
    effects, n_rows = np.zeros((len(totals), totals.shape[1])), _pooled(totals, -1)
    for column in range(len(n_values)):
        start, end = starts[column], starts[column + 1]
        known = 1.0 if n_values[column] else max(n_rows - _pooled(totals, start + MISSING), 1.0)
        for term in range(start, end):
            pooled = _pooled(totals, term)
            for label in range(len(totals)):
                total, count = totals[label, term], totals[label, -1]
                if n_values[column] == 0 and term != start + MISSING:
                    count -= totals[label, start + MISSING]
                    effect = (total - count * pooled / known) / (count + 1)
                    effect *= SQUARE_WEIGHT if term == start + SQUARE else 1.0
                elif pooled:
                    usual = (pooled + DRAW_SMOOTHING / (end - start)) / (n_rows + DRAW_SMOOTHING)
                    share = (total + CLASS_SMOOTHING * usual) / (count + CLASS_SMOOTHING)
                    effect = VALUE_WEIGHT * math.log(share)
                else:
                    effect = 0.0
                effects[label, term] = likely[column] * effect
    _standardise(effects, totals)
    return effects


@hot
def _standardise(effects: Floats, totals: Floats) -> None:
    """Put the boundaries midway between the classes, and their mean rows up to one unit away.

    Naive Bayes counts correlated columns twice, but this scale is the same for 4 columns or 4,000.
    """
    n_classes, n_terms = totals.shape
    gap = SMALL_GAP
    for term in range(n_terms - 1):
        anywhere, common = 0.0, _pooled(effects, term) / n_classes
        for label in range(n_classes):
            anywhere += totals[label, term] / totals[label, -1] / n_classes
        for label in range(n_classes):
            at_home, effect = totals[label, term] / totals[label, -1], effects[label, term] - common
            effects[label, term] = effect
            effects[label, -1] -= effect * (at_home + anywhere) / 2
            gap += effect * (at_home - anywhere) / n_classes
    for label in range(n_classes):
        for term in range(n_terms):
            effects[label, term] /= max(gap, SMALL_GAP)


@compiled
def novelty(totals: Floats, starts: Ints, n_values: Ints, n_distinct: Ints) -> Floats:
    """Effects [(numbers, values), term] that grow as a row departs from those of the draw.

    They are means over the columns, about 0 for a usual row. A missing cell is not a departure.
    """
    effects = np.zeros((2, totals.shape[1]))
    n_rows, weight = _pooled(totals, -1), 4 / (len(n_values) + 4)
    for column in range(len(n_values)):
        start, end = starts[column], starts[column + 1]
        if n_values[column]:
            usual = 0.0
            for term in range(start, end):
                usual += (1 - 1 / (1 + _pooled(totals, term))) / n_rows
            for term in range(start, end - 1):
                effects[1, term] = weight * (1 / (1 + _pooled(totals, term)) - usual)
        elif n_distinct[column] > 1:
            effects[0, start + SQUARE] = weight
        elif n_distinct[column] == 1:
            # Any change in a column that looked constant fills the scale, so it counts for less.
            effects[0, start + SQUARE] = weight / 2
            effects[0, start + MISSING] = -weight / 2 * USUAL_SQUARE
            effects[0, -1] += weight / 2 * USUAL_SQUARE
    return effects
