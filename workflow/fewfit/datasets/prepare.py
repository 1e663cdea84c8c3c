"""From a study's data set to its typed table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fewfit.datasets.checks.check import checked
from fewfit.datasets.checks.copies import with_copies_together
from fewfit.datasets.entries import read_entry
from fewfit.datasets.formats.detect import about, about_worksheet, read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.names import round_files
from fewfit.datasets.sheets.sheet import Sheet
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import within_limit
from fewfit.errors import InputError
from fewfit.specs import DatasetSpec


def prepare(spec: DatasetSpec, downloads: list[Path]) -> Table:
    """Read the user's file, or an entry of the catalogue from its `downloads`, in its order.

    Its texts have no sentence model yet, so this needs no network.
    """
    if spec.entry is not None:
        with about(spec.name):
            table = checked(read_entry(spec, spec.entry, downloads))
        # A built-in data set takes no options, and its entry says which of its columns leak.
        findings = [each | {"remedy": ""} for each in table.findings if each["kind"] != "leak"]
        return replace(table, findings=findings)
    if spec.labels is not None and not round_files(spec.labels):
        raise InputError(f"{spec.labels} holds no round of labels. `fewfit next` writes them.")
    with opened(spec) as sheet:
        if spec.labels is None:
            table = within_limit(typed_table(sheet, spec))
            return _checked(table, sheet, spec)
        pool = Pool.of(sheet, spec)
        table = pool.labelled(pool.table.y >= 0)
        if not pool.rounds.asked_in[pool.table.y >= 0].any():  # so none of them was chosen
            table = replace(table, others=None)
        return _checked(within_limit(table), pool.sheet, spec)


def _checked(table: Table, sheet: Sheet, spec: DatasetSpec) -> Table:
    return with_copies_together(spec, checked(table, sheet, spec.copies))[1]


@contextmanager
def opened(spec: DatasetSpec) -> Iterator[Sheet]:
    """The sheet of a user's file. An error in the block is given the file's name."""
    path = Path(str(spec.path))
    with about(path.name if path.is_file() else path):
        wanted = [spec.target] if spec.target else []
        sheet = read_sheet(path, wanted, sheet=spec.sheet, encoding=spec.encoding)
        with about_worksheet(sheet):
            yield sheet
