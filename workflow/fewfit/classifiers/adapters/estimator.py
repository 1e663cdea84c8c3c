"""Any scikit-learn estimator as a learner: seeded, on one thread, and unable to stop the study."""

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.adapters.boosters import prepare_catboost, unfitted
from fewfit.classifiers.adapters.importing import one_line
from fewfit.classifiers.adapters.parsimony import size_of
from fewfit.classifiers.adapters.parts import parts_of
from fewfit.classifiers.adapters.predictions import own_choices, predict_aligned
from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.classifiers.adapters.thresholds import has_threshold, needs_swap, number_pos_labels
from fewfit.classifiers.learner import Prediction
from fewfit.errors import InputError, Refusal
from fewfit.schema import Column, Schema
from fewfit.threads import one_thread, process_settings

_THREAD_PARAMS = ("n_jobs", "nthread", "num_threads", "thread_count")
_OWN_BITS = np.random.MT19937(0)


class Inputs(Protocol):
    def apply(self, x: Floats) -> Any: ...


@dataclass(frozen=True)
class FittedExternal:
    estimator: Any
    inputs: Inputs
    seen: Ints  # the classes of the draw, which the estimator knows as 0, 1 ...
    n_classes: int
    seed: int
    chooses: bool = False  # it has a threshold, so its own `predict` gives the class
    sample: Floats | None = None  # a made-up row to try new values in; of a raw frame only

    def predict(self, x: Floats) -> Prediction:
        rows = self.inputs.apply(x)
        with _contained(self.seed, len(self.seen)):
            prediction = predict_aligned(self.estimator, rows, self.seen, self.n_classes)
            if not self.chooses:
                return prediction
            # Fresh rows, since a step may have changed the first ones in place.
            choices = own_choices(self.estimator, self.inputs.apply(x), self.seen, self.n_classes)
            return prediction._replace(choices=choices)

    def complexity(self) -> float:
        return size_of(self.estimator)

    def widened(self, columns: dict[int, Column]) -> "FittedExternal":
        if self.sample is None:
            raise Refusal("error", "the preprocessing knows only the values of its schema")
        from fewfit.classifiers.adapters.raw_frame import RawFrame

        assert isinstance(self.inputs, RawFrame)
        wider = replace(self, inputs=self.inputs.widened(columns))
        if all(column.texts for column in columns.values()):
            return wider
        # Only a trial can tell: XGBoost refuses a new category, and so may any step of a Pipeline.
        trial = self.sample.copy()
        for place, column in columns.items():
            trial[0, place] = len(column.values) - 1 if column.values else np.nan
        wider.predict(trial)
        return wider


