"""The study in memory, for a notebook or a script."""

import warnings
from collections.abc import Iterable
from dataclasses import asdict, replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.build import build, from_estimator, refuse_stream_learner
from fewfit.classifiers.start import starter, starter_of
from fewfit.datasets.checks.check import checked
from fewfit.datasets.checks.finding import SAMPLE
from fewfit.datasets.from_frame import (
    as_text,
    encode_frame,
    frame_schema,
    order_notes,
    partly_labelled,
    prose_columns,
    table_from_frame,
)
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import embedded, with_model, within_limit
from fewfit.errors import InputError
from fewfit.labelling.choose import next_batch
from fewfit.protocol.defaults import suited_protocol
from fewfit.protocol.description import describe
from fewfit.protocol.draws import describe_draws, kept_draws, splits_of
from fewfit.protocol.orders import Orders
from fewfit.protocol.prequential import score_orders
from fewfit.protocol.scoring import require_one_fit, score_splits
from fewfit.protocol.splits import Splits, make_splits
from fewfit.remedies import worded
from fewfit.schema import Schema
from fewfit.specs import ClassifierSpec, Protocol, Study
from fewfit.study.config import parse_study
from fewfit.study.keys import ProtocolKeys, validate
from fewfit.study.registry import classifier_spec, resolve_classifiers
from fewfit.study.streams import suited_to_its_protocol
from fewfit.threads import one_thread

DATASET = "data"
Learners = dict[str, tuple[Any, ClassifierSpec]]  # each a `Learner`, or a stream's `Start`


def classifier(name: str) -> Any:
    """A registered classifier, such as "W-J48", as a scikit-learn estimator."""
    from fewfit.estimators import from_spec

    spec = classifier_spec(name)
    refuse_stream_learner(spec)
    return from_spec(spec)


def learning_curves(
    frame: Any,
    labels: Any,
    classifiers: Any = "default",
    *,
    metrics: str | Iterable[str] = "auc",
    positive: Any = None,
    groups: Any = None,
    in_order: bool = False,
    text: Any = None,
    text_model: str | Path | None = None,
    **protocol: Any,
) -> pd.DataFrame:
    """The rows that a run on this table would write to curves.csv.

    `classifiers` holds names, groups, definitions as in a configuration, scikit-learn estimators
    and `(name, estimator)` pairs. Rows with equal `groups` stay on one side of every split.
    `in_order` says that the rows stand in the order of time. `text` names the columns to read as
    text, and `text_model` a sentence model for them. Other keywords are the keys of `protocol`,
    such as `repeats=3`.
    """
    from fewfit.analysis.curves import learning_curves as curves_of

    validate(ProtocolKeys, protocol)
    listed = metrics if isinstance(metrics, str) else list(metrics)
    study = parse_study({"protocol": protocol, "metrics": listed}, Path.cwd())
    table = _with_roles(table_from_frame(frame, labels, text), labels, positive, groups)
    if in_order:
        table = replace(table, times=np.arange(len(table.y), dtype=np.float64))
    table = embedded(within_limit(table), text_model)
    voiding = [
        f"{each['seen']} {each['effect']}" for each in checked(table).findings if each["voids"]
    ]
    for note in table.notes + order_notes(frame, groups, "groups") + voiding:
        warnings.warn(note, stacklevel=2)
    used, notes = suited_protocol(table, study.protocol, protocol)
    for note in notes:
        warnings.warn(worded(note, "keys"), stacklevel=2)
    study = replace(study, protocol=used)
    splits = make_splits(table, study.protocol)
    learners = _learners(classifiers, study)
    scores, chosen = _scores(table, splits, learners, study.protocol)
    stored = asdict(study) | {
        "datasets": [{"name": DATASET}],
        "classifiers": [{"name": name} for name in learners],
    }
    about = describe(table, splits, study.protocol) | {"chosen_draws": chosen}
    return curves_of(scores, {"study": stored, "datasets": {DATASET: about}})


