"""RIS exports, as databases write them."""

import pandas as pd
import pytest
import rispy

import fewfit
from fewfit.datasets.formats.detect import read_sheet
from fewfit.datasets.formats.frame import sheet_of_frame
from fewfit.errors import InputError
from fewfit.labelling.duplicates import originals

FIRST = """Provider: A Database
1.
TY  - JOUR
T1  - Aspirin for the prevention of migraine in adults
N2  - A trial of aspirin,
which runs over a line.
N2  - It has a second part.
A1  - One, A.
A1  - Two, B.
Y1  - 2001/05//
XX  - a tag of its own
ER  -

Link to the full text
"""
SECOND = """TY  - JOUR
TI  - Über Statine und das Herz
KW  - heart
KW  - statins
ER  -
TY  - JOUR
TI  - ASPIRIN FOR THE PREVENTION OF MIGRAINE IN ADULTS.
PY  - 2001
ER  -
"""


def joined(path):
    """Two exports in one file, each with its byte-order mark and its own line ends."""
    path.write_bytes(FIRST.replace("\n", "\r\n").encode("utf-8-sig") + SECOND.encode("utf-8-sig"))
    return path


def test_a_record_is_a_row(tmp_path):
    sheet = read_sheet(joined(tmp_path / "export.txt"), [])
    cells = {name: column.to_pylist() for name, column in sheet.columns.items()}
    assert list(sheet.row_numbers) == [1, 2, 3] and cells.pop("title")[1].startswith("Über")
    assert cells == {
        "abstract": ["A trial of aspirin, which runs over a line. It has a second part.", "", ""],
        "keywords": ["", "heart; statins", ""],
        "authors": ["One, A.; Two, B.", "", ""],
        "year": ["2001", "", "2001"],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SECOND.removesuffix("ER  -\n"), "cut short"),
        (SECOND.replace("ER  -\n", "", 1), "line 5 starts a record"),
        (SECOND.replace("ER  -\nTY  - JOUR", "ER  -"), "line 8 ends a record"),
        ("TY  - JOUR\nPY  - 2001\nER  -\n", "has a title"),
    ],
)
def test_no_record_is_lost_in_silence(tmp_path, text, cause):
    (tmp_path / "t.ris").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_sheet(tmp_path / "t.ris", [])


def test_the_export_has_every_tag_and_each_label(tmp_path):
    table = joined(tmp_path / "refs.ris")
    job = fewfit.LabellingJob(tmp_path / "labels", table, "included", find="yes")
    assert sorted(job.ask(5).index) == [1, 2]  # the third is the first again
    job.record({1: "yes", 2: "no"})
    out = tmp_path / "out.ris"
    assert job.export(out)["duplicate_of"].fillna(0).tolist() == [0, 0, 1]
    before = rispy.loads(FIRST + SECOND)
    for record, label in zip(before, ["yes", "no", "yes"], strict=True):
        record.setdefault("keywords", []).append(f"fewfit:included={label}")
    assert rispy.load(out, encoding="utf-8") == before

    again = fewfit.LabellingJob(tmp_path / "again", out, "included", find="yes")
    assert again.labels.tolist() == ["yes", "no", "yes"] and again.status().found == 1
    assert [each.name for each in again.pool.table.schema.columns] == [
        "title",
        "abstract",
        "keywords",
    ]
    again.record({1: "no"})  # a correction stands for every record of its paper
    assert again.export(tmp_path / "new.ris")["included"].tolist() == ["no"] * 3
    assert again.status().found == 0
    again.record({2: "yes"})
    again.export(out := tmp_path / "twice.ris")
    assert rispy.load(out, encoding="utf-8")[1]["keywords"][2:] == ["fewfit:included=yes"]


def test_only_records_of_one_paper_are_duplicates():
    long = "A randomised trial of one thing against another"
    records = [
        (long, "", 2001, ""),
        (long.upper() + ".", "The fuller record.", 2001, "10.1/a"),
        (long[:30], "", 2002, "https://doi.org/10.1/A"),
        (long, "An update.", 2009, ""),
        ("Another talk at the same conference", "", 2001, "10.1/a"),
        ("Editorial", "", 2001, ""),
        ("Editorial", "", 2001, ""),
        (f"{long}, part", "One.", 2005, "10.1/b"),
        (f"{long}, part", "Two.", 2005, "10.1/c"),
    ]
    frame = pd.DataFrame(records, columns=["Title", "Abstract", "Year", "DOI"])
    assert list(originals(sheet_of_frame(frame))) == [1, 1, 1, 3, 4, 5, 6, 7, 8]
    tickets = frame.rename(columns={"Abstract": "body"})
    assert list(originals(sheet_of_frame(tickets))) == list(range(9))
