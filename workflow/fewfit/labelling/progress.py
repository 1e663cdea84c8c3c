"""The estimated score after each round. Those of earlier rounds are remembered."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fewfit.analysis.chosen_forecast import Progress
from fewfit.arrays import Bools
from fewfit.datasets.open import labelled_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.table import Table
from fewfit.files import write_text
from fewfit.fingerprints.identity import of_package
from fewfit.labelling.estimate import CHOOSER, WholeTableScorer, can_estimate
from fewfit.notes import progress_bar
from fewfit.specs import DatasetSpec

REMEMBERED = ".estimates.json"


def progress_of(
    pool: Pool, spec: DatasetSpec, metric: str, seed: int, folder: Path
) -> dict[int, Progress]:
    """By round, where 0 stands for the table's own labels. A round with too few has none."""
    try:
        stored = json.loads((folder / REMEMBERED).read_bytes())
        before = {key: Progress(**values) for key, values in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        before = {}
    settings, found, now = f"{of_package()} {metric} {seed} {spec.copies} {spec.plain}", {}, {}
    for number, known, table in progress_bar(_tables(pool), total=pool.rounds.last, desc="Scoring"):
        key = _digest(table, settings)
        if key in before:
            found[number] = now[key] = before[key]
        elif can_estimate(table := labelled_table(pool, known, spec)):
            found[number] = now[key] = WholeTableScorer(table, seed).scores(CHOOSER, [metric])[0]
    if now != before:
        write_text(folder / REMEMBERED, json.dumps({key: vars(each) for key, each in now.items()}))
    return found


def _tables(pool: Pool) -> Iterator[tuple[int, Bools, Table]]:
    for number in np.unique(pool.rounds.asked_in[pool.table.y >= 0]).tolist():
        known = pool.labelled_by(number)
        if pool.has_classes(known) and can_estimate(table := pool.labelled(known)):
            yield number, known, table


def _digest(table: Table, settings: str) -> str:
    digest = hashlib.sha256(f"{settings} {table.task} {table.all_rows}".encode())
    for part in table.x, table.y, table.others, table.groups, table.picked:
        digest.update(b"" if part is None else part.tobytes())
    return digest.hexdigest()
