"""An evaluation in sentences and tables."""

from collections.abc import Callable, Iterator

import numpy as np

from fewfit.datasets.columns.ranges import shown_in
from fewfit.datasets.sheets.quoting import counted, is_hidden, listed, quoted
from fewfit.metrics.intervals import is_worse
from fewfit.models.evaluation import RowsEvaluation
from fewfit.models.labelled import NO_LABEL, UNKNOWN_CLASS, Overlap
from fewfit.models.model import TrainedModel
from fewfit.models.shift import MARKS, Shift
from fewfit.remedies import option
from fewfit.report.drawing import DOTTED, MUTED, Chart, Line, percent_axis
from fewfit.report.model import grids
from fewfit.report.model.standing import OLDER
from fewfit.report.text_table import Parts
from fewfit.report.wording import count, share

MOST_SHIFTS = 12
_UNTOLD = {
    "trained on": "So this file cannot tell. Evaluate it on rows that it has not learnt from.",
    "one class": "Rows of one class cannot tell whether it has got worse.",
    "too few": "These rows cannot tell: too few of them are outside the largest class.",
}


def evaluation_parts(found: RowsEvaluation, title: str) -> Parts:
    model = found.model
    scores = grids.scores_grid(found.measured.values(), model.training_scores)
    return {
        title: [*_on_rows(found), scores],
        "Has it got worse?": [_on_overlap(found.overlap), *_verdict(found)],
        "What each class was taken for": grids.confusion_parts(model, found.scored.confusion()),
        "Can its probabilities be believed?": grids.calibration_parts(model, found.calibration),
        "Which columns have shifted?": [*_on_shifts(found)],
    }


def calibration_chart(found: RowsEvaluation) -> Chart:
    bins = found.calibration
    spans = [(each.low, each.high) for each in bins]
    said, happened = [each.said for each in bins], [each.happened for each in bins]
    lines = [
        Line(said, happened, spans, "The model", has_dots=True),
        Line([0, 1], [0, 1], name="If it were exact", colour=MUTED, dashes=DOTTED),
    ]
    return Chart(percent_axis("It said"), percent_axis("It was so"), lines)


def _on_rows(found: RowsEvaluation) -> Iterator[str]:
    model, labels, scored, group = found.model, found.labels, found.scored, found.group_column
    classes, rows = model.schema.classes, len(scored.y)
    positive = f" The positive class is {quoted(classes[model.positive])}." * (len(classes) == 2)
    yield f"Scored on {counted(rows, 'row')}.{positive}"
    if blank := int((labels.y == NO_LABEL).sum()):
        yield f"Left out {counted(blank, 'row')} with no label."
    if unknown := int((labels.y == UNKNOWN_CLASS).sum()):
        accuracy = (scored.y == scored.predicted).sum() / (rows + unknown)
        yield (
            f"Left out {counted(unknown, 'row')} of a class that the model has never seen: "
            f"{listed(labels.unknown)}. It cannot get them right, and with them its accuracy is "
            f"{accuracy:.1%}. To learn such a class, fit it again."
        )
    if (scored.y == scored.y[0]).all():
        yield (
            f"Every scored row has one class, {quoted(classes[scored.y[0]])}, so AUC and the other "
            "metrics that need two are left blank."
        )
    if group in found.rows.names:
        cases = counted(len(np.unique(scored.groups)), "group")
        yield f"The intervals count the {cases} of {quoted(group)}, and not the rows."
    elif group:
        yield f"The file has no column {quoted(group)}, so the intervals may be too narrow."


def _on_overlap(overlap: Overlap | None) -> str:
    if overlap is None:
        return f"Skipped the check for rows that it was trained on: {OLDER}"
    equal, rows = int(overlap.equal.sum()), len(overlap.equal)
    if not equal:
        return "None of these rows was in the training table."
    if overlap.is_telling:
        return (
            f"{equal:,} of these {rows:,} rows were in the training table, or equal one that was "
            "in every column that the model uses. They flatter the scores above."
        )
    return (
        f"{equal:,} of these {rows:,} rows equal a training row. But training rows often equal one "
        f"another too, so about {count(overlap.by_chance * rows)} would by chance. Any that really "
        "were in the training table flatter the scores and this verdict."
    )


