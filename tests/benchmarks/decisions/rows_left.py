"""`--top 50 --unlabelled` on the table whose labels `fewfit next` chose.

Usage: python tests/benchmarks/decisions/rows_left.py --reviews FOLDER --mirror FOLDER [--seed 0]
"""

import argparse
import re
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pandas as pd

from fewfit.cli import main as fewfit
from fewfit.datasets.catalogue import load_frame

TABLES = ("adult", "spam", "hypothyroid", "sickeuthyroid", "bank-marketing", "wilt")
ROWS, TOP, ROUNDS, WANTED = 1_500, 50, (4, 8), 0.9
RANGE = r"([\d.]+) (?:of the 50 to be \"yes\" )?\(([\d.]+) to ([\d.]+)"


def tables(options):
    for path in sorted(Path(options.reviews).glob("*.csv.gz")):
        frame = pd.read_csv(path).replace(r"\s+", " ", regex=True)
        yield path.name, frame.drop(columns="included"), frame["included"] == "yes"
    for name in TABLES:
        frame, labels = load_frame(name, options.mirror)
        yield name, frame, labels == labels.value_counts().idxmin()


def said(*words):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as text:
        assert fewfit(list(map(str, words))) == 0, text.getvalue()
    return text.getvalue()


def job(frame, wanted, seed):
    frame = frame.sample(min(ROWS, len(frame)), random_state=seed)
    frame.to_csv("t.csv", index=False)
    truth, found = pd.Series(wanted[frame.index].to_numpy(), range(2, len(frame) + 2)), 0
    table = "t.csv", "--target", "y", "--labels", "labels", "--positive", "yes"
    for number in range(1, max(ROUNDS) + 1):
        said("next", *table, "--seed", seed, "--format", "csv")
        asked = pd.read_csv(path := f"labels/round-{number:03}.csv", dtype=str)
        answers = truth[asked["row"].astype(int)].to_numpy()
        asked.assign(y=["yes" if each else "no" for each in answers]).to_csv(path, index=False)
        found += answers.sum()
        if number in ROUNDS and found > 1:
            said("fit", *table)
            ranges = re.findall(
                RANGE, said("predict", "t.fewfit", "t.csv", "--top", TOP, "--unlabelled")
            )
            hits = truth[pd.read_csv("t-predictions.csv")["row"]].sum()
            at_random = TOP * (truth.sum() - found) / (len(truth) - 20 * number)
            for what, true, own in zip(
                ("top", "at random"), (hits, at_random), ranges, strict=False
            ):
                mean, low, high = map(float, own)
                yield {"what": what, "said": mean, "true": true, "low": low, "high": high}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reviews", required=True)
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--seed", type=int, default=0)
    options, found = parser.parse_args(), []
    for name, frame, wanted in tables(options):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            found += [{"table": name} | each for each in job(frame, wanted, options.seed)]
    found = pd.DataFrame(found)
    found["held"] = found["true"].between(found["low"], found["high"])
    print(found.round(1).to_string())
    print(means := found.groupby("what").mean(numeric_only=True).round(2))
    missed = bool(means["held"].min() < WANTED)
    print(f"Target: each range holds in {WANTED:.0%}.", "MISSED" * missed)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
