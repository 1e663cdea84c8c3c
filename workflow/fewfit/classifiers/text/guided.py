"""FewFit on text, corrected by the names of the classes and by the unlabelled rows.

The names score every class, so they predict before any label. As labels come, the held-out rows
decide how far the names count, and how far the model of the labels alone.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Prediction
from fewfit.classifiers.text.centres import FEWEST_UNLABELLED, fit_centres, grounds_of
from fewfit.classifiers.text.unseen import IMAGINED_ROWS
from fewfit.classifiers.text.views import Linear, new_texts
from fewfit.classifiers.text.worth import Prior, posterior_weights, prior_of
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema
from fewfit.text.texts import Texts

# In log-odds for a cosine of 1: of a text's terms alone; and of its terms and its vector together.
USUAL = {1: [22.0], 2: [6.0, 17.0]}
STEPS = 2 ** np.arange(-3, 1.5, 0.5)
ODDS = np.array([0.5, 0.5, 0.7, 1, 1.5, 2, 3, 2, 0.7])
# The model of the labels keeps its say, unless the held-out rows show that it now counts twice.
BASE = Prior(np.array([0, 0.25, 0.5, 0.75, 1]), np.array([0.03, 0.04, 0.08, 0.15, 0.7]))
MOST_JUDGED = 512
SCORE_LIMIT = 30.0


class Base(NamedTuple):
    """The model of the labels alone."""

    fitted: Fitted
    judged: Ints  # rows of the draw
    held_out: Floats  # [judged row, seen class]: its scores without that row


@dataclass(frozen=True)
class Guided:
    base: Fitted | None
    base_weight: float
    intercepts: Floats
    members: tuple[Linear, ...]  # with their weights in them
    texts: dict[int, Texts]

    def predict(self, x: Floats) -> Prediction:
        scores = self.intercepts + sum(m.of(m.view.rows(self.texts, x)) for m in self.members)
        if self.base:
            scores += self.base_weight * np.log(self.base.predict(x).probabilities + 1e-300)
        scores -= scores.max(axis=1, keepdims=True)
        probabilities = softmax(scores / np.sqrt(1 + (scores / SCORE_LIMIT) ** 2), axis=1)
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        own = sum(member.weights.size for member in self.members)
        return own + (self.base.complexity() if self.base else 0.0)

    def widened(self, columns: dict[int, Column]) -> "Guided":
        base = self.base and self.base.widened(columns)
        return replace(self, base=base, texts=self.texts | new_texts(columns))


def fit_guided(base: Base | None, x: Floats, y: Ints, schema: Schema) -> Fitted:
    """With no names and too few unlabelled rows, it is the base itself."""
    names, unlabelled = schema.names, schema.unlabelled
    if unlabelled is not None and len(unlabelled) < FEWEST_UNLABELLED:
        unlabelled = None
    if not (base or names):
        raise Refusal("error", "it has no label, and the names of the classes are no words")
    if base and not names and unlabelled is None:
        return base.fitted
    judged = base.judged[:MOST_JUDGED] if base else np.zeros(0, np.int64)
    counts = np.bincount(y, minlength=schema.n_classes)
    counts_without = counts - np.eye(schema.n_classes)[y[judged]]
    offsets = np.log(counts_without + IMAGINED_ROWS)
    views, weighted, said, priors = [], [], [], []
    for place, texts in schema.texts.items():
        cells = None if unlabelled is None else unlabelled[:, place]
        grounds = grounds_of(texts, place, x[:, place], cells, names or ("",) * schema.n_classes)
        for ground, usual in zip(grounds, USUAL[len(grounds)], strict=True):
            centres = fit_centres(ground, ground.view.rows(schema.texts, x), y, judged)
            views.append(ground.view)
            for (weights, scores), useful in zip(centres, _usefulness(schema), strict=True):
                weighted.append(weights)
                said.append(scores)
                priors.append(prior_of(usual * STEPS, ODDS, useful))
    if base:
        said.append(_log_chances(base.held_out[: len(judged)], counts, counts_without) - offsets)
        priors.append(BASE)
    found = posterior_weights(
        priors, np.array(said), lambda scores: softmax(scores + offsets, axis=2), y[judged]
    )
    parts = [weight * each for weight, each in zip(found, weighted, strict=False)]
    members = (
        Linear(view, (by_name + by_rows).astype(np.float32), np.zeros(schema.n_classes))
        for view, by_name, by_rows in zip(views, parts[::2], parts[1::2], strict=True)
    )
    base_weight = float(found[-1]) if base else 0.0
    intercepts = (1 - base_weight) * np.log(counts + IMAGINED_ROWS)
    return Guided(base and base.fitted, base_weight, intercepts, tuple(members), schema.texts)


def _usefulness(schema: Schema) -> Floats:
    """The chances that the names and the rows help. Many classes are mostly topics, which both
    show. A few are often a verdict, such as urgent or not, which neither does.
    """
    classes, of_text = np.array([sum(map(bool, schema.names)), schema.n_classes]), len(schema.texts)
    return np.sqrt(of_text / len(schema.columns)) * classes**2 / (classes**2 + np.array([16, 36]))


def _log_chances(held_out: Floats, counts: Ints, counts_without: Floats) -> Floats:
    """Of all the classes, by the base. Without its only row, a class is one that the draw lacks."""
    is_seen = counts_without > 0
    chances = counts_without + IMAGINED_ROWS
    chances /= chances.sum(axis=1, keepdims=True)
    odds = np.zeros_like(chances)
    odds[:, counts > 0] = np.exp((held_out - held_out.max(axis=1, keepdims=True)).clip(-30))
    odds *= is_seen
    of_seen = (chances * is_seen).sum(axis=1, keepdims=True)
    among = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-300)
    return np.log(np.where(is_seen, of_seen * among, chances))
