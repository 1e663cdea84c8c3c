"""What each column is taken for, what is left out, and the options that override both."""

import datetime
import json

import numpy as np
import pytest

from fewfit.datasets.sheets import limits
from fewfit.datasets.table import Table
from fewfit.errors import InputError
from fewfit.remedies import option
from reading import assert_same, cells, csv_text, days, kinds, labels, noted, read


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1.5", "+2", "-.5", "1E3"], [1.5, 2, -0.5, 1000]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "1,5e2"], [1234.5, 1234, 150]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1\u202f234,5", "12'000", "7"], [1234.5, 12000, 7]),
        (["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12]),
        (["$1,200.50", "-$3", "($4)", "5"], [1200.5, -3, -4, 5]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["36 months", "60 months"], [36, 60]),
        (["1", " ", "NA", "None", "-", "?", "null", "#N/A"], [1, *[None] * 7]),
        (["1.234", "2.345", "0"], [1.234, 2.345, 0]),
    ],
)
def test_numbers_as_people_write_them(path, texts, numbers):
    table = read(path, csv_text(a=texts))
    assert cells(table, "a") == numbers
    assert table.notes == []


def test_columns_are_read_in_a_batch_as_they_are_one_by_one(path, monkeypatch):
    columns = {
        "plain": ["1.500", "-2", "", "4e2"],
        "commas": ["1,5", "2.000,25", "NA", "3"],
        "units": ["3 kg", "4,5 kg", "<2 kg", "7 kg"],
        "shares": ["12%", "(3%)", "inf", "１２%"],
        "codes": ["007", "012", "120", "007"],
        "words": ["Été ", "été.", "a  b", "1.0"],
        "days": ["2024-01-31", "2024-02-01", "-", "2023-12-25"],
    }
    together = read(path, text := csv_text(";", **columns))
    monkeypatch.setattr("fewfit.datasets.sheets.sheet.BATCH", 1)
    alone = read(path, text)
    assert_same(together, alone)
    assert (together.readings, together.notes) == (alone.readings, alone.notes)


def test_other_columns_settle_a_doubtful_mark(path):
    doubtful = ["1,234", "2,500"]
    assert cells(read(path, csv_text(";", a=doubtful, b=["0,5", "1"])), "a") == [1.234, 2.5]
    assert cells(read(path, csv_text(";", a=doubtful, b=["0.5", "1"])), "a") == [1234, 2500]
    assert cells(read(path, csv_text(";", a=["1.234", "7"], b=["0,5", "1"])), "a") == [1234, 7]


@pytest.mark.parametrize(
    ("texts", "separator", "numbers"),
    [
        (["1,234", "2,500"], ",", [1234, 2500]),
        (["1,234", "2,500"], ";", [1.234, 2.5]),
        (["1.792", "760", "310"], ";", [1792, 760, 310]),
    ],
)
def test_a_guessed_mark_is_told(path, texts, separator, numbers):
    table = read(path, csv_text(separator, a=texts))
    assert cells(table, "a") == numbers
    assert noted(table, '"a"', "row 2", "decimals or thousands")


@pytest.mark.parametrize("slip", ["about 7", "inf", "1e999", "10³"])
def test_a_slip_among_numbers_is_missing_and_told(path, slip):
    table = read(path, csv_text(a=[*np.arange(30) / 2, slip]))
    assert cells(table, "a")[-2:] == [14.5, None]
    assert noted(table, slip, "row 32")


def test_mixed_symbols_are_told(path):
    assert noted(read(path, csv_text(a=["$1", "2 €"])), "mixes")
    assert noted(read(path, csv_text(a=["12%", "15"])), "mixes")


