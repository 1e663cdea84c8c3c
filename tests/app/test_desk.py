"""`LabellingJob.desk`, and who may reach which of the app's addresses."""

import io
import shutil
import sqlite3
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import f1_score

import fewfit
from fewfit.app.access import OWNER, Access
from fewfit.app.routes import make_app, owner
from fewfit.app.workplace import Workplace
from fewfit.labelling import listing
from fewfit.labelling.desk import Answer
from labelling_job import fill, patients

EVERY = patients(400)
TABLE, TRUTH = EVERY.drop(columns="state"), EVERY.set_index("id")["state"]


@pytest.fixture
def opened(here):
    desks = []

    def open_desk(table=TABLE, **keys):
        table.to_csv("t.csv", index=False)
        job = fewfit.LabellingJob("labels", "t.csv", "state", classes=["ill", "well"], **keys)
        desks.append(job.desk())
        return job, desks[-1]

    yield open_desk
    for desk in desks:
        desk.close()


def answer(card, label=None):
    return Answer(uuid.uuid4().hex, card.item, TRUTH[card.cells["id"]] if label is None else label)


def work(desk, by, count):
    """The cards that were labelled."""
    done, rows = [], desk.exchange(by)[0]
    while rows and len(done) < count:
        done.append(rows[0])
        rows = desk.exchange(by, [answer(rows[0])])[0]
    return done


def until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_people_and_rounds_share_a_job_and_never_a_row(opened):
    job, desk = opened()
    with ThreadPoolExecutor(5) as threads:
        working = [threads.submit(work, desk, name, 15) for name in "abcd"]
        file = fewfit.LabellingJob().next_rounds(20)[0].file
    ids = [card.cells["id"] for each in working for card in each.result()]
    ids += [*fill(file, lambda lines: lines["id"].map(TRUTH))["id"]]
    assert (
        len({*ids}) == 80
        and job.export().set_index("id")["state"].dropna().to_dict() == TRUTH[ids].to_dict()
    )
    until(lambda: desk.learning.status and desk.learning.status.labels == 80)
    assert desk.learning.status.mean == job.status().mean and not desk.learning.problems


@pytest.mark.slow
def test_the_share_that_the_job_asks_for_goes_to_two(opened):
    job, desk = opened(overlap=0.25)
    seen = Counter(card.item for name in "abab" for card in work(desk, name, 20))
    assert Counter(seen.values()).keys() == {1, 2}
    assert job.status().agreement.rows / len(seen) == pytest.approx(0.25, abs=0.05)


def test_an_answer_counts_once_and_can_be_taken_back(opened):
    job, desk = opened()
    first, second = desk.exchange("a")[0]
    wrong, right = answer(first, "ill"), answer(first, "well")
    for answers in [wrong, wrong], [right], [wrong]:
        rows, recent, refused = desk.exchange("a", answers)
    assert (rows[0], [each.label for each in recent], refused) == (second, ["well"], {})
    with closing(sqlite3.connect("labels/labels.sqlite")) as store:
        assert store.execute("SELECT label, labeller FROM labels").fetchall() == [
            ("ill", "a"),
            ("well", "a"),
        ]
    rows, recent, _ = desk.exchange("a", [answer(first, "")])
    assert (rows[0].item, recent, len(job.labels)) == (first.item, [], 0)


def test_an_answer_to_anothers_row_or_with_no_class_is_refused(opened):
    job, desk = opened()
    card = desk.exchange("a")[0][0]
    assert "not one of yours" in str(desk.exchange("b", [answer(card)])[2])
    assert "not a class" in str(desk.exchange("a", [answer(card, "gone")])[2])
    assert job.labels.empty


def test_only_chosen_rows_have_suggestions(opened):
    _, desk = opened()
    work(desk, "a", 30)
    until(lambda: any(each.likeliest for each in desk.learning.picks.rows))
    cards = work(desk, "a", 15)[3:]
    assert {(each.picked, bool(each.likeliest)) for each in cards} == {
        ("chosen", True),
        ("random", False),
    }


def test_a_row_in_view_keeps_its_label_when_the_table_is_sorted(opened):
    job, desk = opened()
    cards, version = desk.exchange("a")[0], desk.version_of(desk.learning.pool)
    TABLE.sort_values("age").to_csv("t.csv", index=False)
    assert len(fewfit.LabellingJob().ask(5)) == 5
    desk.exchange("a", [answer(cards[0], "ill")])
    desk.learning.refresh()
    desk.exchange("a", [answer(cards[1], "well")])
    found = job.export().set_index("id")["state"].dropna().to_dict()
    assert found == {cards[0].cells["id"]: "ill", cards[1].cells["id"]: "well"}
    with pytest.raises(fewfit.InputError, match="table has changed"):
        desk.settle("a", version, 5, "ill")


def test_a_search_finds_words_in_shown_columns_of_free_rows(opened):
    notes = ["Lost PIN (card)", "topping up", "银行卡丢失", "nothing to say"] * 100
    _, desk = opened(TABLE.assign(note=notes, phone="secret"), drop="phone")
    pool = desk.learning.pool
    found = {text: listing.search(pool, text, 500) for text in ("pin (c", "丢失", "secret", " ")}
    assert [len(rows) for rows in found.values()] == [100, 100, 0, 0]
    version, row = desk.version_of(pool), found["丢失"][0].row
    assert desk.take("a", version, row).cells["note"] == "银行卡丢失"
    with pytest.raises(fewfit.InputError, match="in the meantime"):
        desk.take("b", version, row)


