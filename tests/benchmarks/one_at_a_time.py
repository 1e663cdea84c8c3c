"""The ALC of the app's choice of rows, beside that of rounds of 20, up to 120 labels.

Usage: python tests/benchmarks/one_at_a_time.py --mirror FOLDER --banking FILE [--jobs 4] [--lag 1]

The app's own chooser is run without its threads, so that a job does not take two minutes. It lacks
the labels of the rows that a person holds, and `lag` more. browser_app.py measures that lag.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
from choosing import cut, named_tables
from text.tables import as_table

from fewfit.analysis.alc import alc
from fewfit.datasets.pool import Pool
from fewfit.labelling.choose import next_batch
from fewfit.labelling.desk import FEW_LABELS
from fewfit.labelling.estimate import CHOOSER
from fewfit.labelling.picks import Chooser
from fewfit.metrics.compute import measure
from fewfit.metrics.definitions import METRICS
from fewfit.threads import one_thread

ROUND, SIZES, TABLES, MOST_ROWS = 20, np.array([10, 20, 40, 60, 80, 120]), 8, 1_500


def pool_of(table, asked, known):
    y, asked_in = np.full(len(table.y), -1), np.zeros(len(table.y), int)
    y[known], asked_in[asked] = table.y[known], 1
    sheet = SimpleNamespace(row_numbers=np.arange(len(y)))
    rounds = SimpleNamespace(asked_in=asked_in, waiting={}, items=SimpleNamespace(table=sheet))
    rounds.verdicts = SimpleNamespace(disputes={})
    return Pool(sheet, replace(table, y=y), rounds, None)


def in_rounds(table, seed):
    asked = []
    while len(asked) < SIZES[-1]:
        pool = pool_of(table, asked, asked)
        how = pool.table.y >= 0, ROUND, seed, bool(table.schema.texts)
        asked += next_batch(pool.encoded, pool.table.y, *how).rows.tolist()
    return asked


def in_the_app(table, seed, lag):
    chooser, asked = Chooser(), []
    while len(asked) < SIZES[-1]:
        seen = asked[: max(len(asked) - lag, 0)]
        held = 2 + (len(asked) >= FEW_LABELS)
        picks = chooser.picks(pool_of(table, seen, seen[:-held]), seed)
        asked.append(next(each.place for each in picks if each.place not in asked))
    return asked


def area(table, test, asked):
    scores = []
    for rows in (np.array(asked[:size]) for size in SIZES):
        if len(np.unique(table.y[rows])) < 2:
            scores.append(0.5)
            continue
        said = (
            CHOOSER.fit(table.x[rows], table.y[rows], table.task, 0).predict(test.x).probabilities
        )
        scores.append(measure(test.y, said[None], said[None], table.positive)["auc"][0])
    return 100 * alc(SIZES, np.array(scores), 0.5, METRICS["auc"])


def gain(whole, seed, lag):
    parts = np.array_split(np.random.default_rng(seed).permutation(len(whole.y)), 3)
    table, test = (
        replace(whole, x=whole.x[rows], y=whole.y[rows])
        for rows in (np.append(*parts[:2]), parts[2])
    )
    return area(table, test, in_the_app(table, seed, lag)) - area(
        table, test, in_rounds(table, seed)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--banking", required=True)
    parser.add_argument("--jobs", type=int, default=4, help="on each table")
    parser.add_argument("--lag", type=int, default=1)
    options, gains = parser.parse_args(), []
    large = [(name, t) for _, name, t in named_tables(options.mirror) if len(t.y) > 650][:TABLES]
    bank = pd.read_csv(options.banking)
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        bank = bank[bank["category"].isin(bank["category"].unique()[:15])]
        for name, table in [("banking77", as_table(bank, "text", "category", scratch)), *large]:
            gains.append(
                [gain(cut(table, MOST_ROWS), seed, options.lag) for seed in range(options.jobs)]
            )
            print(f"{np.mean(gains[-1]):+6.1f} {name}", flush=True)
    mean, error = np.mean(gains), np.std(gains, ddof=1) / np.sqrt(np.size(gains))
    print(f"The app gains {mean:+.2f} points of ALC, with a standard error of {error:.2f}.")
    return int(mean < 0)


if __name__ == "__main__":
    sys.exit(main())
