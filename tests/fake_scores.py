"""Scores and a record made from arrays, for tests of the analysis."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd

from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from support import random_table


def study(values, sizes, names=None, metrics=("auc",), rows=400, classes=2, **protocol):
    """`values` maps a data set to [classifier, size, fold, repeat], which stands for every metric.

    `sizes` is one list, or a list for each data set.
    """
    frames, datasets = [], {}
    for dataset, array in values.items():
        own_sizes = sizes[dataset] if isinstance(sizes, dict) else sizes
        count, _, folds, repeats = array.shape
        table = random_table(rows, classes=classes)
        splits = make_splits(table, Protocol(folds=folds, repeats=1, sizes=own_sizes, **protocol))
        index = pd.MultiIndex.from_product(
            [[dataset], names or list("ABCDEFGH")[:count], range(folds), own_sizes, range(repeats)],
            names=["dataset", "classifier", "fold", "size", "repeat"],
        )
        columns = dict.fromkeys(metrics, array.swapaxes(1, 2).ravel())
        costs = {"complexity": 3.0, "fit_seconds": 0.2, "predict_seconds": 0.1}
        frames.append(pd.DataFrame({"status": "ok", **columns, **costs}, index).reset_index())
        datasets[dataset] = {
            "rows": rows,
            "numeric": 3,
            "nominal": 2,
            "majority": 1 / classes,
            "classes": list(table.schema.classes),
            "class_counts": np.bincount(table.y).tolist(),
            "positive": 1,
            "timed": False,
            "sizes": own_sizes,
            "train_counts": splits.train_counts.tolist(),
            "test_counts": [np.bincount(table.y[test]).tolist() for test in splits.tests],
        }
    settings = {"metrics": list(metrics), "protocol": asdict(Protocol(**protocol))}
    record = {"format": 1, "study": settings, "datasets": datasets}
    return pd.concat(frames, ignore_index=True), record


def noisy(means, folds=10, repeats=5, noise=0.02, seed=0):
    """[classifier, size, fold, repeat], whose means are exactly `means` [classifier, size]."""
    means, random = np.array(means, dtype=float), np.random.default_rng(seed)
    errors = random.normal(size=(*means.shape, folds, repeats))
    errors += random.normal(size=(*means.shape, folds, 1))
    return means[..., None, None] + noise * (errors - errors.mean(axis=(2, 3), keepdims=True))


def save(results, scores, record):
    (results / "tables").mkdir(parents=True, exist_ok=True)
    scores.to_parquet(results / "tables/scores.parquet")
    (results / "tables/run.json").write_text(json.dumps(record))
