"""The columns that are not features: the target, the groups and the time."""

import numpy as np
import pyarrow as pa

from fewfit.arrays import Bools, Floats, Ints
from fewfit.datasets.columns.choices import Reading
from fewfit.datasets.columns.codes import twins
from fewfit.datasets.columns.dates import read_dates
from fewfit.datasets.columns.identifiers import texts_are_ids
from fewfit.datasets.columns.infer import Feature, is_taken_as_written, numeric_column
from fewfit.datasets.columns.nominals import Nominal, places_in, read_nominal, value_keys
from fewfit.datasets.columns.notation import Notation
from fewfit.datasets.columns.targets import check_classes
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.cells import Cells, tidy
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.errors import InputError
from fewfit.remedies import option


def read_labels(cells: Cells, is_nominal: bool, is_known: bool = False) -> Nominal:
    """`is_nominal`: the user said that the target is nominal, so its values are the classes.

    `is_known`: they are those of a built-in data set.
    """
    exact = is_nominal and bool(twins(cells).any())
    labels = read_nominal(cells, is_nominal and is_taken_as_written(cells), exact)
    if not (is_nominal or is_known or isinstance(cells.declared, tuple)):
        check_classes(cells.name, labels, cells.row_numbers)
        _check_repeats(cells.name, labels)
    what = f"classes in {quoted(cells.name)}"
    limits.check(len(labels.values), limits.MAX_CLASSES, what, "Merge the rarer ones.")
    return labels


def _check_repeats(name: str, labels: Nominal) -> None:
    distinct, rows = len(labels.values), int((labels.codes >= 0).sum())
    if texts_are_ids("", distinct, rows):
        raise InputError(
            f"the target {quoted(name)} has {distinct:,} different values in {rows:,} rows, so it "
            f"does not look like classes. Is it the right column? If so, add "
            f"{option('nominal', name)}."
        )


def note_unlabelled(cells: Cells, labels: Nominal, notes: list[str]) -> None:
    unlabelled = labels.codes < 0
    if unlabelled.any():
        note = f"Left out {_rows(cells, unlabelled)} with no label in {quoted(cells.name)}."
        if spelt := [text for text in labels.missing if text != "?"]:
            note += f" If {listed(spelt)} is a class, add {option('nominal', cells.name)}."
        notes.append(note)


def class_named(wanted: str, classes: tuple[str, ...]) -> str:
    """The class that the user means, in the file's spelling if only that differs."""
    if wanted in classes:
        return wanted
    keys = value_keys(tidy(pa.array([wanted, *classes])), as_written=False)
    alike = np.flatnonzero(places_in(keys[1:], keys[:1]) == 0)
    return classes[alike[0]] if len(alike) == 1 else wanted


def read_groups(cells: Cells, notes: list[str]) -> Ints:
    groups = read_nominal(cells).codes
    alone = groups < 0
    if alone.all() or (groups == groups[0]).all():
        raise InputError(f"the group column {quoted(cells.name)} has fewer than two values.")
    if alone.any():
        notes.append(
            f"Column {quoted(cells.name)} gives no group for {_rows(cells, alone)}. "
            "Each counts as a group of its own."
        )
        groups[alone] = groups.max() + 1 + np.arange(alone.sum())
    return groups


def read_times(cells: Cells, notation: Notation, notes: list[str]) -> Feature:
    """A wrong order of rows would let the future into training, so here nothing is guessed."""
    feature = numeric_column(cells, notation, notes)
    assert feature.x is not None
    name = quoted(cells.name)
    _check_order(cells, feature.reading)
    untimed = np.isnan(feature.x)
    if untimed.all():
        raise InputError(f"the time column {name} has no values.")
    if untimed.any():
        notes.append(f"Left out {_rows(cells, untimed)} with no time in {name}.")
    return feature


def _check_order(cells: Cells, reading: Reading) -> None:
    """Refuse times whose order depends on a guess about their form."""
    if not reading["guesses"].keys() & {"order", "year_first"}:
        return
    dates = read_dates(cells)
    if "year_first" in reading["guesses"]:
        rivals = [dates.with_year_first().values(None), dates.values(reading["order"])]
        example, doubt = cells.example(dates.all_short), "have its year first or last"
        _refuse_if_unlike(cells, rivals, f"{example} could {doubt}")
    if "order" in reading["guesses"]:
        example, doubt = cells.example(dates.doubtful), "be day first or month first"
        _refuse_if_unlike(cells, [*map(dates.values, dates.days)], f"{example} could {doubt}")


def _refuse_if_unlike(cells: Cells, rivals: list[Floats], doubt: str) -> None:
    one, other = (np.argsort(days, kind="stable") for days in rivals)
    if (one != other).any():
        raise InputError(
            f"in the time column {quoted(cells.name)}, {doubt}. Save the dates like 2024-01-31."
        )


def _rows(cells: Cells, chosen: Bools) -> str:
    return f"{counted(int(chosen.sum()), 'row')} (first: row {cells.row_numbers[chosen][0]})"
