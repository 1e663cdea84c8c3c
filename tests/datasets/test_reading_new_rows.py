"""Reading a file to predict, under the rules of the file that a model learnt from."""

import json

import numpy as np
import pandas as pd
import pytest

from fewfit.datasets.from_frame import table_from_frame
from fewfit.datasets.new_rows import read_like
from fewfit.errors import InputError
from reading import csv_text, days, noted, read

TRAINING = """id;price;seen;town;y
a7;0,5;1/31/1970;Köln;no
b8;1.200,5;1/2/1970;Paris;yes
c9;3;1/3/1970;Paris;no
"""


@pytest.fixture
def read_new(tmp_path):
    def read_new(content, training=TRAINING, without=(), **options):
        table = read(tmp_path / "old.csv", training, **options)
        readings = [
            {key: value for key, value in reading.items() if key not in without}
            for reading in json.loads(json.dumps(table.readings))
        ]
        (tmp_path / "new.csv").write_text(content, encoding="utf-8")
        return read_like(tmp_path / "new.csv", readings, table.schema)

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
    assert noted(rows, '"seen" was read day first, and not month first', "row 3")
    assert noted(rows, '"price" was read with a decimal point, and not', "row 3")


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
        ("price;seen;town\n" + "1;;0\n1;;1\n" * 3, '"town" held "Köln" and "Paris"'),
    ],
)
def test_a_missing_or_changed_column_is_named(read_new, content, message):
    with pytest.raises(InputError, match=rf"^new\.csv: .*{message}"):
        read_new(content)


def test_a_table_made_from_a_frame_has_no_readings(tmp_path):
    table = table_from_frame(pd.DataFrame({"a": [1.5, 2], "b": ["u", "U"]}), [0, 1])
    pd.DataFrame({"b": ["U", "u"], "a": [4, 5]}).to_parquet(tmp_path / "new.parquet")
    assert read_like(tmp_path / "new.parquet", [], table.schema).x.tolist() == [[4, 1], [5, 0]]


DAY_FIRST = csv_text(a=["31/01/2024", "13/12/2024"], b=["30/01/2024", "14/12/2024"])


def test_a_column_that_the_model_does_not_use_changes_nothing(read_new):
    training = csv_text(a=["31/01/2024", "13/12/2024"], n=["0,5", "7,5"], gone=["1", "2"])
    new = csv_text(a=["03/02/2024"] * 3, n=["1,234"] * 3, gone=[0.5] * 3, other=["12/20/2024"] * 3)
    rows = read_new(new, training, drop=["gone"])
    assert (rows.x.tolist(), rows.notes) == ([[days(2024, 2, 3), 1.234]] * 3, [])


def test_one_odd_cell_does_not_turn_a_column(read_new):
    a = ["02/13/2024", "04/02/2024", "05/02/2024"]
    rows = read_new(csv_text(a=a, b=["06/02/2024"] * 3), DAY_FIRST)
    assert rows.x.tolist() == [[days(2024, 2, day), days(2024, 2, 6)] for day in (13, 4, 5)]
    assert noted(rows, "day first, as in training", '"02/13/2024" in row 2')


def test_a_column_that_has_turned_takes_a_doubtful_one_with_it(read_new):
    a = ["02/13/2024", "02/14/2024", "02/05/2024"]
    rows = read_new(csv_text(a=a, b=["02/06/2024"] * 3), DAY_FIRST)
    assert rows.x.tolist() == [[days(2024, 2, day), days(2024, 2, 6)] for day in (13, 14, 5)]
    assert noted(rows, '"a" was read month first')
    assert noted(rows, '"b" was read month first', "another column")


def test_columns_keep_their_own_orders(read_new):
    training = csv_text(a=["31/01/2024", "13/12/2024"], b=["01/30/2024", "12/14/2024"])
    rows = read_new(csv_text(a=["03/02/2024"] * 2, b=["02/20/2024"] * 2), training)
    assert (rows.x[0].tolist(), rows.notes) == ([days(2024, 2, 3), days(2024, 2, 20)], [])


BIRTHS = [f"01/25/{year % 100:02}" for year in range(1940, 2005, 2)]
MADE = [f"23/{month:02}/{2 * month + 5:02}" for month in range(1, 13)]


