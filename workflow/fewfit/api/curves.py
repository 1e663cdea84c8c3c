"""The study in memory, and the choice of rows, with no file written."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit.api.calls import refuse_unknown
from fewfit.arrays import Floats, Ints
from fewfit.classifiers.build import build, from_estimator, refuse_stream_learner
from fewfit.classifiers.start import starter, starter_of
from fewfit.datasets.catalogue import is_built_in
from fewfit.datasets.checks.check import as_published
from fewfit.datasets.checks.finding import lines_of, sample
from fewfit.datasets.classes import positive_class
from fewfit.datasets.formats.frame import as_text
from fewfit.datasets.frame_keys import KEYS, NAME, as_dataset
from fewfit.datasets.from_frame import paired, table_from_frame, value_codes
from fewfit.datasets.open import open_table, unlabelled_table
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import embedded, with_model, without_texts
from fewfit.errors import InputError, in_keywords
from fewfit.labelling.choose import MOST_TEXTS, next_batch
from fewfit.labelling.settings import require_whole
from fewfit.notes import say
from fewfit.progress import progress_bar, working
from fewfit.protocol.defaults import suited_protocol
from fewfit.protocol.description import describe
from fewfit.protocol.draws import describe_draws, kept_draws, splits_of
from fewfit.protocol.orders import Orders
from fewfit.protocol.prequential import score_orders
from fewfit.protocol.scoring import require_one_fit, score_splits
from fewfit.protocol.splits import Splits, make_splits
from fewfit.schema import Schema
from fewfit.specs import ClassifierSpec, Protocol, Study
from fewfit.study.config import parse_study
from fewfit.study.keys import ProtocolKeys, validate
from fewfit.study.registry import classifier_spec, resolve_classifiers
from fewfit.study.streams import suited_to_its_protocol
from fewfit.threads import one_thread

Learners = dict[str, tuple[Any, ClassifierSpec]]  # each a `Learner`, or a stream's `Start`


def classifier(name: str) -> Any:
    """A registered classifier, such as "W-J48", as a scikit-learn estimator."""
    from fewfit.estimators import from_spec

    spec = classifier_spec(name)
    refuse_stream_learner(spec)
    return from_spec(spec)


@working("Training")
def learning_curves(
    frame: Any,
    labels: Any,
    classifiers: Any = "default",
    *,
    metrics: str | Iterable[str] = "auc",
    groups: Any = None,
    in_order: bool = False,
    text_model: str | Path | None = None,
    **keys: Any,
) -> pd.DataFrame:
    """The rows that a run on this table would write to curves.csv.

    `classifiers` holds names, groups, definitions as in a configuration, scikit-learn estimators
    and `(name, estimator)` pairs. Rows with equal `groups` stay on one side of every split.
    `in_order` says that the rows stand in the order of time, and `text_model` names a sentence
    model. Other keywords are a data set's keys, such as `positive`, `text` and `drop`, or those of
    the protocol, such as `repeats=3`.
    """
    from fewfit.analysis.curves import learning_curves as curves_of

    protocol = {key: keys.pop(key) for key in keys.keys() - set(KEYS)}
    validate(ProtocolKeys, protocol)
    listed = metrics if isinstance(metrics, str) else list(metrics)
    study = parse_study({"protocol": protocol, "metrics": listed}, Path.cwd())
    if in_order and study.protocol.is_prequential:
        keys.setdefault("copies", "apart")  # as for any stream: see study/streams.py
    frame, labels = paired(frame, labels)
    is_published = groups is None and is_built_in(frame, labels)
    is_published &= keys.keys() <= {"positive", "copies"} and keys.get("copies") != "together"
    with in_keywords():
        if is_published:
            table = _published(frame, labels, keys.get("positive"), in_order)
        else:
            table = open_table(*as_dataset(frame, labels, keys, groups, in_order))
        table = embedded(table, text_model)
        used, notes = (
            (study.protocol, [])
            if is_published
            else suited_protocol(table, study.protocol, protocol)
        )
    study = replace(study, protocol=used)
    say(*table.notes, *lines_of(table.findings), *notes)
    splits = make_splits(table, study.protocol)
    learners = _learners(classifiers, study)
    scores, chosen = _scores(table, splits, learners, study.protocol)
    stored = asdict(study) | {
        "datasets": [{"name": NAME}],
        "classifiers": [{"name": name} for name in learners],
    }
    about = describe(table, splits, study.protocol) | {"chosen_draws": chosen}
    return curves_of(scores, {"study": stored, "datasets": {NAME: about}})


@working("Choosing rows")
def next_rows(
    frame: Any,
    labels: Any = None,
    count: int = 20,
    *,
    seed: int = 0,
    text_model: str | Path | None = None,
    **keys: Any,
) -> Ints:
    """The positions of the rows to label next, chosen as `fewfit next` does, for `frame.iloc`.

    `labels` has an entry for each row: None, NaN or "" where it has no label. If fewer than
    `count` rows lack one, all of those are given. Other keywords are a data set's keys, such as
    `text` and `drop`.
    """
    require_whole("count", count, 1)
    require_whole("seed", seed, 0)
    refuse_unknown(keys, KEYS)
    frame, labels = paired(frame, [None] * len(frame) if labels is None else labels)
    if not frame.shape[1]:
        raise InputError("There are no columns to choose the rows by.")
    codes, values = value_codes(labels)
    used = [code for code in np.unique(codes[codes >= 0]) if values[code].strip()]
    y, classes = pd.Index(used).get_indexer(codes), tuple(values[code] for code in used)

    def opened(rows: Ints) -> Table:
        table = unlabelled_table(*as_dataset(frame.iloc[rows], [None] * len(rows), keys))
        return without_texts(table) if np.size(keys.get("text", 1)) == 0 else table

    def encode(rows: Ints) -> tuple[Floats, Schema]:
        in_order = np.argsort(rows)  # since a serial number is known by that
        table = opened(rows[in_order])
        schema = with_model(Schema(table.schema.columns, classes), text_model)
        return table.x[np.argsort(in_order)], schema

    with in_keywords(), one_thread():
        has_text = len(y) > MOST_TEXTS and bool(
            opened(sample(np.arange(len(y)), 1_000)).schema.texts
        )
        return next_batch(encode, y, y >= 0, int(count), int(seed), has_text).rows


def score_table(table: Table, classifiers: Any, protocol: Protocol) -> pd.DataFrame:
    """The rows that a run on this table would write to scores.parquet."""
    learners = _learners(classifiers, Study([], [], protocol))
    return _scores(table, make_splits(table, protocol), learners, protocol)[0]


def _published(frame: pd.DataFrame, labels: pd.Series, positive: Any, in_order: bool) -> Table:
    table = table_from_frame(frame, labels)
    wanted = None if positive is None else as_text(positive)
    times = np.arange(len(table.y), dtype=np.float64) if in_order else None
    positive = positive_class(table.y, table.schema.classes, wanted)
    return as_published(replace(table, positive=positive, times=times))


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
        for name, (learner, spec) in progress_bar(learners.items(), desc="Classifiers"):
            if protocol.is_prequential:
                orders = Orders(table, protocol)
                columns = score_orders(
                    learner, orders, range(orders.folds), replace(spec, timeout=None)
                )[0]
            else:
                drawn = splits_of(spec, learner, table, splits, protocol)
                columns = score_splits(learner, table, drawn, splits, protocol)
            if spec.query:
                chosen[name] = describe_draws(splits, kept_draws(drawn, splits), table)
            if spec.runs_estimator:
                require_one_fit(columns, f'classifier "{name}"')
            frames.append(pd.DataFrame({"dataset": NAME, "classifier": name, **columns}))
    return pd.concat(frames, ignore_index=True), chosen
