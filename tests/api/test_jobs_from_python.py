"""`fewfit.LabellingJob`."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fewfit
from labelling_job import fill, patients
from support import ROOT

EVERY = patients(400).set_axis([f"r{row}" for row in range(400)])
FRAME, TRUTH = EVERY.drop(columns="state"), EVERY["state"]


@pytest.fixture
def job():
    return fewfit.LabellingJob("labels", FRAME, target="state", target_score=0.7)


def label(job, count=20):
    rows = job.ask(count)
    job.record(TRUTH[rows.index], by="the simulation")
    return rows


def stored(columns="row, label"):
    with closing(sqlite3.connect("labels/labels.sqlite")) as store:
        return store.execute(f"SELECT {columns} FROM labels ORDER BY id").fetchall()


def test_a_job_runs_from_no_labels_to_a_model_whose_score_it_foretold(job):
    assert (job.status().labels, job.status().mean, job.status().can_stop) == (0, None, False)
    with pytest.raises(fewfit.InputError, match="no labels yet"):
        job.fit()
    asked = []
    while not (status := job.status()).can_stop:
        asked.append(label(job))
    asked = pd.concat(asked)
    pd.testing.assert_frame_equal(asked, FRAME.loc[asked.index])
    assert asked.index.is_unique and 50 <= status.labels == len(asked) < 200
    assert job.labels.to_dict() == TRUTH[asked.index].to_dict() and job.waiting.empty
    true = roc_auc_score(TRUTH == "ill", job.fit().decide(FRAME)["probability_ill"])
    assert 0.7 <= status.low < true < status.high
    assert "You can stop" in repr(status) and "<svg" in status._repr_html_()
    assert fewfit.LabellingJob("labels", FRAME).status().mean == status.mean


def test_the_folder_remembers_a_file_and_asks_for_a_frame_again(job):
    with pytest.raises(fewfit.InputError, match="Give it again"):
        fewfit.LabellingJob("labels")
    with pytest.raises(fewfit.InputError, match=r"holds no job\.yaml"):
        fewfit.LabellingJob("absent")
    Path("a").mkdir()
    FRAME.to_csv("a/t.csv", index=False)
    rows = fewfit.LabellingJob("a/labels", "a/t.csv", "state", drop="ward", metric="f1").ask(5)
    shutil.move("a", "b")
    again = fewfit.LabellingJob("b/labels")
    pd.testing.assert_frame_equal(again.waiting, rows.sort_index())
    assert "ward" not in rows and again.status().metric == "f1"
    assert list(rows["id"]) == list(FRAME["id"].iloc[rows.index - 2])


def test_a_labellers_newest_label_counts_and_the_others_are_kept(job):
    first, second = job.ask(2).index
    job.record({first: "ill", second: None}, by="a")
    assert list(job.waiting.index) == [second]
    job.record(pd.Series({first: "well", second: "ill"}), by="a")
    assert job.labels.to_dict() == {first: "well", second: "ill"}
    assert stored("label, labeller") == [("ill", "a"), ("well", "a"), ("ill", "a")]


def test_a_record_corrects_a_round_and_a_later_edit_of_the_round_corrects_that(job):
    rows, file = job.ask(3), Path("labels/round-001.xlsx")
    fill(file, lambda _: ["ill", "well", "well"])
    assert job.status().classes == {"well": 2, "ill": 1}
    job.record({rows.index[0]: "well"})
    fill(file, lambda _: ["ill", "well", "ill"])
    assert job.labels[rows.index].tolist() == ["well", "well", "ill"]
    fill(file, lambda _: ["gone", "well", "ill"])
    assert job.labels[rows.index].tolist() == ["gone", "well", "ill"]
    assert stored("source")[2:4] == [("round-001.xlsx",), ("python",)]


def test_a_record_corrects_the_tables_own_label():
    job = fewfit.LabellingJob("labels", EVERY.assign(state=TRUTH[:30]), "state")
    other = {"ill": "well", "well": "ill"}[TRUTH["r3"]]
    job.record({"r3": other})
    assert job.labels.to_dict() == TRUTH[:30].to_dict() | {"r3": other}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({"r1": "ill", 3: "ill"}, 'no row "3"'),
        ({"r1": "-1"}, "often stands for no label"),
        (["ill"], "a Series or a dictionary"),
        ({"r1": ["ill", "well"]}, "one label"),
        (pd.Series(["ill", "well"], ["r1", "r1"]), "two labels"),
    ],
)
def test_labels_that_are_refused_leave_the_job_as_it_was(labels, cause, job):
    label(job)
    before = stored()
    with pytest.raises(fewfit.InputError, match=cause):
        job.record(labels)
    assert stored() == before and job.status().labels == 20


def test_a_label_that_reads_as_a_gap_is_not_passed_over_in_silence(job):
    with pytest.warns(fewfit.Note, match='Took "NA" for no label'):
        job.record({"r1": "NA", "r2": "ill"})
    assert job.labels.to_dict() == {"r2": "ill"}


def test_labels_never_land_on_other_rows(job):
    frame = FRAME.copy()
    job = fewfit.LabellingJob("own", frame, "state")
    job.record(TRUTH[:10])
    frame.iloc[:] = frame.iloc[::-1].to_numpy()
    assert job.labels.to_dict() == TRUTH[:10].to_dict()
    assert fewfit.LabellingJob("own", frame).labels.tolist() == TRUTH[9::-1].tolist()
    with pytest.raises(fewfit.InputError, match='is the job for "state"'):
        fewfit.LabellingJob("own", FRAME, "other")
    with pytest.raises(fewfit.InputError, match="index has repeats"):
        fewfit.LabellingJob("new", pd.concat([FRAME, FRAME]), "state")
    assert fewfit.LabellingJob("own", FRAME).status().labels == 10


def test_a_job_sees_an_edit_of_its_file_and_the_labels_of_another_job_object():
    FRAME[:300].to_csv("t.csv", index=False)
    one, other = (fewfit.LabellingJob("labels", "t.csv", "state") for _ in range(2))
    other.record(dict.fromkeys(one.ask(4).index, "ill"))
    FRAME.to_csv("t.csv", index=False)
    assert (one.status().labels, one.status().rows) == (4, 400)


def test_threads_are_never_given_the_same_row_and_lose_no_label(job):
    with ThreadPoolExecutor(4) as pool:
        asked = pd.concat(pool.map(lambda _: label(job, 5), range(8)))
    assert job.labels.to_dict() == TRUTH[asked.index].to_dict() and len(stored()) == 40


def test_a_void_score_is_none():
    frame = FRAME.assign(bed=TRUTH.map({"ill": "given", "well": "none"}))
    job = fewfit.LabellingJob("labels", frame, "state", target_score=0.7)
    label(job, 60)
    status = job.status()
    assert (status.mean, status.low, status.can_stop) == (None, None, False)
    assert "drop=['bed']" in status.findings[0] and "%" not in repr(status)


def test_whole_numbers_are_one_class_however_pandas_holds_them():
    job = fewfit.LabellingJob("labels", FRAME, "state")
    truth = (TRUTH == "ill").astype(int)
    job.record(truth[job.ask(30).index])
    job.record(truth[job.ask(30).index].reindex(FRAME.index))  # as floats, among gaps
    assert job.status().classes.keys() == {"0", "1"} and job.status().labels == 60
    assert (job.fit().decide(FRAME)["predicted"] == truth).mean() > 0.7


def test_a_damaged_file_of_labels_is_named_and_left_alone(job):
    Path("labels/labels.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(fewfit.InputError, match=r"labels\.sqlite.*keep it"):
        job.record({"r1": "ill"})
    assert Path("labels/labels.sqlite").read_text().startswith("not a database")


def test_a_stored_job_opens_whole():
    shutil.copytree(ROOT / "tests" / "stored" / "job-1", "copy")
    job = fewfit.LabellingJob("copy/labels")
    expected = pd.read_csv("copy/expected.csv", index_col="row")["state"]
    assert job.labels.to_dict() == expected.to_dict() and len(job.waiting) == 2
    assert (job.settings.metric, job.settings.target_score) == ("accuracy", 0.9)
    assert job.dataset.drop == ["ward"] and job.settings.labellers == ["first", "second"]
    assert job.classes["description"].tolist() == ["needs care", "may go home"]
    status = job.status()
    assert (len(status.disagreements), status.agreement.rows, len(status.questions)) == (1, 2, 1)
    job.change_classes(undo=True)
    assert job.labels.to_dict() == expected.replace("unwell", "ill").to_dict()
