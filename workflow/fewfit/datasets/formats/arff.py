"""ARFF. liac-arff reads it, once each line is rewritten in the part of the format that it knows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import arff
import pandas as pd
import pyarrow as pa

from fewfit.datasets.columns.numerals import read_numerals
from fewfit.datasets.formats.text import TextFile
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Declared
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.datasets.sheets.sheet import Sheet, column_names, gather
from fewfit.errors import InputError

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
VALUE = rf"""{QUOTED}|[^\s,{{}}%'"][^\s,{{}}%]*"""
TOKEN = re.compile(rf"{VALUE}|%.*|\S")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
SPECIAL = re.compile(r"""[\s'"%{}]|,$""")
NUMERIC = ("numeric", "real", "integer")
JAVA_DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
STRPTIME = {
    **{"yyyy": "%Y", "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "m": "%M"},
    **{"ss": "%S", "s": "%S", "SSS": "%f", "a": "%p", "EEEE": "%A", "EEE": "%a", "E": "%a"},
    **{"Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z", "z": "%Z", "zzz": "%Z", "%": "%%"},
}


def is_arff(text: TextFile) -> bool:
    lines = (line.strip() for line in text)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: TextFile, notes: list[str]) -> Sheet:
    source = _Source(text)
    try:
        content = arff.load(iter(source), return_type=arff.DENSE_GEN)
        names = column_names(source.names, notes)
        limits.check_shape(text.n_lines - source.number, len(names))
        rows = ((source.number, cells) for cells in content["data"])
        columns, row_numbers = gather(rows, len(names))
    except InputError:
        raise
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"line {source.number} {_fault(error, len(source.names))}") from None
    if not len(row_numbers):
        raise InputError("it has no rows after @data.")
    for fault, numbers in source.mended.items():
        notes.append(
            f"Ignored {fault} in {counted(len(numbers), 'row')} (first: line {numbers[0]})."
        )

    sheet = Sheet(dict(zip(names, columns, strict=True)), row_numbers, notes=notes)
    for name, kind, (_, values) in zip(names, source.kinds, content["attributes"], strict=True):
        sheet.declared[name] = _declare(sheet, name, kind, values)
    return sheet


