"""Whole jobs in the app, as people do them."""

import re
import signal
import socket
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd
import pytest

import fewfit
from labelling_app import SETTLE, Server, all_saved, chromium, give, row_in
from labelling_job import command, patients
from support import needs_chromium

pytestmark = [pytest.mark.slow, needs_chromium]
EVERY = patients(300)
TABLE, TRUTH = EVERY.drop(columns="state"), EVERY["state"].set_axis(EVERY.index + 2)
START = "t.csv", "--target", "state", "--classes", "ill,well"
SLOWLY = 200_000  # ms, for what may have to be compiled first


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@contextmanager
def visit(browser, address, **how):
    """The page must raise no error, break no policy, open no dialog and fetch nothing from afar."""
    faults, origin = [], "/".join(address.split("/")[:3])
    with browser.new_context(**how) as context:
        context.on("weberror", lambda found: faults.append(found.error))
        context.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        context.on("request", lambda asked: origin in asked.url or faults.append(asked.url))
        context.on("dialog", lambda d: (d.type == "beforeunload" or faults.append(d), d.accept()))
        page = context.new_page()
        page.goto(address)
        yield page
    assert not faults


def label(page, count):
    rows = []
    for _ in range(count):
        rows.append(row_in(page))
        give(page, TRUTH[rows[-1]])
    return rows


def stored():
    with closing(sqlite3.connect("labels/labels.sqlite")) as store:
        return store.execute("SELECT row, label FROM labels ORDER BY id").fetchall()


def go(page, view):
    page.get_by_role("link", name=view).click()


def test_from_a_bare_table_to_a_model_and_a_download(browser, tmp_path):
    TABLE.assign(phone="555-0100").to_csv("t.csv", index=False)
    with Server(tmp_path, "t.csv") as server, visit(browser, server.address) as page:
        page.get_by_label("The column for the labels").fill("state")
        page.keyboard.type("\nill: needs care\nwell")
        page.get_by_role("button", name="Start").click()
        rows = label(page, 56)
        assert page.get_by_role("option", name="ill").inner_text().count("needs care") == 1
        page.wait_for_selector("#score >> text=after 56 labels", timeout=SLOWLY)
        status = fewfit.LabellingJob().status()
        assert f"{status.mean:.1%}" in page.inner_text("#score")
        assert page.get_by_role("img", name="against the number of labels").is_visible()
        page.get_by_label("Stop at AUC").fill("55")
        page.keyboard.press("Enter")
        page.wait_for_selector("#verdict.stop >> text=You can stop", timeout=SLOWLY)

        go(page, "Finish")
        page.get_by_label("Column", exact=True).select_option("phone")
        with page.expect_navigation():
            page.get_by_role("button", name="Leave it out").click()
        page.get_by_role("button", name="Train the model").click()
        with page.expect_popup(timeout=SLOWLY) as popup:
            page.get_by_role("link", name="Open its page").click(timeout=SLOWLY)
        assert "learnt from 56 rows" in popup.value.inner_text("main")
        with page.expect_download(timeout=SLOWLY) as download:
            page.get_by_role("button", name="Download as CSV").click()
        table = pd.read_csv(download.value.path()).set_axis(TRUTH.index)
        assert table["state"].dropna().to_dict() == TRUTH[rows].to_dict()
        assert table["predicted"].notna().sum() == 244 and fewfit.load("t.fewfit").rows == 56
        go(page, re.compile("^Label$"))
        assert row_in(page) not in rows and "555-" not in page.inner_text("#row")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(10) == 0


