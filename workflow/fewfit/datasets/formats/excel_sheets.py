"""Choosing the worksheet that holds the data, beside codebooks, summaries and notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fewfit.datasets.formats.header import HEAD, find_header
from fewfit.datasets.formats.stacked import plain_name
from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.datasets.sheets.sheet import Row
from fewfit.errors import InputError, did_you_mean

SHORT = 20  # rows


@dataclass(frozen=True)
class Glimpse:
    """A worksheet's first filled rows."""

    title: str
    head: list[Row]
    height: int


def named_sheet(given: str, titles: list[str]) -> str:
    alike = [title for title in titles if plain_name(title) == plain_name(given)]
    if given in titles or len(alike) == 1:
        return given if given in titles else alike[0]
    hint = did_you_mean(given, titles)
    raise InputError(f"no sheet named {quoted(given)}.{hint} The sheets are {listed(titles, 8)}.")


def likeliest_sheet(glimpses: list[Glimpse], wanted: Sequence[str]) -> str:
    """The first sheet whose header has the most of the wanted names."""
    filled = [glimpse for glimpse in glimpses if glimpse.head]
    if not filled:
        raise InputError("it is empty.")
    found = {each.title: find_header(each.head, wanted) for each in filled}
    headers = {
        each.title: {*map(plain_name, each.head[found[each.title][0]][1])} - {""} for each in filled
    }

    def merit(glimpse: Glimpse) -> tuple[int, bool, bool, int]:
        place, named = found[glimpse.title]
        others = [names for title, names in headers.items() if title != glimpse.title]
        # A short sheet that has the names is more likely a summary than the data.
        is_long = len(glimpse.head) - place > SHORT
        return named, not _lists(glimpse.head, others), is_long, 0 if named else glimpse.height

    return max(filled, key=merit).title


def _lists(head: list[Row], headers: list[set[str]]) -> bool:
    """Whether one of the first columns lists another sheet's names, as a codebook does."""
    for place in range(min(len(head[0][1]), 5)):
        counts = Counter(plain_name(cells[place]) for _, cells in head)
        once = {text for text, count in counts.items() if count == 1 and not text.isdigit()}
        if any(2 * len(once & names) > max(2, min(len(names), HEAD)) for names in headers):
            return True
    return False
