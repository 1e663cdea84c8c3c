"""FewFit's members, fitted to one draw and added up with given weights."""

import math
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.boosting import (
    NO_BOOSTED,
    Boosted,
    add_boosted,
    fit_boosted,
)
from fewfit.classifiers.algorithms.ensemble.cells import Scales, learn_scales, to_cells
from fewfit.classifiers.algorithms.ensemble.kernel import NO_KERNEL, Kernel, add_kernel, fit_kernel
from fewfit.classifiers.algorithms.ensemble.profiles import bayes_effects, novelty, relevance
from fewfit.classifiers.algorithms.ensemble.ridge import fit_ridge
from fewfit.classifiers.algorithms.ensemble.schedule import Weights
from fewfit.classifiers.algorithms.ensemble.terms import add_up, term_starts, term_totals
from fewfit.classifiers.algorithms.ensemble.trees import NO_TREES, Trees, add_trees, fit_trees
from fewfit.classifiers.algorithms.shared.sorted_columns import Ranked, rank_columns
from fewfit.schema import Schema

# Every class counts as seen this often beforehand, which sets the odds of those that were not.
IMAGINED_ROWS = 1.5


class Draw(NamedTuple):
    """What the members share."""

    n_classes: int
    seen: Ints  # the classes of the draw
    y: Ints  # positions in `seen`
    shares: Floats
    ranked: Ranked
    scales: Scales
    cells: Floats
    starts: Ints
    totals: Floats  # [class, term]
    unusual: Floats  # [(numbers, values), term]


class Model(NamedTuple):
    n_classes: int
    seen: Ints
    scales: Scales
    effects: Floats  # [class, term]: the additive members in one; then a row for unseen classes
    kernel: Kernel
    trees: Trees
    boosted: Boosted


def prepare(x: Floats, y: Ints, schema: Schema) -> Draw:
    # Classes are numbered as the draw first shows them, so their declared order changes nothing.
    seen = np.array(list(dict.fromkeys(y.tolist())))
    memberships = (y == seen[:, None]).astype(np.float64)
    y, shares = memberships.argmax(axis=0), memberships.sum(axis=1) / len(y)
    ranked, n_values = rank_columns(x), schema.n_values
    scales = learn_scales(ranked, n_values)
    cells, starts = to_cells(scales, x), term_starts(n_values)
    totals = term_totals(memberships, cells, starts, n_values)
    unusual = novelty(totals, starts, n_values, ranked.n_distinct)
    return Draw(schema.n_classes, seen, y, shares, ranked, scales, cells, starts, totals, unusual)


def fit_members(draw: Draw, weights: Weights, seed: int) -> Model:
    """A member whose weight is 0 costs nothing."""
    n_classes, seen, y, shares, ranked, scales, cells, starts, totals, unusual = draw
    n_seen, n_values = len(seen), scales.n_values
    effects = np.zeros((n_seen + (n_seen < n_classes), totals.shape[1]))
    if n_seen < n_classes:
        odds = IMAGINED_ROWS * (n_classes - n_seen) / (len(y) + IMAGINED_ROWS * n_seen)
        effects[-1] = weights.odd_numbers * unusual[0] + weights.odd_values * unusual[1]
        effects[-1, -1] += math.log(odds) + weights.unseen
    kernel, trees, boosted = NO_KERNEL, NO_TREES, NO_BOOSTED
    if n_seen > 1:
        own = effects[:n_seen]
        worth, likely = relevance(totals, starts, n_values)
        if weights.rare:  # unusual numbers speak against the common classes
            own -= (weights.rare * shares)[:, None] * unusual[0]
        if weights.prior:
            own[:, -1] += weights.prior * np.log(shares)
        if weights.bayes:
            own += weights.bayes * bayes_effects(totals, starts, n_values, likely)
        if weights.ridge:
            own += weights.ridge * fit_ridge(cells, y, shares, starts, n_values, worth)
        if weights.kernel:
            kernel = fit_kernel(cells, y, shares, n_values, worth, weights.kernel, seed)
        if weights.trees:
            trees = fit_trees(cells, y, shares, n_values, weights.trees, seed)
        if weights.boosted:
            boosted = fit_boosted(cells, ranked, y, shares, n_values, weights.boosted, seed)
    return Model(n_classes, seen, scales, effects, kernel, trees, boosted)


def scores(model: Model, cells: Floats) -> Floats:
    """[class, row] for the seen classes, and then the log-odds of an unseen one if there is any."""
    total = add_up(model.effects, cells, model.scales.n_values)
    add_kernel(model.kernel, cells, model.scales.n_values, total)
    add_trees(model.trees, cells, total)
    add_boosted(model.boosted, cells, total)
    return total


def opinions(draw: Draw, names: list[str], x: Floats, seed: int) -> Floats:
    """[member, class, row]: the scores of each named member alone, at a weight of 1."""
    cells = to_cells(draw.scales, x)
    alone = (fit_members(draw, Weights(**{name: 1.0}), seed) for name in names)
    return np.array([scores(model, cells) for model in alone])
