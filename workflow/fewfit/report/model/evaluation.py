"""A model's scores, calibration and shifted columns, as sentences and tables."""

from collections.abc import Callable, Iterable

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.columns.ranges import shown_in
from fewfit.datasets.encoded import Encoded
from fewfit.datasets.sheets.quoting import counted, is_hidden, listed, quoted
from fewfit.metrics.intervals import Score, Scored, is_worse, wilson
from fewfit.models.evaluation import Bin
from fewfit.models.labelled import Overlap
from fewfit.models.model import TrainedModel
from fewfit.models.shift import MARKS, Shift
from fewfit.remedies import option
from fewfit.report.text_table import ABSENT, Cell, Field, Grid, numbers, words
from fewfit.report.wording import count, scale_of, share

OLDER = "this model is from an earlier release, and lacks what that needs. Fit it again to get it."
MOST_IN_A_MATRIX, MOST_SHIFTS = 8, 12
FEWEST_CASES = 5
WIDE = 0.1  # of AUC: a fall this large should not pass unseen


def scores_grid(scores: Iterable[Score], expected: dict[str, Score]) -> Grid:
    scores = list(scores)
    fields = [
        words("Metric", (scale_of(each.metric).title for each in scores)),
        *_score_fields("Score", scores),
    ]
    if expected:
        fields += _score_fields("In training", [expected[each.metric] for each in scores])
    return Grid("Scores", fields)


def _score_fields(heading: str, scores: list[Score]) -> list[Field]:
    means, spans = [], []
    for name, mean, low, high in scores:
        scale, known = scale_of(name), not np.isnan(mean)
        means.append(Cell(scale.score(mean) if known else ABSENT))
        spans.append(Cell(f"{scale.number(low)} to {scale.number(high)}" if known else ABSENT))
    return [Field(heading, means, numeric=True), Field("95% interval", spans, numeric=True)]


def overlap_sentence(overlap: Overlap | None) -> str:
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


def swapped_classes(model: TrainedModel, scored: Scored) -> str:
    """A sentence, if some of the file's classes score as others of the model's should."""
    from scipy.optimize import linear_sum_assignment
    from scipy.stats import rankdata

    classes, members = model.schema.classes, np.eye(model.schema.n_classes)[scored.y]
    rows, count = members.sum(axis=0)[:, None], len(scored.y)
    pairs_of_rows = np.maximum(rows * (count - rows), 1)
    # [class in the file, class of the model]: how well the one's probability finds the other, as
    # an AUC above chance.
    finds = members.T @ (rankdata(scored.probabilities, axis=0) - (count + 1) / 2) / pairs_of_rows
    luck = 3 * np.sqrt((count + 1) / 12 / pairs_of_rows[:, 0])
    given, meant = linear_sum_assignment(finds + 1e-6 * np.eye(len(finds)), maximize=True)
    clear = (finds[given, meant] > np.maximum(luck, 0.1)) & (
        finds.diagonal() < finds[given, meant] / 3
    )
    if clear.sum() < 2:
        return ""
    pairs = ", ".join(
        f"{quoted(classes[one])} here is its {quoted(classes[other])}"
        for one, other in zip(given[clear][:MOST_IN_A_MATRIX], meant[clear], strict=False)
    )
    return (
        f"The classes look swapped: {pairs}. Check how this file's labels are coded. Until then "
        "the scores above say nothing."
    )


def remedy(model: TrainedModel, rows: Encoded) -> str:
    """For a model that has got worse."""
    new = [
        model.schema.columns[place].name
        for place, unseen in rows.unseen.items()
        if unseen.mean() > 0.5 and model.schema.n_values[place] >= FEWEST_CASES
        if not model.reading(model.schema.columns[place].name).get("in_doubt")
    ]
    if not new:
        return "Fit it again with these labels too."
    return (
        f"Most rows have a value of {quoted(new[0])} that it has never seen, and its score in "
        f"training was for known ones. More labels will not mend that. If that column names "
        f"subjects, {option('group', new[0])} gives the score for new ones."
    )


