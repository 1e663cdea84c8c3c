"""Reasons, and fitting on many columns or classes, in CPU time beside an earlier fewfit."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from speed_rows.lines import at_least, at_most, faster, skipped
from speed_rows.turns import Command, in_turns

CLASSIFIERS = "FewFit", "W-RF40"
# A table's reading alone, through the function that each release has for it.
READ = """
import sys, time
from pathlib import Path
from fewfit.specs import DatasetSpec
try:
    from fewfit.datasets.open import open_table
except ImportError:
    from fewfit.datasets.prepare import prepare
    open_table = lambda spec: prepare(spec, [])
start = time.process_time()
open_table(DatasetSpec("table", path=sys.argv[1], target="y"))
Path("seconds").write_text(str(time.process_time() - start))
"""


def simulated(rows, columns, classes=2, mixed=False):
    """Eight columns matter. If `mixed`, a third hold words, and a third whole numbers."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    scores = x[:, :8] @ random.normal(size=(8, classes))
    cells = dict(enumerate(x.T.round(3)))
    for place in range(0, columns - 1, 3) if mixed else ():
        cells[place] = np.array([*"abcd"])[np.digitize(x[:, place], [-0.7, 0, 0.7])]
        cells[place + 1] = (50 + 10 * x[:, place + 1]).astype(int)
    y = (scores - scores.max(axis=0) + random.gumbel(size=scores.shape)).argmax(axis=1)
    return pd.DataFrame(cells).add_prefix("c").assign(y=[f"k{each}" for each in y])


class Releases:
    """The earlier one and this one, each with a folder of its own."""

    def __init__(self, earlier_python, folder):
        self.sides = [(earlier_python, folder / "earlier"), (sys.executable, folder / "this")]
        for _, own in self.sides:
            own.mkdir()

    def take(self, table):
        for _, own in self.sides:
            table.to_csv(own / "table.csv", index=False)

    def python(self, *words):
        return in_turns(
            *(Command([python, "-P", *words], own, {}, 1) for python, own in self.sides)
        )

    def fit(self, classifier):
        words = "table.csv", "--target", "y", "--classifier", classifier, "--out", "model"
        return self.python("-m", "fewfit", "fit", *words, "--force")

    def predict(self, *words):
        words = "model", "table.csv", *words, "--out", "out.csv", "--force"
        return self.python("-m", "fewfit", "predict", *words)


def measure(options):
    if not options.earlier_python:
        yield skipped("wide models", "needs --earlier-python")
        return
    with tempfile.TemporaryDirectory() as folder:
        both = Releases(options.earlier_python, Path(folder))
        for part in _reasons, _fitting, _reading:
            yield from part(both, options)


def _reasons(both, options):
    rows, columns = (40, 32) if options.smoke else (300, 100)
    tables = {f"{rows} rows of {columns} columns": simulated(rows, columns)}
    telco = Path(options.table or ".").parent / "telco-churn.csv"
    if not telco.exists():
        yield skipped("reasons on Telco", "needs telco-churn.csv beside --table")
    elif not options.smoke:
        tables["1,000 rows of Telco"] = pd.read_csv(telco)[:1000].rename(columns={"Churn": "y"})
    for name, table in tables.items():
        both.take(table)
        for classifier in CLASSIFIERS[: 1 if options.smoke else None]:
            both.fit(classifier)
            both.predict("--reasons", 2, "--top", 2)  # which compiles
            plain, (earlier, this) = both.predict()[1], both.predict("--reasons", 2)
            title, detail = f"`--reasons 2` on {name}, {classifier}", f"{plain.cpu:.1f} s without"
            yield faster(title, earlier.cpu, this.cpu, 4, detail)
            yield at_least("its first reasons", _agreement(both.sides[1][1]), 95, "% the same")


def _agreement(folder):
    """With those of a race that no column leaves, on the first 100 rows."""
    from fewfit.explaining.shapley import Shapley
    from fewfit.models.archive import load

    model = load(folder / "model")
    predictor = model.predictor(model.read(folder / "table.csv"))
    shapley = Shapley(predictor.probabilities, model.summary.stand_ins, predictor.short_way())
    x = predictor.x[:100]
    raced, whole = (shapley.values(x, predictor.answers(x).predicted, each) for each in (2, None))
    return 100 * (raced.argmax(axis=1) == whole.argmax(axis=1)).mean()


def _fitting(both, options):
    shapes = {3: [(300, 100, 2), (300, 1000, 2)], 2: [(2000, 20, 10), (2000, 20, 100)]}
    for target, (tenth, whole) in ({2: [(40, 8, 2)] * 2} if options.smoke else shapes).items():
        for classifier in CLASSIFIERS[: 1 if options.smoke else None]:
            both.take(simulated(200 - 160 * options.smoke, min(whole[1], 40), min(whole[2], 25)))
            both.fit(classifier)  # which compiles
            both.take(simulated(*tenth))
            small = both.fit(classifier)[1]
            both.take(simulated(*whole))
            earlier, this = both.fit(classifier)
            title = "`fit` on {:,} rows of {:,} columns and {} classes".format(*whole)
            yield faster(f"{title}, {classifier}", earlier.cpu, this.cpu, target)
            growth = max(this.cpu / small.cpu, this.megabytes / small.megabytes)
            yield at_most("its time or memory", growth, 15, "times a tenth's")


def _reading(both, options):
    rows, columns = (20, 30) if options.smoke else (100, 5000)
    for mixed in False, True:
        both.take(simulated(rows, columns, mixed=mixed))
        both.python("-c", READ, "table.csv")
        earlier, this = (float((own / "seconds").read_text()) for _, own in both.sides)
        title = f"reading {rows} rows of {columns:,} {'mixed' if mixed else 'numeric'} columns"
        yield faster(title, earlier, this, 3, "imports apart")
