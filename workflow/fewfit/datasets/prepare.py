"""From a study's data set to its typed table."""

from dataclasses import replace
from pathlib import Path

from fewfit.datasets.checks.check import checked
from fewfit.datasets.entries import read_entry
from fewfit.datasets.formats.detect import about, about_worksheet, read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.table import Table
from fewfit.specs import DatasetSpec


def prepare(spec: DatasetSpec, downloads: list[Path]) -> Table:
    """Read the user's file, or an entry of the catalogue from its `downloads`, in its order."""
    if spec.entry is not None:
        with about(spec.name):
            table = checked(read_entry(spec, spec.entry, downloads))
        # A built-in data set takes no options, and its entry says which of its columns leak.
        findings = [each | {"remedy": ""} for each in table.findings if each["kind"] != "leak"]
        return replace(table, findings=findings)
    assert spec.path is not None
    path = Path(spec.path)
    with about(path.name if path.is_file() else path):
        wanted = [spec.target] if spec.target else []
        sheet = read_sheet(path, wanted, sheet=spec.sheet, encoding=spec.encoding)
        with about_worksheet(sheet):
            return checked(typed_table(sheet, spec), sheet, spec.copies)
