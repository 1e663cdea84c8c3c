"""Every command and every public call, and the generated tables and jobs that they work on."""

import shutil
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import fewfit

# `POOL` has all the rows and no label, `LATER` the same with labels, and `TRAIN` only a few.
POOL, LATER, TRAIN = "pool.csv", "later.csv", "train.csv"
JOBS = {"labels": {}, "finding": {"find": "c0"}, "automating": {"accuracy": 0.9}}
ROUNDS = 2
REASONS = "--top 100 --reasons 2"
STUDY = "--classifiers W-NB-S,W-J48 --repeats 1 --cores 1"

# What each reads, and its words. A job's folder is as it was before, for each of them.
COMMANDS = {
    "list": (TRAIN, "list"),
    "next, the first": (POOL, f"next {POOL} --target y --labels new"),
    "next": (POOL, "next"),
    "next --find": (POOL, "next --labels finding"),
    "next --accuracy": (POOL, "next --labels automating"),
    "classes": (POOL, "classes"),
    "review": (POOL, "review"),
    "export": (POOL, "export"),
    "fit": (TRAIN, f"fit {TRAIN} --target y"),
    "fit --labels": (POOL, "fit --labels labels"),
    "predict": (POOL, f"predict model.fewfit {POOL}"),
    f"predict {REASONS}": (POOL, f"predict model.fewfit {POOL} {REASONS} --positive c0"),
    "evaluate": (LATER, f"evaluate model.fewfit {LATER}"),
    "explain": (TRAIN, "explain model.fewfit"),
    "run": (TRAIN, f"run {TRAIN} --target y {STUDY}"),
    "report": (TRAIN, "report"),
}


class Shape(NamedTuple):
    rows: int
    columns: int  # or, of texts, the words in each
    classes: int
    labels: int
    is_text: bool = False

    def grown(self, size):
        return self._replace(**{size: 10 * getattr(self, size)})


def table(shape, rows, seed):
    """Class c0 is the rarest. A third of the columns are nominal, and a few cells are missing."""
    random = np.random.default_rng(seed)
    shares = np.append(0.3, np.ones(shape.classes - 1))
    y = random.choice(shape.classes, rows, p=shares / shares.sum())
    if shape.is_text:
        letters = np.random.default_rng(0).choice([*"etaoinshrdlucmfw"], (5_000, 6))
        words = np.array(["".join(each) for each in letters])
        picks = random.zipf(1.2, (rows, shape.columns))
        picks += (random.random(picks.shape) < 0.25) * 100 * (y[:, None] + 1)
        columns = {"message": [" ".join(each) for each in words[picks % len(words)]]}
    else:
        x = random.normal(size=(rows, shape.columns)).round(3)
        x[:, :5] += np.random.default_rng(0).normal(size=(shape.classes, 5)).round(3)[y]
        x[random.random(x.shape) < 0.01] = np.nan
        columns = {
            f"x{place}": cells.round(3)
            if place % 3
            else pd.cut(cells, [-99, -1, 0, 1, 99], labels=["north", "east", "south", "west"])
            for place, cells in enumerate(x.T)
        }
    return pd.DataFrame(columns | {"y": [f"c{each}" for each in y]})


def prepare(folder, shapes):
    """For each, a folder with its tables, a model, and a job for each goal."""
    warnings.simplefilter("ignore", fewfit.Note)
    for name, shape in shapes.items():
        if not (folder / name).exists():
            _prepare(folder / name, shape)


def _prepare(folder, shape):
    folder.mkdir(parents=True)
    later = table(shape, shape.rows, 1)
    later.to_csv(folder / LATER, index=False)
    later.drop(columns="y").to_csv(folder / POOL, index=False)
    table(shape, shape.labels, 2).to_csv(folder / TRAIN, index=False)
    fewfit.fit(folder / TRAIN, "y").save(folder / "model.fewfit")
    for name, goal in JOBS.items():
        job = fewfit.LabellingJob(folder / name, folder / POOL, "y", **goal)
        for _ in range(ROUNDS):
            job.status()  # as `fewfit next` would, so that only the last round lacks a score
            job.record(answers(later, job.ask(shape.labels // ROUNDS)))
        shutil.copytree(job.folder, folder / "before" / name)


def answers(later, rows):
    return later["y"].iloc[rows.index - 2].set_axis(rows.index)


def as_before():
    """The jobs of the working folder."""
    for name in "new", *JOBS:
        shutil.rmtree(name, ignore_errors=True)
    shutil.copytree("before", ".", dirs_exist_ok=True)


def python_calls():
    """What each reads, and a function. They work in the working folder, and in this order."""
    as_before()
    pool, later, train = map(pd.read_csv, (POOL, LATER, TRAIN))
    x, y, one = train.drop(columns="y"), train["y"], pool.iloc[0].to_dict()
    model, job = fewfit.load("model.fewfit"), fewfit.LabellingJob()
    estimator, study = fewfit.classifier("FewFit"), {"classifiers": ["W-NB-S", "W-J48"]}
    given = answers(later, job.ask())
    curves = fewfit.learning_curves(x[:50], y[:50], "W-NB-S", repeats=1, folds=2)
    some = later["y"].where(later.index < len(train))

    def run():
        fewfit.run(train, "y", **study, repeats=1, cores=1, out="study").fit()

    def stream():
        learner = fewfit.stream()
        for row, label in zip(x.to_dict("records"), y, strict=True):
            learner.predict_proba_one(row)
            learner.learn_one(row, label)

    return {
        "fit": (TRAIN, lambda: fewfit.fit(train, "y")),
        "load": (TRAIN, lambda: fewfit.load("model.fewfit")),
        "model.save": (TRAIN, lambda: model.save("again.fewfit")),
        "model.decide": (POOL, lambda: model.decide(pool)),
        "model.decide, one row": (TRAIN, lambda: model.decide(one)),
        "model.outlook": (POOL, lambda: str(model.outlook(pool, accuracy=0.9))),
        "model.evaluate": (LATER, lambda: str(model.evaluate(later))),
        "model.explain": (TRAIN, lambda: model.explain(Path("model.html"))),
        "LabellingJob": (POOL, fewfit.LabellingJob),
        "job.record": (POOL, lambda: job.record(given)),
        "job.status": (POOL, lambda: str(job.status())),
        "job.ask": (POOL, job.ask),
        "job.labels and the like": (POOL, lambda: (job.labels, job.waiting, job.classes)),
        "job.review": (POOL, job.review),
        "job.fit": (POOL, job.fit),
        "job.export": (POOL, job.export),
        "job.change_classes": (POOL, lambda: job.change_classes(rename={"c1": "other"})),
        "review": (TRAIN, lambda: fewfit.review(train, "y")),
        "next_rows": (POOL, lambda: fewfit.next_rows(pool, some)),
        "learning_curves": (TRAIN, lambda: fewfit.learning_curves(x, y, **study, repeats=1)),
        "plot_curves": (TRAIN, lambda: fewfit.plot_curves(curves)),
        "classifier, fit and predict": (POOL, lambda: estimator.fit(x, y).predict_proba(pool)),
        "stream": (TRAIN, stream),
        "run, and its fit": (TRAIN, run),
    }
