"""The two ways in which work stops on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault that the user can mend. It is shown as its message, with no traceback."""


class Refusal(Exception):
    """A classifier cannot learn from a draw. `status` is the short reason for the score row."""

    def __init__(self, status: str, message: str = "") -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message or self.status


def describe(error: OSError) -> str:
    """The file and the cause, as far as the system names them."""
    cause = f"{error.strerror or error}."
    return f"{error.filename}: {cause}" if error.filename else cause


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(given.lower(), by_lower_case, n=1, cutoff=0.5)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
