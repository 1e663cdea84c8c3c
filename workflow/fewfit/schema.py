"""What is known of a table before any row is seen, as in an ARFF header."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.text.texts import Texts


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...] | None = None  # of a nominal column
    texts: Texts | None = None  # of a text column. A numeric one has neither
    # In a learner's task: a text that fewfit found, and that the user did not name.
    found: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    # What FewFit may learn from beside the labels. Only a learner's task has either.
    names: tuple[str, ...] = field(default=(), kw_only=True, repr=False)  # each class, in words
    unlabelled: Floats | None = field(default=None, kw_only=True, repr=False, compare=False)
    # Where the rows to learn were blurred to hide their numbers: as they were. Nothing that keeps
    # a row may use these.
    exact: Floats | None = field(default=None, kw_only=True, repr=False, compare=False)

    @cached_property
    def n_values(self) -> Ints:
        """How many values each nominal column has, and 0 for any other."""
        return np.array([len(column.values or ()) for column in self.columns], dtype=np.int64)

    @cached_property
    def texts(self) -> dict[int, Texts]:
        """Of each text column, by its place."""
        return texts_of(self.columns)

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    def with_texts(self, change: Callable[[Texts], Texts]) -> Self:
        columns = (replace(each, texts=each.texts and change(each.texts)) for each in self.columns)
        return replace(self, columns=tuple(columns)) if self.texts else self

    def without_texts(self) -> Self:
        """The schema of `other_cells`."""
        columns = tuple(column for column in self.columns if not column.texts)
        unlabelled, exact = (
            None if rows is None else other_cells(rows, self.texts)
            for rows in (self.unlabelled, self.exact)
        )
        return replace(self, columns=columns, unlabelled=unlabelled, exact=exact)


def texts_of(columns: Iterable[Column]) -> dict[int, Texts]:
    return {place: column.texts for place, column in enumerate(columns) if column.texts}


def other_cells(x: Floats, texts: dict[int, Texts]) -> Floats:
    """The rows without their text columns."""
    return np.ascontiguousarray(np.delete(x, [*texts], axis=1))
