"""Are wrong labels found and counted, and are clean tables left in peace?

Usage: python tests/benchmarks/wrong_labels.py [--openml FOLDER] [--mirror FOLDER] [--tables FOLDER]

Each run draws rows of a table, and is judged twice: as it is, and with some labels changed at
random. The targets are for `--openml`, which needs the package cleanlab. `--mirror` adds the wide
tables that the method was not designed on, with random and with chosen rows. `--tables` adds text.
"""

import argparse
import gzip
import hashlib
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from text.tables import as_table, five_frames, read
from threadpoolctl import threadpool_limits

from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.classifiers.build import from_algorithm
from fewfit.datasets import catalogue
from fewfit.datasets.cutting import of_rows
from fewfit.datasets.open import open_table
from fewfit.labelling.choose import next_batch
from fewfit.labelling.doubts import JUDGE, against_true_labels, doubts_of, wrong_labels
from fewfit.labelling.training_scores import WIDENING
from fewfit.metrics.intervals import scores_of
from fewfit.protocol.cross_validation import cross_validated
from fewfit.specs import DatasetSpec

ROUND, AHEAD, SILENT = 20, 10, 90


def openml_tables(folder):
    for file in sorted(folder.glob("*.arff.gz")):
        with gzip.open(file, "rt") as lines:
            columns = [line.split()[1] for line in lines if line.lower().startswith("@attribute")]
        spec = DatasetSpec("table", str(file), target=columns[-1].strip("'"))
        yield file.name.removesuffix(".arff.gz"), open_table(spec)


def unseen_tables(mirror):
    """Every second one: the method was designed on the others, and on those of `--openml`."""
    names = sorted(catalogue.groups()["wide"], key=lambda n: hashlib.sha256(n.encode()).hexdigest())
    names = [name for name in names if catalogue.entries()[name]["shape"][0] >= 300]
    for name in [name for name in names if name not in ("cmc", "bank-marketing")][1::2]:
        yield name, catalogue.load(name, mirror)


def text_tables(folder):
    whole = "all 77 of banking77", read(folder / "banking77.csv"), "text", "category"
    with TemporaryDirectory() as scratch:
        for name, frame, text, target in *five_frames(folder), whole:
            named = frame.assign(**{target: "class " + frame[target]})  # -1 is a class too
            yield name, as_table(named, text, target, scratch)


