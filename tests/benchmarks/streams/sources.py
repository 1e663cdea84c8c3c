"""The tables and streams of these benchmarks, and a test-then-train run on dictionaries."""

import sys
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fewfit.datasets import catalogue
from fewfit.datasets.prepare import prepare
from fewfit.specs import DatasetSpec

sys.path.append(str(Path(__file__).parents[1] / "blend"))
from set_aside import set_aside


class Rows(NamedTuple):
    x: list
    y: list

    @property
    def nominal(self):
        return sorted({name for row in self.x for name in row if isinstance(row[name], str)})

    def at(self, places):
        return Rows([self.x[place] for place in places], [self.y[place] for place in places])


def five_tables(options):
    tables = {name: catalogue.load(name, options.mirror) for name in ("adult", "spam", "mushroom")}
    for name, file, target in ("bank", "bank.csv", "y"), ("telco", "telco-churn.csv", "Churn"):
        spec = DatasetSpec(name, str(Path(options.samples, file)), target=target)
        tables[name] = prepare(spec, [])
    return tables


def ten_others(options):
    """The longest of the sets that FewFit never learnt from, with up to 100 columns."""
    shapes = {name: catalogue.entries()[name]["shape"] for name in set_aside()}
    names = [name for name in shapes if shapes[name][1] <= 100 and name != "electricity"]
    longest = sorted(names, key=lambda name: -shapes[name][0])[:10]
    return {name: catalogue.load(name, options.mirror) for name in longest}


def as_rows(table):
    """A gap is no key, a nominal value is a string, and so is a class."""
    columns = table.schema.columns
    x = [
        {
            column.name: f"v{cell:.0f}" if column.values else cell
            for column, cell in zip(columns, row, strict=True)
            if cell == cell
        }
        for row in table.x.tolist()
    ]
    return Rows(x, [table.schema.classes[label] for label in table.y])


def joined(*generators, each=2500):
    return Rows(*map(list, zip(*(p for g in generators for p in islice(g, each)), strict=True)))


def forest(nominal, seed=0):
    from river.forest import ARFClassifier

    return ARFClassifier(seed=seed, nominal_attributes=nominal or None)


def run(model, rows, delay=0):
    """What the model said of each row, and its rows a second of CPU time."""
    said, start = [], time.process_time()
    for place, row in enumerate(rows.x):
        said.append(model.predict_proba_one(row))
        if place >= delay:
            model.learn_one(rows.x[place - delay], rows.y[place - delay])
    return said, len(said) / (time.process_time() - start)


def hits(said, y):
    return np.array([max(p, key=p.get, default=None) == c for p, c in zip(said, y, strict=True)])
