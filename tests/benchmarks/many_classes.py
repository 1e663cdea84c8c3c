"""Does a job's accuracy hold with 5 to 77 classes, and how often is "You can stop" false?

Usage: python tests/benchmarks/many_classes.py --mirror FOLDER --tables FOLDER [--jobs 6]

It looks after every round of 20, up to 240 labels. The truth is the model's score on the rows that
have no label. The estimate was designed on the group "design", and not on "set aside".
With --two-classes it takes the AUC on the two-class tables of estimates.py.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from choosing import named_tables
from estimates import predicted, rounds
from text.tables import MODEL, as_table, read
from threadpoolctl import threadpool_limits

from fewfit.analysis.chosen_forecast import FAST_STEP, SLOW_STEP
from fewfit.datasets import catalogue
from fewfit.labelling.estimate import CHOOSER, WholeTableScorer
from fewfit.labelling.stopping import is_reached
from fewfit.metrics.compute import measure

JUDGED, MOST_ERROR, COVERAGE, MOST_FALSE_STOPS = (100, 200), 4, (88, 98), 5
JUST = 1e-6  # by this much, a target lies above the truth
NUMBERS = {
    "design": "letter optdigits satimage soybean yeast vowel wine-quality-white cnae-9",
    "set aside": "pendigits segment texture semeion theorem-proving outdoor anneal "
    "wine-quality-red",
}


def commonest(frame, target, count):
    return frame[frame[target].isin(frame[target].value_counts().index[:count])]


def text_frames(folder):
    """Each table's group and name, its text and target, and its sentence model."""
    bank = read(folder / "banking77.csv")
    yield "design", "banking77", bank, None
    yield "design", "banking77, MiniLM", bank, MODEL
    yield "design", "banking, 25", bank[bank.category.isin(bank.category.unique()[:25])], None
    dress = read(folder / "dress-codes.csv").drop_duplicates("item")[["item", "type"]]
    yield "design", "dress-codes", dress, None
    ucla = read(folder / "ucla-courses.csv")[["course", "subject"]].drop_duplicates("course")
    yield "set aside", "ucla, 8", commonest(ucla, "subject", 8), None
    yield "set aside", "ucla, 60", commonest(ucla, "subject", 60), None
    yield "set aside", "ucla, 30, MiniLM", commonest(ucla, "subject", 30), MODEL
    lego = read(folder / "lego-sets.csv")[["set_name", "theme"]].dropna()
    yield "set aside", "lego-sets", lego[lego.theme != ""], None


def many_class_tables(mirror, folder):
    for group, names in NUMBERS.items():
        yield from ((group, name, catalogue.load(name, mirror)) for name in names.split())
    for group, name, frame, model in text_frames(Path(folder)):
        with TemporaryDirectory() as scratch:
            table = as_table(frame, *frame.columns, scratch, model)
        yield group, name, replace(table, listed=dict.fromkeys(table.schema.classes, ""))


def job(table, metric, seed, every_round):
    """A row for each look."""
    looks = []
    for known, part in rounds(table, seed):
        if not every_round and known.sum() not in JUDGED:
            continue
        said = predicted(table, part, seed)[None]
        true, of_all = (
            measure(table.y[rows], said[:, rows], said[:, rows], 1)[metric][0]
            for rows in (~known, slice(None))
        )
        looks.append((WholeTableScorer(part, seed).scores(CHOOSER, [metric])[0], true, of_all))
    truths = {now.labels: true for now, true, _ in looks}
    for now, true, of_all in looks:
        twice = 2 * now.labels
        gain = truths.get(twice, np.nan) - true
        inside = now.gain(twice, SLOW_STEP) <= gain <= now.gain(twice, FAST_STEP)
        shares = {
            "truth": true,
            "bias": now.mean - true,
            "error": abs(now.mean - true),
            "coverage": now.low <= true <= now.high,
            "width": now.high - now.low,
            "error on all rows": abs(now.mean - of_all),  # with those that it has learnt
            "gain": now.gain(twice) + 0 * gain,
            "real gain": gain,
            "gain coverage": inside + 0 * gain,
            "target never met": is_reached(now, max(truths.values()) + JUST),
            "target moved each round": is_reached(now, true + JUST),
            "by the interval alone": now.low > true,
        }
        yield {"labels": now.labels} | {name: 100.0 * each for name, each in shares.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--tables")
    parser.add_argument("--two-classes", action="store_true")
    parser.add_argument("--two-looks", action="store_true", help="only at 100 and 200 labels")
    parser.add_argument("--group", help="only this one")
    parser.add_argument("--jobs", type=int, default=6, help="on each table")
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    if options.two_classes:
        large = (each for each in named_tables(options.mirror) if len(each[2].y) > 650)
        metric, tables = "auc", (each for each in large if each[2].schema.n_classes == 2)
    else:
        metric, tables = "accuracy", many_class_tables(options.mirror, options.tables)
    with threadpool_limits(1):
        found = pd.DataFrame(
            {"group": group, "dataset": name, "seed": seed} | row
            for group, name, table in tables
            if options.group in (None, group)
            for seed in range(options.seed, options.seed + options.jobs)
            for row in job(table, metric, seed, not options.two_looks)
        )
    stops = ["target never met", "target moved each round", "by the interval alone"]
    judged = found[found["labels"].isin(JUDGED)].drop(columns=["seed", *stops])
    for keys in ["labels", "group", "dataset"], ["group", "labels"]:
        print(judged.groupby(keys).mean(numeric_only=True).round(1).to_string())
    false = found.groupby(["group", "dataset", "seed"])[stops].max()
    print(f"False stops, in percent of {len(false)} jobs:")
    print(false.groupby("group").mean().round(1).to_string())
    means = judged.groupby("labels")[["error", "coverage"]].mean()
    holds = means["error"].max() <= MOST_ERROR and means["coverage"].between(*COVERAGE).all()
    return int(false[stops[1]].mean() > MOST_FALSE_STOPS or not (holds or options.two_classes))


if __name__ == "__main__":
    sys.exit(main())
