"""FewFit beside other classifiers, paired on the same splits.

Usage: python tests/benchmarks/fewfit_classifier.py [--mirror FOLDER] [--repeats R] [options]

Prints Markdown tables for the paper's 17 data sets, for sets that played no part in FewFit's design
(`--held-out`), or for a study that has been run (`--results FOLDER`). Exits with 1 if a target is
missed. The targets for ALC are stated for the 17 sets, so they are checked on those alone.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from threadpoolctl import threadpool_limits

from fewfit.analysis.alc import FEW, area_weights
from fewfit.analysis.store import read_record, read_scores
from fewfit.api.curves import score_table
from fewfit.classifiers.build import build
from fewfit.datasets import catalogue
from fewfit.datasets.from_frame import table_from_frame
from fewfit.datasets.prepare import prepare
from fewfit.metrics.compute import measure
from fewfit.protocol.scoring import run_split
from fewfit.protocol.splits import fit_seed, make_splits
from fewfit.specs import DatasetSpec, Protocol
from fewfit.study.registry import classifier_spec

sys.path.append(str(Path(__file__).resolve().parents[1]))
from support import SAMPLES, WEKA_EXAMPLES

OURS, FOREST = "FewFit", "W-RF40"
# (draws, measure, rival): the least gain in points.
TARGETS = {
    ("random", "ALC", FOREST): 5,
    ("random", "ALC_64", FOREST): 7,
    ("random", "ALC_64", "W-VFI-N"): 7,
    ("stratified", "ALC", FOREST): 2,
}
MOST_TIME = 5
HELD_OUT_FILES = {
    WEKA_EXAMPLES / "breast-cancer.arff": "Class",
    WEKA_EXAMPLES / "glass.arff": "Type",
    WEKA_EXAMPLES / "labor.arff": "class",
    WEKA_EXAMPLES / "segment-challenge.arff": "class",
    WEKA_EXAMPLES / "soybean.arff": "class",
    WEKA_EXAMPLES / "supermarket.arff": "total",
    WEKA_EXAMPLES / "unbalanced.arff": "Outcome",
    WEKA_EXAMPLES / "vote.arff": "Class",
    SAMPLES / "bank.csv": "y",
    SAMPLES / "telco-churn.csv": "Churn",
    SAMPLES / "penguins.csv": "sex",
}


def held_out_tables():
    for path, target in HELD_OUT_FILES.items():
        if path.is_file():
            yield path.stem, prepare(DatasetSpec(path.stem, str(path), target=target), [])
        else:
            print(f"{path.name} is absent, and left out.")
    for name in "breast_cancer", "digits", "iris", "wine":
        rows = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name.replace("breast_cancer", "wdbc"), table_from_frame(*rows)


def show(title, frame, decimals=1):
    print(f"\n{title}\n\n|", " | ".join(map(str, [frame.index.name or "", *frame.columns])), "|")
    print("|---" * (len(frame.columns) + 1) + "|")
    for name, row in frame.iterrows():
        cells = (f"{cell:.{decimals}f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def mean_and_error(differences):
    """Of the mean over data sets, from values by data set and fold. The folds give the error."""
    by_set = differences.groupby("dataset")
    return by_set.mean().mean(), np.sqrt((by_set.sem() ** 2).sum()) / by_set.ngroups


def areas(curves, limit):
    """ALC in points for each data set and fold, from mean AUCs [(dataset, fold, size), rival]."""

    def area(curve):
        return 200 * area_weights(curve.index.get_level_values("size").to_numpy()) @ (curve - 0.5)

    kept = curves[curves.index.get_level_values("size") <= limit]
    return kept.groupby(["dataset", "fold"], sort=False).apply(area)


def compare_areas(curves, draws):
    both = {"ALC": areas(curves, np.inf), "ALC_64": areas(curves, FEW)}
    rows, gains = {}, {}
    for name in both["ALC"].mean().sort_values(ascending=False).index:
        rows[name] = {}
        for label, area in both.items():
            gains[draws, label, name], error = mean_and_error(area[OURS] - area[name])
            rows[name][label] = area[name].groupby("dataset").mean().mean()
            rows[name][f"{OURS}'s lead in {label}"] = (
                f"{gains[draws, label, name]:.1f} ± {error:.1f}"
            )
    show(f"Means over data sets, {draws} draws (± a standard error)", pd.DataFrame(rows).T)
    by_set = {label: area[OURS] - area[FOREST] for label, area in both.items()}
    show(f"{OURS}'s lead over {FOREST}", pd.DataFrame(by_set).groupby("dataset").mean())
    return gains


def compare_sizes(curves, scores):
    """Prints the lead over the best rival, and the time. Returns the targets that are missed."""
    seconds = scores.assign(seconds=scores.fit_seconds + scores.predict_seconds)
    seconds = seconds.pivot_table("seconds", "size", "classifier", aggfunc="sum")
    rows, missed = {}, []
    for size, aucs in (100 * curves).groupby("size"):
        means = aucs.groupby("dataset").mean()
        best = means.mean().drop(OURS).idxmax()
        lead, error = mean_and_error(aucs[OURS] - aucs[best])
        rows[size] = {
            "data sets": len(means),
            OURS: means[OURS].mean(),
            FOREST: means[FOREST].mean(),
            "best rival": best,
            "lead": f"{lead:.2f} ± {error:.2f}",
            f"time over {FOREST}'s": seconds[OURS][size] / seconds[FOREST][size],
        }
        if lead < -2 * error:
            missed.append(f"{best} is ahead at {size} rows")
    show("Mean AUC by size", pd.DataFrame(rows).T.rename_axis("size"))
    ratio = seconds[OURS].sum() / seconds[FOREST].sum()
    print(f"\nIn all, {OURS} takes {ratio:.1f} times as long as {FOREST}.")
    return missed + [f"more than {MOST_TIME} times as long"] * bool(ratio > MOST_TIME)


def compare(scores, draws):
    curves = scores.pivot_table("auc", ["dataset", "fold", "size"], "classifier")
    gains, missed = compare_areas(curves, draws), compare_sizes(curves, scores)
    if set(scores.dataset) == set(catalogue.groups()["paper"]):
        for key in TARGETS.keys() & gains.keys():
            if not gains[key] >= TARGETS[key]:
                missed.append(f"{key[1]} is less than {TARGETS[key]} points above {key[2]}'s")
    return missed


def calibration_error(predictions):
    """The mean gap between the top probability and its accuracy, over ten bins of probability."""
    confidence = np.concatenate([chances.max(axis=1) for chances, _ in predictions])
    right = np.concatenate([chances.argmax(axis=1) == y for chances, y in predictions])
    weight = np.concatenate([np.full(len(y), 1 / len(y)) for _, y in predictions])
    gaps = np.bincount((confidence * 9.999).astype(int), weight * (confidence - right))
    return np.abs(gaps).sum() / weight.sum()


def compare_probabilities(tables, protocol):
    found = {}
    for table in tables.values():
        splits = make_splits(table, protocol)
        for name in OURS, FOREST, "Logistic-L2":
            learner = build(classifier_spec(name))
            for split in splits:
                draw, test = splits.draw(split), splits.tests[split.fold]
                seed = fit_seed(protocol.seed, split)
                prediction = run_split(learner, table, draw, table.x[test], seed).prediction
                band = (
                    "2 to 8 rows" if split.size <= 8 else "16 to 64" if split.size <= 64 else "more"
                )
                band = band if len(set(table.y[draw])) > 1 else "one class"
                found.setdefault((band, name), []).append((prediction.probabilities, table.y[test]))
    rows = {}
    for (band, name), predictions in sorted(found.items()):
        each = [measure(y, chances[None], chances[None], 1) for chances, y in predictions]
        means = {
            key: np.mean([one[key] for one in each]) for key in ("log_loss", "brier", "accuracy")
        }
        rows[f"{band}: {name}"] = means | {"calibration error": calibration_error(predictions)}
    show("Probabilities, pooled over splits", pd.DataFrame(rows).T, 3)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a folder laid out like UCI's")
    parser.add_argument("--results", help="read this study's scores, and fit nothing")
    parser.add_argument("--held-out", action="store_true", help="in place of the 17 sets")
    parser.add_argument("--probabilities", action="store_true", help="compare these, not AUC")
    parser.add_argument("--rivals", default="W-VFI-N", help=f"names or groups, beside {FOREST}")
    parser.add_argument("--draws", default="random,stratified")
    for name, default in {"repeats": 10, "folds": 10, "max-size": None, "max-test": None}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    return parser.parse_args()


def main():
    options, missed = parse_options(), []
    if options.results:
        draws = read_record(options.results)["study"]["protocol"]["draws"]
        return compare(read_scores(options.results), draws)
    paper = ((name, catalogue.load(name, options.mirror)) for name in catalogue.groups()["paper"])
    tables = dict(held_out_tables() if options.held_out else paper)
    names = [OURS, FOREST, *options.rivals.split(",")]
    for draws in options.draws.split(","):
        keys = {key: getattr(options, key) for key in ("repeats", "folds", "max_size", "max_test")}
        protocol = Protocol(draws=draws, **keys)
        if options.probabilities:
            compare_probabilities(tables, protocol)
            continue
        scores = [
            score_table(t, names, protocol).assign(dataset=name) for name, t in tables.items()
        ]
        missed += compare(pd.concat(scores), draws)
    return missed


if __name__ == "__main__":
    with threadpool_limits(1):
        targets_missed = main()
    sys.exit(f"\nMissed: {'; '.join(targets_missed)}." if targets_missed else 0)
