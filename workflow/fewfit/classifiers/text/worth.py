"""How much each member counts: the posterior mean of its weight, given how it did on held-out rows.

Each prior gives some chance to a weight of 0, which is what lets a useless member cost nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints

SWEEPS, LEVELLINGS, IMAGINED_ROWS = 3, 4, 4
EVIDENCE = 0.7  # held-out scores depend on each other, so each counts for less than a row
# The weight to expect of a text's terms alone; and of its terms and its vector together.
USUAL = {1: [6.0], 2: [5.0, 3.0]}
TEXT_STEPS = 2 ** np.arange(-4, 2, 0.5)
TEXT_ODDS = np.array([0.1, 0.1, 0.2, 0.4, 1, 1.5, 2, 2.5, 3, 2, 1, 0.2])
OTHERS_STEPS = np.array([0.3, 0.6, 1, 1.3])
OTHERS_ODDS = np.array([1, 2, 3, 1])


class Prior(NamedTuple):
    weights: Floats
    chances: Floats


def text_priors(n_views: int, n_others: int) -> list[Prior]:
    """The more other columns a table has, the likelier that the answer lies in them.

    Each view is one more chance for useless text to look useful, so each of two is trusted less.
    """
    useful = 0.9 * 4 / (4 + n_others * n_views)
    return [prior_of(usual * TEXT_STEPS, TEXT_ODDS, useful) for usual in USUAL[n_views]]


def others_prior(n_others: int) -> Prior:
    return prior_of(OTHERS_STEPS, OTHERS_ODDS, n_others / (n_others + 2))


def posterior_weights(
    priors: list[Prior], said: Floats, chances_of: Callable[[Floats], Floats], y: Ints
) -> Floats:
    """`said` is [member, row, class]. `chances_of` makes probabilities of [try, row, class]."""
    weights = np.array([prior.weights @ prior.chances for prior in priors])
    for member in SWEEPS * [*range(len(priors))] if len(priors) > 1 else [0]:
        weights[member] = 0
        steps, chances = priors[member]
        scores = np.tensordot(weights, said, 1) + steps[:, None, None] * said[member]
        fit = np.log(chances_of(scores)[:, np.arange(len(y)), y] + 1e-300).sum(axis=1)
        chances = chances * np.exp(EVIDENCE * (fit - fit.max()))
        weights[member] = steps @ chances / chances.sum()
    return weights


def levelled_weights(
    priors: list[Prior], said: Floats, shares: Floats, y: Ints
) -> tuple[Floats, Floats]:
    """The weights, and each class's intercept."""
    weights = posterior_weights(priors, said, lambda scores: _levelled(scores, shares)[0], y)
    return weights, np.log(_levelled(np.tensordot(weights, said, 1)[None], shares)[1][0, 0])


def _levelled(scores: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Probabilities [try, row, class], and the factors that bring their means near the shares.

    Without these, a weight that is high enough for a rare class would make it far too common.
    """
    odds = np.exp((scores - scores.max(axis=2, keepdims=True)).clip(-50))
    factors, wanted = np.tile(shares, (len(scores), 1, 1)), scores.shape[1] * shares
    for _ in range(LEVELLINGS):
        chances = odds * factors
        chances /= chances.sum(axis=2, keepdims=True)
        factors *= (wanted + IMAGINED_ROWS) / (chances.sum(axis=1, keepdims=True) + IMAGINED_ROWS)
    chances = odds * factors
    return chances / chances.sum(axis=2, keepdims=True), factors


def prior_of(steps: Floats, odds: Floats, useful: float) -> Prior:
    return Prior(np.append(0, steps), np.append(1 - useful, useful * odds / odds.sum()))
