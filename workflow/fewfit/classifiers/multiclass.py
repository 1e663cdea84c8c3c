"""Many classes from a classifier of two: one against the rest, or one against one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, Self

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema

# Pairwise odds are kept finite, so that classes which each lose a pair can still be ordered.
_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class Multiclass:
    learner: Learner
    scheme: Literal["one-vs-one", "one-vs-rest"]

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        if schema.n_classes <= 2:
            return self.learner.fit(x, y, schema, seed)
        seen = np.unique(y)
        two = Schema(schema.columns, ("first", "second"))
        if len(seen) == 1:
            member = self.learner.fit(x, np.zeros_like(y), two, seed)
            return OneSeen(member, int(seen[0]), schema.n_classes)
        # With two classes in the draw, both schemes come to one model.
        if self.scheme == "one-vs-one" or len(seen) == 2:
            pairs = ((np.isin(y, pair), pair[1]) for pair in combinations(seen, 2))
            members = self._fit_each(((x[rows], y[rows] == c) for rows, c in pairs), two, seed)
            return OneVsOne(members, seen, schema.n_classes)
        members = self._fit_each(((x, y == label) for label in seen), two, seed)
        return OneVsRest(members, seen, schema.n_classes)

    def _fit_each(
        self, problems: Iterable[tuple[Floats, np.ndarray]], schema: Schema, seed: int
    ) -> tuple[Fitted, ...]:
        """A member that refuses, as it may for a rare class, answers with its class shares."""
        members: list[Fitted] = []
        refusals = []
        for x, is_second in problems:
            try:
                members.append(self.learner.fit(x, is_second.astype(np.int64), schema, seed))
            except Refusal as refusal:
                refusals.append(refusal)
                members.append(Share(float(is_second.mean())))
        if len(refusals) == len(members):
            raise refusals[0]
        return tuple(members)


@dataclass(frozen=True)
class Share:
    second: float

    def predict(self, x: Floats) -> Prediction:
        probabilities = np.tile([1 - self.second, self.second], (len(x), 1))
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        return 0.0

    def widened(self, columns: dict[int, Column]) -> Self:
        return self


@dataclass(frozen=True)
class OneSeen:
    """What the one class of the draw does not get, the others share."""

    member: Fitted
    seen: int
    n_classes: int

    def predict(self, x: Floats) -> Prediction:
        is_other = np.arange(self.n_classes) != self.seen
        answer, columns = self.member.predict(x), is_other.astype(int)
        probabilities, ranking = answer.probabilities[:, columns], answer.ranking[:, columns]
        probabilities[:, is_other] /= self.n_classes - 1
        return Prediction(probabilities, ranking)

    def complexity(self) -> float:
        return self.member.complexity()

    def widened(self, columns: dict[int, Column]) -> Self:
        return replace(self, member=self.member.widened(columns))


@dataclass(frozen=True)
class _Committee:
    members: tuple[Fitted, ...]
    seen: Ints
    n_classes: int

    def complexity(self) -> float:
        return sum(member.complexity() for member in self.members)

    def widened(self, columns: dict[int, Column]) -> Self:
        return replace(self, members=tuple(member.widened(columns) for member in self.members))

    def _normalised(self, weights: Floats) -> Prediction:
        weights[weights.sum(axis=1) == 0] = 1
        probabilities = np.zeros((len(weights), self.n_classes))
        probabilities[:, self.seen] = weights / weights.sum(axis=1, keepdims=True)
        return Prediction(probabilities, probabilities)


class OneVsRest(_Committee):
    def predict(self, x: Floats) -> Prediction:
        claims = [member.predict(x).probabilities[:, 1] for member in self.members]
        return self._normalised(np.column_stack(claims))


class OneVsOne(_Committee):
    """Couples the pairs as Price, Knerr, Personnaz and Dreyfus (1995) do.

    1 / P(i) is 1 plus the odds against i in each of its pairs, exactly so if the pairs agree.
    """

    def predict(self, x: Floats) -> Prediction:
        inverse = np.ones((len(x), len(self.seen)))
        pairs = combinations(range(len(self.seen)), 2)
        for (first, second), member in zip(pairs, self.members, strict=True):
            shares = np.maximum(member.predict(x).probabilities, _LEAST_PROBABILITY)
            inverse[:, first] += shares[:, 1] / shares[:, 0]
            inverse[:, second] += shares[:, 0] / shares[:, 1]
        return self._normalised(1 / inverse)
