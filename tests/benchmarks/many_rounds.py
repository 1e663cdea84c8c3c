"""The time of `fewfit next` with 5,000 labels in 250 rounds, beside its time with 100 labels.

Usage: python tests/benchmarks/many_rounds.py [--rows 20000]

Before each timed call a row is appended to the table, and the last round is filled in.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from next_speed import table, timed

ROUND, LABELS, TURNS, MOST = 20, (100, 5_000), 3, 2
COMMAND = "-m", "fewfit", "next", "table.csv", "--target", "y"


def start(folder, frame, y, labels):
    (folder / "labels").mkdir(parents=True)
    frame.to_csv(folder / "table.csv", index=False)
    order = np.random.default_rng(0).permutation(len(frame))[: labels - ROUND]
    for number, rows in enumerate(order.reshape(-1, ROUND), 1):
        own = pd.DataFrame({"row": rows + 2, "picked": "random", "y": y[rows]}, rows)
        own.join(frame).to_csv(folder / "labels" / f"round-{number:03}.csv", index=False)
    return timed(folder, *COMMAND)[0]


def turn(folder, frame, y):
    asked = pd.read_csv(path := max((folder / "labels").glob("round-*")))
    asked.assign(y=y[asked["row"] - 2]).to_csv(path, index=False)
    frame.to_csv(folder / "table.csv", index=False)
    return timed(folder, *COMMAND)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=20_000)
    rows = parser.parse_args().rows
    frame, y = table(rows + TURNS)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(labels)) for labels in LABELS]
        first = [start(f, frame[:rows], y, n) for f, n in zip(folders, LABELS, strict=True)]
        turns = [[turn(f, frame[: rows + 1 + n], y) for f in folders] for n in range(TURNS)]
    few, many = np.median(turns, axis=0)
    print(f"Taking the rounds over: {first[0]:.1f} s and {first[1]:.1f} s.")
    print(f"Each later call: {few:.1f} s and {many:.1f} s, which is {many / few:.2f} times.")
    return int(many > MOST * few)


if __name__ == "__main__":
    sys.exit(main())
