"""What the terminal says of a user's table once it has been read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fewfit.datasets.checks.finding import lines_of
from fewfit.datasets.sheets.quoting import joined, listed
from fewfit.remedies import option
from fewfit.specs import ClassifierSpec

if TYPE_CHECKING:
    from fewfit.datasets.table import Table

NAMES_SHOWN = 12


def table_lines(file: str, table: "Table") -> list[str]:
    classes = table.schema.classes
    about = f'"{classes[table.positive]}" is positive' if len(classes) == 2 else _some(classes)
    rows = f"{len(table.y):,} rows"
    if table.all_rows:
        rows += f" of {table.all_rows:,} have a label"
    return [
        f'{file}: {rows}; "{table.target}" has {len(classes)} classes: {about}.',
        *reading_lines(table),
    ]


def table_notes(table: "Table") -> list[str]:
    notes = [f"Note: {note}" for note in found_text_notes(table) + table.notes]
    return [f"  {said}" for said in (*notes, *lines_of(table.findings))]


def reading_lines(table: "Table") -> list[str]:
    by_kind = defaultdict(list)
    for reading in table.readings:
        by_kind[reading["kind"]].append(reading["name"])
    return [f"  {kind}: {_some(names)}" for kind, names in by_kind.items()]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= NAMES_SHOWN else joined(names, NAMES_SHOWN)


def found_texts(table: "Table") -> list[str]:
    """The columns that were read as text because they look like it."""
    used = {table.schema.columns[place].name for place in table.schema.texts}
    return [each["name"] for each in table.readings if each.get("prose") and each["name"] in used]


def found_text_notes(table: "Table") -> list[str]:
    if not (names := found_texts(table)):
        return []
    return [
        f"Read {listed(names)} as text, by words and characters. To leave a column out, add "
        f"{option('drop', names[0])}; to use each text as a value, {option('nominal', names[0])}."
    ]


def withheld_text_notes(table: "Table", classifiers: Sequence[ClassifierSpec]) -> list[str]:
    raw = [spec.name for spec in classifiers if not all(part.preprocess for part in spec.parts)]
    if not (raw and (names := found_texts(table))):
        return []
    return [
        "With preprocess: false, a classifier gets only the texts that you name. To give "
        f"{listed(names)} to {listed(raw)}, add {option('text', *names)}."
    ]
