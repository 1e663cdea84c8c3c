"""The two ways in which work stops on purpose, and the warning that lets it go on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from fewfit.remedies import Remark


class InputError(ValueError):
    """A fault that the user can mend. It is shown as its message, with no traceback.

    Where a configuration is at fault, `key` is the path to the value: ("protocol", "folds").
    """

    def __init__(self, *message: object, key: tuple[str, ...] = ()) -> None:
        super().__init__(*message)
        self.key = key


class Note(UserWarning):
    """What a command would print beside its result: a column left out, a cell taken as missing."""


class Refusal(Exception):
    """A classifier cannot learn from a draw. `status` is the short reason for the score row."""

    def __init__(self, status: str, message: str = "") -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message or self.status


def describe(error: InputError | OSError) -> str:
    """The line that the user is shown. For the system's errors, the file too where it is named."""
    if isinstance(error, InputError):
        return error.args[0] if error.args and isinstance(error.args[0], str) else str(error)
    return f"{error.filename}: {cause_of(error)}." if error.filename else f"{cause_of(error)}."


@contextmanager
def in_keywords() -> Iterator[None]:
    """An error then names keywords, though the commands can still show it with their flags."""
    try:
        yield
    except InputError as error:
        raise InputError(Remark(describe(error)), key=error.key) from None


def cause_of(error: object) -> str:
    """The system's own words, without its error number."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def did_you_mean(given: str, known: Iterable[str], cutoff: float = 0.5) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(given.lower(), by_lower_case, n=1, cutoff=cutoff)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
