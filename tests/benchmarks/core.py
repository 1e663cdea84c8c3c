"""The speed and the memory of the Python interface, and of the commands beside an earlier release.

Usage: python tests/benchmarks/core.py --telco FILE [--before CHECKOUT] [--only PART]
"""

import argparse
import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

sys.path.insert(0, str(Path(__file__).parents[1]))

import fewfit
from decision_tables import orders
from support import ROOT

FLAT = 1.03  # the memory at the end, over that after the first fifth
NO_SLOWER = 1.05  # two timings of the same command differ by this much
QUICK = "--classifiers FewFit,W-NB-NS --repeats 2"
COMMANDS = [
    "list",
    "fit train.csv --target Churn --out m.fewfit",
    "predict m.fewfit new.csv",
    "predict m.fewfit many.csv",
    "predict m.fewfit new.csv --top 100 --reasons 2",
    "predict m.fewfit new.csv --costs 1,5",
    "evaluate m.fewfit new.csv",
    "explain m.fewfit",
    "next new.csv --target Churn2 --labels fresh",
    "next part.csv --target Churn --labels fresh",
    f"run train.csv --target Churn {QUICK} --out fresh",
    f"run train.csv --target Churn {QUICK}",
    "report",
]


def in_turns(calls, turns):
    """The median seconds of each, after one call that is not counted."""
    seconds = np.empty((turns + 1, len(calls)))
    for turn, place in np.ndindex(seconds.shape):
        start = time.perf_counter()
        calls[place]()
        seconds[turn, place] = time.perf_counter() - start
    return np.median(seconds[1:], axis=0)


def command(line, folder=".", checkout=ROOT):
    shutil.rmtree(Path(folder, "fresh"), ignore_errors=True)
    variables = os.environ | {"PYTHONPATH": str(Path(checkout, "workflow"))}
    words = [sys.executable, "-P", "-m", "fewfit", *line.split()]
    subprocess.run(words, cwd=folder, env=variables, check=True, capture_output=True)


def one_row(telco):
    simulated = orders(2_000).drop(columns=["chance", "order id"])
    dated = simulated.assign(day=pd.Timestamp("2024") + pd.to_timedelta(simulated.index % 97, "D"))
    tables = {"Telco": (telco, "Churn"), "5 columns with a unit": (simulated, "late")}
    tables["the same with a date"] = dated, "late"
    for name, (frame, target) in tables.items():
        model = fewfit.load(fewfit.fit(frame[:300], target).save("m.fewfit"))
        x = frame.drop(columns=target)
        coding = make_column_transformer(
            (StandardScaler(), make_column_selector(dtype_include="number")),
            (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        )
        theirs = make_pipeline(coding, LogisticRegression()).fit(x[:300], frame[target][:300])
        rows, frames = (
            iter(x[300:].to_dict("records")),
            iter([x[at : at + 1] for at in range(300, 801)]),
        )
        calls = [
            lambda m=model, r=rows: m.decide(next(r)),
            lambda t=theirs, f=frames: t.predict_proba(next(f)),
        ]
        yield f"One dictionary of {name}, against scikit-learn", *in_turns(calls, 500), 1


def many_rows(telco):
    model = fewfit.load(fewfit.fit(telco[:300], "Churn").save("m.fewfit"))
    many = telco.sample(100_000, replace=True, random_state=0)
    many.to_csv("many.csv", index=False)
    calls = [lambda: model.decide(many), lambda: command("predict m.fewfit many.csv")]
    yield "A frame of 100,000 rows, against the command", *in_turns(calls, 3), 1


def held_after(step, count):
    """The process's megabytes at the end, and after the first fifth."""
    held = []
    for turn in range(1, count + 1):
        step(turn)
        if turn in (count // 5, count):
            gc.collect()
            held.append(psutil.Process().memory_info().rss / 1e6)
    return held[::-1]


def memory(telco):
    model, rows = fewfit.fit(telco[:300], "Churn"), telco.to_dict("records")

    def decide(turn):  # every tenth has a value of its own, and so a note
        model.decide(rows[turn % len(rows)] | ({} if turn % 10 else {"Contract": f"kind {turn}"}))

    yield "MB after 10,000 calls of decide, against 2,000", *held_after(decide, 10_000), FLAT
    job = fewfit.LabellingJob("labels", telco.drop(columns="Churn"), "Churn")

    def label(_):
        job.record(telco["Churn"][job.ask(3).index])
        job.status()

    yield "MB after 200 rounds, against 40", *held_after(label, 200), FLAT


def commands(telco, before):
    for side in "now", "before":
        Path(side).mkdir()
        part = telco.assign(Churn=telco["Churn"].where(telco.index < 100))
        files = {"train": telco[:300], "new": telco[300:1_300], "part": part}
        files["many"] = telco.sample(100_000, replace=True, random_state=0)
        for name, frame in files.items():
            frame.to_csv(f"{side}/{name}.csv", index=False)
    for line in COMMANDS:
        sides = ("now", ROOT), ("before", before)
        calls = [lambda side=side, line=line: command(line, *side) for side in sides]
        yield f"fewfit {line}", *in_turns(calls, 3 if "fresh" in line else 5), NO_SLOWER


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--telco", type=Path, required=True, help="IBM's Telco churn table")
    parser.add_argument("--before", type=lambda text: Path(text).absolute())
    parser.add_argument("--only", choices=["one_row", "many_rows", "memory", "commands"])
    options = parser.parse_args()
    telco, missed = pd.read_csv(options.telco), False
    parts = [one_row(telco), many_rows(telco), memory(telco)]
    parts += [commands(telco, options.before)] * bool(options.before)
    warnings.showwarning = lambda *_: None
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (part for part in parts if options.only in (None, part.__name__)):
            for name, ours, theirs, most in part:
                verdict = "MISSED" * bool(ours > most * theirs)
                print(
                    f"{ours / theirs:5.2f} {ours:9.4g} {theirs:9.4g}  {name} {verdict}", flush=True
                )
                missed |= bool(verdict)
    print(f"Targets: ratios of at most 1; {FLAT} for memory, and {NO_SLOWER} for commands.")
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
