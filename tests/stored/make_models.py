"""Write small saved models and pickled estimators, with their predictions, in the current format.

Usage: python tests/stored/make_models.py

Run it when a format is released. From then on its files show that old models still open, so a set
that exists is never written again.
"""

import json
import pickle
import sys
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import fewfit  # noqa: E402
from fewfit.cli import main as main_of_fewfit  # noqa: E402
from fewfit.datasets.new_rows import read_like  # noqa: E402
from fewfit.datasets.prepare import prepare  # noqa: E402
from fewfit.datasets.rounds import job_file  # noqa: E402
from fewfit.estimators import Preprocessed, from_spec  # noqa: E402
from fewfit.models.archive import FORMAT, save  # noqa: E402
from fewfit.models.thresholds import OnWholeTable  # noqa: E402
from fewfit.models.training import train_model  # noqa: E402
from fewfit.specs import ClassifierSpec, DatasetSpec  # noqa: E402
from fewfit.study.registry import classifier_spec, groups  # noqa: E402
from labelling_job import fill, patients  # noqa: E402
from support import random_table, spectra  # noqa: E402
from text_tables import messages  # noqa: E402

BUILT_IN = {spec.algorithm: spec for spec in map(classifier_spec, groups()["default"])}
BUILT_IN["forest"] = classifier_spec("W-RF10")
RAW = ClassifierSpec(
    "raw",
    estimator="sklearn.ensemble.HistGradientBoostingClassifier",
    params={"max_iter": 3, "min_samples_leaf": 3},
    preprocess=False,
)


def models_of_each_algorithm(folder):
    cases = {name: (spec, 2) for name, spec in BUILT_IN.items()}
    for scheme in ("one-vs-one", "one-vs-rest"):
        cases[scheme] = (replace(BUILT_IN["logistic"], multiclass=scheme), 3)

    rows = random_table(rows=6, missing=0.2, seed=1).x
    expected = {}
    for name, (spec, classes) in cases.items():
        model = train_model(spec, random_table(rows=30, classes=classes, missing=0.05), seed=0)
        save(model, folder / f"{name}.fewfit")
        expected[name] = model.probabilities(rows).tolist()
    return {"rows": rows.tolist(), "probabilities": expected}


def models_from_a_file(folder):
    """These hold the rules for reading a file, and two of them a pickle."""
    orders(80, seed=0).to_csv(folder / "train.csv", sep=";", index=False)
    orders(6, seed=1).drop(columns="late").to_csv(folder / "new.csv", sep=";", index=False)
    table = prepare(DatasetSpec("orders", path=str(folder / "train.csv"), target="late"), [])
    expected = {}
    for spec in classifier_spec("FewFit"), classifier_spec("LDA"), RAW:
        model = train_model(spec, table, seed=0)
        save(model, folder / f"{spec.name}.fewfit")
        rows = read_like(folder / "new.csv", model.readings, model.schema)
        expected[spec.name] = model.probabilities(rows.x).tolist()
    return {"probabilities": expected}


def a_model_with_guesses(folder):
    """It holds groups, a code for missing, and guesses on limits, centuries and minutes."""
    for name, rows, seed in ("train", 80, 0), ("new", 6, 1):
        random, frame = np.random.default_rng(seed), orders(rows, seed)
        late = frame["late"] == "yes"
        frame.assign(
            shop=np.arange(rows) // 4,
            age=np.where(random.random(rows) < 0.3, 999, random.integers(20, 60, rows) + 9 * late),
            level=np.where(
                random.random(rows) < 0.4 + 0.3 * late, "<3", random.integers(3, 40, rows)
            ),
            born=[f"14/03/{year % 100:02}" for year in random.integers(45, 90, rows) + 15 * late],
            took=[
                f"{m // 60}:{m % 60:02}:10".removeprefix("0:")
                for m in random.integers(30, 90, rows)
            ],
        ).to_csv(folder / f"{name}.csv", sep=";", index=False)
    options = {"target": "late", "group": "shop", "missing": ["999"]}
    table = prepare(DatasetSpec("orders", path=str(folder / "train.csv"), **options), [])
    model = train_model(classifier_spec("W-NB-NS"), table, seed=0)
    save(model, folder / "bayes.fewfit")
    rows = model.read(folder / "new.csv")
    return {"probabilities": {"bayes": model.probabilities(rows.x).tolist()}}


