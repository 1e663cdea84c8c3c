"""Models and pickled estimators that a release stored predict the same in every later one."""

import subprocess
import sys
from collections import Counter

import pytest

from fewfit.models.archive import FORMAT
from support import ROOT

START = """
import json, sys, numpy as np
"""
# Those in NEEDS hold pickles of another library's objects, which its earlier releases cannot read.
COMPARE = """
from importlib.metadata import version
from packaging.version import Version
NEEDS = {"raw": ("pandas", "3"), "preprocessed": ("scikit-learn", "1.8")}
for folder in sys.argv[1:]:
    stored = json.load(open(f"{folder}/predictions.json"))
    for name, expected in stored["probabilities"].items():
        print(folder, name, sep="\\t", flush=True)
        library, least = NEEDS.get(name.partition(".")[0], ("numpy", "0"))
        if Version(version(library)) < Version(least):
            continue
        slack = stored.get("slack", 1e-9)
        np.testing.assert_allclose(predict(f"{folder}/{name}"), expected, atol=slack)
"""
OF_EACH_ALGORITHM = """
from fewfit.models.archive import load
def predict(path):
    return load(f"{path}.fewfit").probabilities(np.array(stored["rows"]))
"""
FROM_A_FILE = """
from fewfit.datasets.new_rows import read_like
from fewfit.models.archive import load
def predict(path):
    model = load(f"{path}.fewfit", trust=True)
    rows = read_like(f"{folder}/new.csv", model.readings, model.schema)
    return model.predict(rows).probabilities if rows.texts else model.probabilities(rows.x)
"""
# Nothing imports fewfit but the pickle itself.
PICKLED = """
import joblib, pickle, pandas as pd
def predict(path):
    estimator = joblib.load(path) if path.endswith(".joblib") else pickle.load(open(path, "rb"))
    return estimator.predict_proba(pd.DataFrame(stored["rows"]))
"""
SETS = {".": (OF_EACH_ALGORITHM, 13), "from-a-file": (FROM_A_FILE, 3), "pickles": (PICKLED, 18)}
SETS["with-guesses"] = SETS["with-rounds"] = SETS["with-summary"] = (FROM_A_FILE, 1)
SETS["with-every-member"] = SETS["with-doubts"] = (FROM_A_FILE, 1)
SETS["with-text"] = (FROM_A_FILE, 3)
STORED = [(number, name) for number in range(1, FORMAT + 1) for name in (".", "from-a-file")]
STORED += [(2, name) for name in SETS if name.startswith("with-") and name != "with-doubts"]
SETS["with-unlabelled-rows"] = (FROM_A_FILE, 3)
STORED += [(3, name) for name in SETS if name.startswith("with-")]


@pytest.mark.parametrize(
    "opening", [OF_EACH_ALGORITHM, FROM_A_FILE, PICKLED], ids=["algorithms", "files", "pickles"]
)
def test_what_was_stored_predicts_the_same(opening):
    fewest = {
        str(ROOT / "tests" / "stored" / f"format-{number}" / name): SETS[name][1]
        for number, name in [*STORED, (1, "pickles")]
        if SETS[name][0] == opening
    }
    # In a process of its own: compiled code that misreads an older layout can corrupt memory.
    command = [sys.executable, "-c", START + opening + COMPARE, *fewest]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"{done.stdout.splitlines()[-1:]}: {done.stderr[-300:]}"
    opened = Counter(line.partition("\t")[0] for line in done.stdout.splitlines())
    assert fewest and opened >= Counter(fewest)
