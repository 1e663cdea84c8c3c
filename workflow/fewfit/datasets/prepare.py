"""From a study's data set to its typed table."""

from pathlib import Path

from fewfit.datasets.checks.check import as_published
from fewfit.datasets.entries import read_entry
from fewfit.datasets.formats.detect import about
from fewfit.datasets.open import open_table
from fewfit.datasets.table import Table
from fewfit.specs import DatasetSpec


def prepare(spec: DatasetSpec, downloads: list[Path]) -> Table:
    """Open the user's file, or read an entry of the catalogue from its `downloads`."""
    if spec.entry is None:
        return open_table(spec)
    with about(spec.name):
        return as_published(read_entry(spec, spec.entry, downloads))
