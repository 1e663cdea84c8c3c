"""From a study's data set to its typed table."""

from pathlib import Path

from fewfit.datasets.entries import read_entry
from fewfit.datasets.formats.detect import about, read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.table import Table
from fewfit.specs import DatasetSpec


def prepare(spec: DatasetSpec, downloads: list[Path]) -> Table:
    """Read the user's file, or an entry of the catalogue from its `downloads`, in its order."""
    if spec.entry is not None:
        with about(spec.name):
            return read_entry(spec, spec.entry, downloads)
    assert spec.path is not None
    path = Path(spec.path)
    with about(path.name if path.is_file() else path):
        wanted = [spec.target] if spec.target else []
        return typed_table(read_sheet(path, wanted, sheet=spec.sheet, encoding=spec.encoding), spec)
