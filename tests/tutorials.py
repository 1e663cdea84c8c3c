"""Follow a page of the manual as a reader would. As a script, this takes the manual's pictures.

A `console` block holds commands after `$ `, each with what it prints, where `...` stands for
anything. Another block is a file if the sentence before it ends with the file's name and a colon.
"""

import ast
import doctest
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from labelling_app import Server, chromium, give, row_in
from project import environment, finish
from support import ROOT
from text_tables import messages

DOCS = ROOT / "docs"
BLOCK = re.compile(r"(?:`([\w.-]+)`(?: reads)?:\n\n)?^```(\w*)\n(.*?)^```", re.M | re.S)
SCORE = re.compile(r"\b\d\d\.\d\d\b")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def follow(tutorial, folder):
    """Save the page's files and run its commands. Give the folder that the reader ends in."""
    (folder / "fewfit").symlink_to(ROOT)
    for file, language, text in BLOCK.findall((DOCS / "tutorials" / tutorial).read_text()):
        if file:
            (folder / file).write_text(text)
        for step in re.split(r"^\$ ", text, flags=re.M)[1:] if language == "console" else ():
            command, shown = step.split("\n", 1)
            printed, folder = _run(command, folder)
            same = doctest.OutputChecker().check_output(shown, _evened(printed, shown), LOOSELY)
            assert same, f"$ {command}\n{printed}\nThe page shows:\n{shown}"
    return folder


def run_cells(tutorial):
    """In this process, as a notebook does. A `text` block is what the cell before it shows."""
    names, value = {}, None
    for file, language, text in BLOCK.findall((DOCS / "tutorials" / tutorial).read_text()):
        if language == "python" and not file:
            *steps, last = ast.parse(text).body
            exec(compile(ast.Module(steps, []), tutorial, "exec"), names)
            value = eval(compile(ast.Expression(last.value), tutorial, "eval"), names)
        elif language == "text":
            assert doctest.OutputChecker().check_output(text, f"{value!r}\n", LOOSELY), repr(value)


def _evened(printed, shown):
    """Another processor breaks a near tie the other way, which moves a score by a hundredth."""

    def as_shown(found):
        gap, nearest = min(
            ((abs(float(each) - float(found[0])), each) for each in SCORE.findall(shown)),
            default=(1, ""),
        )
        return nearest if gap < 0.015 else found[0]

    return SCORE.sub(as_shown, printed)


def _run(command, folder):
    with tempfile.NamedTemporaryFile("r") as place:
        script = f"{command} && pwd > {shlex.quote(place.name)}"
        printed = finish(["bash", "-c", script], folder, environment()).stdout
        return printed, Path(place.read().rstrip("\n"))


def picture_of_the_app(folder):
    """The simulation that made the messages labels them."""
    truth = messages(1_000).set_index("ticket")["topic"]
    shutil.copy(ROOT / "examples" / "messages.csv", folder / "tickets.csv")
    (folder / "classes.csv").write_text(
        "class,description\ndelivery,where a parcel is\npayment,charges and invoices\n"
        "return,sending something back\naccount,signing in and profiles\n"
    )
    start = "tickets.csv", "--target", "topic", "--classes", "classes.csv", "--target-score", 0.85
    with chromium() as browser, Server(folder, *start) as server:
        page = browser.new_page(viewport={"width": 1180, "height": 700})
        page.goto(server.address)
        for _ in range(130):
            row_in(page)
            page.wait_for_timeout(400)
            give(page, truth[re.search(r"T-\d+", page.inner_text("#row"))[0]])
        page.wait_for_selector("#score >> text=after 130 labels", timeout=200_000)
        page.screenshot(path=DOCS / "pictures" / "app.png")


def take_pictures(first, second, third, fourth):
    from playwright.sync_api import sync_playwright

    pictures = DOCS / "pictures"
    shutil.copy(follow("compare-a-classifier.md", second) / "glass.png", pictures)
    figures = follow("../guides/streams.md", fourth) / "results" / "figures"
    shutil.copy(figures / "timeline" / "orders.png", pictures / "timeline.png")
    report = follow("first-model.md", first) / "results" / "report.html"
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 750})
        page.goto(report.as_uri())
        page.wait_for_selector(".view[aria-busy=false]")
        page.screenshot(path=pictures / "first-model-answer.png")
        page.set_viewport_size({"width": 1100, "height": 3000})  # so that no menu covers it
        page.locator("[id$='/columns']").screenshot(path=pictures / "first-model-columns.png")
        page.set_viewport_size({"width": 1100, "height": 790})
        page.goto((follow("label-a-table.md", third) / "labels" / "progress.html").as_uri())
        page.screenshot(path=pictures / "labelling-progress.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        picture_of_the_app(Path(tempfile.mkdtemp(dir=scratch)))
        take_pictures(*(Path(tempfile.mkdtemp(dir=scratch)) for _ in range(4)))
