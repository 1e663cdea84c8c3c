"""What a sentence model is, and how it is meant to be run. The Snakefile asks, so no numpy."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from fewfit.errors import InputError
from fewfit.files import cache_folder, sha256, write_text
from fewfit.text.place import NAME, SUGGESTED, NoSuchModel, Place

NETWORKS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max", "lasttoken": "last"}
LONGEST = 512  # tokens, for a model that states no length
_MODULES = ("Transformer", "Pooling", "Normalize")


@dataclass(frozen=True)
class SentenceModel(Place):
    parts: tuple[str, ...]  # the network, the tokenizer, and a large network's separate weights
    checksum: str  # of those files
    pooling: str
    length: int  # in tokens: a longer text is cut
    lower_case: bool

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "SentenceModel":
        return replace(cls(**stored), parts=tuple(stored["parts"]))

    @property
    def identity(self) -> str:
        """All that decides its vectors, and not where it lies."""
        return _digest(f"{self.checksum} {self.pooling} {self.length} {self.lower_case}")

    def files(self) -> list[Path]:
        """Its `parts`, once they have proved to be the recorded ones."""
        files = list(filter(None, map(self.file, self.parts)))
        if _checksum(files) != self.checksum:
            raise InputError(
                f"{self.name} is not the sentence model that was used before: its checksum "
                "differs. Name the earlier one with --text-model, or fit again with this one."
            )
        return files

    def moved_to(self, given: str) -> "SentenceModel":
        found = find_model(given)
        return replace(self, name=found.name, revision=found.revision, parts=found.parts)

    def save(self, path: str | Path) -> None:
        write_text(path, json.dumps(asdict(self)))


def recorded_model(path: str | Path) -> SentenceModel | None:
    try:
        return SentenceModel.from_dict(json.loads(Path(path).read_bytes()))
    except (FileNotFoundError, ValueError):
        return None


@cache
def find_model(given: str) -> SentenceModel:
    """The model of this name, `name@revision` or folder. It is downloaded if it has not been."""
    place = Place.named(given)
    if not place.revision:
        return _examined(place)
    # Only the network can say which files a model lacks, so what it said is kept.
    record = cache_folder("text-models") / f"{_digest(str(place))[:16]}.json"
    if not (model := recorded_model(record)):
        (model := _examined(place)).save(record)
    return model


def _examined(place: Place) -> SentenceModel:
    network = next(filter(place.file, NETWORKS), None)
    if network is None or not place.file(TOKENIZER):
        raise InputError(
            f"{place.name} has no {TOKENIZER if network else NETWORKS[0]}, which fewfit needs to "
            f"run it. Name a copy in the ONNX format, such as {SUGGESTED}."
        )
    names = network, TOKENIZER, f"{network}_data"
    files = {name: file for name in names if (file := place.file(name))}
    checksum = _checksum([*files.values()])
    return SentenceModel(place.name, place.revision, tuple(files), checksum, *_how_to_run(place))


def _how_to_run(place: Place) -> tuple[str, int, bool]:
    """The pooling, the length and the case, from the files that sentence-transformers writes."""
    config, own = place.settings("config.json"), place
    source = str(config.get("_name_or_path"))
    if not place.settings("modules.json") and place.revision and NAME.fullmatch(source):
        with suppress(NoSuchModel):
            place = Place.named(source)  # a conversion to ONNX leaves them with the original
    modules = {
        each["type"].rpartition(".")[2]: each["path"] for each in place.settings("modules.json")
    }
    if others := [name for name in modules if name not in _MODULES]:
        raise InputError(f"{own.name} ends in a {others[0]} layer, which fewfit cannot run.")
    pooling = place.settings(f"{modules.get('Pooling', '1_Pooling')}/config.json")
    limits = place.settings("sentence_bert_config.json")
    stated = own.settings("tokenizer_config.json").get("model_max_length", LONGEST)
    length = limits.get("max_seq_length") or min(
        stated, config.get("max_position_embeddings", LONGEST)
    )
    return _pooling(own.name, pooling), int(length), bool(limits.get("do_lower_case"))


def _pooling(name: str, settings: dict[str, Any]) -> str:
    """The mean where a model states none, as in sentence-transformers."""
    prefix = "pooling_mode_"
    modes = [key.removeprefix(prefix) for key, on in settings.items() if on and prefix in key]
    modes = [POOLINGS.get(mode, mode) for mode in modes or [settings.get("pooling_mode", "mean")]]
    if len(modes) > 1 or modes[0] not in POOLINGS.values():
        raise InputError(f"{name} pools by {' and '.join(modes)}, which fewfit cannot do.")
    return modes[0]


def _checksum(files: list[Path]) -> str:
    return _digest(" ".join(map(sha256, files)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
