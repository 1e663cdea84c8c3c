"""A user's strategy, or one of scikit-activeml's, through `query(X, y, clf, candidates, ...)`."""

import inspect
import sys
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.adapters.estimator import repeatably
from fewfit.classifiers.adapters.importing import cause_in, import_reference
from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.errors import InputError, Refusal
from fewfit.schema import Column, Schema
from fewfit.specs import ClassifierSpec
from fewfit.strategies.question import UNLABELLED, Question

OFFERED = ("X", "y", "clf", "candidates", "batch_size")


class External:
    def __init__(self, spec: ClassifierSpec, seed: int) -> None:
        self._reference = str(spec.query)
        self._who = f'classifier "{spec.name}": the strategy {self._reference.rpartition("/")[2]}'
        self._rows: _Rows | None = None
        kind = import_reference(self._reference)
        try:
            seeded = {"random_state": seed} if "random_state" in _parameters(kind) else {}
            with repeatably(seed):
                self._query = kind(**seeded | spec.query_params).query
            wanted = _parameters(self._query)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self._who} cannot be built: {self._cause(error)}") from None
        takes_any = any(each.kind is each.VAR_KEYWORD for each in wanted.values())
        self._wanted = [name for name in OFFERED if takes_any or name in wanted]
        for name, each in wanted.items():
            is_plain = each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
            if is_plain and each.default is each.empty and name not in OFFERED:
                raise InputError(
                    f'{self._who} needs "{name}", but `query` is given only {", ".join(OFFERED)}.'
                )

    def __call__(self, question: Question, count: int) -> Ints:
        """TypiClust names a row twice where a cluster runs out, so it is asked for the rest."""
        batch: list[int] = []
        while len(batch) < count:
            rest = replace(question, candidates=np.setdiff1d(question.candidates, batch))
            batch += dict.fromkeys(self._answer(rest, count - len(batch)).tolist())
        return np.array(batch)

    def _answer(self, question: Question, count: int) -> Ints:
        self._rows = self._rows or _Rows(question)
        self._rows.question = question
        dense = self._rows.dense.copy()
        y = np.where(question.y == UNLABELLED, np.nan, question.y)
        given = {"X": dense, "y": y, "candidates": question.candidates.copy(), "batch_size": count}
        try:
            with repeatably(question.seed):
                if "clf" in self._wanted:
                    given["clf"] = _classifier(self._rows, question).fit(dense, y)
                answer = self._query(**{name: given[name] for name in self._wanted})
                batch = np.ravel(answer)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            at = f"with {len(question.labelled):,} labels"
            raise InputError(f"{self._who} failed {at}: {self._cause(error)}") from None
        if fault := _fault(batch, question.candidates, count):
            raise InputError(
                f"{self._who} {fault}. `query` should return `batch_size` different members of "
                "`candidates`."
            )
        return batch

    def _cause(self, error: BaseException) -> str:
        return cause_in(error, self._reference)


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(function).parameters)


def _fault(batch: np.ndarray, candidates: Ints, count: int) -> str:
    if batch.dtype.kind not in "iu":
        return "returned something other than whole numbers"
    if len(batch) != count:
        return f"returned {len(batch):,} rows, where {count:,} were asked for"
    strays = batch[~np.isin(batch, candidates)]
    return f"returned {strays[0]}, which is no candidate" if len(strays) else ""


class _Rows:
    """The pool as a matrix of numbers, and the way back to the cells that a learner takes."""

    def __init__(self, question: Question) -> None:
        self.question, self._x = question, question.x
        x, schema = _with_texts_as_numbers(question.x, question.schema)
        self.dense = learn_preprocessing(x, schema).apply(x)
        self._places = {row.tobytes(): place for place, row in enumerate(self.dense)}

    def __deepcopy__(self, memo: Any) -> "_Rows":
        return self  # strategies copy their classifier freely, and the pool is large

    def cells(self, dense: Floats) -> Floats:
        dense = np.asarray(dense, dtype=np.float64)
        if np.array_equal(dense, self.dense):
            return self._x
        try:
            return self._x[[self._places[row.tobytes()] for row in dense]]
        except KeyError:
            raise ValueError("clf takes only rows of X, unchanged") from None


def _with_texts_as_numbers(x: Floats, schema: Schema) -> tuple[Floats, Schema]:
    if not schema.texts:
        return x, schema
    from fewfit.strategies.text_points import text_points

    parts = [np.delete(x, [*schema.texts], axis=1)]
    parts += [text_points(texts, x[:, place], len(x)) for place, texts in schema.texts.items()]
    x, others = np.hstack(parts), [column for column in schema.columns if not column.texts]
    added = [Column("text")] * (x.shape[1] - len(others))
    return np.ascontiguousarray(x), Schema((*others, *added), schema.classes)


class Base(ClassifierMixin, BaseEstimator):
    """The classifier that will learn from the rows. It passes over those whose label is NaN."""

    def __init__(self, rows: _Rows) -> None:
        self.rows = rows

    def fit(self, X: Floats, y: Floats, sample_weight: Any = None) -> "Base":
        if sample_weight is not None and np.ptp(sample_weight):
            raise ValueError("clf takes no weights")
        question, known = self.rows.question, ~np.isnan(np.asarray(y, dtype=np.float64))
        labels = np.asarray(y)[known].astype(np.int64)
        self.classes_, self.fitted_ = np.arange(question.schema.n_classes), None
        try:
            if len(np.unique(labels)) > 1:
                x = self.rows.cells(X)[known]
                self.fitted_ = question.learner.fit(x, labels, question.schema, question.seed)
        except Refusal:
            pass  # as in the study, a refusal gives every class the same probability
        return self

    def predict_proba(self, X: Floats) -> Floats:
        equal = np.full((len(X), len(self.classes_)), 1 / len(self.classes_))
        try:
            return self.fitted_.predict(self.rows.cells(X)).probabilities if self.fitted_ else equal
        except Refusal:
            return equal

    def predict(self, X: Floats) -> Ints:
        return self.predict_proba(X).argmax(axis=1)


def _classifier(rows: _Rows, question: Question) -> Any:
    base = Base(rows)
    if "skactiveml" not in sys.modules:
        return base
    from skactiveml.classifier import SklearnClassifier  # its strategies accept no other

    classes = np.arange(question.schema.n_classes)
    return SklearnClassifier(base, classes=classes, random_state=question.seed)
