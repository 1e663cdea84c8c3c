"""Make the baselines that ship: run the default classifiers, and keep the most of their scores.

Usage: python resources/baselines/make.py WORK [--mirror FOLDER] [--only paper|wide] [--anew NAME]

The studies go into the folder WORK, so a second run trains only the classifiers that have changed.
With `--anew`, that classifier alone is run, and the others keep the scores that ship.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fewfit.analysis.store import read_record, read_scores
from fewfit.jobs.stored import COMPARED
from fewfit.locations import ROOT

PROTOCOLS = {"paper": {}, "wide": {"folds": 5, "repeats": 4, "max_size": 1024, "max_test": 500}}
METRICS = [
    "auc",
    "accuracy",
    "error",
    "balanced_accuracy",
    "recall",
    "specificity",
    "f1",
    "log_loss",
]
TEXTS, PLACES = ["dataset", "classifier", "status", "message"], ["fold", "size", "repeat"]
NUMBERS = [*METRICS, "complexity"]
COLUMNS = [*TEXTS, *PLACES, *NUMBERS]
MOST_BYTES = 10_000_000  # of both together
HERE = Path(__file__).parent


def run(name, work, mirror, classifier):
    """As far as the scores, in a folder with no page, so that they are published."""
    study = {"datasets": name, "protocol": PROTOCOLS[name], "mirror": mirror, "results": name}
    study |= {"classifiers": [classifier]} if classifier else {}
    (work / f"{name}.yaml").write_text(json.dumps(study))
    command = [sys.executable, "-m", "snakemake", "gather", "--cores", "all"]
    command += ["--snakefile", ROOT / "Snakefile", "--configfile", f"{name}.yaml"]
    subprocess.run(command, cwd=work, check=True)


def slim_record(record):
    kept = {"checksums", *(key for keys in COMPARED.values() for key in keys)}
    datasets = [{"name": spec["name"]} for spec in record["study"]["datasets"]]
    study = {key: record["study"][key] for key in ("classifiers", "protocol")}
    return {key: record[key] for key in ("format", "versions", "complexity_units")} | {
        "study": study | {"datasets": datasets},
        "stored_metrics": dict.fromkeys(record["complexity_units"], METRICS),
        "datasets": {
            name: {key: value for key, value in about.items() if key in kept}
            for name, about in record["datasets"].items()
        },
    }


def with_shipped(record, scores, folder):
    """The shipped record and scores, with these in place of their classifier's."""
    shipped, others = read_record(folder), read_scores(folder, COLUMNS)
    assert record["datasets"] == shipped["datasets"], "the data sets have changed: run them all"
    others = others[~others["classifier"].isin(scores["classifier"])]
    return shipped, pd.concat([others, scores])


def write_scores(scores, path):
    """A group of rows for each data set, so that one can be read without the others."""
    scores = scores.astype(dict.fromkeys(NUMBERS, "float32") | dict.fromkeys(PLACES, "int32"))
    parts = [
        pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata()
        for _, rows in scores.groupby("dataset", sort=False)
    ]
    options = {"compression": "brotli", "compression_level": 11, "write_statistics": ["dataset"]}
    with pq.ParquetWriter(path, parts[0].schema, use_dictionary=TEXTS, **options) as writer:
        for part in parts:
            writer.write_table(part)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--mirror", type=lambda text: str(Path(text).resolve()))
    parser.add_argument("--only", choices=PROTOCOLS)
    parser.add_argument("--anew", metavar="NAME")
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    for name in [options.only] if options.only else PROTOCOLS:
        run(name, options.work, options.mirror, options.anew)
        tables = HERE / name / "tables"
        tables.mkdir(parents=True, exist_ok=True)
        record = slim_record(read_record(options.work / name))
        scores = read_scores(options.work / name, COLUMNS)
        if options.anew:
            record, scores = with_shipped(record, scores, HERE / name)
        (tables / "run.json").write_text(json.dumps(record, separators=(",", ":")) + "\n")
        write_scores(scores, tables / "scores.parquet")
    size = sum(path.stat().st_size for path in HERE.glob("*/tables/*"))
    print(f"The baselines take {size:,} bytes, and may take {MOST_BYTES:,}.")
    return int(size > MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main())
