"""Rounds as people save them. A label is never lost, and never lands on another row."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fewfit.datasets.prepare import prepare
from fewfit.datasets.rounds.rewriting import agree
from fewfit.files import create
from fewfit.models.archive import load
from fewfit.models.thresholds import OnWholeTable
from fewfit.specs import DatasetSpec
from labelling_job import Job, labels_in, patients
from support import ROOT


@pytest.fixture
def job(tmp_path, capsys):
    return Job(tmp_path, capsys)


def test_a_round_has_the_rows_own_cells(job):
    asked = job.next("--count", 16)
    assert list(asked) == ["row", "picked", "state", "id", "age", "dose", "ward"]
    assert list(asked["id"]) == list(job.frame["id"][asked["row"].astype(int) - 2])
    assert list(np.flatnonzero(asked["picked"] == "random")) == [11, 15]
    assert set(asked["picked"]) == {"random", "chosen"}


def test_a_sorted_round_among_labelled_rows(tmp_path, capsys):
    known = np.arange(300) % 7 == 0
    job = Job(tmp_path, capsys, known=known)
    filled = job.save(job.next().sort_values("age"))
    own = dict(zip(np.flatnonzero(known) + 2, job.frame["state"][known], strict=True))
    assert not own.keys() & labels_in(filled).keys()
    assert job.read() == own | labels_in(filled)


@pytest.mark.parametrize(
    "how",
    [
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig", "lineterminator": "\r\n", "quoting": 1},
        {"float_format": "%.4f"},
    ],
)
def test_other_ways_to_save_a_round(job, how):
    filled = job.next()
    job.save(filled.astype({"age": float, "dose": float, "row": float}).iloc[::-1, ::-1], **how)
    assert job.read() == labels_in(filled)


def test_a_workbook_beside_the_blank_round(job):
    filled = job.next()
    numbers = filled.astype({"age": float, "dose": float, "row": int})
    numbers.assign(comment="seen").to_excel(job.labels / "round-001.xlsx", index=False)
    (job.labels / "~$round-001.xlsx").write_bytes(b"\x07lock")
    assert job.read() == labels_in(filled)
    job.next()
    assert job.rounds()[-1].name == "round-002.csv" and "No label yet" not in job.said


def test_a_file_under_another_name_is_pointed_out(job):
    job.next().to_excel(job.labels / "mine.xlsx", index=False)
    job.next()
    assert '"mine.xlsx"' in job.said


def test_blanks_are_kept_and_not_asked_for_again(job):
    whole = job.next("--count", 5)
    job.save(whole.assign(state=[*whole["state"][:4], ""]))
    before = job.rounds()[0].read_bytes()
    second = job.save(job.next("--count", 295))
    assert "No label yet for 1 row" in job.said and job.rounds()[0].read_bytes() == before
    assert set(second["row"]) == {str(row) for row in range(2, 302)} - set(whole["row"])
    assert job.read() == labels_in(whole[:4], second)

    whole.to_csv(job.rounds()[0], index=False)
    assert job.read() == labels_in(whole, second)
    assert job.command("next") == 0 and len(job.rounds()) == 2
    assert "no more to ask for" in job.said and "Every row has a label, so" in job.said


def test_no_class_then_one_and_a_third_in_round_three(job):
    job.save(job.next("--count", 6).assign(state="well"))
    second = job.save(job.next("--count", 30))
    assert (second["picked"] == "random").sum() == 14  # every other one, from the tenth row asked
    assert "There is no score yet" in job.said
    third = job.next("--count", 6)
    third.loc[:2, "state"] = "cured"
    job.save(third)
    assert len(job.next()) == 20 and '3 "cured"' in job.said
    assert set(job.table().schema.classes) == {"well", "ill", "cured"}
    assert list(pd.read_csv(job.labels / "progress.csv")["labels"]) == [36, 42]


def test_letter_case_and_spaces_make_no_new_class(job):
    first = job.save(job.next())
    second = job.next()
    job.save(second.assign(state=" " + second["state"].str.upper()))
    assert job.read() == job.read(nominal=["state"]) == labels_in(first, second)


def test_a_corrected_cell_is_a_newer_label_and_a_cleared_one_takes_none_away(job):
    first = job.save(job.next())
    job.next()
    first.loc[0, "state"] = {"ill": "well", "well": "ill"}[first["state"][0]]
    first.assign(state=[first["state"][0], "", "?", *first["state"][3:]]).to_csv(
        job.rounds()[0], index=False
    )
    assert job.read() == labels_in(first.drop(index=2))


def test_rounds_that_are_moved_renamed_or_cut_keep_their_labels(job):
    filled = [job.save(job.next()) for _ in range(5)]
    job.next()
    first, second, third, fourth, _, last = job.rounds()
    (job.labels / "old").mkdir()
    for file in second, last:
        file.rename(job.labels / "old" / file.name)
    third.rename(job.labels / "done.txt")
    filled[0][:7].to_csv(first, index=False)
    fourth.write_bytes(fourth.read_bytes()[:200])
    job.next()
    assert job.read() == labels_in(*filled) and job.rounds()[-1].name == "round-007.csv"
    assert 'no longer has "round-002.csv" and "round-003.csv"' in job.said
    assert "round-001.csv lacks 13 rows" in job.said and 'lacks "round-006.csv"' in job.said
    assert "round-004.csv is not read again, and its labels are kept" in job.said


def test_fit_keeps_the_labels_that_it_reads(job):
    first = job.save(job.next("--count", 30))
    assert job.command("fit", "--out", job.data.with_name("m")) == 0
    job.rounds()[0].unlink()
    assert job.read() == labels_in(first)


def test_a_stray_cell_below_a_round_is_passed_over(job):
    first = job.next()
    job.save(pd.concat([first, pd.DataFrame({"state": ["ill"]})]))
    job.next()
    assert job.read() == labels_in(first) and "Passed over line 22" in job.said


def test_a_corrected_cell_of_a_round_stops_nothing(job):
    first = job.next()
    job.save(first.assign(age=["51,5 or so", *first["age"][1:]]))
    assert job.read() == labels_in(first)


def test_a_round_against_the_tables_own_label(job):
    first = job.save(job.next())
    job.frame.to_csv(job.data, index=False)
    assert len(job.read()) == 300
    row = int(first["row"][0])
    job.frame.loc[row - 2, "state"] = {"ill": "well", "well": "ill"}[first["state"][0]]
    job.frame.to_csv(job.data, index=False)
    assert job.command("next") == 0 and f"different labels for 1 row (row {row})" in job.said
    assert set(range(2, 302)) - job.read().keys() == {row}


def test_a_round_that_cannot_be_matched_to_its_rows(job):
    first = job.next()
    job.save(first.assign(row=sorted(first["row"])))
    assert "Were only some of its columns sorted?" in job.refusal()
    job.save(first.assign(dose=sorted(first["dose"])))
    assert "Were only some of its columns sorted?" in job.refusal()
    job.save(first[["row", "state"]])
    assert 'lacks the table\'s "id", "age"' in job.refusal()
    job.save(first.drop(columns="row"))
    assert 'no column "row"' in job.refusal()
    job.save(first.assign(row=["x", *first["row"][1:]]))
    assert 'round-001.csv: line 2 has "x"' in job.refusal()
    job.save(first.rename(columns={"state": "other"}))
    assert 'no column "state"' in job.refusal()


def test_other_headings_do_not_hide_a_shuffled_table(tmp_path, capsys):
    job = Job(tmp_path, capsys, patients().assign(site="A"))
    first = job.save(job.next())
    table = job.frame.drop(columns="state")
    table.rename(columns=str.upper).to_csv(job.data, index=False)
    assert job.read() == labels_in(first)
    job.next()
    table[::-1].rename(columns=str.upper).to_csv(job.data, index=False)
    assert job.read() == {303 - row: label for row, label in labels_in(first).items()}
    table.set_axis([*"abcd", "site"], axis=1).to_csv(job.data, index=False)
    assert "it has only 0 of the 40 rows" in job.refusal()


def test_rows_that_are_not_used_are_remarked_on(tmp_path, capsys):
    job = Job(tmp_path, capsys, patients().assign(day=[1, 2, None] * 100))
    job.save(job.next())
    job.next("--time", "day")
    assert "100 rows (first: row 4) with no time" in job.said


def test_a_positive_class_that_comes_late(job):
    job.save(job.next())
    second = job.next("--positive", "cured")
    assert 'One of them must be "cured"' in job.said
    job.save(second.assign(state=["cured", *second["state"][1:]]))
    job.next("--positive", "cured")
    assert list(pd.read_csv(job.labels / "progress.csv")["labels"]) == [40]


SAME = [
    ("007", "7"),
    ("1.50", "1,5"),
    ("1234.5", "1.234,5"),
    ("0.123456789012345", "0.123456789"),
    ("123456789012345678", "1.23457E+17"),
    ("123456789012345678", "123456789012346000"),
    ("2024-01-31", "31/01/2024"),
    ("2024-02-01", "2/1/24"),
    ("2024-01-31 10:30:15", "1/31/2024 10:30"),
    ("2024-01-31", "2024-01-31 00:00:00"),
    ("3-4", "04-Mar"),
    ("3-4", "2026-03-04"),
    ("true", "TRUE"),
    ("12%", "0.12"),
    ("True", "WAHR"),
    ("2020-02-13 10:11:12.345", "11:12.3"),
    ("39.123456", "39.123.456"),
    ("0.100000000001", "0.1"),
    ("Łódź", "?ódz"),
    ("NA", ""),
    ("=1+1", "'=1+1"),
    ("0.125", "125"),
    ("9 am", "09:00:00 AM"),
    ("1.5", "01. Mai"),
    ("SEPT2", "02-Sep"),
    ("two\r\nlines ", "two\nlines"),
]
DIFFERENT = [
    ("1.5", "1.54"),
    ("1.54", "2"),
    ("1000001", "1000002"),
    ("0.123456", "0.123458"),
    ("2024-01-31", "2024-01-30"),
    ("2024-01-31 10:30", "2024-01-31 10:32"),
    ("north", "south"),
    ("yes", "no"),
    ("True", "FAUX"),
    ("北京", "上海"),
    ("123456789012", "123456789013"),
    ("3", ""),
    ("3-4", "5-6"),
    ("P0001", "P0002"),
    ("ABC-96", "XYZ-92"),
    ("3-4", "05-Mar"),
    ("9 am", "09:00:00 PM"),
]


def test_what_a_spreadsheet_may_do_to_a_cell():
    original, saved = (pa.array(side) for side in zip(*SAME, *DIFFERENT, strict=True))
    found = zip([*SAME, *DIFFERENT], agree(saved, original), strict=True)
    assert [pair for pair, same in found if same] == SAME


def test_awkward_cells_and_names_stay_text_and_come_back(tmp_path, capsys):
    texts = ["=cmd|'/c calc'!A1", "-2+3", "@x", 'say "hi", then\nleave', "größe 大", "'quoted"]
    frame = patients(60).assign(**{"row": 1, "picked": "no", "=note": texts * 10})
    job = Job(tmp_path, capsys, frame)
    assert job.command("next", "--count", 60) == 0
    asked = pd.read_csv(job.rounds()[0], dtype=str)
    assert list(asked)[-3:] == ["row_given", "picked_given", "'=note"]
    assert not asked["'=note"].str.match("[=+@-]").any()
    assert job.rounds()[0].read_bytes().startswith(b"\xef\xbb\xbf")
    job.save(asked.assign(state=asked["id"].map(frame.set_index("id")["state"])))
    assert list(job.read().values()) == list(frame["state"])


def test_no_file_of_the_user_is_replaced(job):
    job.labels.mkdir()
    (job.labels / "progress.csv").write_text("week,done\n1,4\n")
    assert "your own file" in job.refusal()
    with pytest.raises(FileExistsError):
        create(job.labels / "progress.csv", b"other")
    assert job.files() == {"progress.csv": b"week,done\n1,4\n"}


def test_stored_rounds_are_read_whole():
    folder = ROOT / "tests" / "stored" / "format-2" / "with-rounds"
    stored = json.loads((folder / "predictions.json").read_text())
    spec = DatasetSpec("t", str(folder / "train.csv"), target="late", labels=str(folder / "labels"))
    table = prepare(spec, [])
    labels = np.array(table.schema.classes)[table.y]
    assert dict(zip(map(str, table.row_numbers), labels, strict=True)) == stored["labels"]
    whole = load(folder / "FewFit.fewfit").whole_table
    assert OnWholeTable(whole).threshold_for(0.8) == stored["threshold"]
