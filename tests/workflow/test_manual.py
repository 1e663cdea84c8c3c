"""The manual says what the product does."""

import http.client
import json
import re
import runpy
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pkgutil import resolve_name

import pandas as pd
import pytest

from fewfit.cli import main
from fewfit.locations import PACKAGE
from fewfit.study import keys, registry
from project import environment, finish
from support import ROOT, needs_shared, paper_table
from text_tables import messages
from tutorials import BLOCK, DOCS, follow, run_cells

PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def quoted_in(page):
    return set(re.findall(r"`([^`\n]+)`", (DOCS / page).read_text()))


@pytest.mark.slow
@needs_shared
def test_the_first_tutorial_and_then_the_python_guide(tmp_path):
    paper_table("tictactoe")  # into the cache, where the guide finds it without a network
    folder = follow("first-model.md", tmp_path)
    assert len(pd.read_csv(folder / "new-customers-predictions.csv")) == 8

    blocks = BLOCK.findall((DOCS / "guides" / "python.md").read_text())
    script = "".join(text for _, language, text in blocks if language == "python")
    done = finish(
        [sys.executable, "-c", script + "print(predictions['probability_no'][0])"],
        folder,
        environment(),
    )
    assert 'Left out column "customer"' in done.stdout
    assert done.stdout.splitlines()[-1].startswith("0.495") and (folder / "curves.pdf").exists()


@pytest.mark.slow
@needs_shared
def test_the_second_tutorial(tmp_path):
    for name in "appendicitis", "glass", "parkinsons", "penguins", "scat", "vertebral-column":
        paper_table(name)  # into the cache, where the tutorial finds it without a network
    folder = follow("compare-a-classifier.md", tmp_path)
    assert (folder / "glass.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_labelling_tutorial(tmp_path):
    folder = follow("label-a-table.md", tmp_path)
    assert len(pd.read_csv(folder / "all-customers-labelled.csv")) == 1_500


@pytest.mark.slow
def test_the_notebook_tutorial_and_its_service(tmp_path, monkeypatch):
    folder = follow("notebook.md", tmp_path)
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    run_cells("notebook.md")
    service = (tmp_path / "notebook" / "service.py").read_text()
    assert len([line for line in service.splitlines() if line]) <= 10
    body = re.search(r"curl .* -d '(.*)'", (DOCS / "tutorials" / "notebook.md").read_text())[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([sys.executable, "service.py", str(port)], env=environment()) as server:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        try:
            while not connection.sock and server.poll() is None:
                time.sleep(0.1)
                with suppress(ConnectionRefusedError):
                    connection.connect()
            connection.request("POST", "/", body)
            answer = json.load(connection.getresponse())
        finally:
            server.kill()
    assert answer["predicted"] == "yes" and 0.86 < answer["probability_yes"] < 0.91
    assert answer["reason_1"] == "support calls = 4"


@pytest.mark.slow
def test_the_guide_on_text(tmp_path):
    found = pd.read_csv(follow("../guides/text.md", tmp_path) / "messages-predictions.csv")
    assert (found["predicted"] == messages(1_000)["topic"]).mean() > 0.85


@pytest.mark.slow
def test_the_guide_on_streams(tmp_path):
    folder = follow("../guides/streams.md", tmp_path)
    assert (folder / "results/figures/timeline/orders.png").exists()


def test_the_example_table_is_what_its_script_makes():
    script = runpy.run_path(ROOT / "examples" / "make_customers.py")
    made = script["customers"](script["LABELLED"] + script["NEW"])[: script["LABELLED"]]
    pd.testing.assert_frame_equal(pd.read_csv(ROOT / "examples" / "customers.csv"), made)
    made = script["customers"](script["UNLABELLED"]).drop(columns="left")
    pd.testing.assert_frame_equal(pd.read_csv(ROOT / "examples" / "all-customers.csv"), made)
    made = messages(1_000).drop(columns="topic")
    pd.testing.assert_frame_equal(pd.read_csv(ROOT / "examples" / "messages.csv"), made)
    made = runpy.run_path(ROOT / "examples" / "make_orders.py")["orders"]()
    pd.testing.assert_frame_equal(pd.read_csv(ROOT / "examples" / "orders.csv"), made)


def test_every_link_leads_somewhere_and_every_page_is_linked():
    reached = {ROOT / "README.md"}
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
            file, _, anchor = link.partition("#")
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name}: {link}"
            reached.add(target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                anchors = {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}
                assert anchor in anchors, f"{page.name}: {link}"
    assert reached >= {path for path in DOCS.rglob("*") if path.is_file()}


def test_every_source_file_and_python_name_in_it_exists():
    for page in PAGES:
        text = page.read_text()
        for path in re.findall(r"\b(?:tests|workflow|resources|envs)/[\w/.-]*[\w/]", text):
            assert (ROOT / path).exists(), f"{page.name}: {path}"
        for name in re.findall(r"`(fewfit(?:\.\w+)+)", text):
            assert resolve_name(name) is not None


def test_the_map_has_every_part_of_the_package():
    parts = {path.name for path in PACKAGE.glob("[!_]*.py")}
    parts |= {f"{path.parent.name}/" for path in PACKAGE.glob("*/**/__init__.py")}
    assert parts <= quoted_in("development.md")


def test_the_glossary_has_every_classifier():
    assert set(registry.classifier_names()) <= quoted_in("glossary.md")


@pytest.mark.parametrize("kind", keys.Keys.__subclasses__())
def test_the_reference_has_every_key(kind):
    assert set(kind.model_fields) <= quoted_in("reference/configuration.md")


@pytest.mark.parametrize(
    "command",
    [
        "label",
        "next",
        "classes",
        "review",
        "export",
        "run",
        "fit",
        "predict",
        "evaluate",
        "explain",
        "report",
        "list",
    ],
)
def test_the_reference_has_every_flag(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    flags = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    assert flags <= set(re.findall(r"--[a-z-]+", (DOCS / "reference/commands.md").read_text()))
