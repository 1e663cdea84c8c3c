"""Whether the pages say what is so, and can be read.

Usage: python tests/benchmarks/pages.py [--telco FILE] [--wide RESULTS] [--axe FILE PAGE ...]

The streams are simulated. `--wide` is a finished study of the data sets `wide`, whose page is
drawn again in a folder of its own. `--axe` is axe.min.js from npm's axe-core, and then the pages.
"""

import argparse
import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))

from speed_rows.lines import at_least, at_most, noted

import fewfit
from browsers import LAPTOP, PHONE, READY
from changing_streams import KINDS, stream
from claims import check_claims
from fewfit.analysis.changes import changes_in
from fewfit.datasets.prepare import prepare
from fewfit.report.page.write import write_report
from fewfit.report.study.results import Results
from fewfit.specs import DatasetSpec
from labelling_app import chromium
from support import ROOT

SAMPLES, STREAMS = 20, 100
DIRECTIONS = '"Contract" is "Month-to-month"', '"tenure" is low'


def columns(path, seed):
    frame, named, noise = pd.read_csv(path), [], 0
    for random in map(np.random.default_rng, range(seed, seed + SAMPLES)):
        sample = frame.sample(300, random_state=random).assign(
            noise_number=random.normal(size=300), noise_value=random.choice([*"abcde"], 300)
        )
        model = fewfit.fit(sample, target="Churn")
        said = " ".join(model.parts()["What it leans on"])
        named.append([each in said for each in DIRECTIONS])
        noise += any(e.clear and "noise" in e.column for e in model.summary.importances)
    both = f"both in {np.all(named, axis=1).sum()}"
    yield at_least(
        "contract or tenure named", np.any(named, axis=1).sum(), SAMPLES, "samples", both
    )
    yield at_most("a column of noise named", noise, 1, "samples")


def changes(seed):
    def rows_of(table):
        return [each.row for each in changes_in(table, np.arange(len(table.y)))]

    spec = DatasetSpec("o", str(ROOT / "examples/orders.csv"), target="returned", time="placed")
    off = max((abs(row - 1_200) for row in rows_of(prepare(spec, []))), default=np.inf)
    yield at_most("the example's change is off by", off, 150, "rows")
    seeds = range(seed, seed + STREAMS)
    for kind in KINDS:
        claimed = np.mean([bool(rows_of(stream(kind, each))) for each in seeds])
        yield at_most(f"a change claimed where there is none: {kind}", 100 * claimed, 5, "%")
        found = (rows_of(stream(kind, each, change=1_200)) for each in seeds[:20])
        near = [any(abs(row - 1_200) <= 150 for row in rows) for rows in found]
        yield noted(f"a change found within 150 rows: {kind}", 100 * np.mean(near), "%")


def wide(results):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shutil.copytree(Path(results, "tables"), Path(folder, "tables"))
        write_report(stored := Results(folder))
        path, seconds = Path(folder, "report.html"), []
        for _ in range(3):
            page, start = browser.new_page(), time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector(".picture rect")
            page.wait_for_selector(READY)
            seconds.append(time.perf_counter() - start)
            page.close()
        yield at_most("the wide study's page", path.stat().st_size / 1e6, 11.8, "MB")
        yield at_most("it is loaded and drawn in", np.median(seconds), 2, "s")
        yield noted("claims that its tables bear out", check_claims(stored), "of as many")


def accessibility(script, *paths):
    with chromium() as browser:
        for path in paths:
            found = set()
            for width, scheme in (LAPTOP, "light"), (PHONE, "dark"):
                size = {"width": width, "height": 800}
                page = browser.new_page(viewport=size, color_scheme=scheme, bypass_csp=True)
                page.goto(Path(path).absolute().as_uri())
                page.wait_for_selector(READY)
                page.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
                page.add_script_tag(path=script)
                faults = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
                found |= {(each["impact"], each["id"]) for each in faults}
                page.close()
            serious = sum(impact in ("serious", "critical") for impact, _ in found)
            yield at_most(f"axe-core on {path}", serious, 0, "serious findings", str(found or ""))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--telco")
    parser.add_argument("--wide")
    parser.add_argument("--axe", nargs="+")
    parser.add_argument("--seed", type=int, default=1_000)
    parser.add_argument("--no-streams", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", fewfit.errors.Note)
    parts = [
        columns(options.telco, options.seed) if options.telco else (),
        () if options.no_streams else changes(options.seed),
        wide(options.wide) if options.wide else (),
        accessibility(*options.axe) if options.axe else (),
    ]
    verdicts = []
    for part in parts:
        for line in part:
            print(" | ".join(filter(None, line)), flush=True)
            verdicts.append(line.verdict)
    return "missed" in verdicts


if __name__ == "__main__":
    sys.exit(main())
