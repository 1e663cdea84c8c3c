"""A job remembers its table, its target and its keys, and loses no label however it is stopped."""

import io
import os
import signal
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fewfit
from fewfit.datasets.rounds.write import as_workbook
from labelling_job import command, fill, patients
from project import wait_for

pytestmark = pytest.mark.usefixtures("here")
EVERY = patients(2_000)
TABLE, TRUTH = EVERY.drop(columns="state")[:200], EVERY.set_index("id")["state"]


def truly(lines):
    return lines["id"].map(TRUTH)


@pytest.fixture
def started(here, capsys):
    TABLE.assign(bed=np.arange(200) % 7, upsell=None).to_csv("t.csv", index=False)
    flags = "--drop", "ward", "--target-score", 0.99, "--count", 30
    command(capsys, "next", "t.csv", "--target", "state", *flags)
    fill(Path("labels/round-001.xlsx"), truly)


def test_later_commands_need_no_flag(started, capsys):
    assert "target of 99.0%" in command(
        capsys, "next", "t.csv", "--target", "state", "--drop", "bed"
    )
    assert not {"ward", "bed"} & {*pd.read_excel("labels/round-002.xlsx")}
    for arguments in [], ["t.csv"], ["t.csv", "--target", "state"], ["--labels", "labels"]:
        assert "on 30 rows of t.csv" in command(
            capsys, "fit", *arguments, "--classifier", "W-NB-NS"
        )
    assert [each.name for each in fewfit.load("t.fewfit").schema.columns] == ["age", "dose"]
    assert fewfit.fit("t.csv", "state", classifier="W-NB-NS").rows == 30
    assert 'no column named "state"' in command(
        capsys, "fit", "t.csv", "--target", "state", "--labels", "", status=1
    )
    command(capsys, "next", "--drop", "", "--nominal", "bed")
    assert {"ward", "bed"} <= {*pd.read_excel("labels/round-003.xlsx")}


@pytest.mark.slow
def test_a_study_finds_the_job_and_keeps_its_labels(started):
    results = fewfit.run(classifiers="W-NB-NS", repeats=1)
    Path("labels/round-001.xlsx").unlink()
    assert results.fit().rows == 30


@pytest.mark.parametrize("is_bare", [False, True])
def test_another_target_or_table_is_sent_to_a_folder_of_its_own(is_bare, started, capsys):
    for name in ("job.yaml", "labels.sqlite") * is_bare:
        Path("labels", name).unlink()
    patients(200, seed=3).assign(id=range(200), bed=1, upsell=None).to_csv("u.csv", index=False)
    for table, target in ("t.csv", "upsell"), ("u.csv", "state"):
        said = command(capsys, "next", table, "--target", target, status=1)
        assert "--labels" in said and "elete" not in said
    assert len(fewfit.LabellingJob("labels", "t.csv", "state").labels) == 30


