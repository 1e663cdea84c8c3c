"""Several labellers: their rows, their agreement, and the review of where they differ."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fewfit
from fewfit.labelling.agreement import agreement_of
from fewfit.labelling.dealing import deal
from labelling_job import command, fill, patients

pytestmark = pytest.mark.usefixtures("here")
EVERY = patients(300)
TABLE, TRUTH = EVERY.drop(columns="state"), EVERY.set_index("id")["state"]
OTHER = {"ill": "well", "well": "ill"}


def truly(lines):
    return lines["id"].map(TRUTH)


def test_alpha_is_that_of_krippendorffs_own_example():
    """Computing Krippendorff's Alpha-Reliability (2011), part C: four observers, with gaps."""
    observers = "123321412...", "1233224125.3", ".3332342251.", "12332441251."
    units = [
        {str(by): v for by, v in enumerate(unit) if v != "."}
        for unit in zip(*observers, strict=True)
    ]
    assert agreement_of([unit for unit in units if len(unit) > 1]).alpha == pytest.approx(
        0.743, abs=5e-4
    )


@pytest.mark.parametrize(("classes", "rows"), [(2, 20), (2, 100), (8, 40)])
def test_the_interval_of_alpha_holds(classes, rows):
    """Each copies the true class 9 times in 10, and else guesses. So alpha is 0.81."""
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        true, guessed = (
            random.integers(classes, size=(rows, 1)),
            random.integers(classes, size=(rows, 2)),
        )
        labels = np.where(random.random((rows, 2)) < 0.9, true, guessed).astype(str)
        found = agreement_of([dict(enumerate(pair)) for pair in labels])
        held.append(found.low <= 0.81 <= found.high)
    assert 0.91 <= np.mean(held) <= 0.99


@pytest.mark.parametrize("people", [2, 3, 5])
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize("together", [True, False])
def test_each_gets_their_own_rows_and_the_share_goes_to_two(people, share, together):
    random, rows, asked_of = np.random.default_rng(0), iter(range(10**6)), {}
    names = [*"abcde"[:people]]
    for group in ([names] if together else [[name] for name in names]) * 10:
        hands = deal(lambda n: [next(rows) for _ in range(n)], asked_of, group, 20, share, random)
        for name, hand in hands.items():
            assert 19 <= len(hand) <= 20 and all(name not in asked_of.get(row, ()) for row in hand)
            for row in hand:
                asked_of.setdefault(row, set()).add(name)
    sizes = Counter(map(len, asked_of.values()))
    assert sizes.keys() <= {1, 2} and sizes[2] / len(asked_of) == pytest.approx(share, abs=0.07)


def test_a_team_from_its_rounds_to_the_export(capsys):
    TABLE.to_csv("t.csv", index=False)
    start = "next", "t.csv", "--target", "state", "--count", 30
    command(capsys, *start, "--labellers", "first,../=second")
    files = Path("labels/round-001-first.xlsx"), Path("labels/round-001-second.xlsx")
    first = fill(files[0], truly)
    shared = sorted({*first["id"]} & {*pd.read_excel(files[1])["id"]})
    fill(files[1], lambda r: truly(r).mask(r["id"].isin(shared[:3]), truly(r).map(OTHER)))
    said, job = command(capsys, "next"), fewfit.LabellingJob()
    status = job.status()
    assert (len(shared), status.labels, len(status.disagreements)) == (10, 47, 3)
    assert status.agreement[:2] == (10, 7) and status.agreement.confused == {("ill", "well"): 3}
    assert f"alpha is {status.agreement.alpha:.2f}" in said and "round-002-first.xlsx" in said

    command(capsys, "review", "--count", 5, "--out", "review.csv")
    listed = pd.read_csv("review.csv")
    assert sorted(listed["row"][:3]) == status.disagreements and len(listed) == 5
    assert listed["why"][0].count(": ") == 2 and listed["suggested"].isin(OTHER).all()
    fill(Path("labels/round-003.xlsx"), lambda r: truly(r).where(r.index < 3, ""))
    settled = job.status()
    assert (settled.labels, settled.disagreements) == (50, [])
    assert settled.agreement == status.agreement

    command(capsys, "export")
    table = pd.read_csv("t-labelled.csv")
    known = table["state"].notna()
    pd.testing.assert_frame_equal(table[TABLE.columns], TABLE)
    assert known.sum() == 50 and (table["state"] == EVERY["state"])[known].all()
    assert table["labelled_by"].value_counts().to_dict() == {
        "first": 20,
        "../=second": 20,
        "first; ../=second": 7,
        "round-003.xlsx": 3,
    }
    assert (table["predicted"].notna() != known).all()
    assert (
        table["predicted"][~known].tolist() == job.fit().decide(TABLE)["predicted"][~known].tolist()
    )


