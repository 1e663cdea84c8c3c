"""Whole studies through `snakemake`, start-up and figures included."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from fewfit.datasets.catalogue import groups, load
from fewfit.study.values import Protocol
from speed_rows.against_weka import ABSENT, timings, weka_seconds
from speed_rows.lines import at_least, at_most, faster, short, skipped
from support import ROOT
from weka_oracle import WEKA_CLASSIFIERS

SMOKE = {"datasets": ["crx"], "protocol": {"folds": 2, "repeats": 1, "max_size": 8}}


class Run(NamedTuple):
    wall: float
    cpu: float  # of Snakemake and all its jobs
    megabytes: float  # the peak of the largest of those processes


def snakemake(folder, cores, config, cache=None):
    """Run a study whose results and Snakemake's own files are in `folder`."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--cores", str(cores), "--config", f"results={Path(folder, 'results')}"]
    command += [f"{key}={json.dumps(value)}" for key, value in config.items() if value]
    environment = os.environ | ({"FEWFIT_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"snakemake failed:\n{log.read()[-3000:]}")
    return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def fresh_run(cores, config):
    with tempfile.TemporaryDirectory() as folder:
        return snakemake(folder, cores, config)


def warm_config(classifiers, options):
    """A study of the 17 sets, once they are downloaded and its classifiers are compiled."""
    config = {"datasets": ["paper"], "classifiers": classifiers, "mirror": options.mirror}
    if options.smoke:
        return config | SMOKE
    for name in groups()["paper"]:
        load(name, mirror=options.mirror)
    fresh_run(2, config | SMOKE)
    return config


def against_weka(options):
    config = warm_config(WEKA_CLASSIFIERS, options)
    one, two = fresh_run(1, config), fresh_run(2, config)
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
    detail = f"{short(one.wall)} s against {short(two.wall)} s, wall time"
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
        run, again = (snakemake(folder, 2, config) for _ in range(2))
    detail = f"two cores; {short(run.cpu / 60)} minutes of CPU"
    yield at_most("the 23 on the 17 sets", run.wall / 60, 15, "minutes", detail)
    yield at_most("the largest job of the 23", run.megabytes, 500, "MB")
    yield at_most("their rerun with nothing to do", again.wall, 5, "s")
