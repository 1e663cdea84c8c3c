"""More tasks to fit FewFit's weights on, since the paper's 17 all have two classes."""

from dataclasses import replace

import numpy as np

from fewfit.datasets.table import Table
from fewfit.schema import Column, Schema

ROWS = 1500


def other_targets(table, most=4):
    """The same table, with one of its nominal columns as a target of 3 to 15 classes."""
    found = []
    for place, column in enumerate(table.schema.columns):
        cells = table.x[:, place]
        if not 3 <= len(column.values or ()) <= 15 or np.isnan(cells).any():
            continue
        counts = np.bincount(cells.astype(int))
        if counts.max() > len(cells) / 2:
            continue
        rows = counts[cells.astype(int)] >= len(cells) / 100
        values, y = np.unique(cells[rows], return_inverse=True)
        columns = table.schema.columns[:place] + table.schema.columns[place + 1 :]
        schema = Schema(columns, tuple(map(str, values)))
        x = np.ascontiguousarray(np.delete(table.x[rows], place, axis=1))
        found.append(replace(table, x=x, y=y, schema=schema))
    return found[-most:]


def simulated(seed):
    """Hidden factors decide the class, and columns are noisy, distorted readings of them."""
    random = np.random.default_rng(seed)
    n_classes = 2 if seed % 2 else int(random.choice([3, 3, 4, 6, 10]))
    shares = 0.9 * random.dirichlet(np.full(n_classes, 2.0)) + 0.1 / n_classes
    make = _clusters if random.random() < 0.6 else _regions
    factors, y = make(random, int(random.integers(2, 9)), shares)
    factors = (factors - factors.mean(axis=0)) / factors.std(axis=0)
    n_useful = factors.shape[1] * int(random.choice([1, 1, 2, 4]))
    n_noise = int(n_useful * random.choice([0, 0.5, 1, 3]))
    noise, nominal = random.uniform(0.05, 0.7), random.choice([0, 0, 0.5, 1])
    missing = random.choice([0, 0, 0, 0.1])
    cells, columns = [], []
    for place in range(n_useful + n_noise):
        signal = random.normal(size=ROWS)
        if place < n_useful:
            signal = factors[:, place % factors.shape[1]] * random.choice([-1, 1]) + noise * signal
        own, values = _reading(random, signal / signal.std(), random.random() < nominal)
        cells.append(np.where(random.random(ROWS) < missing, np.nan, own))
        columns.append(Column(f"column{place}", values))
    labels, y = np.unique(y, return_inverse=True)
    return Table(np.column_stack(cells), y, Schema(tuple(columns), tuple(map(str, labels))))


def _clusters(random, n_factors, shares):
    each = int(random.choice([1, 1, 2, 4]))
    y = random.choice(len(shares), ROWS, p=shares)
    cluster = y * each + random.integers(each, size=ROWS)
    centres = random.normal(size=(len(shares) * each, n_factors)) * 2 ** random.uniform(0, 2.5)
    spreads = random.lognormal(0, 0.3, centres.shape)
    scatter = random.normal(size=(ROWS, n_factors)) * spreads[cluster]
    mixing = np.eye(n_factors) + random.normal(size=(n_factors, n_factors)) * random.uniform(0, 0.5)
    return (centres[cluster] / np.sqrt(n_factors) + scatter) @ mixing, y


def _regions(random, n_factors, shares):
    """The class whose score is highest: a linear part, and rules on two factors at a time."""
    factors = random.normal(size=(ROWS, n_factors))
    scores = factors @ random.normal(size=(n_factors, len(shares))) * random.uniform(0, 0.5)
    for _ in range(int(random.integers(2, 8))):
        pair = factors[:, random.integers(n_factors, size=2)] * random.choice([-1, 1], 2)
        holds = (pair > random.normal(-0.3, 0.6, 2)).all(axis=1)
        scores += np.outer(holds, random.normal(0, 2, len(shares)))
    scores = (scores - scores.mean(axis=0)) / scores.std(axis=0).mean() * random.uniform(2, 8)
    return factors, (scores + 2 * np.log(shares) + random.gumbel(size=scores.shape)).argmax(axis=1)


def _reading(random, signal, nominal):
    if nominal:
        count = int(random.choice([2, 2, 3, 4, 8]))
        codes = np.digitize(signal, np.quantile(signal, np.sort(random.random(count - 1))))
        return random.permutation(count)[codes].astype(float), tuple(map(str, range(count)))
    shapes = [
        signal + random.choice([0, 4, 20]),
        np.exp(signal * random.uniform(0.2, 1.5)),
        np.maximum(signal - random.uniform(-0.5, 1), 0) ** 2,
        np.round(np.clip(signal + 2, 0, 5)),
    ]
    return shapes[random.choice(4, p=[0.4, 0.3, 0.15, 0.15])], None


def sized(seed):
    """Each row is a shape times a size, as a spectrum or an animal's measures are.

    The class lies in the shape, of which the size hides more or less.
    """
    random = np.random.default_rng([1, seed])
    n_classes, n_columns = int(random.choice([2, 2, 3, 5])), int(2 ** random.uniform(2.5, 7))
    factors, y = (_clusters, _regions)[seed % 2](
        random, int(random.integers(2, 9)), np.full(n_classes, 1 / n_classes)
    )
    factors = (factors - factors.mean(axis=0)) / factors.std(axis=0)
    loadings = random.normal(size=(factors.shape[1], n_columns)) / np.sqrt(factors.shape[1])
    shape = factors @ loadings + random.uniform(0.1, 1) * random.normal(size=(ROWS, n_columns))
    size = random.normal(size=(ROWS, 1)) * 2 ** random.uniform(-2, 1.3)
    units = random.normal(size=n_columns) * random.choice([0, 0.1, 1])
    x = np.exp(size + units + shape * 2 ** random.uniform(-5.5, -2))
    labels, y = np.unique(y, return_inverse=True)
    columns = tuple(Column(f"column{place}") for place in range(n_columns))
    return Table(x, y, Schema(columns, tuple(map(str, labels))))
