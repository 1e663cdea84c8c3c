"""The parts of a model's page on what it finds, what it misses, and what a threshold changes."""

import math
from typing import Any

import numpy as np

from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.labelling.training_scores import WIDENING
from fewfit.metrics.intervals import Score, wilson
from fewfit.models.model import TrainedModel
from fewfit.models.thresholds import thresholds_of, trade_off
from fewfit.report.blocks import Aside, Piece, Row, Section, folded
from fewfit.report.confusion import MOST_IN_A_MATRIX, commonest_mistake, confusion_grid
from fewfit.report.drawing import Chart, Line, class_colour, percent_axis
from fewfit.report.text_table import ABSENT, Cell, Field, Grid, Track, numbers, words
from fewfit.report.wording import share, shares_between

RECALLS = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
CLASSES_SHOWN = 6


def confusion_of(model: TrainedModel) -> np.ndarray | None:
    """Counts of held-out rows or, where the rows were chosen, shares of the whole table."""
    summary, scores = model.summary, model.training_scores
    if not scores or summary.confusion is not None:
        return summary.confusion if scores else None
    if (shares := summary.expected_confusion) is None or len(shares) > 2:
        return shares
    # The same draws as the scores' own, so that the table and the figures agree to the digit.
    right = np.diag([each.mean for each in _recalls_of_two(model)])
    return (right + (1 - np.eye(2)) * (1 - right.diagonal())[:, None]) * shares.sum(axis=1)[:, None]


def _recalls_of_two(model: TrainedModel) -> list[Score]:
    scores = model.training_scores
    return [scores["specificity"], scores["recall"]][:: 1 if model.positive else -1]


def _of_each_class(model: TrainedModel, amounts: np.ndarray, axis: int) -> list[Score]:
    """Along the rows it is the recall, and down the columns the precision."""
    if axis == 1 and len(amounts) == 2:
        return _recalls_of_two(model)
    spread, found = model.summary.spread, []
    per_case = WIDENING**2 * (spread.rows_per_case if spread else 1)
    for right, total in zip(amounts.diagonal(), amounts.sum(axis=axis), strict=True):
        part = right / total if total else math.nan
        are_counts = total and amounts.dtype.kind == "i"
        found.append(
            Score("", part, *(wilson(part, total / per_case) if are_counts else [math.nan] * 2))
        )
    return found


def _cell(place: int, score: Score) -> Cell:
    if math.isnan(score.mean):
        return Cell(ABSENT, track=Track(0))
    track = Track(*score[1:], colour=class_colour(place))
    note = shares_between(score.low, score.high, "probably {}")
    return Cell(share(score.mean), score.mean, note=note, track=track)


def _by_class(model: TrainedModel, places: list[int], shown: dict[str, list[Score]]) -> Grid:
    names = [Cell(model.schema.classes[place]) for place in places]
    fields = [
        Field(heading, [_cell(place, scores[place]) for place in places], numeric=True)
        for heading, scores in shown.items()
    ]
    return Grid(" and ".join(shown), [Field("Class", names), *fields])


def found_section(model: TrainedModel) -> Section | None:
    """The first screen's picture."""
    if (amounts := confusion_of(model)) is None:
        return None
    recalls, names = _of_each_class(model, amounts, 1), [*map(quoted, model.schema.classes)]
    known = [place for place, each in enumerate(recalls) if not math.isnan(each.mean)]
    order = sorted(known, key=lambda place: -recalls[place].mean)
    (most, best), (least, worst) = (
        (share(recalls[at].mean), names[at]) for at in (order[0], order[-1])
    )
    heading = f"It finds {most} of the {best} rows, and {least} of the {worst} rows"
    if most == least:
        heading = f"It finds {most} of each class"
    elif len(order) > 2:
        heading = f"It finds between {least} and {most} of a class"
    how = ""
    if len(order) > CLASSES_SHOWN:
        how = (
            f"The best three and the worst three of {len(order)} classes, which luck helps to pick."
        )
        order = order[:3] + order[-3:]
    return Section(heading, [Aside(how), _by_class(model, order, {"Rows found": recalls})])


def confusion_section(model: TrainedModel) -> Section | None:
    if (amounts := confusion_of(model)) is None:
        return None
    classes = model.schema.classes
    drawn = "A bar" if len(classes) > MOST_IN_A_MATRIX else "A shade"
    how = (
        f"The {counted(amounts.sum(), 'row')} that were held out. {drawn} shows the share of its "
        "class."
    )
    if amounts.dtype.kind != "i":
        how = "In percent of each class, as estimated for the whole table from the chosen labels."
    pieces: list[Piece] = [Aside(how), confusion_grid(classes, amounts)]
    if len(classes) > 2:
        shown = {
            name: _of_each_class(model, amounts, axis)
            for name, axis in (("Recall", 1), ("precision", 0))
        }
        meaning = (
            "Recall is the share of a class that is found. Precision is how often the model is "
            "right when it names that class."
        )
        fold = folded(_by_class(model, [*range(len(classes))], shown))
        pieces.append(fold._replace(pieces=[Aside(meaning), *fold.pieces]))
    return Section(commonest_mistake(classes, amounts), pieces, "Mistakes", "mistakes")


def thresholds_section(model: TrainedModel) -> Section | None:
    if model.summary.warnings or (found := trade_off(model)) is None:
        return None
    thresholds, flagged, recall, precision = found
    source, positive = thresholds_of(model), quoted(model.schema.classes[model.positive])
    spans = np.column_stack(source.precision_ends())[::-1]
    rows = np.unique(np.searchsorted(recall, RECALLS))
    recalls = (source.outcome_at(each) for each in thresholds[rows])
    ends: dict[str, Any] = {
        "Recall": [each.recall[1:] for each in recalls if each],
        "Precision": spans[rows],
    }
    fields = [
        words("Threshold", (f"{np.floor(1e4 * each) / 1e4:g}" for each in thresholds[rows])),
        numbers("Flagged", flagged[rows], share),
    ]
    for (name, own), values in zip(ends.items(), (recall[rows], precision[rows]), strict=True):
        texts = (f"{share(v)} ({shares_between(*e)})" for v, e in zip(values, own, strict=True))
        fields.append(Field(name, [*map(Cell, texts)], numeric=True))
    steps = np.unique(np.searchsorted(recall, np.linspace(0.02, 1, 99) - 1e-9))
    line = Line(
        recall[steps].tolist(),
        precision[steps].tolist(),
        spans[steps].tolist(),
        colour=class_colour(model.positive),
    )
    chart = Chart(
        percent_axis("Recall"),
        percent_axis("Precision"),
        [line],
        {"at random": float(precision[-1])},
        height=200,
    )
    at = np.searchsorted(recall, 0.9)
    heading = (
        f"To find {share(recall[at])} of the {positive} rows, flag {share(flagged[at])} of all rows"
    )
    how = (
        f"Recall is the share of the {positive} rows that are found, and precision is the share of "
        f"the flagged rows that really are {positive}. The band and the ranges are 95% intervals. "
        "A lower threshold finds more, and raises more false alarms. To use one, give it to "
        "fewfit predict as --threshold."
    )
    pieces: list[Piece] = [Aside(how), Row([chart, Grid("Some thresholds", fields)])]
    return Section(heading, pieces, "Recall against precision", "thresholds")