@dataclass
class _Source:
    """The file's lines as liac-arff needs them, and what that form leaves out."""

    lines: Iterable[str]
    number: int = 0  # of the line last given
    names: list[str] = field(default_factory=list)
    kinds: list[list[str]] = field(default_factory=list)  # each attribute's type, as tokens
    mended: dict[str, list[int]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        yield "@relation table"
        in_data = False
        for written in self.lines:
            self.number += 1
            line = written.strip()
            if not line or line.startswith("%"):
                continue
            if in_data:
                yield self._row(line) if SPECIAL.search(line) else line
            elif line.lower().startswith("@data") and self.names:
                in_data = True
                yield "@data"
            elif not line.lower().startswith("@relation"):
                yield self._attribute(line)
        if not in_data:
            raise InputError("it has no @data line.")

    def _attribute(self, line: str) -> str:
        found = ATTRIBUTE.fullmatch(line)
        if not found:
            raise InputError(f"line {self.number} should be `@attribute NAME TYPE` or `@data`.")
        name, kind = _unquoted(found[1]), _tokens(found[2])
        self.names.append(name)
        self.kinds.append(kind)
        limits.check_shape(0, len(self.names))
        word = re.split(r"[\[(]", kind[0].lower())[0] if kind else ""
        values = [_guarded(token) for token in kind[1:-1] if token != ","]
        if word == "{" and kind[-1] == "}" and values and not {"{", "}", "'", '"'} & {*values}:
            limits.check(len(values), limits.MAX_VALUES, f"values in {quoted(name)}")
            return f"@attribute a{len(self.names)} {{{','.join(values)}}}"
        if word not in (*NUMERIC, "string", "date"):
            raise InputError(
                f"line {self.number}: attribute {quoted(name)} has the type {quoted(found[2])}, "
                "which cannot be read. The types are numeric, {a, b}, string and date."
            )
        kind[0] = word
        return f"@attribute a{len(self.names)} string"  # liac-arff would cut an integer 1.7 to 1

    def _row(self, line: str) -> str:
        tokens = _tokens(line)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            self.mended.setdefault("the weight", []).append(self.number)
            del tokens[-4 if tokens[-4] == "," else -3 :]
        if tokens[-1] == ",":
            self.mended.setdefault("a comma at the end", []).append(self.number)
            tokens.pop()
        if tokens[:1] == ["{"] and tokens[-1] == "}":
            return self._sparse_row([token for token in tokens[1:-1] if token != ","])
        values, after_comma = [], True
        for token in tokens:
            if token != "," or after_comma:
                values.append("?" if token == "," else _guarded(token))
            after_comma = token == ","
        return ",".join(values + ["?"] * after_comma)

    def _sparse_row(self, tokens: list[str]) -> str:
        places = tokens[::2]
        if len(tokens) % 2 or not all(map(str.isdecimal, places)) or len({*places}) < len(places):
            raise InputError(f"line {self.number} should be a sparse row such as {{0 1.5, 3 a}}.")
        pairs = zip(places, map(_guarded, tokens[1::2]), strict=True)
        return "{" + ",".join(f"{place} {value}" for place, value in pairs) + "}"


def _tokens(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if not token.startswith("%")]


def _guarded(token: str) -> str:
    """liac-arff allows an apostrophe only inside quotes."""
    return token if token[0] in "'\"" or "'" not in token else arff.encode_string(token)


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in "'\"" else token


def _fault(error: Exception, width: int) -> str:
    if isinstance(error, arff.BadDataFormat):
        return f"does not have one value for each of the {width} attributes."
    if isinstance(error, arff.BadNominalValue):
        value = error.message.removeprefix("Data value ").rpartition(" not found")[0]
        return f"has the value {quoted(value)}, which its attribute does not declare."
    return "is not valid ARFF. Check its quotes, braces and backslashes."


def _declare(sheet: Sheet, name: str, kind: list[str], values: list[str | None]) -> Declared:
    """What an attribute's type declares, once its cells are seen to agree with it."""
    if kind[0] == "{":
        return tuple(dict.fromkeys(value for value in values if value))
    if kind[0] == "date":
        pattern = _unquoted(kind[1]) if len(kind) > 1 else None
        sheet.columns[name] = _dates(sheet, name, pattern)
        return "date"
    if kind[0] == "string":
        return None
    sheet.declared[name] = "numeric"
    cells = sheet.cells(name)
    strays = read_numerals(cells).strays
    if strays.any():
        raise InputError(f"attribute {quoted(name)} is numeric, but has {cells.example(strays)}.")
    return "numeric"


def _dates(sheet: Sheet, name: str, pattern: str | None) -> pa.ChunkedArray:
    def translate(part: re.Match[str]) -> str:
        if part[0].startswith("'"):
            return part[0][1:-1].replace("%", "%%")
        if part[0] not in STRPTIME:
            raise InputError(f'attribute {quoted(name)}: "{part[0]}" in a date is not supported.')
        return STRPTIME[part[0]]

    cells = sheet.cells(name)
    form = JAVA_DATE_PART.sub(translate, pattern) if pattern else "ISO8601"
    texts = cells.texts.to_pandas()
    try:
        moments = pd.to_datetime(texts, format=form, utc=True, errors="coerce")
    except (ValueError, re.error):
        raise InputError(f"attribute {quoted(name)} has a date format that is not valid.") from None
    omitted = moments.isna() & (texts == "0")  # by a sparse row
    moments = moments.dt.tz_localize(None).mask(omitted, pd.Timestamp(0, unit="s"))
    strays = cells.filled & moments.isna().to_numpy()
    if strays.any():
        raise InputError(
            f"attribute {quoted(name)} has {cells.example(strays)}, "
            f"which is not a date like {pattern or 'yyyy-MM-ddTHH:mm:ss'}."
        )
    return pa.chunked_array([pa.array(moments).take(cells.codes)])
