"""From a file's sheet to its typed table, under the user's options."""

from dataclasses import replace

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.classes import positive_class, used_classes
from fewfit.datasets.columns import roles
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.codes import are_lists
from fewfit.datasets.columns.cycles import CYCLES, cycle_features, cycle_name
from fewfit.datasets.columns.identifiers import names_rows
from fewfit.datasets.columns.infer import (
    Feature,
    id_column,
    infer_column,
    left_out,
    nominal_column,
    numeric_column,
)
from fewfit.datasets.columns.missing import without_missing
from fewfit.datasets.columns.nominals import note_merged
from fewfit.datasets.columns.notation import Notation
from fewfit.datasets.columns.personal import personal_content
from fewfit.datasets.columns.ranges import note_tiny
from fewfit.datasets.columns.text import holds_prose, tag_separator, text_column
from fewfit.datasets.sheets.cells import Cells
from fewfit.datasets.sheets.quoting import abridged, listed, quoted
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.remedies import option
from fewfit.schema import Column, Schema
from fewfit.specs import DatasetSpec

# A column has one option, except that these say how to read a target, a group or a time.
COMPATIBLE = {("target", "nominal"), ("group", "nominal"), ("time", "numeric"), ("group", "time")}
COMPATIBLE.add(("group", "text"))  # equal texts stay together, and are still learnt from
DATE_RULE = ("order", "year_first", "first_year", "clock", "strays")  # to read new dates alike
ROLE_DETAILS = {
    "drop": ("dropped", "left out, as asked"),
    "citation": ("dropped", "left out: it only cites the record"),
    "group": ("group", "not a feature: rows that share a value stay on one side of a split"),
    "time": ("time", "not a feature: training rows come before test rows"),
}


def typed_table(
    sheet: Sheet,
    spec: DatasetSpec,
    usual: dict[str, str] | None = None,
    unlabelled_too: bool = False,
) -> Table:
    """`usual` gives each column's kind, "numeric" or "nominal", for a catalogue entry.

    With `unlabelled_too`, a row without a label stays with -1, and no class is needed.
    """
    spec, unwanted = _without_cycles(sheet, spec)
    spec = _with_exact_names(sheet, spec)
    assert spec.target is not None
    options = sheet.roles | (usual or {}) | _options(spec) | dict.fromkeys(spec.text, "text")
    notes = list(sheet.notes)
    sheet = without_missing(sheet, spec.missing, notes)
    notation = Notation(sheet)

    is_nominal = spec.target in spec.nominal
    target = sheet.cells(spec.target)
    labels = roles.read_labels(target, is_nominal, is_known=usual is not None)
    if not unlabelled_too:
        roles.note_unlabelled(target, labels, notes)
        note_merged(target, labels, notes)
        _check_labelled(target.name, labels.codes, labels.missing)
        sheet = sheet.keep(labels.codes >= 0)
    time = None
    if spec.time:
        sheet, time = _timed(sheet, spec.time, notation, notes)
    y = labels.codes[np.isin(target.row_numbers, sheet.row_numbers)]
    classes, positive = tuple(labels.values.to_pylist()), 0
    if not unlabelled_too:
        y, classes = used_classes(y, classes, notes)
        wanted = spec.positive and roles.class_named(spec.positive, classes)
        positive = positive_class(y, classes, wanted)
    groups = roles.read_groups(sheet.cells(spec.group), notes) if spec.group else None

    column_notes: list[str] = []
    features = [
        target_feature(cells.name, classes)
        if cells.name == spec.target
        else _feature(sheet, cells, options.get(cells.name), notation, column_notes)
        for cells in sheet
    ]
    if time and spec.time not in (spec.group, *spec.drop):
        place = [*sheet.columns].index(str(spec.time))
        rule = {key: time.reading[key] for key in DATE_RULE if key in time.reading}
        features[place] = Feature(features[place].reading | rule, clock=time.clock)
    if usual is None:
        features += _cycles(features, {*sheet.columns, *unwanted})
    used = [feature for feature in features if feature.x is not None]
    if not used:
        causes = [*sheet.notes[:2], *column_notes[:3]]  # a wrong encoding hides a text's words
        raise InputError(" ".join(["no column is left to learn from.", *causes]))
    x = np.empty((len(y), len(used)))
    for place, feature in enumerate(used):
        x[:, place] = feature.x
    columns = (Column(each.reading["name"], each.values, each.texts) for each in used)
    schema = Schema(tuple(columns), classes)
    shared = {"also_missing": list(spec.missing)} if spec.missing else {}
    readings: list[Reading] = [feature.reading | shared for feature in features]
    for reading in readings if sheet.subheaders else ():
        reading["subheaders"] = [row.get(reading["name"], "") for row in sheet.subheaders]
    if spec.group in spec.text:  # its kind does not show that
        readings[[*sheet.columns].index(spec.group)]["groups"] = True
    notes += abridged(column_notes)
    note_tiny(readings, notes)
    times = time.x if time else None
    return Table(
        x, y, schema, spec.target, positive, groups, times, notes, readings, sheet.row_numbers
    )