def _verdict(found: RowsEvaluation) -> Iterator[str]:
    model, verdict = found.model, found.verdict
    if verdict == "swapped":
        yield _swapped(found)
    elif model.summary.warnings:
        yield "Its score in training is void, so there is none to compare with."
    elif verdict == "no estimate":
        why = "it had too few rows to hold any out." if model.summary.spread else OLDER
        yield f"Skipped the comparison with an estimate from training: {why}"
    else:
        if 0 < len(found.new_rows.y) < len(found.scored.y):
            yield f"This verdict is from the other {len(found.new_rows.y):,}."
        yield from [_UNTOLD[verdict]] if verdict in _UNTOLD else _comparison(found)


def _comparison(found: RowsEvaluation) -> Iterator[str]:
    scores, expected = found.on_new_rows, found.model.training_scores
    now, before = scores["auc"], expected["auc"]
    figures = f"Its AUC is {now.mean:.1%}, where training led one to expect {before.mean:.1%}."
    if found.is_worse:
        yield f"Yes, it has got worse. {figures} That is more than luck explains. {_remedy(found)}"
        return
    if found.verdict == "too wide":
        yield (
            f"These rows cannot tell. {figures} That is within luck, but it may be as low as "
            f"{now.low:.1%}."
        )
    else:
        yield f"There is no sign of it. {figures} That is as good as the estimate allows."
    if is_worse(scores["brier"], expected["brier"]):
        yield "But its probabilities are further from the truth than in training."


def _swapped(found: RowsEvaluation) -> str:
    classes = found.model.schema.classes
    pairs = ", ".join(
        f"{quoted(classes[one])} here is its {quoted(classes[other])}"
        for one, other in found.swapped[:8]
    )
    return (
        f"The classes look swapped: {pairs}. Check how this file's labels are coded. Until then "
        "the scores above say nothing."
    )


def _remedy(found: RowsEvaluation) -> str:
    if not (new := found.unseen_subjects):
        return "Fit it again with these labels too."
    return (
        f"Most rows have a value of {quoted(new[0])} that it has never seen, and its score in "
        f"training was for known ones. More labels will not mend that. If that column names "
        f"subjects, {option('group', new[0])} gives the score for new ones."
    )


def _on_shifts(found: RowsEvaluation) -> Iterator[str]:
    model, columns = found.model, found.model.schema.columns
    if found.shifts is None:
        yield f"Skipped the check for shifted columns: {OLDER}"
        return
    if not found.shifts:
        yield "No column differs from the training table by more than chance explains."
    for each in found.shifts[:MOST_SHIFTS]:
        yield f"{quoted(columns[each.place].name)}: {_change(model, each)}."
    if rest := [columns[each.place].name for each in found.shifts[MOST_SHIFTS:]]:
        yield f"So have {counted(len(rest), 'more column')}: {listed(rest)}."
    if moved := found.class_shift:
        yield (
            f"The class {quoted(model.schema.classes[moved.place])} is {share(moved.now)} of the "
            f"labels, against {share(moved.before)} in training."
        )


def _change(model: TrainedModel, shift: Shift) -> str:
    assert model.summary.spread
    column, marks = model.schema.columns[shift.place], model.summary.spread.marks[shift.place]
    most = int(abs(shift.now - shift.before).argmax())
    shares = (
        f"{share(shift.now[most])} of the rows, against {share(shift.before[most])} in training"
    )
    if most > MARKS and abs(shift.now[most] - shift.before[most]) >= shift.size / 2:
        return f"{'gaps and unknown values' if column.values else 'gaps'} are {shares}"
    if column.values:
        if most < MARKS and marks[most] < len(column.values):
            value = column.values[int(marks[most])]
            return f"{'a rare value' if is_hidden(value) else quoted(value)} is {shares}"
        return f"rarer values are {shares}"
    before = marks[MARKS // 2]
    if column.texts:
        return (
            f"words that were common in training make up {share(shift.median)} of a typical text, "
            f"against {share(before)} then"
        )
    show: Callable[[float], str] = shown_in(model.reading(column.name))
    # The marks are rounded, so their last digits say nothing.
    spread = np.ptp(marks) if np.isfinite(marks).all() else 0.0
    before = round(before, 1 - int(np.floor(np.log10(spread)))) if spread else before
    if np.isfinite([shift.median, before]).all() and show(shift.median) != show(before):
        return f"its median is {show(shift.median)}, against about {show(before)} in training"
    return (
        f"it is spread otherwise, and {share(shift.size)} of the rows would have to change to match"
    )