class External:
    def __init__(self, estimator: Any, preprocess: bool = True) -> None:
        name = type(estimator).__name__
        if isinstance(estimator, type):
            raise InputError(f"{estimator.__name__} is a class. Give {estimator.__name__}().")
        if hasattr(estimator, "learn_one") and not hasattr(estimator, "fit"):
            raise InputError(
                f"{name} learns one row at a time. It needs protocol.resampling: prequential, and "
                "takes no window, tune or multiclass."
            )
        try:
            with warnings.catch_warnings(action="ignore"):
                self._template = unfitted(estimator)
                self._unseeded = _prepare_parts(self._template) + prepare_catboost(self._template)
                self._has_threshold = has_threshold(self._template)
                kind, self.two_class = _kind(self._template)
        except Exception as error:
            raise InputError(f"{name} cannot be used: {one_line(error)}") from None
        if kind not in ("classifier", None):
            raise InputError(f"{name} is not a classifier, but of the kind {kind}.")
        answers = ("predict_proba", "decision_function", "predict")
        # The tags are trusted: StackingClassifier shows these methods only once it is fitted.
        can_answer = kind == "classifier" or any(hasattr(estimator, each) for each in answers)
        if not (hasattr(estimator, "fit") and can_answer):
            raise InputError(f"{name} is not a classifier: it needs fit and predict methods.")
        self._preprocess = preprocess
        self._frame: Any = None

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> FittedExternal:
        seen = np.bincount(y).nonzero()[0]
        labels = seen.searchsorted(y)
        chooses = self._has_threshold and len(seen) > 1
        if chooses and needs_swap(self._template, schema):
            seen, labels = 1 - seen, 1 - labels
        inputs = learn_preprocessing(x, schema) if self._preprocess else self._raw_frame(schema)
        rows = inputs.apply(x)
        with _contained(seed, len(seen)):
            estimator = self.fresh(seed)
            if chooses:
                number_pos_labels(estimator, [schema.classes[label] for label in seen])
            estimator.fit(rows, labels)
        sample = None if self._preprocess else _made_up_row(x, schema)
        return FittedExternal(estimator, inputs, seen, schema.n_classes, seed, chooses, sample)

    def fresh(self, seed: int) -> Any:
        # Several times quicker than clone(), which inspects every constructor again.
        estimator, unseeded = deepcopy((self._template, self._unseeded))
        for position, part in enumerate(unseeded):
            _set_seed(part, (seed + position) % 2**31)
        return estimator

    def _raw_frame(self, schema: Schema) -> Inputs:
        if all(column.found for column in schema.columns):
            raise Refusal("error", "it has no column, since it gets only texts that `text` names")
        if self._frame is None or self._frame.columns is not schema.columns:
            from fewfit.classifiers.adapters.raw_frame import RawFrame

            self._frame = RawFrame(schema.columns)
        return self._frame


def _made_up_row(x: Floats, schema: Schema) -> Floats:
    """Each cell comes from the next row, so that a saved model gives no one's record away."""
    places = np.arange(x.shape[1])
    row = x[places % len(x), places]
    row[[*schema.texts]] = np.nan
    return row[None]


def _prepare_parts(estimator: Any) -> list[Any]:
    """Check each nested estimator's params and give it one thread. Return those with no seed."""
    unseeded = []
    for part in parts_of(estimator):
        params = part.get_params(deep=False)
        for name in _THREAD_PARAMS:
            if name in params:
                part.set_params(**{name: 1})
        # Otherwise a bad value would show only as refusals, and in a grid not at all.
        if hasattr(part, "_parameter_constraints") and hasattr(part, "_validate_params"):
            part._validate_params()
        if params.get("random_state", 0) is None:
            unseeded.append(part)
    return unseeded


def _set_seed(part: Any, seed: int) -> None:
    if type(part).set_params is BaseEstimator.set_params:
        part.random_state = seed  # all that it would do, after inspecting the constructor
    else:
        part.set_params(random_state=seed)


def _kind(estimator: Any) -> tuple[str | None, bool]:
    """What the estimator says it is, and whether it takes two classes only."""
    try:
        tags = get_tags(estimator)
    except (AttributeError, TypeError):  # it does not inherit from scikit-learn's classes
        return None, False
    return tags.estimator_type, bool(tags.classifier_tags and not tags.classifier_tags.multi_class)


@contextmanager
def _contained(seed: int, n_seen: int) -> Iterator[None]:
    """Run an estimator's own code. What it raises is a refusal."""
    try:
        with repeatably(seed):
            yield
    except (MemoryError, Refusal):
        raise
    except (Exception, SystemExit) as error:
        raise Refusal("one class" if n_seen == 1 else "error", one_line(error)) from error


@contextmanager
def repeatably(seed: int) -> Iterator[None]:
    """Run other people's code with the global generators seeded, on one thread, and quietly."""
    with process_settings:
        python_state, numpy_bits = random.getstate(), get_bit_generator()
        random.seed(seed)
        set_bit_generator(_OWN_BITS)  # far quicker than saving the caller's state
        np.random.seed(seed)  # noqa: NPY002
        try:
            with one_thread(), warnings.catch_warnings(action="ignore"):
                yield
        finally:
            random.setstate(python_state)
            set_bit_generator(numpy_bits)
