"""The speed, the memory and the safety of `fewfit label`, in real Chromium.

Usage: python tests/benchmarks/browser_app.py --banking FILE [--only PART]

The texts are pairs of banking77's messages of one class, so that there can be any number of them.
"""

import argparse
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from next_speed import table

sys.path.insert(0, str(Path(__file__).parents[1]))

import fewfit
from fewfit.labelling.desk import Answer
from fewfit.notes import heard_by
from labelling_app import SETTLE, Server, all_saved, chromium, give, row_in
from labelling_job import patients

START = "t.csv", "--target", "y"
# From the key to the frame that shows another row.
STOPWATCH = """() => {
    let start; window.waits = [];
    addEventListener("keydown", (event) => start = event.timeStamp, true);
    new MutationObserver(() => {
        if (!start || !row.dataset.row || row.dataset.row === window.shown) return;
        const since = start; start = null; window.shown = row.dataset.row;
        requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - since)));
    }).observe(row, {attributes: true});
    window.shown = row.dataset.row;
}"""


def texts(banking, rows):
    every, random = pd.read_csv(banking).sort_values("category"), np.random.default_rng(0)
    own = every["text"].str.replace("\n", " ").to_numpy().reshape(77, -1)
    y, (one, other) = random.integers(77, size=rows), random.integers(own.shape[1], size=(2, rows))
    frame = pd.DataFrame({"id": range(rows), "text": own[y, one] + " " + own[y, other]})
    return frame, every["category"].unique().to_numpy()[y]


def started(folder, frame, y, labels):
    frame.to_csv(folder / "t.csv", index=False)
    job = fewfit.LabellingJob(folder / "labels", folder / "t.csv", "y", classes=np.unique(y))
    rows = job.ask(labels).index
    job.record(pd.Series(y[rows - 2], rows))
    return job


def keys(browser, folder, banking):
    frame, y = texts(banking, 100_000)
    started(folder, frame, y, 2_000)
    with Server(folder) as server, browser.new_page() as page:
        page.goto(server.address)
        row_in(page)
        page.evaluate(STOPWATCH)
        for _ in range(120):
            page.wait_for_timeout(500 - SETTLE)
            give(page, y[row_in(page) - 2])
        waits = page.evaluate("waits")
    yield (
        f"ms from a key to the next row, 95th percentile of {len(waits)}",
        np.quantile(waits, 0.95),
        100,
    )


def first_row(browser, folder, banking):
    for kind, (frame, y) in {"texts": texts(banking, 10_000), "30 columns": table(10_000)}.items():
        frame.to_csv(folder / "t.csv", index=False)
        seconds, classes = [], ",".join(np.unique(y))
        for _ in range(3):
            with tempfile.TemporaryDirectory() as cache, browser.new_page() as page:
                start = time.perf_counter()
                with Server(folder, *START, "--classes", classes, FEWFIT_CACHE=cache) as server:
                    page.goto(server.address)
                    row_in(page)
                    seconds.append(time.perf_counter() - start)
            shutil.rmtree(folder / "labels")
        yield (
            f"s to the first row of 10,000 with {kind}, from an empty cache",
            np.median(seconds),
            3,
        )


def bearing(browser, folder, banking):
    """The page cannot show what the model has learnt from, so this sits at the desk behind it."""
    sys.setswitchinterval(0.0005)
    for kind, (frame, y) in {"texts": texts(banking, 10_000), "30 columns": table(10_000)}.items():
        (own := folder / kind).mkdir()
        desk = started(own, frame, y, 500).desk()
        desk.learning.has_picks.wait()
        rows, given, learnt = desk.exchange("a")[0], [], []
        while len(learnt) < 40:
            if len(given) < 40 and (not given or time.perf_counter() > given[-1] + 1):
                given.append(time.perf_counter())
                rows = desk.exchange(
                    "a", [Answer(f"{len(given)}", rows[0].item, y[rows[0].row - 2])]
                )[0]
            known = (desk.learning.picks.pool.table.y >= 0).sum() - 500
            learnt += [time.perf_counter()] * (known - len(learnt))
            time.sleep(0.02)
        desk.close()
        seconds = np.subtract(learnt, given)
        print(f"{kind}: the median is {np.median(seconds):.2f} s")
        yield (
            f"s until a label bears on the choice, {kind}, 95th percentile",
            np.quantile(seconds, 0.95),
            2,
        )


def kills(browser, folder, banking):
    every, random = patients(5_000), np.random.default_rng(0)
    every.drop(columns="state").to_csv(folder / "t.csv", index=False)
    given = []
    with Server(folder, *START, "--classes", "ill,well") as server:
        pages = [browser.new_page() for _ in range(10)]
        for number, page in enumerate(pages):
            page.goto(server.link(f"labeller {number}"))

        def label(turns):
            for page in random.choice(pages, turns):
                if row := page.get_attribute("#row", "data-row"):
                    page.keyboard.press("12"[int(every["state"][int(row) - 2] == "well")])
                    if page.get_attribute("#row", "data-row") != row:  # or it was taken for a slip
                        given.append(int(row))

        for _ in range(20):
            [row_in(page) for page in pages]
            label(random.integers(5, 60))
            time.sleep(random.uniform(0, 0.05))
            server.kill()
            label(5)
            server.start()
        [all_saved(page) for page in pages]
        [page.close() for page in pages]
    with closing(sqlite3.connect(folder / "labels/labels.sqlite")) as store:
        kept = Counter(store.execute("SELECT row, label FROM labels"))
    wanted = Counter({(row, every["state"][row - 2]) for row in given})
    faults = (kept - wanted).total() + (wanted - kept).total() + len(given) - len(wanted)
    yield f"labels lost or doubled, of {len(given)} by 10 people over 20 kills", faults, 0


def memory(browser, folder, banking):
    frame, y = table(1_000_000)
    frame.to_csv(folder / "t.csv", index=False)
    with Server(folder, *START, "--classes", "no,yes") as server, browser.new_page() as page:
        page.goto(server.address)
        for _ in range(100):
            page.wait_for_timeout(300)
            give(page, y[row_in(page) - 2])
        page.wait_for_selector("#score >> text=after 100 labels", timeout=300_000)
        status = Path(f"/proc/{server.process.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0])
    yield "MB at most, for 100 labels on a million rows of 30 columns", peak / 1e3, 2_000


PARTS = {each.__name__: each for each in (keys, first_row, bearing, kills, memory)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--banking", required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS])
    options, missed = parser.parse_args(), False
    with chromium() as browser, heard_by(lambda _: None):
        for part in options.only:
            with tempfile.TemporaryDirectory() as folder:
                for what, found, most in PARTS[part](browser, Path(folder), options.banking):
                    print(
                        f"{found:8.2f} {what} (at most {most}){' MISSED' * int(found > most)}",
                        flush=True,
                    )
                    missed |= found > most
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
