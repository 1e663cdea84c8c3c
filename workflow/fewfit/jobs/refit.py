"""Fit each data set's leaders again on a few splits, for what the score rows do not hold."""

import json
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.store import read_record, read_table, write_table
from fewfit.classifiers.build import build
from fewfit.datasets.table import Table
from fewfit.files import write_text
from fewfit.fingerprints.identity import digest
from fewfit.jobs.suspect import blame
from fewfit.labelling.estimate import Estimator, can_estimate
from fewfit.protocol.diagnostics import FALSE_POSITIVE_RATES, diagnose
from fewfit.protocol.draws import splits_of
from fewfit.protocol.splits import Splits
from fewfit.sources import module_digests
from fewfit.specs import Study

LEADERS = 3
COLUMNS = {
    "confusion": ["actual", "predicted", "share"],
    "roc": ["false_positive_rate", "true_positive_rate"],
    "overfitting": ["metric", "train", "test"],
}


def refit(
    data: list[str], splits: list[str], folders: dict[str, dict[str, str]], results: str
) -> None:
    study = Study.from_dict(read_record(results)["study"])
    specs = {spec.name: spec for spec in study.classifiers}
    ranks, best = read_table(results, "alc"), read_table(results, "best")
    # Kept beside the scores, so that a new figure or table does not fit anything again.
    kept_name = f"refit-{digest(module_digests([diagnose.__module__]))}.json"

    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in COLUMNS}
    estimates = []
    for dataset, table_path, index_path in zip(study.datasets, data, splits, strict=True):
        table, index = Table.load(table_path), Splits.load(index_path)
        estimator = Estimator(table, study.protocol.seed)
        for name in _leaders(ranks, best, dataset.name, study.metrics[0]):
            spec = specs[name]
            blame(f'classifier "{name}" on {dataset.name}')
            if can_estimate(table):
                whole = estimator.scores(build(spec), study.metrics)
                estimates += [(dataset.name, name, *astuple(each)) for each in whole]
            kept = Path(folders[dataset.name][name], kept_name)
            try:
                findings = json.loads(kept.read_bytes())
            except (OSError, ValueError):
                learner = build(spec)
                drawn = splits_of(spec, learner, table, index, study.protocol)
                findings = diagnose(learner, table, drawn, study.protocol, spec.timeout)
                write_text(kept, json.dumps(findings))
            for found in findings:
                for kind, values in _rows(found, study.metrics).items():
                    rows[kind] += [(dataset.name, name, found["size"], *row) for row in values]

    for kind, columns in COLUMNS.items():
        frame = pd.DataFrame(rows[kind], columns=["dataset", "classifier", "size", *columns])
        write_table(results, kind, frame.round(6))
    columns = ["dataset", "classifier", *(field.name for field in fields(Progress))]
    write_table(results, "estimates", pd.DataFrame(estimates, columns=columns).round(6))


def _leaders(ranks: pd.DataFrame, best: pd.DataFrame, dataset: str, metric: str) -> list[str]:
    """The classifier recommended at the largest size, and those of the highest ALC."""
    ranks, best = (
        frame[(frame["dataset"] == dataset) & (frame["metric"] == metric)]
        for frame in (ranks, best)
    )
    recommended = best[best["recommended"] & (best["size"] == best["size"].max())]
    first = ranks.sort_values("rank", kind="stable").head(LEADERS)
    return list(dict.fromkeys([*recommended["classifier"], *first["classifier"]]))


def _rows(found: dict[str, Any], metrics: list[str]) -> dict[str, list[tuple[Any, ...]]]:
    train, test = found["train"], found["test"]
    return {
        "confusion": [(*cell, share) for cell, share in np.ndenumerate(found["confusion"])],
        "roc": list(zip(FALSE_POSITIVE_RATES, found["roc"], strict=False)),
        "overfitting": [(name, train[name], test[name]) for name in metrics if name in train],
    }
