import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets import catalogue
from fewfit.datasets.from_frame import table_from_frame
from fewfit.datasets.prepare import prepare
from fewfit.errors import InputError
from fewfit.specs import DatasetSpec
from reading import cells, kinds, labels, noted, read
from support import ROOT, SAMPLES, UCI, needs_shared

PAPER = {  # rows, numeric, nominal, majority
    "adult": (48842, 6, 8, 0.7607),
    "australian": (690, 6, 8, 0.5551),
    "breast": (699, 10, 0, 0.6552),
    "bupa": (345, 6, 0, 0.5797),
    "crx": (690, 6, 9, 0.5551),
    "german": (1000, 24, 0, 0.7),
    "heart": (270, 10, 3, 0.5556),
    "hepatitis": (155, 6, 13, 0.7935),
    "horsecolic": (368, 7, 20, 0.6304),
    "hypothyroid": (3163, 7, 18, 0.9523),
    "ionosphere": (351, 34, 0, 0.641),
    "mushroom": (8416, 0, 22, 0.5333),
    "pima": (768, 8, 0, 0.651),
    "sickeuthyroid": (3163, 7, 18, 0.9074),
    "sonar": (208, 60, 0, 0.5337),
    "spam": (4601, 57, 0, 0.606),
    "tictactoe": (958, 0, 9, 0.6534),
}
BUNDLED = {
    "wdbc": (569, 30, 0, 0.6274),
    "wine": (178, 13, 0, 0.6011),
    "tictactoe-enumerated": (958, 0, 9, 0.6534),
}


def shape(table):
    nominal = int((table.schema.n_values > 0).sum())
    majority = round(np.bincount(table.y).max() / len(table.y), 4)
    return len(table.y), table.x.shape[1] - nominal, nominal, majority


def from_copies(name, **options):
    entry = catalogue.entries()[name]
    files = [UCI / file["path"] for file in entry["files"]]
    return prepare(DatasetSpec(name, entry=entry, **options), files)


def test_groups():
    groups = catalogue.groups()
    assert (groups["paper"], groups["bundled"]) == (list(PAPER), list(BUNDLED))
    assert len(set(groups["wide"]) - {*PAPER, *BUNDLED}) == 107
    with pytest.raises(InputError, match='Did you mean "sonar"'):
        catalogue.load("sonnar")


def test_the_catalogue_imports_nothing_heavy():
    code = "import sys, fewfit.datasets.catalogue; print({'numpy', 'pandas'} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "workflow", text=True)
    assert output == "set()\n"


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets(name):
    table = catalogue.load(name)
    assert shape(table) == BUNDLED[name]
    assert list(table.x.shape) == catalogue.entries()[name]["shape"]


@needs_shared
@pytest.mark.parametrize("name", PAPER)
def test_the_papers_sets(name):
    table = from_copies(name)
    assert (shape(table), table.schema.n_classes) == (PAPER[name], 2)
    assert list(table.x.shape) == catalogue.entries()[name]["shape"]


@needs_shared
def test_checksums_are_those_of_the_copies():
    lines = (UCI / "SHA256SUMS").read_text().splitlines()
    files = [file for name in PAPER for file in catalogue.entries()[name]["files"]]
    assert {(file["sha256"], file["path"]) for file in files} == {(*row.split(),) for row in lines}


@pytest.mark.slow
@needs_shared
def test_the_wide_sets_are_read_as_their_index_says():
    for row in pd.read_csv(UCI / "wide" / "index.csv").itertuples():
        entry, table = catalogue.entries()[row.name], from_copies(row.name)
        assert entry["files"] == [
            {"path": f"wide/{row.file}", "url": row.url, "sha256": row.sha256}
        ]
        assert entry["credit"] and entry["licence"] and entry["shape"] == list(table.x.shape)
        found = *shape(table)[:3], table.schema.n_classes, np.bincount(table.y).min()
        assert found == (row.rows, row.numeric, row.nominal, row.classes, row.smallest_class)


@needs_shared
def test_enumerated_boards_are_ucis():
    def boards(table):
        squares = (cells(table, column.name) for column in table.schema.columns)
        return set(zip(*squares, table.y == table.positive, strict=True))

    assert boards(catalogue.load("tictactoe-enumerated")) == boards(from_copies("tictactoe"))


@needs_shared
def test_options_apply_to_an_entry():
    table = from_copies("crx", drop=["column 1"], positive="-")
    assert cells(table, "column 2")[:2] == [30.83, 58.67]
    assert (table.x.shape[1], table.schema.classes[table.positive]) == (14, "-")
    assert cells(table, "column 14").count(None) == 13


@needs_shared
def test_real_tables():
    telco = read(SAMPLES / "telco-churn.csv", target="Churn")
    assert shape(telco) == (7043, 4, 15, 0.7346)
    assert cells(telco, "TotalCharges").count(None) == 11
    assert kinds(telco)["customerID"] == "id"
    assert shape(read(SAMPLES / "bank.csv")) == (4521, 7, 9, 0.8848)
    penguins = read(SAMPLES / "penguins.csv", target="sex")
    raw = read(SAMPLES / "penguins_raw.csv", target="Sex")
    assert [label.lower() for label in labels(raw)] == labels(penguins)
    assert noted(raw, "11 rows", "no label")
    assert (kinds(raw)["Date Egg"], kinds(raw)["Individual ID"]) == ("date", "id")


@needs_shared
@pytest.mark.parametrize("name", ["crx", "horsecolic", "mushroom", "tictactoe"])
def test_a_frame_makes_the_same_table_again(name):
    table = catalogue.load(name, str(UCI))
    again = table_from_frame(*catalogue.load_frame(name, str(UCI)))
    assert (again.task, again.target) == (table.task, table.target)
    np.testing.assert_equal((again.x, again.y), (table.x, table.y))
