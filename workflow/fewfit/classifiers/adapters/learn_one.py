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

    def __init__(self, template: Any, preprocess: bool, schema: Schema, seed: int) -> None:
        self._template, self._preprocess = template, preprocess
        self._schema, self._seed = schema, seed
        self._model: Any = None  # made at the first label, when a program's columns are known
        self._declared: list[str] | None = None  # None for a model that takes no such list
        self._failure = ""

    def _start(self) -> Any:
        if not hasattr(self._template, "_get_params"):
            return deepcopy(self._template)
        params = _seeded(self._template._get_params(), self._seed)  # nested ones too
        if "nominal_attributes" in params:
            nominal = [column.name for column in self._schema.columns if column.values]
            self._declared = [*(params["nominal_attributes"] or []), *nominal]
            params["nominal_attributes"] = self._declared or None
        return self._template.clone(params)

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
                if not self._preprocess:
                    named[column.name] = column.texts.strings[int(cell)]
            elif not column.values:
                named[column.name] = cell
            elif not self._preprocess if self._declared is None else column.name in self._declared:
                named[column.name] = column.values[int(cell)]
            else:
                named[f"{column.name}={column.values[int(cell)]}"] = 1.0
        return named


def _seeded(params: Any, seed: int) -> Any:
    if isinstance(params, dict):
        return {
            name: seed if name == "seed" and value is None else _seeded(value, seed)
            for name, value in params.items()
        }
    return tuple(_seeded(part, seed) for part in params) if type(params) is tuple else params
