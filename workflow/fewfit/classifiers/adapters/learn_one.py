"""A river classifier, or any object with its `learn_one`, as an incremental model."""

import math
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.adapters.importing import one_line
from fewfit.classifiers.incremental.shapes import guess
from fewfit.classifiers.learner import Incremental, Prediction
from fewfit.errors import Refusal
from fewfit.schema import Schema


class LearnOne(Incremental):
    """Numbers go to it as they are, a gap as no key, and a class as its position."""

    _sends_zeros = False  # a pickled model that has learnt without them is asked without them

    def __init__(self, template: Any, preprocess: bool, schema: Schema, seed: int) -> None:
        self._template, self._preprocess = template, preprocess
        self._schema, self._seed = schema, seed
        self._model: Any = None  # made at the first label, when a program's columns are known
        self._declared: list[str] | None = None  # the columns whose values it takes as strings
        self._failure, self._sends_zeros = "", True

    def _start(self) -> Any:
        if not _is_rivers(self._template):
            return deepcopy(self._template)
        if not _takes_nominal(self._template):
            return _fresh(self._template, self._seed, [])
        nominal = [column.name for column in self._schema.columns if column.values]
        if self._preprocess:
            own = self._template._get_params().get("nominal_attributes")
            self._declared = [*(own or []), *nominal]
        return _fresh(self._template, self._seed, nominal)

    def learn(self, x: Floats, y: Ints) -> None:
        for row, label in zip(x.tolist(), y.tolist(), strict=True):
            try:
                if self._model is None:
                    self._model = self._start()
                self._model.learn_one(self._named(row), label)
                self._failure = ""
            except Exception as error:
                self._failure = one_line(error)

    def predict(self, x: Floats) -> Prediction:
        if self._schema.n_classes > 2 and not getattr(self._template, "_multiclass", True):
            raise Refusal("error", "it takes two classes only; wrap it in river.multiclass")
        if self._failure:
            raise Refusal("error", self._failure)
        if self._model is None:
            return guess(len(x), self._schema.n_classes)
        shares = np.zeros((len(x), self._schema.n_classes))
        try:
            for place, row in enumerate(x.tolist()):
                for label, share in self._answer(self._named(row)).items():
                    shares[place, int(label)] = share
        except Exception as error:
            raise Refusal("error", one_line(error)) from error
        if not (np.isfinite(shares).all() and shares.min() >= 0):
            raise Refusal("bad scores", "predict_proba_one gave no probabilities")
        shares[~shares.any(axis=1)] = 1  # river's way of saying that it cannot tell
        shares /= shares.sum(axis=1, keepdims=True)
        return Prediction(shares, shares)

    def widen(self, schema: Schema) -> None:
        self._schema = schema

    def complexity(self) -> float:
        return math.nan

    def _answer(self, row: dict[str, Any]) -> dict[Any, float]:
        if hasattr(self._model, "predict_proba_one"):
            with suppress(NotImplementedError):
                return self._model.predict_proba_one(row)
        label = self._model.predict_one(row)
        return {} if label is None else {label: 1.0}

    def _named(self, row: list[float]) -> dict[str, Any]:
        named: dict[str, Any] = {}
        for column, cell in zip(self._schema.columns, row, strict=True):
            if math.isnan(cell):
                continue
            if column.texts:
                if not (self._preprocess or column.found):
                    named[column.name] = column.texts.strings[int(cell)]
            elif not column.values:
                named[column.name] = cell
            elif not self._preprocess if self._declared is None else column.name in self._declared:
                named[column.name] = column.values[int(cell)]
            else:
                if self._sends_zeros:  # to river, an absent key is a gap
                    named |= {f"{column.name}={value}": 0.0 for value in column.values}
                named[f"{column.name}={column.values[int(cell)]}"] = 1.0
        return named


def _takes_nominal(model: Any) -> bool:
    """A wrapper does where all of its learners do. A pipeline's first step may need numbers."""
    params = model._get_params() if _is_rivers(model) else {}
    if "nominal_attributes" in params:
        return True
    held = [getattr(model, name, None) for name in params]
    parts = [each for value in held for each in (value if type(value) is list else [value])]
    learners = [each for each in parts if hasattr(each, "learn_one")]
    return bool(learners) and all(map(_takes_nominal, learners))


def _fresh(model: Any, seed: int, nominal: list[str]) -> Any:
    """A clone, in which every part has a seed and is told of these nominal columns."""

    def completed(name: str, value: Any) -> Any:
        if name == "seed" and value is None:
            return seed
        if name == "nominal_attributes" and nominal:
            return [*(value or []), *nominal]
        if isinstance(value, dict):
            return {key: completed(key, each) for key, each in value.items()}
        if type(value) is tuple:  # a part's class, and its params
            return tuple(completed("", each) for each in value)
        if type(value) is list and all(map(_is_rivers, value)):  # an ensemble's members
            return [_fresh(each, seed + place, nominal) for place, each in enumerate(value)]
        return value

    return model.clone(completed("", model._get_params()))


def _is_rivers(model: Any) -> bool:
    return hasattr(model, "_get_params") and not isinstance(model, type)
