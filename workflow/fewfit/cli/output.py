"""What `fit` and `predict` need of the file system and the terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path

from fewfit.errors import InputError


def check_output(out: Path, inputs: Iterable[str | Path]) -> None:
    if not out.exists():
        return
    if not out.is_file():
        raise InputError(f"{out} is not a plain file. Give --out the name of a file.")
    if any(Path(each).exists() and out.samefile(each) for each in inputs):
        raise InputError(f"{out} is an input of this command. Give --out another name.")


def tell(*sentences: str) -> None:
    """Standard output is kept for the predictions."""
    for sentence in filter(None, sentences):
        print(sentence, file=sys.stderr)
