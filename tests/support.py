"""What several test files share."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from fewfit.datasets.table import Table
from fewfit.schema import Column, Schema
from fewfit.study.registry import classifier_names, groups

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
UCI = SHARED / "uci"
SAMPLES = SHARED / "samples"
WEKA_JAR = Path("/usr/share/java/weka.jar")
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")
BATCH_CLASSIFIERS = [name for name in classifier_names() if name not in groups()["stream"]]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
needs_weka = pytest.mark.skipif(
    not (WEKA_JAR.is_file() and shutil.which("javac")), reason="needs Debian's weka and a JDK"
)
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
needs_firefox = pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs firefox-esr")


@cache
def paper_table(name):
    from fewfit.datasets.catalogue import load

    return load(name, mirror=str(UCI))


def random_table(rows=100, numeric=3, nominal=2, classes=2, missing=0.0, seed=0):
    """A table in which every column says something of the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % classes)
    numbers = random.normal(size=(rows, numeric)) + y[:, None]
    noise = random.integers(3, size=(rows, nominal))
    codes = np.where(random.random((rows, nominal)) < 0.4, y[:, None] % 3, noise)
    x = np.hstack([numbers, codes])
    x[random.random(x.shape) < missing] = np.nan
    columns = [Column(f"number{i}") for i in range(numeric)]
    columns += [Column(f"colour{i}", ("red", "green", "blue")) for i in range(nominal)]
    return Table(x, y, Schema(tuple(columns), tuple(f"class{i}" for i in range(classes))))


def spectra(rows, seed=0, n_columns=20, n_classes=2):
    """Rows whose size spans decades, and whose class raises one column by a twentieth."""
    random = np.random.default_rng(seed)
    y = random.integers(n_classes, size=rows)
    shapes = 0.05 * np.eye(n_columns)[y] + random.normal(0, 0.005, (rows, n_columns))
    return np.exp(random.normal(5, 2, (rows, 1)) + shapes), y
