"""The test of whether and where a stream changed."""

import numpy as np
import pandas as pd
import pytest

from changing_streams import KINDS, stream
from fewfit.analysis.changes import changes_in
from fewfit.protocol.description import describe
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from reading import read
from support import ROOT


def found_in(table):
    return changes_in(table, np.arange(len(table.y)))


@pytest.mark.parametrize("kind", ["curved", "five classes", "slow columns"])
def test_a_change_is_found_where_it_is(kind):
    (found,) = found_in(stream(kind, 0, change=700))
    assert abs(found.row - 700) < 50


def test_streams_that_do_not_change_are_seldom_said_to():
    claims = [bool(found_in(stream(kind, seed, 600))) for kind in KINDS for seed in range(7)]
    assert sum(claims) <= 2 and found_in(stream("plain", 0, 99)) is None


def test_the_example_changes_on_its_own_date_however_the_file_is_sorted(tmp_path):
    frame = pd.read_csv(ROOT / "examples" / "orders.csv")
    mixed = frame.sample(frac=1, random_state=0).to_csv(index=False)
    table, protocol = (
        read(tmp_path / "t.csv", mixed, target="returned", time="placed"),
        Protocol("prequential"),
    )
    orders = describe(table, make_splits(table, protocol), protocol)["orders"]
    (row,) = (each["row"] for each in orders["changes"])
    assert abs(row - 1_200) < 150
    assert orders["times"][str(row + 1)] == frame["placed"][row][:10]
    assert orders["times"]["2000"] == frame["placed"].iloc[-1][:10]
