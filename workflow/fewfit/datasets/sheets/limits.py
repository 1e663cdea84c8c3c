"""How large a table may be. Each reader checks these before it fills the memory."""

from fewfit.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 200_000_000
MAX_BYTES = 2_000_000_000  # once unpacked
MAX_LINE = 10_000_000  # bytes
MAX_WORKBOOK_CELLS = 30_000_000  # a sheet is held whole, at 32 bytes a cell
MAX_CLASSES = 1_000
MAX_VALUES = 50_000  # of one nominal column
MAX_TEXT = 50_000_000  # characters in a labelled table's different texts; each takes 20 bytes
FEWEST_SHARING = 5  # rows or subjects, for a value to be shown to others


def check(count: int, limit: int, what: str, advice: str = "Use a part of it.") -> None:
    if count > limit:
        raise InputError(f"it has more than {limit:,} {what}, which is the limit. {advice}")


def check_shape(rows: int, columns: int) -> None:
    check(rows, MAX_ROWS, "rows", "Use a sample of them.")
    check(columns, MAX_COLUMNS, "columns")
    check(rows * columns, MAX_CELLS, "cells", "Use a sample of its rows.")


def check_worksheet(rows: int, columns: int) -> None:
    advice = "Clear any stray cell far from the table, or save it as CSV."
    check(rows * columns, MAX_WORKBOOK_CELLS, "cells in one sheet", advice)


def check_bytes(count: int) -> None:
    check(count, MAX_BYTES, "bytes of content", "Use a sample of its rows.")
