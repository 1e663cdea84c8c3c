"""A classifier trained on a whole table, with what it takes to use it on another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from fewfit.arrays import Bools, Floats, Ints
from fewfit.classifiers.build import build
from fewfit.classifiers.learner import Fitted, Learner, for_texts_of, takes_values, with_values
from fewfit.datasets.new_rows import NewRows, WithTexts, read_like
from fewfit.datasets.table import NewValues, Table
from fewfit.datasets.text_columns import narrowed, with_texts
from fewfit.errors import InputError, Refusal
from fewfit.labelling.estimate import Estimator, WholeTable, can_estimate
from fewfit.protocol.resampling import Folds, TooManyFolds, resample
from fewfit.schema import Schema
from fewfit.specs import ClassifierSpec, Protocol

MOST_ROWS_FOR_FOLDS = 10_000  # beyond this, one held-out fifth has rows enough for a threshold
_ROWS_AT_ONCE = 20_000
_TEXTS_AT_ONCE = 2_000
_PROBE_ROWS = 8
# In place of the table's own, which a model must not give away.
_PROBE_TEXTS = (
    "Thank you, it was all as it should be!",
    "¿Por qué no ha llegado todavía?",
    "Это не то, что я хотел",
    "我的问题还没有解决",
    "لم يصل الطلب بعد",
    "यह बहुत अच्छा है",
    "12 x 0.5 😀",
    "a",
)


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
class Model:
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

    def probabilities(self, x: Floats) -> Floats:
        """One column for each of `schema.classes`, for rows encoded as in `Table.x`."""
        return _answers(self.spec, self.fitted, x, {}, self._schema_of(x)).probabilities

    def on_probe(self) -> Floats:
        return _answers(self.spec, self.fitted, self.probe.x, {}, self.schema).probabilities

    def read(
        self, path: str | Path, *, sheet: str | None = None, encoding: str | None = None
    ) -> NewRows:
        """A file's rows, with the new values that this model can take."""
        takes = partial(takes_values, self.fitted)
        return read_like(path, self.readings, self.schema, takes, sheet=sheet, encoding=encoding)

    def predict(self, rows: NewRows) -> Answers:
        """The class is the most probable one, unless the estimator has a threshold of its own."""
        return _answers(self.spec, self.fitted, rows.x, rows.new_values, self._schema_of(rows.x))

    def _schema_of(self, x: Floats) -> Schema:
        """With the texts of these rows."""
        own = x.columns if isinstance(x, WithTexts) else {}
        if own.keys() != self.schema.texts.keys():
            raise InputError("this model reads text, so its rows must come from `model.read`.")
        columns = (own.get(place, column) for place, column in enumerate(self.schema.columns))
        return replace(self.schema, columns=tuple(columns))


def train_model(spec: ClassifierSpec, table: Table, seed: int) -> Model:
    learner, seed = build(spec), seed % 2**31
    try:
        fitted = learner.fit(table.x, table.y, table.task, seed)
    except Refusal as refusal:
        raise InputError(f"{spec.name} cannot learn from this table: {refusal}") from None
    # Each cell comes from a row of its own, so the probe gives no one's record away.
    donors = np.random.default_rng(seed).integers(
        len(table.y), size=(_PROBE_ROWS, table.x.shape[1])
    )
    made_up = np.ascontiguousarray(np.take_along_axis(table.x, donors, axis=0))
    made_up[:, [*table.schema.texts]] = np.arange(_PROBE_ROWS)[:, None]
    schema = with_texts(table.schema, lambda texts: texts.like(_PROBE_TEXTS))
    fitted = for_texts_of(fitted, schema)
    held_out, scored = _held_out(learner, table, seed)
    was_chosen = table.others is not None and table.schema.n_classes == 2 and can_estimate(table)
    return Model(
        spec=spec,
        fitted=fitted,
        schema=schema,
        target=table.target,
        positive=table.positive,
        readings=table.readings,
        rows=len(table.y),
        probe=Probe(made_up, _answers(spec, fitted, made_up, {}, schema).probabilities),
        held_out=held_out,
        held_out_groups=None if table.groups is None else table.groups[scored],
        whole_table=Estimator(table, seed).whole_table(learner) if was_chosen else None,
    )


def _answers(
    spec: ClassifierSpec, fitted: Fitted, x: Floats, new: dict[int, NewValues], schema: Schema
) -> Answers:
    result = Answers(np.empty(len(x), np.int64), np.empty((len(x), schema.n_classes)))
    try:
        fitted, x = with_values(fitted, np.asarray(x), new)
        for rows in _parts(len(x), schema):
            part, own_texts = narrowed(x[rows], schema)
            prediction = for_texts_of(fitted, own_texts).predict(np.ascontiguousarray(part))
            result.probabilities[rows] = prediction.probabilities
            result.predicted[rows] = prediction.votes.argmax(axis=1)
    except Refusal as refusal:
        raise InputError(f"{spec.name} cannot score these rows: {refusal}") from None
    return result


def _parts(count: int, schema: Schema) -> Iterator[slice]:
    """Texts are cut and embedded part by part, so that the memory does not grow with them."""
    step = _TEXTS_AT_ONCE if schema.texts else _ROWS_AT_ONCE
    with tqdm(total=count, unit=" rows", delay=2, leave=False, disable=None) as bar:
        for start in range(0, count, step):
            yield slice(start, start + step)
            bar.update(min(step, count - start))


def _held_out(learner: Learner, table: Table, seed: int) -> tuple[HeldOut, Ints]:
    """The scores, and which rows they belong to."""
    scores = np.full(len(table.y), np.nan)
    if table.schema.n_classes == 2 and table.others is None and (folds := _folds(table, seed)):
        for train, test in zip(folds.trains(), folds.tests, strict=True):
            try:
                fitted = learner.fit(table.x[train], table.y[train], table.task, seed)
                scores[test] = fitted.predict(table.x[test]).probabilities[:, table.positive]
            except Refusal:
                continue
    scored = np.flatnonzero(~np.isnan(scores))
    scored = scored[np.argsort(scores[scored], kind="stable")]
    return HeldOut(scores[scored], table.y[scored] == table.positive), scored


def _folds(table: Table, seed: int) -> Folds | None:
    """By group or forward in time where the table says so; none if a class has too few rows."""
    protocol = Protocol("kfold" if len(table.y) <= MOST_ROWS_FOR_FOLDS else "holdout")
    try:
        return resample(table, protocol, np.random.default_rng(seed))
    except TooManyFolds as error:
        return resample(table, Protocol(folds=error.works), np.random.default_rng(seed))
    except InputError:
        return None
