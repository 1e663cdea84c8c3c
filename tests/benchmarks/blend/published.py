"""TabPFN v2's errors in LCDB 1.1 (Yan, Mohr and Viering 2025; CC BY 4.0), and their splits.

The folder has published.csv, with the columns dataset, file, rows, tabpfn_v2, catboost and ridge.
"""

import gzip
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from fewfit.datasets.entries import read_entry
from fewfit.specs import DatasetSpec

# FewFit learns from no form of these, and no design was chosen on them.
SET_ASIDE = (
    *("bank-marketing", "hill-valley", "mfeat-karhunen", "qsar-biodeg", "satimage", "segment"),
    *("wall-robot-navigation", "waveform-5000", "wdbc"),
)
SEEDS = range(5)


def published(folder):
    return pd.read_csv(folder / "published.csv").set_index(["dataset", "rows"])


def table_of(file):
    """With every row and column, and each column of the kind that the file declares."""
    with TemporaryDirectory() as scratch:
        plain = Path(scratch, "table.arff")
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as source:
            plain.write_bytes(source.read())
        return read_entry(DatasetSpec(file.name), {"files": [{"path": plain.name}]}, [plain])


def splits_of(table):
    """The rows to train on, of which a draw takes the first, and the rows to count errors on."""
    # scikit-learn shuffles the classes in the order of their names.
    labels = np.array(table.schema.classes)[table.y]
    for outer, inner in product(SEEDS, SEEDS):
        rows = np.arange(len(labels))
        for seed in outer, inner:
            rows, test = train_test_split(
                rows, train_size=0.9, stratify=labels[rows], random_state=seed
            )
        yield rows, test
