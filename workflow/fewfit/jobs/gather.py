"""Gather the batches into tables/scores.parquet, and write the run's record beside it."""

import json
import platform
import zlib
from collections import defaultdict
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import fewfit
from fewfit.analysis.store import FORMAT
from fewfit.arrays import Ints
from fewfit.datasets.catalogue import groups
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.files import atomic, write_text
from fewfit.protocol.description import describe
from fewfit.protocol.draws import describe_draws
from fewfit.protocol.scoring import Columns, require_one_fit
from fewfit.protocol.splits import Split, Splits
from fewfit.specs import DatasetSpec, Study

LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn", "pandas", "pyarrow", "matplotlib")


def gather(
    study: dict[str, Any],
    fingerprints: dict[str, Any],
    versions: dict[str, str],
    checksums: dict[str, dict[str, str]],
    data: list[str],
    splits: list[str],
    scores: list[str],
    results: str,
) -> None:
    specs = Study.from_dict(study)
    batches = defaultdict(list)
    for path in map(Path, scores):
        batches[path.parts[-4:-2]].append(path)  # by data set and classifier

    descriptions, units = {}, {}
    with ExitStack() as stack:
        temporary = stack.enter_context(atomic(Path(results, "tables", "scores.parquet")))
        writer = None
        for spec, table_path, index_path in zip(specs.datasets, data, splits, strict=True):
            index = Splits.load(index_path)
            descriptions[spec.name] = {
                **_credit(spec),
                "checksums": checksums[spec.name],
                **describe(Table.load(table_path), index),
                "chosen_draws": {},
            }
            parts = []
            for classifier in specs.classifiers:
                files = batches[spec.name, classifier.name]
                columns, units[classifier.name], drawn = _read(files, index)
                if classifier.query:
                    alike = describe_draws(index, drawn)
                    descriptions[spec.name]["chosen_draws"][classifier.name] = alike
                if classifier.runs_estimator:
                    require_one_fit(columns, f'classifier "{classifier.name}" on {spec.name}')
                names = {"dataset": spec.name, "classifier": classifier.name}
                parts.append(_arrow_table(names, columns))
            writer = writer or stack.enter_context(pq.ParquetWriter(temporary, parts[0].schema))
            writer.write_table(pa.concat_tables(parts))

    record = {
        "format": FORMAT,
        "study": study,
        "versions": _versions() | versions,
        "fingerprints": fingerprints,
        "complexity_units": units,
        "datasets": descriptions,
    }
    write_text(Path(results, "tables", "run.json"), json.dumps(record, indent=1))


def _read(paths: list[Path], index: Splits) -> tuple[Columns, str, Ints]:
    parts, drawn = [], []
    for path in paths:
        try:
            with np.load(path) as stored:
                parts.append(stored["rows"])
                drawn.append(stored["drawn"])
                unit = str(stored["complexity_unit"])
        except (BadZipFile, zlib.error, ValueError, KeyError, EOFError):
            path.unlink()
            raise InputError(f"{path} was damaged. Run again, and it is made again.") from None
    columns = {
        name: np.concatenate([part[name] for part in parts]) for name in parts[0].dtype.names
    }
    if not np.array_equal(np.transpose([columns[name] for name in Split._fields]), list(index)):
        raise InputError(f"{paths[0].parent} holds other splits. Delete it, and run again.")
    return columns, unit, np.concatenate(drawn)


def _arrow_table(names: dict[str, str], columns: Columns) -> pa.Table:
    rows = len(columns["fold"])
    return pa.table({key: pa.repeat(name, rows) for key, name in names.items()} | columns)


def _credit(spec: DatasetSpec) -> dict[str, Any]:
    entry = spec.entry or {}
    return {
        "title": entry.get("title", spec.name),
        "credit": entry.get("credit", ""),
        "paper": spec.entry is not None and spec.name in groups()["paper"],
    }


def _versions() -> dict[str, str]:
    found = {name: metadata.version(name) for name in LIBRARIES}
    return {"fewfit": fewfit.__version__, "python": platform.python_version(), **found}
