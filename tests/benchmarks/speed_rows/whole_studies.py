"""Whole studies through `snakemake`, start-up and figures included."""

import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from fewfit.datasets.catalogue import groups, load
from fewfit.specs import Protocol
from speed_rows.against_weka import ABSENT, timings, weka_seconds
from speed_rows.lines import at_least, at_most, faster, short, skipped
from speed_rows.measuring import isolated
from support import ROOT
from weka_oracle import WEKA_CLASSIFIERS

SMOKE = {"datasets": ["crx"], "protocol": {"folds": 2, "repeats": 1, "max_size": 8}}
TURN_SECONDS = 4


class Run(NamedTuple):
    wall: float
    cpu: float  # of Snakemake and all its jobs
    # The peak of the largest of those processes, or of the one that started them: see `isolated`.
    megabytes: float


class Snakemake:
    """A study under way, whose results and Snakemake's own files are in `folder`."""

    def __init__(self, folder, cores, config, cache=None):
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
        command += ["--cores", str(cores), "--config", f"results={Path(folder, 'results')}"]
        command += [f"{key}={json.dumps(value)}" for key, value in config.items() if value]
        environment = os.environ | ({"FEWFIT_CACHE": str(cache)} if cache else {})
        self.log, self.wall, self.run = Path(folder, "log"), 0.0, None
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log, process_group=0
            )
        os.killpg(self.process.pid, signal.SIGSTOP)

    def advance(self, seconds=math.inf):
        """Let it and its jobs run for so long. Once it has ended, `run` is set."""
        start = time.perf_counter()
        os.killpg(self.process.pid, signal.SIGCONT)
        ended = 0
        while not ended and time.perf_counter() - start < seconds:
            time.sleep(0.02)
            ended, status, usage = os.wait4(self.process.pid, os.WNOHANG)
        self.wall += time.perf_counter() - start
        if not ended:
            os.killpg(self.process.pid, signal.SIGSTOP)
            return
        self.process.returncode = os.waitstatus_to_exitcode(status)
        if self.process.returncode:
            sys.exit(f"snakemake failed:\n{self.log.read_text()[-3000:]}")
        self.run = Run(self.wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def snakemake(folder, cores, config, cache=None):
    with Snakemake(folder, cores, config, cache) as study:
        study.advance()
    return study.run


def on_one_core_and_on_two(config):
    """The two take turns, each paused while the other runs, since the machine's pace drifts."""
    with ExitStack() as stack:
        studies = {}
        for cores in 1, 2:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            studies[cores] = stack.enter_context(Snakemake(folder, cores, config))
        while not all(study.run for study in studies.values()):
            for cores, study in studies.items():
                if not study.run:
                    study.advance(TURN_SECONDS / cores)
    return studies[1].run, studies[2].run


def warm_config(classifiers, options):
    """A study of the 17 sets, once they are downloaded and its classifiers are compiled."""
    config = {"datasets": ["paper"], "classifiers": classifiers, "mirror": options.mirror}
    if options.smoke:
        return config | SMOKE
    for name in groups()["paper"]:
        load(name, mirror=options.mirror)
    with tempfile.TemporaryDirectory() as folder:
        snakemake(folder, 2, config | SMOKE)
    return config


def against_weka(options):
    config = warm_config(WEKA_CLASSIFIERS, options)
    one, two = isolated(on_one_core_and_on_two, config)[0]
    title = "the 11 on the 17 sets through `snakemake`, against Weka's fitting alone"
    if ABSENT:
        yield skipped(title, ABSENT)
    else:
        names = SMOKE["datasets"] if options.smoke else groups()["paper"]
        weka = [timings([weka_seconds], name, options)[0] for name in names]
        shuffles = Protocol().folds * Protocol().repeats
        estimate = shuffles * sum(sum(each.seconds.values()) for each in weka)
        counts = [each.shuffles for each in weka]
        sample = f"Weka's from {min(counts)} to {max(counts)} of each size's {shuffles} draws"
        yield faster(title, estimate, one.cpu, 10, f"CPU time, {sample}")
    detail = f"{short(one.wall)} s against {short(two.wall)} s of wall time"
    detail += f", {short(one.cpu)} s against {short(two.cpu)} s of CPU"
    yield at_least(
        "`--cores 2` against `--cores 1`", one.wall / two.wall, 1.8, "times faster", detail
    )
    yield at_most("the largest job of the 11", max(one.megabytes, two.megabytes), 500, "MB")


def default_study(options):
    config = SMOKE | {"datasets": None} if options.smoke else {}
    with tempfile.TemporaryDirectory() as folder:
        cache = None if options.smoke else Path(folder, "cache")
        cold, again = (snakemake(folder, 2, config, cache) for _ in range(2))
    detail = f"two cores, compilation included; {short(cold.cpu)} s of CPU"
    yield at_most("the default study from an empty cache", cold.wall, 120, "s", detail)
    yield at_most("a rerun with nothing to do", again.wall, 5, "s")


def paper_study(options):
    config = warm_config(["paper"], options)
    with tempfile.TemporaryDirectory() as folder:
        run, again = (isolated(snakemake, folder, 2, config)[0] for _ in range(2))
    detail = f"two cores; {short(run.cpu / 60)} minutes of CPU"
    yield at_most("the 23 on the 17 sets", run.wall / 60, 15, "minutes", detail)
    yield at_most("the largest job of the 23", run.megabytes, 500, "MB")
    yield at_most("their rerun with nothing to do", again.wall, 5, "s")
