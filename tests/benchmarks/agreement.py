"""How closely the 11 Weka classifiers agree with real Weka, split by split, from 2 to 1,024 rows.

Usage: python tests/benchmarks/agreement.py [--mirror FOLDER] [--datasets A,B] [--classifiers A,B]

Prints a Markdown table, and exits with 1 if a classifier disagrees. It needs Debian's `weka` and a
JDK. A data set is one of the catalogue's, or `weka:NAME` for one of Weka's examples.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

sys.path.append(str(Path(__file__).resolve().parents[1]))

from fewfit.datasets.catalogue import load
from fewfit.specs import Protocol
from weka_comparison import compare, summarise, weka_example
from weka_oracle import WEKA_CLASSIFIERS

DATASETS = "crx,hepatitis,horsecolic,hypothyroid,ionosphere,mushroom,tictactoe,adult"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    parser.add_argument("--datasets", default=DATASETS)
    parser.add_argument("--classifiers", default=",".join(WEKA_CLASSIFIERS))
    parser.add_argument("--repeats", type=int, default=1, help="draws a size in each of 10 folds")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    protocol = Protocol(repeats=options.repeats, max_size=1024, max_test=200, seed=options.seed)
    rows = []
    for name in options.datasets.split(","):
        example = name.removeprefix("weka:")
        table = load(name, mirror=options.mirror) if example == name else weka_example(example)
        rows.append(compare(table, options.classifiers.split(","), protocol))
    summary = summarise(pd.concat(rows))

    print(
        "| classifier | splits | same refusals | probabilities within 1e-6 | AUC within 0.01 "
        "| worst size | mean AUC difference there | limit | agrees |\n" + "|---" * 9 + "|"
    )
    for line in summary.itertuples():
        print(
            f"| {line.Index} | {line.splits} | {line.same_refusal:.1%} "
            f"| {line.same_probabilities:.1%} | {line.same_auc:.1%} | {line.worst_size} "
            f"| {line.difference:+.4f} | {line.limit:.4f} | {'yes' if line.agrees else 'no'} |"
        )
    return int(not summary["agrees"].all())


if __name__ == "__main__":
    sys.exit(main())
