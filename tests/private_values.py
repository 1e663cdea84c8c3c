"""Simulated tables of people, and a search for their own values in what is made to be handed on."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from fewfit.report.page.templates import asset, shared_style
from fewfit.report.page.write import SCRIPTS
from related_rows import words

FEWEST = 5
# A made-up name may stand by chance in the scripts and the style that every page has.
NOT_FROM_THE_TABLE = re.compile(
    "|".join(map(re.escape, [asset(*SCRIPTS), shared_style(), asset("page.css")]))
)


def people(seed):
    """The table, and each row's person. Its names are made up."""
    random = np.random.default_rng(seed)
    count, each = random.choice([(40, 1), (150, 1), (300, 1), (40, 3), (30, 8)])
    who = random.permutation(np.repeat(np.arange(count), each))
    first, last, clubs, towns = np.split(np.array(words(4 * count, random)), 4)
    names = [f"{one.title()} {other.title()}" for one, other in zip(first, last, strict=True)]
    own = {
        "name": names,
        "write to": [f"{name.replace(' ', '.').lower()}@example.org" for name in names],
        "ring": [f"+44 7700 {number}" for number in random.integers(900_000, 999_999, count)],
        "address": [f"{random.integers(1, 200)} {club.title()} Road" for club in clubs[::-1]],
        "town": towns[np.minimum(random.geometric(0.15, count), count - 1)],
        "club": np.where(random.random(count) < 0.7, "none of them", clubs),
        "salary": random.integers(21_000, 99_000, count),
        "savings": (1_000 + random.lognormal(9, 1, count)).round(2),
        "born": pd.Timestamp("1950-01-01")
        + pd.to_timedelta(random.integers(18_000, size=count), "D"),
    }
    frame = pd.DataFrame(own).iloc[who].reset_index(drop=True)
    frame.loc[random.random(len(who)) < random.choice([0, 0.6]), "ring"] = "not given"
    frame["pulse"] = random.normal(70, 9, len(who)).round(5).astype(object)
    frame.loc[3, "pulse"] = f"ask {clubs[0]}x"
    risk = (frame["salary"] - 60_000) / 15_000 + random.normal(size=len(who))
    return frame.assign(result=np.where(risk > 0, "pos", "neg")), who


def private_values(frame, who):
    """The texts and the numbers that under five people share."""
    texts, numbers = set(), set()
    for name, cells in frame.drop(columns="result").items():
        holders = pd.Series(who).groupby(cells.to_numpy(), sort=False).nunique()
        for value in holders.index[holders < FEWEST]:
            if name == "born":
                texts.add(str(value)[:10])
            elif isinstance(value, str):
                texts.add(value)
            else:
                numbers.add(float(value))
    return texts, numbers


def contents(path):
    """Each part's name, with its text and its numbers."""
    if Path(path).suffix == ".parquet":
        yield Path(path).name, " ".join(pd.read_parquet(path)["message"].unique()), []
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                content = archive.read(name)
                if name.endswith(".npy"):
                    array = np.load(io.BytesIO(content))
                    yield name, "", array.ravel() if array.dtype.kind == "f" else []
                else:
                    doubles = [
                        np.frombuffer(content[at:][: (len(content) - at) // 8 * 8])
                        for at in range(8)
                    ]
                    yield name, content.decode("latin-1"), np.concatenate(doubles)
    else:
        yield Path(path).name, Path(path).read_bytes().decode("utf-8", "replace"), []


def found_in(paths, frame, who, places=()):
    """What the files hold of those values, and of these paths of the machine."""
    texts, numbers = private_values(frame, who)
    found = []
    for path in paths:
        for name, text, values in contents(path):
            if Path(name).suffix in (".png", ".pdf"):
                found += [(name, each) for each in places if str(each) in text]
                continue
            text = NOT_FROM_THE_TABLE.sub("", text).lower()
            # In a table of scores any few digits may come by chance, so those are the outermost.
            said = re.findall(
                r"(?:from|to|about|[=>\[,]) ?(\d{4,}(?:\.\d+)?|\d\d\.\d{4,})\b(?![.\d])", text
            )
            is_scores = Path(name).suffix in (".csv", ".svg")
            own = numbers.intersection([*map(float, () if is_scores else said), *np.array(values)])
            found += [(name, each) for each in own]
            found += [(name, each) for each in {*texts, *map(str, places)} if each.lower() in text]
    return found
