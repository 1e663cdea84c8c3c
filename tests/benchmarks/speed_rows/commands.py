"""From the command to the answer, in wall time on two cores, beside the last release."""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
from functools import wraps
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from fewfit.datasets.catalogue import groups
from project import read_scores
from speed_rows.lines import Line, at_most, faster, noted, skipped
from speed_rows.turns import Command, in_turns
from weka_oracle import WEKA_CLASSIFIERS

ROUNDS = 3
WIDE_PROTOCOL = {"folds": 5, "repeats": 4, "max_size": 1024, "max_test": 500}

ONE_ROW = """
import sys, timeit, fewfit, pandas
table = pandas.read_csv(sys.argv[1])
labels, row = table.pop("y"), table[:1]
model = fewfit.classifier("FewFit").fit(table, labels)
print(min(timeit.repeat(lambda: model.predict_proba(row), number=100)) / 100)
"""
MANY_CLASSES = """
import pickle, fewfit, numpy
random = numpy.random.default_rng(0)
labels = numpy.arange(5000) % 500
rows = random.normal(size=(500, 10))[labels] + random.normal(size=(5000, 10))
model = fewfit.classifier("FewFit").set_params(random_state=0).fit(rows, labels)
print(len(pickle.dumps(model)) / 1e6)
"""


class Side:
    """One of the two releases, with a folder of its own."""

    def __init__(self, python, folder, table):
        self.python, self.folder = Path(python), folder
        self.variables = {}
        folder.mkdir()
        rows = pd.read_csv(table, sep=";").sample(250, random_state=0)
        rows[:150].to_csv(folder / "bank.csv", index=False)
        rows[150:].drop(columns="y").to_csv(folder / "new.csv", index=False)

    def command(self, program, *words):
        return Command([self.python.with_name(program), *words], self.folder, self.variables)

    def printed(self, code, *words):
        return float(subprocess.check_output([self.python, "-c", code, *words], cwd=self.folder))

    def snakefile(self):
        code = "from fewfit.locations import ROOT; print(ROOT / 'Snakefile', end='')"
        return subprocess.check_output([self.python, "-c", code], cwd=self.folder, text=True)


def on_both_sides(measure):
    @wraps(measure)
    def measured(options):
        if not (options.earlier_python and options.table):
            yield skipped(measure.__name__, "needs --earlier-python and --table")
            return
        with tempfile.TemporaryDirectory() as folder:
            pythons = {"earlier": options.earlier_python, "this": sys.executable}
            sides = [Side(pythons[name], Path(folder, name), options.table) for name in pythons]
            yield from measure(sides, options)

    return measured


def compare(title, target, commands, rounds=1, before=lambda: None):
    runs = []
    for _ in range(rounds):
        before()
        runs.append(in_turns(*commands))
    walls, cpus, peaks = (
        [median(getattr(pair[side], field) for pair in runs) for side in range(2)]
        for field in ("wall", "cpu", "megabytes")
    )
    detail = "CPU {:.1f} s against {:.1f} s; largest process {:.0f} MB against {:.0f} MB"
    return faster(title, *walls, target, detail.format(*cpus, *peaks))


def fewfit(sides, *words):
    return [side.command("fewfit", *words) for side in sides]


def remove(sides, name):
    for side in sides:
        shutil.rmtree(side.folder / name, ignore_errors=True)


def empty_the_caches(sides):
    remove(sides, "cache")
    for side in sides:
        side.variables["FEWFIT_CACHE"] = str(side.folder / "cache")


def warm_study(sides, study):
    in_turns(*fewfit(sides, "run", "bank.csv", "--target", "y", "--out", "compiling"))
    for side in sides:
        (side.folder / "study.yaml").write_text(json.dumps(study))
    return fewfit(sides, "run", "--configfile", "study.yaml", "--cores", 2)


def with_nothing_to_do(sides, run):
    yield compare("the same again, with `fewfit run`", 1, run, ROUNDS)
    words = "-c2", "--configfile", "study.yaml", "--snakefile"
    run = [side.command("snakemake", *words, side.snakefile()) for side in sides]
    yield compare("the same again, with `snakemake`", 1, run, ROUNDS)


def same_scores(sides):
    """FewFit is left out, since its members and weights differ from release to release."""
    both = (read_scores(side.folder / "results") for side in sides)
    earlier, this = (scores[scores["classifier"] != "FewFit"] for scores in both)
    same = this[earlier.columns].equals(earlier)
    return Line("their scores", f"{len(this):,} rows", "the same", "met" if same else "missed")


def fitting_alone(sides):
    earlier, this = (_seconds(side.folder / "results") for side in sides)
    return noted("fitting and predicting within it", this, "CPU s", f"it was {earlier:.1f}")


