"""A user's strategy, or one of scikit-activeml's, through `query(X, y, clf, candidates, ...)`."""

import inspect
import sys
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.adapters.estimator import repeatably
from fewfit.classifiers.adapters.importing import cause_in, import_reference
from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.errors import InputError, Refusal
from fewfit.schema import Column, Schema, other_cells
from fewfit.specs import ClassifierSpec
from fewfit.strategies.question import UNLABELLED, Question, at_random

OFFERED = ("X", "y", "clf", "candidates", "batch_size")
ENOUGH = 16  # labels of each class, with which any strategy should be able to answer


class _Failure(InputError):
    """Its `query` raised an error."""


class External:
    def __init__(self, spec: ClassifierSpec, seed: int) -> None:
        self._reference = str(spec.query)
        self._who = f'classifier "{spec.name}": the strategy {self._reference.rpartition("/")[2]}'
        self._spec, self._seed = spec, seed
        self._rows: _Rows | None = None
        self._has_started = False  # it has answered from labels of two classes
        self._kind = kind = import_reference(self._reference)
        try:
            seeded = {"random_state": seed} if "random_state" in _parameters(kind) else {}
            # Without a kernel it needs frequencies, which the base classifier does not give.
            kernel = {"metric": "rbf"} if _is_skactivemls(kind, "ProbabilisticAL") else {}
            with repeatably(seed):
                self._query = kind(**seeded | kernel | spec.query_params).query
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
        try:
            batch = self._batch(question, count)
        except _Failure:
            if self._has_started or not self._lacks_only_labels(question, count):
                raise
            warnings.warn(f"{self._who} gets random rows until it has enough labels.", stacklevel=2)
            return at_random(question, count)
        self._has_started |= len(np.unique(question.y[question.labelled])) > 1
        return batch

    def _lacks_only_labels(self, question: Question, count: int) -> bool:
        """Whether it answers once made-up labels fill each class. That answer is thrown away."""
        known = np.bincount(question.y[question.labelled], minlength=question.schema.n_classes)
        made_up = np.nonzero(np.arange(ENOUGH)[:, None] >= known)[1][
            : len(question.candidates) - count
        ]
        y, (rows, rest) = question.y.copy(), np.split(question.candidates, [len(made_up)])
        y[rows] = made_up
        twin = External(self._spec, self._seed)  # this one may remember its calls
        twin._rows = self._rows
        try:
            twin._batch(replace(question, y=y, candidates=rest), count)
        except _Failure:
            return False
        return len(made_up) > 0

    def _batch(self, question: Question, count: int) -> Ints:
        """TypiClust names a row twice where a cluster runs out, so it is asked for the rest."""
        batch: list[int] = []
        while len(batch) < count:
            rest = replace(question, candidates=np.setdiff1d(question.candidates, batch))
            batch += dict.fromkeys(self._answer(rest, count - len(batch)).tolist())
        return np.array(batch)

    def _answer(self, question: Question, count: int) -> Ints:
        # DropQuery asks about rows in which it has set some numbers to 0.
        self._rows = self._rows or _Rows(question, _is_skactivemls(self._kind, "DropQuery"))
        self._rows.question = question
        dense = self._rows.dense.copy()
        y = np.where(question.y == UNLABELLED, np.nan, question.y)
        given = {"X": dense, "y": y, "candidates": question.candidates.copy(), "batch_size": count}
        try:
            with repeatably(question.seed):
                if "clf" in self._wanted:
                    given["clf"] = _classifier(self._kind, self._rows, question).fit(dense, y)
                answer = self._query(**{name: given[name] for name in self._wanted})
                batch = np.ravel(answer)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            at = f"with {len(question.labelled):,} labels"
            raise _Failure(f"{self._who} failed {at}: {self._cause(error)}") from None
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


def _is_skactivemls(kind: Any, name: str) -> bool:
    """Whether it is that strategy of scikit-activeml's, or is derived from it."""
    bases = getattr(kind, "__mro__", ())
    return any(
        each.__name__ == name and each.__module__.startswith("skactiveml.") for each in bases
    )


def _fault(batch: np.ndarray, candidates: Ints, count: int) -> str:
    if batch.dtype.kind not in "iu":
        return "returned something other than whole numbers"
    if len(batch) != count:
        return f"returned {len(batch):,} rows, where {count:,} were asked for"
    strays = batch[~np.isin(batch, candidates)]
    return f"returned {strays[0]}, which is no candidate" if len(strays) else ""


class _Rows:
    """The pool as a matrix of numbers, and the way back to the cells that a learner takes.

    A changed row has no way back. If rows `may_change`, the learner takes the numbers themselves.
    """

    def __init__(self, question: Question, may_change: bool) -> None:
        self.question, self._x, self._may_change = question, question.x, may_change
        x, schema = _with_texts_as_numbers(question.x, question.schema)
        self.dense = learn_preprocessing(x, schema).apply(x)
        self._places = {row.tobytes(): place for place, row in enumerate(self.dense)}
        numbers = tuple(Column(f"x{place}") for place in range(self.dense.shape[1]))
        self.schema = Schema(numbers, schema.classes) if may_change else question.schema

    def __deepcopy__(self, memo: Any) -> "_Rows":
        return self  # strategies copy their classifier freely, and the pool is large

    def cells(self, dense: Floats) -> Floats:
        dense = np.ascontiguousarray(dense, dtype=np.float64)
        if self._may_change:
            return dense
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

    parts = [other_cells(x, schema.texts)]
    parts += [text_points(texts, x[:, place], len(x)) for place, texts in schema.texts.items()]
    x, others = np.hstack(parts), schema.without_texts().columns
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
                self.fitted_ = question.learner.fit(x, labels, self.rows.schema, question.seed)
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


def _classifier(kind: Any, rows: _Rows, question: Question) -> Any:
    if "skactiveml" not in sys.modules:
        return Base(rows)
    from skactiveml import classifier  # its strategies accept no other

    settings = {"classes": np.arange(question.schema.n_classes), "random_state": question.seed}
    # These two are defined by the insides of one kind of classifier.
    if _is_skactivemls(kind, "EpistemicUncertaintySampling"):
        return classifier.ParzenWindowClassifier(**settings)
    if _is_skactivemls(kind, "FourDs"):
        return classifier.MixtureModelClassifier(**settings)
    return classifier.SklearnClassifier(Base(rows), **settings)
