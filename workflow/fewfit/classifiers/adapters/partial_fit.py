"""A scikit-learn estimator with `partial_fit` as an incremental model."""

from collections import deque
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.adapters.estimator import External
from fewfit.classifiers.adapters.importing import one_line
from fewfit.classifiers.adapters.parsimony import size_of
from fewfit.classifiers.adapters.predictions import predict_aligned
from fewfit.classifiers.adapters.preprocessing import MOST_INDICATORS
from fewfit.classifiers.adapters.raw_frame import RawFrame
from fewfit.classifiers.incremental.shapes import LARGEST, NUMERIC, guess, kinds_of
from fewfit.classifiers.incremental.windowed import WINDOW, Example, as_arrays
from fewfit.classifiers.learner import Incremental, Prediction
from fewfit.errors import Refusal
from fewfit.schema import Schema

FARTHEST = 10.0  # standard deviations, which the first few rows can put far too low


class RunningPreprocessing:
    """Numbers scaled by their mean and spread so far, and nominal values one-hot."""

    def __init__(self, schema: Schema) -> None:
        kinds = kinds_of(schema)
        self._numeric, self._nominal = np.flatnonzero(kinds == NUMERIC), np.flatnonzero(kinds > 0)
        self._ends = len(self._numeric) + np.append(0, _widths(schema)[self._nominal].cumsum())
        self._known, self._mean, self._squares = np.zeros((3, len(self._numeric)))

    def learn(self, x: Floats) -> None:
        for numbers in x[:, self._numeric].clip(-LARGEST, LARGEST):
            self._known += ~np.isnan(numbers)
            shift = np.nan_to_num(numbers - self._mean)
            step = shift / np.maximum(self._known, 1)
            self._mean += step
            self._squares += shift * (shift - step)

    def apply(self, x: Floats) -> Floats:
        result = np.zeros((len(x), self._ends[-1]))
        spread = np.sqrt(self._squares / np.maximum(self._known, 1))
        scaled = (x[:, self._numeric] - self._mean) / np.where(spread > 0, spread, np.inf)
        result[:, : len(self._numeric)] = np.nan_to_num(scaled).clip(-FARTHEST, FARTHEST)
        codes = x[:, self._nominal]
        rows, columns = np.nonzero(~np.isnan(codes))
        result[rows, self._ends[columns] + codes[rows, columns].astype(int) % MOST_INDICATORS] = 1
        return result


class PartialFit(Incremental):
    def __init__(self, external: External, preprocess: bool, schema: Schema, seed: int) -> None:
        self._external, self._preprocess, self._seed = external, preprocess, seed
        self._examples: deque[Example] = deque(maxlen=WINDOW)
        self._start(schema)

    def learn(self, x: Floats, y: Ints) -> None:
        self._examples.extend(zip(map(np.ndarray.copy, x), y.tolist(), strict=True))
        self._teach(x, y)

    def predict(self, x: Floats) -> Prediction:
        classes = self._schema.n_classes
        if self._failure:
            raise Refusal("error", self._failure)
        if not self._examples:
            return guess(len(x), classes)
        rows = self._inputs.apply(x)
        try:
            with np.errstate(divide="ignore"):  # by the share of a class that it has not met
                return predict_aligned(self._estimator, rows, np.arange(classes), classes)
        except Refusal:
            raise
        except Exception as error:
            raise Refusal("error", one_line(error)) from error

    def widen(self, schema: Schema) -> None:
        """Its columns and classes are fixed at its first row, so it starts again on the latest."""
        same_columns = self._preprocess and np.array_equal(_widths(schema), _widths(self._schema))
        if not same_columns or schema.n_classes > self._schema.n_classes:
            self._start(schema)
            if self._examples:
                self._teach(*as_arrays(self._examples, len(schema.columns)))

    def complexity(self) -> float:
        return size_of(self._estimator) if self._examples and not self._failure else np.nan

    def _start(self, schema: Schema) -> None:
        self._schema, self._estimator, self._failure = schema, self._external.fresh(self._seed), ""
        self._inputs: Any = (
            RunningPreprocessing(schema) if self._preprocess else RawFrame(schema.columns)
        )

    def _teach(self, x: Floats, y: Ints) -> None:
        if self._preprocess:
            self._inputs.learn(x)
        rows = self._inputs.apply(x)
        try:
            self._estimator.partial_fit(rows, y, classes=np.arange(self._schema.n_classes))
            self._failure = ""
            # It takes its least variance from the rows in hand, and one row has none.
            if isinstance(self._estimator, GaussianNB):
                self._estimator.var_[self._estimator.var_ == 0] = self._estimator.var_smoothing
        except Exception as error:
            self._failure = one_line(error)


def _widths(schema: Schema) -> Ints:
    return schema.n_values.clip(1, MOST_INDICATORS)
