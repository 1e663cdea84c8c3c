"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from fewfit.datasets.formats.header import HEAD, NUMBER, filled_rows, find_header
from fewfit.datasets.formats.layout import lay_out
from fewfit.datasets.formats.text import TextFile
from fewfit.datasets.sheets import limits
from fewfit.datasets.sheets.sheet import Row, Sheet
from fewfit.errors import InputError

SEPARATORS = ("\t", ";", ",", "|")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
END = "\uffff"  # follows the last line: if it is not a row of its own, a quote was left open
# A cell of a TSV file that starts with a quote, but is not wrapped in a pair of them.
OWN_QUOTE = re.compile(r'(?<![^\t]) *+"(?!(?:[^"\t]++|"")*+" *+(?![^\t\r\n]))[^\t\r\n]*+')
SAMPLE = 1_000_000  # characters from which the separator is told


def read_delimited(text: TextFile, wanted: Sequence[str], notes: list[str]) -> Sheet:
    csv.field_size_limit(limits.MAX_LINE)
    lines: Iterator[str] = iter(text)
    head = _first_lines(lines)
    if head and (hint := EXCEL_HINT.fullmatch(head[0])):
        separator, head[0] = hint[1], ""
    else:
        separator = _separator(head, wanted)
    lines = chain(head, lines)
    if separator == "\t" and _has_a_row_to_a_line(text):
        lines = map(_with_own_quotes_kept, lines)
    is_spaced = separator == " " or any(f"{separator} " in line for line in head[:1])
    rows = split_rows(lines, separator, notes, is_spaced)
    quoted_starts = 2 * sum(line.startswith('"') for line in head) > len(head) + 1
    return lay_out(rows, wanted, notes, text.n_lines, separator, quoted_starts)


def split_rows(
    lines: Iterable[str], separator: str, notes: list[str], is_spaced: bool = True
) -> Iterator[Row]:
    """Each row with the line on which it starts. `is_spaced`: a space follows the separators."""
    reader = _reader(chain(lines, [END]), separator)
    number, width, warned = 1, 0, False
    try:
        for cells in reader:
            if reader.line_num == number:
                if cells == [END]:
                    return
                if len(cells) > 1:
                    width = len(cells)
            elif cells[-1].endswith(END):
                break
            elif _holds_whole_rows(cells, separator, width, is_spaced):
                if len(cells) != width:
                    break
                if not warned:  # it may be an address of several lines
                    warned = True
                    notes.append(
                        f"A quoted value runs from row {number} to row {reader.line_num}, and "
                        'looks like whole rows. Check those rows for a stray quote (").'
                    )
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"a value that starts in row {number} has more than {limits.MAX_LINE:,} characters, "
            'which is the limit. Shorten it, or look there for a quote (") that is not closed.'
        ) from None
    raise InputError(f'row {number} opens a quote (") that is not closed.')


def _has_a_row_to_a_line(text: TextFile) -> bool:
    """Many programs write TSV with no quoting. Its lines then have the same number of tabs."""
    counts = (line.count("\t") for line in text if line.strip("\r\n"))
    first = next(counts, 0)
    return first > 0 and all(count == first for count in counts)


def _with_own_quotes_kept(line: str) -> str:
    if '"' not in line:
        return line
    return OWN_QUOTE.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _holds_whole_rows(cells: list[str], separator: str, width: int, is_spaced: bool) -> bool:
    """Whether a value of several lines may really be rows, caught between two stray quotes."""
    if not is_spaced:  # a comma before a space is then prose
        cells = [cell.replace(f"{separator} ", " ") for cell in cells]
    lines = [line for line in separator.join(cells).split("\n") if line.strip(" ")]
    whole = [line for line in lines if line.count(separator) >= width - 1]
    if width > 2 or (width == 2 and separator == "\t"):
        return len(whole) == len(lines) > 1 or len(whole) > max(3, 0.8 * len(lines))
    # Any line of prose may have a comma, but many lines seldom have exactly one each.
    return width == 2 and sum(line.count(separator) == 1 for line in lines) > max(
        4, 0.8 * len(lines)
    )


def _first_lines(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, 2 * HEAD):
        head.append(line)
        size += len(line)
        if size > SAMPLE and len(head) > 5:
            break
    return head


def _is_punctuation(separator: str, head: list[str]) -> bool:
    """Whether each line is a text, in which it comes before a space, now more and now less."""
    lines = [line for line in head if line.strip()]
    counts = Counter(line.count(separator) for line in lines)
    if separator not in ",;" or max(counts.values()) >= 0.9 * len(lines):
        return False
    text = "".join(lines)
    is_spaced = text.count(f"{separator} ") >= 0.9 * text.count(separator)
    parts_cells = re.search(
        rf'{separator} ?"\w.*"({separator}|$)|"{separator}\S', text, re.MULTILINE
    )
    has_names = lines[0].count(" ") < 2 * lines[0].count(separator)
    return is_spaced and not parts_cells and not has_names


def _are_sentences(head: list[str]) -> bool:
    """Whether lines of equally many words have few numbers, and no header of as many new words."""
    first, *others = (line.split() for line in head if line.strip())
    if not others or 2 * sum(any(map(NUMBER.fullmatch, words)) for words in others) > len(others):
        return False
    return len(first) != len(others[-1]) or not {*first}.isdisjoint(chain(*others))


def _separator(head: list[str], wanted: Sequence[str]) -> str:
    """The one that reveals the wanted names, and then gives the most rows one width."""

    def merit(separator: str) -> tuple[int, float, int]:
        try:
            rows = list(islice(filled_rows(enumerate(_reader(head, separator))), HEAD))
        except csv.Error:
            rows = []
        if not rows:
            return 0, 0.0, 0
        width, count = Counter(len(cells) for _, cells in rows).most_common(1)[0]
        limits.check_shape(0, max(len(cells) for _, cells in rows) * (separator != " "))
        return find_header(rows, wanted)[1], count / len(rows) if width > 1 else 0.0, width

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(SEPARATORS, key=merits.__getitem__)
    if not merits[best][0] and _is_punctuation(best, head):
        return "\t"  # so each line is one cell
    if merits[best][:2] == (0, 0.0):  # spaces are a last resort, since values hold them too
        named, share, _ = merit(" ")
        if share > (0.5 if named else 0.9) and (named or not _are_sentences(head)):
            return " "
    return best
