"""What stands around a table's rows is left out, and a row of data never is."""

import numpy as np
import pytest

from fewfit.datasets.formats.detect import read_sheet
from fewfit.errors import InputError
from reading import assert_same, cells, kinds, labels, noted, read

HEADER = "age,town,plan,bmi,y\n"
PEOPLE = [
    (
        20 + row * 7 % 41,
        ("Leeds", "York")[row % 2],
        "ABC"[row % 3],
        18.5 + row % 11,
        "pq"[row // 3 % 2],
    )
    for row in range(30)
]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


BODY = lines(PEOPLE)
QUESTIONS = "How old are you?,Where do you live?,Plan,Your BMI,Would you renew?\n"
CODES = ",".join(f'"{{""Id"":""Q{place}""}}"' for place in range(5)) + "\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


@pytest.fixture
def clean(tmp_path):
    return read(tmp_path / "clean.csv", HEADER + BODY)


def sheet_of(path, content):
    path.write_text(content)
    return read_sheet(path, [])


@pytest.mark.parametrize(
    "further",
    [
        [QUESTIONS, CODES],
        ["Open answer,Answer,Answer,,Answer\n"],
        ["years,,,kg/m2,\n"],
        ["1/min,,,10^9/L,\n"],
        ["Alter,Ort,Tarif,BMI,Ziel\n", "int,text,text,float,text\n", "years,-,-,kg/m2,-\n"],
        ["Rate it from 1 to 5,,,,Would you renew?\n"],
    ],
)
def test_further_header_rows_are_left_out(path, clean, further):
    table = read(path, HEADER + "".join(further) + BODY)
    assert_same(table, clean)
    assert [note[:14] for note in table.notes] == [
        f"Left out row {2 + row}" for row in range(len(further))
    ]


def test_further_header_rows_above_few_rows(path):
    sheet = sheet_of(path, HEADER + QUESTIONS + CODES + lines(PEOPLE[:2]))
    assert sheet.row_numbers.tolist() == [4, 5]


def test_further_header_above_words_and_tick_boxes(path):
    rows = [(town, plan, "Email" * (plan == "A"), y) for _, town, plan, _, y in PEOPLE]
    table = read(path, "town,plan,contact,y\nAnswer,Answer,Email,Answer\n" + lines(rows))
    assert labels(table) == [row[-1] for row in rows]


@pytest.mark.parametrize(
    "first",
    [
        "refused,Hull,D,refused,p",
        "refused,York,D,refused,",
        "33,Hull,D,,r",
        "<18,Hull,D,>40,r",
        "unknown,Hull,,n/a,r",
        ",Hull,D,,r",
        "about 30,,,about 22,r",
    ],
)
def test_an_odd_first_row_is_data(path, first):
    assert sheet_of(path, f"{HEADER}{first}\n{BODY}").row_numbers[0] == 2


def test_a_first_row_with_a_code_like_the_others_is_data(path):
    rows = [(f"P{100 + row}", row % 7, row % 5) for row in range(20)]
    assert sheet_of(path, "id,a,b\nP099,refused,refused\n" + lines(rows)).row_numbers[0] == 2


def test_a_doubtful_first_row_is_kept_with_a_note(path):
    table = read(path, f"{HEADER},Ort,Tarif,,Ziel\n{BODY}")
    assert labels(table)[0] == "Ziel"
    assert noted(table, "Row 2 is unlike", "kept")


@pytest.mark.parametrize("name", ['"{}"', "r{}", "{}"])
def test_row_names_before_commas(path, clean, name):
    rows = [(name.format(place), *row) for place, row in enumerate(PEOPLE, 1)]
    table = read(path, HEADER + lines(rows))
    assert_same(table, clean)
    assert kinds(table)["rownames"] == "id"
    assert noted(table, "one name too few")


def test_quoted_row_names_of_a_few_chosen_rows(path):
    sheet = sheet_of(path, '"a","b"\n"17",5,1\n"4",6,2\n')
    assert {name: column.to_pylist() for name, column in sheet.columns.items()} == {
        "rownames": ["17", "4"],
        "a": ["5", "6"],
        "b": ["1", "2"],
    }


def test_decimal_commas_after_an_id_are_no_row_names(path):
    rows = [(row + 1, 60 + row, 5, "pq"[row % 2]) for row in range(20)]
    with pytest.raises(InputError, match="row 2 has 4 values"):
        read(path, "id,weight,y\n" + lines(rows))


@pytest.mark.parametrize(
    "second", ["bmi,town,y,age,plan", "BMI,Town,Y,Age,Plan", "\ufeffbmi,town,y,age,plan"]
)
def test_a_second_export_is_matched_by_name(path, clean, second):
    moved = [(bmi, town, y, age, plan) for age, town, plan, bmi, y in PEOPLE[10:20]]
    content = f"{HEADER}{lines(PEOPLE[:10])}{second}\n{lines(moved)}{HEADER}{lines(PEOPLE[20:])}"
    table = read(path, content)
    assert_same(table, clean)
    assert noted(table, "another order", "row 12")


def test_a_second_export_loses_its_further_header_rows_too(path, clean):
    top = HEADER + QUESTIONS + CODES
    assert_same(read(path, top + lines(PEOPLE[:10]) + top + lines(PEOPLE[10:])), clean)


@pytest.mark.parametrize(
    ("second", "name"),
    [
        ("age,town,bmi,y", "plan"),
        ("age,city,plan,bmi,y", "city"),
        ("day,age,town,plan,bmi,y,week", "day"),
    ],
)
def test_a_second_export_with_other_columns_is_refused(path, second, name):
    with pytest.raises(InputError, match=f'row 32 is a second header.*"{name}"'):
        read(path, f"{HEADER}{BODY}{second}\n{BODY}")


def test_values_that_are_also_names_are_no_header(path):
    table = read(path, "tea,milk,y\ntea,none,p\nmilk,milk,q\nmilk,tea,p\nnone,tea,q\n")
    assert cells(table, "tea") == ["tea", "milk", "milk", "none"]


@pytest.mark.parametrize("between", [" \n", "5\tshort\n"])
def test_stray_quotes_around_an_odd_line_are_noted(path, between):
    rows = lines([(row, "wide", "pq"[row % 2]) for row in range(6)], "\t")
    table = read(path, f'a\tb\ty\n{rows}7\t"big\tp\n{rows}{between}8\t12"\tq\n')
    assert noted(table, "row 8 to row 16", "stray quote")


def test_stray_quotes_cost_no_row_where_each_line_has_as_many_tabs(path):
    table = read(path, 'a\ty\nk\tp\n"big\tp\n\nk\tq\n12"\tq\n')
    assert list(table.row_numbers) == [2, 3, 5, 6]
    assert table.schema.columns[0].values == ("k", '"big', '12"')


RATED = [(("Good", "Poor")[row % 2], 20 + row * row % 23, row % 2, 1.5 * row) for row in range(12)]
SUMS = np.sum([row[1:] for row in RATED], axis=0)


@pytest.mark.parametrize(
    "footer",
    [
        [("Total", *SUMS)],
        [("Average", *(SUMS / 12).round(1))],
        [("Mean", *(SUMS / 12).round().astype(int))],
        [("Total", *SUMS), ("Average", *SUMS / 12), ("Source: our own survey", "", "", "")],
        [("Total", *SUMS + 9)],
        [("Yhteensä", *SUMS)],
        [("", *SUMS)],
    ],
)
def test_totals_are_left_out(path, footer):
    sheet = sheet_of(path, "rating,a,b,c\n" + lines(RATED + footer))
    assert len(sheet.row_numbers) == 12
    assert noted(sheet, "row 14 as a total")


@pytest.mark.parametrize(
    "last",
    [
        ("Average", 50, 1, 31),
        ("Average", round(SUMS[0] / 12), 0, 2),
        ("Average", 50, "", ""),
        ("Average", "", 0, ""),
        ("Total", 25, 1, 3),
        ("Huge", 900, 7, 800),
    ],
)
def test_a_last_row_that_sums_nothing_up_is_data(path, last):
    sheet = sheet_of(path, "rating,a,b,c\n" + lines([*RATED, last]))
    assert (len(sheet.row_numbers), sheet.notes) == (13, [])


def test_average_below_two_rows_is_data(path):
    sheet = sheet_of(path, "rating,a,b\nGood,3,20\nPoor,5,26\nAverage,8,29\n")
    assert sheet.columns["rating"].to_pylist() == ["Good", "Poor", "Average"]


def test_average_in_a_column_of_ids_is_a_total(path):
    rows = [(f"P{row}", row) for row in range(12)]
    assert len(sheet_of(path, "who,a\n" + lines([*rows, ("Average", 2)])).row_numbers) == 12
