"""Dates beyond the years that pandas 2 reads, on which `make test-lowest` runs these."""

from datetime import date

import pandas as pd
import pytest

from fewfit.datasets.columns.dtypes import quantities
from reading import cells, csv_text, days, read

MOMENTS = [(9999, 12, 31), (1600, 2, 29), *((2020, 1, day) for day in range(13, 19))]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%d %B %Y"])
def test_in_a_file(form, tmp_path):
    written = [date(*each).strftime(form) for each in MOMENTS]
    table = read(tmp_path / "table.csv", csv_text(until=written))
    assert cells(table, "until") == [days(*each) for each in MOMENTS]


def test_in_a_frame():
    column = pd.Series([date(*each) for each in MOMENTS])
    assert quantities(column).tolist() == [days(*each) for each in MOMENTS]