@pytest.mark.parametrize("copy", ["round-001 (1).csv", "round-001 second.csv"])
def test_two_copies_of_a_round_that_differ_stop_nothing(copy, capsys):
    TABLE.to_csv("t.csv", index=False)
    command(capsys, "next", "t.csv", "--target", "state", "--format", "csv")
    shutil.copy(file := Path("labels/round-001.csv"), other := Path("labels", copy))
    lines = fill(file, truly)
    fill(other, lambda r: truly(r).mask(r.index < 3, truly(r).map(OTHER)))
    assert "different labels for 3 rows" in command(capsys, "next")
    job = fewfit.LabellingJob()
    # A copy that bears no name may be the same person's, which would flatter the agreement.
    assert (job.status().agreement is None) == ("second" not in copy)
    review = job.review(3)
    assert sorted(review["row"]) == sorted(lines["row"][:3].astype(int))
    job.record(truly(review), by="third")
    assert job.status().labels == 20 and not job.status().disagreements


def test_a_renamed_round_is_still_one_persons():
    job = fewfit.LabellingJob("labels", TABLE, "state")
    rows = job.ask(4)
    fill(file := Path("labels/round-001.xlsx"), truly)
    assert len(job.labels) == 4
    fill(file.rename("labels/round-001 final.xlsx"), lambda r: truly(r).map(OTHER))
    assert job.labels[rows.index].tolist() == truly(rows).map(OTHER).tolist()


def test_a_corrected_version_beside_a_round_corrects_it():
    job = fewfit.LabellingJob("labels", TABLE, "state")
    rows = job.ask(4)
    fill(file := Path("labels/round-001.xlsx"), lambda r: truly(r).map(OTHER))
    assert len(job.labels) == 4
    fill(Path(shutil.copy(file, "labels/round-001_checked.xlsx")), truly)
    assert job.labels[rows.index].tolist() == truly(rows).tolist()


def test_a_majority_counts_until_the_review():
    job = fewfit.LabellingJob("labels", TABLE, "state")
    for name, label in zip("abc", ["ill", "well", "ill"], strict=True):
        job.record({0: label}, by=name)
    assert job.labels.to_dict() == {0: "ill"} and job.status().disagreements == [0]


@pytest.mark.parametrize("target", ["state", "label"])
def test_a_review_finds_wrong_labels_and_takes_a_correction_where_the_label_is_shown(
    target, capsys
):
    clear = TABLE.assign(dose=TABLE["dose"] + 4 * (EVERY["state"] == "ill"), why="a")
    typed = EVERY["state"].mask(EVERY.index.isin([5, 40, 77]), EVERY["state"].map(OTHER))
    clear.assign(**{target: typed[:100]}).to_csv("t.csv", index=False)
    command(capsys, "review", "t.csv", "--target", target, "--count", 3)
    alone = pd.read_csv("t-review.csv")
    assert sorted(alone["row"]) == [7, 42, 79] and not Path("labels").exists()
    assert (alone["suggested"] == truly(alone)).all() and (alone["label"] != truly(alone)).all()

    job = fewfit.LabellingJob("labels", "t.csv", target)
    assert sorted(job.review(3)["row"]) == [7, 42, 79]
    assert job.labels.tolist() == typed[:100].tolist()
    fill(Path("labels/round-001.xlsx"), lambda lines: lines["suggested"], "label")
    assert job.labels.tolist() == EVERY["state"][:100].tolist()
    assert not {7, 42, 79} & {*job.review(5)["row"]}
