"""From dictionaries to the rows of a table whose schema grows as they come."""

import math
import warnings
import zlib
from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from fewfit.arrays import Floats
from fewfit.datasets.sheets.limits import MAX_CLASSES
from fewfit.errors import InputError
from fewfit.schema import Column, Schema

MOST_COLUMNS = 2_000
MOST_VALUES = 1_024  # of a nominal column; later ones share their codes, so memory is bounded
SUSPICIOUS = 20  # different values of a nominal column that are all numbers in quotes


class Vocabulary:
    def __init__(self, classes: Iterable[Hashable], nominal: Iterable[Hashable]) -> None:
        self.classes: dict[Hashable, int] = {}
        self._declared = frozenset(nominal)
        self._places: dict[Hashable, int] = {}
        self._codes: list[dict[Any, int] | None] = []  # None for a numeric column
        for label in classes:
            self.classes.setdefault(self.checked_label(label), len(self.classes))
        self.schema = self._schema()

    def encode(self, row: Any) -> tuple[Floats, dict[Hashable, Any]]:
        """The row, with gaps for what is new; and those new cells. This changes nothing."""
        if not isinstance(row, Mapping):
            raise InputError(f"a row should be a dictionary, not a {type(row).__name__}.")
        cells, new = [math.nan] * len(self._codes), {}
        for name, value in row.items():
            place = self._places.get(name)
            codes = None if place is None else self._codes[place]
            if place is not None:  # the usual cells take these two short ways
                if type(value) is float and codes is None and not math.isinf(value):
                    cells[place] = value
                    continue
                if type(value) is str and codes is not None and value in codes:
                    cells[place] = codes[value]
                    continue
            if (cell := self._checked(name, value)) is None:
                continue
            if place is not None and codes is None:
                cells[place] = cell
            elif place is not None and codes and (cell in codes or len(codes) == MOST_VALUES):
                cells[place] = codes.get(cell, zlib.crc32(ascii(cell).encode()) % MOST_VALUES)
            else:
                new[name] = cell
        return np.array([cells], dtype=np.float64), new

    def checked_label(self, label: Any) -> Any:
        if type(label) in (str, int, bool) and label in self.classes:
            return label
        if _is_missing(label):
            raise InputError(f"the label is missing ({label!r}). Learn only from labelled rows.")
        if not isinstance(label, str | Real | np.bool_):
            raise InputError(f"a label should be a string or a number, not {_shown(label)}.")
        if label not in self.classes and len(self.classes) == MAX_CLASSES:
            raise InputError(f"{_shown(label)} would pass the limit of {MAX_CLASSES:,} classes.")
        return label

    def admit(self, new: dict[Hashable, Any], label: Hashable) -> None:
        """Make room for the new cells of a row and for its label, or raise and change nothing."""
        if len(self._places) + len(new.keys() - self._places.keys()) > MOST_COLUMNS:
            raise InputError(f"this row would pass the limit of {MOST_COLUMNS:,} columns.")
        for name in new.keys() & self._places.keys() - self._declared:
            _warn_of_numerals(name, [*(self._codes[self._places[name]] or ()), new[name]])
        for name in sorted(new, key=repr):  # whatever the order of the row's keys
            if name not in self._places:
                self._places[name] = len(self._codes)
                is_nominal = isinstance(new[name], str) or name in self._declared
                self._codes.append({} if is_nominal else None)
            if (codes := self._codes[self._places[name]]) is not None:
                codes[new[name]] = len(codes)
        # As in river, one truth value tells that the other is the second class.
        both = isinstance(label, bool | np.bool_) and not self.classes
        for each in (False, True) if both else (label,):
            self.classes.setdefault(each, len(self.classes))
        self.schema = self._schema()

    def _schema(self) -> Schema:
        columns = (
            Column(str(name), None if codes is None else tuple(map(str, codes)))
            for name, codes in zip(self._places, self._codes, strict=True)
        )
        # Learners expect two classes at least, so a place is kept for the second.
        classes = [*map(str, self.classes), *[""] * (2 - len(self.classes))]
        return Schema(tuple(columns), tuple(classes))

    def _checked(self, name: Hashable, value: Any) -> Any:
        """A string, a number, or None for a gap."""
        if _is_missing(value):
            return None
        place = self._places.get(name)
        held_numbers = place is not None and self._codes[place] is None
        if isinstance(value, str):
            if held_numbers:
                raise InputError(
                    f"column {name!r} has held numbers, and now holds {_shown(value)}. Give a "
                    "number, or None for a missing one."
                )
            return str(value)
        if not isinstance(value, Real | Decimal | np.bool_) or isinstance(value, np.timedelta64):
            raise InputError(
                f"column {name!r} should hold a number, a string or None, not {_shown(value)}."
            )
        if not math.isfinite(Decimal(value) if isinstance(value, int) else value):
            raise InputError(f"column {name!r} holds a number that is infinite, or too large.")
        if name in self._declared:
            if isinstance(value, int | np.integer):  # a long code would lose digits as a float
                return int(value)
            return int(float(value)) if float(value).is_integer() else float(value)
        if place is not None and not held_numbers:
            raise InputError(
                f"column {name!r} has held strings, and now holds the number {value}. If both "
                f"are categories, start the model with nominal=[{name!r}]."
            )
        return float(value)


def _is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, Real | Decimal):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")  # those are pandas's


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def _warn_of_numerals(name: Hashable, values: list[str]) -> None:
    if len(values) == SUSPICIOUS:
        try:
            np.array(values, dtype=np.float64)
        except ValueError:
            return
        warnings.warn(
            f"column {name!r} holds numbers as strings, such as {values[0]!r}, so each is a "
            f"category. Convert them with float(), or start the model with nominal=[{name!r}].",
            stacklevel=4,
        )
