"""Settling the doubt in 1,234 or 01/02/2024.

In training, the column's own texts decide, then the file's other columns, and then a guess. In new
rows the rule from training holds until the cells outvote it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeAlias

from fewfit.datasets.columns.choices import Choice, Reading
from fewfit.datasets.columns.codes import are_lists
from fewfit.datasets.columns.date_guesses import guess_year_first
from fewfit.datasets.columns.dates import DAY_FIRST, MONTH_FIRST, Dates, read_dates
from fewfit.datasets.columns.numerals import Numerals, read_numerals
from fewfit.datasets.sheets.cells import Cells, fills
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.datasets.sheets.sheet import Sheet

Question: TypeAlias = Literal["decimal", "order"]
Found: TypeAlias = Numerals | Dates

OPPOSITES = {".": ",", ",": ".", DAY_FIRST: MONTH_FIRST, MONTH_FIRST: DAY_FIRST}
WORDS = {".": "with a decimal point", ",": "with a decimal comma"}
GLANCE = 1_000  # rows


class Notation:
    """How a file writes numbers and dates. It is looked into only when a column is in doubt.

    For new rows, `rules` has the reading of each column that the model uses. No other is heard.
    """

    def __init__(self, sheet: Sheet, rules: dict[str, Reading] | None = None) -> None:
        self.sheet, self._rules = sheet, rules
        self._heard: dict[Question, list[tuple[Reading, set[str], set[str]]]] = {}
        self._glance: Notation | None = None

    def shown(self, question: Question) -> set[str]:
        return {answer for _, proved, _ in self._columns(question) for answer in proved}

    def have_left(self, question: Question, stored: str) -> bool:
        """Whether a column that followed this rule in training, or none, now outvotes it."""
        return any(
            rule.get(question) in (None, stored) and stored in outvoted
            for rule, _, outvoted in self._columns(question)
        )

    def at_a_glance(self) -> "Notation":
        """Those of the first rows, for a question too common to read the whole file again for."""
        if self._glance is None:
            columns = {name: column[:GLANCE] for name, column in self.sheet.columns.items()}
            top = replace(self.sheet, columns=columns, row_numbers=self.sheet.row_numbers[:GLANCE])
            self._glance = Notation(top, self._rules)
        return self._glance

    def _columns(self, question: Question) -> list[tuple[Reading, set[str], set[str]]]:
        """Each column's rule, the answers that its cells prove, and those that they outvote."""
        if question not in self._heard:
            self._heard[question] = []
            names = self.sheet.columns if self._rules is None else self._rules
            for cells in self.sheet.each(
                name for name in names if not self.sheet.declared.get(name)
            ):
                if found := _witness(question, cells):
                    rule = (self._rules or {}).get(cells.name, {})
                    outvoted = {each for each in found.proofs if _outvote(cells, found, each)}
                    self._heard[question].append((rule, proved_by(found), outvoted))
        return self._heard[question]


def settle(
    question: Question,
    cells: Cells,
    found: Found,
    notation: Notation,
    rule: Reading | None,
    guess: Callable[[], Choice],
) -> Choice:
    """`rule` is the column's reading from training, if these are new rows."""
    if rule and rule.get(question) and cells.declared != "numeric":
        return _after_training(question, cells, found, notation, rule[question])
    answers = proved_by(found)
    if not found.doubtful.any():
        return Choice(answers.pop() if len(answers) == 1 else None)
    answers = answers or notation.shown(question)
    if len(answers) != 1:
        return guess()
    answer = answers.pop()
    if not rule:
        return Choice(answer)
    return Choice(
        answer,
        f"Column {quoted(cells.name)}: {cells.example(found.doubtful)} is in a form that the "
        f"model has not seen, and was read {_in_words(answer)}, to agree with other cells.",
    )


def proved_by(found: Found) -> set[str]:
    return {answer for answer, texts in found.proofs.items() if texts.any()}


def _after_training(
    question: Question, cells: Cells, found: Found, notation: Notation, stored: str
) -> Choice:
    other, name = OPPOSITES[stored], quoted(cells.name)
    odd, old, new = found.proofs[other], _in_words(stored), _in_words(other)
    changed = f"Column {name} was read {new}, and not {old} as in training, because"
    if _outvote(cells, found, stored):
        return Choice(other, f"{changed} of cells such as {cells.example(odd)}.")
    is_open = found.doubtful.any() and not found.proofs[stored].any()
    if is_open and notation.have_left(question, stored):
        example = cells.example(found.doubtful)
        return Choice(other, f"{changed} another column now is. Check {example}.")
    if not odd.any():
        return Choice(stored)
    return Choice(
        stored,
        f"Column {name} was read {old}, as in training, except for "
        f"{counted(cells.rows_with(odd), 'cell')} that can only be read {new}, such as "
        f"{cells.example(odd)}. Check that the column is written in one way.",
    )


def _outvote(cells: Cells, found: Found, answer: str) -> bool:
    """Whether the cells that rule an answer out are too many to be slips."""
    against = cells.rows_with(found.proofs[OPPOSITES[answer]])
    if against <= cells.rows_with(found.proofs[answer]):
        return False
    is_half = 2 * against >= cells.rows_with(found.read)
    return is_half or (against > 1 and 4 * against >= cells.rows_with(found.doubtful))


def _witness(question: Question, cells: Cells) -> Found | None:
    """The column's numbers or dates, if it holds them and they bear on the question."""
    if question == "decimal":
        numerals = read_numerals(cells)
        return numerals if fills(cells, numerals.read) and not are_lists(cells) else None
    dates = read_dates(cells)
    return dates if fills(cells, dates.read) and not guess_year_first(cells, dates).value else None


def _in_words(answer: str) -> str:
    return WORDS.get(answer, answer)
