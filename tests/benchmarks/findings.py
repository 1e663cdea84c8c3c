"""Every finding on many real tables, to be read and judged, and what the checks cost.

Usage: python tests/benchmarks/findings.py --mirror FOLDER [--samples FOLDER] [--cost]

The mirror holds the paper's data sets, and under wide/ further tables with their index.csv. Those
are read without the columns that the index drops, but with their row names. `--cost` times the
checks against the reading of a million rows, and exits with 1 if they add more than a tenth.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from reading_tables import write_table

from fewfit.api import score_table
from fewfit.datasets import catalogue
from fewfit.datasets.checks.check import checked
from fewfit.datasets.checks.copies import kept_together
from fewfit.datasets.formats.detect import read_sheet
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec, Protocol

SAMPLES = {
    "bank.csv": "y",
    "telco-churn.csv": "Churn",
    "penguins.csv": "sex",
    "penguins_raw.csv": "Sex",
}


def tables(mirror, samples, wide=None):
    """`wide` names the wide tables that are wanted, if not all."""
    for name in catalogue.groups()["paper"]:
        yield name, catalogue.load(name, mirror)
    for name in catalogue.groups()["wide"]:
        if wide is None or name in wide:
            yield name, catalogue.load(name, mirror)
    for file, target in SAMPLES.items() if samples else ():
        yield file, prepare(DatasetSpec(file, str(Path(samples, file)), target=target), [])


def added_by_copies(table):
    protocol = Protocol(folds=5, repeats=1, sizes="powers+full")
    scores = [score_table(each, "W-RF40", protocol) for each in (table, kept_together(table))]
    apart, together = (each.groupby("size")["auc"].mean().iloc[-1] for each in scores)
    return 100 * (apart - together)


def cost():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_table(path, 1_000_000, 12)
        start = time.process_time()
        sheet = read_sheet(path, ["y"])
        table = typed_table(sheet, DatasetSpec("table", str(path), target="y"))
        read = time.process_time()
        checked(table, sheet)
        share = (time.process_time() - read) / (read - start)
    print(f"Reading took {read - start:.1f} CPU s, and the checks added {share:.1%}.")
    return share > 0.1


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror")
    parser.add_argument("--samples")
    parser.add_argument("--cost", action="store_true")
    options = parser.parse_args()
    if options.mirror:
        flagged = []
        for name, table in tables(options.mirror, options.samples):
            flagged.append(bool(table.findings))
            for each in table.findings:
                print(f"{name}: {each['kind']}{' (voids)' * each['voids']}: {each['seen']}")
                if each["kind"] == "copies":
                    print(f"    They add {added_by_copies(table):.1f} points to a forest's AUC.")
        print(f"{sum(flagged)} of {len(flagged)} tables have a finding.")
    return options.cost and cost()


if __name__ == "__main__":
    sys.exit(int(main()))
