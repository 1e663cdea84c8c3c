"""One typed table, as every stage after `prepare` knows it."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.files import atomic
from fewfit.schema import Column, Schema
from fewfit.text.sentence_model import SentenceModel
from fewfit.text.texts import Texts

BY_ROW = ("groups", "sure_groups", "people", "times", "picked")  # it may lack any
OWN, CHOSEN, RANDOM, SEARCHED = range(4)  # in the table, asked for, or found by its labeller


@dataclass(frozen=True)
class Task(Schema):
    """A schema that also tells a learner which class is sought."""

    positive: int


class NewValues(NamedTuple):
    """A nominal column of new rows, with the values that the schema lacks; or a text column."""

    column: Column  # the schema's values, and then the new ones; or only the new rows' texts
    codes: Floats  # each row's place among them; NaN is missing


# Whether a model can be given a column, at this place of its schema, with these further values.
Takes = Callable[[int, Column], bool]


@dataclass(frozen=True)
class Table:
    x: Floats  # C-ordered; a value or a text is its position in the schema; NaN is missing
    y: Ints  # positions in schema.classes, each of which has a row unless it is `informed`
    schema: Schema
    target: str = "class"
    positive: int = 1  # the class that recall, precision and the like are about, of two
    groups: Ints | None = None  # rows with the same number stay on one side of a split
    times: Floats | None = None
    # For the user: what was left out or looks wrong, a sentence each.
    notes: list[str] = field(default_factory=list)
    # How each column of the file was read: its "name", its "kind" and a "detail" for the user,
    # beside whatever is needed to read another file in the same way.
    readings: list[dict[str, Any]] = field(default_factory=list)
    row_numbers: Ints | None = None  # where each row stands in its file
    # What the score assumes and these rows do not bear out: see checks/finding.py.
    findings: list[dict[str, Any]] = field(default_factory=list)
    # Where `fewfit next` chose the rows: a random sample of those that it left, encoded as `x`,
    # how many rows the file has in all, and how each of these was picked.
    others: Floats | None = None
    all_rows: int | None = None
    picked: Ints | None = None
    # Where new rows may well be of the same groups, as with a city: the "column" behind each such
    # guess, the "words" in the blocks that its texts share, and `groups` without those guesses.
    doubts: list[dict[str, Any]] = field(default_factory=list)
    sure_groups: Ints | None = None
    people: Ints | None = None  # by the ids that repeat, whether or not their rows are alike
    # For informed.py: the class list with its descriptions, and where `others` is None, a sample
    # of the rows that have no label.
    listed: dict[str, str] = field(default_factory=dict)
    unlabelled: Floats | None = None

    @cached_property
    def task(self) -> Task:
        return self.plain_task()

    def plain_task(self) -> Task:
        found = {reading["name"] for reading in self.readings if reading.get("prose")}
        columns = (
            replace(column, found=True) if column.texts and column.name in found else column
            for column in self.schema.columns
        )
        return Task(tuple(columns), self.schema.classes, self.positive)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """How each column of the file was read, by its name."""
        return {reading["name"]: reading["kind"] for reading in self.readings}

    def save(self, path: str | Path) -> None:
        header = {
            "schema": schema_as_dict(self.schema),
            "target": self.target,
            "positive": self.positive,
            "notes": self.notes,
            "readings": self.readings,
            "findings": self.findings,
            "all_rows": self.all_rows,
            "doubts": self.doubts,
            "listed": self.listed,
            "names": next((t.names.strings for t in self.schema.texts.values() if t.names), None),
        }
        arrays = {key: getattr(self, key) for key in ("x", "y", "others", *BY_ROW)}
        present: dict[str, Any] = {key: rows for key, rows in arrays.items() if rows is not None}
        for place, texts in self.schema.texts.items():
            present |= {f"text{place}_{key}": made for key, made in texts.arrays().items()}
        with atomic(path) as temporary, temporary.open("wb") as file:
            np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **present)

    @classmethod
    def load(cls, path: str | Path) -> "Table":
        with np.load(path) as stored:
            parts = dict(stored)
        header = json.loads(parts.pop("header").tobytes())
        schema = schema_from_dict(header["schema"])
        if names := header.pop("names", None):
            schema = with_names(schema, tuple(names))
        for place, texts in schema.texts.items():
            texts.restore(partial(_popped, parts, f"text{place}_"))
        return cls(**header | parts | {"schema": schema})


def with_names(schema: Schema, names: tuple[str, ...]) -> Schema:
    """Its texts keep the classes in words, which are then embedded and saved with them."""
    return schema.with_texts(lambda texts: replace(texts, names=texts.like(names)))


def _popped(parts: dict[str, Any], prefix: str, key: str) -> Any:
    return parts.pop(prefix + key)


def schema_as_dict(schema: Schema) -> dict[str, Any]:
    columns: list[dict[str, Any]] = [{"name": c.name, "values": c.values} for c in schema.columns]
    for place, texts in schema.texts.items():
        columns[place] |= {"texts": texts.strings, "model": texts.model and asdict(texts.model)}
    return {"columns": columns, "classes": schema.classes}


def schema_from_dict(stored: dict[str, Any]) -> Schema:
    return Schema(tuple(map(_column, stored["columns"])), tuple(stored["classes"]))


def _column(stored: dict[str, Any]) -> Column:
    if "texts" in stored:
        model = stored["model"] and SentenceModel.from_dict(stored["model"])
        return Column(stored["name"], texts=Texts(tuple(stored["texts"]), model))
    return Column(stored["name"], None if stored["values"] is None else tuple(stored["values"]))