@pytest.mark.parametrize(
    "texts",
    [
        ["0", "1", "2", "3+"],
        ["none", "mild", "severe"],
        ["+", "-"],
        ["EU", "NA", "AS", "AF"],
        ["01234", "75001"],
        ["1.2.10", "1.3.11"],
        ["10-19", "20-29"],
        ["2 kg", "3 lb"],
        ["jan", "may", "unknown"],
    ],
)
def test_nominal_values_are_kept_in_order(path, texts):
    table = read(path, csv_text(a=texts * 5))
    assert table.schema.columns[0].values == tuple(texts)
    assert cells(table, "a") == texts * 5


def test_spellings_merge_unless_the_column_is_listed_as_nominal(path):
    text = csv_text(gene=["AA", "Aa", "Aa", "NA"], grade=["1", "1.0", "2", "NA"])
    table = read(path, text)
    assert cells(table, "gene") == ["Aa", "Aa", "Aa", None]
    assert noted(table, '"AA"', option("nominal", "gene"))
    table = read(path, text, nominal=["gene", "grade"])
    assert cells(table, "gene") == ["AA", "Aa", "Aa", "NA"]
    assert cells(table, "grade") == ["1", "1", "2", None]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y"),
        *("%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d%b%Y"),
    ],
)
def test_dates(path, form):
    moments = [(2024, 1, 31), (2024, 2, 3), (1999, 12, 1)]
    table = read(path, csv_text(a=[datetime.date(*moment).strftime(form) for moment in moments]))
    assert cells(table, "a") == [days(*moment) for moment in moments]
    assert table.notes == []


def test_times_and_zones(path):
    texts = ["2024-01-31T18:00:00Z", "2024-01-31 19:30+01:30", "1/31/2024 6:00 PM"]
    table = read(path, csv_text(a=texts, b=["06:00", "12:00 AM", "18:00:00.0"]))
    assert cells(table, "a") == [days(2024, 1, 31, 18)] * 3
    assert cells(table, "b") == [0.25, 0, 0.75]


def test_a_doubtful_date_order_is_settled_by_another_column_or_told(path):
    doubtful = ["01/02/2024", "03/02/2024", "05/04/2024"]
    table = read(path, csv_text(a=doubtful, b=["01/31/2024"] * 3))
    assert (cells(table, "a")[0], table.notes) == (days(2024, 1, 2), [])
    assert noted(read(path, csv_text(a=doubtful)), "01/02/2024", "day first or month first")
    with pytest.raises(InputError, match="day first or month first"):
        read(path, csv_text(a=["01/02/2024", "02/01/2024"], b=[1, 2]), time="a")


def test_ids_and_text_are_left_out_and_told(path):
    random = np.random.default_rng(0)
    columns = {
        "counter": random.permutation(60) + 1,
        "customerID": random.integers(10**6, size=60),
        "mail": [f"user{row}@example.org" for row in range(60)],
        "subject_id": np.arange(60) // 2,
        "remark": [f"this is remark number {row % 40}" for row in range(60)],
        "blank": [""] * 60,
        "income": random.choice(10**6, size=60, replace=False),
        "shop_id": np.arange(60) % 3,
        "paid": np.arange(60) % 25,
    }
    table = read(path, csv_text(**columns))
    assert list(kinds(table).values()) == [
        *("id", "id", "id", "id", "text", "empty", "numeric", "nominal", "numeric", "target")
    ]
    assert all(noted(table, "Left out", f'"{name}"') for name in [*list(columns)[:4], "blank"])
    assert noted(table, '"subject_id"', option("group", "subject_id"))
    table = read(path, numeric=["counter"], nominal=["remark"], drop=["income"])
    assert [each.name for each in table.schema.columns] == ["counter", "remark", "shop_id", "paid"]


