"""What the protocol asks of any classifier, and how a built-in algorithm meets it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import Any, NamedTuple, Protocol

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.names import module_of
from fewfit.datasets.table import NewValues
from fewfit.errors import Refusal
from fewfit.schema import Column, Schema

Change = tuple[Ints, Floats]  # some columns, ascending, and their new cells as [row, column]
ShortWay = Callable[[Floats, Iterable[Change], bool], Iterator[Floats]]  # see `predict_changed`
NARROW = 30  # columns, up to which nothing is gained by working on the changed ones alone
CELLS_AT_ONCE, ROWS_AT_ONCE = 2_000_000, 2_000


class Prediction(NamedTuple):
    """Each matrix has one column for each class of the schema."""

    probabilities: Floats
    ranking: Floats  # what rows are ordered by: the probabilities, or a margin where there is one
    # From a classifier with a threshold of its own: 1 for the class that it chose, else 0.
    choices: Floats | None = None

    @property
    def votes(self) -> Floats:
        """The predicted class is the highest of each row."""
        return self.probabilities if self.choices is None else self.choices

    def of_rows(self, rows: slice) -> "Prediction":
        choices = None if self.choices is None else self.choices[rows]
        return Prediction(self.probabilities[rows], self.ranking[rows], choices)


class Fitted(Protocol):
    def predict(self, x: Floats) -> Prediction: ...

    def complexity(self) -> float:
        """The parameters, nodes or columns used; NaN where that is not known."""
        ...

    def widened(self, columns: dict[int, Column]) -> "Fitted":
        """This model, for rows in which the columns at these places have further values.

        Those follow the schema's values. Raise `Refusal` if they can only be taken as missing.
        A text column's texts take the place of the schema's, and every model takes those.
        """
        ...


def takes_values(fitted: Fitted, place: int, column: Column) -> bool:
    """Whether the model can be given the further values of this one column."""
    try:
        fitted.widened({place: column})
    except Refusal:
        return False
    return True


class Learner(Protocol):
    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        """Learn from one draw, or raise `Refusal`. The seed is below 2**31."""
        ...


class Incremental(Protocol):
    """A model that goes on learning as its labels come."""

    def learn(self, x: Floats, y: Ints) -> None: ...

    def predict(self, x: Floats) -> Prediction:
        """It may be asked before it has learnt anything, and may raise `Refusal`."""
        ...

    def steady(self) -> int:
        """For how many rows it can be asked at once: fewer labels than that change nothing."""
        return 1

    def widen(self, schema: Schema) -> None:
        """From now on rows have this schema, in which new columns, values and classes come last."""
        ...

    def complexity(self) -> float: ...


# It makes a fresh model from a schema and a seed.
Start = Callable[[Schema, int], Incremental]


def with_values(fitted: Fitted, x: Floats, new: dict[int, NewValues]) -> tuple[Fitted, Floats]:
    """The model and the rows to predict with, where `x` holds the new values as missing."""
    if not new:
        return fitted, x
    x = x.copy()
    for place, values in new.items():
        x[:, place] = values.codes
    return fitted.widened({place: values.column for place, values in new.items()}), x


def for_texts_of(fitted: Fitted, schema: Schema) -> Fitted:
    """The model for rows whose texts are this schema's. It lets go of those that it had."""
    columns = {place: schema.columns[place] for place in schema.texts}
    return fitted.widened(columns) if columns else fitted


@cache
def algorithm_module(name: str) -> ModuleType:
    return import_module(module_of(name))


@dataclass(frozen=True)
class FittedAlgorithm:
    algorithm: str
    model: Any

    def predict(self, x: Floats) -> Prediction:
        probabilities = algorithm_module(self.algorithm).predict(self.model, x)
        return Prediction(probabilities, probabilities)

    def complexity(self) -> float:
        return float(algorithm_module(self.algorithm).complexity(self.model))

    def widened(self, columns: dict[int, Column]) -> Fitted:
        raise Refusal("error", "an algorithm knows only the values of its schema")


def short_way(fitted: Fitted, width: int) -> ShortWay | None:
    """The algorithm's own `predict_changed`, if it has one that pays for so many columns."""
    if not isinstance(fitted, FittedAlgorithm) or width <= NARROW:
        return None
    own = getattr(algorithm_module(fitted.algorithm), "predict_changed", None)
    return own and partial(own, fitted.model)


def predict_changed(
    fitted: Fitted, x: Floats, changes: Iterable[Change], lasting: bool = False
) -> Iterator[Prediction]:
    """Of the rows under each change. If they are `lasting`, each adds to those before it."""
    if short := short_way(fitted, x.shape[1]):
        yield from (Prediction(each, each) for each in short(x, changes, lasting))
        return
    changes, count = iter(changes), len(x)
    while some := [*islice(changes, max(min(CELLS_AT_ONCE // x.size, ROWS_AT_ONCE // count), 1))]:
        stack = np.empty((len(some), *x.shape))
        for rows, (places, cells) in zip(stack, some, strict=True):
            rows[:], rows[:, places] = x, cells
            x = rows if lasting else x
        said = fitted.predict(stack.reshape(-1, x.shape[1]))
        yield from (
            said.of_rows(slice(at, at + count)) for at in range(0, len(some) * count, count)
        )


class Algorithm:
    def __init__(self, name: str, params: dict[str, Any]) -> None:
        self.name = name
        self.options = algorithm_module(name).Options(**params)

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> FittedAlgorithm:
        model = algorithm_module(self.name).fit(x, y, schema, self.options, seed)
        return FittedAlgorithm(self.name, model)
