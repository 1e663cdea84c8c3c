"""The baseline for streams: say whichever label came last (Žliobaitė et al. 2015)."""

from dataclasses import dataclass

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.shapes import guess, plainly
from fewfit.classifiers.learner import Incremental, Prediction
from fewfit.schema import Schema

COMPLEXITY_UNIT = "parameters"


@dataclass(frozen=True)
class Options:
    pass


class Model(Incremental):
    def __init__(self, schema: Schema, seed: int, options: Options) -> None:
        self._classes = schema.n_classes
        self._last: int | None = None

    def learn(self, x: Floats, y: Ints) -> None:
        self._last = int(y[-1])

    def predict(self, x: Floats) -> Prediction:
        if self._last is None:
            return guess(len(x), self._classes)
        probabilities = np.zeros((len(x), self._classes))
        probabilities[:, self._last] = 1
        return plainly(probabilities)

    def widen(self, schema: Schema) -> None:
        self._classes = schema.n_classes

    def complexity(self) -> float:
        return 1
