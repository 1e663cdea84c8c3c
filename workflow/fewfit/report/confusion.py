"""What each class is taken for, as a shaded table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fewfit.datasets.sheets.quoting import quoted
from fewfit.report.drawing import class_colour
from fewfit.report.text_table import ABSENT, Cell, Field, Grid, Track, numbers, words
from fewfit.report.wording import count, share

CAPTION = "What each class was taken for"
MOST_IN_A_MATRIX = 10
ROOM_FOR_NAMES = 30  # letters, across the top of a matrix on a phone


def confusion_grid(classes: Sequence[str], amounts: np.ndarray) -> Grid:
    """By [actual, predicted]. Counts are shown as they are, and shares as those of each class."""
    are_counts, rows = amounts.dtype.kind == "i", amounts.sum(axis=1)
    parts = amounts / np.maximum(rows, 1e-12)[:, None]
    shown = amounts if are_counts else parts
    show: Callable[[float], str] = count if are_counts else share
    names = [quoted(name) for name in classes]
    if len(classes) > MOST_IN_A_MATRIX:
        wrong = shown * (1 - np.eye(len(classes)))
        right = [
            Cell(show(own), own, track=Track(part, colour=class_colour(place)))
            for place, (own, part) in enumerate(
                zip(shown.diagonal(), parts.diagonal(), strict=True)
            )
        ]
        mistaken = (f"{names[e.argmax()]} ({show(e.max())})" if e.any() else ABSENT for e in wrong)
        fields = [
            words("Actual", names),
            *[numbers("Rows", rows, count)] * are_counts,
            Field("Right", right, numeric=True),
            words("Most often mistaken for", mistaken),
        ]
        worst_first = np.argsort(parts.diagonal(), kind="stable")
        return Grid(
            CAPTION, [replace(f, cells=[f.cells[at] for at in worst_first]) for f in fields]
        )
    across = names
    if sum(map(len, names)) > ROOM_FOR_NAMES:
        across = [str(place + 1) for place in range(len(names))]
        names = [f"{number}. {name}" for number, name in zip(across, names, strict=True)]
    fields = [Field("Actual", [Cell(n, colour=class_colour(at)) for at, n in enumerate(names)])]
    for place, name in enumerate(across):
        cells = [
            Cell(show(value), bold=actual == place, shade=part if actual == place else -part)
            for actual, (value, part) in enumerate(
                zip(shown[:, place], parts[:, place], strict=True)
            )
        ]
        fields.append(Field(f"as {name}", cells, numeric=True))
    return Grid(CAPTION, fields)


def commonest_mistake(classes: Sequence[str], amounts: np.ndarray) -> str:
    wrong = amounts * (1 - np.eye(len(classes)))
    if not wrong.any():
        return "No row was taken for another class"
    actual, taken = (quoted(classes[at]) for at in np.unravel_index(wrong.argmax(), wrong.shape))
    if (wrong == wrong.max()).sum() > 1:
        return f"No mistake is commoner than taking {actual} for {taken}"
    return f"The commonest mistake is to take {actual} for {taken}"
