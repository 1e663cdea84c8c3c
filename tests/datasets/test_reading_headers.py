"""Rows of types and units under a header, and files that have no header."""

import pytest

from fewfit.datasets.formats.detect import read_sheet
from fewfit.errors import InputError
from reading import csv_text, labels, noted, read, read_later

WORDS = ["late", "lost", "wet", "torn", "open", "small"]
TEXTS = [f"my parcel was {one} and {other}" for one in WORDS for other in WORDS]
BODY = "".join(f"{text}\t{'pq'[row % 2]}\n" for row, text in enumerate(TEXTS))
NUMBERS = "".join(f"{row % 7}.5,{row * row % 11},{row % 3}\n" for row in range(1, 30))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.txt"


@pytest.mark.parametrize(
    "further",
    [
        "string\tdiscrete\nmeta\tclass\n",
        "s\td\n\tc\n",
        "string\tp q\n\tclass\n",
        "text\tcategory\n",
    ],
)
def test_rows_of_types_are_left_out(path, further):
    assert labels(read(path, f"said\ty\n{further}{BODY}")) == ["p", "q"] * 18


def test_values_that_are_spelt_like_types_stay(path):
    assert len(read(path, csv_text(a=["date", "text"] * 5, y=["class", "meta"] * 5)).y) == 10


@pytest.mark.parametrize(
    "content", ["weight,town\nkg,\n70,Hull\n", "weight,town\nkg,(in full)\n70,Hull\n"]
)
def test_units_above_new_rows_are_left_out_as_in_training(path, tmp_path, content):
    rows = "".join(f"{60 + n % 9},{['Hull', 'York'][n % 2]},{'pqq'[n % 3]}\n" for n in range(20))
    table = read(path, f"weight,town,y\nkg,(in full),p or q\n{rows}")
    new = read_later(table, tmp_path / "new.csv", content)
    assert (new.x.tolist(), new.row_numbers.tolist()) == ([[70, 0]], [3])
    assert noted(new, "Left out row 2")


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(TEXTS),
        "\n".join(text.replace(" and", ", and" * (row % 4 > 0)) for row, text in enumerate(TEXTS)),
        "\n".join(f"我的包裹{chr(0x4E00 + row)}到现在还没有送到" for row in range(9)),
        BODY,
        NUMBERS,
    ],
    ids=["texts", "texts with commas", "Chinese", "texts and labels", "numbers"],
)
def test_a_first_row_of_data_is_kept(path, content):
    path.write_text(content, encoding="utf-8")
    sheet = read_sheet(path, ["topic"])
    rows = zip(*(column.to_pylist() for column in sheet.columns.values()), strict=True)
    assert [sheet.separator.join(row) for row in rows] == content.splitlines()
    assert next(iter(sheet.columns)) == "column 1" and noted(sheet, "Row 1 looks like data")


@pytest.mark.parametrize(
    ("header", "body"),
    [
        *(
            (name, "\n".join(TEXTS))
            for name in (
                "text",
                "Open survey response text",
                "What did you think of our post today?",
            )
        ),
        *((names, NUMBERS) for names in ("0,1,2", "2019,2021,2024", "a,1,2")),
    ],
)
def test_odd_names_are_still_a_header(path, header, body):
    path.write_text(f"{header}\n{body}")
    assert list(read_sheet(path, ["topic"]).columns) == header.split(",")


def test_a_file_without_a_header_takes_a_target_by_its_place(path):
    assert labels(read(path, BODY, target="column 2")) == ["p", "q"] * 18
    with pytest.raises(InputError, match="The first row must name the columns"):
        read(path, target="topic")


def test_a_round_that_is_headed_by_the_first_text_keeps_its_labels(path, tmp_path):
    (tmp_path / "labels").mkdir()
    lines = f"row,picked,y,{TEXTS[0]}\n2,random,p,{TEXTS[1]}\n5,random,q,{TEXTS[4]}\n"
    (tmp_path / "labels" / "round-001.csv").write_text(lines)
    table = read(path, "\n".join(TEXTS), labels=str(tmp_path / "labels"))
    assert (table.row_numbers.tolist(), table.all_rows) == ([2, 5], 36)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (lambda: "x" * 10_000_001, "bytes in one line.*row 3"),
        (lambda: '"' + ("x" * 999 + "\n") * 10_001 + '"', "starts in row 3 has more than"),
    ],
)
def test_an_overlong_row_is_refused_for_its_length(path, cell, cause):
    with pytest.raises(InputError, match=cause):
        read(path, f"a,y\nb,p\n{cell()},q\nc,p\n")