def test_the_rows_of_a_split_come_to_the_owner_and_the_last_row_ends_the_work(opened):
    job, desk = opened(TABLE[:12])
    ill = [card.item for card in work(desk, "a", 99) if TRUTH[card.cells["id"]] == "ill"]
    assert len(job.labels) == 12 and not desk.exchange("b")[0]
    job.change_classes(split="ill", add="mild")
    desk.learning.refresh()
    rows = desk.exchange(OWNER, team=[OWNER])[0]
    assert sorted(card.item for card in rows) == sorted(ill)
    assert not desk.exchange(OWNER, [answer(card, "mild") for card in rows], team=[OWNER])[0]
    assert {*job.labels} == {"mild", "well"}
    job.change_classes(undo=True)
    assert job.labels.tolist() == EVERY["state"][:12].tolist()


def test_the_owner_gets_the_rows_of_someone_who_has_left(opened):
    job, desk = opened(TABLE[:6])
    held = {card.item for card in desk.exchange("a")[0]}
    assert len(work(desk, OWNER, 99)) == 4 and not desk.exchange(OWNER, team=[OWNER, "a"])[0]
    rows = desk.exchange(OWNER, team=[OWNER])[0]
    desk.exchange(OWNER, map(answer, rows), team=[OWNER])
    assert {card.item for card in rows} == held and len(job.labels) == 6


def test_a_new_job_in_the_same_place_has_new_secrets():
    (first := Access(Path("labels"), "127.0.0.1")).keep()
    assert Access(Path("labels"), "127.0.0.1").secrets == first.secrets
    shutil.rmtree("labels")
    assert Access(Path("labels"), "127.0.0.1").person(first.secrets[OWNER]) is None


@pytest.fixture
def site(here):
    TABLE.assign(phone="555-0100").to_csv("t.csv", index=False)
    keys = {"target": "state", "classes": ["ill", "well"], "drop": ["phone"]}
    place, access = Workplace(Path("labels"), "t.csv", keys), Access(Path("labels"), "127.0.0.1")
    access.hand_out("second")
    yield make_app(place, access), access
    place.desk.close()


def test_a_link_can_label_and_do_nothing_else_until_it_is_withdrawn(site):
    app, access = site
    client, own, theirs = app.test_client(), *(f"/{access.secrets[n]}" for n in (OWNER, "second"))
    row = client.post(f"{theirs}/exchange", json={}).json["rows"][0]
    given = {"request": "12345678", "item": row["item"], "label": "ill", "remark": "=1+1"}
    seen = [client.post(f"{theirs}/exchange", json={"answers": [given]})]
    seen += [client.get(f"{theirs}/{path}") for path in ("job", "standing", "search?text=P0")]
    assert all(
        each.status_code == 200 and b"phone" not in each.data and b"555-" not in each.data
        for each in seen
    )
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith(owner.name)]
    for rule in rules:
        path = rule.rule.replace("/<secret>", theirs).replace("<any(csv, xlsx, ris):suffix>", "csv")
        assert {
            client.open(path, method=method, json={}).status_code for method in rule.methods
        } == {403}
    assert len(rules) == 11
    exported = pd.read_csv(io.BytesIO(client.get(f"{own}/labelled.csv").data))
    assert exported.dropna(subset="state")[["labelled_by", "remark"]].to_numpy().tolist() == [
        ["second", "'=1+1"]
    ]
    client.post(f"{own}/team", json={"name": "second", "withdraw": True})
    assert client.post(f"{theirs}/exchange", json={}).status_code == 404
    assert [*Access(Path("labels"), "127.0.0.1").secrets.items()] == [(OWNER, own[1:])]
    assert not any(own[1:].encode() in file.read_bytes() for file in Path("labels").iterdir())


def test_the_secret_the_host_and_the_origin_are_checked(site):
    app, access = site
    client, own = app.test_client(), f"/{access.secrets[OWNER]}"
    assert [client.get(path).status_code for path in ("/", "/other/", "/é/job", "/job")] == [
        404
    ] * 4
    for headers in {"Host": "example.org"}, {"Origin": "http://localhost:9"}, {"Origin": "null"}:
        assert client.post(f"{own}/exchange", json={}, headers=headers).status_code == 403
    assert client.post(f"{own}/exchange", data="{}").status_code == 415
    assert client.post(f"{own}/exchange", json={"answers": 3}).status_code == 400
    page = client.get(f"{own}/", headers={"Host": "127.0.0.1:2222"})  # as through a tunnel
    assert (
        page.status_code == 200 and "default-src 'none'" in page.headers["Content-Security-Policy"]
    )
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    team = Access(Path("labels"), "0.0.0.0")
    assert [team.knows(host) for host in ("192.0.2.1:80", "[::1]:80", "example.org")] == [1, 1, 0]


@pytest.mark.slow
def test_rows_from_a_search_do_not_pass_for_the_tables_own_mix():
    every = patients(3_000)
    every = every[(every["state"] == "well") | (every.index % 4 == 0)].reset_index(drop=True)
    job = fewfit.LabellingJob("labels", every.drop(columns="state"), "state", metric="f1")
    (desk := job.desk()).close()
    found = every.index[every["state"] == "ill"][:60]
    for row in found:
        desk.take("a", desk.version_of(desk.learning.pool), row)
    job.record(every["state"][found])
    for _ in range(3):
        job.record(every["state"][job.ask(40).index])
    status, rest = job.status(), every.drop(index=job.labels.index)
    true = f1_score(rest["state"], job.fit().decide(rest)["predicted"], pos_label="ill")
    assert status.low < true < status.high and status.score.asked == 120
