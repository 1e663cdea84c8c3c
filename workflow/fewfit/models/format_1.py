"""Checks for a model of format 1, which has no checksum: its parts must agree with each other.

Each reading has a `detail` for the user, which repeats most of its rule and of the schema. The
wording is spelt out here, since it is that of the stored files, whatever today's readers write.
Every check raises a ValueError.
"""

import json
import re
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from fewfit.models.model import HeldOut, Probe, TrainedModel

_PROBE_ROWS = 8
_POOLED_VALUES = 201
_MISSING = r"; [\d,]+ missing"


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Reading(_Part):
    name: str
    detail: str


class _LeftOut(_Reading):
    kind: Literal["target", "id", "group", "time", "dropped", "empty", "text"]


class _Numbers(_Reading):
    kind: Literal["numeric"]
    decimal: Literal[".", ","] | None
    unit: str
    percent: bool
    strays: list[str]

    def describes(self, values: list[str] | None) -> bool:
        told = "; decimal comma" * (self.decimal == ",") + "; % as hundredths" * self.percent
        told += f"; in {self.unit}" * bool(self.unit)
        pattern = f"[^;]+{re.escape(told)}({_MISSING})?"
        return values is None and bool(re.fullmatch(pattern, self.detail))


class _Dates(_Reading):
    kind: Literal["date"]
    order: Literal["day first", "month first"] | None
    guessed: bool
    strays: list[str]

    def describes(self, values: list[str] | None) -> bool:
        days = "[^;]+; as days since 1970" + f"; {self.order}" * bool(self.order)
        pattern = f"(times, as fractions of a day|{days})({_MISSING})?"
        return values is None and bool(re.fullmatch(pattern, self.detail))


class _Words(_Reading):
    kind: Literal["nominal"]
    as_written: bool
    missing: list[str]
    pooled: bool

    def describes(self, values: list[str] | None) -> bool:
        if values is None:
            return False
        if self.pooled:
            ends_in_pool = values[_POOLED_VALUES - 1 :] == ["(rarer values)"]
            return ends_in_pool and self.detail.endswith("count as one") and not self.as_written
        told = f"{len(values):,} value{'s' * (len(values) != 1)}: {_listed(values)}"
        spelt = re.escape(f" ({_listed(self.missing)})")
        gaps = _MISSING + spelt if self.missing else f"({_MISSING})?"
        return bool(re.fullmatch(re.escape(told) + gaps, self.detail))


class _Column(_Part):
    name: str
    values: list[str] | None


class _Schema(_Part):
    columns: list[_Column] = Field(min_length=1)
    classes: list[str] = Field(min_length=2)


class _Header(_Part):
    kind: str
    format: Literal[1]
    versions: dict[str, str]
    spec: dict[str, Any]
    layout: _Schema = Field(alias="schema")  # pydantic has a `schema` of its own
    target: str
    positive: int = Field(ge=0)
    readings: list[Annotated[_LeftOut | _Numbers | _Dates | _Words, Field(discriminator="kind")]]
    rows: int = Field(ge=2)
    fitted: dict[str, Any]
    held_out: dict[str, Any]
    probe: dict[str, Any]


def check_header(stored: dict[str, Any]) -> None:
    # A path in the spec may be no valid text. Anywhere else, that is a fault.
    header = _Header.model_validate_json(json.dumps(stored | {"spec": {}}))
    columns, classes = header.layout.columns, header.layout.classes
    _require(header.positive < len(classes), "the positive class is a class")
    for names in classes, [c.name for c in columns], [r.name for r in header.readings]:
        _require(len(set(names)) == len(names), "names differ")
    if not header.readings and header.target == "class":  # a table that came from no file
        return
    targets = [(each.name, each.detail) for each in header.readings if each.kind == "target"]
    told = f"{len(classes):,} classes: {_listed(classes)}"
    _require(targets == [(header.target, told)], "the classes are those that were read")
    features = [each for each in header.readings if not isinstance(each, _LeftOut)]
    for reading, column in zip(features, columns, strict=True):
        agree = reading.name == column.name and reading.describes(column.values)
        _require(agree, "the columns are those that were read")


def check_arrays(model: TrainedModel) -> None:
    _require(type(model.held_out) is HeldOut and type(model.probe) is Probe, "records are in place")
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
    _require(len(scores) <= model.rows * (schema.n_classes == 2), "a row has one score at most")
    _require((scores[:-1] <= scores[1:]).all(), "the scores rise")
    _require((np.abs(scores - 0.5) < 0.502).all(), "the scores are probabilities")
    _require((is_positive.view(np.uint8) <= 1).all(), "the labels are true or false")
    nominal = schema.n_values > 0
    _require(not (x[:, nominal] >= schema.n_values[nominal]).any(), "the probe's values are listed")


def _listed(texts: list[str]) -> str:
    shown = ", ".join(f'"{text[:60]}{"..." * (len(text) > 60)}"' for text in texts[:5])
    return shown if len(texts) <= 5 else f"{shown} and {len(texts) - 5:,} more"


def _require(holds: bool | np.bool_, what: str) -> None:
    if not holds:
        raise ValueError(f"it is not true that {what}")
