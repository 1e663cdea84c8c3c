"""The paper's conclusions on its own 17 data sets and on the 107, from the baselines that ship.

Usage: python tests/benchmarks/blend/conclusions.py
"""

import numpy as np
import pandas as pd
from set_aside import set_aside

from fewfit.analysis.alc import FEW, area_weights
from fewfit.analysis.store import read_scores
from fewfit.study.baselines import SHIPPED, open_baseline
from fewfit.study.registry import classifier_spec, groups


def areas(curves, limit=np.inf):
    """ALC in points, as [data set, classifier]."""

    def area(curve):
        return 200 * area_weights(curve.index.get_level_values("size").to_numpy()) @ (curve - 0.5)

    return curves[curves.index.get_level_values("size") <= limit].groupby("dataset").apply(area)


def lead(table, first, second):
    gaps = table[first] - table[second]
    return f"{first} over {second}: {gaps.mean():+.1f} ± {gaps.sem():.1f}, on {(gaps > 0).sum()}"


def show(title, curves):
    paper = groups()["paper"]
    whole, early, final = areas(curves), areas(curves, FEW), 100 * curves.groupby("dataset").last()
    table = {"ALC": whole, "ALC_64": early, "final": final}
    ranks = {"rank": whole[paper].rank(axis=1, ascending=False)}
    means = pd.DataFrame({name: each.mean() for name, each in (ranks | table).items()})
    print(f"\n## {title}: {len(whole)} data sets\n", means.sort_values("ALC").round(1))
    print("Mean AUC by size:", (100 * curves.groupby("size").mean().loc[:16]).round(1).T)
    print("By family:", means.loc[paper].groupby(lambda n: classifier_spec(n).family).mean())
    pairs = [("FewFit", "W-RF40"), ("W-RF40", "W-VFI-N"), ("W-RF40", "NB-EF-BG")]
    for name, each in table.items():
        print(name, *(lead(each, *pair) for pair in [*pairs, ("NB-EF-BG", "W-Log100")]), sep="; ")
    print("FewFit is first on", (whole.idxmax(axis=1) == "FewFit").sum())
    by_size = 100 * curves.groupby("size").mean()
    print("Its lead in AUC:", (by_size["FewFit"] - by_size[paper].max(axis=1)).round(1).to_dict())
    return means["ALC"][paper]


def main():
    curves = {
        name: read_scores(open_baseline(name).folder).pivot_table(
            "auc", ["dataset", "size"], "classifier"
        )
        for name in SHIPPED
    }
    means = {name: show(name, each) for name, each in curves.items()}
    show("both", pd.concat(curves.values()))
    show("set aside", curves["wide"].loc[set_aside()])
    print("Spearman's correlation of mean ALC:", means["paper"].corr(means["wide"], "spearman"))


if __name__ == "__main__":
    main()
