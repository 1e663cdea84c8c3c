"""A fitted classifier as JSON with arrays beside it, and back.

Unpacking makes arrays, numbers, tuples, the records that `names.py` lists and the plain ones
listed here, and nothing else. A scikit-learn estimator has no such form, and is pickled.
"""

import io
import math
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np

from fewfit.classifiers.learner import FittedAlgorithm
from fewfit.classifiers.multiclass import OneSeen, OneVsOne, OneVsRest, Share
from fewfit.classifiers.names import HOME, RECORDS, TEXT_HOME, TEXT_RECORDS
from fewfit.explaining.importance import Effect, Importance
from fewfit.labelling.doubts import WrongLabels
from fewfit.labelling.estimate import WholeTable
from fewfit.labelling.strangeness import Classes, Placing
from fewfit.labelling.track_record import TrackRecord
from fewfit.metrics.intervals import Score
from fewfit.models.model import HeldOut, Probe
from fewfit.models.shift import Spread
from fewfit.models.summary import Familiar, Summary

_PLAIN_RECORDS = {
    kind.__name__: kind
    for kind in (
        *(FittedAlgorithm, OneSeen, OneVsOne, OneVsRest, Share),
        *(HeldOut, Probe, WholeTable, Summary, Familiar, Spread, Score, Importance, WrongLabels),
        *(TrackRecord, Placing, Classes),
        Effect,
    )
}
_PLACES = {name: f"{HOME}.{place}" for name, place in RECORDS.items()}
_PLACES |= {name: f"{TEXT_HOME}.{place}" for name, place in TEXT_RECORDS.items()}
_STORED_NAMES = {place: name for name, place in _PLACES.items()}


class NeedsTrust(Exception):
    """The value holds a pickle."""


def pack(value: Any, members: dict[str, bytes]) -> Any:
    """The JSON form of a value. Its arrays and pickles are added to `members`."""
    kind = type(value)
    if isinstance(value, np.ndarray | np.generic):
        file = io.BytesIO()
        np.save(file, value, allow_pickle=False)
        form = "array" if isinstance(value, np.ndarray) else "scalar"
        return {form: _add(members, "npy", file.getvalue())}
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is tuple:
        return [pack(each, members) for each in value]
    if kind is dict:  # its texts, which the schema hands to it again when it is opened
        return {"texts": None}
    if kind.__name__ == "FittedExternal":
        return {"pickle": _add(members, "pickle", pickle.dumps(value))}
    plain = kind in _PLAIN_RECORDS.values()
    name = kind.__name__ if plain else _STORED_NAMES.get(f"{kind.__module__}.{kind.__name__}")
    if name is None:
        raise TypeError(f"{kind} cannot be saved")
    names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
    return {"type": name, "fields": {each: pack(getattr(value, each), members) for each in names}}


def unpack(form: Any, read: Callable[[str], bytes], trust: bool) -> Any:
    if isinstance(form, list):
        return tuple(unpack(each, read, trust) for each in form)
    if not isinstance(form, dict):
        return form
    if "texts" in form:
        return {}
    if "array" in form:
        return _array(read(form["array"]))
    if "scalar" in form:
        return _array(read(form["scalar"]))[()]
    if "pickle" in form:
        if not trust:
            raise NeedsTrust
        return pickle.loads(read(form["pickle"]))
    values = {name: unpack(each, read, trust) for name, each in form["fields"].items()}
    return _record_type(form["type"])(**values)


def _add(members: dict[str, bytes], suffix: str, content: bytes) -> str:
    name = f"{len(members)}.{suffix}"
    members[name] = content
    return name


def _array(content: bytes) -> np.ndarray:
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, _, kind = np.lib.format.read_array_header_1_0(file)
    # numpy makes room before it reads, so a false shape would pass for a lack of memory.
    if math.prod(shape) * kind.itemsize != len(content) - file.tell():
        raise ValueError("an array is not as long as it says")
    return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)


def _record_type(name: str) -> Any:
    return _PLAIN_RECORDS.get(name) or resolve_name(_PLACES[name])
