"""fewfit's classifiers beside real Weka's, split by split, and what counts as agreement."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from fewfit.classifiers.build import build
from fewfit.datasets.prepare import prepare
from fewfit.errors import Refusal
from fewfit.protocol.splits import fit_seed, make_splits
from fewfit.specs import DatasetSpec
from fewfit.study.config import resolve_classifiers
from support import WEKA_EXAMPLES
from weka_oracle import run_weka

SAME_PROBABILITIES = ["W-NB-NS", "W-NB-S", "W-BN", "W-VFI", "W-VFI-N"]
SAME_AUC = ["W-J48", "W-ADT"]


def weka_example(name):
    path = WEKA_EXAMPLES / f"{name}.arff"
    last = re.findall(r"^@attribute\s+'?([^\s']+)", path.read_text(), re.I | re.M)[-1]
    return prepare(DatasetSpec(name, str(path), target=last), [])


def compare(table, classifiers, protocol):
    """A row for each classifier and split. A refusal counts as equal probabilities."""
    if table.schema.n_classes > 2:
        classifiers = [name for name in classifiers if name != "W-ADT"]
    splits = make_splits(table, protocol)
    pairs = [(splits.draw(split), splits.tests[split.fold]) for split in splits]
    results = run_weka(table, classifiers, pairs)
    rows = []
    for spec in resolve_classifiers(classifiers, Path.cwd()):
        learner = build(spec)
        for split, (train, test), result in zip(splits, pairs, results[spec.name], strict=True):
            seed = fit_seed(protocol.seed, split)
            try:
                model = learner.fit(table.x[train], table.y[train], table.schema, seed)
                ours = model.predict(table.x[test]).probabilities
            except Refusal:
                ours = None
            same_refusal = (ours is None) == (result.probabilities is None)
            equal = np.full((len(test), table.schema.n_classes), 1 / table.schema.n_classes)
            ours, theirs = (equal if p is None else p for p in (ours, result.probabilities))
            rows.append(
                {
                    "classifier": spec.name,
                    "size": split.size,
                    "same_refusal": same_refusal,
                    "same_probabilities": np.abs(ours - theirs).max() <= 1e-6,
                    "difference": _auc(table.y[test], ours) - _auc(table.y[test], theirs),
                }
            )
    return pd.DataFrame(rows)


def summarise(rows):
    """A row for each classifier, with the size at which its mean AUC is nearest to its limit."""
    summary = []
    for name, own in rows.groupby("classifier", sort=False):
        by_size = own.groupby("size")["difference"].agg(["mean", "sem"])
        limit = np.maximum(0.01, 3 * by_size["sem"])
        worst = (by_size["mean"].abs() / limit).idxmax()
        line = {
            "classifier": name,
            "splits": len(own),
            "same_refusal": own["same_refusal"].mean(),
            "same_probabilities": own["same_probabilities"].mean(),
            "same_auc": (own["difference"].abs() <= 0.01).mean(),
            "worst_size": worst,
            "difference": by_size["mean"][worst],
            "limit": limit[worst],
        }
        line["agrees"] = bool(
            line["same_refusal"] == 1
            and abs(line["difference"]) <= line["limit"]
            and (name not in SAME_PROBABILITIES or line["same_probabilities"] >= 0.99)
            and (name not in SAME_AUC or line["same_auc"] >= 0.9)
        )
        summary.append(line)
    return pd.DataFrame(summary).set_index("classifier")


def _auc(y, probabilities):
    """Of the second class, or with more the mean of each against the rest."""
    areas = []
    for label in [1] if probabilities.shape[1] == 2 else np.unique(y):
        ranks = rankdata(probabilities[:, label])[y == label]
        areas.append((ranks.mean() - (len(ranks) + 1) / 2) / (len(y) - len(ranks)))
    return np.mean(areas)
