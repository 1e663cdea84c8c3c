"""A classifier trained on a whole table, with what it takes to use it on another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.learner import Fitted, for_texts_of, takes_values, with_values
from fewfit.datasets.encoded import Encoded, WithTexts
from fewfit.datasets.text_columns import narrowed, with_texts
from fewfit.errors import InputError, Refusal
from fewfit.labelling.estimate import WholeTable
from fewfit.models.summary import Summary, hashes_of
from fewfit.schema import Schema
from fewfit.specs import ClassifierSpec

if TYPE_CHECKING:
    from fewfit.datasets.new_rows import NewRows

_ROWS_AT_ONCE = 20_000
_TEXTS_AT_ONCE = 2_000


class HeldOut(NamedTuple):
    """Training rows, each scored by a model that saw neither it nor its group. Two classes only."""

    scores: Floats  # the probability of the positive class
    is_positive: Bools


class Probe(NamedTuple):
    """Made-up rows and the model's answers, which it must give again when it is opened."""

    x: Floats
    probabilities: Floats


class Answers(NamedTuple):
    predicted: Ints  # each row's place in `schema.classes`
    probabilities: Floats


@dataclass(frozen=True)
class Predictor:
    """A model that is set for some rows' own values and texts, and takes any mix of their cells."""

    name: str
    fitted: Fitted
    schema: Schema
    x: Floats

    def probabilities(self, x: Floats) -> Floats:
        return self.answers(x).probabilities

    def answers(self, x: Floats, shows_progress: bool = False) -> Answers:
        """Texts are cut and embedded part by part, so that the memory does not grow with them."""
        result = Answers(np.empty(len(x), np.int64), np.empty((len(x), self.schema.n_classes)))
        step = _TEXTS_AT_ONCE if self.schema.texts else _ROWS_AT_ONCE
        starts: Iterable[int] = range(0, len(x), step)
        if shows_progress and len(x) > step:
            from tqdm import tqdm

            starts = tqdm(starts, delay=2, leave=False, disable=None)
        for start in starts:
            rows = slice(start, start + step)
            part, own = narrowed(x[rows], self.schema)
            try:
                prediction = for_texts_of(self.fitted, own).predict(np.ascontiguousarray(part))
            except Refusal as refusal:
                raise InputError(f"{self.name} cannot score these rows: {refusal}") from None
            result.probabilities[rows] = prediction.probabilities
            result.predicted[rows] = prediction.votes.argmax(axis=1)
        return result


@dataclass(frozen=True)
class TrainedModel:
    spec: ClassifierSpec
    fitted: Fitted
    schema: Schema
    target: str
    positive: int
    readings: list[dict[str, Any]]
    rows: int
    held_out: HeldOut
    probe: Probe
    held_out_groups: Ints | None = None  # each held-out row's group, if the table has groups
    whole_table: WholeTable | None = None  # in place of `held_out`, if the rows were chosen
    summary: Summary | None = None  # a model of format 1 has none
    rows_left: WholeTable | None = None  # as `whole_table`, of its rows that have no label

    def probabilities(self, x: Floats) -> Floats:
        """One column for each of `schema.classes`, for rows encoded as in `Table.x`."""
        predictor = Predictor(self.spec.name, self.fitted, self.schema_of(x), np.asarray(x))
        return predictor.probabilities(predictor.x)

    def read(
        self, path: str | Path, *, sheet: str | None = None, encoding: str | None = None
    ) -> "NewRows":
        """A file's rows, with the new values that this model can take."""
        from fewfit.datasets.new_rows import read_like  # with pandas, which `predict` puts off

        takes = partial(takes_values, self.fitted)
        return read_like(path, self.readings, self.schema, takes, sheet=sheet, encoding=encoding)

    def predict(self, rows: Encoded, chosen: Ints | slice = slice(None)) -> Answers:
        """The class is the most probable one, unless the estimator has a threshold of its own."""
        predictor = self.predictor(rows)
        return predictor.answers(predictor.x[chosen], shows_progress=True)

    def predictor(self, rows: Encoded | None = None) -> Predictor:
        """For these rows, or else for the probe's. Each text column gains a text of no words."""
        fitted, schema, x = self.fitted, self.schema, self.probe.x
        if rows:
            try:
                fitted, x = with_values(fitted, np.asarray(rows.x), rows.new_values)
            except Refusal as refusal:
                raise InputError(f"{self.spec.name} cannot score these rows: {refusal}") from None
            schema = self.schema_of(rows.x)
        schema = with_texts(schema, lambda texts: texts.like([*texts.strings, ""]))
        return Predictor(self.spec.name, fitted, schema, x)

    def stand_ins(self, schema: Schema) -> Floats:
        """Made-up rows that stand for the training table, under the schema of a `Predictor`."""
        rows = (self.summary.stand_ins if self.summary else self.probe.x).copy()
        for place, texts in schema.texts.items():
            rows[:, place] = len(texts.strings) - 1
        return rows

    def reading(self, column: str) -> dict[str, Any]:
        return next((each for each in self.readings if each["name"] == column), {})

    def hashes(self, rows: Encoded) -> np.ndarray:
        """To compare with those of its `summary`."""
        assert self.summary
        return hashes_of(self.predictor(rows).x, self.schema_of(rows.x), self.summary.steps)

    def schema_of(self, x: Floats) -> Schema:
        """With the texts of these rows."""
        own = x.columns if isinstance(x, WithTexts) else {}
        if own.keys() != self.schema.texts.keys():
            raise InputError("this model reads text, so its rows must come from `model.read`.")
        columns = (own.get(place, column) for place, column in enumerate(self.schema.columns))
        return replace(self.schema, columns=tuple(columns))
