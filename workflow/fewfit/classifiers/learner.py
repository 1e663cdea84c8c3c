"""What the protocol asks of any classifier, and how a built-in algorithm meets it."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.names import module_of
from fewfit.schema import Schema


class Prediction(NamedTuple):
    """Both matrices have one column for each class of the schema."""

    probabilities: Floats
    ranking: Floats  # what rows are ordered by: the probabilities, or a margin where there is one


class Fitted(Protocol):
    def predict(self, x: Floats) -> Prediction: ...

    def complexity(self) -> float:
        """The parameters, nodes or columns used; NaN where that is not known."""
        ...


class Learner(Protocol):
    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        """Learn from one draw, or raise `Refusal`. The seed is below 2**31."""
        ...


@cache
def algorithm_module(name: str) -> ModuleType:
    return import_module(module_of(name))


@dataclass(frozen=True)
class FittedAlgorithm:
    algorithm: str
    model: Any

    def predict(self, x: Floats) -> Prediction:
        probabilities = algorithm_module(self.algorithm).predict(self.model, x)
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        return float(algorithm_module(self.algorithm).complexity(self.model))


class Algorithm:
    def __init__(self, name: str, params: dict[str, Any]) -> None:
        self.name = name
        self.options = algorithm_module(name).Options(**params)

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> FittedAlgorithm:
        model = algorithm_module(self.name).fit(x, y, schema, self.options, seed)
        return FittedAlgorithm(self.name, model)