def target_feature(name: str, classes: tuple[str, ...]) -> Feature:
    return left_out(name, "target", f"{len(classes):,} classes: {listed(classes)}")


def _feature(
    sheet: Sheet, cells: Cells, given: str | None, notation: Notation, notes: list[str]
) -> Feature:
    name = cells.name
    if given in ROLE_DETAILS:
        feature = left_out(name, *ROLE_DETAILS[given])
        if given == "drop":
            feature.reading["names_rows"] = names_rows(cells)
        return feature
    if given == "text":
        return text_column(sheet, name, "," if are_lists(cells) else tag_separator(cells))
    if given == "numeric":
        return numeric_column(cells, notation, notes)
    if given == "nominal":
        return nominal_column(cells, notes)
    if content := personal_content(cells, sheet.columns):
        return id_column(
            cells, int(cells.filled.sum()), cells.rows_with(cells.filled), notes, content
        )
    said: list[str] = []
    feature = infer_column(cells, notation, said)
    if feature.reading["kind"] in ("nominal", "id", "text"):
        if separator := "," if feature.reading.get("lists") else tag_separator(cells):
            notes.append(_on_tags(cells, feature.reading))
            return text_column(sheet, name, separator)
        if holds_prose(cells):
            feature, said = text_column(sheet, name), []
            feature.reading["prose"] = True
    notes += said
    return feature


def _on_tags(cells: Cells, reading: Reading) -> str:
    return reading.get("guesses", {}).get("lists") or (
        f"Column {quoted(cells.name)} lists tags, and each tag is learnt as a word. To use each "
        f"cell as one value, add {option('nominal', cells.name)}."
    )


def _timed(sheet: Sheet, name: str, notation: Notation, notes: list[str]) -> tuple[Sheet, Feature]:
    """The rows that have a time, and their times."""
    time = roles.read_times(sheet.cells(name), notation, notes)
    assert time.x is not None
    kept = ~np.isnan(time.x)
    clock = None if time.clock is None else time.clock[kept]
    return sheet.keep(kept), replace(time, x=time.x[kept], clock=clock)


def _cycles(features: list[Feature], taken: set[str]) -> list[Feature]:
    return [
        cycle
        for each in features
        if each.clock is not None
        for cycle in cycle_features(each.reading["name"], each.clock, is_time=each.x is None)
        if cycle.reading["name"] not in taken
    ]


def _without_cycles(sheet: Sheet, spec: DatasetSpec) -> tuple[DatasetSpec, set[str]]:
    """`drop` may name a date's weekday or hour, which the file has no column for."""
    cycles = {cycle_name(name, cycle) for name in sheet.columns for cycle in CYCLES}
    unwanted = cycles.intersection(spec.drop) - sheet.columns.keys()
    return replace(spec, drop=[name for name in spec.drop if name not in unwanted]), unwanted


def _check_labelled(name: str, codes: Ints, missing: list[str]) -> None:
    if missing and codes.max() < 1:
        raise InputError(
            f"the target {quoted(name)} has fewer than two classes. "
            f"If {listed(missing)} is a class, add {option('nominal', name)}."
        )


def _with_exact_names(sheet: Sheet, spec: DatasetSpec) -> DatasetSpec:
    if spec.target is None:
        raise InputError(f"no target is given. The columns are {listed([*sheet.columns], 8)}.")
    return replace(
        spec,
        target=sheet.find(spec.target),
        group=spec.group and sheet.find(spec.group),
        time=spec.time and sheet.find(spec.time),
        drop=[sheet.find(name) for name in spec.drop],
        nominal=[sheet.find(name) for name in spec.nominal],
        numeric=[sheet.find(name) for name in spec.numeric],
        text=[sheet.find(name) for name in spec.text],
    )


def _options(spec: DatasetSpec) -> dict[str, str]:
    """The option that applies to each column that the user named."""
    named: dict[str, list[str] | list[str | None]] = {
        "target": [spec.target],
        "group": [spec.group],
        "time": [spec.time],
        "drop": spec.drop,
        "nominal": spec.nominal,
        "numeric": spec.numeric,
        "text": spec.text,
    }
    options: dict[str, str] = {}
    for key, names in named.items():
        for name in filter(None, names):
            first = options.setdefault(name, key)
            left_out_twice = first in ROLE_DETAILS and key == "drop"
            if first != key and (first, key) not in COMPATIBLE and not left_out_twice:
                raise InputError(
                    f"{option(first, name)} and {option(key, name)} cannot both hold for one "
                    "column. Remove one of them."
                )
    return options
