"""Whole studies through `snakemake`, start-up and figures included."""

import json
import sys
import tempfile
from pathlib import Path

from fewfit.datasets.catalogue import groups, load
from fewfit.specs import Protocol
from speed_rows.against_weka import ABSENT, timings, weka_seconds
from speed_rows.lines import at_least, at_most, faster, short, skipped
from speed_rows.measuring import isolated
from speed_rows.turns import TURN_SECONDS, Command, in_turns
from support import ROOT
from weka_oracle import WEKA_CLASSIFIERS

SMOKE = {"datasets": ["crx"], "protocol": {"folds": 2, "repeats": 1, "max_size": 8}}


def study(folder, cores, config, cache=None):
    """Its results and Snakemake's own files go into `folder`."""
    words = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    words += ["--cores", cores, "--config", f"results={Path(folder, 'results')}"]
    words += [f"{key}={json.dumps(value)}" for key, value in config.items() if value]
    variables = {"FEWFIT_CACHE": str(cache)} if cache else {}
    return Command(words, folder, variables, TURN_SECONDS / cores)


def snakemake(folder, cores, config, cache=None):
    return in_turns(study(folder, cores, config, cache))[0]


def on_one_core_and_on_two(config):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as two:
        return in_turns(study(one, 1, config), study(two, 2, config))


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
