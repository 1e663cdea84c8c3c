"""The training job: one classifier on one batch of one data set's splits."""

from pathlib import Path
from typing import Any

import numpy as np

from fewfit.classifiers.build import build, complexity_unit
from fewfit.datasets.table import Table
from fewfit.files import atomic
from fewfit.fingerprints import late_imports
from fewfit.protocol.batches import shared_identity
from fewfit.protocol.draws import kept_draws, splits_of
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import Splits
from fewfit.specs import ClassifierSpec, Protocol


def train(
    classifier: dict[str, Any],
    data: str,
    splits: str,
    protocol: dict[str, Any],
    batch: str,
    foreseen: list[str],
    output: str,
) -> None:
    spec = ClassifierSpec.from_dict(classifier)
    learner = build(spec)
    table, index = Table.load(data), Splits.load(splits)
    identity = shared_identity(batch)
    chosen = [split for split in index if split[: len(identity)] == identity]
    rules = Protocol(**protocol)
    index = splits_of(spec, learner, table, index, rules, max(split.size for split in chosen))
    columns = score_splits(learner, table, index, chosen, rules, spec.timeout)
    drawn = kept_draws(index, chosen if spec.query else [])
    # One record a split: a file of one array opens many times faster than one of thirty.
    layout = [(name, column.dtype) for name, column in columns.items()]
    rows = np.rec.fromarrays(list(columns.values()), dtype=layout)
    folder = Path(output).parent
    if spec.references:
        late_imports.record(folder, foreseen)
    for refit in folder.glob("refit-*"):  # it went with the scores that a forced run replaces
        refit.unlink(missing_ok=True)
    with atomic(output) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, rows=rows, drawn=drawn, complexity_unit=complexity_unit(spec))
