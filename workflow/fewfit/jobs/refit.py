"""Fit each data set's leaders again on a few splits, for what the score rows do not hold."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit import stopwatch
from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.store import read_record, read_table, write_table
from fewfit.arrays import Ints
from fewfit.classifiers.build import build
from fewfit.classifiers.learner import Fitted
from fewfit.classifiers.names import module_of
from fewfit.datasets.table import Table
from fewfit.explaining.importance import MOST_COLUMNS, Importance, importances
from fewfit.files import write_text
from fewfit.fingerprints.identity import digest
from fewfit.jobs.suspect import blame
from fewfit.labelling.estimate import Estimator, can_estimate
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.diagnostics import FALSE_POSITIVE_RATES, diagnose
from fewfit.protocol.draws import splits_of
from fewfit.protocol.splits import Splits
from fewfit.sources import module_digests
from fewfit.specs import ClassifierSpec, Protocol, Study

LEADERS = 3
PREDICTIONS = 20_000  # for one leader's importances
COLUMNS = {
    "confusion": ["size", "actual", "predicted", "share"],
    "roc": ["size", "false_positive_rate", "true_positive_rate"],
    "overfitting": ["size", "metric", "train", "test"],
    "estimates": [field.name for field in fields(Progress)],
    "importance": [*Importance._fields],
}


def refit(
    data: list[str], splits: list[str], folders: dict[str, dict[str, str]], results: str
) -> None:
    study = Study.from_dict(read_record(results)["study"])
    specs = {spec.name: spec for spec in study.classifiers}
    ranks, best = read_table(results, "alc"), read_table(results, "best")

    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in COLUMNS}
    for dataset, table_path, index_path in zip(study.datasets, data, splits, strict=True):
        table, index = Table.load(table_path), Splits.load(index_path)
        estimator = Estimator(table, study.protocol.seed)
        for name in _leaders(ranks, best, dataset.name, study.metrics[0]):
            blame(f'classifier "{name}" on {dataset.name}')
            kept = Path(folders[dataset.name][name], _kept_name(table))
            try:
                found = json.loads(kept.read_bytes())
            except (OSError, ValueError):
                found = _closer_look(specs[name], table, index, study.protocol, estimator)
                write_text(kept, json.dumps(found))
            for kind, values in _rows(found, study.metrics):
                rows[kind] += [(dataset.name, name, *row) for row in values]

    for kind, columns in COLUMNS.items():
        frame = pd.DataFrame(rows[kind], columns=["dataset", "classifier", *columns])
        write_table(results, kind, frame.round(6))


def _kept_name(table: Table) -> str:
    """All of this is kept beside a leader's scores, so that no other change fits it again."""
    chooser = [module_of("blend")] * can_estimate(table)
    return f"refit-{digest(module_digests([__name__, *chooser]))}.json"


def _closer_look(
    spec: ClassifierSpec, table: Table, index: Splits, protocol: Protocol, estimator: Estimator
) -> dict[str, Any]:
    learner = build(spec)
    drawn = splits_of(spec, learner, table, index, protocol)
    models: list[tuple[Fitted, Ints]] = []
    sizes = diagnose(learner, table, drawn, protocol, spec.timeout, models.append)
    with stopwatch.time_limit(spec.timeout and spec.timeout * len(models) * MOST_COLUMNS):
        columns = importances(models, table, PREDICTIONS, protocol.seed)
    whole = estimator.scores(learner, [*METRICS]) if can_estimate(table) else []
    return {
        "sizes": sizes,
        "importance": [(*each[:-2], *map(_as_json, each[-2:])) for each in columns],
        "estimates": {each.metric: astuple(each) for each in whole},
    }


def _as_json(names: tuple[str, ...]) -> str:
    return json.dumps(names, ensure_ascii=False) if names else ""


def _leaders(ranks: pd.DataFrame, best: pd.DataFrame, dataset: str, metric: str) -> list[str]:
    """The classifier recommended at the largest size, and those of the highest ALC."""
    ranks, best = (
        frame[(frame["dataset"] == dataset) & (frame["metric"] == metric)]
        for frame in (ranks, best)
    )
    recommended = best[best["recommended"] & (best["size"] == best["size"].max())]
    first = ranks.sort_values("rank", kind="stable").head(LEADERS)
    return list(dict.fromkeys([*recommended["classifier"], *first["classifier"]]))


def _rows(found: dict[str, Any], metrics: list[str]) -> Iterator[tuple[str, Iterable[Any]]]:
    yield "importance", found["importance"]
    yield "estimates", (found["estimates"][name] for name in metrics if found["estimates"])
    for each in found["sizes"]:
        size, train, test = each["size"], each["train"], each["test"]
        cells = np.ndenumerate(each["confusion"])
        yield "confusion", ((size, *cell, share) for cell, share in cells)
        yield (
            "roc",
            ((size, *pair) for pair in zip(FALSE_POSITIVE_RATES, each["roc"], strict=False)),
        )
        yield "overfitting", ((size, m, train[m], test[m]) for m in metrics if m in train)
