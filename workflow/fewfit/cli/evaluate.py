"""`fewfit evaluate`: score a saved model on a labelled file, and say what has changed."""

import csv
from argparse import Namespace
from pathlib import Path

import numpy as np

from fewfit.arrays import Bools
from fewfit.cli.output import claim_output, opened_model, tell
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import counted, listed, printable, quoted
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.metrics.intervals import Score, Scored, is_worse, scores_of
from fewfit.models import accounts
from fewfit.models.evaluation import calibration, expected_scores
from fewfit.models.labelled import (
    NO_LABEL,
    UNKNOWN_CLASS,
    Labels,
    groups_of,
    labels_of,
    seen_in_training,
)
from fewfit.models.model import Model
from fewfit.models.shift import shifts
from fewfit.report.terminal import aligned, wrapped
from fewfit.report.text_table import Grid

COLUMNS = ["metric", "mean", "low", "high", "training_mean", "training_low", "training_high"]


def evaluate(arguments: Namespace) -> None:
    data = Path(arguments.data)
    if arguments.out:
        claim_output(Path(arguments.out), [data, arguments.model], _is_evaluation, arguments)
    model = opened_model(arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    labels = _labels(model, rows, data)
    tell(*rows.notes)
    used = np.flatnonzero(labels.y >= 0)
    groups, group_column = groups_of(model, rows)
    predicted, probabilities = model.predict(rows, used)
    scored = Scored(labels.y[used], probabilities, predicted, groups[used])
    scores, expected = scores_of(scored, model.positive), expected_scores(model)
    seen = seen_in_training(model, rows)

    bins = calibration(scored, model.positive)
    parts: dict[str, list[str | Grid]] = {
        f"{Path(arguments.model).name} on {data.name}": [
            *_on_rows(model, rows, labels, scored, group_column),
            accounts.scores_grid(scores, expected),
        ],
        "Has it got worse?": _verdict(
            model, scored, scores, expected, seen if seen is None else seen[used]
        ),
        "What each class was taken for": accounts.confusion_parts(model, scored.confusion()),
        "Can its probabilities be believed?": accounts.calibration_parts(model, bins),
        "Which columns have shifted?": _shifted(model, rows, scored, len(np.unique(groups))),
    }
    print("\n\n".join(map(_printed, parts, parts.values())))
    if arguments.out:
        _write(Path(arguments.out), scores, expected)


def _labels(model: Model, rows: NewRows, data: Path) -> Labels:
    labels, target = labels_of(model, rows), quoted(model.target)
    if labels is None:
        raise InputError(f"{data.name}: no column named {target}, which should hold the labels.")
    if labels.unknown and labels.y.max() < 0:
        raise InputError(
            f"{data.name}: column {target} holds {listed(labels.unknown)}, and none of the model's "
            f"classes, which are {listed(model.schema.classes)}."
        )
    if labels.y.max() < 0:
        raise InputError(f"{data.name}: no row has a label in {target}.")
    return labels


def _on_rows(model: Model, rows: NewRows, labels: Labels, scored: Scored, group: str) -> list[str]:
    classes, count = model.schema.classes, len(scored.y)
    said = [f"Scored on {counted(count, 'row')}."]
    if len(classes) == 2:
        said[0] += f" The positive class is {quoted(classes[model.positive])}."
    if blank := int((labels.y == NO_LABEL).sum()):
        said.append(f"Left out {counted(blank, 'row')} with no label.")
    if unknown := int((labels.y == UNKNOWN_CLASS).sum()):
        accuracy = (scored.y == scored.predicted).sum() / (count + unknown)
        said.append(
            f"Left out {counted(unknown, 'row')} of a class that the model has never seen: "
            f"{listed(labels.unknown)}. It cannot get them right, and with them its accuracy is "
            f"{accuracy:.1%}. To learn such a class, fit it again."
        )
    if (scored.y == scored.y[0]).all():
        said.append(
            f"Every scored row has one class, {quoted(classes[scored.y[0]])}, so AUC and the other "
            "metrics that need two are left blank."
        )
    if group in rows.names:
        cases = counted(len(np.unique(scored.groups)), "group")
        said.append(f"The intervals count the {cases} of {quoted(group)}, and not the rows.")
    elif group:
        said.append(f"The file has no column {quoted(group)}, so the intervals may be too narrow.")
    return said


def _verdict(
    model: Model,
    scored: Scored,
    scores: tuple[Score, ...],
    expected: dict[str, Score],
    seen: Bools | None,
) -> list[str | Grid]:
    said: list[str | Grid] = []
    if seen is None:
        said.append(f"Skipped the check for rows that it was trained on: {accounts.OLDER}")
    elif seen.any():
        said.append(
            f"{seen.sum():,} of these {len(seen):,} rows were in the training table, or equal one "
            "that was in every column that the model uses. They flatter the scores above."
        )
        if seen.all():
            return [
                *said,
                "So this file cannot tell. Evaluate it on rows that it has not learnt from.",
            ]
        scores = scores_of(scored.of_rows(~seen), model.positive)
        said.append(f"This verdict is from the other {(~seen).sum():,}.")
    else:
        said.append("None of these rows was in the training table.")
    if not expected:
        why = "it had too few rows to hold any out." if model.summary else accounts.OLDER
        return [*said, f"Skipped the comparison with an estimate from training: {why}"]
    worse = [score for score in scores if is_worse(score, expected[score.metric])]
    return [*said, *accounts.verdict(scores, worse, expected)]


def _shifted(model: Model, rows: NewRows, scored: Scored, cases: int) -> list[str | Grid]:
    if not model.summary:
        return [f"Skipped the check for shifted columns: {accounts.OLDER}"]
    asking = model.asking(rows)
    found = shifts(model.summary.spread, asking.x, asking.schema, len(rows.x) / cases)
    return [*accounts.shift_sentences(model, found), *accounts.class_shift(model, scored)]


def _printed(heading: str, parts: list[str | Grid]) -> str:
    blocks = (
        wrapped(each, "  ") if isinstance(each, str) else aligned(each.fields, "  ")
        for each in parts
    )
    return "\n".join([printable(heading) + ":" * (heading[-1] != "?"), *blocks])


def _write(path: Path, scores: tuple[Score, ...], expected: dict[str, Score]) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        for name, *values in scores:
            values += expected[name][1:] if expected else [np.nan] * 3
            writer.writerow([name, *("" if np.isnan(value) else value for value in values)])


def _is_evaluation(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline(200).strip() == ",".join(COLUMNS)
