"""The page of `fewfit explain`: how good a model is, and what it leans on."""

from pathlib import Path

import numpy as np

from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.files import write_text
from fewfit.models.calibration import calibration
from fewfit.models.model import TrainedModel
from fewfit.remedies import worded
from fewfit.report.blocks import Aside, Glance, Piece, Section
from fewfit.report.headline import headline_figures
from fewfit.report.importance import NOT_A_CAUSE, Columns
from fewfit.report.model import grids, mistakes
from fewfit.report.model.doubts import wrong_label_sentences
from fewfit.report.model.standing import OLDER, how_good
from fewfit.report.page.templates import plain_page
from fewfit.report.routes import trade_section
from fewfit.report.wording import MEANINGS, method_of, new_and_known

HARD = (
    "The labelled rows were chosen for being hard, so a column may matter more on the whole table."
)


def write_model_page(model: TrainedModel, title: str, path: Path) -> list[str]:
    """Give a sentence on each part that this model cannot show."""
    columns, skipped = _columns(model), _skipped(model)
    chosen = [Aside(HARD)] * (model.summary.row_numbers is not None)
    sections = [
        columns.section("columns", chosen) if columns else None,
        mistakes.confusion_section(model),
        mistakes.thresholds_section(model),
        trade_section(model.reliability),
        _scores(model),
        _calibration(model),
        Section("What it is", [*_what_it_is(model), *skipped], id="about"),
    ]
    name = f"model {title}"
    write_text(path, plain_page(f"the {name}", f"The {name}", _glance(model, columns), sections))
    return skipped


def model_parts(model: TrainedModel) -> dict[str, list[str]]:
    """Its page in short."""
    columns = _columns(model)
    said = {
        "Warning": [*model.summary.warnings],
        "What it is": _what_it_is(model),
        "How good it is": _how_good(model),
        "What it leans on": [f"{columns.finding}.", *columns.directions, NOT_A_CAUSE]
        if columns
        else [],
    }
    return {heading: sentences for heading, sentences in said.items() if sentences}


def _columns(model: TrainedModel) -> Columns | None:
    summary, schema = model.summary, model.schema
    if summary.warnings or not summary.importances:
        return None
    return Columns(summary.importances, summary.effects or (), schema.classes, len(schema.columns))


def _skipped(model: TrainedModel) -> list[str]:
    summary = model.summary
    why = "the model had too few rows to hold any out." if model.rows else "that takes labels."
    lacking = {"how good it is": summary.scores, "which columns matter": summary.importances}
    said = [
        f"Skipped {part}: {why if summary.spread else OLDER}"
        for part, there in lacking.items()
        if not there
    ]
    if summary.effects is None and any(each.clear for each in summary.importances):
        said.append(f"Skipped which way the columns point: {OLDER}")
    return said


def _glance(model: TrainedModel, columns: Columns | None) -> Glance:
    summary, scores, target = model.summary, model.training_scores, quoted(model.target)
    if summary.warnings:
        warnings = [worded(each, "flags") for each in summary.warnings]
        return Glance("Do not rely on this model yet", "bad", how_good(model), warnings=warnings)
    if not scores:
        return Glance("There is no score yet", "bad", how_good(model))
    guessing, amounts = {"auc": 0.5}, mistakes.confusion_of(model)
    if amounts is not None:
        guessing["accuracy"] = float(np.max(amounts.sum(axis=1)) / amounts.sum())
    figures = headline_figures(scores, model.schema.classes, model.positive, "auc", guessing)
    said = []
    if familiar := summary.familiar:
        new, _ = new_and_known(familiar.columns, familiar.words)
        said.append(f"That and the figures are for rows {new}. {how_good(model)[-1]}")
    found = Glance("", "bad", said, figures, mistakes.found_section(model))
    if model.distrust:
        return found._replace(verdict=f"Its predictions of {target} cannot be told from guessing")
    verdict = f"It predicts {target} clearly better than guessing"
    if scores["accuracy"].low <= guessing.get("accuracy", 0):
        verdict = f"It ranks rows by {target} clearly better than guessing"
        said.append("It is not clearly right more often than always saying the commonest class.")
    if columns:
        is_two = model.schema.n_classes == 2
        said += columns.directions[:1] * is_two or [f"{columns.finding}."]
    return found._replace(verdict=verdict, tone="plain")


def _what_it_is(model: TrainedModel) -> list[str]:
    learnt = counted(model.rows, "row") if model.rows else "no labelled row"
    return [
        f"It predicts {quoted(model.target)} ({listed(model.schema.classes)}) from "
        f"{counted(len(model.schema.columns), 'column')}, and learnt from {learnt}.",
        method_of(model.spec),
    ]


def _how_good(model: TrainedModel) -> list[str]:
    good, scores = how_good(model), model.training_scores
    if not scores:
        return good
    meanings = [MEANINGS["accuracy"]] * (model.schema.n_classes > 2) + [MEANINGS["auc"]]
    explained = f"{' '.join(meanings)} Guessing has an AUC of 50%."
    if scores["auc"].mean > 0.995 and scores["accuracy"].mean < 1:
        explained += " AUC is about the order of the rows alone, so it can be high beside mistakes."
    explained += " The tables are for the first kind of rows." * (len(good) > 1)
    return [*good, explained, *wrong_label_sentences(model)]


def _scores(model: TrainedModel) -> Section | None:
    if not (scores := model.training_scores):
        return None
    how = (
        "By cross-validation, on training rows that were held out from the model that scored them."
    )
    if model.summary.row_numbers is not None:
        how = "Estimated for the whole table, allowing for how the labelled rows were chosen."
    elif any(each["kind"] == "time" for each in model.readings):
        how = "Tested forward in time: later rows were scored by models of the rows before them."
    how += " To check it on new labels, use fewfit evaluate."
    first, *rest = _how_good(model)
    heading, _, more = first.partition(". ")
    pieces: list[Piece] = [more, *rest, Aside(how), grids.scores_grid(scores.values(), {})]
    return Section(heading.rstrip("."), pieces, "Every score", "scores")


def _calibration(model: TrainedModel) -> Section | None:
    if model.summary.warnings or not (held_out := model.held_out_rows):
        return None
    said, grid = grids.calibration_parts(model, calibration(held_out, model.positive))
    return Section(str(said).rstrip("."), [grid], "Can its probabilities be believed?")