def rounds_of_labels(folder):
    """A table with no target, its rounds as `fewfit next` wrote them, and the model of those."""
    frame = orders(200, seed=0)
    frame.drop(columns="late").to_csv(folder / "train.csv", sep=";", index=False)
    orders(6, seed=1).drop(columns="late").to_csv(folder / "new.csv", sep=";", index=False)
    data, labels, given = str(folder / "train.csv"), str(folder / "labels"), {}
    for number in 1, 2, 3:
        flags = "--target", "late", "--labels", labels, "--format", "csv"
        assert main_of_fewfit(["next", data, *flags]) == 0
        asked = pd.read_csv(path := folder / "labels" / f"round-{number:03}.csv", dtype=str)
        done = asked[: 20 if number < 3 else 15]  # the last is unfinished
        given |= {row: frame["late"][int(row) - 2] for row in done["row"]}
        asked.assign(late=asked["row"].map(given)).to_csv(path, index=False)
    table = prepare(DatasetSpec("orders", path=data, target="late", labels=labels), [])
    model = train_model(classifier_spec("FewFit"), table, seed=0)
    save(model, folder / "FewFit.fewfit")
    return {
        "labels": given,
        "threshold": OnWholeTable(model.whole_table).threshold_for(0.8),
        "probabilities": {"FewFit": model.probabilities(model.read(folder / "new.csv").x).tolist()},
    }


def models_with_text(folder):
    """FewFit's own way with text, the dense columns, and those behind a pickled estimator."""
    messages(16).to_csv(folder / "train.csv", index=False)
    messages(6, seed=1).drop(columns="topic").to_csv(folder / "new.csv", index=False)
    spec = DatasetSpec("shop", path=str(folder / "train.csv"), target="topic", text=["message"])
    expected = {}
    for name in "FewFit", "W-NB-NS", "LDA":
        save(
            model := train_model(classifier_spec(name), prepare(spec, []), 0),
            folder / f"{name}.fewfit",
        )
        expected[name] = model.probabilities(model.read(folder / "new.csv").x).tolist()
    return {"probabilities": expected, "slack": 1e-4}  # it is summed in single precision


def a_model_with_a_summary(folder):
    """It holds what `evaluate`, `explain` and `--reasons` need, for every kind of column."""
    for name, rows, seed in ("train", 60, 0), ("new", 6, 1):
        frame = orders(rows, seed).assign(message=messages(rows, seed)["message"])
        frame.to_csv(folder / f"{name}.csv", sep=";", index=False)
    spec = DatasetSpec("orders", path=str(folder / "train.csv"), target="late", text=["message"])
    save(
        model := train_model(classifier_spec("W-NB-NS"), prepare(spec, []), 0),
        folder / "bayes.fewfit",
    )
    found = model.probabilities(model.read(folder / "new.csv").x).tolist()
    return {"probabilities": {"bayes": found}, "slack": 1e-4}


def orders(rows, seed):
    """A table with an id, decimal commas, a unit, day-first dates, categories and gaps."""
    random = np.random.default_rng(seed)
    late = np.arange(rows) % 3 == 0
    days = pd.to_timedelta(random.integers(200, size=rows) + 100 * late, unit="D")
    return pd.DataFrame(
        {
            "orderID": [f"A-{seed}{row:03}" for row in range(rows)],
            "price": [
                f"{price:.2f}".replace(".", ",") for price in random.normal(20 + 5 * late, 4)
            ],
            "weight": [f"{weight} kg" for weight in random.integers(1, 30, rows) + 8 * late],
            "sent": (pd.Timestamp("2024-01-01") + days).strftime("%d/%m/%Y"),
            "route": np.where(
                late & (random.random(rows) < 0.6), "sea", random.choice(["air", "Road", ""], rows)
            ),
            "late": np.where(late, "yes", "no"),
        }
    )


