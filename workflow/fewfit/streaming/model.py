"""The object that `fewfit.stream` gives."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from fewfit.classifiers.learner import Incremental
from fewfit.classifiers.start import starter
from fewfit.errors import InputError, Refusal
from fewfit.streaming.rows import Vocabulary
from fewfit.study.registry import resolve_classifiers

try:  # with river it is one of river's classifiers, and so fits its pipelines and its evaluation
    from river.base import Classifier
except ImportError:

    class Classifier:  # type: ignore[no-redef]
        def clone(self: Any) -> Any:
            return type(self)(self.classifier, self.classes, self.nominal, self.seed)


Row = Mapping[Any, Any]
FEW = 20  # rows, from which many classifiers cannot learn yet


def stream(
    classifier: str | dict[str, Any] = "FewFit-Stream",
    *,
    classes: Iterable[Hashable] | None = None,
    nominal: Iterable[Hashable] | None = None,
    seed: int = 0,
) -> "Stream":
    """A fresh model that learns from one dictionary at a time, with river's interface.

    `classifier` is a name, or a definition as in a configuration. `classes` are those known
    beforehand, and `nominal` names the columns whose numbers stand for categories.
    """
    return Stream(classifier, classes, nominal, seed)


class Stream(Classifier):
    """A classifier for a stream. Make one with `fewfit.stream`."""

    _multiclass = True
    _vocabulary: Vocabulary
    _model: Incremental
    _learnt: int

    def __init__(
        self,
        classifier: str | dict[str, Any] = "FewFit-Stream",
        classes: Iterable[Hashable] | None = None,
        nominal: Iterable[Hashable] | None = None,
        seed: int = 0,
    ) -> None:
        if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
            raise InputError(f"seed: should be a whole number from 0 up, not {seed!r}.")
        self.classifier, self.seed = classifier, seed
        self.classes, self.nominal = _listed("classes", classes), _listed("nominal", nominal)
        spec, self._vocabulary = _spec_of(classifier), Vocabulary(self.classes, self.nominal)
        start = starter(spec)
        self._files = [_OwnFile(each) for each in spec.references if ".py:" in each]
        self._model = start(self._vocabulary.schema, int(seed) % 2**31)
        self._learnt = 0
        self._last_label: Hashable = None

    def learn_one(self, x: Row, y: Hashable) -> None:
        vocabulary = self._vocabulary
        (row, new), label = vocabulary.encode(x), vocabulary.checked_label(y)
        if new or label not in vocabulary.classes:
            vocabulary.admit(new, label)
            self._model.widen(vocabulary.schema)
            row = vocabulary.encode(x)[0]
        self._model.learn(row, np.array([vocabulary.classes[label]]))
        self._learnt, self._last_label = self._learnt + 1, y

    def predict_proba_one(self, x: Row) -> dict[Any, float]:
        """The probability of each class that is known so far."""
        row, classes = self._vocabulary.encode(x)[0], self._vocabulary.classes
        try:
            shares = self._model.predict(row).probabilities[0].tolist()
        except Refusal as refusal:
            if refusal.status == "one class" and self._learnt:  # which is then the last label's
                return {each: float(each == self._last_label) for each in classes}
            if self._learnt > FEW:
                warnings.warn(f"the classifier failed, so this is a guess: {refusal}", stacklevel=2)
            return dict.fromkeys(classes, 1 / max(len(classes), 1))
        if len(classes) < 2:
            return dict.fromkeys(classes, 1.0)
        return dict(zip(classes, shares, strict=True))

    def predict_one(self, x: Row) -> Any:
        """The likeliest class, or None before any is known."""
        shares = self.predict_proba_one(x)
        return max(shares, key=shares.__getitem__, default=None)


class _OwnFile:
    """Pickled before the model, so that a user's file is imported before its classes are needed."""

    def __init__(self, reference: str) -> None:
        from fewfit.classifiers.adapters.importing import import_reference

        import_reference(reference)
        self._reference = reference

    def __reduce__(self) -> tuple[Any, ...]:
        return _OwnFile, (self._reference,)


def _listed(what: str, given: Any) -> list[Hashable]:
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{what}: should be a list, not {given!r}.")
    return list(given)


def _spec_of(classifier: Any) -> Any:
    if not isinstance(classifier, str | dict):
        raise InputError(f"give a classifier's name or definition, not {classifier!r}.")
    entry = {"name": "stream"} | classifier if isinstance(classifier, dict) else classifier
    spec, *others = resolve_classifiers([entry], Path.cwd())
    if others:
        raise InputError(f'"{classifier}" is a group. Name one classifier, such as "{spec.name}".')
    if spec.query:
        raise InputError(f'"{spec.name}" chooses its own rows, which it cannot do in a stream.')
    return spec
