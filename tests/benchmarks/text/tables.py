"""The tables of the text benchmarks, each cut as docs/method/benchmarks.md says."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from fewfit.datasets.prepare import prepare
from fewfit.datasets.text_columns import embedded
from fewfit.specs import DatasetSpec

MODEL = "Xenova/all-MiniLM-L6-v2"
FLAGS = ["seminar", "ind_study", "apprenticeship", "internship", "honors_contracts", "laboratory"]


def read(path, **options):
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options)


def five_frames(folder):
    """Each table's name, its rows, its text column and its target."""
    bank = read(folder / "banking77.csv")
    yield "banking77", bank[bank.category.isin(bank.category.unique()[:10])], "text", "category"
    names = ["id", "verse", "label"]
    poem = read(folder / "poem-sentiment.tsv", sep="\t", names=names, quoting=csv.QUOTE_NONE)
    yield "poem-sentiment", poem.loc[poem.label != "2", names[1:]], "verse", "label"
    dress = read(folder / "dress-codes.csv").drop_duplicates("item")[["item", "type"]]
    yield "dress-codes", dress[dress.type.isin(dress.type.value_counts().index[:6])], "item", "type"
    ucla = read(folder / "ucla-courses.csv").drop(columns=["rownames", *FLAGS])
    yield "ucla-courses", ucla, "course", "special_topic"
    lego = read(folder / "lego-sets.csv").drop(columns=["rownames", "item_number"])
    lego = lego[lego.packaging != ""]
    is_box = np.where(lego.packaging == "Box", "Box", "other")
    yield "lego-sets", lego.assign(packaging=is_box), "set_name", "packaging"


def further_frames(folder):
    """Any tables with the columns `text` and `label`."""
    return ((path.stem, read(path), "text", "label") for path in sorted(folder.glob("*.csv")))


def as_table(frame, text, target, scratch, model=None):
    """The frame as fewfit reads it from a file."""
    path = Path(scratch, "table.csv")
    frame.to_csv(path, index=False)
    spec = DatasetSpec(
        "table", str(path), target=target, nominal=[target], text=[text] if text else []
    )
    return embedded(prepare(spec, []), model)
