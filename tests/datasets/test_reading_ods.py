"""The workbooks of LibreOffice."""

import zipfile

import pytest

from fewfit.errors import InputError
from reading import cells, days, labels, read

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "manifest")
)


def cell(value, kind="string", more=""):
    key = {"float": "value", "string": "string-value"}.get(kind, f"{kind}-value")
    return (
        f'<table:table-cell office:value-type="{kind}" office:{key}="{value}" {more}>'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def row(*cells, repeats=1):
    cells = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods(path, *rows):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {SPACES}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {SPACES}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_numbers_dates_times_and_merged_cells(tmp_path):
    blank, covered = "<table:table-cell/>", "<table:covered-table-cell/>"
    town = cell("Hull", more='table:number-rows-spanned="2"')
    early, late = cell("1850-01-01", "date"), cell("2024-01-31T06:00:00", "date")
    path = ods(
        tmp_path / "a.ods",
        row(blank, repeats=2),
        row(blank, "size", "day", "wait", "town", "y"),
        row(blank, cell(1.234, "float"), early, cell("PT06H00M00S", "time"), town, "p"),
        row(blank, cell(2, "float"), late, cell("PT30H00M00S", "time"), covered, "q"),
        row(blank, repeats=1_000_000),
    )
    table = read(path)
    assert {column.name: cells(table, column.name) for column in table.schema.columns} == {
        "size": [1.234, 2],
        "day": [days(1850, 1, 1), days(2024, 1, 31, 6)],
        "wait": [0.25, 1.25],
        "town": ["Hull", "Hull"],
    }
    assert (labels(table), table.row_numbers.tolist()) == (["p", "q"], [4, 5])


def test_a_round_may_be_saved_as_ods(tmp_path):
    (tmp_path / "labels").mkdir()
    lines = row("row", "picked", "y", "a"), row("2", "random", "p", "u"), row("4", "", "q", "w")
    ods(tmp_path / "labels" / "round-001.ods", *lines)
    table = read(tmp_path / "a.csv", "a\nu\nv\nw\n", labels=str(tmp_path / "labels"))
    assert (labels(table), cells(table, "a")) == (["p", "q"], ["u", "w"])


def test_a_sheet_past_the_limit_or_damaged_is_refused(tmp_path):
    wide = cell(1, "float", 'table:number-columns-repeated="1000"')
    with pytest.raises(InputError, match="cells in one sheet"):
        read(ods(tmp_path / "a.ods", row("a", "y"), row(wide, repeats=100_000)))
    with pytest.raises(InputError, match="damaged"):
        read(ods(tmp_path / "a.ods", "<table:table-row>"))
