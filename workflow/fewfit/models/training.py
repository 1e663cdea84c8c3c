"""Training on a whole table, and learning from held-out rows how good the model is and why."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.build import build
from fewfit.classifiers.learner import Fitted, Learner, for_texts_of
from fewfit.datasets.checks.finding import SAMPLE, sample
from fewfit.datasets.checks.keys import known_keys
from fewfit.datasets.columns.matching import hidden
from fewfit.datasets.columns.ranges import reach_of
from fewfit.datasets.informed import informed
from fewfit.datasets.private import blurred, handed_on, rare_values
from fewfit.datasets.table import Table
from fewfit.errors import InputError, Refusal
from fewfit.explaining.effects import effects
from fewfit.explaining.importance import PREDICTIONS, importances
from fewfit.labelling.doubts import WrongLabels, can_count, can_judge, wrong_labels
from fewfit.labelling.estimate import WholeTableScorer, can_estimate
from fewfit.labelling.track_record import track_record
from fewfit.labelling.training_scores import training_scores
from fewfit.metrics.intervals import Score, Scored
from fewfit.models.anchors import with_sorted_anchors
from fewfit.models.cautions import word_hashes
from fewfit.models.familiar import EVIDENCE
from fewfit.models.model import HeldOut, Predictor, Probe, TrainedModel
from fewfit.models.shift import spread_of
from fewfit.models.summary import Familiar, Summary, hashes_of, stand_ins, steps_of
from fewfit.models.true_odds import counts_by_class
from fewfit.protocol.cross_validation import cross_validated
from fewfit.specs import ClassifierSpec

# These keep rows, or numbers of single rows as their bounds, and so does the preprocessing of an
# estimator. The other algorithms keep sums and midpoints.
KEEP_CELLS = ("blend", "c45", "vfi")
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


class _Known(NamedTuple):
    """What rows that were held out in one way say of a classifier."""

    folds: list[tuple[Fitted, Ints]]
    scored: Scored
    expected_confusion: Floats | None
    scores: tuple[Score, ...]
    confusion: Ints | None
    by_class: Ints | None
    evidence: tuple[Any, ...]  # the model's fields that EVIDENCE names


def train_model(spec: ClassifierSpec, table: Table, seed: int) -> TrainedModel:
    """A model is made to be handed on, so it learns nothing that is one person's own."""
    learner, seed = build(spec), seed % 2**31
    is_fewfit = spec.algorithm == "blend" and not spec.multiclass
    table = informed(table) if is_fewfit else table
    if len(np.unique(table.y)) < 2 and not table.task.names:
        raise InputError(f"its labels are too few so far for {spec.name}, which needs two classes.")
    table = _without_private_values(table, hides=all(part.preprocess for part in spec.parts))
    rounded = blurred(table.x, table)
    x, y = table.x, table.y
    keeping = [
        part
        for part in spec.parts
        if part.algorithm in KEEP_CELLS or (part.estimator and part.preprocess)
    ]
    if keeping:
        order = np.lexsort(rounded.T) if any(part.estimator for part in keeping) else slice(None)
        x, y = rounded[order], y[order]
    task = replace(table.task, exact=table.x) if is_fewfit else table.task
    if task.unlabelled is not None:
        task = replace(task, unlabelled=blurred(task.unlabelled, table, are_its_rows=False))
    try:
        fitted = learnt = learner.fit(x, y, task, seed)
    except Refusal as refusal:
        raise InputError(f"{spec.name} cannot learn from this table: {refusal}") from None
    # Each cell comes from a row of its own, so the probe gives no one's record away.
    cells = rounded if len(y) else np.full((1, x.shape[1]), np.nan)
    donors = np.random.default_rng(seed).integers(len(cells), size=(_PROBE_ROWS, x.shape[1]))
    made_up = np.ascontiguousarray(np.take_along_axis(cells, donors, axis=0))
    made_up[:, [*table.schema.texts]] = np.arange(_PROBE_ROWS)[:, None]
    schema = table.schema.with_texts(lambda texts: texts.like(_PROBE_TEXTS))
    known = _known(learner, table, seed)
    record = track_record(table, rounded, fitted, known.folds, known.scored)
    fitted = for_texts_of(fitted, schema)
    if any(part.algorithm == "blend" for part in keeping):
        fitted = with_sorted_anchors(fitted)
    wrong = wrong_labels(known.scored, table.y) if can_judge(spec) and can_count(table) else None
    return TrainedModel(
        spec=spec,
        fitted=fitted,
        schema=schema,
        target=table.target,
        positive=table.positive,
        readings=table.readings,
        rows=len(y),
        probe=Probe(made_up, Predictor(spec.name, fitted, schema, made_up).probabilities(made_up)),
        summary=_summary(learner, learnt, table, rounded, known, wrong, seed)._replace(
            track_record=record
        ),
        **dict(zip(EVIDENCE, known.evidence, strict=True)),
    )


