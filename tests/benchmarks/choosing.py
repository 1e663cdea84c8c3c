"""What choosing the rows gains in ALC up to 256 labels, beside random draws and scikit-activeml.

Usage: python tests/benchmarks/choosing.py --mirror FOLDER [--peers] [--folds 10] [--repeats 3]

With --peers each table is cut to 2,000 rows, since TypiClust clusters its pool for every batch.
"""

import argparse
import hashlib
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from findings import tables

from fewfit.analysis.alc import alc
from fewfit.api.curves import score_table
from fewfit.datasets import catalogue
from fewfit.errors import InputError
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.resampling import TooManyFolds
from fewfit.specs import Protocol

GAIN = {"paper": 4, "held out": 3, "small": 3}
WORST_OF_PAPER = -2
PEERS = [
    {"name": name, "base": "FewFit", "query": f"skactiveml.pool.{kind}", "query_params": params}
    for name, kind, params in [
        ("their-margin", "UncertaintySampling", {"method": "margin_sampling"}),
        ("CoreSet", "CoreSet", {}),
        ("TypiClust", "TypiClust", {}),
    ]
]


def named_tables(mirror):
    """The paper's tables, and two groups of wide ones that no strategy was tuned on."""
    rows = {name: catalogue.entries()[name]["shape"][0] for name in catalogue.groups()["wide"]}
    wide = sorted(rows, key=lambda name: hashlib.sha256(name.encode()).hexdigest())
    groups = dict.fromkeys([name for name in wide if rows[name] >= 300][:20], "held out")
    groups |= dict.fromkeys([name for name in wide if 100 <= rows[name] < 300][:20], "small")
    for name, table in tables(mirror, None, groups):
        yield groups.get(name, "paper"), name, table


def cut(table, most):
    """A sample of the rows, with at least 10 of each class where it has that many."""
    if len(table.y) <= most:
        return table
    order = np.random.default_rng(0).permutation(len(table.y))
    turn = pd.Series(table.y[order]).groupby(table.y[order]).cumcount().to_numpy()
    rows = np.union1d(order[:most], order[turn < 10])
    return replace(table, x=table.x[rows], y=table.y[rows])


def gains(classifiers, protocol, most_rows, entry):
    group, name, table = entry
    table = cut(table, most_rows)
    try:
        scores = score_table(table, classifiers, protocol)
    except TooManyFolds as error:
        scores = score_table(table, classifiers, replace(protocol, folds=error.works))
    except InputError as error:  # TypiClust fails once every distinct row has a label
        print(f"Left out {name}: {error}", flush=True)
        return {"group": group, "dataset": name}
    curves = scores.pivot_table("auc", "classifier", "size", sort=False)
    areas = 100 * alc(curves.columns.to_numpy(), curves.to_numpy(), 0.5, METRICS["auc"])
    areas = pd.Series(areas, curves.index)
    return {"group": group, "dataset": name, **(areas - areas["FewFit"]).drop("FewFit")}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    protocol = Protocol(folds=options.folds, repeats=options.repeats, max_size=256, max_test=1000)
    classifiers = ["active", *PEERS] if options.peers else ["FewFit", "FewFit-Active"]
    work = partial(gains, classifiers, protocol, 2_000 if options.peers else sys.maxsize)
    named = [e for e in named_tables(options.mirror) if not (options.peers and e[0] == "small")]
    with ProcessPoolExecutor() as workers:
        found = pd.DataFrame(workers.map(work, named))
    by_group = found.drop(columns="dataset").groupby("group", sort=False)
    print(found.round(1).to_string(index=False))
    print(by_group.agg(["mean", "sem", "min"]).T.round(2))

    means, missed = by_group.mean(), []
    active = means["FewFit-Active"]
    if options.peers:
        missed += [peer["name"] for peer in PEERS if (means[peer["name"]] >= active).any()]
    else:
        missed += [f"gain on {group}" for group, least in GAIN.items() if active[group] < least]
        missed += ["worst set"] * bool(by_group.min()["FewFit-Active"]["paper"] < WORST_OF_PAPER)
    print(f"Missed: {', '.join(missed)}." if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
