"""FewFit on text, corrected by the names of the classes and by the unlabelled rows.

The names score every class, so they predict before any label. As labels come, the held-out rows
decide how far the names count, and how far the model of the labels alone.
"""

from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.classifiers.text.centres import FEWEST_UNLABELLED, fit_centres, grounds_of
from fewfit.classifiers.text.unseen import IMAGINED_ROWS
from fewfit.classifiers.text.views import Linear, new_texts
from fewfit.classifiers.text.weighed import Weighed, fit_weighed
from fewfit.classifiers.text.worth import Prior, posterior_weights, prior_of
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema
from fewfit.text.texts import Texts

# In log-odds for a cosine of 1: of a text's terms alone; and of its terms and its vector together.
USUAL = {1: [22.0], 2: [2.5, 20.0]}
STEPS = 2 ** np.arange(-3, 1.5, 0.5)
ODDS = np.array([0.5, 0.5, 0.7, 1, 1.5, 2, 3, 2, 0.7])
# The model of the labels keeps its say, unless the held-out rows show that it now counts twice.
BASE = Prior(np.array([0, 0.25, 0.5, 0.75, 1]), np.array([0.03, 0.04, 0.08, 0.15, 0.7]))
# So do the counts of the classes, unless those look like chance among equally common ones.
SHARES = Prior(np.array([0, 0.5, 1]), np.array([0.2, 0.1, 0.7]))
MOST_JUDGED = 512
SCORE_LIMIT = 30.0


class Echoes(NamedTuple):
    """An unlabelled text helped to set the weights, and is like itself. Left in, that would make
    the model surer of its own table than it has any right to be.
    """

    place: int
    keys: np.ndarray  # of those texts, ascending
    scores: Floats  # [key, class]

    def of(self, texts: Texts, x: Floats) -> Floats:
        keys = _keys(texts.cells(x[:, self.place]))
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return self.scores[at] * (self.keys[at] == keys)[:, None]


def _keys(strings: list[str]) -> np.ndarray:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in strings)
    return np.frombuffer(b"".join(digests), "<u8")


def _echoes(place: int, strings: list[str], scores: Floats) -> Echoes:
    keys, own = np.unique(_keys(strings), return_inverse=True)
    np.add.at(sums := np.zeros((len(keys), scores.shape[1])), own, scores)
    return Echoes(place, keys, sums)


@dataclass(frozen=True)
class Guided:
    base: Weighed | None  # the model of the labels alone
    base_weight: float
    intercepts: Floats
    members: tuple[Linear, ...]  # with their weights in them
    echoes: tuple[Echoes, ...]
    texts: dict[int, Texts]

    def predict(self, x: Floats) -> Prediction:
        scores = self.intercepts + sum(m.of(m.view.rows(self.texts, x)) for m in self.members)
        for each in self.echoes:
            scores -= each.of(self.texts[each.place], x)
        if self.base:
            scores[:, self.base.seen] += self.base_weight * self.base.scores(x)[0]
        scores -= scores.max(axis=1, keepdims=True)
        probabilities = softmax(scores / np.sqrt(1 + (scores / SCORE_LIMIT) ** 2), axis=1)
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        own = sum(member.weights.size for member in self.members)
        return own + (self.base.complexity() if self.base else 0.0)

    def widened(self, columns: dict[int, Column]) -> "Guided":
        base = self.base and self.base.widened(columns)
        return replace(self, base=base, texts=self.texts | new_texts(columns))


def fit_guided(learner: Learner, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
    """With no names and too few unlabelled rows, it is the model of the labels itself."""
    base = fit_weighed(learner, x, y, schema, seed) if len(y) else None
    names, unlabelled = schema.names, schema.unlabelled
    if unlabelled is not None and len(unlabelled) < FEWEST_UNLABELLED:
        unlabelled = None
    if not (base or names):
        raise Refusal("error", "it has no label, and the names of the classes are no words")
    if base and not names and unlabelled is None:
        return base.model
    judged = base.rows[:MOST_JUDGED] if base else np.zeros(0, np.int64)
    counts = np.bincount(y, minlength=schema.n_classes)
    counts_without = counts - np.eye(schema.n_classes)[y[judged]]
    views, every, priors = [], [], []
    for place, texts in schema.texts.items():
        cells = None if unlabelled is None else unlabelled[:, place]
        grounds = grounds_of(texts, place, x[:, place], cells, names or ("",) * schema.n_classes)
        for ground, usual in zip(grounds, USUAL[len(grounds)], strict=True):
            centres = fit_centres(ground, ground.view.rows(schema.texts, x), y, judged)
            views.append(ground.view)
            every += centres
            priors += [prior_of(usual * STEPS, ODDS, useful) for useful in _usefulness(schema)]
    # Measured from its share, the score of a class that has no row is 0. So is that of a class
    # whose only row is held out.
    shares = np.log(np.where(counts, counts / max(len(y), 1), 1))
    evidence = np.zeros_like(counts_without)
    if base:
        evidence[:, counts > 0] = base.held_out[: len(judged)]
    said = [each.held_out for each in every]
    said += [np.log(counts_without + IMAGINED_ROWS), (evidence - shares) * (counts_without > 0)]
    found = posterior_weights(
        [*priors, SHARES, BASE], np.array(said), partial(softmax, axis=2), y[judged]
    )
    members, echoes = [], dict.fromkeys(schema.texts, np.zeros(1))
    for at, view in enumerate(views):
        pair = [*zip(found[2 * at :], every[2 * at : 2 * at + 2], strict=False)]
        weights = np.sum([weight * each.weights for weight, each in pair], axis=0).astype("f4")
        members.append(Linear(view, weights, np.zeros(schema.n_classes)))
        echoes[view.place] = echoes[view.place] + sum(weight * each.echoes for weight, each in pair)
    kept = tuple(
        _echoes(place, schema.texts[place].cells(unlabelled[: len(own), place]), own)
        for place, own in echoes.items()
        if unlabelled is not None
    )
    intercepts = found[-2] * np.log(counts + IMAGINED_ROWS) - found[-1] * shares
    model = base and replace(base.model, unseen=None)  # which would keep texts of the draw
    return Guided(model, float(found[-1]), intercepts, tuple(members), kept, schema.texts)


def _usefulness(schema: Schema) -> tuple[float, float]:
    """The chances that the centres help, with the names and without.

    Many classes are mostly topics, which centres show. A few are often a verdict, such as urgent.
    """
    classes, of_text = np.array([sum(map(bool, schema.names)), schema.n_classes]), len(schema.texts)
    named, unnamed = np.sqrt(of_text / len(schema.columns)) * classes**2 / (classes**2 + 25)
    return named, unnamed * max(1 - named, 0.3)
