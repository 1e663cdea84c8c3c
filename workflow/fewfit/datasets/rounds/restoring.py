"""Labels that a spreadsheet has rewritten: the class that was meant, or a stop."""

import re
from collections import defaultdict
from functools import cache

from fewfit.datasets.rounds.read import SAVE_AGAIN, Line, RoundFile
from fewfit.datasets.rounds.rewriting import is_made_date, lost_letters, rewritten
from fewfit.datasets.sheets.quoting import joined, listed, quoted, rows_named
from fewfit.errors import InputError
from fewfit.remedies import option

_LOST = re.compile(r"[?\ufffd ]+")
_MERGED = re.compile(r"\d+[.,]1")  # 1.1 and 1.10 are one number


class Restorer:
    def __init__(self, sure: set[str], stored: set[str], incoming: set[str], is_open: bool) -> None:
        """`sure` are the classes of the list and of the table. `is_open`: there may be others."""
        self._sure, self._stored, self._is_open = sure, stored, is_open
        known = sorted(sure | stored | incoming)
        self._sources = cache(lambda text: [name for name in known if rewritten(name, text)])

    def labels(self, file: RoundFile, lines: list[Line]) -> list[str]:
        """Of these lines of the file."""
        typed = [line.label for line in file.lines if line.label]
        has_letters = file.is_workbook or not "".join(typed).replace("\ufffd", "").isascii()
        is_lost = 2 * sum(len(text) > 1 and bool(_LOST.fullmatch(text)) for text in typed) >= len(
            typed
        )
        known = {name.lower() for name in self._sure | self._stored}
        unknown = [
            line for line in lines if line.label.lower() not in known and not file.is_unicode
        ]
        if garbled := [line.row for line in unknown if not _is_western(line.label)]:
            raise InputError(
                f"it was saved in a local encoding, and the labels of {rows_named(garbled)} cannot "
                f"be read from that. {SAVE_AGAIN}"
            )
        are_codes = len({*typed}) <= max(4, 0.7 * len(typed))  # a measurement is refused as such
        doubts, meant = defaultdict(list), []
        for line in lines:
            if _LOST.fullmatch(line.label):
                is_sure = has_letters or not (is_lost or self._sources(line.label))
                found = [line.label] if is_sure else []
            else:
                found = self._meant(line, has_letters, are_codes)
            meant += found[:1]
            if len(found) != 1:
                doubts[line.label].append(line.row)
        if doubts:
            raise InputError(self._refusal(doubts))
        return meant

    def _meant(self, line: Line, has_letters: bool, are_codes: bool) -> list[str]:
        """The classes that it may be. None, if it was made of some text that is not known."""
        text = line.label
        sources = [
            name
            for name in self._sources(text)
            if not (has_letters if lost_letters(text.lower(), name.lower()) else line.is_as_typed)
        ]
        sure = [name for name in sources if name in self._sure]
        if text in self._sure:
            return [text, *sure]
        if sure or not self._is_open:
            return sure or [text]
        if text in self._stored:
            return [text]
        is_merged = are_codes and _MERGED.fullmatch(text) and "%" not in "".join(sources)
        if is_merged and not line.is_as_typed:
            return []
        # Of 1.5 and 1,5, either could be made of the other.
        sources = [name for name in sources if name in self._stored or not rewritten(text, name)]
        spellings = [*{name.lower(): name for name in sources}.values()]
        return spellings or [text] * (line.is_as_typed or not is_made_date(text))

    def _refusal(self, doubts: dict[str, list[int]]) -> str:
        said = []
        for text, rows in doubts.items():
            sources = [text] * (text in self._sure) + self._sources(text)
            may_be = f", which may be {listed(sources).replace(' and ', ' or ')}" * bool(sources)
            said.append(f"{quoted(text)} in {rows_named(rows, 100)}{may_be}")
        if all(map(_LOST.fullmatch, doubts)):
            return (
                f"it was saved in an encoding that lacks its labels' letters: {joined(said)}. "
                "Type them again, and save it as .xlsx or as CSV UTF-8."
            )
        return (
            f"a spreadsheet seems to have made numbers or dates of its labels: {'; '.join(said)}. "
            "Format that column as text, type them again, and save it as .xlsx. In a CSV file, "
            f"start each with an apostrophe. Or list the classes, with {option('classes')}."
        )


def _is_western(text: str) -> bool:
    """Read as Windows-1252, other encodings give signs, odd capitals, or accents alone."""
    foreign = [letter for letter in text if not letter.isascii()]
    is_plain = all(letter.isalpha() or letter in "’€" for letter in foreign)
    is_plain &= not re.search(r"[a-z][À-ÞŒŠŽŸ]|[ªºµƒ]", text)
    return is_plain and len(foreign) <= sum(map(str.isalpha, text)) / 2