@on_both_sides
def first_answer(sides, options):
    empty_the_caches(sides)
    run = fewfit(sides, "run", "bank.csv", "--target", "y", "--cores", 2)
    yield compare("`fewfit run` on 150 rows, from an empty cache", 1.5, run)
    yield compare("the same, warm", 2, run, ROUNDS, lambda: remove(sides, "results"))
    yield from (same_scores(sides), fitting_alone(sides))
    run = [each._replace(words=[*each.words, "--classifiers", "paper"]) for each in run]
    yield compare("the same without FewFit", 2, run, ROUNDS, lambda: remove(sides, "results"))
    yield fitting_alone(sides)
    remove(sides, "results")
    empty_the_caches(sides)
    yield compare("without FewFit, from an empty cache", 1.5, run)


@on_both_sides
def predict(sides, options):
    empty_the_caches(sides)
    in_turns(*fewfit(sides, "fit", "bank.csv", "--target", "y", "--classifier", "FewFit"))
    command = fewfit(sides, "predict", "bank.fewfit", "new.csv", "--out", "out.csv", "--force")
    yield compare("the first `predict` after `fit`, on 100 rows", 1, command)
    yield compare("later ones", 1, command, 3 * ROUNDS)
    empty_the_caches(sides)
    yield compare("the first `predict` on another machine", 1, command)


@on_both_sides
def in_a_program(sides, options):
    times = [[side.printed(ONE_ROW, "bank.csv") for side in sides] for _ in range(ROUNDS)]
    yield faster("FewFit's `predict_proba` on a frame of one row", *np.median(times, axis=0), 1)
    earlier, this = (side.printed(MANY_CLASSES) for side in sides)
    title = "FewFit of 5,000 rows, 10 columns and 500 classes"
    yield at_most(title, this, 50, "MB", f"pickled; it was {earlier:.0f} MB")


@on_both_sides
def default_study(sides, options):
    run = warm_study(sides, {"datasets": "bundled"})
    yield compare("the default study", 1, run)
    yield fitting_alone(sides)
    yield from with_nothing_to_do(sides, run)


@on_both_sides
def paper_study(sides, options):
    names, protocol = groups()["paper"][:: options.every], {"repeats": options.repeats}
    study = {"datasets": names, "classifiers": "paper", "protocol": protocol}
    run = warm_study(sides, study | {"mirror": options.mirror})
    yield compare(f"the paper's study on {len(names)} sets, {options.repeats} repeats", 1, run)
    yield from (same_scores(sides), fitting_alone(sides))
    seconds = [_seconds(side.folder / "results", WEKA_CLASSIFIERS) for side in sides]
    yield faster("the 11 of Weka within it, fitting and predicting", *seconds, 1, "CPU time")


@on_both_sides
def wide_study(sides, options):
    """The sets are given as files, which every release can read."""
    folder = Path(options.mirror, "wide")
    with (folder / "index.csv").open() as file:
        entries = list(csv.DictReader(file))[:: options.every]
    datasets = [
        {"name": f"w-{entry['name']}", "path": str(folder / entry["file"])}
        | {"target": entry["target"], "drop": _names(entry["drop"])}
        | {"nominal": _names(entry["read_as_nominal"])}
        for entry in entries
    ]
    run = warm_study(sides, {"datasets": datasets, "protocol": WIDE_PROTOCOL})
    yield compare(f"{len(datasets)} of the wide sets", 1, run)
    yield same_scores(sides)
    yield from with_nothing_to_do(sides, run)


@on_both_sides
def against_baselines(sides, options):
    own = {"name": "mine", "estimator": "sklearn.naive_bayes.GaussianNB"}
    names = groups()["wide"][:: options.every]
    study = {"datasets": names, "baselines": "wide", "classifiers": [own], "mirror": options.mirror}
    empty_the_caches(sides)
    for side in sides:
        (side.folder / "study.yaml").write_text(json.dumps(study))
    run = fewfit(sides, "run", "--configfile", "study.yaml", "--cores", 2)
    yield compare(f"naive Bayes ranked on {len(names)} wide sets, from an empty cache", 3, run)
    yield from (same_scores(sides), fitting_alone(sides))
    page = sides[-1].folder / "results/report.html"
    yield at_most("its page", page.stat().st_size / 1e6, 15, "MB")


def _seconds(results, classifiers=None):
    scores = pd.read_parquet(results / "tables" / "scores.parquet")
    scores = scores[scores["classifier"].isin(classifiers)] if classifiers else scores
    return scores["fit_seconds"].sum() + scores["predict_seconds"].sum()


def _names(cell):
    return [name for name in cell.split(";") if name not in ("", "rownames")]