def pickled_estimators(folder):
    """Each class of `fewfit.estimators`, fitted, as a user stores it with pickle or joblib."""
    forest = BUILT_IN["forest"]
    specs = BUILT_IN | {
        "LDA": classifier_spec("LDA"),
        "k-NN": classifier_spec("k-NN"),
        "raw": RAW,
        "pairs": replace(forest, multiclass="one-vs-one", tune={"trees": [1, 2]}),
        "relay": ClassifierSpec("relay", early=BUILT_IN["vfi"], late=forest, switch_after=8),
    }
    estimators = {f"{name}.pickle": from_spec(spec) for name, spec in specs.items()}
    estimators["pipeline.joblib"] = make_pipeline(from_spec(BUILT_IN["blend"]))
    estimators["preprocessed.joblib"] = Preprocessed(LogisticRegression())

    table, new = random_table(rows=30, classes=3, missing=0.05), frame_of(random_table(6, seed=1))
    expected = {}
    for name, estimator in estimators.items():
        np.random.seed(0)  # noqa: NPY002
        estimator.fit(frame_of(table), np.array(table.schema.classes)[table.y])
        if name.endswith(".joblib"):
            joblib.dump(estimator, folder / name)
        else:
            (folder / name).write_bytes(pickle.dumps(estimator))
        expected[name] = estimator.predict_proba(new).tolist()
    return {"rows": new.to_dict("list"), "probabilities": expected}


def a_model_with_every_member(folder):
    """FewFit at a size where all of its members count."""
    for name, rows, seed in ("train", 70, 0), ("new", 6, 1):
        table = random_table(rows, seed=seed)
        frame_of(table).assign(kind=table.y).to_csv(folder / f"{name}.csv", index=False)
    spec = DatasetSpec("kinds", path=str(folder / "train.csv"), target="kind")
    model = train_model(classifier_spec("FewFit"), prepare(spec, []), 0)
    save(model, folder / "FewFit.fewfit")
    found = model.probabilities(model.read(folder / "new.csv").x).tolist()
    return {"probabilities": {"FewFit": found}}


def a_model_with_doubts(folder):
    """It has three classes, a city in doubt, rare values, tags and weekdays."""
    for name, rows, seed in ("train", 600, 0), ("new", 6, 1):
        random, frame = np.random.default_rng(seed), orders(rows, seed)[["sent"]]
        city = random.integers(24, size=rows)
        kind = np.where(random.random(rows) < 0.7, city % 3, random.integers(3, size=rows))
        frame.assign(
            city=[f"town {'abcdefghijklmnopqrstuvwx'[each]}" for each in city],
            depot=["Rare Gate", "rare gate ", *random.choice(["north", "south"], rows - 2)],
            extras=[
                "|".join(random.permutation(["lift", "pool", "sea view", "gym"])[:2]) for _ in city
            ],
            kind=np.array(["a", "b", "c"])[kind],
        ).to_csv(folder / f"{name}.csv", index=False)
    table = prepare(DatasetSpec("kinds", path=str(folder / "train.csv"), target="kind"), [])
    save(model := train_model(classifier_spec("W-NB-NS"), table, 0), folder / "bayes.fewfit")
    found = model.probabilities(model.read(folder / "new.csv").x).tolist()
    return {"probabilities": {"bayes": found}, "slack": 1e-4}


def models_with_unlabelled_rows(folder):
    """One has a row's shape, one a graph of unlabelled rows, and one the names of its classes."""
    for name, rows, seed in ("train", 120, 0), ("new", 6, 1):
        (x, y), texts = spectra(rows, seed, n_columns=6, n_classes=3), messages(rows, seed)
        frame = pd.DataFrame(x).add_prefix("band").assign(message=texts["message"])
        size = np.digitize(x[:, 0], [60, 400])
        labels = pd.DataFrame({"shape": y, "graph": size, "names": texts["topic"]})
        frame.join(labels[:24].astype(str)).to_csv(folder / f"{name}.csv", index=False)
    expected = {}
    for name in labels:
        keys = {"drop": [*labels.columns.drop(name), *["message"] * (name != "names")]}
        keys["classes"] = [*messages(120)["topic"].unique(), "recipes"] if name == "names" else None
        save(model := fewfit.fit(folder / "train.csv", name, **keys), folder / f"{name}.fewfit")
        assert name == "names" or getattr(model.fitted.model, name)[-1].size
        expected[name] = model.predict(model.read(folder / "new.csv")).probabilities.tolist()
    return {"probabilities": expected, "slack": 1e-4}


