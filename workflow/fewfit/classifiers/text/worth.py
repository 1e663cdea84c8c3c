"""How much each member counts: the posterior mean of its weight, given how it did on held-out rows.

Each prior gives some chance to a weight of 0, which is what lets a useless member cost nothing.
"""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints

SWEEPS = 3
EVIDENCE = 0.7  # held-out scores depend on each other, so each counts for less than a row
# The weight to expect of a text's terms alone; and of its terms and its vector together.
USUAL = {1: [6.0], 2: [5.0, 3.0]}
TEXT_STEPS = np.array([1 / 4, 1 / 2, 1, 2])
TEXT_ODDS = np.array([1, 2, 3, 1])
OTHERS_STEPS = np.array([0.3, 0.6, 1, 1.3])
OTHERS_ODDS = np.array([1, 2, 3, 1])


class Prior(NamedTuple):
    weights: Floats
    chances: Floats


def text_priors(n_views: int, n_others: int) -> list[Prior]:
    """The more other columns a table has, the likelier that the answer lies in them."""
    useful = 0.9 * 4 / (4 + n_others)
    return [_prior(usual * TEXT_STEPS, TEXT_ODDS, useful) for usual in USUAL[n_views]]


def others_prior(n_others: int) -> Prior:
    return _prior(OTHERS_STEPS, OTHERS_ODDS, n_others / (n_others + 2))


def posterior_weights(priors: list[Prior], said: Floats, base: Floats, y: Ints) -> Floats:
    """`said` is [member, row, class], and is added to `base`. Each member is weighed in turn."""
    weights = np.array([prior.weights @ prior.chances for prior in priors])
    for member in SWEEPS * [*range(len(priors))] if len(priors) > 1 else [0]:
        weights[member] = 0
        steps, chances = priors[member]
        scores = base + np.tensordot(weights, said, 1) + steps[:, None, None] * said[member]
        scores -= scores.max(axis=2, keepdims=True)
        fit = (scores[:, np.arange(len(y)), y] - np.log(np.exp(scores).sum(axis=2))).sum(axis=1)
        chances = chances * np.exp(EVIDENCE * (fit - fit.max()))
        weights[member] = steps @ chances / chances.sum()
    return weights


def _prior(steps: Floats, odds: Floats, useful: float) -> Prior:
    return Prior(np.append(0, steps), np.append(1 - useful, useful * odds / odds.sum()))
