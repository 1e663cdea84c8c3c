"""A model's answers as a table: the file of `fewfit predict`, and the frame of `decide`."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

import numpy as np

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.sheets.formulas import without_formula

ROUTE = "route"
_ROWS_AT_ONCE = 50_000  # as Python's objects, while they are written


@dataclass(frozen=True)
class Predictions:
    rows: Encoded
    places: Ints  # among `rows`, of those that the answers are for
    classes: tuple[str, ...]
    predicted: Ints
    probabilities: Floats
    reasons: Sequence[Sequence[str]]
    n_reasons: int
    cautions: Mapping[int, str]
    is_automatic: Bools | None = None

    @property
    def counts(self) -> dict[str, int]:
        """Of the rows that are predicted as each class."""
        counts = np.bincount(self.predicted, minlength=len(self.classes)).tolist()
        return dict(zip(self.classes, counts, strict=True))

    def columns(self, classes: np.ndarray, ids: Mapping[str, Any]) -> dict[str, Any]:
        """With these spellings of the classes, and these arrays of every row's ids."""
        answers: dict[str, Any] = {"predicted": classes[self.predicted]}
        if self.is_automatic is not None:
            answers[ROUTE] = np.where(self.is_automatic, "automatic", "refer").astype(object)
        for name, column in zip(self.classes, self.probabilities.T, strict=True):
            answers[f"probability_{name}"] = column
        for turn in range(self.n_reasons):
            reasons = [own[turn] if turn < len(own) else "" for own in self.reasons]
            answers[f"reason_{turn + 1}"] = np.array(reasons, object)
        if self.cautions:
            cautions = [self.cautions.get(place, "") for place in self.places.tolist()]
            answers["caution"] = np.array(cautions, object)
        given = {
            f"{name}_given" if name in ("row", *answers) else name: cells[self.places]
            for name, cells in ids.items()
        }
        return {"row": self.rows.row_numbers[self.places], **given, **answers}

    @property
    def ids(self) -> dict[str, np.ndarray]:
        return {name: np.array(texts, object) for name, texts in self.rows.ids.items()}

    def write(self, file: TextIO) -> None:
        """As CSV, in which no text can be taken for a formula."""
        columns, writer = self.columns(np.array(self.classes, object), self.ids), csv.writer(file)
        writer.writerow(map(without_formula, columns))
        for start in range(0, len(self.places), _ROWS_AT_ONCE):
            parts = (_cells(column[start : start + _ROWS_AT_ONCE]) for column in columns.values())
            writer.writerows(zip(*parts, strict=True))


def _cells(column: np.ndarray) -> list[Any]:
    cells = column.tolist()
    if column.dtype != object:
        return cells
    written = {cell: without_formula(cell or "") for cell in set(cells)}
    return [written[cell] for cell in cells]