def test_skip_undo_remark_change_and_slips_of_the_finger(browser, tmp_path):
    TABLE.to_csv("t.csv", index=False)
    with Server(tmp_path, *START) as server, visit(browser, server.address) as page:
        first = row_in(page)
        page.evaluate("""() => [false, false, true].forEach((repeat) => document.body.dispatchEvent(
            new KeyboardEvent("keydown", {key: "1", repeat, bubbles: true})))""")
        second = row_in(page)
        page.keyboard.press("ArrowLeft")
        assert row_in(page) == first
        page.keyboard.type("#see the 2nd page\n2")
        assert row_in(page) == second
        page.keyboard.press("ArrowRight")
        third = row_in(page)
        all_saved(page)
        page.locator("#recent button").last.click()
        assert page.input_value("#remark") == "see the 2nd page"
        page.wait_for_timeout(SETTLE)
        page.get_by_role("option", name="ill").dblclick()
        all_saved(page)
        assert stored() == [
            (first, "ill"),
            (first, ""),
            (first, "well"),
            (second, "?"),
            (first, "ill"),
        ]

        go(page, "All labels")
        page.wait_for_selector("text=see the 2nd page")
        page.go_back()
        page.reload()
        other = page.context.new_page()
        other.goto(server.address)
        assert row_in(page) == row_in(other) == third
        give(other, "well")
        page.wait_for_selector(f"#row:not([data-row='{third}'])")
        assert stored()[5:] == [(third, "well")]


def test_labels_outlive_the_server_and_a_reload(browser, tmp_path):
    TABLE.to_csv("t.csv", index=False)
    with Server(tmp_path, *START) as server, visit(browser, address := server.address) as page:
        rows = label(page, 3)
        all_saved(page)
        server.kill()
        rows += label(page, 1)
        page.get_by_role("alert").get_by_text("Labels not saved yet: 1").wait_for()
        assert page.locator("#recent .unsaved").count() == 1 and len(stored()) == 3
        server.start()
        page.wait_for_selector("#offline", state="hidden")
        server.kill()
        rows += label(page, 1)
        page.goto("about:blank")
        server.start()
        page.goto(address)
        rows += label(page, 1)
        all_saved(page)
        assert stored() == [*TRUTH[rows].items()]


def test_many_classes_markup_and_a_search_on_a_phone(browser, tmp_path):
    texts = [
        f"<img src=x onerror=alert({n})> مرحبا message number {n} about thing{n % 30}"
        for n in range(300)
    ]
    pd.DataFrame({"id": range(300), "<b>text</b>": texts}).to_csv("t.csv", index=False)
    classes = [f"<i>topic_{a}_{b}</i>" for a in "abcdefg" for b in "hijklmnopqr"]
    pd.DataFrame({"class": classes, "description": [f"word{n}." for n in range(77)]}).to_csv(
        "c.csv"
    )
    start, size = ("t.csv", "--target", "y", "--classes", "c.csv"), {"width": 360, "height": 700}
    with (
        Server(tmp_path, *start) as server,
        visit(browser, server.address, viewport=size, color_scheme="dark") as page,
    ):
        assert texts[row_in(page) - 2] in page.inner_text("#row")
        for typed in "topic b j\n", "word50.\n", "Not there yet\n", "9":
            before = row_in(page)
            page.wait_for_timeout(SETTLE)
            page.keyboard.type(typed)
            page.wait_for_selector(f"#row:not([data-row='{before}'])")
        shown = page.locator("#recent .chip").first.inner_text()
        page.keyboard.type("/thing29\n")
        page.locator("#search li button").first.click()
        page.wait_for_selector("text=From your search")
        assert "thing29" in page.inner_text("#row")
        give(page, classes[70])
        all_saved(page)
        assert [name for _, name in stored()] == [
            classes[13],
            classes[50],
            "Not there yet",
            shown,
            classes[70],
        ]
        for view in "All labels", "Review", "Classes", "Team", "Finish", re.compile("^Label$"):
            go(page, view)
            page.wait_for_selector("#tending h1:visible, #row:visible")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert not page.locator("main img").count()


