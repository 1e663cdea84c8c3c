"""Columns whose form leaves their meaning open: what is guessed, and what the user is told."""

import datetime

import numpy as np
import pandas as pd
import pytest

from fewfit.errors import InputError
from fewfit.remedies import option
from reading import cells, csv_text, days, kinds, labels, noted, read


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


def written(dates, form):
    return [date.strftime(form) for date in dates]


def as_days(dates):
    return [days(date.year, date.month, date.day) for date in dates]


def every(step, start, count):
    return [datetime.date(*start) + datetime.timedelta(step * place) for place in range(count)]


def test_missing_holds_in_every_column_and_the_target(path):
    text = csv_text(
        age=["999", "999.0", "-99", "9990", "40", "41"],
        town=["Refused", "Oslo", "Bern", "REFUSED", "999", "Oslo"],
        code=["0999", "0123", "999", "0123", "0123", "0123"],
        y=["a", "b", "a", "b", "a", "-99.00"],
    )
    table = read(path, text, missing=["999", "-99", "refused"])
    assert cells(table, "age") == [None, None, None, 9990, 40]
    assert cells(table, "town") == [None, "Oslo", "Bern", None, None]
    assert cells(table, "code") == ["0999", "0123", None, "0123", "0123"]
    assert labels(table) == ["a", "b", "a", "b", "a"]
    assert noted(table, "8 cells", '"age", "town", "code" and "y"')
    assert noted(read(path, missing=["777"], nominal=["y"]), 'No cell holds "777"')


def test_missing_holds_in_typed_files(tmp_path):
    frame = pd.DataFrame({"a": [1.5, 999, 3], "b": pd.Categorical([999, 2, 1]), "y": [*"pqp"]})
    frame.to_parquet(tmp_path / "a.parquet")
    table = read(tmp_path / "a.parquet", missing=["999"])
    assert (cells(table, "a"), cells(table, "b")) == ([1.5, None, 3], [None, "2", "1"])
    assert table.schema.columns[1].values == ("1", "2")


def test_a_counter_that_passes_a_missing_code_is_still_an_id(path):
    text = csv_text(n=range(80, 120), a=[99, 5] * 20)
    table = read(path, text, missing=["99"])
    assert (kinds(table)["n"], cells(table, "a")[:2]) == ("id", [None, 5])


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["<3", "3.0", "14.9", "> 200", "≤0.5"], [1.5, 3, 14.9, 220, 0.25]),
        (["<0,5", "0,7", "12,5"], [0.25, 0.7, 12.5]),
        (["<4 mg/l", "5 mg/l", "60 mg/l"], [2, 5, 60]),
        (["<-2", "-2", "0.5"], [-3, -2, 0.5]),
    ],
)
def test_a_bounded_result_lies_just_beyond_its_limit(path, texts, numbers):
    table = read(path, csv_text(a=texts + texts[:1] * 9))
    assert cells(table, "a")[: len(texts)] == pytest.approx(numbers)
    assert noted(table, f'"{texts[0]}" in row 2', f"read as {numbers[0]}")


@pytest.mark.parametrize(
    "texts", [["<5", ">=5"], ["0", "1", "2", ">2"], ["<18", "18-64", ">64"], ["<=50K", ">50K"]]
)
def test_bands_are_values(path, texts):
    assert cells(read(path, csv_text(a=texts * 5)), "a") == texts * 5


@pytest.mark.parametrize("form", ["%m/%d/%y", "%d-%b-%y"])
@pytest.mark.parametrize(
    "dates",
    [every(400, (1938, 1, 25), 60), every(150, (1931, 3, 14), 60), every(365, (1927, 5, 30), 98)],
)
def test_the_column_decides_the_century(path, dates, form):
    table = read(path, csv_text(born=written(dates, form)))
    assert cells(table, "born") == as_days(dates)
    assert noted(table, '"born"', f"from {dates[0].year} to {dates[-1].year}")


def test_years_that_run_on_from_now_or_beside_full_ones_stay_in_their_century(path):
    due = every(200, (2020, 1, 25), 30)
    assert cells(read(path, csv_text(a=written(due, "%m/%d/%y"))), "a") == as_days(due)
    table = read(path, csv_text(a=["01/25/2055", "01/25/57"]))
    assert cells(table, "a") == [days(2055, 1, 25), days(2057, 1, 25)]


@pytest.mark.parametrize("form", ["%y/%m/%d", "%y.%m.%d", "%y-%m-%d"])
def test_a_year_may_come_first(path, form):
    dates = every(11, (2023, 1, 5), 60)
    table = read(path, csv_text(made=written(dates, form)))
    assert cells(table, "made") == as_days(dates)
    assert noted(table, "row 2", "read year first")
    assert [*table.readings[0]["guesses"].items()] == [("year_first", *table.notes)]
    with pytest.raises(InputError, match="year first or last"):
        read(path, csv_text(made=written(dates, form), a=[1] * 60), time="made")


@pytest.mark.parametrize(
    ("dates", "form"),
    [
        (every(11, (2023, 1, 5), 60), "%d/%m/%y"),
        (every(110, (1995, 1, 5), 60), "%y/%m/%d"),
    ],
)
def test_cells_that_show_where_the_year_is_need_no_note(path, dates, form):
    table = read(path, csv_text(a=written(dates, form)))
    assert (cells(table, "a"), table.notes) == (as_days(dates), [])


def test_the_first_of_each_month_is_no_year(path):
    dates = [datetime.date(year, month, 1) for year in range(2015, 2020) for month in (2, 5, 8)]
    assert cells(read(path, csv_text(a=written(dates, "%d/%m/%y"))), "a") == as_days(dates)


