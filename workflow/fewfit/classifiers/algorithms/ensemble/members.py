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
from fewfit.classifiers.algorithms.ensemble.cells import Scales, to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw
from fewfit.classifiers.algorithms.ensemble.graph import NO_GRAPH, Graph, add_graph
from fewfit.classifiers.algorithms.ensemble.kernel import (
    NO_KERNEL,
    Kernel,
    fit_kernel,
    kernel_scores,
    kernel_sums,
)
from fewfit.classifiers.algorithms.ensemble.nearest import (
    NO_NEAREST,
    Nearest,
    add_nearest,
    fit_nearest,
    nearest_sums,
)
from fewfit.classifiers.algorithms.ensemble.ovals import (
    NO_OVALS,
    Ovals,
    fit_ovals,
    ovals_scores,
    ovals_sums,
)
from fewfit.classifiers.algorithms.ensemble.profiles import bayes_effects
from fewfit.classifiers.algorithms.ensemble.ridge import fit_ridge
from fewfit.classifiers.algorithms.ensemble.schedule import Weights
from fewfit.classifiers.algorithms.ensemble.shape import NO_SHAPE, Shape, shape_scores, shape_sums
from fewfit.classifiers.algorithms.ensemble.terms import Chosen, effect_sums
from fewfit.classifiers.algorithms.ensemble.trees import NO_TREES, Trees, add_trees, fit_trees
from fewfit.classifiers.algorithms.ensemble.whitened import (
    NO_CURVED,
    Curved,
    curved_scores,
    curved_sums,
    fit_curved,
    linear_effects,
)

# Every class counts as seen this often beforehand, which sets the odds of those that were not.
IMAGINED_ROWS = 1.5
LEAST_FOCUS = 0.03  # what a column that tells nothing still counts for in the kernel's distance
_SUMS_AT_ONCE = 2**16  # which stay in the processor's cache


class Model(NamedTuple):
    n_classes: int
    seen: Ints
    scales: Scales
    effects: Floats  # [class, term]: the additive members in one; then a row for unseen classes
    kernel: Kernel
    trees: Trees
    boosted: Boosted
    # A stored model may lack these.
    curved: Curved = NO_CURVED
    nearest: Nearest = NO_NEAREST
    ovals: Ovals = NO_OVALS
    shape: Shape = NO_SHAPE
    graph: Graph = NO_GRAPH


def fit_members(draw: Draw, weights: Weights, seed: int) -> Model:
    """A member whose weight is 0 costs nothing."""
    cells, y, shares, n_values = draw.cells, draw.y, draw.shares, draw.n_values
    kernel, trees, boosted, curved, nearest = NO_KERNEL, NO_TREES, NO_BOOSTED, NO_CURVED, NO_NEAREST
    if len(shares) > 1:
        if weights.kernel:
            focus = draw.worth * (np.sqrt(draw.strength * draw.likely) + LEAST_FOCUS)
            kernel = fit_kernel(cells, y, shares, n_values, focus, weights.kernel, seed)
        if weights.trees:
            trees = fit_trees(cells, y, shares, n_values, weights.trees, seed)
        if weights.boosted:
            boosted = fit_boosted(cells, draw.ranked, y, shares, n_values, weights.boosted, seed)
        if weights.curved and draw.clouds:
            curved = fit_curved(draw.clouds, y, shares, weights.curved, seed)
    if weights.nearest or weights.distant:
        nearest = fit_nearest(draw.x, y, n_values, weights.nearest, weights.distant)
    has_ovals = weights.ovals and len(shares) > 1
    ovals = fit_ovals(draw.clouds, y, weights.ovals) if has_ovals and draw.clouds else NO_OVALS
    shape = draw.shape[0] if weights.shape else NO_SHAPE
    shape = shape._replace(slopes=weights.shape * shape.slopes)
    parts = _effects(draw, weights), kernel, trees, boosted, curved, nearest, ovals, shape
    return Model(draw.n_classes, draw.seen, draw.scales, *parts)


