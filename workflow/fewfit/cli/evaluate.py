"""`fewfit evaluate`: score a saved model on a labelled file, and say what has changed."""

import csv
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.cli.opening import opened_model
from fewfit.cli.output import claim_output, tell
from fewfit.datasets.checks.leaks import LEAK, leaking_columns
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import counted, listed, printable, quoted
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.metrics.intervals import Score, Scored, scores_of
from fewfit.models.evaluation import calibration, expected_scores
from fewfit.models.familiar import as_known_for
from fewfit.models.labelled import (
    NO_LABEL,
    UNKNOWN_CLASS,
    Labels,
    Overlap,
    groups_of,
    labels_of,
    overlap_with_training,
)
from fewfit.models.model import TrainedModel
from fewfit.models.shift import shifts
from fewfit.models.standing import warnings_on
from fewfit.ownership import is_as_written, mark_as_written
from fewfit.remedies import worded
from fewfit.report.model import evaluation as accounts
from fewfit.report.model.standing import standing_warnings
from fewfit.report.terminal import aligned, wrapped
from fewfit.report.text_table import Grid

KIND = "evaluations"  # of its output
COLUMNS = ["metric", "mean", "low", "high", "training_mean", "training_low", "training_high"]


def evaluate(arguments: Namespace) -> None:
    data = Path(arguments.data)
    if arguments.out:
        claim_output(
            Path(arguments.out), [data, arguments.model], partial(is_as_written, KIND), arguments
        )
    model = opened_model(arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    labels = _labels(model, rows, data)
    model = as_known_for(model, rows)
    used = np.flatnonzero(labels.y >= 0)
    _refuse_the_same_leak(model, np.asarray(rows.x)[used], labels.y[used], data)
    tell(*rows.notes, *standing_warnings(model))
    groups, group_column = groups_of(model, rows)
    predicted, probabilities = model.predict(rows, used)
    scored = Scored(labels.y[used], probabilities, predicted, groups[used])
    scores = scores_of(scored, model.positive)
    expected = {} if warnings_on(model) else expected_scores(model)
    overlap = overlap_with_training(model, rows)
    among_used = overlap and overlap._replace(equal=overlap.equal[used])

    bins = calibration(scored, model.positive)
    parts: dict[str, list[str | Grid]] = {
        f"{Path(arguments.model).name} on {data.name}": [
            *_on_rows(model, rows, labels, scored, group_column),
            accounts.scores_grid(scores, expected),
        ],
        "Has it got worse?": _verdict(model, rows, scored, scores, expected, among_used),
        "What each class was taken for": accounts.confusion_parts(model, scored.confusion()),
        "Can its probabilities be believed?": accounts.calibration_parts(model, bins),
        "Which columns have shifted?": _shifted(
            model, rows, scored, len(np.unique(groups)), overlap
        ),
    }
    print("\n\n".join(map(_printed, parts, parts.values())))
    if arguments.out:
        _write(Path(arguments.out), scores, expected)


def _refuse_the_same_leak(model: TrainedModel, x: Floats, y: Ints, data: Path) -> None:
    """This file's score would be as void as the one from training."""
    y = np.unique(y, return_inverse=True)[1]
    for place in leaking_columns(x, y, model.schema.n_values) if warnings_on(model) else ():
        name = quoted(model.schema.columns[place].name)
        for warning in warnings_on(model):
            if name in warning and warning.startswith(LEAK):
                raise InputError(
                    f"{data.name}: {name} tells the class here too, so its score would be as void "
                    f"as the model's. {warning}"
                )


def _labels(model: TrainedModel, rows: NewRows, data: Path) -> Labels:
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


def _on_rows(
    model: TrainedModel, rows: NewRows, labels: Labels, scored: Scored, group: str
) -> list[str]:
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
    model: TrainedModel,
    rows: NewRows,
    scored: Scored,
    scores: tuple[Score, ...],
    expected: dict[str, Score],
    overlap: Overlap | None,
) -> list[str | Grid]:
    said: list[str | Grid] = [accounts.overlap_sentence(overlap)]
    if swapped := accounts.swapped_classes(model, scored):
        return [*said, swapped]
    if warnings_on(model):
        return [*said, "Its score in training is void, so there is none to compare with."]
    if not expected:
        why = "it had too few rows to hold any out." if model.summary else accounts.OLDER
        return [*said, f"Skipped the comparison with an estimate from training: {why}"]
    if overlap and overlap.is_telling and overlap.equal.any():
        if overlap.equal.all():
            return [
                *said,
                "So this file cannot tell. Evaluate it on rows that it has not learnt from.",
            ]
        scored = scored.of_rows(~overlap.equal)
        scores = scores_of(scored, model.positive)
        said.append(f"This verdict is from the other {len(scored.y):,}.")
    return [*said, *accounts.verdict(scored, scores, expected, accounts.remedy(model, rows))]


def _shifted(
    model: TrainedModel, rows: NewRows, scored: Scored, cases: int, overlap: Overlap | None
) -> list[str | Grid]:
    if not model.summary or not overlap:
        return [f"Skipped the check for shifted columns: {accounts.OLDER}"]
    predictor = model.predictor(rows)
    # Training rows gave the common words, so they hold more of those than any new row would.
    x = predictor.x[~overlap.equal] if model.schema.texts and overlap.is_telling else predictor.x
    found = shifts(model.summary.spread, x, predictor.schema, len(rows.x) / cases) if len(x) else []
    return [*accounts.shift_sentences(model, found), *accounts.class_shift(model, scored)]


def _printed(heading: str, parts: list[str | Grid]) -> str:
    blocks = (
        wrapped(worded(each, "flags"), "  ")
        if isinstance(each, str)
        else aligned(each.fields, "  ")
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
    mark_as_written(KIND, path)
