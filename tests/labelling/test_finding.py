"""A job that finds a rare class."""

import shutil
import uuid

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

import fewfit
from fewfit.errors import InputError
from fewfit.labelling.desk import Answer
from fewfit.labelling.unfound import Unfound
from labelling_job import command, fill
from support import ROOT

pytestmark = pytest.mark.usefixtures("here")


def audit(rows=400, seed=0):
    random = np.random.default_rng(seed)
    is_fraud = random.random(rows) < 0.1
    cells = random.normal(0, 1, (rows, 2)) + 4 * is_fraud[:, None]
    frame = pd.DataFrame(cells.round(3), columns=["amount", "delay"])
    return frame, pd.Series(np.where(is_fraud, "fraud", "fine"))


def read(job, truth, count):
    rows = job.ask(count).index
    job.record(truth[rows])
    return truth[rows]


def test_with_a_random_order_it_is_no_bolder_than_the_exact_test():
    finds = np.arange(5, 600, 10)  # a steady tenth of the first 600 rows of 1,000
    middle, low, high = Unfound(finds, 600, 1_000).count
    assert low < middle <= 40 < high
    assert hypergeom.cdf(60, 1_000, 60 + high + 1, 600) < 0.05


@pytest.mark.parametrize("speed", [1, 4])
def test_a_stop_is_seldom_false_however_often_one_looks(speed):
    random, false = np.random.default_rng(speed), 0
    for _ in range(60):
        times = random.exponential(1, 300) / np.where(np.arange(300) < 29, speed, 1)
        finds = np.flatnonzero(np.argsort(times) < 29)
        # Its best chance to be false is just before each find that 90% needs.
        false += any(Unfound(finds[:n], finds[n], 300).assures(0.9) for n in range(10, 27))
    assert false <= 4


def test_from_nothing_to_a_true_stop():
    frame, truth = audit()
    job, sought = (
        fewfit.LabellingJob("labels", frame, "state", find="fraud"),
        (truth == "fraud").sum(),
    )
    status = job.status()
    assert (status.found, status.can_stop, status.mean) == (0, False, None)
    while not status.can_stop:
        assert status.left_low <= status.left <= status.left_high <= 400 - status.labels
        costs = (
            [each.middle for each in status.search.costs.values()] if status.labels == 80 else []
        )
        assert costs == sorted(costs)
        read(job, truth, 40)
        status = job.status()
    assert status.found == sought and status.labels <= 280
    assert status.found / (status.found + status.left_high) >= 0.95
    assert f"We screened {status.labels} of 400 records and included {sought}." in status.methods

    # Three rows that were passed over could be one too many.
    first = job.labels.index[job.labels == "fine"][:3]
    job.record(dict.fromkeys(first, "?"))
    assert job.status().search.skipped == list(first) and not job.status().can_stop
    job.record(truth[first])
    assert job.status().can_stop

    # Nothing is known of rows that were not there to be ranked, or of another class.
    unread = frame.index.difference(job.labels.index)
    grown = pd.concat([frame, audit(10, seed=1)[0]], ignore_index=True)
    status = fewfit.LabellingJob("labels", grown).status()
    assert status.search.is_restarted and not status.can_stop
    assert not fewfit.LabellingJob("labels", grown.drop(unread[:20])).status().can_stop
    assert fewfit.LabellingJob("labels", frame.iloc[::-1, ::-1]).status().can_stop
    assert not fewfit.LabellingJob("labels", frame, find="fine").status().can_stop
    job = fewfit.LabellingJob("labels", frame, find="fraud")
    job.change_classes(rename={"fraud": "theft"})
    assert job.status().can_stop and job.status().found == sought


def test_labels_that_no_ranking_asked_for_give_no_estimate():
    frame, _ = audit(100)
    frame["state"] = np.where(frame.index < 40, "fraud", None)
    methods = fewfit.LabellingJob("labels", frame, "state", find="fraud").status().methods
    assert "hold an unknown number" in methods and "prioritised" not in methods


