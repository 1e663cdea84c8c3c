"""Naive Bayes from running totals: a normal distribution, or counts, for each column and class."""

from dataclasses import dataclass

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.shapes import guess, plainly
from fewfit.classifiers.incremental.tally import Tally
from fewfit.classifiers.learner import Incremental, Prediction
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"


@dataclass(frozen=True)
class Options:
    pass


class Model(Incremental):
    def __init__(self, schema: Schema, seed: int, options: Options) -> None:
        self._tally = Tally(schema)

    def learn(self, x: Floats, y: Ints) -> None:
        for row, label in zip(x, y.tolist(), strict=True):
            self._tally.add(row, label)

    def predict(self, x: Floats) -> Prediction:
        prior = self._tally.rows
        if not prior.any():
            return guess(len(x), len(prior))
        return plainly(np.array([self._tally.posterior(row, prior) for row in x]))

    def widen(self, schema: Schema) -> None:
        self._tally.widen(schema)

    def complexity(self) -> float:
        return self._tally.parameters
