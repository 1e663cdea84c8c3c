"""FewFit on the sets that it never learnt from, beside another release's FewFit and CatBoost.

Usage: python tests/benchmarks/blend/targets.py [PART ...] --earlier-python PYTHON [--mirror FOLDER]

PYTHON is that of an environment with fewfit at 2d6de25. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from earlier import Earlier
from set_aside import set_aside
from threadpoolctl import threadpool_limits

from fewfit.analysis.alc import area_weights
from fewfit.classifiers.build import build
from fewfit.datasets import catalogue
from fewfit.metrics.compute import auc
from fewfit.protocol.scoring import run_split
from fewfit.protocol.splits import fit_seed, make_splits
from fewfit.specs import ClassifierSpec, Protocol
from fewfit.study.registry import classifier_spec

WIDE = Protocol(folds=5, repeats=4, max_size=1024, max_test=500)
CATBOOST = ClassifierSpec("CatBoost", estimator="catboost.CatBoostClassifier", preprocess=False)


def fitting(spec):
    learner = build(spec)

    def fit(table, draw, test, seed):
        outcome = run_split(learner, table, draw, table.x[test], seed)
        return outcome.prediction.ranking, outcome.fit_seconds + outcome.predict_seconds

    return fit


def paired(tables, protocol, rival, is_wanted=lambda table, split: True):
    """A row for each split, with FewFit's lead in points of AUC."""
    ours, rows = fitting(classifier_spec("FewFit")), []
    for name, table in tables.items():
        splits = make_splits(table, protocol)
        for split in (split for split in splits if is_wanted(table, split)):
            test = splits.tests[split.fold]
            task = table, splits.draw(split), test, fit_seed(0, split)
            (own, own_seconds), (other, other_seconds) = ours(*task), rival(*task)
            lead = 100 * (auc(table.y[test], own) - auc(table.y[test], other))
            rows.append((name, split.size, lead, own_seconds, other_seconds))
    return pd.DataFrame(rows, columns=["dataset", "size", "lead", "own", "other"])


def verdict(measure, values, least):
    """Of a mean over data sets, with its standard error."""
    ahead = f"ahead on {(values > 0).sum()} of {len(values)}"
    print(f"{measure}: {values.mean():+.2f} ± {values.sem():.2f}, {ahead}; the target is {least:+}")
    return values.mean() >= least


def areas(rows):
    curves = rows.groupby(["dataset", "size"], as_index=False)["lead"].mean().groupby("dataset")
    return curves.apply(lambda curve: 2 * area_weights(curve["size"].to_numpy()) @ curve["lead"])


def curves(tables, earlier, options):
    rows = paired(tables, WIDE, earlier)
    yield verdict("ALC over the earlier FewFit", areas(rows), 0)
    by_size = rows.groupby("size").sum(numeric_only=True)
    leads = rows.groupby(["size", "dataset"])["lead"].mean().groupby("size").mean()
    print(pd.DataFrame({"AUC": leads, "time": by_size["own"] / by_size["other"]}).T.round(2))
    print(f"Time: {(ratio := rows['own'].sum() / rows['other'].sum()):.2f} times; at most 1.3")
    yield ratio <= 1.3


def paper(_, earlier, options):
    tables = {name: catalogue.load(name, options.mirror) for name in catalogue.groups()["paper"]}
    rows = paired(tables, Protocol(), earlier, lambda _, split: split.size * split.repeat <= 512)
    yield verdict("ALC over the earlier FewFit, on the paper's sets", areas(rows), 0)


def whole_tables(tables, earlier, options):
    small, leads = {name: table for name, table in tables.items() if len(table.y) <= 500}, {}
    for name, table in small.items():
        for seed in range(5):
            protocol = Protocol(folds=3, repeats=1, sizes="powers+full", seed=seed)
            protocol = replace(protocol, sizes=make_splits(table, protocol).sizes[-1:])
            leads[name, seed] = paired({name: table}, protocol, earlier)["lead"].mean()
    by_set = pd.Series(leads).groupby(level=0).mean()
    yield verdict("AUC over the earlier FewFit, on whole tables in 3 folds", by_set, 0)


def calibration_error(table, fit):
    """In points, of 20 draws of 60 rows pooled, each tested on the other rows."""
    random, chances, truths = np.random.default_rng(0), [], []
    for seed in range(20):
        order = random.permutation(len(table.y))
        chances.append(fit(table, order[:60], order[60:2060], seed)[0][:, 1])
        truths.append(table.y[order[60:2060]])
    chances, truths = np.concatenate(chances), np.concatenate(truths)
    gaps = np.bincount((10 * chances).astype(int).clip(0, 9), chances - truths)
    return 100 * abs(gaps).sum() / len(chances)


def calibration(tables, earlier, options):
    fits = {"this": fitting(classifier_spec("FewFit")), "earlier": earlier}
    errors = pd.DataFrame(
        {name: {side: calibration_error(table, fit) for side, fit in fits.items()}
         for name, table in tables.items() if table.schema.n_classes == 2}
    ).T  # fmt: skip
    print(f"Calibration error on {len(errors)} tables; the targets are 3.5 and 7")
    print(errors.round(1).T.to_string())
    print(errors.agg(["mean", "max", "idxmax"]))
    yield errors["this"].mean() <= 3.5 and errors["this"].max() <= 7


def catboost(tables, earlier, options):
    """One of its fits takes seconds, and minutes on a table of many columns and classes."""

    def is_wanted(table, split):
        return split.size >= 8 and split.fold < options.catboost_folds

    quick = {
        name: table
        for name, table in tables.items()
        if table.x.shape[1] * (table.schema.n_classes - 1) <= options.catboost_limit
    }
    rows = paired(quick, replace(WIDE, repeats=1, max_size=512), fitting(CATBOOST), is_wanted)
    for size, own in rows.groupby("size"):
        yield verdict(f"AUC over CatBoost at {size}", own.groupby("dataset")["lead"].mean(), 1)


PARTS = {each.__name__: each for each in (curves, paper, whole_tables, calibration, catboost)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--earlier-python", required=True)
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    parser.add_argument("--catboost-folds", type=int, default=5)
    parser.add_argument("--catboost-limit", type=float, default=np.inf, help="columns by classes")
    options = parser.parse_args()
    tables = {name: catalogue.load(name, options.mirror) for name in set_aside()}
    earlier = Earlier(options.earlier_python)
    warm = tables[max(tables, key=lambda name: len(tables[name].y))]
    earlier(warm, np.arange(0, 900, 3), np.arange(9), 0)  # it compiles, which must not be timed
    met = [
        each for name in options.parts or PARTS for each in PARTS[name](tables, earlier, options)
    ]
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