def next_rows(
    frame: Any,
    labels: Any = None,
    count: int = 20,
    *,
    seed: int = 0,
    text: Any = None,
    text_model: str | Path | None = None,
) -> Ints:
    """The positions of the rows to label next, chosen as `fewfit next` does, for `frame.iloc`.

    `labels` has an entry for each row: None, NaN or "" where it has no label. If fewer than
    `count` rows lack one, all of those are given. `text` names the text columns; by default they
    are those that look like it.
    """
    for name, value, least in ("count", count, 1), ("seed", seed, 0):
        if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
            raise InputError(f"{name}: should be a whole number from {least} up, not {value!r}.")
    for note in order_notes(frame, labels, "labels"):
        warnings.warn(note, stacklevel=2)
    frame, y, classes = partly_labelled(frame, labels)
    if text is None:
        sample = frame.iloc[:: 1 + len(frame) // SAMPLE].select_dtypes(exclude="category")
        text = prose_columns(frame_schema(sample), len(sample))

    def encode(rows: Ints) -> tuple[Floats, Schema]:
        part = frame.iloc[rows]
        columns = frame_schema(part, text)
        return encode_frame(part, columns), with_model(Schema(columns, classes), text_model)

    with one_thread():
        return next_batch(encode, y, y >= 0, int(count), int(seed), np.size(text) > 0).rows


def score_table(table: Table, classifiers: Any, protocol: Protocol) -> pd.DataFrame:
    """The rows that a run on this table would write to scores.parquet."""
    learners = _learners(classifiers, Study([], [], protocol))
    return _scores(table, make_splits(table, protocol), learners, protocol)[0]


def _with_roles(table: Table, labels: Any, positive: Any, groups: Any) -> Table:
    if positive is not None:
        if as_text(positive) not in table.schema.classes:
            known = ", ".join(table.schema.classes)
            raise InputError(f'positive: no class is named "{positive}". They are: {known}.')
        table = replace(table, positive=table.schema.classes.index(as_text(positive)))
    if groups is not None:
        codes = pd.factorize(pd.Series(groups))[0]
        if len(codes) != len(labels) or (codes < 0).any():
            raise InputError(f"groups: give one value for each of the {len(labels)} rows.")
        table = replace(table, groups=codes[pd.notna(np.ravel(np.asarray(labels, dtype=object)))])
    return table


def _learners(classifiers: Any, study: Study) -> Learners:
    entries = list(classifiers) if isinstance(classifiers, list | tuple) else [classifiers]
    if not entries:
        raise InputError("classifiers: name at least one.")
    written = [entry for entry in entries if isinstance(entry, str | dict)]
    specs = resolve_classifiers(written, Path.cwd())
    specs += [entry for entry in entries if isinstance(entry, ClassifierSpec)]
    suited_to_its_protocol(replace(study, classifiers=specs))
    is_stream = study.protocol.is_prequential
    learners: Learners = {s.name: (starter(s) if is_stream else build(s), s) for s in specs}
    for entry in entries:
        if not isinstance(entry, str | dict | ClassifierSpec):
            stem, estimator = entry if isinstance(entry, tuple) else (type(entry).__name__, entry)
            name, copies = stem, 1
            while name in learners:
                copies += 1
                name = f"{stem}-{copies}"
            learner = starter_of(estimator) if is_stream else from_estimator(estimator)
            learners[name] = (learner, ClassifierSpec(name, estimator=stem))
    return learners


def _scores(
    table: Table, splits: Splits, learners: Learners, protocol: Protocol
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The score rows, and how alike each strategy's draws are."""
    frames, chosen = [], {}
    with one_thread():  # as in a job, so that sums are taken in the same order
        for name, (learner, spec) in learners.items():
            if protocol.is_prequential:
                orders = Orders(table, protocol)
                columns = score_orders(
                    learner, orders, range(orders.folds), replace(spec, timeout=None)
                )[0]
            else:
                drawn = splits_of(spec, learner, table, splits, protocol)
                columns = score_splits(learner, table, drawn, splits, protocol)
            if spec.query:
                chosen[name] = describe_draws(splits, kept_draws(drawn, splits))
            if spec.runs_estimator:
                require_one_fit(columns, f'classifier "{name}"')
            frames.append(pd.DataFrame({"dataset": DATASET, "classifier": name, **columns}))
    return pd.concat(frames, ignore_index=True), chosen
