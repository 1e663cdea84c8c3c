"""SNB-M-M against Khiops, on one shuffle of Adult."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from fewfit.datasets.catalogue import load
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol
from speed_rows.lines import faster, memory, skipped
from speed_rows.measuring import fit_and_predict, isolated, learner

TARGETS = {64: 50, 32_768: 3}


def peer_seconds(table, shuffle, test, sizes, python):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "split.npz")
        arrays = {"x": table.x, "y": table.y, "n_values": table.schema.n_values}
        np.savez(path, shuffle=shuffle, test=test, sizes=sizes, **arrays)
        command = [python, Path(__file__).with_name("khiops_peer.py"), path]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(output.splitlines()[-1])


def own_seconds(table, shuffle, test, sizes):
    classifier = learner("SNB-M-M")
    fit_and_predict(classifier, table, [(shuffle[: sizes[0]], test)])
    return [fit_and_predict(classifier, table, [(shuffle[:size], test)]) for size in sizes]


def measure(options):
    if not options.khiops_python:
        yield skipped("SNB-M-M against Khiops", "needs --khiops-python")
        return
    table = load("adult", mirror=options.mirror)
    splits = make_splits(table, Protocol(repeats=1))
    sizes = list(TARGETS)[: 1 if options.smoke else None]
    inputs = table, splits.shuffles[0, 0], splits.tests[0]
    isolated(own_seconds, *inputs, sizes[:1])  # compiling must add nothing to the peak memory
    own, own_peak = isolated(own_seconds, *inputs, sizes)
    peer, peer_peak = isolated(peer_seconds, *inputs, sizes, options.khiops_python)
    for size, *seconds in zip(sizes, peer, own, strict=True):
        title = f"SNB-M-M against Khiops at {size:,} rows"
        yield faster(title, *seconds, TARGETS[size], "adult, through KhiopsClassifier")
    yield memory("SNB-M-M against Khiops, peak memory", peer_peak, own_peak)
