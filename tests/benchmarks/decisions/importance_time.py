"""The share of a study's time that its importances take.

Usage: python tests/benchmarks/decisions/importance_time.py [what `fewfit run` takes, but --out]

The study runs once, with its code compiled before. Then the leaders' importances are timed alone.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from fewfit.analysis.store import read_record, read_table
from fewfit.classifiers.build import build
from fewfit.datasets.table import Table
from fewfit.explaining.importance import importances
from fewfit.jobs.diagnosis import FEW_PREDICTIONS
from fewfit.protocol.diagnostics import diagnose
from fewfit.protocol.splits import Splits
from fewfit.specs import Study

MOST = 0.1


def seconds_of_importances(results):
    study, total = Study.from_dict(read_record(results)["study"]), 0.0
    specs = {spec.name: spec for spec in study.classifiers}
    for (dataset, name), _ in read_table(results, "importance").groupby(["dataset", "classifier"]):
        table = Table.load(next(results.glob(f"cache/data/{dataset}/*.npz")))
        splits, models = Splits.load(next(results.glob(f"cache/splits/{dataset}/*.npz"))), []
        diagnose(build(specs[name]), table, splits, study.protocol, None, models.append)
        start = time.perf_counter()
        importances(models, table, FEW_PREDICTIONS, 0)
        total += time.perf_counter() - start
    return total


def main():
    with TemporaryDirectory() as scratch, threadpool_limits(1):
        results, start = Path(scratch, "results"), time.perf_counter()
        command = [sys.executable, "-m", "fewfit", "run", *sys.argv[1:], "--out", results]
        subprocess.run(command, check=True, capture_output=True)
        whole = time.perf_counter() - start
        own = seconds_of_importances(results)
    added = own / (whole - own)
    print(f"{own:.1f} s of {whole:.1f} s: it adds {added:.1%}.", "MISSED" * (added > MOST))
    sys.exit(int(added > MOST))


if __name__ == "__main__":
    main()
