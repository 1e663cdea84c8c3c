"""Which classifier belongs in the leaves of a Hoeffding tree, and does the tree then add anything?

Usage: python tests/benchmarks/streams/leaves.py --mirror FOLDER --samples FOLDER
"""

import argparse

import pandas as pd
from sources import five_tables

from fewfit.api.curves import score_table
from fewfit.datasets import catalogue
from fewfit.specs import Protocol

IN_LEAVES = ["W-VFI-N", "NB-EF-BG", "W-RF40", "FewFit"]
CLASSIFIERS = [
    *("Hoeffding-Majority", "Hoeffding-Bayes", "Hoeffding-Adaptive"),
    *({"name": f"tree-of-{n}", "base": "Hoeffding-Adaptive", "leaves": n} for n in IN_LEAVES),
    *("NB-Incremental", *IN_LEAVES, "FewFit-Stream"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", required=True)
    parser.add_argument("--samples", required=True, help="holds bank.csv and telco-churn.csv")
    options, early, late = parser.parse_args(), [], []
    for table in five_tables(options).values():
        protocol = Protocol("prequential", folds=3, max_size=8192)
        curves = score_table(table, CLASSIFIERS, protocol).groupby(["classifier", "size"])["auc"]
        curves = curves.mean().unstack()
        early.append(curves.loc[:, :2048].mean(axis=1))
        late.append(curves.iloc[:, -1])
    columns = {"mean AUC": sum(early) / len(early), "last AUC": sum(late) / len(late)}
    for name in catalogue.groups()["streams"]:
        scores = score_table(
            catalogue.load(name, options.mirror), CLASSIFIERS, Protocol("prequential")
        )
        scores["rows"] = scores["true_positives"] + scores["false_negatives"]
        if name != "outdoor":  # with two classes, those counts are the positive class's alone
            scores["rows"] += scores["true_negatives"] + scores["false_positives"]
        sums = scores.assign(right=scores["accuracy"] * scores["rows"]).groupby("classifier")
        columns[name] = sums["right"].sum() / sums["rows"].sum()
    print((100 * pd.DataFrame(columns)).round(1).to_string())


if __name__ == "__main__":
    main()
