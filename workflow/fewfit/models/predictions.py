"""The CSV file that `fewfit predict` writes."""

import csv
from typing import TextIO

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.inert import inert


def classes_at(probabilities: Floats, positive: int, threshold: float) -> Ints:
    """Of two classes, the positive one from that probability up."""
    return np.where(probabilities[:, positive] >= threshold, positive, 1 - positive)


def write_predictions(
    file: TextIO, rows: NewRows, classes: tuple[str, ...], predicted: Ints, probabilities: Floats
) -> None:
    answers = ["predicted", *(f"probability_{name}" for name in classes)]
    id_names = [f"{name}_given" if name in ("row", *answers) else name for name in rows.ids]
    labels = [inert(name) for name in classes]
    writer = csv.writer(file)
    writer.writerow(["row", *map(inert, id_names), *answers])
    for place, number in enumerate(rows.row_numbers.tolist()):
        ids = (inert(texts[place] or "") for texts in rows.ids.values())
        writer.writerow([number, *ids, labels[predicted[place]], *probabilities[place].tolist()])
