"""Fit one classifier again on a few splits, for what the score rows do not hold."""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from fewfit import stopwatch
from fewfit.arrays import Ints
from fewfit.classifiers.build import build
from fewfit.classifiers.learner import Fitted
from fewfit.datasets.table import Table
from fewfit.explaining.effects import effects
from fewfit.explaining.importance import MOST_COLUMNS, PREDICTIONS, importances
from fewfit.labelling.doubts import WrongLabels, can_count, can_judge, wrong_labels
from fewfit.labelling.estimate import WholeTableScorer, can_estimate
from fewfit.labelling.training_scores import training_scores
from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import Score, Scored
from fewfit.protocol.cross_validation import cross_validated
from fewfit.protocol.diagnostics import diagnose
from fewfit.protocol.draws import splits_of
from fewfit.protocol.splits import Splits
from fewfit.specs import ClassifierSpec, Protocol

FEW_PREDICTIONS = 20_000  # for the importances of a leader that is not the answer


def diagnosis_of(
    spec: ClassifierSpec,
    table: Table,
    index: Splits,
    protocol: Protocol,
    scorer: WholeTableScorer,
    is_thorough: bool,
) -> dict[str, Any]:
    """If it `is_thorough`, its columns are judged as those of a saved model are."""
    learner = build(spec)
    drawn = splits_of(spec, learner, table, index, protocol)
    models: list[tuple[Fitted, Ints]] = []
    sizes = diagnose(learner, table, drawn, protocol, spec.timeout, models.append, is_thorough)
    whole = scorer.scores(learner, [*METRICS]) if can_estimate(table) else []
    wrong = _wrong_labels(models, table) if can_judge(spec) and can_count(table) else None
    familiar: Sequence[Score] = ()
    with stopwatch.time_limit(spec.timeout and spec.timeout * len(models) * MOST_COLUMNS):
        if table.doubts:  # a model does lean on such a column, which new groups could not show
            table = replace(table, groups=table.sure_groups)
            models, scored = cross_validated(learner, table, protocol.seed % 2**31)
            familiar = training_scores(
                learner, table, scored, WholeTableScorer(table, protocol.seed)
            )
        predictions = PREDICTIONS if is_thorough else FEW_PREDICTIONS
        columns = importances(models, table, predictions, protocol.seed)
        values = effects(models, table, columns) if is_thorough else []
    return {
        "sizes": sizes,
        "importance": [(*each[:-2], *map(_as_json, each[-2:])) for each in columns],
        "effects": values,
        "estimates": {each.metric: astuple(each) for each in whole},
        "familiar": familiar,
        "wrong_labels": [wrong] if wrong else [],
    }


def _wrong_labels(models: list[tuple[Fitted, Ints]], table: Table) -> WrongLabels | None:
    """A row that is tested in several splits counts once."""
    probabilities = np.full((len(table.y), table.schema.n_classes), np.nan)
    for fitted, test in models:
        if len(new := test[np.isnan(probabilities[test, 0])]):
            probabilities[new] = fitted.predict(table.x[new]).probabilities
    groups = np.arange(len(table.y)) if table.groups is None else table.groups
    every = Scored(table.y, probabilities, probabilities.argmax(axis=1), groups)
    return wrong_labels(every.of_rows(~np.isnan(probabilities[:, 0])), table.y)


def _as_json(names: tuple[str, ...]) -> str:
    return json.dumps(names, ensure_ascii=False) if names else ""
