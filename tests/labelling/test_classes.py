"""What becomes a class, what becomes a question, and changing the classes."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import fewfit
from labelling_job import command, fill, patients

pytestmark = pytest.mark.usefixtures("here")
EVERY = patients(200)
TABLE, TRUTH = EVERY.drop(columns="state"), EVERY["state"]


def job_with(*rounds, **keys):
    """Each round is a list of labels, typed into a file."""
    TABLE.to_csv("t.csv", index=False)
    job = fewfit.LabellingJob("labels", "t.csv", "state", **keys)
    for labels in rounds:
        fill(job.next_rounds(len(labels))[0].file, lambda _, labels=labels: labels)
    return job


def counts(job):
    return job.labels.value_counts().to_dict()


def likely(job):
    return {each.label: each.likely for each in job.questions}


def test_all_slips_and_doubts_are_listed_at_once_and_none_is_learnt_from(capsys):
    slips = {"faild_transfr": "failed_transfer", "transfer failed": "failed_transfer"}
    slips |= dict.fromkeys(["wel", "wlel", "w", "we ll", "well!"], "well")
    slips |= dict.fromkeys(["unsure", "Skip", "don't know", "???", "well?"], "?")
    job = job_with([*slips, *["well", "failed_transfer"] * 4, "lost card"])
    assert likely(job) == slips and counts(job) == {"well": 4, "failed_transfer": 4, "lost card": 1}
    said = command(capsys, "next")
    assert all(f'"{each.label}" in row {each.rows[0]} ' in said for each in job.questions)
    assert set(job.fit().classes) == {"well", "failed_transfer", "lost card"}
    command(capsys, "classes", "--accept")
    assert not job.questions and counts(job) == {"well": 9, "failed_transfer": 6, "lost card": 1}
    command(capsys, "classes", "--undo")
    assert likely(job) == slips
    command(capsys, "classes", "--add", "unsure", "--rename", "wel=lost card")
    assert counts(job) == {"well": 4, "failed_transfer": 4, "lost card": 2, "unsure": 1}


@pytest.mark.parametrize(
    ("classes", "are_two"),
    [
        (("yes", "Y"), False),
        (("no", "FALSE"), False),
        (("not spam", "not_spam"), False),
        (("03", "3"), False),
        (("male", "female"), True),
        (("A", "B"), True),
        (("A+", "A-"), True),
        (("1", "-1"), True),
        (("1", "11"), True),
        (("stage 1", "stage 2"), True),
        (("class_a", "class_b"), True),
        (("relevant", "irrelevant"), True),
        (("exchange_rate", "exchange_charge"), True),
    ],
)
def test_which_classes_are_too_alike(classes, are_two):
    job = job_with([classes[0]] * 3 + [classes[1]])
    assert likely(job) == ({} if are_two else {classes[1]: classes[0]})
    assert len(counts(fewfit.LabellingJob("labels", nominal="state"))) == 2


def test_like_names_that_are_both_in_use_are_classes():
    names = ["spam", "scam", "typical", "atypical"] * 5 + ["HER2+", "HER2-", "stage I", "stage II"]
    assert not job_with([*names, "reverted_payment?"]).questions


def test_several_classes_in_a_cell_are_a_question_and_the_export_has_them():
    job = job_with(["late", "lost", "late; lost", "lost/late"])
    assert likely(job) == {"late; lost": None, "lost/late": None}
    assert {*job.export()["unsettled"].dropna()} == {*likely(job)}


def test_the_first_command_again_keeps_what_was_added_since():
    job = job_with(["cat"], classes={"cat": "purrs", "dog": ""})
    job.change_classes(add="bird", rename={"dog": "hound"})
    again = fewfit.LabellingJob("labels", "t.csv", "state", classes=["cat", "dog"])
    assert again.classes.to_numpy().tolist() == [
        ["cat", 1, "purrs"],
        ["hound", 0, ""],
        ["bird", 0, ""],
    ]


@pytest.mark.parametrize(
    ("labels", "encoding", "is_read"),
    [
        (["größe", "übel"], "cp1252", True),
        (["größe", "übel"], "mac_roman", False),
        (["好评", "差评"], "gbk", False),
        (["да", "нет"], "cp1251", False),
        (["良い", "悪い、"], "shift_jis", False),
    ],
)
def test_a_round_in_a_local_encoding_comes_back_right_or_stops(labels, encoding, is_read):
    job, file = job_with([""] * 2, format="csv"), Path("labels/round-001.csv")
    lines = pd.read_csv(file).assign(state=labels)
    lines.to_csv(file, index=False, sep=";", encoding=encoding)
    if not is_read:
        with pytest.raises(fewfit.InputError, match="or as CSV UTF-8"):
            job.status()
        lines.to_csv(file, index=False)
    assert {*job.labels} == {*labels} and not job.status().notes[1:]
    lines.to_csv(file, index=False, encoding=encoding)
    assert {*job.labels} == {*labels}


def test_a_class_that_is_renamed_halfway():
    job = job_with(["billing", "login"] * 12, ["payments", "login"] * 12)
    assert likely(job) == {"payments": "billing"} and "payments" not in counts(job)
    job.change_classes(rename={"billing": "payments"})
    assert counts(job) == {"payments": 24, "login": 24} and not job.questions


def test_a_class_that_comes_late_is_welcome():
    assert not job_with(["billing", "login"] * 12, ["billing", "login", "fraud"] * 8).questions


def test_with_a_list_anything_else_is_a_question(capsys):
    Path("classes.csv").write_text('class,description\n03,"=1+1, or so"\nno,\nwell,at home\n')
    job = job_with(["03", "NO", "wel", "gone", "well"], classes="classes.csv")
    assert likely(job) == {"wel": "well", "gone": None}
    assert counts(job) == {"03": 1, "no": 1, "well": 1}
    assert "03 1 =1+1, or so" in command(capsys, "classes")
    assert "not in the class list" in command(capsys, "classes", "--rename", "gone=left", status=1)
    command(capsys, "classes", "--add", "gone")
    assert (
        job.classes["class"].tolist() == ["03", "no", "well", "gone"] and counts(job)["gone"] == 1
    )
    file = Path("labels/job.yaml")
    file.write_text(file.read_text().split("classes:")[0] + "classes: [03, no]\n")
    assert counts(job) == {"03": 1, "no": 1}


def test_a_list_holds_for_a_table_without_a_job():
    table = EVERY.assign(state=["gone"] * 10 + [*TRUTH[10:]])
    with pytest.warns(fewfit.Note, match='"gone" in rows 0, 1, .* is not in the class list'):
        model = fewfit.fit(table, "state", classes=["ill", "well"], classifier="W-NB-NS")
    assert (model.rows, set(model.classes)) == (190, {"ill", "well"})


def test_rename_and_merge_change_no_label_and_can_be_undone(capsys):
    job = job_with(["a=b", "cat", "dog", "dog"], classes=["a=b", "cat", "dog"], positive="cat")
    start, late = counts(job), job.next_rounds(2)[0].file
    command(capsys, "classes", "--rename", "a=b=c=d")
    command(capsys, "classes", "--rename", "cat=dog")
    fill(late, lambda _: ["cat", "A=B"])  # its list still has the old names
    assert counts(job) == {"dog": 4, "c=d": 2} and job.pool.positive == "dog"
    assert yaml.safe_load(Path("labels/job.yaml").read_text())["classes"] == ["c=d", "dog"]
    with closing(sqlite3.connect("labels/labels.sqlite")) as store:
        kept = [label for (label,) in store.execute("SELECT label FROM labels ORDER BY id")]
    assert kept == ["a=b", "cat", "dog", "dog", "cat", "A=B"]
    for _ in range(2):
        command(capsys, "classes", "--undo")
    assert counts(job) == start | {"cat": 2, "a=b": 2}
    assert "no change to undo" in command(capsys, "classes", "--undo", status=1)


def test_two_classes_can_swap_their_names():
    job = job_with(["cat", "dog", "dog"])
    with pytest.raises(fewfit.InputError, match="third name"):
        job.change_classes(rename={"cat": "dog", "dog": "cat"})
    for old, new in ("cat", "spare"), ("dog", "cat"), ("spare", "dog"):
        job.change_classes(rename={old: new})
    job.record({200: "cat"})
    assert counts(job) == {"cat": 3, "dog": 1}


def test_a_split_asks_again_and_has_no_score_meanwhile(capsys):
    EVERY.assign(state=TRUTH[:60]).to_csv("t.csv", index=False)
    job = fewfit.LabellingJob("labels", "t.csv", "state")
    job.record(TRUTH[60:70].rename(lambda index: index + 2))
    before, ill = job.labels, np.flatnonzero(TRUTH[:70] == "ill") + 2
    command(capsys, "classes", "--split", "ill", "--add", "mild", "--add", "severe")
    assert set(job.labels) == {"well"} and job.status().awaited_split == "ill"
    lines = fill(
        Path("labels/round-001.xlsx"),
        lambda r: np.where(r["dose"].astype(float) > 3.5, "severe", "mild"),
    )
    assert lines["row"].astype(int).tolist() == [*ill]
    assert job.labels[ill].tolist() == lines["state"].tolist()
    assert job.status().metric == "accuracy" and job.status().labels == 70
    command(capsys, "classes", "--undo")
    pd.testing.assert_series_equal(job.labels, before)
    assert job.waiting.empty and job.classes["class"].tolist() == ["ill", "well"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rename": "cta=dog"}, 'no class "cta". Did you mean "cat"?'),
        ({"rename": "cat"}, "takes OLD=NEW"),
        ({"add": "Cat"}, "a class already"),
        ({"add": " "}, "needs a name"),
        ({"remove": "cat"}, "has 1 label"),
        ({"accept": True}, "no question"),
        ({"add": "bird", "split": "bird"}, "no labels to ask for"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(change, cause):
    job = job_with(["cat", "dog"])
    with pytest.raises(fewfit.InputError, match=cause):
        job.change_classes(**change)
    assert job.classes["class"].tolist() == ["cat", "dog"]


REWRITTEN = [
    (["03", "04"], ["3", "4"]),
    (["3-5", "6-10"], ["05-Mar", "10-Jun"]),
    (["3-5", "6-10"], ["03. Mai", "06.10.27"]),
    (["10-20", "1/2"], ["Oct-20", "2027-01-02"]),
    (["TRUE", "FALSE"], ["WAHR", "FALSCH"]),
    (["10%", "20%"], ["0.1", "20,00 %"]),
    (["9 am", "2:30"], ["09:00:00 AM", "02:30:00"]),
    (["Zürich", "Genève"], ["Z?rich", "Gen?ve"]),
]


@pytest.mark.parametrize(("classes", "saved"), REWRITTEN)
@pytest.mark.parametrize("is_listed", [True, False])
def test_rewritten_labels_are_the_classes_that_were_meant(classes, saved, is_listed):
    job = job_with(classes, saved, format="csv", classes=classes if is_listed else None)
    assert counts(job) == dict.fromkeys(classes, 2) and not job.questions
    fill(Path("labels/round-001.csv"), lambda _: saved)
    assert counts(job) == dict.fromkeys(classes, 2)


@pytest.mark.parametrize(
    ("classes", "saved"),
    [
        (["1.1", "1.10"], ["1.1", "1.1"]),
        (["3-5", "5-3"], ["05-Mar", "03-May"]),
        (["好评", "差评"], ["??", "??"]),
        (["好", "差"], ["?", "?"]),
        (None, ["??", "???"]),
        (None, ["05-Mar", "10-Jun"]),
        (None, ["1.1", "2.1"]),
    ],
)
def test_labels_that_cannot_be_restored_stop_the_job_until_they_are_typed_again(classes, saved):
    job = job_with(saved, format="csv", classes=classes)
    rows = sorted(pd.read_csv(file := Path("labels/round-001.csv"))["row"])
    with pytest.raises(fewfit.InputError, match=r"round-001\.csv") as error:
        job.status()
    assert all(str(row) in str(error.value) for row in rows)
    fill(file, lambda _: classes or ["cat", "dog"])
    assert counts(job) == dict.fromkeys(classes or ["cat", "dog"], 1)
