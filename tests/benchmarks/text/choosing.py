"""What choosing the rows gains on text, in ALC up to 256 labels, with MiniLM and without.

Usage: python tests/benchmarks/text/choosing.py --tables FOLDER
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from tables import MODEL, as_table, five_frames

from fewfit.analysis.alc import alc
from fewfit.api.curves import score_table
from fewfit.metrics.definitions import METRICS
from fewfit.specs import Protocol

PROTOCOL = Protocol(repeats=2, max_size=256, max_test=500)
GAIN = 3


def gain(table):
    scores = score_table(table, ["FewFit", "FewFit-Active"], PROTOCOL)
    curves = scores.pivot_table("auc", "classifier", "size")
    random, chosen = 100 * alc(curves.columns.to_numpy(), curves.to_numpy(), 0.5, METRICS["auc"])
    return chosen - random


def gains(entry):
    name, *frame = entry
    with TemporaryDirectory() as scratch:
        models = {"no model": None, "MiniLM": MODEL}
        return name, {who: gain(as_table(*frame, scratch, model)) for who, model in models.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", required=True, type=Path)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        found = pd.DataFrame(dict(pool.map(gains, five_frames(parser.parse_args().tables)))).T
    print(pd.concat([found, found.agg(["mean", "sem"])]).round(1))
    missed = found["MiniLM"].mean() < GAIN
    print(f"Target: +{GAIN} with MiniLM.", "MISSED" * bool(missed))
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
