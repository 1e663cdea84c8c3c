"""A text as a few dense columns: for each class of the draw, how like that class's texts it is.

At 8 to 128 rows this beats a truncated SVD, whose directions need not tell the classes apart.
"""

from dataclasses import dataclass, replace

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.classifiers.text.views import (
    Linear,
    Matrix,
    View,
    learn_views,
    new_texts,
    squared_lengths,
)
from fewfit.schema import Column, Schema, other_cells
from fewfit.text.texts import Texts

# A row of the draw is wholly like itself, and a new row never is. So that the learner sees such
# numbers as it will be asked about, only this share of that excess counts.
OWN_SHARE = 0.15


@dataclass(frozen=True)
class Summarised:
    """Its learner has the other columns in their order, and then those that stand for texts."""

    fitted: Fitted
    likenesses: tuple[tuple[Linear, ...], ...]  # for each text column, by each view
    texts: dict[int, Texts]

    def predict(self, x: Floats) -> Prediction:
        added = [
            np.sum([each.of(each.view.rows(self.texts, x)) for each in views], axis=0)
            for views in self.likenesses
        ]
        return self.fitted.predict(_beside_others(x, self.texts, added))

    def complexity(self) -> float:
        return self.fitted.complexity()

    def widened(self, columns: dict[int, Column]) -> "Summarised":
        return replace(self, texts=self.texts | new_texts(columns))


def fit_summarised(learner: Learner, x: Floats, y: Ints, schema: Schema, seed: int) -> Summarised:
    # In order of appearance, so that the classes' declared order changes nothing.
    seen = np.array(list(dict.fromkeys(y.tolist())))
    members = (y[:, None] == seen[: 1 if len(seen) == 2 else None]).astype(np.float32)
    likenesses, added = [], []
    columns = list(schema.without_texts().columns)
    for place in schema.texts:
        views = learn_views(schema.texts, x, place, schema.n_classes)
        linear, numbers = zip(*(_likeness(*view, members) for view in views), strict=True)
        likenesses.append(linear)
        added.append(np.sum(numbers, axis=0))
        name = schema.columns[place].name
        columns += [Column(f"{name} like {schema.classes[c]}") for c in seen[: members.shape[1]]]
    wider = replace(schema, columns=tuple(columns))
    fitted = learner.fit(_beside_others(x, schema.texts, added), y, wider, seed)
    return Summarised(fitted, tuple(likenesses), schema.texts)


def _likeness(view: View, rows: Matrix, members: Floats) -> tuple[Linear, Floats]:
    """The mean similarity to each class's rows, less that to all; and this for the draw's own."""
    shares = members / members.sum(axis=0) - np.float32(1 / len(members))
    weights = rows.T @ np.column_stack([shares, np.ones(len(shares), np.float32)])
    sums, own = rows @ weights, squared_lengths(rows)
    excess = own - (sums[:, -1] - own) / max(len(members) - 1, 1)
    linear = Linear(view, weights[:, :-1].copy(), np.zeros(members.shape[1]))
    return linear, sums[:, :-1] - (1 - OWN_SHARE) * excess[:, None] * shares


def _beside_others(x: Floats, texts: dict[int, Texts], added: list[Floats]) -> Floats:
    return np.ascontiguousarray(np.hstack([other_cells(x, texts), *added]))
