"""Records of one paper, which a search of several databases returns more than once."""

import re
from collections import defaultdict
from unicodedata import normalize

import numpy as np
import pandas as pd

from fewfit.arrays import Bools, Ints
from fewfit.datasets.rounds.following import texts_of
from fewfit.datasets.sheets.sheet import Sheet

TELLING = 30  # letters of a title. Many papers are called "Editorial" or "Reply to the authors"
OPENING = 20  # letters of it, since all the abstracts of a conference may share one DOI


def originals(sheet: Sheet) -> Ints:
    """For each row, the place of the fullest record of its paper.

    Only a table of papers has duplicates: in any other, equal rows may be different cases.
    """
    count = len(sheet.row_numbers)
    if not are_papers(sheet):
        return np.arange(count)
    openings = [title[:OPENING] for title in _cells(sheet, "title", np.arange(count))]
    alike = np.flatnonzero(pd.Series(openings).duplicated(keep=False))
    first = np.arange(count)
    columns = (_cells(sheet, name, alike) for name in ("title", "abstract", "year", "doi"))
    first[alike] = alike[_fullest(*columns)]
    return first


def are_papers(sheet: Sheet) -> bool:
    return bool(sheet.alike("title") and (sheet.roles or sheet.alike("abstract")))


def titles_of(sheet: Sheet, rows: Ints) -> list[str]:
    return _cells(sheet, "title", rows)


def deciding(first: Ints, codes: Ints, is_the_jobs: Bools) -> Ints:
    """For each row, the record whose label stands for its paper: the job's before the table's own,
    and then the highest code.
    """
    order = np.lexsort((codes, is_the_jobs & (codes >= 0)))
    chosen = np.empty_like(first)
    chosen[first[order]] = order  # the last of each paper stays
    return chosen[first]


def _fullest(titles: list[str], abstracts: list[str], years: list[str], dois: list[str]) -> Ints:
    count = len(titles)
    dois = [re.sub(r"^\D+", "", doi) for doi in dois]  # some databases give its address
    dois_of = defaultdict[tuple[str, str], set[str]](set)
    for title, year, doi in zip(titles, years, dois, strict=True):
        dois_of[title, year] |= {doi} - {""}
    first, holders = np.arange(count), dict[tuple[str, ...], int]()
    for row in sorted(range(count), key=lambda row: -len(abstracts[row])):
        title, abstract, year, doi = titles[row], abstracts[row], years[row], dois[row]
        keys = {
            ("doi", doi, title[:OPENING]): doi,
            ("text", title, abstract): title and abstract,
            ("title", title, year, "" if year else abstract): len(title) >= TELLING
            and len(dois_of[title, year]) < 2,
        }
        own = [key for key, tells in keys.items() if tells]
        first[row] = next((holders[key] for key in own if key in holders), row)
        holders |= {key: first[row] for key in own if key not in holders}
    return first


def _cells(sheet: Sheet, name: str, rows: Ints) -> list[str]:
    """Their letters and digits alone."""
    if not (found := sheet.alike(name)):
        return [""] * len(rows)
    texts = texts_of(sheet.columns[found[0]].take(rows)).to_pylist()
    return [re.sub(r"<[^<>]{1,20}>|[\W_]", "", normalize("NFKD", t).casefold()) for t in texts]