def test_a_disputed_row_is_screened_and_counts_as_missed():
    frame, _ = audit(100)
    job = fewfit.LabellingJob("labels", frame, "state", find="fraud")
    rows = job.ask(10).index
    job.record(dict.fromkeys(rows, "fraud"), by="anna")
    job.record(dict.fromkeys(rows[:3], "fine"), by="ben")
    search = job.status().search
    assert (search.disputed, search.skipped) == (sorted(rows[:3]), [])
    counts = {"unread": 90, "screened": 10, "disputed": 3, "excluded": 0, "included": 7}
    assert counts.items() < search.flow.items()
    assert search.left.high == search.unfound.count.high + 3


@pytest.mark.parametrize("start", ["description", "examples"])
def test_a_text_is_searched_far_sooner_than_by_chance(start):
    random, keys = np.random.default_rng(0), {}
    truth = pd.Series(np.where(np.arange(400) % 20 == 0, "yes", "no"))
    filler = ["".join(random.choice([*"aeinrst"], 5)) for _ in range(200)]
    telling = {"yes": ["refund", "return", "money", "back"], "no": ["parcel", "login", "card"]}
    words = ([*random.choice(filler, 10), *random.choice(telling[each], 2)] for each in truth)
    frame = pd.DataFrame(
        {"message": [*map(" ".join, words)], "hour": random.integers(24, size=400)}
    )
    if start == "description":
        keys["classes"] = {"yes": "wants a refund", "no": ""}
    else:
        frame["wanted"] = truth[truth == "yes"][:3]
    job = fewfit.LabellingJob("labels", frame, "wanted", find="yes", **keys)
    found = [(read(job, truth, 8) == "yes").sum() for _ in range(4)]
    assert found[0] >= 4 and sum(found) >= 15  # where chance finds 0.4 in a round
    assert job.status().found == sum(found) + 3 * (start == "examples")


def test_the_commands_remember_one_goal(capsys, tmp_path):
    frame, truth = audit()
    frame.assign(state=truth[:30]).to_csv("t.csv", index=False)
    start = "next", "t.csv", "--target", "state", "--format", "csv"
    assert 'Did you mean "fraud"' in command(capsys, *start, "--find", "frod", status=1)
    assert "goes with --find" in command(capsys, *start, "--recall", 0.9, status=1)
    command(capsys, *start, "--target-score", 0.9, "--count", 1)
    command(capsys, "next", "--find", "fraud", "--recall", 0.8)
    for file in sorted(tmp_path.glob("labels/round-*")):
        lines = fill(file, lambda lines: truth[lines["row"].astype(int) - 2].to_numpy())
    assert set(lines["picked"]) == {"likeliest"} and set(lines["state"]) == {"fraud"}
    said, status = command(capsys, "next"), fewfit.LabellingJob().status()
    assert f'Found {status.found} "fraud" in the 51 rows' in said and "found 80% of" in said
    assert (
        f"of the rows has found {status.found}" in (tmp_path / "labels/progress.html").read_text()
    )
    assert "screened: 51" in command(capsys, "export")
    with pytest.raises(InputError, match=r"ends in \.csv or \.xlsx\."):
        fewfit.LabellingJob().export("t.ris")


def test_the_desk_deals_the_likeliest_rows_to_a_team():
    frame, truth = audit()
    frame.assign(state=truth[:30]).to_csv("t.csv", index=False)
    job = fewfit.LabellingJob("labels", "t.csv", "state", find="fraud")
    desk, answers = job.desk(), []
    try:
        held = desk.exchange("anna")[0]
        for _ in range(10):
            card = desk.exchange("ben", answers[-1:])[0][0]
            assert card.picked == "likeliest" and truth[card.row - 2] == "fraud"
            answers.append(Answer(uuid.uuid4().hex, card.item, "fraud"))
        desk.exchange("ben", [answers[-1]._replace(label="?")])
        search = job.status().search
        assert len(search.finds) == 9 and search.skipped == [card.row]
        assert held[0].row in [each.row for each in desk.exchange("owner", [], ["owner", "ben"])[0]]
    finally:
        desk.close()


def test_a_stored_search_keeps_its_evidence(tmp_path):
    shutil.copytree(ROOT / "tests/stored/job-1/search", tmp_path, dirs_exist_ok=True)
    search, answers = fewfit.LabellingJob().status().search, pd.read_csv("expected.csv")["state"]
    assert search.finds == list(answers.index[answers == "ill"] + 1) and len(search.finds) > 1
    assert (search.recall, search.read, search.skipped) == (0.8, 12, [])
