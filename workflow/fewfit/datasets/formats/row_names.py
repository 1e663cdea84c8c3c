"""Tables as R writes them: each row starts with a name of its own, and the header does not."""

import re
from itertools import pairwise

from fewfit.datasets.columns.identifiers import is_named_as_id
from fewfit.datasets.sheets.sheet import Row

ROW_NAMES = "rownames"  # a column of this name is typed as an id
SPLIT_NUMBER = re.compile(r"\W*\d+,(\d+|\d{3}\.\d+)\W*")
FEWEST_COUNTED = 10  # fewer rows may count from 1 by chance


def have_row_names(header: list[str], rows: list[Row], separator: str, quoted_starts: bool) -> bool:
    """`quoted_starts` says that the file's lines start with a quote, as a name does."""
    table = [cells for _, cells in rows]
    firsts = [cells[0] for cells in table if len(cells) == len(header) + 1]
    if len(set(firsts)) < max(len(table), 1 if quoted_starts else 3):
        return False
    if 2 * sum(bool(cells[-1].strip()) for cells in table) <= len(table):
        return False  # the rows only end with a separator
    if separator != "," or quoted_starts or not _may_split_a_number(table):
        return True
    counts_rows = firsts == [str(row + 1) for row in range(max(len(table), FEWEST_COUNTED))]
    return counts_rows and not is_named_as_id(header[0])


def _may_split_a_number(table: list[list[str]]) -> bool:
    """Whether the value too many could come from the comma of 1,5 or 1,500 in every row."""
    return all(
        any(SPLIT_NUMBER.fullmatch(",".join(pair)) for pair in pairwise(cells)) for cells in table
    )