def test_a_team_disagrees_and_the_owner_looks_after_the_labels(browser, tmp_path):
    TABLE.to_csv("t.csv", index=False)
    with (
        Server(tmp_path, *START, "--overlap", 0.5) as server,
        visit(browser, server.address) as page,
    ):
        rows = label(page, 8)
        go(page, "Team")
        page.get_by_label("A labeller's name").fill("second")
        page.keyboard.press("Enter")
        with visit(browser, page.get_by_label("Link of second").input_value()) as theirs:
            for _ in range(4):
                rows.append(row_in(theirs))
                give(theirs, {"ill": "well", "well": "ill"}[TRUTH[rows[-1]]])
            all_saved(theirs)
            assert theirs.locator("nav").is_hidden()
            page.get_by_role("button", name="Withdraw").click()
            theirs.get_by_role("alert").get_by_text("Ask for a new one").wait_for()
        job = fewfit.LabellingJob()
        disputed = job.status().disagreements
        assert disputed == sorted({*rows[:8]} & {*rows[8:]}) != []

        go(page, "Review")
        for row in disputed:
            article = page.locator("article", has_text=f"Row {row}:")
            article.get_by_role("button", name=TRUTH[row], exact=True).click(timeout=SLOWLY)
            article.get_by_text("Saved as").wait_for()
        assert job.labels[rows[:8]].tolist() == TRUTH[rows[:8]].tolist()
        go(page, "All labels")
        page.get_by_label("Class", exact=True).select_option("well")
        page.get_by_role("heading", name=f"{(job.labels == 'well').sum()} rows").wait_for()
        page.get_by_label(
            f"Label of row {(row := job.labels.eq('well').idxmax())}", exact=True
        ).select_option("ill")
        page.get_by_text("saved", exact=True).last.wait_for()
        assert job.labels[row] == "ill"

        go(page, "Classes")
        before = job.labels
        for how, typed, said in (
            ("Rename or merge", "unwell", "Renamed"),
            ("Split", "a1, b2", "Wrote"),
        ):
            page.get_by_role("button", name=how).first.click()
            page.keyboard.type(f"{typed}\n")
            page.get_by_role("status").get_by_text(said).wait_for()
        assert job.classes["class"].tolist() == ["unwell", "well", "a1", "b2"] and {
            *job.labels
        } == {"well"}
        page.get_by_role("button", name="Undo the last change").click()
        page.get_by_text("Undone").wait_for()
        assert job.labels.tolist() == before.replace("ill", "unwell").tolist()


def test_keys_keep_their_meaning_and_a_typed_name_labels_one_row(browser, tmp_path):
    TABLE.to_csv("t.csv", index=False)
    start = "t.csv", "--target", "y", "--classes", "login,0,2fa,billing,other"
    with Server(tmp_path, *start) as server, visit(browser, server.address) as page:
        row_in(page)
        fewfit.LabellingJob().change_classes(add="aaa", rename={"login": "other"})
        page.get_by_role("option", name="Key 5, aaa").wait_for()
        for typed in "1", "0", "3", "2fa\n", "biling\n":
            page.wait_for_timeout(700)
            page.keyboard.type(typed)
        all_saved(page)
        page.locator("#recent button").first.click()
        page.keyboard.press("4")
        page.keyboard.press("ArrowLeft")
        page.get_by_role("option").first.focus()
        page.keyboard.press("ArrowRight")
        all_saved(page)
        assert page.evaluate("document.activeElement.id") == "choice-1"
        assert [name for _, name in stored()] == [
            "0",
            "billing",
            "2fa",
            "billing",
            "other",
            "billing",
        ]


def test_what_cannot_start_says_why(capsys):
    TABLE.to_csv("t.csv", index=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = command(capsys, "label", *START, "--port", taken.getsockname()[1], status=1)
    assert "cannot listen on 127.0.0.1" in said and not Path("labels").exists()
    assert "no such file" in command(capsys, "label", "absent.csv", status=1)
    assert "holds no job" in command(capsys, "label", status=1)
