"""Cells that list several things, such as wifi|pool, "a; b" or ["a", "b"]."""

import re
from collections import Counter
from collections.abc import Sequence

# Cells with any of a separator's marks are parted there. Of two that fit, the first is taken.
SEPARATORS = ("|", ";", ",", "|;,", "#", "、\uff0c\uff1b", "/", "+")
BRACKETS = ("[]", "{}")  # as JSON, Python and databases write a list
ITEM = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,]+))""")
ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
FEWEST_LISTS = 3
LONGEST_TAG = 4  # words, on average. Longer ones must nearly all come again, as answers do


def tags_in(cell: str, separator: str) -> list[str]:
    if is_bracketed(cell):
        items = ("".join(found) for found in ITEM.findall(cell[1:-1]))
        parts = [_unescaped(item) if "\\u" in item else item for item in items]
    else:
        parts = re.split(f"[{re.escape(separator)}]", cell)
    return [*filter(None, map(str.strip, parts))]


def is_bracketed(cell: str) -> bool:
    return cell[:1] + cell[-1:] in BRACKETS and not re.search(r"""["']\s*:""", cell)


def as_words(cell: str, separator: str) -> str:
    """A word for each tag, in an order that does not depend on the cell's."""
    tags = tags_in(cell.strip(), separator)
    return " ".join(sorted({re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", tag.lower()) for tag in tags}))


def separator_of(cells: Sequence[str]) -> str | None:
    """What parts the tags of these different cells, or None if they hold no tags."""
    marks = {*"".join(cells)}
    fitting = {}
    for separator in SEPARATORS:
        if not marks.isdisjoint(separator):
            lists = [tags_in(cell.lower(), separator) for cell in cells]
            if _are_tags(cells, lists, separator):
                fitting[separator] = len({tag for tags in lists for tag in tags})
    return min(fitting, key=fitting.__getitem__, default=None)


def _are_tags(cells: Sequence[str], lists: list[list[str]], separator: str) -> bool:
    """Tags come again in other company and in other places. The parts of "Austin, TX" do not."""
    several = [tags for tags in lists if len(tags) > 1]
    if len(several) < max(FEWEST_LISTS, len(lists) / 5):
        return False
    uses = Counter(tag for tags in lists for tag in {*tags})
    again = sum(count for count in uses.values() if count > 1) / uses.total()
    firsts, later = {tags[0] for tags in lists if tags}, [t for tags in several for t in tags[1:]]
    moving = sum(tag in firsts for tag in later) / len(later)
    words = sum(len(tag.split()) for tag in uses.elements()) / uses.total()
    lengths = Counter(map(len, lists))
    is_varied = max(lengths.values()) < 0.9 * len(lists)
    has_letters = 2 * sum(any(map(str.isalpha, tag)) for tag in uses) > len(uses)
    if words > LONGEST_TAG:
        are_sentences = 4 * sum(cell.endswith((".", "!", "?")) for cell in cells) > len(cells)
        return again > 0.9 and moving > 0.5 and not (are_sentences and "," in separator)
    if separator == "|" or 2 * sum(map(is_bracketed, cells)) > len(cells):
        # These have few other uses, so keywords that are mostly rare will do.
        return again > 0.2 and (is_varied or (moving > 0.2 and has_letters))
    if separator in "/+" and not (is_varied and has_letters):  # a route, or 120/80
        return False
    return again > 0.5 and moving > 0.25 and (has_letters or is_varied)


def _unescaped(item: str) -> str:
    """JSON may spell a letter by its number, and an emoji by two."""
    text = ESCAPE.sub(lambda found: chr(int(found[1], 16)), item)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
