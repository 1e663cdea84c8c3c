"""The tables of a closer look at each data set's leaders."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.store import read_record, read_table, write_table
from fewfit.classifiers.names import module_of
from fewfit.explaining.importance import Importance
from fewfit.files import write_text
from fewfit.fingerprints.identity import digest
from fewfit.jobs import closer_look
from fewfit.jobs.suspect import blame
from fewfit.jobs.trained import Trained
from fewfit.labelling.estimate import Estimator, can_estimate
from fewfit.protocol.diagnostics import FALSE_POSITIVE_RATES
from fewfit.sources import module_digests
from fewfit.specs import ClassifierSpec, Protocol, Study

LEADERS = 3
COLUMNS = {
    "confusion": ["size", "actual", "predicted", "share"],
    "roc": ["size", "false_positive_rate", "true_positive_rate"],
    "overfitting": ["size", "metric", "train", "test"],
    "estimates": [field.name for field in fields(Progress)],
    "importance": [*Importance._fields],
}


def refit(places: dict[str, dict[str, Any]], results: str) -> None:
    study = Study.from_dict(read_record(results)["study"])
    specs = {spec.name: spec for spec in study.classifiers}
    ranks, best = (
        table[table["metric"] == study.metrics[0]].groupby("dataset")
        for table in (read_table(results, "alc"), read_table(results, "best"))
    )
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in COLUMNS}
    for dataset in (spec.name for spec in study.datasets):
        names = leaders(ranks.get_group(dataset), best.get_group(dataset))
        trained = Trained(dataset, **places[dataset])
        looks = kept_looks([specs[name] for name in names], trained, study.protocol)
        for name, found in zip(names, looks, strict=True):
            for kind, values in _rows(found, study.metrics):
                rows[kind] += [(dataset, name, *row) for row in values]

    for kind, columns in COLUMNS.items():
        frame = pd.DataFrame(rows[kind], columns=["dataset", "classifier", *columns])
        write_table(results, kind, frame.round(6))


def leaders(ranks: pd.DataFrame, best: pd.DataFrame) -> list[str]:
    """The classifier recommended at the largest size, and those of the highest ALC."""
    recommended = best[best["recommended"] & (best["size"] == best["size"].max())]
    first = ranks.sort_values("rank", kind="stable").head(LEADERS)
    return list(dict.fromkeys([*recommended["classifier"], *first["classifier"]]))


def kept_looks(
    specs: list[ClassifierSpec], trained: Trained, protocol: Protocol
) -> list[dict[str, Any]]:
    """Each is kept beside the classifier's scores, so that no other change fits it again."""
    table, looks = trained.table, []
    estimator = Estimator(table, protocol.seed)
    code = module_digests([closer_look.__name__, *[module_of("blend")] * can_estimate(table)])
    for spec in specs:
        blame(f'classifier "{spec.name}" on {trained.name}')
        kept = Path(trained.folders[spec.name], f"refit-{digest(code)}.json")
        try:
            looks.append(json.loads(kept.read_bytes()))
        except (OSError, ValueError):
            looks.append(closer_look.closer_look(spec, table, trained.index, protocol, estimator))
            write_text(kept, json.dumps(looks[-1]))
    return looks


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
