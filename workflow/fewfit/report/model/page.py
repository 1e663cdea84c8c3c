"""The page of `fewfit explain`: how good a model is, and what it leans on."""

from pathlib import Path
from typing import Any

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.columns.ranges import shown_in
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.files import write_text
from fewfit.models.calibration import calibration
from fewfit.models.effects import Effect, main_effects
from fewfit.models.model import TrainedModel
from fewfit.models.thresholds import trade_off
from fewfit.remedies import worded
from fewfit.report.drawing import COLOURS, PERCENT, Axis, Line, drawing, percent, ticks
from fewfit.report.importance import NOT_A_CAUSE, importance_view
from fewfit.report.model import grids
from fewfit.report.model.doubts import wrong_label_sentences
from fewfit.report.model.standing import NO_SCORE, OLDER, how_good, leading_metric
from fewfit.report.page.templates import asset, templates
from fewfit.report.text_table import Grid, numbers, words
from fewfit.report.wording import MEANINGS, VOID, count, method_of, share

RECALLS = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)


def write_model_page(model: TrainedModel, title: str, path: Path) -> list[str]:
    """Give a sentence on each part that this model cannot show."""
    scores, summary, held_out = model.training_scores, model.summary, model.held_out_rows
    ranked = [each._asdict() for each in summary.importances]
    confusion = summary.confusion
    why = "the model had too few rows to hold any out." if summary.spread else OLDER
    lacking = {"how good it is": summary.scores, "which columns matter": ranked}
    skipped = [f"Skipped {part}: {why}" for part, there in lacking.items() if not there]
    if voiding := [worded(each, "flags") for each in model.summary.warnings]:
        held_out, confusion, ranked = None, None, []
    columns = importance_view(ranked, len(model.schema.columns)) if ranked else None
    is_a_guess = model.distrust and not (summary.familiar and not voiding)
    effects = [] if is_a_guess else main_effects(model)
    page = templates().get_template("model.html.jinja")
    text = page.render(
        title=title,
        style=asset("page.css"),
        said=_answer(model, columns.sentences if columns else []),
        warnings=[*voiding, *skipped],
        was_chosen=summary.row_numbers is not None,
        scores=scores and grids.scores_grid(scores.values(), {}),
        confusion=None if confusion is None else grids.confusion_parts(model, confusion)[0],
        calibration=held_out
        and grids.calibration_parts(model, calibration(held_out, model.positive)),
        columns=columns,
        texts=listed([model.schema.columns[place].name for place in model.schema.texts]),
        effects=[_drawn(model, effect, effects) for effect in effects],
        doubtful=not (any(each.clear for each in summary.importances)),
        trade=None if voiding else _trade(model),
        by_class=None if confusion is None or len(confusion) == 2 else _by_class(model, confusion),
        positive=quoted(model.schema.classes[model.positive]),
    )
    write_text(path, text)
    return skipped


def model_parts(model: TrainedModel) -> dict[str, list[str]]:
    """The start of its page."""
    ranked = (
        [] if model.summary.warnings else [each._asdict() for each in model.summary.importances]
    )
    columns = importance_view(ranked, len(model.schema.columns)).sentences if ranked else []
    warnings = {"Warning": [*model.summary.warnings]} if model.summary.warnings else {}
    return warnings | _answer(model, columns)


def _answer(model: TrainedModel, columns: list[str]) -> dict[str, list[str]]:
    classes = model.schema.classes
    said = {
        "What it is": [
            f"It predicts {quoted(model.target)} ({listed(classes)}) from "
            f"{counted(len(model.schema.columns), 'column')}, and learnt from "
            f"{counted(model.rows, 'row')}.",
            method_of(model.spec),
        ]
    }
    if good := how_good(model):
        meanings = (MEANINGS[name] for name in dict.fromkeys([leading_metric(model), "auc"]))
        explained = f"{' '.join(meanings)} Guessing has an AUC of 50%."
        explained += " The tables below are for the first kind of rows." * (len(good) > 1)
        said["How good it is"] = good + [explained] * (good[0] not in (VOID, NO_SCORE))
        said["How good it is"] += wrong_label_sentences(model)
    return said | ({"What it leans on": [*columns, NOT_A_CAUSE]} if columns else {})


def _drawn(model: TrainedModel, effect: Effect, every: list[Effect]) -> dict[str, Any]:
    """All the effects share one scale, so that a small one looks small."""
    column, classes = model.schema.columns[effect.place], _shown_classes(model, effect)
    top = max(each.probabilities[:, _shown_classes(model, each)].max() for each in every)
    heights, names = ticks(0, top, 5), [quoted(model.schema.classes[each]) for each in classes]
    curves: Floats = effect.probabilities[:, classes].T
    drawn: dict[str, Any] = {"name": column.name, "key": list(zip(names, COLOURS, strict=False))}
    if column.values:
        order = np.argsort(-curves[0], kind="stable")
        cells = [
            [(share(p), round(100 * p / heights[-1], 1)) for p in row] for row in curves.T[order]
        ]
        values = [column.values[int(code)] for code in effect.values[order]]
        return drawn | {"bars": list(zip(values, cells, strict=True))}
    reading = model.reading(column.name)
    most = 5 if max(len(shown_in(reading)(value)) for value in effect.values[[0, -1]]) < 7 else 3
    across = Axis("", ticks(effect.values[0], effect.values[-1], most), shown_in(reading))
    lines = [Line(effect.values.tolist(), curve.tolist()) for curve in curves]
    return drawn | {
        "chart": drawing(across, Axis("Probability (%)", heights, percent), lines, {}, (380, 220))
    }


def _shown_classes(model: TrainedModel, effect: Effect) -> list[int]:
    if model.schema.n_classes == 2:
        return [model.positive]
    return np.argsort(-np.ptp(effect.probabilities, axis=0), kind="stable")[: len(COLOURS)].tolist()


def _trade(model: TrainedModel) -> dict[str, Any] | None:
    found = trade_off(model)
    if found is None:
        return None
    thresholds, flagged, recall, precision = found
    steps = np.unique(np.searchsorted(recall, np.linspace(0.02, 1, 99) - 1e-9))
    lines = [Line(recall[steps].tolist(), precision[steps].tolist())]
    axes = (Axis(f"{name} (%)", PERCENT, percent) for name in ("Recall", "Precision"))
    rows = np.unique(np.searchsorted(recall, RECALLS))
    fields = [
        words("Threshold", (f"{np.floor(1e4 * each) / 1e4:g}" for each in thresholds[rows])),
        numbers("Rows flagged", flagged[rows], share),
        numbers("Recall", recall[rows], share),
        numbers("Precision", precision[rows], share),
    ]
    chart = drawing(next(axes), next(axes), lines, {"guessing": float(precision[-1])}, (380, 280))
    return {"chart": chart, "grid": Grid("Some thresholds", fields)}


def _by_class(model: TrainedModel, counts: np.ndarray) -> Grid:
    with np.errstate(invalid="ignore"):
        recall, precision = (counts.diagonal() / counts.sum(axis=axis) for axis in (1, 0))
    fields = [
        words("Class", model.schema.classes),
        numbers("Rows", counts.sum(axis=1), count),
        numbers("Recall", recall, share),
        numbers("Precision", precision, share),
    ]
    return Grid("Recall and precision of each class", fields)
