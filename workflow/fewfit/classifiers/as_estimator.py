"""Any learner as a scikit-learn classifier. `fewfit.estimators` holds the classes to use."""

import warnings
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import (
    Fitted,
    Learner,
    Prediction,
    for_texts_of,
    takes_values,
    with_values,
)
from fewfit.datasets.few_rows import encode_few
from fewfit.datasets.formats.frame import as_text
from fewfit.datasets.from_frame import (
    check_order,
    encode_frame,
    frame_schema,
    new_values,
    prose_notes,
    with_texts_as_seen,
)
from fewfit.datasets.table import NewValues, Task
from fewfit.datasets.text_columns import cut_notes, with_model
from fewfit.errors import InputError, Refusal
from fewfit.schema import Column, Schema
from fewfit.threads import one_thread


class RefusalWarning(UserWarning):
    """The classifier could not learn from these rows, and gives every class the same chance."""


class LearnerAsEstimator(ClassifierMixin, BaseEstimator):
    """Takes a DataFrame as it is: category and string columns are nominal, and NaN is missing."""

    random_state: Any
    # Stated here too, for an estimator that was pickled without them.
    text: Any = None  # the name of a column to read as text, or several
    text_model: Any = None
    _reads_texts_as_seen = False

    def _learner(self) -> Learner:
        raise NotImplementedError

    def learner(self) -> Learner:
        """This classifier as a study runs it: with each split's seed, unless it has its own."""
        learner = self._learner()
        return learner if self.random_state is None else _Seeded(learner, self._seed())

    def fit(self, X: Any, y: Any) -> Self:
        learner = self._learner()
        rows = _checked_rows(X, self)
        validate_data(self, X if hasattr(X, "shape") else rows, y, skip_check_array=True)
        labels, in_order = _number_labels(y)
        check_consistent_length(rows, labels)
        check_order(X, y, "labels")
        self.classes_, self._order = np.unique(in_order, return_index=True)
        # Names are left out, and a lone class gets a rival: algorithms expect two or more.
        classes = tuple(str(place) for place in range(max(2, len(in_order))))
        self._reads_texts_as_seen = not self._is_raw()
        if self._reads_texts_as_seen:
            rows = with_texts_as_seen(rows, self.text)
        schema = with_model(Schema(frame_schema(rows, self.text), classes), self.text_model)
        x = encode_frame(_renamed(rows, schema.columns), schema.columns)
        for note in self._prose_notes(schema, len(x)) + cut_notes(schema):
            warnings.warn(note, stacklevel=2)
        self.schema_ = schema.with_texts(lambda texts: texts.like([]))  # it keeps no one's words
        # As in scikit-learn, a threshold is about the last of `classes_`, or the one that it names.
        names = tuple(map(as_text, in_order)) if len(in_order) > 1 else classes
        task = Task(schema.columns, names, int(self._order[-1]))
        self.model_: Fitted | None = None
        try:
            with one_thread():
                fitted = learner.fit(x, labels, task, self._seed())
                if isinstance(
                    self, Wrapping
                ):  # k-NN says only when asked that its rows are too few
                    fitted.predict(x[:1])
                self.model_ = for_texts_of(fitted, self.schema_)
        except Refusal as refusal:
            self._warn(refusal)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """One column for each of `classes_`."""
        return self._prediction(X).probabilities[:, self._order]

    def predict(self, X: Any) -> Any:
        """The most probable class; of several, the first in `classes_`."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    def _prediction(self, X: Any) -> Prediction:
        x, new = self._encoded(X)
        if self.model_ is not None and len(self.classes_) > 1:
            try:
                fitted, x = with_values(self.model_, x, new)
                return fitted.predict(x)
            except Refusal as refusal:
                message = f"{type(self).__name__} cannot score these rows: {refusal}"
                raise InputError(message) from None
        equal = np.full((len(x), len(self.classes_)), 1 / len(self.classes_))
        return Prediction(equal, equal)

    def _encoded(self, X: Any) -> tuple[Floats, dict[int, NewValues]]:
        if self._has_fitted_names(X) and (x := encode_few(X, self.schema_.columns)) is not None:
            return x, {}
        check_is_fitted(self)
        rows = _checked_rows(X, self)
        validate_data(self, X if hasattr(X, "shape") else rows, reset=False, skip_check_array=True)
        columns = self.schema_.columns
        rows = _renamed(rows, columns)
        if self._reads_texts_as_seen:
            rows = with_texts_as_seen(rows, self.text)
        x = encode_frame(rows, columns)
        if self.model_ is None or len(self.classes_) == 1:
            return x, {}
        return x, new_values(rows, columns, x, partial(takes_values, self.model_))

    def _has_fitted_names(self, X: Any) -> bool:
        """Then scikit-learn's checks would all pass, and they take longer than one row does."""
        names = getattr(self, "feature_names_in_", None)
        if names is None or not hasattr(self, "model_") or not isinstance(X, pd.DataFrame):
            return False
        return bool(X.columns.tolist() == names.tolist())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _prose_notes(self, schema: Schema, rows: int) -> list[str]:
        return [] if self._is_raw() else prose_notes(schema.columns, rows)

    def _is_raw(self) -> bool:
        return not getattr(getattr(self, "spec", self), "preprocess", True)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral) and 0 <= int(self.random_state) < 2**31:
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _warn(self, refusal: Refusal) -> None:
        message = f"{type(self).__name__} gives every class the same probability: {refusal}"
        warnings.warn(message, RefusalWarning, stacklevel=3)


class Wrapping(LearnerAsEstimator):
    """For a learner that may run a user's estimator."""

    def predict(self, X: Any) -> Any:
        """The most probable class, unless the estimator has a threshold of its own."""
        chosen = self._prediction(X).votes[:, self._order].argmax(axis=1)
        return self.classes_[chosen]


class _Seeded:
    def __init__(self, learner: Learner, seed: int) -> None:
        self._learner, self._seed = learner, seed

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        return self._learner.fit(x, y, schema, self._seed)


def _checked_rows(rows: Any, estimator: LearnerAsEstimator) -> Any:
    """A DataFrame or a 2-d array, with scikit-learn's own complaints about anything else."""
    if isinstance(rows, pd.DataFrame) and rows.size:
        return rows
    if isinstance(rows, list | tuple) and np.asarray(rows).dtype.kind == "U":
        rows = np.array(rows, dtype=object)  # or numbers beside text would turn into text
    return check_array(rows, dtype=None, ensure_all_finite=False, estimator=estimator)


def _renamed(rows: Any, columns: tuple[Column, ...]) -> Any:
    if isinstance(rows, pd.DataFrame):
        # scikit-learn has compared the names, where they count; from here on the place decides.
        return rows.set_axis([column.name for column in columns], axis=1)
    return rows


def _number_labels(y: Any) -> tuple[Ints, Any]:
    """Each row's class, and the classes in declared order or else in order of first appearance."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    labels = column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise InputError("Input y contains NaN: leave out the rows that have no label.")
    if labels.dtype == object and pd.api.types.infer_dtype(labels) in ("boolean", "integer"):
        labels = np.array(labels.tolist())
    check_classification_targets(labels)
    declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    keys = pd.Categorical(y).codes if declared else pd.factorize(labels)[0]
    _, first_rows, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return numbers.astype(np.int64), labels[first_rows]
