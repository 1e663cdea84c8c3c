"""The training job: one classifier on one batch of one data set's splits."""

from pathlib import Path
from typing import Any

import numpy as np

from fewfit.classifiers.build import build, complexity_unit
from fewfit.datasets.table import Table
from fewfit.files import atomic
from fewfit.fingerprints import late_imports
from fewfit.protocol.batches import part_of, shared_identity
from fewfit.protocol.draws import kept_draws, splits_of
from fewfit.protocol.scoring import Columns, score_splits
from fewfit.protocol.splits import Split, Splits
from fewfit.specs import ClassifierSpec, Protocol


def train(
    classifier: dict[str, Any],
    data: str,
    splits: str,
    batch: str,
    foreseen: list[str],
    output: str,
) -> None:
    spec = ClassifierSpec.from_dict(classifier)
    table, index = Table.load(data), Splits.load(splits)
    identity, (part, parts) = shared_identity(batch), part_of(batch)
    folds = {*np.array_split(np.arange(len(index.shuffles)), parts)[part].tolist()}
    chosen = [each for each in index if each[: len(identity)] == identity and each.fold in folds]
    score = _along_orders if index.protocol.is_prequential else _on_draws
    # A part is empty if the table has turned out too small for as many folds.
    arrays = score(spec, table, index, chosen, index.protocol) if chosen else {}
    folder = Path(output).parent
    if spec.references:
        late_imports.record(folder, foreseen)
    for refit in folder.glob("refit-*"):  # it went with the scores that a forced run replaces
        refit.unlink(missing_ok=True)
    with atomic(output) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, **arrays, complexity_unit=complexity_unit(spec))


def _on_draws(
    spec: ClassifierSpec, table: Table, index: Splits, chosen: list[Split], protocol: Protocol
) -> dict[str, Any]:
    learner = build(spec)
    index = splits_of(spec, learner, table, index, protocol, max(split.size for split in chosen))
    columns = score_splits(learner, table, index, chosen, protocol, spec.timeout)
    return {"rows": _records(columns), "drawn": kept_draws(index, chosen if spec.query else [])}


def _along_orders(
    spec: ClassifierSpec, table: Table, index: Splits, chosen: list[Split], protocol: Protocol
) -> dict[str, Any]:
    # Imported here, to be in no other study's fingerprint.
    from fewfit.classifiers.start import starter
    from fewfit.protocol.orders import Orders
    from fewfit.protocol.prequential import score_orders

    folds = sorted({split.fold for split in chosen})
    columns, periods = score_orders(starter(spec), Orders(table, protocol), folds, spec)
    return {"rows": _records(columns), "drawn": kept_draws(index, []), "periods": _records(periods)}


def _records(columns: Columns) -> Any:
    """A file of one array opens many times faster than one of thirty."""
    layout = [(name, column.dtype) for name, column in columns.items()]
    return np.rec.fromarrays(list(columns.values()), dtype=layout)