@pytest.mark.parametrize(
    ("training", "text", "value", "key", "unrecorded"),
    [
        (BIRTHS, "01/25/35", days(1935, 1, 25), "first_year", days(2035, 1, 25)),
        (MADE, "23/02/07", days(2023, 2, 7), "year_first", days(2007, 2, 23)),
        (["40:37", "1:04:47"], "18:00", 18 / 1440, "clock", 0.75),
        (["3.5", "9"], "<3", 1.5, "bounds", np.nan),
    ],
)
def test_choices_hold_for_new_rows_if_the_model_recorded_them(
    read_new, training, text, value, key, unrecorded
):
    new, training = csv_text(a=[text, training[1]]), csv_text(a=training)
    assert read_new(new, training).x[0, 0] == pytest.approx(value)
    assert read_new(new, training, [key]).x[0, 0] == pytest.approx(unrecorded, nan_ok=True)


def test_minutes_that_training_took_for_hours_are_told(read_new):
    rows = read_new(csv_text(a=["40:37", "1:04:47"]), csv_text(a=["40:37", "50:00"]))
    assert noted(rows, "as in training", "minutes and seconds")


def test_missing_holds_for_new_rows_but_not_for_their_ids(read_new):
    training = csv_text(id=[1, 2, 4], a=[30, 40, 50], b=["u", "v", "u"])
    rows = read_new("id,a,b\n999,999.0,999\n", training, missing=["999"])
    assert np.isnan(rows.x).all()
    assert (rows.ids, rows.notes) == ({"id": ["999"]}, [])


def test_numbers_far_outside_the_training_range_are_told(read_new):
    training = csv_text(a=[50, 100, 70])
    rows = read_new(csv_text(a=[60, 10950]), training)
    assert rows.x.tolist() == [[60], [10950]]
    assert noted(rows, "1 cell far outside", "50 to 100", '"10950" in row 3')
    assert noted(read_new(csv_text(a=[110, 150, 160, 170, 180]), training), "5 cells outside")
    assert read_new(csv_text(a=[45, 60, 70, 80, 90, 120]), training).notes == []
    assert read_new(csv_text(a=[60, 10950]), training, ["range"]).notes == []


def test_later_dates_are_told_only_if_far(read_new):
    training = csv_text(a=["2023-01-01", "2023-12-31"])
    assert read_new(csv_text(a=["2024-03-01"] * 6), training).notes == []
    assert noted(read_new(csv_text(a=["1970-01-01"]), training), "2023-01-01 to 2023-12-31")


@pytest.mark.parametrize(
    ("training", "new", "places"),
    [
        (["02139", "94305"], ["2139", "94305", "2139.0", "139"], [0, 1, 0, np.nan]),
        (["007", "07", "01"], ["7", "1"], [np.nan, 2]),
        (["True", "False"], ["0", "1"], [1, 0]),
        (["no", "yes"], ["TRUE", "FALSE"], [1, 0]),
        (["0", "1"], ["True", "False"], [1, 0]),
    ],
)
def test_values_that_another_program_respelt_match(read_new, training, new, places):
    rows = read_new(csv_text(a=new), csv_text(a=training))
    np.testing.assert_array_equal(rows.x[:, 0], places)
    assert noted(rows, "otherwise than in training")


def test_one_and_two_are_not_true_and_false(read_new):
    with pytest.raises(InputError, match="only other values"):
        read_new(csv_text(a=[1, 2] * 3), csv_text(a=["True", "False"]))


def test_dotted_codes_stay_apart_in_new_rows(read_new):
    training = csv_text(a=["250.0", "250.00", "038.9", "011.9"] * 5)
    rows = read_new(csv_text(a=["250.00", "250.0", "038.9", "11.9"]), training)
    np.testing.assert_array_equal(rows.x[:, 0], [1, 0, 2, np.nan])


def test_a_dropped_id_is_carried_and_other_dropped_columns_are_not(read_new):
    columns = {
        "member": [f"M-{row * 7}" for row in range(20)],
        "card": np.arange(20) * 37 + 5000,
        "refund": np.arange(20) / 8,
        "town": ["Oslo", "Bern"] * 10,
    }
    text = csv_text(a=np.arange(20) % 7, **columns)
    rows = read_new(text, text, drop=[*columns])
    assert rows.ids == {name: [*map(str, columns[name])] for name in ("member", "card")}
