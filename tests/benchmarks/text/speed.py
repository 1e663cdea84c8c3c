"""The time of the default study on 1,000 short texts, and how `predict` grows with its texts.

Usage: python tests/benchmarks/text/speed.py --tables FOLDER [--model]

The study's texts are the first 25 classes of banking77, merged into two and into five.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from tables import MODEL, read

MOST_SECONDS, MOST_GROWTH, MOST_GB = 120, 12, 2


def fewfit(folder, *words):
    """Its seconds, and the gigabytes of its largest process."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", "fewfit", *words]
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def studies(folder, bank):
    kinds = pd.factorize(bank["category"])[0]
    for classes in 2, 5:
        merged = bank.assign(category=[f"kind {k * classes // 25}" for k in kinds])
        merged[kinds < 25].to_csv(folder / "bank.csv", index=False)
        run = ["run", "bank.csv", "--target", "category", "--cores", "2"]
        fewfit(folder, *run, "--folds", "2", "--repeats", "1", "--out", f"warm-{classes}")
        seconds = fewfit(folder, *run, "--out", f"results-{classes}")[0]
        yield f"the study with {classes} classes, in seconds", seconds, MOST_SECONDS


def predictions(folder, bank, flags):
    random, times, who = np.random.default_rng(0), [], "with MiniLM" if flags else "with no model"
    bank[:1000].to_csv(folder / "bank.csv", index=False)
    fewfit(folder, "fit", "bank.csv", "--target", "category", *flags)
    for count in 10, 10_000, 100_000:  # the first only warms up
        texts = [f"{text} Case {n}." for n, text in enumerate(random.choice(bank["text"], count))]
        pd.DataFrame({"text": texts}).to_csv(folder / "new.csv", index=False)
        seconds, gigabytes = fewfit(folder, "predict", "bank.fewfit", "new.csv")
        times.append(seconds)
    spans = f"{times[1]:.1f} s to {times[2]:.1f} s"
    yield f"predict {who}, growth from {spans}", times[2] / times[1], MOST_GROWTH
    yield f"predict {who}, gigabytes", gigabytes, MOST_GB


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", required=True, type=Path)
    parser.add_argument("--model", action="store_true", help="predict with MiniLM too")
    options = parser.parse_args()
    bank, missed = read(options.tables / "banking77.csv"), False
    with TemporaryDirectory() as scratch:
        parts = [studies(Path(scratch), bank), predictions(Path(scratch), bank, [])]
        parts += [predictions(Path(scratch), bank, ["--text-model", MODEL])] * options.model
        for name, value, most in (row for part in parts for row in part):
            missed |= value > most
            print(f"{name}: {value:.2f}; at most {most}", "MISSED" * (value > most), flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
