"""Results folders made from simulated scores, for the tests of the figures and the report."""

import json
from dataclasses import asdict, replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd

from fewfit.analysis.forecast import write_forecast
from fewfit.analysis.store import write_table
from fewfit.analysis.switching import write_switches
from fewfit.analysis.tables import write_tables
from fewfit.report.page.write import write_report
from fewfit.report.study.results import Results
from fewfit.specs import DatasetSpec
from fewfit.study.config import parse_study

AWKWARD = ["<script>alert(1)</script>", "=SUM(A1)", "$x^$", "a;b 'c'", "<b>", "%{x}"]
SIZES = (2, 4, 8, 16, 32, 64, 128, 256, 512)
# W-VFI-N leads up to 16 rows, and the two forests from 64 on.
CURVES = {"W-VFI-N": (0.8, 0.5), "W-RF40": (0.97, 16), "W-RF10": (0.97, 16), "W-J48": (0.7, 30)}


def simulate(
    folder,
    config,
    *,
    own=(),
    curves=None,
    sizes=SIZES,
    folds=4,
    repeats=2,
    seed=0,
    noise=0.003,
    **about,
):
    """Write tables/ for a study, with data sets of the user's named in `own`.

    A classifier's AUC rises from 0.5 to its top, and is halfway there at its half size. `curves`
    gives (top, half) by name; the others are drawn at random. Whatever is named W-J48 or 10-NN
    refuses every draw of two rows. `about` replaces what the record says of each data set.
    """
    study = parse_study({"datasets": "wine"} | config, folder)
    catalogued = study.datasets if "datasets" in config else []
    specs = catalogued + [DatasetSpec(name, f"{name}.csv", target="y") for name in own]
    study = replace(study, datasets=specs)
    random = np.random.default_rng(seed)
    names = [spec.name for spec in study.classifiers]
    drawn = {name: (random.uniform(0.8, 0.9), random.uniform(3, 30)) for name in names}
    record = {
        "format": 1,
        "study": asdict(study),
        "versions": {"fewfit": "0.1.0", "numpy": np.__version__},
        "complexity_units": dict.fromkeys(names, "nodes"),
        "datasets": {spec.name: described(spec, sizes, folds, about) for spec in specs},
    }
    axes = {"dataset": list(record["datasets"]), "classifier": names, "fold": range(folds)}
    axes |= {"size": sizes, "repeat": range(repeats)}
    scores = pd.MultiIndex.from_product(axes.values(), names=axes).to_frame(index=False)
    top, half = np.array([(drawn | (curves or {}))[name] for name in scores["classifier"]]).T
    pairs = scores.groupby(["dataset", "classifier"]).ngroup()
    top = top + (len(specs) > 1) * random.normal(0, 0.02, pairs.max() + 1)[pairs]
    luck = random.normal(0, noise, len(scores))
    refused = scores["classifier"].isin(["W-J48", "10-NN"]) & (scores["size"] == 2)
    auc = (0.5 + (top - 0.5) * scores["size"] / (scores["size"] + half) + luck).mask(refused, 0.5)
    auc = auc.clip(0.001, 1)
    scores = scores.assign(
        status=np.where(refused, "one class", "ok"),
        message=np.where(refused, "needs <b>two</b> classes", ""),
        **dict.fromkeys(["auc", "accuracy", "recall", "f1"], auc),
        error=1 - auc,
        log_loss=-np.log(auc),
        complexity=scores["size"] / half,
        fit_seconds=1e-6 * scores["size"] * half**2,
        predict_seconds=1e-4,
    )
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    (folder / "tables" / "run.json").write_text(json.dumps(record))
    scores.to_parquet(folder / "tables" / "scores.parquet")
    write_tables(folder)
    write_forecast(folder)
    write_switches(folder)
    _write_refits(folder, record, names[:2], study.metrics[0], sorted({sizes[0], sizes[-1]}))
    return folder


def one_dataset(folder, config=(), **options):
    config = {"classifiers": list(CURVES)} | dict(config)
    return simulate(folder, config, **{"own": ["churn"], "curves": CURVES} | options)


class Text(HTMLParser):
    """The text of a page as a browser would read it, its tags, and its scripts."""

    def __init__(self, html):
        super().__init__()
        self.html, self.text, self.tags, self.scripts = html, "", [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.cdata_elem == "script":
            self.scripts.append(text)
        elif self.cdata_elem != "style":
            self.text += text


class Page(Text):
    def __init__(self, folder):
        write_report(Results(folder))
        super().__init__((folder / "report.html").read_text())
        self.data = json.loads(self.scripts[0])


def finding(voids, remedy=""):
    """One entry of a data set's `findings`."""
    seen = "Half of the rows are copies." if voids else 'The class "yse" has one row.'
    return {"kind": "any", "voids": voids, "seen": seen, "effect": "It matters.", "remedy": remedy}


def described(spec, sizes, folds, changes):
    classes = changes.get("classes", ["no", "yes"])
    counts = changes.get("class_counts", [600 // len(classes)] * len(classes))
    tested = [max(1, count // max(folds, 7)) for count in counts]
    return {
        "title": spec.entry["title"] if spec.entry else spec.name,
        "credit": "",
        "paper": False,
        "rows": sum(counts),
        "numeric": 3,
        "nominal": 2,
        "majority": max(counts) / sum(counts),
        "target": "y",
        "classes": classes,
        "class_counts": counts,
        "positive": 1,
        "notes": [],
        "readings": [{"name": "age", "kind": "numeric", "detail": "2 missing"}],
        "grouped": False,
        "timed": False,
        "sizes": list(sizes),
        "train_counts": [[count - test for count, test in zip(counts, tested, strict=True)]]
        * folds,
        "test_counts": [tested] * folds,
    } | changes


def _write_refits(folder, record, leaders, metric, sizes):
    """Each leader is right on four rows in five, and takes the rest for the next class."""
    confusion, roc, overfitting = [], [], []
    for dataset, about in record["datasets"].items():
        classes = len(about["classes"])
        for power, name in enumerate(leaders, 3):
            for size in sizes:
                key = {"dataset": dataset, "classifier": name, "size": size}
                overfitting.append(key | {"metric": metric, "train": 0.95, "test": 2 / power})
                confusion += [
                    key
                    | {"actual": row, "predicted": (row + off) % classes, "share": part / classes}
                    for row in range(classes)
                    for off, part in enumerate([0.8, 0.2])
                ]
                roc += [
                    key | {"false_positive_rate": rate**power, "true_positive_rate": rate}
                    for rate in np.linspace(0, 1, 11)
                ]
    for name, rows in {"confusion": confusion, "roc": roc, "overfitting": overfitting}.items():
        write_table(folder, name, pd.DataFrame(rows))
