"""Training on a whole table, and learning from held-out rows how good the model is and why."""

import numpy as np

from fewfit.arrays import Ints
from fewfit.classifiers.build import build
from fewfit.classifiers.learner import Fitted, Learner, for_texts_of
from fewfit.datasets.checks.finding import SAMPLE, sample
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import with_texts
from fewfit.errors import InputError, Refusal
from fewfit.explaining.importance import importances
from fewfit.labelling.estimate import Estimator, can_estimate
from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import Score, Scored, scores_of
from fewfit.models.model import Asking, HeldOut, Model, Probe
from fewfit.models.shift import spread_of
from fewfit.models.summary import Summary, hashes_of, stand_ins
from fewfit.protocol.resampling import Folds, TooManyFolds, resample
from fewfit.specs import ClassifierSpec, Protocol

MOST_ROWS_FOR_FOLDS = 10_000  # beyond this, one held-out fifth has rows enough for a threshold
PREDICTIONS = 100_000  # for the importances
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
_PROBE_ROWS = len(_PROBE_TEXTS)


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

    folds, scored = _cross_validated(learner, table, seed)
    estimator = Estimator(table, seed) if can_estimate(table) else None
    is_two = table.schema.n_classes == 2
    order = np.argsort(scored.probabilities[:, table.positive], kind="stable")
    ordered = scored.of_rows(order if is_two and table.others is None else order[:0])
    return Model(
        spec=spec,
        fitted=fitted,
        schema=schema,
        target=table.target,
        positive=table.positive,
        readings=table.readings,
        rows=len(table.y),
        probe=Probe(made_up, Asking(spec.name, fitted, schema, made_up).probabilities(made_up)),
        held_out=HeldOut(ordered.probabilities[:, table.positive], ordered.y == table.positive),
        held_out_groups=None if table.groups is None else ordered.groups,
        whole_table=estimator.whole_table(learner) if estimator and is_two else None,
        summary=_summary(table, folds, scored, _scores(table, scored, estimator, learner), seed),
    )


def _scores(
    table: Table, scored: Scored, estimator: Estimator | None, learner: Learner
) -> tuple[Score, ...]:
    if estimator:
        found = estimator.scores(learner, [*METRICS])
        return tuple(Score(each.metric, each.mean, each.low, each.high) for each in found)
    return scores_of(scored, table.positive) if len(scored.y) and table.others is None else ()


def _summary(
    table: Table,
    folds: list[tuple[Fitted, Ints]],
    scored: Scored,
    scores: tuple[Score, ...],
    seed: int,
) -> Summary:
    was_chosen = table.others is not None
    # Chosen rows are no sample of the table, but the others are, unless few of them are left.
    usual = table.x[sample(np.arange(len(table.y)), SAMPLE)]
    if table.others is not None:
        is_whole = len(table.y) + len(table.others) == table.all_rows
        usual = np.concatenate([table.x, table.others]) if is_whole else table.others
    rows_per_case = 1.0
    if table.groups is not None and not was_chosen:
        rows_per_case = max(1, len(usual) / len(np.unique(table.groups)))
    hashes = hashes_of(table.x, table.schema)
    order, numbers = np.argsort(hashes, kind="stable"), table.row_numbers
    return Summary(
        stand_ins=stand_ins(usual, table.schema, seed),
        spread=spread_of(usual, table.schema, rows_per_case),
        hashes=hashes[order],
        row_numbers=numbers[order] if table.all_rows and numbers is not None else None,
        class_shares=np.bincount(table.y) / len(table.y),
        scores=scores,
        confusion=scored.confusion() if len(scored.y) and not was_chosen else None,
        importances=tuple(importances(folds, table, PREDICTIONS, seed)),
        warnings=tuple(
            f"{each['seen']} {each['effect']}" for each in table.findings if each["voids"]
        ),
    )


def _cross_validated(
    learner: Learner, table: Table, seed: int
) -> tuple[list[tuple[Fitted, Ints]], Scored]:
    """Each fold's model and test rows, and what it says of those, in the table's order."""
    probabilities = np.full((len(table.y), table.schema.n_classes), np.nan)
    predicted, models = np.zeros(len(table.y), np.int64), []
    if folds := _folds(table, seed):
        for train, test in zip(folds.trains(), folds.tests, strict=True):
            try:
                fitted = learner.fit(table.x[train], table.y[train], table.task, seed)
                prediction = fitted.predict(table.x[test])
            except Refusal:
                continue
            probabilities[test], predicted[test] = (
                prediction.probabilities,
                prediction.votes.argmax(axis=1),
            )
            models.append((fitted, test))
    groups = np.arange(len(table.y)) if table.groups is None else table.groups
    every = Scored(table.y, probabilities, predicted, groups)
    return models, every.of_rows(~np.isnan(probabilities[:, 0]))


def _folds(table: Table, seed: int) -> Folds | None:
    """By group or forward in time where the table says so; none if a class has too few rows."""
    protocol = Protocol("kfold" if len(table.y) <= MOST_ROWS_FOR_FOLDS else "holdout")
    try:
        return resample(table, protocol, np.random.default_rng(seed))
    except TooManyFolds as error:
        return resample(table, Protocol(folds=error.works), np.random.default_rng(seed))
    except InputError:
        return None