def _effects(draw: Draw, weights: Weights) -> Floats:
    n_seen, n_unseen = len(draw.seen), draw.n_classes - len(draw.seen)
    effects = np.zeros((n_seen + bool(n_unseen), draw.totals.shape[1]))
    if n_unseen:
        odds = IMAGINED_ROWS * n_unseen / (len(draw.y) + IMAGINED_ROWS * n_seen)
        effects[-1] = (weights.odd_numbers, weights.odd_values, weights.large) @ draw.unusual
        effects[-1, -1] += math.log(odds) + weights.unseen
    if n_seen == 1:
        return effects
    own, shares, starts, n_values = effects[:n_seen], draw.shares, draw.starts, draw.n_values
    if any(rare := (weights.rare_numbers, weights.rare_values, weights.rare_large)):
        own -= shares[:, None] * (rare @ draw.unusual)  # it speaks against the common classes
    if weights.prior:
        own[:, -1] += weights.prior * np.log(shares)
    if weights.bayes:
        own += weights.bayes * bayes_effects(draw.totals, starts, n_values, draw.likely)
    if weights.ridge:
        own += weights.ridge * fit_ridge(draw.cells, draw.y, shares, starts, n_values, draw.worth)
    if weights.linear and draw.clouds:
        own += weights.linear * linear_effects(draw.clouds, starts)
    return effects


def scores(model: Model, x: Floats, cells: Floats) -> Floats:
    """[class, row] for the seen classes, and then the log-odds of an unseen one if there is any."""
    anchors = max(len(model.kernel.pulls), len(model.curved.pulls), len(model.nearest.y), 16)
    total, step = np.empty((len(model.effects), len(x))), _SUMS_AT_ONCE // anchors // 8 * 8
    for first in range(0, len(x), step):
        rows = slice(first, first + step)
        part = x[rows], np.ascontiguousarray(cells[:, rows])
        total[:, rows] = scores_from(model, column_sums(model, *part), *part)
    return total


def column_sums(model: Model, x: Floats, cells: Floats, chosen: Chosen = None) -> dict[str, Floats]:
    """What each member adds up over the columns, as [sum, row]. Of a wide table, that is most of
    the work. `x` and `cells` hold only the chosen columns.
    """
    n_values = model.scales.n_values
    sums = {"effects": effect_sums(model.effects, cells, n_values, chosen)}
    if len(model.kernel.pulls):
        sums["kernel"] = kernel_sums(model.kernel, cells, n_values, chosen)
    if len(model.curved.pulls):
        sums["curved"] = curved_sums(model.curved, cells, chosen)
    if len(model.nearest.y):
        sums["nearest"] = nearest_sums(model.nearest, x, n_values, chosen)
    if model.ovals.weight:
        sums["ovals"] = ovals_sums(model.ovals, cells, chosen)
    if len(model.shape.places):
        sums["shape"] = shape_sums(model.shape, x, chosen)
    return sums


def scores_from(model: Model, sums: dict[str, Floats], x: Floats, cells: Floats) -> Floats:
    """`scores`, given the sums over all the columns."""
    total = sums["effects"].copy()
    seen = total[: len(model.seen)]
    if "kernel" in sums:
        seen += kernel_scores(model.kernel, sums["kernel"])
    add_trees(model.trees, cells, total)
    add_boosted(model.boosted, cells, total)
    if "curved" in sums:
        seen += curved_scores(model.curved, sums["curved"])
    if "nearest" in sums:
        add_nearest(model.nearest, sums["nearest"], total)
    if "ovals" in sums:
        seen += ovals_scores(model.ovals, sums["ovals"])
    if "shape" in sums:
        seen += shape_scores(model.shape, sums["shape"])
    add_graph(model.graph, x, total)
    return total


def opinions(draw: Draw, names: list[str], x: Floats, seed: int) -> Floats:
    """[member, class, row]: the scores of each named member alone, at a weight of 1."""
    cells = to_cells(draw.scales, x)
    alone = (fit_members(draw, Weights(**{name: 1.0}), seed) for name in names)
    return np.array([scores(model, x, cells) for model in alone])