def _without_private_values(table: Table, hides: bool) -> Table:
    """An estimator that takes the raw frame may look at the values themselves."""
    table, columns = handed_on(table), list(table.schema.columns)
    readings = {reading["name"]: reading for reading in table.readings}
    for place, rare in rare_values(table).items() if hides else ():
        column = columns[place]
        values = hidden(column.values or (), rare, readings.get(column.name, {}))
        columns[place] = replace(column, values=values)
    for place, column in enumerate(columns):
        if readings.get(column.name, {}).get("range"):
            every = [table.x[:, place], *([] if table.others is None else [table.others[:, place]])]
            readings[column.name]["reach"] = reach_of(np.concatenate(every))
    return replace(table, schema=replace(table.schema, columns=tuple(columns)))


def _known(learner: Learner, table: Table, seed: int) -> _Known:
    folds, scored = cross_validated(learner, table, seed)
    is_two, is_sample = table.schema.n_classes == 2, bool(len(scored.y)) and table.others is None
    scorer = WholeTableScorer(table, seed, for_new_rows=True)
    whole = scorer.whole_table(learner) if is_two and can_estimate(table) else (None, None)
    order = np.argsort(scored.probabilities[:, table.positive], kind="stable")
    ordered = scored.of_rows(order if is_two and is_sample else order[:0])
    held_out = HeldOut(ordered.probabilities[:, table.positive], ordered.y == table.positive)
    return _Known(
        folds,
        scored,
        scorer.confusion(learner) if can_estimate(table) else None,
        training_scores(learner, table, scored, scorer),
        scored.confusion() if is_sample else None,
        counts_by_class(scored) if is_sample and not is_two else None,
        # Numbered anew, since a group's number would say where in the table its rows stood.
        (held_out, None if table.groups is None else pd.factorize(ordered.groups)[0], *whole),
    )


def _summary(
    learner: Learner,
    fitted: Fitted,
    table: Table,
    rounded: Floats,
    known: _Known,
    wrong: WrongLabels | None,
    seed: int,
) -> Summary:
    # Chosen rows are no sample of the table, but the others are, unless few of them are left.
    some = sample(np.arange(len(table.y)), SAMPLE)
    usual, shown = table.x[some], rounded[some]
    if table.others is not None:
        is_whole = len(table.y) + len(table.others) == table.all_rows
        usual = np.concatenate([table.x, table.others]) if is_whole else table.others
        shown = blurred(usual, table, are_its_rows=False)
    rows_per_case, sure = 1.0, replace(table, groups=table.sure_groups) if table.doubts else table
    if sure.groups is not None and table.others is None:
        rows_per_case = max(1, len(usual) / len(np.unique(sure.groups)))
    familiar, judged = None, known
    if table.doubts and (seen := _known(learner, sure, seed)).scores:
        # The model does lean on such a column, which new groups could not show.
        familiar, judged = _familiar(table, seen), seen
    steps = steps_of(table.x if len(table.y) else usual, table.schema)
    hashes = hashes_of(table.x, table.schema, steps)
    order, numbers = np.argsort(hashes, kind="stable"), table.row_numbers
    ranked = importances(judged.folds, sure, PREDICTIONS, seed)
    return Summary(
        stand_ins=stand_ins(shown, table.schema, seed),
        spread=spread_of(
            usual,
            shown,
            table.y[some] if table.others is None else None,
            table.schema,
            rows_per_case,
        ),
        hashes=hashes[order],
        row_numbers=numbers[order] if table.all_rows and numbers is not None else None,
        class_shares=np.bincount(table.y, minlength=table.schema.n_classes) / max(len(table.y), 1),
        scores=known.scores,
        confusion=known.confusion,
        importances=tuple(ranked),
        effects=tuple(effects([(fitted, np.arange(len(table.y)))], sure, ranked)),
        expected_confusion=known.expected_confusion,
        warnings=tuple(
            f"{each['seen']} {each['effect']} {each['remedy']}".rstrip()
            for each in table.findings
            if each["voids"]
        ),
        steps=steps,
        words=_known_words(table),
        by_class=known.by_class,
        familiar=familiar,
        wrong_labels=wrong,
    )


def _known_words(table: Table) -> tuple[np.ndarray, ...]:
    """The names of the classes lend a meaning to the words of the unlabelled rows too."""
    names, others = table.task.names, table.task.unlabelled
    x = np.concatenate([table.x, others]) if names and others is not None else table.x
    texts = table.schema.texts.items()
    return tuple(word_hashes([*own.cells(x[:, at]), *names]) for at, own in texts)


def _familiar(table: Table, seen: _Known) -> Familiar:
    columns, words = (tuple(each[key] for each in table.doubts) for key in ("column", "words"))
    keys = (known_keys(table.x, table.schema, *each) for each in zip(columns, words, strict=True))
    known, usual = zip(*keys, strict=True)
    return Familiar(columns, words, known, usual, *seen[3:])
