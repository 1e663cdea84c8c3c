"""The CSV file that `fewfit predict` writes."""

import csv
from collections.abc import Mapping, Sequence
from typing import TextIO

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.sheets.formulas import without_formula


def classes_at(probabilities: Floats, positive: int, threshold: float) -> Ints:
    """Of two classes, the positive one from that probability up."""
    return np.where(probabilities[:, positive] >= threshold, positive, 1 - positive)


def write_predictions(
    file: TextIO,
    rows: Encoded,
    classes: tuple[str, ...],
    predicted: Ints,
    probabilities: Floats,
    chosen: Ints | None = None,
    reasons: Sequence[Sequence[str]] = (),
    n_reasons: int = 0,
    cautions: Mapping[int, str] = {},
) -> None:
    """The answers are for the `chosen` rows, in their order; by default for all."""
    answers = ["predicted", *(f"probability_{name}" for name in classes)]
    answers += [f"reason_{number + 1}" for number in range(n_reasons)]
    answers += ["caution"] * bool(cautions)
    id_names = [f"{name}_given" if name in ("row", *answers) else name for name in rows.ids]
    labels, numbers = [without_formula(name) for name in classes], rows.row_numbers.tolist()
    writer = csv.writer(file)
    writer.writerow(["row", *map(without_formula, id_names), *answers])
    for at, place in enumerate(range(len(numbers)) if chosen is None else chosen.tolist()):
        ids = (without_formula(texts[place] or "") for texts in rows.ids.values())
        why = (
            [*map(without_formula, reasons[at]), *[""] * n_reasons][:n_reasons] if n_reasons else []
        )
        why += [without_formula(cautions.get(place, ""))] if cautions else []
        writer.writerow(
            [numbers[place], *ids, labels[predicted[at]], *probabilities[at].tolist(), *why]
        )
