"""Any batch classifier as an incremental one: it is fitted again and again to the latest rows."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.shapes import grown, guess
from fewfit.classifiers.learner import Fitted, Learner, Prediction
from fewfit.errors import Refusal
from fewfit.schema import Schema
from fewfit.threads import one_thread

WINDOW = 1024
GROWTH = 0.25  # a refit waits for this share of the rows that the last one had

Example = tuple[Floats, int]


class Windowed:
    def __init__(self, learner: Learner, window: int, schema: Schema, seed: int) -> None:
        self._learner, self._schema, self._seed = learner, schema, seed
        self._examples: deque[Example] = deque(maxlen=window)
        self._met: set[int] = set()
        self._wait = 1
        self._fitted: Fitted | None = None
        self._fitted_schema = schema
        self._refusal: tuple[str, str] | None = None

    def learn(self, x: Floats, y: Ints) -> None:
        labels = y.tolist()
        self._examples.extend(zip(map(np.ndarray.copy, x), labels, strict=True))
        self._wait -= len(labels)
        if not self._met.issuperset(labels):
            self._met.update(labels)
            self._meet_a_class()
        if self._wait <= 0:
            self._refit()

    def predict(self, x: Floats) -> Prediction:
        if self._refusal:
            raise Refusal(*self._refusal)
        if self._fitted is None:
            return guess(len(x), self._schema.n_classes)
        if self._fitted_schema is self._schema:
            return self._fitted.predict(x)
        # Until the next refit, what has appeared since the last one counts as missing.
        n_values = self._fitted_schema.n_values
        x = x[:, : len(n_values)]
        said = self._fitted.predict(np.where((n_values > 0) & (x >= n_values), np.nan, x))
        shape = len(x), self._schema.n_classes
        return Prediction(*(part if part is None else grown(part, shape) for part in said))  # type: ignore[arg-type]

    def steady(self) -> int:
        return self._wait if len(self._met) == self._schema.n_classes else 1

    def widen(self, schema: Schema) -> None:
        self._schema = schema

    def complexity(self) -> float:
        return np.nan if self._fitted is None else self._fitted.complexity()

    def _meet_a_class(self) -> None:
        self._wait = 0

    def _growth(self) -> float:
        return GROWTH

    def _refit(self) -> None:
        self._wait = max(1, int(len(self._examples) * self._growth()))
        self._seed = (self._seed + 1) % 2**31
        self._fitted, self._fitted_schema, self._refusal = None, self._schema, None
        if self._schema.columns:
            x, y = as_arrays(self._examples, len(self._schema.columns))
            try:
                with one_thread():
                    self._fitted = self._learner.fit(x, y, self._schema, self._seed)
            except Refusal as refusal:
                self._refusal = refusal.status, refusal.message


def as_arrays(examples: Sequence[Example], width: int) -> tuple[Floats, Ints]:
    """A row from before a column appeared has a gap there."""
    x = np.full((len(examples), width), np.nan)
    for place, (row, _) in enumerate(examples):
        x[place, : len(row)] = row
    return x, np.array([label for _, label in examples], dtype=np.int64)
