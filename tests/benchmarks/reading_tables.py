"""Time and memory of reading a CSV file, beside pandas.read_csv on the same file.

Run: python tests/benchmarks/reading_tables.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

SHAPES = [(100_000, 12), (1_000_000, 12), (100, 500), (100, 5_000)]
READERS = {
    "fewfit": "prepare(DatasetSpec('table', path, target='y'), [])",
    "pandas": "pandas.read_csv(path)",
}
# Each reading has a process of its own, so that the peak of memory is its own.
MEASURE = """
import re, sys, time, pandas
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000
path, before, start = sys.argv[1], peak(), time.process_time()
{reader}
print(time.process_time() - start, peak() - before)
"""


def write_table(path, rows, width):
    random = np.random.default_rng(0)
    kinds = [
        lambda: random.normal(size=rows).round(5),
        lambda: random.integers(1000, size=rows),
        lambda: random.choice(["red", "green", "blue", "NA"], rows),
        lambda: random.lognormal(8, size=rows).round(2),
    ]
    columns = {
        "id": np.char.add("C", np.arange(rows).astype(str)),
        "day": random.integers(10_000, 20_000, rows).astype("datetime64[D]"),
        **{f"c{place}": kinds[place % 4]() for place in range(width - 3)},
        "y": random.choice(["no", "yes"], rows),
    }
    pyarrow.csv.write_csv(pa.table(columns), path)


def main():
    print(f"{'rows':>9} {'columns':>7} {'file MB':>7}  reader  {'CPU s':>6} {'peak MB':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows, width in SHAPES:
            write_table(path, rows, width)
            size = path.stat().st_size / 1e6
            for name, reader in READERS.items():
                command = [sys.executable, "-c", MEASURE.format(reader=reader), path]
                seconds, memory = map(float, subprocess.check_output(command).split())
                print(f"{rows:9,} {width:7,} {size:7.1f}  {name}  {seconds:6.2f} {memory:7.0f}")


if __name__ == "__main__":
    main()