def verdict(
    scored: Scored, scores: tuple[Score, ...], expected: dict[str, Score], remedy: str
) -> list[str]:
    """AUC decides, since one of eleven metrics would often be worse by luck."""
    now, before = next(each for each in scores if each.metric == "auc"), expected["auc"]
    worse = [score for score in scores if is_worse(score, expected[score.metric])]
    if np.isnan(now.mean):
        return ["Rows of one class cannot tell whether it has got worse."]
    if len(np.unique(scored.groups[scored.y != np.bincount(scored.y).argmax()])) < FEWEST_CASES:
        return ["These rows cannot tell: too few of them are outside the largest class."]
    figures = f"Its AUC is {now.mean:.1%}, where training led one to expect {before.mean:.1%}."
    if now in worse:
        return [f"Yes, it has got worse. {figures} That is more than luck explains. {remedy}"]
    said = [f"There is no sign of it. {figures} That is as good as the estimate allows."]
    if before.mean - now.low > WIDE:
        said = [
            f"These rows cannot tell. {figures} That is within luck, but it may be as low as "
            f"{now.low:.1%}."
        ]
    if any(each.metric == "brier" for each in worse):
        said.append("But its probabilities are further from the truth than in training.")
    return said


def confusion_parts(model: TrainedModel, counts: Ints) -> list[str | Grid]:
    classes = [quoted(name) for name in model.schema.classes]
    if len(classes) <= MOST_IN_A_MATRIX:
        taken = [
            numbers(f"as {name}", column, count)
            for name, column in zip(classes, counts.T, strict=True)
        ]
        return [Grid("What each class was taken for", [words("Actual", classes), *taken])]
    wrong = counts * (1 - np.eye(len(counts), dtype=np.int64))
    mistaken = (
        f"{classes[row.argmax()]} ({row.max():,})" if row.any() else ABSENT for row in wrong
    )
    fields = [
        words("Actual", classes),
        numbers("Rows", counts.sum(axis=1), count),
        numbers("Right", counts.diagonal(), count),
        words("Most often mistaken for", mistaken),
    ]
    return [Grid("What each class was taken for", fields)]


def calibration_parts(model: TrainedModel, bins: list[Bin]) -> list[str | Grid]:
    is_two = model.schema.n_classes == 2
    outcome = quoted(model.schema.classes[model.positive]) if is_two else "right"
    fields = [
        words("Probability", (" to ".join(dict.fromkeys(map(share, each[:2]))) for each in bins)),
        numbers("Rows", (each.rows for each in bins), count),
        numbers("It said", (each.said for each in bins), share),
        numbers(f"Were {outcome}", (each.happened for each in bins), share),
        Field(
            "95% interval", [Cell(f"{share(b.low)} to {share(b.high)}") for b in bins], numeric=True
        ),
    ]
    said = "Its calibration is within luck: what it said agrees with what happened."
    if off := [each for each in bins if each.is_off]:
        worst = max(off, key=lambda each: abs(each.said - each.happened))
        said = (
            f"Its calibration is off: where it said {share(worst.said)}, {share(worst.happened)} "
            f"of the rows were {outcome}."
        )
    return [said, Grid("Calibration", fields)]


def shift_sentences(model: TrainedModel, found: list[Shift]) -> list[str]:
    if not found:
        return ["No column differs from the training table by more than chance explains."]
    said = [
        f"{quoted(model.schema.columns[each.place].name)}: {_change(model, each)}."
        for each in found[:MOST_SHIFTS]
    ]
    if rest := [model.schema.columns[each.place].name for each in found[MOST_SHIFTS:]]:
        said.append(f"So have {counted(len(rest), 'more column')}: {listed(rest)}.")
    return said


def _change(model: TrainedModel, shift: Shift) -> str:
    assert model.summary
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


def class_shift(model: TrainedModel, scored: Scored) -> list[str]:
    if not model.summary or model.summary.row_numbers is not None:  # chosen rows are no sample
        return []
    before = model.summary.class_shares
    now = np.bincount(scored.y, minlength=len(before)) / len(scored.y)
    most = model.positive if len(before) == 2 else int(abs(now - before).argmax())
    cases = len(np.unique(scored.groups)), model.rows / model.summary.spread.rows_per_case
    # Fewer cases widen the intervals, which allows for the number of classes.
    ends = [
        wilson(each[most], size / np.log2(len(before)))
        for each, size in zip((now, before), cases, strict=True)
    ]
    if ends[0][0] <= ends[1][1] and ends[1][0] <= ends[0][1]:
        return []
    name = quoted(model.schema.classes[most])
    return [
        f"The class {name} is {share(now[most])} of the labels, against {share(before[most])} in "
        "training."
    ]
