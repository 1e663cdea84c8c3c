"""FewFit: a blend made for few examples, with nothing to tune.

Several members each score the classes that the draw holds, and their scores are added with weights
that were learnt across data sets for a draw of its size and traits. A larger one adjusts them.
Classes that the draw lacks share a probability that grows with how unusual the row is.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.ensemble.cells import Scales, to_cells
from fewfit.classifiers.algorithms.ensemble.draw import Draw, Traits
from fewfit.classifiers.algorithms.ensemble.graph import MOST_LABELS, Spread, spread_labels
from fewfit.classifiers.algorithms.ensemble.members import Model as Members
from fewfit.classifiers.algorithms.ensemble.members import (
    column_sums,
    fit_members,
    scores,
    scores_from,
)
from fewfit.classifiers.algorithms.ensemble.schedule import BETWEEN_SEEN, weights_for
from fewfit.classifiers.algorithms.ensemble.softmax import softmax
from fewfit.classifiers.algorithms.ensemble.stacking import adjust, hold_trial
from fewfit.classifiers.algorithms.ensemble.trees import count_votes
from fewfit.jit.decorators import compiled
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"
# Scores approach this smoothly, so no probability rounds to 0 or 1 and no ordering is lost.
SCORE_LIMIT = 10.0
# Of `graph_basis`. From tests/benchmarks/blend/fit_graph.py.
GRAPH_COEFFICIENTS = np.array([-2.56, -0.08, 0.2, 1.03, -1.37, -0.33, 0.22, 1.75, 1.73, 1.16])
GRAPH_TOLL = 0.06  # is taken off its odds, so that a graph that tells little costs nothing
Model: TypeAlias = Members


@dataclass
class Options:
    pass


def fit(x: Floats, y: Ints, schema: Schema, options: Options, seed: int) -> Model:
    draw = Draw(x, y, schema, schema.exact)
    traits = draw.traits()
    weights = weights_for(len(y), traits)
    if not traits.shaped:  # or the trial would look for a shape again
        weights = weights._replace(shape=0.0)
    weights = adjust(weights, hold_trial(weights, draw, schema, seed))
    spread = spread_labels(draw, schema.unlabelled)
    if not spread or (odds := graph_odds(len(y), graph_basis(len(y), traits, spread))) <= 0:
        return fit_members(draw, weights, seed)
    weights = weights._replace(**{n: getattr(weights, n) / (1 + odds) for n in BETWEEN_SEEN})
    graph = spread.graph._replace(pulls=odds / (1 + odds) * spread.graph.pulls)
    return fit_members(draw, weights, seed)._replace(graph=graph)


def graph_odds(n_rows: int, basis: Floats) -> float:
    """The graph's say against that of all the other members. It fades as the labels grow."""
    present = min(math.log(MOST_LABELS / n_rows, 3), 1)
    return present * (min(math.exp(GRAPH_COEFFICIENTS @ basis), 1) - GRAPH_TOLL)


def graph_basis(n_rows: int, traits: Traits, spread: Spread) -> Floats:
    """What sets the graph's say: 1, and numbers that are usually near 0."""
    lead = spread.fit - traits.learnable
    sizes = math.log(n_rows / 32), math.log(len(spread.graph.anchors) / 1000) / 2
    kinds = traits.seen, traits.imbalance, traits.nominal, traits.strongest - 0.6
    return np.array([1, *sizes, *kinds, traits.learnable, 2 * lead, 2 * spread.tightness - 1])


def predict(model: Model, x: Floats) -> Floats:
    total = scores(model, x, to_cells(model.scales, x))
    return to_probabilities(total, model.seen, model.n_classes)


def predict_changed(
    model: Model, x: Floats, changes: Iterable[tuple[Ints, Floats]], lasting: bool
) -> Iterator[Floats]:
    """As `learner.predict_changed`. Only the changed columns are added up anew."""
    x, cells, count = x.copy(), to_cells(model.scales, x), len(x)
    sums = column_sums(model, x, cells)
    for places, values in changes:
        both = np.ascontiguousarray(np.vstack([values, x[:, places]]))
        own = to_cells(Scales(model.scales.n_values[places], model.scales.numbers[places]), both)
        changed = {
            name: part[:, :count] - part[:, count:] + sums[name]
            for name, part in column_sums(model, both, own, places).items()
        }
        x[:, places], cells[places] = values, own[:, :count]
        yield to_probabilities(scores_from(model, changed, x, cells), model.seen, model.n_classes)
        if lasting:
            sums = changed
        else:
            x[:, places], cells[places] = both[count:], own[:, count:]


def complexity(model: Model) -> int:
    pulls = (member.pulls for member in (model.kernel, model.curved, model.graph))
    parts = model.effects, model.boosted.steps, model.ovals.roundings, model.shape.slopes, *pulls
    return count_votes(model.trees) + sum(part.size for part in parts)


@compiled
def to_probabilities(total: Floats, seen: Ints, n_classes: int) -> Floats:
    """[row, class] from the result of `scores`."""
    n_seen, n_rows = len(seen), total.shape[1]
    bounded, means = np.zeros((len(total), n_rows)), np.zeros(n_rows)
    for label in range(n_seen):
        for row in range(n_rows):
            means[row] += total[label, row] / n_seen
    for label in range(len(total)):
        for row in range(n_rows):
            score = total[label, row] - (means[row] if label < n_seen else 0.0)
            bounded[label, row] = score / math.sqrt(1 + (score / SCORE_LIMIT) ** 2)
    chances, probabilities = np.zeros((n_seen, n_rows)), np.zeros((n_rows, n_classes))
    softmax(bounded[:n_seen], chances)
    for row in range(n_rows):
        if_seen = 1.0
        if n_seen < n_classes:
            odds = math.exp(bounded[n_seen, row])
            if_seen = 1 / (1 + odds)
            for label in range(n_classes):
                probabilities[row, label] = odds * if_seen / (n_classes - n_seen)
        for label in range(n_seen):
            probabilities[row, seen[label]] = if_seen * chances[label, row]
    return probabilities
