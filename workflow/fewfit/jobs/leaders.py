"""One data set's leaders, and their rows of the tables that `refit` makes."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewfit.analysis.advice import best_table
from fewfit.analysis.alc import alc_table
from fewfit.analysis.chosen_forecast import Progress
from fewfit.analysis.grid import grids
from fewfit.analysis.store import write_table
from fewfit.classifiers.names import module_of
from fewfit.explaining.importance import Effect, Importance
from fewfit.files import atomic, write_text
from fewfit.fingerprints.identity import digest
from fewfit.jobs import diagnosis
from fewfit.jobs.blame import blame
from fewfit.jobs.trained import Trained
from fewfit.labelling.doubts import WrongLabels
from fewfit.labelling.estimate import WholeTableScorer, can_estimate
from fewfit.metrics.intervals import Score
from fewfit.protocol.diagnostics import FALSE_POSITIVE_RATES
from fewfit.protocol.splits import Split
from fewfit.sources import module_digests
from fewfit.specs import ClassifierSpec, Study

LEADERS = 3
COLUMNS = {
    "confusion": ["size", "actual", "predicted", "share"],
    "roc": ["size", "false_positive_rate", "true_positive_rate"],
    "overfitting": ["size", "metric", "train", "test"],
    "estimates": [field.name for field in fields(Progress)],
    "familiar": [*Score._fields],
    "wrong_labels": [*WrongLabels._fields],
    "importance": [*Importance._fields],
    "effects": [*Effect._fields],
}


def write_leaders(study: Study, trained: Trained, folder: Path, built_in_only: bool) -> None:
    """The folder gets a `tables` of its own, unless a leader has to be left out."""
    # A stream's model is never the same for two rows, so there is none to look into.
    leaders = [] if study.protocol.is_prequential else _leaders(study, trained)
    allowed = [spec for spec in leaders if not (built_in_only and spec.references)]
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in COLUMNS}
    scorer = WholeTableScorer(trained.table, study.protocol.seed)
    # The page starts with these two, whatever the study ranks by.
    estimated = dict.fromkeys([*study.metrics, "accuracy", "recall"])
    is_own = any(spec.name == trained.name and not spec.entry for spec in study.datasets)
    for spec in allowed:
        found = _kept_look(spec, trained, study, scorer, is_own and spec is leaders[0])
        for kind, values in _rows(found, study.metrics, estimated):
            rows[kind] += [(trained.name, spec.name, *row) for row in values]
    if allowed == leaders:
        with atomic(folder) as temporary:
            for kind, columns in COLUMNS.items():
                frame = pd.DataFrame(rows[kind], columns=["dataset", "classifier", *columns])
                write_table(temporary, kind, frame.round(6))


def _leaders(study: Study, trained: Trained) -> list[ClassifierSpec]:
    """The classifier recommended at the largest size, and those of the highest ALC, if trained.

    They are found as `tables` finds them, so that this need not wait for the other data sets.
    """
    metric, (about, scores) = study.metrics[0], trained.read(study)
    parts = [each.columns for each in scores.values()]
    rows = pd.DataFrame(
        {"dataset": trained.name, "classifier": np.repeat(list(scores), len(parts[0]["fold"]))}
        | {key: np.concatenate([part[key] for part in parts]) for key in (*Split._fields, metric)}
    )
    record = {"study": {"protocol": vars(study.protocol)}, "datasets": {trained.name: about}}
    (grid,) = grids(rows, record, [metric])
    ranks, best = alc_table(grid, np.zeros(len(scores))), best_table(grid)
    recommended = best[best["recommended"] & (best["size"] == best["size"].max())]
    specs = {spec.name: spec for spec in study.trained}
    first = ranks[ranks["classifier"].isin(specs)].sort_values("rank", kind="stable").head(LEADERS)
    names = dict.fromkeys([*recommended.classifier, *first.classifier])
    return [specs[name] for name in names if name in specs]


def _kept_look(
    spec: ClassifierSpec,
    trained: Trained,
    study: Study,
    scorer: WholeTableScorer,
    is_thorough: bool,
) -> dict[str, Any]:
    """It is kept beside the classifier's scores, so that no other change fits it again."""
    blame(f'classifier "{spec.name}" on {trained.name}')
    table = trained.table
    code = module_digests([diagnosis.__name__, *[module_of("blend")] * can_estimate(table)])
    kept = Path(trained.folders[spec.name], f"refit-{digest([code, is_thorough])}.json")
    try:
        return json.loads(kept.read_bytes())
    except (OSError, ValueError):
        found = diagnosis.diagnosis_of(
            spec, table, trained.index, study.protocol, scorer, is_thorough
        )
        write_text(kept, json.dumps(found))
        return found


def _rows(
    found: dict[str, Any], metrics: list[str], estimated: Iterable[str]
) -> Iterator[tuple[str, Iterable[Any]]]:
    yield "importance", found["importance"]
    yield "effects", found["effects"]
    yield "estimates", (found["estimates"][name] for name in estimated if found["estimates"])
    yield "familiar", (each for each in found["familiar"] if each[0] in metrics)
    yield "wrong_labels", found["wrong_labels"]
    for each in found["sizes"]:
        size, train, test = each["size"], each["train"], each["test"]
        cells = np.ndenumerate(each["confusion"])
        yield "confusion", ((size, *cell, share) for cell, share in cells)
        yield (
            "roc",
            ((size, *pair) for pair in zip(FALSE_POSITIVE_RATES, each["roc"], strict=False)),
        )
        yield "overfitting", ((size, m, train[m], test[m]) for m in metrics if m in train)