@pytest.mark.parametrize(
    ("texts", "seconds", "way"),
    [
        (["40:37", "1:04:47"], [2437, 3887], "minutes and seconds"),
        (["5:30", "12:00", "1:02:00"], [330, 720, 3720], "minutes and seconds"),
        (["12:30", "00:10:05", "18:00:30"], [45000, 605, 64830], "hours and minutes"),
        (["40:30", "38:15"], [145800, 137700], "hours and minutes"),
    ],
)
def test_a_time_of_two_parts(path, texts, seconds, way):
    table = read(path, csv_text(a=texts))
    assert cells(table, "a") == pytest.approx(np.array(seconds) / 86_400)
    assert noted(table, f'"{texts[0]}" in row 2 was read as {way}')


def test_a_time_with_decimals_ends_in_seconds(path):
    table = read(path, csv_text(a=["1:23.45", "40:37.5", "1:04:47.0"]))
    assert cells(table, "a") == pytest.approx(np.array([83.45, 2437.5, 3887]) / 86_400)


def test_zones_as_forms_and_browsers_write_them(path):
    texts = [
        "2024/03/01 8:00:00 PM GMT+8",
        "2024/03/01 5:30:00 p.m. GMT+5:30",
        "March 1, 2024 at 7:00 AM UTC-5",
        "Fri Mar 01 2024 13:00:00 GMT+0100 (Central European Standard Time)",
        "2024/03/01 12:00:00 PM CST",
    ]
    table = read(path, csv_text(a=texts))
    assert cells(table, "a") == [days(2024, 3, 1, 12)] * 5
    assert noted(table, "time zone", "row 6")


@pytest.mark.parametrize(
    ("texts", "other"),
    [
        (["2,3", "3", "4,1", "1", "2"], "22.4"),
        (["1,2,4", "3", "2,3", "1", "2"], "22"),
        (["1,2", "1,3", "2,3", "2,4", "3,4", "4"], "22"),
    ],
)
def test_lists_of_answers_are_tags(path, texts, other):
    table = read(path, csv_text(a=texts * 4, b=[other] * 4 * len(texts)))
    assert cells(table, "a") == [" ".join(sorted(text.split(","))) for text in texts * 4]
    assert noted(table, f'"{texts[0]}" in row 2', "list of answers", option("numeric", "a"))


def test_decimal_commas_are_no_lists(path):
    table = read(path, csv_text(a=["2,3", "3,3", "4"], b=["1,5", "2,5", "3"]))
    assert (cells(table, "a"), cells(table, "b"), table.notes) == ([2.3, 3.3, 4], [1.5, 2.5, 3], [])
    table = read(path, csv_text(a=["2,3", "3,3"], b=[0.5, 1.5]))
    assert cells(table, "a") == [2.3, 3.3]
    assert noted(table, '"2,3" in row 2', "decimal comma", option("nominal", "a"))


def test_two_numbers_in_a_cell_are_told(path):
    pressure = [f"{100 + row}/{60 + row % 30}" for row in range(60)]
    height = [f"{5 + row % 2}'{row % 11}" for row in range(60)]
    table = read(path, csv_text(bp=pressure, height=height, sight=["20/20", "20/40"] * 30))
    assert [*kinds(table).values()] == ["pairs", "nominal", "nominal", "target"]
    assert noted(table, '"100/60" in row 2', "two numbers", "left out")
    assert noted(table, '"height" has two numbers', "nominal")
    assert len(table.notes) == 2


@pytest.mark.parametrize("options", [{}, {"nominal": ["a"]}])
@pytest.mark.parametrize(
    "texts",
    [
        ["038.9", "38.9", "250.0", "250.00", "250"],
        ["345.1", "345.10", "401.9", "428.0"],
        ["V45.1", "E11.9", "250.0", "250.00"],
        ["1234567890123456001", "1234567890123456002"],
    ],
)
def test_codes_are_kept_as_written(path, texts, options):
    assert cells(read(path, csv_text(a=texts * 6), **options), "a") == texts * 6


def test_padded_or_twice_spelt_measurements_are_numbers_and_told(path):
    padded = [f"{row * 3.7:05.1f}" for row in range(30)]
    table = read(path, csv_text(a=padded, b=["0.5", "0.50", "1.5", "1.50", "2.5"] * 6))
    assert (cells(table, "a")[1], cells(table, "b")[:2]) == (3.7, [0.5, 0.5])
    assert noted(table, '"000.0"', option("nominal", "a"))
    assert noted(table, '"0.5"', option("nominal", "b"))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_long_id_is_an_id_in_every_format(tmp_path, suffix):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "post": 1234567890123456000 + 3 * np.arange(40),
            "rounded": random.integers(10**18, 2 * 10**18, 40).astype(float),
            "advert": 1234567890123456000 + np.arange(40) % 4,
            "atoms": 10 ** random.uniform(16, 19, 40),
            "debt": 10**15 * (1 + np.arange(40) % 7),
            "y": [0, 1] * 20,
        }
    )
    getattr(frame, f"to_{suffix}")(tmp_path / "a", index=False)
    table = read(tmp_path / "a")
    assert [*kinds(table).values()] == ["id", "id", "nominal", "numeric", "numeric", "target"]
    assert cells(table, "advert") == frame["advert"].astype(str).tolist()


def test_tiny_numbers_are_kept_and_told(path):
    tiny = [f"{20 + row}e-9" for row in range(30)]
    table = read(path, csv_text(a=tiny, b=[1e-9, 0.2, 0.5] * 10, c=[0] * 30))
    assert cells(table, "a") == [float(text) for text in tiny]
    assert noted(table, '"a"', "rescale")
    assert not noted(table, '"b"') and not noted(table, '"c"')
