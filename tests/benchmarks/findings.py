"""The guesses at which rows belong together: what they mend, what they spoil, and what they cost.

Usage: python tests/benchmarks/findings.py [--simulated] [--mirror FOLDER --samples FOLDER]
                                           [--before FOLDER] [--seed 0]

--simulated  Whether the leading interval holds the score on new subjects, on 200 tables.
--mirror     Every finding on the real tables, each read from a CSV file as a user's own, and how
             much of FewFit's AUC is lost beyond keeping exact copies together.
--before     The time to read a million rows, against the checkout of a release in that folder.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

from reading_tables import MEASURE, READERS, write_table

import fewfit
from fewfit.datasets import catalogue
from fewfit.datasets.checks.copies import find_copies
from fewfit.datasets.from_sheet import typed_table
from fewfit.datasets.open import open_table, opened
from fewfit.labelling.estimate import CHOOSER
from fewfit.locations import ROOT
from fewfit.metrics.intervals import scores_of
from fewfit.models.training import train_model
from fewfit.protocol.cross_validation import cross_validated
from fewfit.specs import DatasetSpec
from fewfit.study.registry import classifier_spec
from related_rows import KINDS, related

SAMPLES = {
    "bank.csv": "y",
    "telco-churn.csv": "Churn",
    "penguins.csv": "sex",
    "penguins_raw.csv": "Sex",
}
TABLES, HELD, MOST_LOSING, SLOWER = 200, 0.9, 3, 1.2


def tables(mirror, samples, wide=None):
    """As the catalogue reads them. `wide` names the wide tables that are wanted, if not all."""
    for name in catalogue.groups()["paper"]:
        yield name, catalogue.load(name, mirror)
    for name in catalogue.groups()["wide"]:
        if wide is None or name in wide:
            yield name, catalogue.load(name, mirror)
    for file, target in SAMPLES.items() if samples else ():
        yield file, open_table(DatasetSpec(file, str(Path(samples, file)), target=target))


def trial(kind, seed, folder):
    frame, new, _ = related(kind, seed)
    frame.to_csv(folder / "t.csv", index=False)
    new.to_csv(folder / "new.csv", index=False)
    table = open_table(DatasetSpec("t", str(folder / "t.csv"), target="y", positive="yes"))
    model = train_model(classifier_spec("FewFit"), table, 0)
    scores = model.predict(model.read(folder / "new.csv")).probabilities[:, model.positive]
    true = roc_auc_score(new["y"] == "yes", scores)
    parted = replace(table, groups=None)
    with warnings.catch_warnings(action="ignore"):
        study = fewfit.learning_curves(frame.drop(columns="y"), frame["y"], "FewFit", repeats=1)
    ends = {
        "fit": model.summary.scores[0][2:] if model.summary.scores else (np.nan, np.nan),
        "run": study.iloc[-1][["low", "high"]],
        "no groups": scores_of(cross_validated(CHOOSER, parted, 0)[1], table.positive)[0][2:],
    }
    return {"kind": kind} | {name: low <= true <= high for name, (low, high) in ends.items()}


def on_simulated(seed, folder):
    seeds = range(1_000 * (seed + 1), 1_000 * (seed + 1) + TABLES // len(KINDS))
    found = pd.DataFrame([trial(kind, each, folder) for kind in KINDS for each in seeds])
    print(found.groupby("kind").mean().round(3))
    held = found.drop(columns="kind").mean()
    print(", ".join(f"{name} {share:.1%}" for name, share in held.items()))
    return met(f"the leading interval holds in {HELD:.0%}", held[["fit", "run"]].min() >= HELD)


def own_files(mirror, samples, folder):
    for name in (*catalogue.groups()["paper"], *catalogue.groups()["wide"]):
        frame, labels = catalogue.load_frame(name, mirror)
        frame.assign(**{"the class": labels}).to_csv(folder / "t.csv", index=False)
        yield DatasetSpec(name, str(folder / "t.csv"), target="the class")
    for file, target in SAMPLES.items():
        yield DatasetSpec(file, str(Path(samples, file)), target=target)


def auc(table):
    scored = cross_validated(CHOOSER, table, 0)[1]
    return 100 * scores_of(scored, table.positive)[0].mean if len(scored.y) else 50


def on_real(mirror, samples, folder):
    losing, count = [], 0
    for count, spec in enumerate(own_files(mirror, samples, folder), 1):  # noqa: B007
        table = open_table(spec)
        for each in table.findings:
            print(f"{spec.name}: {each['kind']}{' (voids)' * each['voids']}: {each['seen']}")
        if {each["kind"] for each in table.findings} - {"copies", "leak", "missing codes"}:
            with opened(spec) as sheet:
                plain = typed_table(sheet, spec)
            pattern, copies = find_copies(plain)
            loss = auc(replace(plain, groups=pattern if copies else None)) - auc(table)
            print(f"    It loses {loss:.1f} points.")
            losing += [spec.name] * (loss > 1)
    print(f"{len(losing)} of {count} tables lose over a point: {', '.join(losing)}.")
    return met(f"at most {MOST_LOSING} lose over a point", len(losing) <= MOST_LOSING)


def cost(before, folder):
    write_table(folder / "table.csv", 1_000_000, 12)
    command = [sys.executable, "-c", MEASURE.format(reader=READERS["fewfit"]), folder / "table.csv"]
    times = {root: [] for root in (Path(before), ROOT)}
    for root in [*times] * 5:
        variables = os.environ | {"PYTHONPATH": str(root / "workflow")}
        times[root].append(float(subprocess.check_output(command, env=variables).split()[0]))
    then, now = map(np.median, times.values())
    print(f"A million rows take {now:.1f} CPU s against {then:.1f}: {now / then:.2f} times.")
    return met(f"at most {SLOWER} times", now / then <= SLOWER)


def met(target, is_met):
    print(f"Target: {target}.", "" if is_met else "MISSED")
    return bool(is_met)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--simulated", action="store_true")
    for flag in "--mirror", "--samples", "--before":
        parser.add_argument(flag)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        results = [
            not options.simulated or on_simulated(options.seed, folder),
            not options.mirror or on_real(options.mirror, options.samples, folder),
            not options.before or cost(options.before, folder),
        ]
    return not all(results)


if __name__ == "__main__":
    sys.exit(int(main()))
