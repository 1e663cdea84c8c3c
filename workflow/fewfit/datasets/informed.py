"""A table whose learner is told more than its labels: its classes' names, and its other rows."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from fewfit.datasets.table import Table, Task
from fewfit.remedies import Remark, option
from fewfit.text.names import in_words
from fewfit.text.place import SUGGESTED


@dataclass(frozen=True)
class Informed(Table):
    @cached_property
    def task(self) -> Task:
        rows = self.others if self.unlabelled is None else self.unlabelled
        # A row from the future must not help to predict the past.
        rows = rows if self.times is None else None
        return replace(self.plain_task(), names=names_of(self), unlabelled=rows)

    @classmethod
    def of(cls, table: Table, **changes: Any) -> "Informed":
        return cls(**{each.name: getattr(table, each.name) for each in fields(table)} | changes)


def names_of(table: Table, classes: tuple[str, ...] | None = None) -> tuple[str, ...]:
    """Its classes in words, if it has a list of them and a text that they could be like."""
    if not (table.listed and table.schema.texts):
        return ()
    return in_words({name: table.listed.get(name, "") for name in classes or table.schema.classes})


def model_hint(table: Table) -> list[Remark]:
    """Without a sentence model, a name matches only the texts that share its letters."""
    names = names_of(table, _every_class(table))
    if not names or any(texts.model for texts in table.schema.texts.values()):
        return []
    remedy = option("text_model", SUGGESTED)
    return [Remark(f"A sentence model would make more of the classes' names: add {remedy}.")]


def informed(table: Table) -> Informed:
    """Where the names can predict a class that has no row yet, that class is there too."""
    own, every = table.schema.classes, _every_class(table)
    if len(every) == len(own) or not names_of(table, every):
        return Informed.of(table)
    places = np.array([every.index(name) for name in own])
    schema = replace(table.schema, classes=every)
    return Informed.of(
        table, y=places[table.y], schema=schema, positive=int(places[table.positive])
    )


def _every_class(table: Table) -> tuple[str, ...]:
    """In the order of its list, and then any that the list lacks."""
    return tuple(dict.fromkeys([*table.listed, *table.schema.classes]))
