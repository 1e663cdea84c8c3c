"""Choosing a worksheet, and the cells that Excel holds otherwise than it shows them."""

import datetime as dt
import zipfile

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from fewfit.datasets.formats.detect import read_sheet
from fewfit.errors import InputError
from fewfit.remedies import option
from reading import cells, days, labels, noted, read, workbook

NAMES = [f"q{place}" for place in range(30)]
DATA = [["y", *NAMES], *(["pq"[row % 2], *range(row, row + 30)] for row in range(8))]
CODEBOOK = [["Name", "Meaning"], ["y", "Outcome"], *([name, "A scale"] for name in NAMES)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def one_column(values):
    return [["a", "y"], *([value, "pq"[row % 2]] for row, value in enumerate(values))]


def test_the_data_is_read_and_not_a_longer_codebook(path):
    workbook(path, Key=CODEBOOK, Answers=DATA)
    table = read(path)
    assert labels(table) == [*"pqpqpqpq"]
    assert noted(table, 'Read the sheet "Answers"', option("sheet", "Key"))
    with pytest.raises(InputError, match=r'no column named "z".*Read the sheet "Answers"'):
        read(path, target="z")


def test_a_named_sheet_is_read_even_if_hidden(path):
    book = workbook(path, First=one_column([1, 2]), Second=one_column([7, 9]), Bare=[["a", "y"]])
    book["Second"].sheet_state = "hidden"
    book.save(path)
    assert cells(read(path), "a") == [1, 2]
    assert cells(read(path, sheet="second"), "a") == [7, 9]
    assert read_sheet(path, [], sheet="second").title == "Second"
    with pytest.raises(InputError, match=r'no sheet named "Frist"\. Did you mean "First"'):
        read(path, sheet="Frist")
    with pytest.raises(InputError, match='sheet "Bare": it has no rows'):
        read(path, sheet="Bare")


def test_an_option_of_another_format_is_refused(path, tmp_path):
    workbook(path, data=DATA)
    with pytest.raises(InputError, match="not a text file"):
        read(path, encoding="gbk")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read(tmp_path / "a.csv", "a,y\n1,p\n2,q\n", sheet="data")


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
@pytest.mark.parametrize(
    ("short", "long"), [("h:mm", "h:mm"), ("h:mm", "[h]:mm"), ("[h]:mm", "[h]:mm")]
)
@pytest.mark.parametrize("days", [[0.25, 1, 1.25, 0.5], [1.5, 2.25], [0.25, 70.5, 1.234]])
def test_times_of_a_day_or_more(path, epoch, short, long, days):
    book = workbook(path, data=one_column(days))
    book.epoch = epoch
    for cell in book["data"]["A"][1:]:
        cell.number_format = short if cell.value < 1 else long
    book.save(path)
    table = read(path)
    assert cells(table, "a") == pytest.approx(days)
    assert noted(table, "24 hours or more") == (long == "h:mm")


def test_a_date_of_1900_among_others_stays_a_date(path):
    workbook(path, data=one_column([dt.datetime(1900, 1, 2, 12), dt.datetime(1970, 1, 2, 12)]))
    assert cells(read(path), "a") == [-25565.5, 1.5]


def test_half_converted_dates_are_noted(path):
    dates = ["25/03/2024", dt.date(2024, 5, 3), dt.date(2024, 4, 4), "13/01/2024"]
    workbook(path, data=one_column(dates))
    assert noted(read(path), '"a"', "swapped day and month in 1 cell", "2024-05-03 in row 3")
    workbook(path, data=one_column([*dates, dt.date(2024, 5, 13)]))
    assert read(path).notes == []


def save_formulas(path, result, asks=True, kind=""):
    """With a margin and a sheet before it, since cells are looked up in the file's own XML."""
    rows = [[None, "a", "twice", "y"]]
    rows += [[None, row * row, f"=2*B{row}", "pq"[row % 2]] for row in range(2, 8)]
    workbook(path, about=[["Read me"]], data=rows)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    if not asks:
        parts["xl/calcChain.xml"] = "<calcChain/>"
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            saved = xml.replace("<v></v>", "<v />").replace("<v />", f"<v>{result}</v>")
            saved = saved.replace("><f>", f"{kind}><f>")
            archive.writestr(name, saved if asks else saved.replace('fullCalcOnLoad="1"', ""))


@pytest.mark.parametrize("result", ["", "0"])
def test_formulas_that_were_never_calculated(path, result):
    save_formulas(path, result)
    assert noted(read(path), '6 formulas in "twice"', "cell C2", "save it")
    with pytest.raises(InputError, match=r'sheet "data": .*"twice" were never .* C2\. Open'):
        read_sheet(path, ["a", "twice"])


@pytest.mark.parametrize(
    ("result", "asks", "kind"), [("4", True, ""), ("0", False, ""), ("", False, ' t="str"')]
)
def test_calculated_formulas_are_their_results(path, result, asks, kind):
    save_formulas(path, result, asks, kind)
    sheet = read_sheet(path, ["a", "twice"])
    assert sheet.columns["twice"].to_pylist() == [result] * 6
    assert not noted(sheet, "formula")


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_dates_before_the_start_of_the_calendar(tmp_path, epoch):
    early = [(1850, 1, 1), (1799, 3, 4, 6), (1899, 12, 1)]
    mixed = [(1850, 1, 1), (1902, 5, 6), (1950, 1, 1)]
    rows = [
        [None, dt.datetime(*one), dt.date(*other), -5, dt.time(0), y]
        for one, other, y in zip(early, mixed, "pqp", strict=True)
    ]
    book = workbook(tmp_path / "a.xlsx", one=[[], [None, "a", "b", "c", "d", "y"], *rows])
    book.epoch = epoch
    book.save(tmp_path / "a.xlsx")
    table = read(tmp_path / "a.xlsx")
    assert cells(table, "a") == [days(*each) for each in early]
    assert cells(table, "b") == [days(*each) for each in mixed]
    assert (cells(table, "c"), cells(table, "d")) == ([-5] * 3, [0] * 3)


def test_the_date_zero_is_missing(tmp_path):
    rows = [["a", "y"], [dt.date(1970, 1, 3), "p"], [dt.time(0), "q"]]
    workbook(tmp_path / "a.xlsx", one=rows)
    table = read(tmp_path / "a.xlsx")
    assert cells(table, "a") == [2, None] and noted(table, "date zero", "row 3")