def labelled(table, count, rate, seed, is_chosen):
    """Some rows with their labels as given, and with their true ones."""
    rng, rows, classes = np.random.default_rng(seed), len(table.y), table.schema.n_classes
    known = rng.permutation(rows) < count
    among = np.arange(rows) if is_chosen else np.flatnonzero(known)
    changed, given = rng.choice(among, round(rate * len(among)), replace=False), table.y.copy()
    given[changed] = (given[changed] + rng.integers(1, classes, len(changed))) % classes
    if is_chosen:
        known[:] = False
        for _ in range(count // ROUND):
            y = np.where(known, given, -1)
            known[next_batch(lambda at: (table.x[at], table.task), y, known, ROUND, seed).rows] = 1
    part = of_rows(replace(table, y=given), known, None)
    places = {name: place for place, name in enumerate(part.schema.classes)}
    return part, np.array([places.get(table.schema.classes[each], -1) for each in table.y[known]])


def found(order, is_wrong):
    """The share of the wrong labels that are among as many top rows."""
    return 100 * is_wrong[order[: is_wrong.sum()]].mean() if is_wrong.any() else np.nan


def by_cleanlab(table, is_wrong, seed):
    from cleanlab.classification import CleanLearning

    x = learn_preprocessing(table.x, table.schema).apply(table.x)
    learning = CleanLearning(
        LogisticRegression(max_iter=1000), seed=seed, find_label_issues_kwargs={"n_jobs": 1}
    )
    issues = learning.find_label_issues(x, table.y)
    return {
        "cleanlab finds": found(np.argsort(issues["label_quality"].to_numpy()), is_wrong),
        "cleanlab claims": 100.0 * issues["is_label_issue"].any(),
    }


def by_review(table, truth, seed):
    doubts, is_wrong = doubts_of(table, seed), table.y != truth
    row = {"finds": found(doubts.order, is_wrong), "claims": 100.0 * bool(doubts.wrong)}
    row |= {"wrong": is_wrong.sum(), "sum of chances": doubts.chance.sum()}
    if is_wrong.any():
        row["suggests"] = 100 * (doubts.suggested == truth)[is_wrong].mean()
    if is_wrong.any() and doubts.wrong:
        row["count errs by"] = 100 * abs(doubts.wrong / is_wrong.sum() - 1)
        row["count covered"] = 100.0 * (doubts.low <= is_wrong.sum() <= doubts.high)
    return row


def by_fit(table, truth, seed, is_chosen):
    """The true score is that of the same held-out predictions against the unchanged labels."""
    scored = cross_validated(from_algorithm(JUDGE, {}), table, seed)[1]
    counts = wrong_labels(scored, table.y)
    row = {"fit claims": 100.0 * bool(counts)}
    if counts and not is_chosen and len(scored.y) == len(truth) and (truth != table.y).any():
        kept = truth >= 0
        real = scores_of(scored._replace(y=truth).of_rows(kept), table.positive)
        plain = {each.metric: each for each in scores_of(scored, table.positive, WIDENING)}
        for true in real:
            if said := against_true_labels(plain[true.metric], counts, np.bincount(table.y)):
                row[f"{true.metric} too low by"] = 100 * (true.mean - plain[true.metric].mean)
                row[f"{true.metric} errs by"] = 100 * abs(said.mean - true.mean)
                row[f"{true.metric} covered"] = 100.0 * (said.low <= true.mean <= said.high)
    return row


def runs(group, tables, options):
    is_chosen = group == "chosen"
    for name, whole in tables:
        for seed in range(options.seed, options.seed + options.runs):
            for rate in 0, options.rate:
                table, truth = labelled(whole, options.rows, rate, seed, is_chosen)
                row = {"group": group, "table": name, "rate": rate}
                row |= by_review(table, truth, seed) | by_fit(table, truth, seed, is_chosen)
                yield row | (
                    by_cleanlab(table, table.y != truth, seed) if group == "openml" else {}
                )


def groups(options):
    if options.openml:
        yield "openml", openml_tables(options.openml)
    if options.mirror:
        wide = list(unseen_tables(options.mirror))
        yield "two classes", [each for each in wide if each[1].schema.n_classes == 2]
        yield "more classes", [each for each in wide if each[1].schema.n_classes > 2]
        yield "chosen", [each for each in wide if len(each[1].y) >= 5 * options.rows]
    if options.tables:
        yield "text", text_tables(options.tables)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--openml", type=Path)
    parser.add_argument("--mirror")
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--rows", type=int, default=300)
    parser.add_argument("--rate", type=float, default=0.08, help="of the labels that are changed")
    parser.add_argument("--runs", type=int, default=10, help="on each table")
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    if not (options.openml or options.mirror or options.tables):
        parser.error("name some tables")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        rows = pd.DataFrame(row for each in groups(options) for row in runs(*each, options))
    brief = rows.filter(regex="^(group|table|rate)$|finds|claims")
    print(brief.groupby(["rate", "group", "table"]).mean().round(1).to_string())
    means = rows.groupby(["group", "rate"]).mean(numeric_only=True)
    print(means.T.round(1).to_string())
    if not options.openml:
        return 0
    changed = means.loc["openml", options.rate]
    ahead, silent = changed["finds"] - changed["cleanlab finds"], 100 - means["claims"]["openml", 0]
    print(f"Ahead of cleanlab by {ahead:.1f} points (target {AHEAD}).")
    print(f"No claim in {silent:.1f}% of the clean runs (target {SILENT}%).")
    return int(ahead < AHEAD or silent < SILENT)


if __name__ == "__main__":
    sys.exit(main())
