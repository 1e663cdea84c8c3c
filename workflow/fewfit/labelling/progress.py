"""The estimated score after each round. Those of earlier rounds are remembered."""

import hashlib
import json
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fewfit.analysis.chosen_forecast import Progress
from fewfit.datasets.open import labelled_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.table import Table
from fewfit.files import write_text
from fewfit.fingerprints.identity import digest, of_package
from fewfit.labelling.estimate import CHOOSER, WholeTableScorer, can_estimate
from fewfit.progress import progress_bar
from fewfit.specs import DatasetSpec

REMEMBERED = ".estimates.json"
# Where more rounds than this lack a score, only those get one at which the labels have grown so.
MOST_ANEW, GROWTH = 12, 2


def progress_of(
    pool: Pool, labelled: Table, spec: DatasetSpec, metric: str, seed: int, fills_in: bool
) -> dict[int, Progress]:
    """By round, where 0 stands for the table's own labels. A round with too few has none.

    The last score is of the table as it is. An earlier one stands for as long as its labels do, and
    one that is lacking is worked out only with `fills_in`.
    """
    if not can_estimate(labelled):
        return {}
    file = Path(str(spec.labels), REMEMBERED)
    try:
        before = {key: Progress(**each) for key, each in json.loads(file.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        before = {}
    keys = replace(spec, name="", path=None, labels=None, classes={})
    rounds = _by_round(pool, digest([of_package(), metric, seed, keys, [*pool.sheet.columns]]))
    last = max(rounds)
    of_table = _digest(labelled, rounds[last][0])

    def scored(table: Table) -> Progress:
        return WholeTableScorer(table, seed).scores(CHOOSER, [metric])[0]

    now = {key: before[key] for key, _ in rounds.values() if key in before}
    for number in progress_bar(_to_score(rounds, now) * fills_in, desc="Scoring earlier rounds"):
        known = pool.labelled_by(number)
        if pool.has_classes(known) and can_estimate(table := labelled_table(pool, known, spec)):
            now[rounds[number][0]] = scored(table)
    now[of_table] = now[rounds[last][0]] = before.get(of_table) or scored(labelled)
    if now != before:
        with suppress(OSError):
            write_text(file, json.dumps({key: vars(each) for key, each in now.items()}))
    return {number: now[key] for number, (key, _) in rounds.items() if key in now}


def _by_round(pool: Pool, settings: str) -> dict[int, tuple[str, int]]:
    """A key for the labels up to each round, whatever the rows' order, and how many they are."""
    known, items = np.flatnonzero(pool.table.y >= 0), pool.rounds.items
    item_at = np.full(len(items.table.row_numbers) + 2, -1)  # with room for the rows that are lost
    item_at[items.places] = np.arange(len(items.places))
    names = np.array([zlib.crc32(name.encode()) for name in pool.table.schema.classes])
    marks = pd.util.hash_array((item_at[pool.in_file(known)] << 32) + names[pool.table.y[known]])
    order = np.argsort(asked_in := pool.rounds.asked_in[known], kind="stable")
    numbers, counts = np.unique(asked_in, return_counts=True)
    sums, counts = marks[order].cumsum(), counts.cumsum()
    return {
        number: (f"{settings} {sums[count - 1]:x}", count)
        for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)
    }


def _to_score(rounds: dict[int, tuple[str, int]], scores: dict[str, Progress]) -> list[int]:
    *earlier, last = rounds
    lacking = [number for number in earlier if rounds[number][0] not in scores]
    if len(lacking) <= MOST_ANEW:
        return lacking
    wanted, latest = [], 0
    for number in earlier:
        key, labels = rounds[number]
        is_due = GROWTH * latest <= labels <= rounds[last][1] / GROWTH
        wanted += [number] * (is_due and key not in scores)
        latest = labels if is_due or key in scores else latest
    return wanted


def _digest(table: Table, settings: str) -> str:
    found = hashlib.sha256(f"{settings} {table.task} {table.listed} {table.all_rows}".encode())
    for part in table.x, table.y, table.others, table.groups, table.picked:
        found.update(b"" if part is None else part.tobytes())
    return found.hexdigest()
