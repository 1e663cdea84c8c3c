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


def study(folder, cores, config):
    """Its results and Snakemake's own files go into `folder`."""
    words = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    words += ["--cores", cores, "--config", f"results={Path(folder, 'results')}"]
    words += [f"{key}={json.dumps(value)}" for key, value in config.items() if value]
    return Command(words, folder, {}, TURN_SECONDS / cores)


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
        in_turns(study(folder, 2, config | SMOKE))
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
