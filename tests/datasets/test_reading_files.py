"""A file as people save it gives the same table as a clean one, or an error with the cause."""

import contextlib
import csv
import datetime
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewfit.datasets.sheets import limits, sheet
from fewfit.errors import InputError
from reading import assert_same, cells, kinds, labels, noted, read, workbook

CLEAN = """size,town,seen,y
1.5,Orléans,2024-01-31,no
-2.25,Köln,2024-02-01,yes
,Orléans,2024-03-15,no
1200,Köln,,yes
4.125,Köln,2023-12-25,no
6,Orléans,2024-01-02,no
"""
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, *BODY = CLEAN.splitlines(keepends=True)
FORMS = {
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "a hint for Excel": "sep=;\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-32": CLEAN.encode("utf-32"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Sales, 2024\n\n" + CLEAN,
    "title as a spreadsheet saves it": "Sales;;;\n;;;\n" + EUROPEAN,
    "details that name the target": "Target,y\nRows,6\n\n" + CLEAN,
    "group names": "Shape,,When,Outcome\n" + CLEAN,
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,\n  \n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("Köln", "Köln\u00a0"),
    "separate accents": CLEAN.replace("é", "e\u0301", 1),
    "mixed case": CLEAN.replace("no\n", "NO\n", 1).replace("Köln", "köln", 1),
    "last separator": CLEAN.replace("\n", ",\n"),
    "last separator on rows only": HEADER + "".join(BODY).replace("\n", ",\n"),
    "empty first column": "".join("," + line for line in [HEADER, *BODY]),
    "total": CLEAN + "Total,,,2\n",
    "footnote": CLEAN + "\nSource: our own survey\n",
    "two files joined": "".join([HEADER, *BODY[:3], HEADER, *BODY[3:]]),
    "missing values spelt out": CLEAN.replace("\n,", "\nN/A,").replace(",,", ",#N/A,"),
}


@pytest.fixture
def clean(tmp_path):
    return read(tmp_path / "clean.csv", CLEAN)


def test_clean_file(clean):
    assert cells(clean, "size") == [1.5, -2.25, None, 1200, 4.125, 6]
    assert clean.schema.columns[1].values == ("Orléans", "Köln")
    assert cells(clean, "seen")[:4] == [19753, 19754, 19797, None]
    assert labels(clean) == ["no", "yes", "no", "yes", "no", "no"]
    assert kinds(clean) == {"size": "numeric", "town": "nominal", "seen": "date", "y": "target"}
    assert clean.notes == []
    assert clean.x.flags.c_contiguous


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_equal_the_clean_file(tmp_path, clean, form):
    assert_same(read(tmp_path / "sales 2024 (été).csv", FORMS[form]), clean)


def test_rows_span_several_blocks(tmp_path, clean, monkeypatch):
    monkeypatch.setattr(sheet, "BLOCK", 7)
    assert_same(read(tmp_path / "a.csv", CLEAN), clean)


def test_units_row_is_no_class(tmp_path):
    rows = "".join(f"{row * row},{row % 4}.5,{'ab'[row % 2]}\n" for row in range(8))
    table = read(tmp_path / "a.csv", "mass,area,y\nkg,m2,a or b\n" + rows)
    assert table.schema.classes == ("a", "b")
    assert noted(table, "row 2", "units")


def test_spaces_and_row_names_as_r_writes_them(tmp_path):
    table = read(tmp_path / "a.txt", '"a" "y"\n"r1" 5 "p q"\n"r2"  7 "s"\n"r3" 9 "s"\n')
    assert cells(table, "a") == [5, 7, 9]
    assert labels(table) == ["p q", "s", "s"]


def test_odd_names_stay_text(tmp_path):
    table = read(
        tmp_path / "a.csv", "<script>,a,a,,a (2),=SUM(A1)\n1,2,3,4,5,p\n6,7,8,9,0,q\n", "=SUM(A1)"
    )
    names = [column.name for column in table.schema.columns]
    assert names == ["<script>", "a", "a (3)", "column 4", "a (2)"]
    assert table.x.tolist() == [[1, 2, 3, 4, 5], [6, 7, 8, 9, 0]]
    assert noted(table, "renamed", '"a (3)"')


def test_a_value_of_several_lines_is_read_and_stray_quotes_are_noted(tmp_path):
    table = read(tmp_path / "a.csv", 'a,b,y\n1,"12 High St\nLeeds, UK",p\n2,k,q\n')
    assert (cells(table, "b"), table.notes) == (["12 High St Leeds, UK", "k"], [])
    table = read(tmp_path / "a.csv", 'a,b,y\n1,",p\n2,k,q\n3,",p\n4,k,q\n')
    assert noted(table, "row 2 to row 4", "stray quote")


def test_a_last_row_of_data_is_no_total(tmp_path):
    table = read(tmp_path / "a.csv", "grade,a,y\ngood,1,p\nbad,2,q\naverage,4,p\n")
    assert cells(table, "grade") == ["good", "bad", "average"]


def test_short_row_is_noted(tmp_path):
    table = read(tmp_path / "a.csv", "y,a,b\np,1,2\nq,3\np,5,6\n")
    assert cells(table, "b") == [2, None, 6]
    assert noted(table, "fewer values", "row 3")


def test_a_value_spelt_like_the_target_is_no_header(tmp_path):
    table = read(tmp_path / "a.csv", ",b,Churn\nu,x,churn\nv,z,stay\nw,z,stay\n", "Churn")
    assert labels(table) == ["churn", "stay", "stay"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("a,y\n", "no rows below"),
        ("a,Y\n1,p\n2,q\n", 'no column named "y". Did you mean "Y"\\?'),
        ("1,2,p\n3,4,q\n", "first row must name the columns"),
        ("a,b\nn,y\ny,n\ny,y\n", 'no column named "y"'),
        ("a,y\n1,p\n2,5,q\n", "row 3 has 3 values, but the header names 2"),
        ("a,y\n1,5,p\n2,5,q\n3,5,q\n", "row 2 has 3 values"),
        ('a,y\n1,p\n2,"q\n3,p\n', "row 3 opens a quote"),
        ('a,b,c,y\n1,",1,p\n2,k,1,q\n3,k,",p\n4,k,2,q\n', "row 2 opens a quote"),
        ('[{"a": 1, "y": 2}]', "it is JSON"),
        ("<!DOCTYPE html><p>Sign in", "a web page"),
        (b"\x89PNG\r\n" + bytes(range(256)) * 4, "not a table"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-20], "cut short"),
        (b"PK\x03\x04 and no more", "Excel workbook"),
        (b"PAR1\x15 and no more", "Parquet"),
        ("a,y\n1,p\n2,p\n", 'every row has the class "p"'),
        ("a,y\n1,\n2,\n", "no row has a label"),
        ("y\np\nq\n", "no column is left"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"^a\.csv: .*{message}"):
        read(tmp_path / "a.csv", content)


def test_absent_file_and_folder(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv: there is no such file"):
        read(tmp_path / "a.csv")
    with pytest.raises(InputError, match="not a file"):
        read(tmp_path)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=4, max_size=4),
    st.text("ab,;\"'|", max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, numbers, text, separator):
    words = [f"k{text}k", "other", f"k{text}k", "other"]
    content = io.StringIO()
    rows = [("a", "b", "y"), *zip(numbers, words, "pqqp", strict=True)]
    csv.writer(content, delimiter=separator).writerows(rows)
    table = read(tmp_path_factory.mktemp("csv") / "a.csv", content.getvalue())
    assert (cells(table, "a"), cells(table, "b")) == (numbers, words)


def test_damaged_files_never_crash(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.read_csv(io.StringIO(CLEAN))
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    arff = "@relation r\n@attribute a date 'yy'\n@attribute y {p,'q'}\n@data\n11,p\n{0 12, 1 q}\n"
    originals = [
        CLEAN.encode(),
        arff.encode(),
        frame.to_parquet(),
        (tmp_path / "a.xlsx").read_bytes(),
    ]
    outcomes = []
    for original in originals * 25:
        damaged = np.frombuffer(original, np.uint8).copy()
        damaged[random.integers(len(damaged), size=2)] = random.choice([*b'\0\n",{%\xff1'], 2)
        outcomes.append(None)
        with contextlib.suppress(InputError):
            outcomes[-1] = read(tmp_path / "damaged", damaged.tobytes())
    assert 0 < outcomes.count(None) < len(outcomes)


def test_workbook_with_a_title_a_margin_and_other_sheets(tmp_path, clean):
    day = datetime.date
    rows = [
        [],
        [None, "Sales"],
        [None, "size", "town", "seen", "y"],
        [None, 1.5, "Orléans", day(2024, 1, 31), "no"],
        [None, "-2,25", "Köln", "2024-02-01", "yes"],
        [None, "#DIV/0!", "Orléans", day(2024, 3, 15), "no"],
        [None, 1200, "Köln", None, "yes"],
        [None, 4.125, None, day(2023, 12, 25), "no"],
        [None, 6, "Orléans", datetime.datetime(2024, 1, 2), "no"],
        [None, 7, "Köln"],
    ]
    path = tmp_path / "a.xlsx"
    book = workbook(path, empty=[], about=[["Read me"]], data=rows)
    book["data"].merge_cells("C7:C8")
    book.save(path)
    table = read(path)
    assert_same(table, clean)
    assert noted(table, 'sheet "data"')
    assert noted(table, "header is row 3")
    assert noted(table, "no label", "row 10")


def test_parquet_keeps_its_declared_types(tmp_path):
    pd.DataFrame(
        {
            "number": [1.234, None, 5.678],
            "count": pd.array([1, None, 3], "Int64"),
            "grade": pd.Categorical(["NA", "b", None], ["b", "unused", "NA"]),
            "level": pd.Categorical([3, 1, 3]),
            "word": ["u", None, "v"],
            "flag": [True, False, True],
            "when": pd.to_datetime(["1970-01-02 13:00+01:00", None, "1970-01-01 01:00+01:00"]),
            "day": [datetime.date(1970, 1, 11), None, datetime.date(1969, 12, 31)],
            "wait": pd.to_timedelta(["36h", None, "0h"]),
            "list": [[1], [2], []],
            "y": pd.Categorical(["p", "q", "p"], ["q", "r", "p"]),
        }
    ).to_parquet(tmp_path / "a.parquet", row_group_size=2)
    table = read(tmp_path / "a.parquet")
    assert {column.name: cells(table, column.name) for column in table.schema.columns} == {
        "number": [1.234, None, 5.678],
        "count": [1, None, 3],
        "grade": ["NA", "b", None],
        "level": ["3", "1", "3"],
        "word": ["u", None, "v"],
        "flag": ["True", "False", "True"],
        "when": [1.5, None, 0],
        "day": [10, None, -1],
        "wait": [1.5, None, 0],
    }
    assert table.schema.columns[2].values == ("b", "unused", "NA")
    assert table.schema.classes == ("q", "p")
    assert noted(table, '"list"')
    assert noted(table, "no row", '"r"')


@pytest.mark.parametrize(
    ("start", "piece", "repeats", "message"),
    [
        (b"a,y\n", b"1,p\n" * 10**5, 101, "10,000,000 rows"),
        (b"a,y\n", b"x" * 10**6, 100, "bytes in one line"),
        (b"y", b",a" * 50_001, 1, "50,000 columns"),
        (b"y" + b",a" * 999 + b"\n", b"p\n" * 10**5, 3, "200,000,000 cells"),
    ],
    ids=["rows", "line", "columns", "cells"],
)
def test_small_gzip_that_unpacks_past_a_limit(tmp_path, start, piece, repeats, message):
    packed = gzip.compress(start) + gzip.compress(piece) * repeats
    with pytest.raises(InputError, match=f"more than .*{message}"):
        read(tmp_path / "a.csv.gz", packed)


def test_workbook_with_one_far_cell_is_refused_before_it_is_opened(tmp_path):
    book = workbook(tmp_path / "a.xlsx", data=[["a", "y"], [1, "p"], [2, "q"]])
    book["data"]["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert cells(read(tmp_path / "a.xlsx"), "a") == [1, 2]
    book["data"]["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="cells in one sheet"):
        read(tmp_path / "a.xlsx")


def test_workbook_that_unpacks_or_repeats_a_text_past_the_limit(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 10**6}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1" t="s"><v>0</v></c>' * 3000)
    with pytest.raises(InputError, match="2,000,000,000 bytes"):
        read(tmp_path / "a.xlsx")
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    workbook(tmp_path / "b.xlsx", data=[["a", "y"], [1, "p"], [2, "q"]])
    with pytest.raises(InputError, match="1,000 bytes"):
        read(tmp_path / "b.xlsx")


def test_small_parquet_file_with_too_many_rows(tmp_path):
    pq.write_table(pa.table({"y": pa.nulls(limits.MAX_ROWS + 1)}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match="more than 10,000,000 rows"):
        read(tmp_path / "a.parquet")
