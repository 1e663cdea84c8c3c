"""Each decision on how to read a column, kept in its reading so that new rows are read alike."""

from typing import Any, NamedTuple, TypeAlias

Reading: TypeAlias = dict[str, Any]


class Choice(NamedTuple):
    value: Any  # None if no cell raised the question
    note: str = ""  # for a guess: the cell in doubt, and what it was taken for


def recorded(choices: dict[str, Choice], notes: list[str]) -> Reading:
    """The choices as keys of a reading, with their notes under "guesses". The user is told too."""
    guesses = {key: choice.note for key, choice in choices.items() if choice.note}
    notes += guesses.values()
    return {key: choice.value for key, choice in choices.items()} | {"guesses": guesses}
