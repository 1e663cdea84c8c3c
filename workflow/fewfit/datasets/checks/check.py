"""All the checks of one table. A user's table is also mended, where the remedy is known."""

from dataclasses import replace
from typing import Any

import numpy as np

from fewfit.datasets.checks.finding import Finding, sample
from fewfit.datasets.checks.grouping import grouped
from fewfit.datasets.checks.leaks import leak_finding, leaking_columns
from fewfit.datasets.checks.order import SERIAL, find_order
from fewfit.datasets.checks.sampling import find_chosen_labels
from fewfit.datasets.checks.slips import find_missing_codes, find_misspelt_classes
from fewfit.datasets.cutting import of_rows, without_column
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import without_texts
from fewfit.specs import DatasetSpec

PARTED = (
    "A built-in data set keeps the paper's protocol, which parts such rows. A classifier is then "
    "tested on rows like those that it has learnt, which can raise its score."
)


def mended(table: Table, sheet: Sheet, spec: DatasetSpec) -> Table:
    """With its findings, those that void its score first. `sheet` has all the file's rows."""
    spec = replace(spec, plain=[_exact(name, table, sheet) for name in spec.plain])
    is_labelled = np.isin(sheet.row_numbers, table.row_numbers)  # type: ignore[arg-type]
    if table.target not in spec.plain:
        table = _without_slips(table, spec.positive is not None)
    dates = {}
    for name, finding in find_order(without_texts(table), sample(np.arange(len(table.y)))):
        if name in spec.plain:
            continue
        if finding["kind"] == SERIAL and table.x.shape[1] > 1:
            table = without_column(table, name, "id", "left out: a serial number")
            table = _with(
                table, _as_mended(finding, "New rows will have others, so it is left out.")
            )
        else:
            dates[name] = finding
    own_rows = sheet.keep(np.isin(sheet.row_numbers, table.row_numbers))  # type: ignore[arg-type]
    table = grouped(table, own_rows, spec)

    numbers = without_texts(table)  # a text's place in the schema says nothing of the row
    names = [column.name for column in numbers.schema.columns]
    leaks = leaking_columns(numbers.x, numbers.y, numbers.schema.n_values) if names else []
    # A weekday is known as soon as its date is.
    explained = {*dates, *spec.plain, *(each["name"] for each in table.readings if "from" in each)}
    return _with(
        table,
        *dates.values(),
        leak_finding([names[place] for place in leaks if names[place] not in explained]),
        find_chosen_labels(numbers, sheet, is_labelled, spec.plain),
        find_missing_codes(numbers, sample(np.arange(len(table.y)))),
    )


def as_published(table: Table) -> Table:
    """A built-in data set with its findings. It takes no options, and its entry names its leaks."""
    guessed = grouped(table, None, DatasetSpec(""))
    doubted = len(guessed.findings) - len(guessed.doubts)
    rows = sample(np.arange(len(table.y)))
    found: list[Any] = [
        *(
            each | {"voids": each["matters"], "effect": PARTED}
            for each in guessed.findings[:doubted]
        ),
        *(finding for _, finding in (*find_order(table, rows), *find_misspelt_classes(table))),
        find_missing_codes(table, rows),
    ]
    return _with(table, *(each | {"remedy": ""} for each in found if each))


def _without_slips(table: Table, keeps_positive: bool) -> Table:
    slips = dict(find_misspelt_classes(table))
    is_sought = keeps_positive and table.positive in slips
    if not slips or is_sought or table.schema.n_classes - len(slips) < 2:
        return table
    positive = table.schema.classes[table.positive] if keeps_positive else None
    table = of_rows(table, ~np.isin(table.y, [*slips]), positive)
    return _with(table, *(_as_mended(each, "Such rows are left out.") for each in slips.values()))


def _as_mended(finding: Finding, effect: str) -> Finding:
    return {**finding, "voids": False, "effect": effect}


def _with(table: Table, *found: Finding | None) -> Table:
    findings = [*table.findings, *(dict(each) for each in found if each)]
    return replace(table, findings=sorted(findings, key=lambda each: not each["voids"]))


def _exact(name: str, table: Table, sheet: Sheet) -> str:
    return name if name in table.kinds else sheet.find(name)
