"""A copy of the workflow in a folder of its own, for tests that run it as a user does."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import yaml

from fewfit.pipeline import sharing
from forked_study import PATIENCE, can_be_forked, run_forked
from support import ROOT

SMALL = {"folds": 2, "repeats": 1, "sizes": [4, 16]}
SCORES = "results/tables/scores.parquet"

CENTROIDS = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class Mine(ClassifierMixin, BaseEstimator):
    def __init__(self, power=2):
        self.power = power

    def fit(self, x, y):
        self.before_fit(x)
        self.classes_ = np.unique(y)
        self.centres_ = np.array([x[y == label].mean(axis=0) for label in self.classes_])
        return self

    def before_fit(self, x):
        pass

    def predict_proba(self, x):
        nearness = 1 / (1e-9 + (abs(x[:, None] - self.centres_) ** self.power).sum(axis=2))
        return nearness / nearness.sum(axis=1, keepdims=True)
"""


def write_table(path, rows=60, seed=0):
    random = np.random.default_rng(seed)
    ill = np.arange(rows) % 3 == 0
    frame = pd.DataFrame(
        {
            "age": (random.normal(50, 10, rows) + 8 * ill).round(1),
            "dose": (random.normal(2, 1, rows) + ill).round(2),
            "ward": random.choice(["north", "south", "east"], rows),
            "state": np.where(ill, "ill", "well"),
        }
    )
    frame.to_csv(path, index=False)
    return frame


def environment(**extra):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path} | extra


def fewfit(*arguments, cwd, check=True, **variables):
    variables = environment(PYTHONPATH=str(ROOT / "workflow"), **variables)
    return finish([sys.executable, "-m", "fewfit", *arguments], cwd, variables, check)


def finish(command, cwd, variables, check=True):
    """Run a command to its end, with all that it printed in `stdout`."""
    command = list(map(str, command))
    if can_be_forked(command, variables):
        result = run_forked(command, cwd, variables)
    else:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        result = subprocess.run(command, cwd=cwd, env=variables, timeout=PATIENCE, **pipes)
    assert not check or result.returncode == 0, result.stdout
    return result


def read_scores(results):
    scores = pd.read_parquet(Path(results, "tables", "scores.parquet"))
    return scores.drop(columns=["fit_seconds", "predict_seconds"])


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)


class Project:
    def __init__(self, folder, config):
        self.folder = Path(folder)
        self.config = config
        self.variables = {}

    @classmethod
    def create(cls, folder, **config):
        for name in "workflow", "resources", "profiles", "envs":
            shutil.copytree(ROOT / name, folder / name)
        for name in "Snakefile", "config.yaml":
            shutil.copy(ROOT / name, folder)
        write_table(folder / "a.csv")
        (folder / "mine.py").write_text(CENTROIDS)
        datasets = [{"name": "a", "path": "a.csv", "target": "state"}]
        return cls(folder, {"datasets": datasets, "protocol": dict(SMALL)} | config)

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        twin = Project(folder, yaml.safe_load(yaml.safe_dump(self.config, sort_keys=False)))
        twin.variables = dict(self.variables)
        return twin

    def command(self, *options, target="gather", cores=2):
        """By default only as far as the scores, which is quicker. None is the whole study."""
        text = yaml.safe_dump(self.config, sort_keys=False)
        if not (self.folder / "study.yaml").exists() or self.read("study.yaml") != text:
            (self.folder / "study.yaml").write_text(text)
        targets = [target] if target else []
        start = [sys.executable, "-m", "snakemake", *targets, "--configfile", "study.yaml"]
        return [*start, "--cores", str(cores), *options]

    def run(self, *options, check=True, **keywords):
        command = self.command(*options, **keywords)
        return finish(command, self.folder, environment(**self.variables), check)

    def start(self, *options, **keywords):
        """Begin a run in a process group of its own."""
        with (self.folder / "output.txt").open("a") as output:
            return subprocess.Popen(
                self.command(*options, **keywords),
                cwd=self.folder,
                env=environment(**self.variables),
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def trained(self, *options, **keywords):
        """Run, and give each "dataset/classifier" that Snakemake started a training job for."""
        logs = self.folder / ".snakemake" / "log"
        shutil.rmtree(logs, ignore_errors=True)
        self.output = self.run(*options, **keywords).stdout
        return self._trained_in("".join(path.read_text() for path in logs.glob("*.log")))

    def planned(self):
        """What `trained` would give, from a dry run."""
        self.output = self.run("--dry-run").stdout
        return self._trained_in(self.output)

    def _trained_in(self, text):
        self.jobs = re.findall(r"wildcards: dataset=(\S+), classifier=(\S+),", text)
        names = [each["name"] if isinstance(each, dict) else each for each in self.classifiers]
        plan = SimpleNamespace(classifiers=names)
        return sorted(
            f"{data}/{name}" for data, job in self.jobs for name in sharing.members(plan, job)
        )

    @property
    def classifiers(self):
        listed = self.config["classifiers"]
        return listed if isinstance(listed, list) else [listed]

    def scores(self):
        return read_scores(self.folder / self.config.get("results", "results"))

    def score_files(self):
        return sorted(self.folder.glob("results/cache/scores/*/*/*/*.npz"))

    def read(self, name):
        return (self.folder / name).read_text()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def append(self, name, text="\n# edited\n"):
        (self.folder / name).write_text(self.read(name) + text)