def test_thousands_of_values_are_pooled_and_told(path, monkeypatch):
    towns = [f"t{row}" for row in range(1500)] + ["big"] * 1500 + [""]
    table = read(path, csv_text(town=towns))
    assert cells(table, "town")[-3:] == ["big", "big", None]
    assert cells(table, "town")[1499] == "(rarer values)"
    assert table.schema.n_values.tolist() == [201]
    assert noted(table, "1,501 values")
    assert read(path, nominal=["town"]).schema.n_values.tolist() == [1501]
    monkeypatch.setattr(limits, "MAX_VALUES", 1500)
    with pytest.raises(InputError, match='more than 1,500 values in column "town"'):
        read(path, nominal=["town"])


@pytest.mark.parametrize("names", [("ill", "well"), ("true", "false"), (2, 1), (-1, 1), ("+", "-")])
def test_the_rarer_class_is_positive_whatever_its_name(path, names):
    for order in (names, names[::-1]):
        table = read(path, csv_text(a=[5, 3, 8, 1], y=[order[place] for place in (0, 1, 1, 1)]))
        assert (table.y.tolist(), table.positive) == ([0, 1, 1, 1], 0)
        assert read(path, csv_text(a=[5, 3], y=order)).positive == 1


def test_positive_option(path):
    text = csv_text(a=[1, 2, 4], y=["Yes", "Yes", "No"])
    assert read(path, text, positive="yes").positive == 0
    with pytest.raises(InputError, match=r'no class named "Yess"\. Did you mean "Yes"'):
        read(path, positive="Yess")


def test_unlabelled_rows_are_counted_and_leave_no_trace(path):
    table = read(path, csv_text(a=["gone", "u", "v", "u", "v"], y=["", "1", "0", "NA", "1.0"]))
    assert (labels(table), table.schema.columns[0].values) == (["1", "0", "1"], ("u", "v"))
    assert noted(table, "2 rows", "no label", "row 2")


def test_a_measurement_is_no_target(path):
    text = csv_text(a=np.arange(40) % 3, y=np.arange(40) / 4)
    with pytest.raises(InputError, match="40 different numbers"):
        read(path, text)
    assert read(path, nominal=["y"]).schema.n_classes == 40
    with pytest.raises(InputError, match="more than 1,000 classes"):
        read(path, csv_text(a=[1] * 3003, y=[f"c{row % 1001}" for row in range(3003)]))


def test_group_and_time_are_not_features(path):
    table = read(
        path,
        csv_text(
            who=["9007199254740992", "9007199254740993", "", "9007199254740992", "", "7"],
            when=["1970-01-03", "1970-01-02", "1970-01-05", "1970-01-09", "1970-01-01", ""],
            a=[1, 2, 3, 4, 5, 6],
        ),
        group="who",
        time="when",
    )
    assert table.x.tolist() == [[1], [2], [3], [4], [5]]
    assert labels(table) == ["no", "yes", "yes", "no", "yes"]
    assert table.groups.tolist() == [0, 1, 2, 0, 3]
    assert table.times.tolist() == [2, 1, 4, 8, 0]
    assert noted(table, "no time", "row 7")
    assert noted(table, "no group", "2 rows")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["colour "], "nominal": ["colour"]}, "drop.*colour.* and .nominal.*cannot both"),
        ({"drop": ["y"]}, "target.*y.* and .drop.*cannot both"),
        ({"drop": ["color"]}, 'Did you mean "colour"'),
        ({"numeric": ["colour"]}, '"red" in row 2'),
        ({"time": "colour"}, "should hold numbers or dates"),
        ({"group": "a"}, "fewer than two values"),
        ({"target": None}, "no target is given"),
    ],
)
def test_bad_options(path, options, message):
    with pytest.raises(InputError, match=message):
        read(path, csv_text(a=[1, 1], colour=["red", "blue"]), **options)


def test_a_table_survives_saving(path, tmp_path):
    table = read(path, csv_text(a=["1,5", "2"], b=["u", "NA"], c=["1/31/2024", ""]))
    assert json.loads(json.dumps(table.readings, allow_nan=False)) == table.readings
    table.save(tmp_path / "a.npz")
    assert_same(Table.load(tmp_path / "a.npz"), table)
