"""How the mean probability moves with one column: its partial dependence (Friedman 2001)."""

from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.sheets.limits import FEWEST_SHARING
from fewfit.datasets.sheets.quoting import is_hidden
from fewfit.models.model import TrainedModel

MOST_COLUMNS, STEPS, MOST_VALUES = 6, 25, 9
MOST_TRIED = 100  # columns of a model that has no importances


class Effect(NamedTuple):
    place: int
    values: Floats  # numbers, or places among a nominal column's values
    probabilities: Floats  # [value, class]


def main_effects(model: TrainedModel) -> list[Effect]:
    """Of the most important columns but texts. Without importances, of those that move it most."""
    places = {each.name: at for at, each in enumerate(model.schema.columns) if not each.texts}
    if ranked := model.summary.importances:
        names = [each.column for each in ranked if each.clear]
        names = names or [each.column for each in ranked if each.importance > 0][:2]
        chosen = [places[name] for name in names if name in places][:MOST_COLUMNS]
        return list(filter(None, (_effect(model, place) for place in chosen)))
    every = filter(None, (_effect(model, place) for place in [*places.values()][:MOST_TRIED]))
    return sorted(every, key=lambda each: -np.ptp(each.probabilities, axis=0).max())[:MOST_COLUMNS]


def _may_be_shown(model: TrainedModel, place: int, code: int) -> bool:
    """A model that holds its rare values readable must not put them on a page either."""
    value = (model.schema.columns[place].values or ())[code]
    if not (spread := model.summary.spread):
        return model.rows >= 2 * FEWEST_SHARING * model.schema.n_values[place]
    marks, counts = spread.marks[place], spread.counts[place]
    return not is_hidden(value) and bool(
        counts[: len(marks)][marks == code].sum() >= FEWEST_SHARING
    )


def _effect(model: TrainedModel, place: int) -> Effect | None:
    predictor = model.predictor()
    rows, column = model.stand_ins(predictor.schema), model.schema.columns[place]
    values = np.unique(rows[:, place][~np.isnan(rows[:, place])])
    if column.values and len(column.values) <= MOST_VALUES:
        values = np.arange(len(column.values), dtype=np.float64)
    elif column.values:
        spread = model.summary.spread
        values = (spread.marks[place] if spread else values)[:MOST_VALUES]
    elif len(values) > STEPS / 2:
        values = np.linspace(values[0], values[-1], STEPS)
    elif len(values) < 2:
        values = np.unique(model.reading(column.name).get("range") or [])
    if column.values:
        values = values[[_may_be_shown(model, place, int(code)) for code in values]]
    if len(values) < 2:
        return None
    x = np.tile(rows, (len(values), 1))
    x[:, place] = np.repeat(values, len(rows))
    return Effect(
        place, values, predictor.probabilities(x).reshape(len(values), len(rows), -1).mean(axis=1)
    )
