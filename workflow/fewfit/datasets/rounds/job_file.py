"""job.yaml: what a labelling job remembers of its table, its classes and its goal."""

import os
from pathlib import Path
from typing import Any

import yaml

from fewfit.datasets.rounds.class_list import class_list
from fewfit.datasets.rounds.names import JOB
from fewfit.errors import InputError
from fewfit.files import write_text
from fewfit.ownership import claim
from fewfit.remedies import option

FORMAT = 1
ELSEWHERE = f"Name another folder with {option('labels')}."
_SIGN = "fewfit_job"  # the key of the format
_HEADER = "# A labelling job of fewfit. The path of its table starts from this folder.\n"
_SHARES = "target_score", "overlap", "recall", "accuracy", "automate"
_NUMBERS = {"seed": int} | dict.fromkeys(_SHARES, float)


def remembered(folder: str | Path | None) -> dict[str, Any]:
    """Its keys, with the path of its `table` unless that is a DataFrame. A new job has none."""
    if folder is None or not (file := Path(folder, JOB)).is_file():
        return {}
    try:
        # All is text, so that a class such as no or 03 stays what was typed.
        keys = yaml.load(file.read_bytes(), yaml.BaseLoader)
        keys = {key: _NUMBERS.get(key, lambda v: v)(value) for key, value in keys.items() if value}
        if int(keys.pop(_SIGN)) > FORMAT:
            raise InputError("it is from a newer release. Upgrade fewfit.")
        if "table" in keys:
            keys["table"] = os.path.normpath(Path(folder).resolve() / keys["table"])
        if "classes" in keys:
            keys["classes"] = class_list(keys["classes"], Path(folder))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        line = getattr(error, "problem_mark", None)
        place = f", from line {line.line + 1}" if line else ""
        raise InputError(f"{file}: not the settings of a job{place}. Mend it.") from None
    return keys


def remember(folder: Path, keys: dict[str, Any]) -> None:
    """A file that says the same stays as it is, with its comments."""
    keys = {key: value for key, value in keys.items() if value not in (None, [], {})}
    claim(folder / JOB, [], lambda path: _SIGN.encode() in path.read_bytes(), ELSEWHERE)
    if "table" in keys:
        keys["table"] = str(Path(keys["table"]).resolve())
    before = remembered(folder)
    if before == keys and [*before.get("classes", ())] == [*keys.get("classes", ())]:
        return
    if "table" in keys:
        keys["table"] = os.path.relpath(keys["table"], folder.resolve())
    if "classes" in keys and not any(keys["classes"].values()):
        keys["classes"] = [*keys["classes"]]
    text = yaml.safe_dump({_SIGN: FORMAT} | keys, sort_keys=False, allow_unicode=True)
    write_text(folder / JOB, _HEADER + text)
