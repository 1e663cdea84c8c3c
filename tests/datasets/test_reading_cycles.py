"""A date gives its weekday, and a time of day its hour."""

import numpy as np
import pandas as pd
import pytest

from reading import cells, csv_text, days, kinds, noted, read, read_later
from text_tables import command, predictions

MOMENTS = pd.date_range("2024-01-01 00:00", periods=60, freq="11h")
WEEKDAYS, HOURS = MOMENTS.day_name().tolist(), MOMENTS.hour.tolist()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


def names(table):
    return [column.name for column in table.schema.columns]


@pytest.mark.parametrize("form", ["%F %R", "%d/%m/%Y %I:%M %p", "%FT%T+09:30", "%F %T-08:00"])
def test_weekday_and_hour_are_those_of_the_clock_as_written(path, form):
    table = read(path, csv_text(at=MOMENTS.strftime(form)))
    assert (cells(table, "at (weekday)"), cells(table, "at (hour)")) == (WEEKDAYS, HOURS)
    assert [reading.get("from") for reading in table.readings] == [None, None, "at", "at"]


def test_parquet_keeps_the_clock_of_its_zone(tmp_path):
    frame = pd.DataFrame({"at": MOMENTS.tz_localize("+09:00"), "y": list("ab") * 30})
    frame.to_parquet(tmp_path / "a.parquet")
    table = read(tmp_path / "a.parquet")
    assert cells(table, "at (hour)") == HOURS
    assert cells(table, "at")[0] == pytest.approx(days(2023, 12, 31, 15), abs=1e-9)


def test_what_would_say_nothing_is_not_added(path):
    columns = {
        "day": MOMENTS.strftime("%F"),
        "weekly": pd.date_range("2024-01-01 09:00", periods=60, freq="7D"),
        "month": pd.date_range("2020-01-01", periods=60, freq="MS").strftime("%Y-%m"),
        "clock": MOMENTS.strftime("%R"),
        "date of birth": MOMENTS.strftime("%F"),
    }
    assert names(read(path, csv_text(**columns))) == [*columns, "day (weekday)"]


def test_a_cycle_or_its_date_can_be_dropped(path):
    path.write_text(csv_text(at=MOMENTS, z=HOURS))
    assert names(read(path, drop=["at (hour)"])) == ["at", "z", "at (weekday)"]
    assert names(read(path, drop=["at"])) == ["z"]


def test_new_rows_get_them_by_the_stored_rule(path, tmp_path):
    table = read(path, csv_text(at=MOMENTS.strftime("%d/%m/%Y %R"), z=HOURS))
    rows = read_later(table, tmp_path / "new.csv", "z,AT\n1,03/02/2024 23:59+02:00\n2,\n")
    np.testing.assert_array_equal(rows.x[:, 2:], [[5, 23], [np.nan] * 2])
    shown = [rows.cells_of(name).texts.to_pylist() for name in ("at (weekday)", "at (hour)")]
    assert (shown, rows.notes) == ([["Saturday", ""], ["23", ""]], [])
    rows = read_later(table, tmp_path / "new.csv", "z,at\n1,03/02/2024\n")
    np.testing.assert_array_equal(rows.x[0, 2:], [5, np.nan])
    assert noted(rows, "dates without times")


def test_a_time_column_gives_its_cycles_and_is_itself_no_feature(path, tmp_path):
    at = ["", *MOMENTS.strftime("%m/%d/%Y %R")]
    table = read(path, csv_text(at=at, z=[0, *HOURS]), time="at")
    assert kinds(table)["at"] == "time" and names(table) == ["z", "at (weekday)", "at (hour)"]
    assert cells(table, "at (weekday)") == WEEKDAYS
    rows = read_later(table, tmp_path / "new.csv", "z,at\n1,02/03/2024 07:00\n")
    assert rows.x.tolist() == [[1, 5, 7]]
    rows = read_later(table, tmp_path / "new.csv", "z\n1\n")
    assert np.isnan(rows.x[0, 1:]).all() and noted(rows, '"at" is not in the file')
    one_week = read(path, csv_text(at=MOMENTS[:15], z=HOURS[:15]), time="at")
    assert names(one_week) == ["z", "at (hour)"]


def test_a_model_learns_the_weekend_and_gives_it_as_its_reason(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    at = pd.date_range("2024-01-01", periods=160, freq="29h")
    frame = pd.DataFrame({"at": at, "y": np.where(at.weekday > 4, "late", "prompt")})
    frame[:120].to_csv("a.csv", index=False)
    command(capsys, "fit", "a.csv", "--target", "y")
    found = predictions(capsys, "a.fewfit", frame[120:], "--reasons", 1)
    assert found["predicted"].tolist() == frame["y"][120:].tolist()
    reasons = {*found[found["predicted"] == "late"].iloc[:, -1]}
    assert reasons == {"at (weekday) = Saturday", "at (weekday) = Sunday"}
    command(capsys, "evaluate", "a.fewfit", "new.csv")
    command(capsys, "explain", "a.fewfit")
    assert "Saturday" in (tmp_path / "a-explained.html").read_text()
