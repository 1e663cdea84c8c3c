"""Checks for a model of format 1, which has no checksum. Each raises a ValueError.

Compiled code indexes by the schema, and a prediction is named by it. So the schema must agree with
each reading's `detail`, whose wording is spelt out here since it is that of the stored files.
"""

from typing import Any

import numpy as np

from fewfit.models.model import TrainedModel

_FEATURES = ("numeric", "date", "nominal")
_POOLED_VALUES = 201
_PROBE_ROWS = 8


def check_header(header: dict[str, Any]) -> None:
    _require(header.keys().isdisjoint({"checksum", "summary"}), "it is of format 1")
    columns, classes = header["schema"]["columns"], header["schema"]["classes"]
    _require(header["positive"] in range(len(classes)), "the positive class is a class")
    if not header["readings"] and header["target"] == "class":  # a table that came from no file
        return
    [target] = (each for each in header["readings"] if each["kind"] == "target")
    _require(target["name"] == header["target"], "the target is the one that was read")
    _require(_lists(target, classes), "the classes are those that were read")
    features = [each for each in header["readings"] if each["kind"] in _FEATURES]
    for reading, column in zip(features, columns, strict=True):
        values = column["values"]
        agree = _lists(reading, values) if reading["kind"] == "nominal" else values is None
        _require(agree, "the values are those that were read")
        _require(reading["name"] == column["name"], "the columns are those that were read")


def check_arrays(model: TrainedModel) -> None:
    (scores, is_positive), (x, probabilities) = model.held_out, model.probe
    schema = model.schema
    for array, kind, shape in (
        (scores, np.float64, (np.size(scores),)),
        (is_positive, np.bool_, (np.size(scores),)),
        (x, np.float64, (_PROBE_ROWS, len(schema.columns))),
        (probabilities, np.float64, (_PROBE_ROWS, schema.n_classes)),
    ):
        fits = isinstance(array, np.ndarray) and (array.dtype, array.shape) == (kind, shape)
        _require(fits, "arrays have their type and shape")
    # Thresholds are read off these.
    _require((scores[:-1] <= scores[1:]).all(), "the scores rise")
    _require((np.abs(scores - 0.5) < 0.502).all(), "the scores are probabilities")
    nominal = schema.n_values > 0
    _require(not (x[:, nominal] >= schema.n_values[nominal]).any(), "the probe's values are listed")


def _lists(reading: dict[str, Any], values: list[str]) -> bool:
    """Whether its `detail` gives this many values, and the first few in this order."""
    if reading.get("pooled"):
        return values[_POOLED_VALUES - 1 :] == ["(rarer values)"]
    shown = ", ".join(f'"{text[:60]}{"..." * (len(text) > 60)}"' for text in values[:5])
    count, _, listed = reading["detail"].partition(": ")
    return count.startswith(f"{len(values):,} ") and listed.startswith(shown)


def _require(holds: bool | np.bool_, what: str) -> None:
    if not holds:
        raise ValueError(f"it is not true that {what}")
