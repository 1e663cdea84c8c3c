"""Each row's reasons: the columns that pushed it most towards a class, in the file's own words."""

from dataclasses import replace
from functools import partial

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import LONGEST, quoted
from fewfit.errors import InputError
from fewfit.explaining.shapley import Shapley, log_odds
from fewfit.explaining.words import telling_words
from fewfit.models.model import Predictor, TrainedModel
from fewfit.progress import progress_bar
from fewfit.remedies import option

MOST_COLUMNS = 2_000
LEAST_PUSH = 1e-4  # in log-odds: anything less is rounding


def reasons_for(
    model: TrainedModel, rows: NewRows, chosen: Ints, classes: Ints, count: int
) -> list[list[str]]:
    """For each chosen row, up to `count` reasons for its entry of `classes`."""
    if len(model.schema.columns) > MOST_COLUMNS:
        raise InputError(
            f"{option('reasons')} takes up to {MOST_COLUMNS:,} columns, which is the limit."
        )
    predictor, reasons = model.predictor(rows), []
    stand_ins = model.stand_ins(predictor.schema)
    shapley = Shapley(predictor.probabilities, stand_ins, predictor.short_way())
    step = shapley.rows_at_once
    with progress_bar(total=len(chosen), desc="Reasons") as bar:
        for start in range(0, len(chosen), step):
            some, wanted = chosen[start : start + step], classes[start : start + step]
            pushes = shapley.values(predictor.x[some], wanted, leading=count)
            places = np.argsort(-pushes, axis=1, kind="stable")[:, :count]
            places[np.take_along_axis(pushes, places, axis=1) < LEAST_PUSH] = -1
            said = np.full(places.shape, "", dtype=object)
            for place in np.unique(places[places >= 0]):
                at = np.nonzero(places == place)
                said[at] = _worded(predictor, rows, place, some[at[0]], wanted[at[0]])
            reasons += said.tolist()
            bar.update(len(some))
    return reasons


def _worded(
    predictor: Predictor, rows: NewRows, place: int, some: Ints, classes: Ints
) -> list[str]:
    name, is_gap = predictor.schema.columns[place].name, np.isnan(predictor.x[some, place])
    if texts := predictor.schema.texts.get(place):
        judge = partial(_with_other_texts, predictor, place, predictor.x[some], classes)
        found = telling_words(texts.cells(predictor.x[some, place]), judge)
        values = [": " + ", ".join(map(quoted, own)) if own else " as a whole" for own in found]
        return [
            name + (" is empty" if gap else value)
            for gap, value in zip(is_gap, values, strict=True)
        ]
    cells = rows.cells_of(name)
    written = cells.texts.take(cells.codes[some]).to_pylist()
    return [_valued(name, _short(cell), gap) for cell, gap in zip(written, is_gap, strict=True)]


def _valued(name: str, cell: str, is_gap: bool) -> str:
    if not cell:
        return f"{name} is empty"
    return f"{name} = {cell}" + " (taken as missing)" * bool(is_gap)


def _short(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}..."


def _with_other_texts(
    predictor: Predictor, place: int, x: Floats, classes: Ints, rows: Ints, texts: list[str]
) -> Floats:
    places: dict[str, int] = {}
    x, columns = x[rows], list(predictor.schema.columns)
    x[:, place] = [places.setdefault(text, len(places)) for text in texts]
    columns[place] = replace(columns[place], texts=predictor.schema.texts[place].like(places))
    other = replace(predictor, schema=replace(predictor.schema, columns=tuple(columns)))
    return log_odds(other.probabilities(x), classes[rows])
