"""The time and memory of `fewfit next` for 20 rows of a table of 30 columns, after five rounds.

Usage: python tests/benchmarks/next_speed.py [--rows 10000 1000000]

Beside it stands the time that pandas takes to start and read the same file, on the same machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

LIMITS = {10_000: (5, np.inf), 1_000_000: (60, 2_000)}  # seconds on two cores, and MB
ROUNDS, FIRST_ROWS = 5, 10_000


def table(rows):
    random = np.random.default_rng(0)
    y = random.random(rows) < 0.3
    columns = {f"n{i}": (random.normal(size=rows) + y * (i < 6) / 2).round(6) for i in range(24)}
    words = ["north", "south", "east", "west", "centre"]
    columns |= {
        f"w{i}": pd.Categorical.from_codes(random.integers(5, size=rows), words) for i in range(6)
    }
    return pd.DataFrame(columns), np.where(y, "yes", "no")


def timed(folder, *arguments):
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def measure(rows, folder):
    command = "-m", "fewfit", "next", "table.csv", "--target", "y", "--format", "csv"
    frame, y = table(rows)
    # The earlier rounds come from the first rows alone, which is quicker, and rows may be added.
    frame[:FIRST_ROWS].to_csv(folder / "table.csv", index=False)
    for number in range(1, ROUNDS + 1):
        timed(folder, *command)
        asked = pd.read_csv(path := folder / "labels" / f"round-{number:03}.csv")
        asked.assign(y=y[asked["row"] - 2]).to_csv(path, index=False)
    frame.to_csv(folder / "table.csv", index=False)
    del frame
    return *timed(folder, *command), timed(
        folder, "-c", "import pandas; pandas.read_csv('table.csv')"
    )[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[*LIMITS])
    missed = False
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            seconds, megabytes, reading = measure(rows, Path(folder))
        print(
            f"{rows:,} rows: {seconds:.1f} s ({seconds / reading:.1f} x pandas), {megabytes:.0f} MB"
        )
        most_seconds, most_megabytes = LIMITS.get(rows, (np.inf, np.inf))
        missed |= seconds > most_seconds or megabytes > most_megabytes
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
