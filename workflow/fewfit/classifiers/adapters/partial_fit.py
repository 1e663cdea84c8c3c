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
from fewfit.classifiers.incremental.moments import HIGHEST, LOWEST, add_number, as_groups, pooled
from fewfit.classifiers.incremental.shapes import NUMERIC, grown, guess, kinds_of
from fewfit.classifiers.incremental.windowed import WINDOW, Example, as_arrays
from fewfit.classifiers.learner import Incremental, Prediction
from fewfit.errors import Refusal
from fewfit.jit.decorators import compiled
from fewfit.schema import Schema

FARTHEST = 10.0  # standard deviations, which the first few rows can put far too low


class RunningPreprocessing:
    """Numbers scaled by their mean and spread so far, and nominal values one-hot."""

    def __init__(self, schema: Schema) -> None:
        kinds = kinds_of(schema)
        self._numeric, self._nominal = np.flatnonzero(kinds == NUMERIC), np.flatnonzero(kinds > 0)
        self._ends = len(self._numeric) + np.append(0, _widths(schema)[self._nominal].cumsum())
        self._moments = np.zeros((len(self._numeric), 0, 5))  # [column, class, KNOWN and so on]
        self._groups = as_groups(self._moments)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may hold three totals alone. Its numbers are taken to span six deviations."""
        if "_groups" not in state:
            known, mean, squares = (state.pop(name) for name in ("_known", "_mean", "_squares"))
            half = 3 * np.sqrt(squares / np.maximum(known, 1))
            totals = [known, mean, squares, mean - half, mean + half]
            self._moments = np.column_stack(totals)[:, None]  # as if of one class
            self._groups = as_groups(self._moments)
        vars(self).update(state)

    def learn(self, x: Floats, y: Ints) -> Floats:
        """Gives the rows with each wild number at the edge of its class's usual ones."""
        if (classes := y.max() + 1) > self._moments.shape[1]:
            self._moments = grown(self._moments, (len(self._numeric), classes, 5))
            self._groups = grown(self._groups, self._moments.shape[:2] + self._groups.shape[2:])
        tamed = x.copy()
        _learn_and_tame(tamed, y, self._numeric, self._groups, self._moments)
        return tamed

    def apply(self, x: Floats) -> Floats:
        result = np.zeros((len(x), self._ends[-1]))
        mean, spread = _scales(self._moments)
        scaled = (x[:, self._numeric] - mean) / np.where(spread > 0, spread, np.inf)
        result[:, : len(self._numeric)] = np.nan_to_num(scaled).clip(-FARTHEST, FARTHEST)
        codes = x[:, self._nominal]
        rows, columns = np.nonzero(~np.isnan(codes))
        result[rows, self._ends[columns] + codes[rows, columns].astype(int) % MOST_INDICATORS] = 1
        return result


@compiled
def _learn_and_tame(x: Floats, y: Ints, numeric: Ints, groups: Floats, moments: Floats) -> None:
    for row in range(len(x)):
        for place, column in enumerate(numeric):
            if not np.isnan(x[row, column]):
                own = moments[place, y[row]]
                add_number(x[row, column], y[row], groups[place], own)
                x[row, column] = min(max(x[row, column], own[LOWEST]), own[HIGHEST])


@compiled
def _scales(moments: Floats) -> Floats:
    """The mean and the standard deviation of each column."""
    scales = np.zeros((2, len(moments)))
    for place in range(len(moments)):
        known, mean, squares = pooled(moments[place])
        scales[0, place], scales[1, place] = mean, np.sqrt(squares / max(known, 1.0))
    return scales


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
            x = self._inputs.learn(x, y)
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