def a_model_with_routes(folder):
    patients(150).to_csv(folder / "train.csv", index=False)
    patients(20, seed=1).to_csv(folder / "new.csv", index=False)
    model = fewfit.fit(folder / "train.csv", "state", classifier="W-NB-NS")
    said = fewfit.load(model.save(folder / "bayes.fewfit")).decide(folder / "new.csv", accuracy=0.9)
    found = said.filter(like="probability").to_numpy().tolist()
    return {"probabilities": {"bayes": found}, "routes": said["route"].tolist()}


def a_search(folder):
    """Two rounds of the likeliest rows, of which the last has no answer."""
    frame = patients(40)
    truth = frame.pop("state").set_axis(frame.index + 2)
    folder.mkdir()
    frame.to_csv(folder / "table.csv", index=False)
    keys = {"find": "ill", "recall": 0.8, "format": "csv"}
    job = fewfit.LabellingJob(folder / "labels", folder / "table.csv", "state", **keys)
    job.record(labels := truth[job.ask(12).index])
    job.ask(3)
    labels.to_csv(folder / "expected.csv")
    (job.folder / ".lock").unlink(missing_ok=True)


def a_job(folder):
    """Two labellers, a dispute, a question, a correction, a rename, and a table sorted since."""
    frame = patients(40)
    truth = frame.pop("state").set_axis(frame["id"])
    folder.mkdir()
    frame.to_csv(folder / "table.csv", index=False)
    keys = {"drop": "ward", "metric": "accuracy", "target_score": 0.9}
    keys |= {"classes": {"ill": "needs care", "well": "may go home"}}
    keys |= {"labellers": ["first", "second"]}
    job = fewfit.LabellingJob(folder / "labels", folder / "table.csv", "state", **keys)
    files, other = [each.file for each in job.next_rounds(6)], {"ill": "well", "well": "ill"}
    first, second = (pd.read_excel(file)["id"].tolist() for file in files)
    disputed = min({*first} & {*second})
    slip, corrected = sorted({*first} - {*second})[:2]
    typed = truth.to_dict() | {slip: "wel", corrected: other[truth[corrected]]}
    fill(files[0], lambda lines: lines["id"].map(typed))
    fill(files[1], lambda lines: lines["id"].map(typed | {disputed: other[truth[disputed]]}))
    row_of = dict(zip(frame["id"], frame.index + 2, strict=True))
    later = job.ask(5)["id"].tolist()[:3]
    job.record({row_of[each]: truth[each] for each in [*later, corrected]})
    job.change_classes(rename={"ill": "unwell"})
    frame = frame.sort_values("age", ignore_index=True)
    frame.to_csv(folder / "table.csv", index=False)
    known = frame["id"][frame["id"].isin({*first, *second, *later} - {disputed, slip})]
    expected = truth[known].replace("ill", "unwell").set_axis(known.index + 2)
    expected.rename_axis("row").to_csv(folder / "expected.csv")
    for name in ".lock", ".estimates.json":
        (job.folder / name).unlink(missing_ok=True)


def frame_of(table):
    frame = pd.DataFrame(table.x, columns=[column.name for column in table.schema.columns])
    for column in table.schema.columns:
        if column.values:
            frame[column.name] = frame[column.name].map(dict(enumerate(column.values)))
    return frame


def main():
    if not (job := HERE / f"job-{job_file.FORMAT}").exists():
        a_job(job)
    if not (search := job / "search").exists():
        a_search(search)
    sets = {".": models_of_each_algorithm, "from-a-file": models_from_a_file}
    sets |= {"with-guesses": a_model_with_guesses, "with-rounds": rounds_of_labels}
    sets |= {"with-text": models_with_text, "with-summary": a_model_with_a_summary}
    sets |= {"with-every-member": a_model_with_every_member, "with-doubts": a_model_with_doubts}
    sets["with-unlabelled-rows"] = models_with_unlabelled_rows
    sets |= {"with-routes": a_model_with_routes}
    folders = {HERE / f"format-{FORMAT}" / name: write for name, write in sets.items()}
    # A pickled estimator is no model file, so a new format of those needs no new set of these.
    folders[HERE / "format-1" / "pickles"] = pickled_estimators
    for folder, write in folders.items():
        listing = folder / "predictions.json"
        if not listing.exists():
            folder.mkdir(parents=True, exist_ok=True)
            listing.write_text(json.dumps(write(folder)) + "\n")


if __name__ == "__main__":
    main()
