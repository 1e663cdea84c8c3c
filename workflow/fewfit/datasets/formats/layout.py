"""From the rows of a text file or a worksheet to its table, without what stands around it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import pyarrow.compute as pc

from fewfit.datasets.formats.footer import without_footer
from fewfit.datasets.formats.header import HEAD, filled_rows, find_header
from fewfit.datasets.formats.nameless import is_data
from fewfit.datasets.formats.row_names import ROW_NAMES, have_row_names
from fewfit.datasets.formats.stacked import unstacked
from fewfit.datasets.formats.subheaders import count_subheaders
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.quoting import counted, listed, quoted
from fewfit.datasets.sheets.sheet import Row, Sheet, column_names, gather
from fewfit.errors import InputError


def lay_out(
    rows: Iterable[Row],
    wanted: Sequence[str],
    notes: list[str],
    lines: int,
    separator: str = "",
    quoted_starts: bool = False,
) -> Sheet:
    """The table whose header has the wanted names. The file has at most `lines` rows."""
    rows = filled_rows(rows)
    head = list(islice(rows, HEAD))
    if not head:
        raise InputError("it is empty.")
    place, named = find_header(head, wanted)
    number, header = head[place]
    limits.check_shape(lines - number, len(header))
    below, first_row = head[place + 1 :], []
    is_nameless = wanted and not named and is_data(header, below)
    if place:
        start = "The table starts in" if is_nameless else "The header is"
        notes.append(f"{start} row {number}. What is above it was left out.")
    if is_nameless:
        below, first_row = head[place:], header
        header = [f"column {column}" for column in range(1, len(header) + 1)]
        notes.append(
            f"Row {number} looks like data, and not like a header, so the columns are called "
            f"{listed(header, 3)}. To name them, add a row of short names above it."
        )
    elif have_row_names(header, below, separator, quoted_starts):
        header = [ROW_NAMES, *header]
        notes.append(
            "The header has one name too few, so the first column was taken to name the rows, "
            f"and is called {quoted(ROW_NAMES)}."
        )
    count = 0 if first_row else count_subheaders(header, below, notes)
    names = column_names(header, notes)
    body = unstacked(header, below[:count], below[count:], chain(below[count:], rows), notes)
    columns, row_numbers = gather(_at_width(body, header, notes), len(header))
    if not len(row_numbers):
        raise InputError("it has no rows below its header.")
    used = {
        name: column
        for name, written, column in zip(names, header, columns, strict=True)
        if written.strip() or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()
    }
    return without_footer(
        Sheet(
            used,
            row_numbers,
            notes=notes,
            separator=separator,
            subheaders=[dict(zip(names, cells, strict=False)) for _, cells in below[:count]],
            first_row=dict(zip(names, column_names(first_row, []), strict=False)),
        )
    )


def _at_width(rows: Iterable[Row], header: list[str], notes: list[str]) -> Iterator[Row]:
    """The rows at the header's width. Nothing that could shift a value passes in silence."""
    width = len(header)
    named = max(place for place, name in enumerate(header, 1) if name.strip())
    short = []
    for row in rows:
        if len(row[1]) == width:
            yield row
            continue
        number, cells = row
        if "".join(cells[width:]).strip():
            raise InputError(
                f"row {number} has {len(cells)} values, but the header names {width}. "
                "Put quotes around a value that holds the separator, and name every column."
            )
        if len(cells) == 1 and cells[0].startswith(("#", "```")):
            continue
        if len(cells) < named:
            short.append(number)
        yield number, cells[:width] + [""] * (width - len(cells))
    if short:
        notes.append(
            f"{counted(len(short), 'row')} had fewer values than the header (first: row "
            f"{short[0]}). The last columns were taken as missing: check that no value is shifted."
        )
