"""From a program's rows to a model's, and from its predictions back to a DataFrame."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fewfit.datasets.formats.frame import Record, sheet_of_frame, sheet_of_record
from fewfit.datasets.new_rows import NewRows, rows_like
from fewfit.errors import InputError
from fewfit.models.model import TrainedModel
from fewfit.models.predictions import Predictions

AS_TEXT = "given_as_text"  # in the target's reading, if a frame's labels were texts


def read_in_memory(model: TrainedModel, data: Any) -> tuple[NewRows, pd.DataFrame | Record]:
    """The rows, and `data` as a frame or as one dictionary."""
    if isinstance(data, pd.Series):  # a row of a frame
        data = pd.DataFrame([data.to_dict()], index=[data.name or 0])
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        data = pd.DataFrame(list(map(dict, data)), dtype=object)
    elif isinstance(data, Mapping) and _holds_columns(data, model):
        raise InputError("data: a dictionary is one row. For several, give a list of dictionaries.")
    if not isinstance(data, pd.DataFrame | Mapping):
        raise InputError(
            "data: should be a path, a DataFrame, a dictionary or a list of dictionaries, not "
            f"{type(data).__name__}."
        )
    if not len(data):
        raise InputError("data: it has no rows.")
    sheet = sheet_of_frame(data) if isinstance(data, pd.DataFrame) else sheet_of_record(data)
    return rows_like(sheet, model.readings, model.schema, model.takes), data


def _holds_columns(record: Record, model: TrainedModel) -> bool:
    """Only a column of tags has a list in one cell."""
    return any(
        pd.api.types.is_list_like(record.get(column.name))
        and not model.reading(column.name).get("tags")
        for column in model.schema.columns
    )


def frame_of(predictions: Predictions, model: TrainedModel, data: Any) -> pd.DataFrame:
    """With the index and the ids of `data`, as they were given."""
    ids, index, rows = predictions.ids, None, predictions.rows
    if data is not None and isinstance(rows, NewRows):
        places = {name: [*rows.sheet.columns].index(rows.names[name]) for name in ids}
        if isinstance(data, pd.DataFrame):
            ids = {name: data.iloc[:, place].array for name, place in places.items()}
            index = data.index[predictions.places]
        else:
            ids = {name: np.array([[*data.values()][place]]) for name, place in places.items()}
    return pd.DataFrame(predictions.columns(typed_classes(model), ids), index=index, copy=False)


def typed_classes(model: TrainedModel) -> np.ndarray:
    """As pandas would read them, so that they compare equal to the user's own labels."""
    classes = model.schema.classes
    if not model.reading(model.target).get(AS_TEXT):
        if set(classes) == {"True", "False"}:
            return np.array(classes) == "True"
        if all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in classes):
            return np.array(classes).astype(np.int64)
        if all(re.fullmatch(r"-?(0|[1-9][0-9]{0,7})(\.[0-9]{1,7})?", name) for name in classes):
            return np.array(classes).astype(np.float64)
    return np.array(classes, object)
