"""A classifier trained on a whole table, with what it takes to use it on another."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.learner import (
    Change,
    Fitted,
    ShortWay,
    for_texts_of,
    short_way,
    takes_values,
    with_values,
)
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.text_columns import narrowed
from fewfit.errors import InputError, Refusal, in_keywords
from fewfit.jit.decorators import index_checks
from fewfit.labelling.automating import Reliability
from fewfit.labelling.estimate import WholeTable
from fewfit.metrics.intervals import Score, Scored
from fewfit.models.summary import Summary, hashes_of
from fewfit.progress import progress_bar, working
from fewfit.schema import Column, Schema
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
    is_foreign: bool = False

    def probabilities(self, x: Floats) -> Floats:
        return self.answers(x).probabilities

    def short_way(self) -> ShortWay | None:
        if not (own := short_way(self.fitted, self.x.shape[1])):
            return None

        def guarded(x: Floats, changes: Iterable[Change], lasting: bool) -> Iterator[Floats]:
            steps = own(x, changes, lasting)
            while True:
                with self._guard():
                    said = next(steps, None)
                if said is None:
                    return
                yield said

        return guarded

    def answers(self, x: Floats, shows_progress: bool = False) -> Answers:
        """Texts are cut and embedded part by part, so that the memory does not grow with them."""
        result = Answers(np.empty(len(x), np.int64), np.empty((len(x), self.schema.n_classes)))
        step = _TEXTS_AT_ONCE if self.schema.texts else _ROWS_AT_ONCE
        starts = range(0, len(x), step)
        is_shown = shows_progress and len(starts) > 1
        for start in progress_bar(starts, desc="Predicting") if is_shown else starts:
            rows = slice(start, start + step)
            part, own = narrowed(x[rows], self.schema)
            with self._guard():
                prediction = for_texts_of(self.fitted, own).predict(np.ascontiguousarray(part))
            result.probabilities[rows] = prediction.probabilities
            result.predicted[rows] = prediction.votes.argmax(axis=1)
        return result

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            with index_checks(self.is_foreign):
                yield
        except IndexError:
            raise InputError("this model is damaged. Fit it again.") from None
        except Refusal as refusal:
            raise InputError(f"{self.name} cannot score these rows: {refusal}") from None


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
    summary: Summary
    held_out_groups: Ints | None = None  # each held-out row's group, if the table has groups
    whole_table: WholeTable | None = None  # in place of `held_out`, if the rows were chosen
    rows_left: WholeTable | None = None  # as `whole_table`, of its rows that have no label
    # Compiled code follows the positions in a model's arrays. If those come from a file that this
    # user did not write, it checks every one.
    is_foreign: bool = False

    @property
    def held_out_rows(self) -> Scored | None:
        """Of a model of two classes, in training."""
        scores, is_positive = self.held_out
        if not len(scores):
            return None
        y = np.where(is_positive, self.positive, 1 - self.positive)
        probabilities = np.column_stack([1 - scores, scores])[:, :: 1 if self.positive else -1]
        groups = np.arange(len(y)) if self.held_out_groups is None else self.held_out_groups
        return Scored(y, probabilities, probabilities.argmax(axis=1), groups)

    @property
    def training_scores(self) -> dict[str, Score]:
        """What its held-out rows lead one to expect, by metric. Void scores are not given."""
        return {} if self.summary.warnings else {each.metric: each for each in self.summary.scores}

    @property
    def distrust(self) -> str:
        """Why it is not known to be better than guessing; or nothing, if it is."""
        if self.summary.warnings:
            return "a warning voids this model's score"
        if not self.rows:
            return "this model knows only the names of its classes, so it has no score yet"
        if not (scores := self.training_scores):
            return "this model had too few rows to measure how good it is" * bool(
                self.summary.spread
            )
        return "this model cannot be told from guessing" * (scores["auc"].low <= 0.5)

    def probabilities(self, x: Floats) -> Floats:
        """One column for each of `schema.classes`, for rows encoded as in `Table.x`."""
        if self.schema.texts:
            raise InputError(
                "this model reads text, which an array cannot hold. Use "
                "fewfit.load(path).decide(rows), or model.predict(model.read(path))."
            )
        return self.predictor().probabilities(np.asarray(x))

    @in_keywords()
    def read(
        self, path: str | Path, *, sheet: str | None = None, encoding: str | None = None
    ) -> "NewRows":
        """A file's rows, with the new values that this model can take."""
        from fewfit.datasets.new_rows import read_like  # with pandas, which `predict` puts off

        return read_like(
            path, self.readings, self.schema, self.takes, sheet=sheet, encoding=encoding
        )

    def takes(self, place: int, column: Column) -> bool:
        """Whether it can be given the further values of this column."""
        return takes_values(self.fitted, place, column)

    def predict(self, rows: Encoded, chosen: Ints | slice = slice(None)) -> Answers:
        """The class is the most probable one, unless the estimator has a threshold of its own."""
        predictor = self.predictor(rows)
        with working("Predicting", unless=len(rows.x) == 1):
            return predictor.answers(predictor.x[chosen], shows_progress=True)

    def predictor(self, rows: Encoded | None = None) -> Predictor:
        """For these rows, or else for the probe's. Each text column gains a text of no words."""
        fitted, schema, x = self.fitted, self.schema, self.probe.x
        if rows:
            try:
                fitted, x = with_values(fitted, rows.x, rows.new_values)
            except Refusal as refusal:
                raise InputError(f"{self.spec.name} cannot score these rows: {refusal}") from None
            schema = self.schema_of(rows)
        schema = schema.with_texts(lambda texts: texts.like([*texts.strings, ""]))
        return Predictor(self.spec.name, fitted, schema, x, self.is_foreign)

    def stand_ins(self, schema: Schema) -> Floats:
        """Made-up rows that stand for the training table, under the schema of a `Predictor`."""
        rows = self.summary.stand_ins.copy()
        for place, texts in schema.texts.items():
            rows[:, place] = len(texts.strings) - 1
        return rows

    @cached_property
    def reliability(self) -> Reliability | None:
        """How often it is right, by its confidence, unless it has no score to trust."""
        record = self.summary.track_record
        return Reliability(record) if record and not self.summary.warnings else None

    def reading(self, column: str) -> dict[str, Any]:
        return self._readings_by_name.get(column, {})

    @cached_property
    def _readings_by_name(self) -> dict[str, dict[str, Any]]:
        return {each["name"]: each for each in reversed(self.readings)}

    def hashes(self, rows: Encoded) -> np.ndarray:
        """To compare with those of its `summary`."""
        return hashes_of(self.predictor(rows).x, self.schema_of(rows), self.summary.steps)

    def schema_of(self, rows: Encoded) -> Schema:
        """With the texts of these rows."""
        if not rows.texts:
            return self.schema
        columns = (rows.texts.get(place, each) for place, each in enumerate(self.schema.columns))
        return replace(self.schema, columns=tuple(columns))
