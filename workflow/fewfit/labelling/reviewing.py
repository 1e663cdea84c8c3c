"""The labels to look at again: the disagreements, and then those that held-out models doubt."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.open import labelled_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.names import LABEL, REVIEW, SUGGESTED, WHY
from fewfit.datasets.table import Table
from fewfit.labelling.doubts import Doubts, doubts_of
from fewfit.labelling.estimate import CHOOSER
from fewfit.specs import DatasetSpec


class Review(NamedTuple):
    rows: list[int]  # their numbers, the most doubtful first
    labels: list[str]
    suggested: list[str]
    why: list[str]
    disagreements: int = 0  # in all, and not only among the rows
    doubts: Doubts | None = None  # unless the labels are too few to judge

    @property
    def columns(self) -> dict[str, list[str]]:
        return {LABEL: self.labels, SUGGESTED: self.suggested, WHY: self.why}


def review_of_table(table: Table, count: int, seed: int, passed: Collection[int] = ()) -> Review:
    """`passed` are rows to leave out."""
    assert table.row_numbers is not None
    doubts, classes = doubts_of(table, seed), np.array(table.schema.classes, object)
    order = doubts.order[~np.isin(table.row_numbers[doubts.order], [*passed])][:count]
    return Review(
        table.row_numbers[order].tolist(),
        classes[table.y[order]].tolist(),
        classes[doubts.suggested[order]].tolist(),
        ["probably wrong" if each > 0.5 else "worth a look" for each in doubts.chance[order]],
        doubts=doubts,
    )


def review_of_job(pool: Pool, spec: DatasetSpec, count: int, seed: int) -> Review:
    """A doubtful label is offered once, and a disagreement until it is settled."""
    rounds, known, disputes = pool.rounds, pool.table.y >= 0, pool.rounds.verdicts.disputes
    places = pool.places_of(sorted(disputes, key=rounds.verdicts.by.__contains__))[:count]
    rows = pool.sheet.row_numbers[places].tolist()
    rest = Review([], [], [], [])
    if pool.has_classes(known):
        seen = {rounds.items.rows[ask.item] for ask in rounds.memory.asks if ask.picked == REVIEW}
        table = labelled_table(pool, known, spec)
        rest = review_of_table(table, count - len(rows), seed, seen | disputes.keys())
    given = [[*dict.fromkeys(each.label for each in disputes[row])] for row in rows]
    return Review(
        rows + rest.rows,
        [" or ".join(labels) for labels in given] + rest.labels,
        _likeliest(pool, places, given, seed) + rest.suggested,
        ["; ".join(f"{by}: {label}" for by, label in disputes[row]) for row in rows] + rest.why,
        len(disputes),
        rest.doubts,
    )


def _likeliest(pool: Pool, places: Ints, given: list[list[str]], seed: int) -> list[str]:
    """Of the labels that each row was given, by a model of the other rows."""
    others = np.setdiff1d(np.flatnonzero(pool.table.y >= 0), places)
    if not len(places) or len(np.unique(pool.table.y[others])) < 2:
        return [labels[0] for labels in given]
    x, schema = pool.encoded(np.concatenate([others, places]))
    fitted = CHOOSER.fit(x[: len(others)], pool.table.y[others], schema, seed % 2**31)
    chances = fitted.predict(x[len(others) :]).probabilities
    return [
        max(labels, key=dict(zip(schema.classes, own, strict=True)).__getitem__)
        for labels, own in zip(given, chances, strict=True)
    ]
