"""FewFit's error beside TabPFN v2's, on the very splits of LCDB 1.1.

Usage: python tests/benchmarks/blend/tabpfn.py --lcdb FOLDER [--only DATASET ...]

It first checks the splits: scikit-learn's ridge classifier must give its published error on them.
Exits with 1 if that fails, or if a target is missed.
"""

import argparse
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from published import SET_ASIDE, published, splits_of, table_of
from sklearn.linear_model import RidgeClassifier
from threadpoolctl import threadpool_limits

from fewfit.classifiers.build import from_algorithm

FEW, MORE, UNLABELLED = [16, 32, 64], [128, 256, 512], 1_000
MOST_BEHIND = {"16 to 64": (FEW, -1.1), "128 to 512": (MORE, 0.4)}
LEAST_GAIN, MOST_COST = 0.5, 1.5
FEWFIT = from_algorithm("blend", {})


def ridge_error(table, splits, size):
    """None unless the table is of numbers without gaps, which the study took as they are."""
    if table.schema.n_values.any() or np.isnan(table.x).any():
        return None
    with warnings.catch_warnings(action="ignore"):
        fits = (RidgeClassifier().fit(table.x[r[:size]], table.y[r[:size]]) for r, _ in splits)
        pairs = zip(fits, splits, strict=True)
        return np.mean([1 - fit.score(table.x[test], table.y[test]) for fit, (_, test) in pairs])


def error(table, splits, size, unlabelled=0):
    errors = []
    for seed, (rows, test) in enumerate(splits):
        task = replace(table.schema, unlabelled=table.x[rows[size : size + unlabelled]])
        fitted = FEWFIT.fit(table.x[rows[:size]], table.y[rows[:size]], task, seed)
        errors.append((fitted.predict(table.x[test]).votes.argmax(axis=1) != table.y[test]).mean())
    return np.mean(errors)


def measured(folder, only):
    """In points, by data set and size: FewFit less each rival, and what unlabelled rows change."""
    theirs, found = published(folder).dropna(subset="tabpfn_v2"), {}
    for name in only or theirs.index.unique("dataset"):
        own = theirs.loc[name]
        table = table_of(folder / own["file"].iloc[0])
        splits = list(splits_of(table))
        ridge = ridge_error(table, splits, 32)
        assert ridge is None or abs(ridge - own["ridge"][32]) < 1e-4, f"other splits on {name}"
        for size, row in own.iterrows():
            ours = error(table, splits, size)
            helped = error(table, splits, size, UNLABELLED) if size in FEW else np.nan
            found[name, size] = ours - row["tabpfn_v2"], ours - row["catboost"], helped - ours
    return 100 * pd.DataFrame(found, ["TabPFN", "CatBoost", "unlabelled"]).T


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lcdb", required=True, type=Path)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    found = measured(options.lcdb, options.only)
    behind, change = found["TabPFN"].unstack(), found["unlabelled"].unstack()[FEW].mean(axis=1)
    print(behind.assign(unlabelled=change).round(1).to_string())
    is_aside = found.index.get_level_values(0).isin(SET_ASIDE)
    for title, part in {
        "All": found,
        "Set aside": found[is_aside],
        "Others": found[~is_aside],
    }.items():
        by_size = part.groupby(level=1)
        print(f"\n{title}\n", pd.concat({"": by_size.mean().T, "±": by_size.sem().T}).round(2))
    met = [change.mean() <= -LEAST_GAIN, change.max() <= MOST_COST]
    print(f"Unlabelled rows: {change.mean():+.2f}, at worst {change.max():+.2f}", end="; ")
    print(f"the targets are {-LEAST_GAIN} and +{MOST_COST}")
    for title, (sizes, most) in MOST_BEHIND.items():
        gap = behind[sizes].mean().mean()
        print(f"Less TabPFN's error at {title} rows: {gap:+.2f}; the target is {most:+}")
        met.append(gap <= most)
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
