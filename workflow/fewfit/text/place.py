"""Where a sentence model's files are: on Hugging Face, or in a folder."""

import json
import os
import re
import shlex
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fewfit.errors import InputError
from fewfit.locations import ROOT
from fewfit.remedies import option

SUGGESTED = "Xenova/all-MiniLM-L6-v2"
NAME = re.compile(r"(?P<name>\w[\w.-]*(/\w[\w.-]*)?)(@(?P<revision>[\w./-]+))?")
_EXTRA = ("onnx", "onnxruntime", "tokenizers", "huggingface_hub")


class NoSuchModel(InputError):
    pass


def anchored(given: str, start: Path) -> str:
    """A folder's absolute path, or else the name as it is. Nothing is downloaded."""
    folder = start / Path(given).expanduser()
    if given and folder.is_dir():
        return os.path.normpath(folder)
    if not NAME.fullmatch(given):
        raise InputError(
            f"there is no folder {given}, and a model on Hugging Face has a name like {SUGGESTED}."
        )
    return given


@dataclass(frozen=True)
class Place:
    name: str  # on Hugging Face, or the absolute path of a folder
    revision: str | None  # the commit on Hugging Face

    @classmethod
    def named(cls, given: str) -> "Place":
        """By a name, `name@revision` or a folder."""
        given = anchored(given, Path.cwd())
        if not (parts := NAME.fullmatch(given)):
            return cls(given, None)
        config = cls(parts["name"], parts["revision"] or "main").file("config.json")
        if config is None:
            raise NoSuchModel(
                f"Hugging Face gives no model {given}, and there is no such folder. Check the "
                f"name, which should be like {SUGGESTED}."
            )
        return cls(parts["name"], config.parent.name)  # its folder is named for the commit

    def file(self, name: str) -> Path | None:
        """None if the model has no such file."""
        _require_extra()
        if self.revision:
            return self._downloaded(name)
        if not Path(self.name).is_dir():
            raise InputError(
                f"the sentence model's folder {self.name} is not there. Put it back, or say "
                f"where it is now with {option('text_model')}."
            )
        return path if (path := Path(self.name, name)).is_file() else None

    def settings(self, name: str) -> Any:
        path = self.file(name)
        try:
            return json.loads(path.read_bytes()) if path else {}
        except ValueError as error:
            raise InputError(f"{path} is damaged: {error}.") from None

    def _downloaded(self, name: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download, logging
        from huggingface_hub.utils import httpx

        logging.set_verbosity_error()  # or it tells of each attempt
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except errors.HFValidationError:
            return None
        except OSError as error:
            if error.errno:  # such as a full disk
                raise
            # A mirror's refusal comes as the cause of a failure to find the file here.
            answer = getattr(error, "response", getattr(error.__cause__, "response", None))
            if answer is not None and answer.status_code == 404:
                return None
            if answer is not None and answer.status_code in (401, 403):
                # Without a token it answers alike for a model that does not exist.
                raise NoSuchModel(
                    f"Hugging Face refuses {name} of {self.name}. If that model is gated or "
                    "private, get access on its page, and set HF_TOKEN to a token of that account. "
                    f"Otherwise check the name, which should be like {SUGGESTED}."
                ) from None
        except httpx.TransportError:
            pass
        raise InputError(
            f"the sentence model {self.name} has not been downloaded, and Hugging Face cannot be "
            "reached. Connect once, or give a folder that holds the model to "
            f"{option('text_model')}."
        )


def _require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        source = ROOT if (ROOT / "pyproject.toml").exists() else "PATH/TO/fewfit"
        command = shlex.join(["pip", "install", f"{source}[text]"])
        raise InputError(f"a sentence model needs fewfit's text extra. Install it with: {command}")