def test_a_round_is_announced_though_the_page_cannot_be_written(started, capsys, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied", "labels/progress.html")

    monkeypatch.setattr("fewfit.report.labelling.page.write_text", refuse)
    said = command(capsys, "next")
    assert "Wrote 20 rows to labels/round-002.xlsx" in said and "Permission denied" in said


def test_an_empty_round_stops_nothing(started, capsys):
    Path("labels/round-002.xlsx").touch()
    assert "30 of 200 rows" in command(capsys, "next")


def test_a_workbook_has_text_cells_a_list_and_a_frozen_header():
    texts = ["=1+1", "007", "a\x01b _x0041_", "<r>x</r>", "#N/A", "two\nlines 大", "9" * 40_000]
    table = TABLE[:14].assign(note=texts * 2)
    job = fewfit.LabellingJob("labels", table, "state", classes={"=a": "first", "03": ""})
    rows = job.ask(14)
    book = openpyxl.load_workbook(file := Path("labels/round-001.xlsx"))
    cells = [cell for line in book["rows"].iter_rows(min_col=2) for cell in line]
    assert {cell.number_format for cell in cells} == {"@"} and book["rows"].freeze_panes == "A2"
    assert all(cell.alignment.wrap_text and cell.data_type != "f" for cell in cells)
    (choice,) = book["rows"].data_validations.dataValidation
    assert (str(choice.sqref), choice.formula1) == ("C2:C15", "classes!$A$2:$A$3")
    assert [cell.value for cell in book["classes"]["A"]] == ["class", "=a", "03"]
    for cell in book["rows"]["C"][1:]:
        cell.value = "03"
    book.save(file)
    assert job.labels.to_dict() == dict.fromkeys(rows.index, "03")


def test_a_workbook_gives_back_text_that_looks_like_its_markup():
    texts = ["{=A1}", "_x0041_x0042_", "<r>_x0041_</r>", "<r><t>a&b</t></r>", " a "]
    book = as_workbook({"<r>a</r>": [*texts, "<r>" + "😀" * 20_000, float("inf")]})
    for engine in "calamine", "openpyxl":
        read = pd.read_excel(io.BytesIO(book), engine=engine, dtype=str)["<r>a</r>"]
        assert [*read] == [*texts, "<r>" + "😀" * 16_382, "inf"]


def test_an_export_replaces_no_file_of_the_user_or_of_the_job(started, capsys):
    Path("mine.csv").write_text("mine")
    for out in "mine.csv", "t.csv", "labels/round-001.xlsx", "labels/round-009.csv", "t.txt":
        command(capsys, "export", "--out", out, *["--force"] * (out != "mine.csv"), status=1)
    command(capsys, "export", "--out", "all.xlsx")
    assert pd.read_excel("all.xlsx")["state"].notna().sum() == 30


def test_an_export_predicts_the_rows_of_the_jobs_own_sheet():
    with pd.ExcelWriter("t.xlsx") as book:
        TABLE[::-1].to_excel(book, sheet_name="first", index=False)
        TABLE.to_excel(book, sheet_name="second", index=False)
    job = fewfit.LabellingJob("labels", "t.xlsx", "state", sheet="second")
    job.record(truly(job.ask(30)))
    table = job.export().reset_index(drop=True).dropna(subset="predicted")
    assert table["predicted"].tolist() == job.fit().decide(TABLE)["predicted"][table.index].tolist()


def work(log):
    """Ask and record for ever, and write down each label once its call has returned."""
    job = fewfit.LabellingJob("labels")
    while True:
        job.ask(1)
        rows = job.ask(2)
        job.record(truly(rows))
        os.write(log, "".join(f"{each}\n" for each in rows["id"]).encode())


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_kills_rivals_and_moved_files_lose_no_label(seed):
    random, table, typed = np.random.default_rng(seed), EVERY.drop(columns="state"), set()
    table.to_csv("t.csv", index=False)
    job = fewfit.LabellingJob("labels", "t.csv", "state", format=["xlsx", "csv"][seed % 2])
    job.record(truly(job.ask(10)))
    typed |= {*table["id"].iloc[job.labels.index - 2]}
    log = os.open("log", os.O_CREAT | os.O_WRONLY | os.O_APPEND)
    Path("labels/old").mkdir()
    for _ in range(12):
        rivals = [get_context("fork").Process(target=work, args=(log,)) for _ in range(2)]
        for each in rivals:
            each.start()
        wait_for(lambda: any(Path("labels").glob("round-*")))  # however busy the machine is
        for each in rivals:
            time.sleep(random.uniform(0.1, 0.5))
            os.kill(each.pid, signal.SIGKILL)
            each.join()
            assert each.exitcode == -signal.SIGKILL
        files = sorted(Path("labels").glob("round-*"))
        typed |= {*fill(file := files[random.integers(len(files))], truly)["id"]}
        table = table.sample(frac=1, random_state=random.integers(1_000))
        table.to_csv("t.csv", index=False, **[{}, {"sep": ";", "decimal": ","}][random.integers(2)])
        labels = fewfit.LabellingJob("labels").labels
        ids = table["id"].iloc[labels.index - 2]
        assert labels.tolist() == TRUTH[ids].tolist()
        assert {*ids} >= typed | {*Path("log").read_text().split()}
        file.rename(Path("labels/old", file.name))
    asks = fewfit.LabellingJob("labels").pool.rounds.memory.asks
    assert len({ask.item for ask in asks}) == len(asks) > 10
    os.close(log)
