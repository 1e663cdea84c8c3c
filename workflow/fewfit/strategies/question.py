"""What a strategy is told, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner
from fewfit.errors import Refusal
from fewfit.schema import Schema

UNLABELLED = -1


def most_considered(count: int) -> int:
    """A built-in strategy chooses that many rows from among this many."""
    return max(20_000, 4 * count)


@dataclass(frozen=True)
class Question:
    """Which of these rows should be labelled next? It holds no label that was not asked for."""

    x: Floats  # in a random order, so that the first rows are a sample and ties fall by chance
    y: Ints
    candidates: Ints  # the rows that may be chosen, ascending; the others have been asked for
    schema: Schema
    learner: Learner
    seed: int

    @cached_property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.y != UNLABELLED)

    @cached_property
    def asked(self) -> Ints:
        """The labelled rows, and those whose label has not come back."""
        return np.delete(np.arange(len(self.y)), self.candidates)

    def considered(self, count: int) -> Ints:
        return self.candidates[: most_considered(count)]

    def probabilities(self, rows: Ints) -> Floats | None:
        """What the classifier makes of these rows; None until it can tell two classes apart."""
        try:
            return self._fitted.predict(self.x[rows]).probabilities if self._fitted else None
        except Refusal:
            return None

    @cached_property
    def _fitted(self) -> Fitted | None:
        y = self.y[self.labelled]
        if len(np.unique(y)) < 2 and not self.schema.names:
            return None
        return self.learner.fit(self.x[self.labelled], y, self.schema, self.seed)


# Gives that many of the candidates, each once.
Strategy = Callable[[Question, int], Ints]


def at_random(question: Question, count: int) -> Ints:
    return question.candidates[:count]
