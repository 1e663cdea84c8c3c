"""Records of one paper, which a search of several databases returns more than once."""

import re
from collections import defaultdict
from unicodedata import normalize

import numpy as np

from fewfit.arrays import Ints
from fewfit.datasets.rounds.following import texts_of
from fewfit.datasets.sheets.sheet import Sheet

TELLING = 30  # letters of a title. Many papers are called "Editorial" or "Reply to the authors"
OPENING = 20  # letters of it, since all the abstracts of a conference may share one DOI


def originals(sheet: Sheet) -> Ints:
    """For each row, the place of the fullest record of its paper.

    Only a table of papers has duplicates: in any other, equal rows may be different cases.
    """
    count = len(sheet.row_numbers)
    if not sheet.alike("title") or not (sheet.roles or sheet.alike("abstract")):
        return np.arange(count)
    titles, abstracts, years, dois = (
        [*map(_letters, texts_of(sheet.columns[found[0]]).to_pylist())] if found else [""] * count
        for found in map(sheet.alike, ("title", "abstract", "year", "doi"))
    )
    dois = [re.sub(r"^\D+", "", doi) for doi in dois]  # some databases give its address
    dois_of = defaultdict(set)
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


def _letters(text: str) -> str:
    return re.sub(r"<[^<>]{1,20}>|[\W_]", "", normalize("NFKD", text).casefold())
