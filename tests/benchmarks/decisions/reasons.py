"""Whether reasons and importances find the columns that matter, and how long reasons take.

Usage: python tests/benchmarks/decisions/reasons.py --telco FILE [--tables 100] [--classifier NAME]
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from fewfit.datasets.from_frame import encode_frame, table_from_frame
from fewfit.explaining.shapley import Shapley, log_odds
from fewfit.models.archive import load
from fewfit.models.training import train_model
from fewfit.study.registry import classifier_spec

ROWS, TOP, TIMED, TIMED_IN_SHAP = 200, 20, 1_000, 20


def simulated(random, rows):
    """A number and a nominal column matter. Of the 11 others, three are nominal."""
    frame = pd.DataFrame({"size": random.normal(size=rows), "kind": random.choice([*"abc"], rows)})
    for number in range(11):
        values = random.choice([*"pqrs"], rows) if number < 3 else random.normal(size=rows)
        frame[f"noise{number}"] = values
    odds = 1.2 * frame["size"] + 1.8 * (frame["kind"] == "a") - 1.6
    return frame, np.where(random.random(rows) < expit(odds), "yes", "no")


def one_table(classifier, seed):
    random = np.random.default_rng(seed)
    table = table_from_frame(*simulated(random, ROWS))
    with threadpool_limits(1):
        model = train_model(classifier_spec(classifier), table, seed)
    new, yes = encode_frame(simulated(random, ROWS)[0], table.schema.columns), table.positive
    top = new[np.argsort(-model.probabilities(new)[:, yes])[:TOP]]
    pushes = Shapley(model.probabilities, model.summary.stand_ins).values(top, np.full(TOP, yes), 1)
    noise, real = (
        [e for e in model.summary.importances if ("noise" in e.column) == n] for n in (1, 0)
    )
    return {
        "first reason is one of the two": (pushes.argmax(axis=1) < 2).mean(),
        "a noise column's interval is above 0": np.mean([each.low > 0 for each in noise]),
        "a table has a noise column that matters": any(each.clear for each in noise),
        "a real column's interval is above 0": np.mean([each.low > 0 for each in real]),
        "a real column matters": np.mean([each.clear for each in real]),
    }


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def on_telco(telco, folder):
    import shap

    def fewfit(*words):
        subprocess.run(
            [sys.executable, "-m", "fewfit", *words], cwd=folder, check=True, capture_output=True
        )

    pd.read_csv(telco)[:TIMED].to_csv(folder / "new.csv", index=False)
    fewfit("fit", telco.resolve(), "--target", "Churn", "--out", "model")
    predict = ["predict", "model", "new.csv", "--reasons", "3"]
    fewfit(*predict)  # which compiles
    seconds = timed(lambda: fewfit(*predict))[1]
    model = load(folder / "model")
    x, stand_ins = model.read(folder / "new.csv").x[:TIMED_IN_SHAP], model.summary.stand_ins
    ours = Shapley(model.probabilities, stand_ins).values(x, np.ones(len(x), int))
    explainer = shap.KernelExplainer(
        lambda rows: log_odds(model.probabilities(rows), np.ones(len(rows), int)), stand_ins
    )
    theirs, theirs_took = timed(lambda: explainer.shap_values(x, silent=True, l1_reg=False))
    print(f"Correlation with shap's values: {np.corrcoef(ours.ravel(), theirs.ravel())[0, 1]:.3f}")
    return seconds, theirs_took / TIMED_IN_SHAP * TIMED / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--telco", required=True, type=Path)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--classifier", default="FewFit", help="for the simulated tables")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        found = pd.DataFrame(
            pool.map(partial(one_table, options.classifier), range(options.tables))
        ).mean()
    with TemporaryDirectory() as scratch:
        seconds, factor = on_telco(options.telco, Path(scratch))
    print(found.round(3).to_string())
    print(
        f"The command for {TIMED:,} rows of Telco: {seconds:.1f} s, {factor:.0f} times shap's pace."
    )
    met = found.iloc[0] >= 0.9 and found.iloc[1:3].max() <= 0.05 and seconds <= 10 <= factor
    print("Every target is met." if met else "MISSED")
    sys.exit(int(not met))


if __name__ == "__main__":
    main()
