"""Gather the batches into tables/scores.parquet, and write the run's record beside it."""

import json
import platform
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import fewfit
from fewfit.analysis.paths import without_folders, without_paths
from fewfit.analysis.store import FORMAT
from fewfit.datasets.catalogue import groups
from fewfit.datasets.private import without_cells
from fewfit.files import atomic, write_text
from fewfit.jobs.periods import period_rows, write_periods
from fewfit.jobs.terminal import tell
from fewfit.jobs.trained import Scores, Trained
from fewfit.report.reading import withheld_text_notes
from fewfit.specs import DatasetSpec, Study

LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn", "pandas", "pyarrow", "matplotlib")


def gather(
    study: dict[str, Any],
    fingerprints: dict[str, Any],
    versions: dict[str, str],
    checksums: dict[str, dict[str, str]],
    code_checksums: dict[str, list[str]],
    baselines: dict[str, Any],
    places: dict[str, dict[str, Any]],
    results: str,
) -> None:
    specs = Study.from_dict(study)
    descriptions, units, periods = {}, {}, []
    with ExitStack() as stack:
        temporary = stack.enter_context(atomic(Path(results, "tables", "scores.parquet")))
        writer = None
        for spec in specs.datasets:
            trained = Trained(spec.name, **places[spec.name])
            withheld = withheld_text_notes(trained.table, specs.trained)
            tell((f"{spec.name}: {note}" for note in withheld), specs.advice)  # it may fail of that
            about, scores = trained.read(specs)
            about["notes"] += withheld
            descriptions[spec.name] = _credit(spec) | {"checksums": checksums[spec.name]} | about
            units = {name: each.complexity_unit for name, each in scores.items()}
            table = _arrow_table(trained, scores)
            writer = writer or stack.enter_context(pq.ParquetWriter(temporary, table.schema))
            writer.write_table(table)
            periods += [
                (spec.name, name, each.periods, trained.stored.get(name))
                for name, each in scores.items()
            ]
    if specs.protocol.is_prequential:
        write_periods(results, [period_rows(*each) for each in periods])

    first, *others = (about["protocol"] for about in descriptions.values())
    record = {
        "format": FORMAT,
        "study": study | {"protocol": first} if all(each == first for each in others) else study,
        "versions": _versions() | versions,
        "fingerprints": fingerprints,
        "code_checksums": code_checksums,
        "complexity_units": units,
        **baselines,
        "datasets": descriptions,
    }
    write_text(Path(results, "tables", "run.json"), json.dumps(without_paths(record), indent=1))


def _arrow_table(trained: Trained, scores: dict[str, Scores]) -> pa.Table:
    parts = [each.columns for each in scores.values()]
    classifiers = np.repeat(list(scores), len(parts[0]["fold"]))
    names = {"dataset": np.repeat(trained.name, len(classifiers)), "classifier": classifiers}
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    messages, places = np.unique(columns["message"], return_inverse=True)
    columns["message"] = np.array(
        [without_cells(without_folders(each), trained.table) for each in messages.tolist()]
    )[places]
    return pa.table(names | columns)


def _credit(spec: DatasetSpec) -> dict[str, Any]:
    entry = spec.entry or {}
    return {
        "title": entry.get("title", spec.name),
        "credit": entry.get("credit", ""),
        "licence": entry.get("licence", ""),
        "paper": spec.entry is not None and spec.name in groups()["paper"],
    }


def _versions() -> dict[str, str]:
    found = {name: metadata.version(name) for name in LIBRARIES}
    return {"fewfit": fewfit.__version__, "python": platform.python_version(), **found}
