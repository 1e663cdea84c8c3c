"""FewFit on a table with text: a member for each view of each text, and one for the other columns.

The members' scores are added, with weights that the draw sets from how each does on rows that it
has not seen.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.classifiers.text.ridge import fit_by_steps, fit_exactly
from fewfit.classifiers.text.unseen import Unseen, learn_unseen
from fewfit.classifiers.text.views import Linear, Matrix, learn_views, new_texts
from fewfit.classifiers.text.worth import levelled_weights, others_prior, text_priors
from fewfit.schema import Column, Schema, other_cells
from fewfit.text.texts import Texts

MOST_JUDGED = 1_024  # rows; a larger draw takes its weights from a sample
FOLDS = 4
SCORE_LIMIT = 20.0  # scores approach this smoothly, so that no probability rounds to 0 or 1


@dataclass(frozen=True)
class Weighed:
    n_classes: int
    seen: Ints
    intercepts: Floats
    members: tuple[Linear, ...]  # with their weights in them
    others: Fitted | None  # FewFit on the columns that are not text
    others_weight: float
    unseen: Unseen | None
    texts: dict[int, Texts]

    def scores(self, x: Floats) -> tuple[Floats, list[Matrix], Floats | None]:
        """Of the seen classes; with the rows in each view, and what the other columns say."""
        rows = [member.view.rows(self.texts, x) for member in self.members]
        scores = self.intercepts + sum(m.of(r) for m, r in zip(self.members, rows, strict=True))
        by_others = None
        if self.others:
            by_others = self.others.predict(other_cells(x, self.texts)).probabilities
            scores += self.others_weight * np.log(by_others[:, self.seen])
        return scores, rows, by_others

    def predict(self, x: Floats) -> Prediction:
        scores, rows, by_others = self.scores(x)
        scores -= scores.mean(axis=1, keepdims=True)
        probabilities, lacking = np.zeros((len(x), self.n_classes)), np.zeros((len(x), 1))
        if self.unseen:
            lacking = expit(self.unseen.log_odds(rows, by_others, self.seen))[:, None]
            probabilities += lacking / (self.n_classes - len(self.seen))
        bounded = scores / np.sqrt(1 + (scores / SCORE_LIMIT) ** 2)
        probabilities[:, self.seen] = (1 - lacking) * softmax(bounded, axis=1)
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        own = sum(member.weights.size for member in self.members)
        return own + (self.others.complexity() if self.others else 0.0)

    def widened(self, columns: dict[int, Column]) -> "Weighed":
        return replace(self, texts=self.texts | new_texts(columns))


class Judged(NamedTuple):
    model: Weighed
    rows: Ints  # of the draw
    held_out: Floats  # [row, seen class]: its scores without that row


def fit_weighed(learner: Learner, x: Floats, y: Ints, schema: Schema, seed: int) -> Judged:
    seen, own = np.unique(y, return_inverse=True)
    shares = np.bincount(own) / len(y)
    judged = np.random.default_rng(seed).permutation(len(y))[:MOST_JUDGED]
    memberships, scale = np.eye(len(seen))[own], _scale(shares)
    plain = schema.without_texts()
    members, drawn, said, priors = [], [], [], []
    for place in schema.texts:
        views = learn_views(schema.texts, x, place, schema.n_classes)
        priors += text_priors(len(views), len(plain.columns))
        for view, rows in views:
            linear, held_out = fit_exactly(view, rows[judged], memberships[judged])
            members.append(
                fit_by_steps(view, rows, memberships) if len(y) > len(judged) else linear
            )
            drawn.append(rows[judged])
            said.append(held_out * scale)
    others, rest = None, other_cells(x, schema.texts)
    if plain.columns:
        others = learner.fit(rest, y, plain, seed)
        priors.append(others_prior(len(plain.columns)))
        exact, plain = rest if plain.exact is None else plain.exact, replace(plain, exact=None)
        said.append(_cross_validated(learner, exact[judged], y[judged], plain, seen, seed))

    # The only row of a class says nothing of a member: without it, no one could know the class.
    telling = np.bincount(own[judged])[own[judged]] > 1
    weights, base = levelled_weights(
        priors, np.array(said)[:, telling], shares, own[judged][telling]
    )
    others_weight = float(weights[-1]) if others else 0.0
    weighed = Weighed(
        schema.n_classes,
        seen,
        base - others_weight * np.log(shares),  # the other columns' scores hold the shares too
        tuple(_times(each, weight * scale) for each, weight in zip(members, weights, strict=False)),
        others,
        others_weight,
        learn_unseen(drawn, len(y), len(seen), schema.n_classes, len(plain.columns)),
        schema.texts,
    )
    return Judged(weighed, judged, base + np.tensordot(weights, said, 1))


def _scale(shares: Floats) -> Floats:
    """From a regression's excess over a class's share to its log-odds. 1 for two even classes."""
    return np.sqrt(len(shares) / 8 / np.maximum(shares * (1 - shares), 1e-9))


def _times(linear: Linear, factors: Floats) -> Linear:
    weights = linear.weights * factors.astype(np.float32)
    return Linear(linear.view, weights, linear.offsets * factors)


def _cross_validated(
    learner: Learner, x: Floats, y: Ints, schema: Schema, seen: Ints, seed: int
) -> Floats:
    """[row, seen class]: how far the learner moves each class's log-odds from its share."""
    said, by_class = np.zeros((len(y), len(seen))), np.argsort(y, kind="stable")
    for test in (by_class[fold::FOLDS] for fold in range(min(FOLDS, len(y)))):
        counts = np.bincount(np.delete(y, test), minlength=schema.n_classes)[seen]
        if (known := np.flatnonzero(counts)).size > 1:
            fitted = learner.fit(np.delete(x, test, axis=0), np.delete(y, test), schema, seed)
            moved = np.log(fitted.predict(x[test]).probabilities[:, seen[known]] / counts[known])
            said[np.ix_(test, known)] = moved - moved.mean(axis=1, keepdims=True)
    return said
