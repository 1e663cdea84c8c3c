"""The reviews and the tables in which a rare class is sought."""

import hashlib

import numpy as np

from fewfit.datasets import catalogue
from fewfit.datasets.prepare import prepare
from fewfit.datasets.text_columns import embedded
from fewfit.specs import DatasetSpec

MOST_OTHERS = 2_000


def reviews(folder, model=None):
    for file in sorted(folder.glob("*.csv.gz")):
        spec = DatasetSpec("review", str(file), target="included", positive="yes")
        yield file, embedded(prepare(spec, []), model)


def unseen_tables(mirror):
    """Every second large one: the methods were designed on the others, and on OpenML's."""
    names = sorted(catalogue.groups()["wide"], key=lambda n: hashlib.sha256(n.encode()).hexdigest())
    names = [name for name in names if catalogue.entries()[name]["shape"][0] >= 1_500]
    for name in [name for name in names if name not in ("cmc", "bank-marketing")][1::2]:
        yield name, catalogue.load(name, str(mirror))


def with_a_rare_class(table, seed):
    """Rows of which 1% to 5% are of the second largest class, and which those are."""
    rng = np.random.default_rng(seed)
    is_sought = table.y == np.argsort(-np.bincount(table.y), kind="stable")[1]
    others = rng.permutation(np.flatnonzero(~is_sought))[:MOST_OTHERS]
    count = max(5, round(rng.uniform(0.01, 0.05) * len(others)))
    rows = rng.permutation([*others, *rng.permutation(np.flatnonzero(is_sought))[:count]])
    return table.x[rows], is_sought[rows]


def known_pair(is_sought, seed):
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(rows))) for rows in (is_sought, ~is_sought)]
