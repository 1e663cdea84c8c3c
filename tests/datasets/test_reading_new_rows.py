"""Reading a file to predict, under the rules of the file that a model learnt from."""

import json

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets.from_frame import table_from_frame
from fewfit.datasets.new_rows import read_like
from fewfit.errors import InputError
from reading import csv_text, noted, read

TRAINING = """id;price;seen;town;y
a7;0,5;1/31/1970;Köln;no
b8;1.200,5;1/2/1970;Paris;yes
c9;3;1/3/1970;Paris;no
"""


@pytest.fixture
def read_new(tmp_path):
    def read_new(content, training=TRAINING):
        table = read(tmp_path / "old.csv", training)
        (tmp_path / "new.csv").write_text(content, encoding="utf-8")
        return read_like(tmp_path / "new.csv", json.loads(json.dumps(table.readings)), table.schema)

    return read_new


def test_the_training_file_reads_the_same(read_new):
    rows = read_new(TRAINING)
    assert rows.x.tolist() == [[0.5, 30, 0], [1200.5, 1, 1], [3, 2, 1]]
    assert (rows.ids, rows.notes) == ({"id": ["a7", "b8", "c9"]}, [])


def test_stored_rules_settle_what_one_row_cannot(read_new):
    rows = read_new('TOWN,extra,seen,price\n paris ,x,2/1/1970,"1,234"\n')
    assert rows.x.tolist() == [[1.234, 31, 1]]
    assert (rows.ids, rows.notes) == ({}, [])


def test_a_file_that_proves_other_habits_is_read_by_them(read_new):
    rows = read_new("price,seen,town\n1.234,2/1/1970,Köln\n0.5,13/1/1970,Köln\n")
    assert rows.x.tolist() == [[1.234, 1, 0], [0.5, 12, 0]]


def test_no_row_is_dropped_and_unseen_values_are_told(read_new):
    rows = read_new("Title\nid;price;seen;town;y\n007;1;;Oslo;\n\n008;;;NA;\n")
    np.testing.assert_array_equal(rows.x, [[1, np.nan, np.nan], [np.nan] * 3])
    assert (rows.row_numbers.tolist(), rows.ids) == ([3, 5], {"id": ["007", "008"]})
    assert noted(rows, "1 cell", "not seen", '"Oslo" in row 3')


def test_one_column_with_spaces_and_a_pool(read_new):
    training = csv_text(town=[f"t {row}" for row in range(1100)] + ["big one"] * 1100)
    assert read_new("town\nbig one\nnew one\nt 0\n", training).x.tolist() == [[199], [200], [0]]


def test_declared_values_match_in_any_case_unless_case_tells_them_apart(read_new):
    header = "@attribute sky {grey,blue}\n@attribute gene {AA,Aa}\n@attribute y {p,q}\n"
    rows = read_new("sky,gene\nBLUE,Aa\nGrey,aa\n", header + "@data\ngrey,AA,p\nblue,Aa,q\n")
    np.testing.assert_array_equal(rows.x, [[1, 1], [0, np.nan]])


def test_percent_on_one_side_only_is_told(read_new):
    assert noted(read_new("a,b\n12,1\n", csv_text(a=["5%", "7%"])), "scale")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("prices;seen;town\n1;;Köln\n", 'no column named "price".*Did you mean "prices"'),
        ("price;seen;town\ncheap;;Köln\n", '"price" held numbers.*"cheap" in row 2'),
        ("price;seen;town\n1;45000;Köln\n", '"seen" held dates'),
        ("price;seen;town\n" + "1;;0\n1;;1\n" * 3, '"town" held "Köln", "Paris"'),
    ],
)
def test_a_missing_or_changed_column_is_named(read_new, content, message):
    with pytest.raises(InputError, match=rf"^new\.csv: .*{message}"):
        read_new(content)


def test_a_table_made_from_a_frame_has_no_readings(tmp_path):
    table = table_from_frame(pd.DataFrame({"a": [1.5, 2], "b": ["u", "U"]}), [0, 1])
    pd.DataFrame({"b": ["U", "u"], "a": [4, 5]}).to_parquet(tmp_path / "new.parquet")
    assert read_like(tmp_path / "new.parquet", [], table.schema).x.tolist() == [[4, 1], [5, 0]]
