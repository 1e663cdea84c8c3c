"""What the names of the classes and the unlabelled texts add to FewFit's accuracy.

Usage: python tests/benchmarks/text/names.py --tables FOLDER [--seeds 10] [--jobs 3]

A quarter of each table is held out. The labels are random rows of the rest, whose other rows are
the unlabelled ones. Then jobs choose their own rows on banking77, until they are right 75% of the
time on the rows that are left. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from tables import MODEL, as_table, five_frames, read
from threadpoolctl import threadpool_limits

from fewfit.datasets.informed import names_of
from fewfit.labelling.choose import next_batch
from fewfit.labelling.estimate import CHOOSER

SIZES, MOST_COST, WANTED, ROUND = (0, 32, 128), 1.5, 0.75, 20
BANKING = {"MiniLM": (66, 68, 72), "no model": (45, 48, 56)}
ALONE, ROWS, TRUE, SHUFFLED = "labels alone", "unlabelled rows", "and names", "and shuffled names"


def frames(folder):
    yield "banking77, all 77", read(folder / "banking77.csv"), "text", "category"
    ucla = read(folder / "ucla-courses.csv")[["course", "subject"]].drop_duplicates("course")
    common = ucla.subject.isin(ucla.subject.value_counts().index[:20])
    yield "ucla-courses, 20 subjects", ucla[common], "course", "subject"
    lego = read(folder / "lego-sets.csv")[["set_name", "theme"]]
    yield "lego-sets, themes", lego[lego.theme != ""], "set_name", "theme"
    moods = {"-1": "negative", "0": "neutral", "1": "positive"}
    for name, frame, text, target in five_frames(folder):
        yield name, frame.replace({"label": moods}), text, target


def tables(folder):
    """Each with its classes as its class list, with MiniLM and without."""
    for name, *frame in frames(folder):
        with TemporaryDirectory() as scratch:
            table = as_table(*frame, scratch, MODEL)
        table = replace(table, listed=dict.fromkeys(table.schema.classes, ""))
        plain = table.schema.with_texts(lambda texts: replace(texts, model=None))
        yield (name, "no model"), replace(table, schema=plain)
        yield (name, "MiniLM"), table


def accuracy(table, task, drawn, test, seed):
    said = CHOOSER.fit(table.x[drawn], table.y[drawn], task, seed).predict(table.x[test])
    return 100 * (said.votes.argmax(axis=1) == table.y[test]).mean()


def on_random_rows(table, seed):
    random = np.random.default_rng(seed)
    test, pool = np.split(random.permutation(len(table.y)), [len(table.y) // 4])
    names = names_of(table)
    for size in SIZES:
        with_rows = replace(table.task, unlabelled=table.x[pool[size:]])
        tasks = {
            ALONE: table.task,
            ROWS: with_rows,
            TRUE: replace(with_rows, names=names),
            SHUFFLED: replace(with_rows, names=tuple(random.permutation(names))),
        }
        for kind, task in tasks.items():
            if size or (kind == TRUE and names):
                yield size, kind, accuracy(table, task, pool[:size], test, seed)


def labels_needed(table, seed, is_informed):
    y = np.full(len(table.y), -1)
    task = replace(table.task, names=names_of(table) if is_informed else ())
    task = task if is_informed else replace(task, unlabelled=table.x[:0])
    while True:
        rows = next_batch(lambda r: (table.x[r], task), y, y >= 0, ROUND, seed, True).rows
        y[rows] = table.y[rows]
        left = np.random.default_rng(seed).permutation(np.flatnonzero(y < 0))
        known = replace(task, unlabelled=table.x[left]) if is_informed else task
        if accuracy(table, known, y >= 0, left, seed) >= 100 * WANTED:
            return (y >= 0).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", required=True, type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=3)
    options = parser.parse_args()
    every, seeds = dict(tables(options.tables)), range(200, 200 + options.seeds)
    rows = [
        (*key, *row) for key in every for seed in seeds for row in on_random_rows(every[key], seed)
    ]
    found = pd.DataFrame(rows, columns=["table", "model", "size", "kind", "accuracy"])
    found = found.pivot_table("accuracy", ["table", "model", "size"], "kind", sort=False)
    print(found.round(1).to_string())
    cost = found.rsub(found[ALONE], axis=0).max()
    print(f"The most that is lost, for a target of {MOST_COST}:\n{cost.round(1).to_string()}")
    met = [cost.max() <= MOST_COST]
    for model, targets in BANKING.items():
        reached = found[TRUE]["banking77, all 77", model].to_numpy()
        print(f"banking77, {model}: {reached.round(1)}, for targets of {targets}")
        met.append((reached >= targets).all())
    table = every["banking77, all 77", "MiniLM"]
    alone, informed = (
        [int(labels_needed(table, seed, each)) for seed in seeds[: options.jobs]]
        for each in (False, True)
    )
    print(f"Labels for {WANTED:.0%}: {informed}, and from the labels alone {alone}; target: half")
    return int(not all(met) or 2 * sum(informed) > sum(alone))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
