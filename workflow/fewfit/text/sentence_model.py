"""What a sentence model is, and how it is meant to be run. The Snakefile asks, so no numpy."""

import hashlib
import json
import posixpath
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from fewfit.errors import InputError
from fewfit.files import cache_folder, sha256, write_text
from fewfit.remedies import option
from fewfit.text.graph import SENTENCE, Graph, read_graph
from fewfit.text.place import NAME, SUGGESTED, NoSuchModel, Place

NETWORKS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max", "lasttoken": "last"}
POOLED = "none"  # the pooling for a network that gives a text's vector itself
LONGEST = 512  # tokens, for a model that states no length
_EXAMINED = 2  # raise it when `_examined` would find otherwise, so that kept findings lapse
_MODULES = ("Transformer", "Pooling", "Normalize")
# The network of SUGGESTED, which is known to pool by the mean in a folder that does not say so.
_SUGGESTED_NETWORK = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"


@dataclass(frozen=True)
class SentenceModel(Place):
    parts: tuple[
        str, ...
    ]  # the network, the tokenizer, and any files of weights that the network names
    checksum: str  # of those files
    pooling: str
    length: int  # in tokens: a longer text is cut
    lower_case: bool
    output: int = 0  # which of the network's outputs is read

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "SentenceModel":
        return replace(cls(**stored), parts=tuple(stored["parts"]))

    @property
    def identity(self) -> str:
        """All that decides its vectors, and not where it lies."""
        how = f"{self.pooling} {self.length} {self.lower_case} {self.output or ''}"
        return _digest(f"{self.checksum} {how}".strip())

    def files(self) -> list[Path]:
        """Its `parts`, once they have proved to be the recorded ones."""
        files = list(filter(None, map(self.file, self.parts)))
        if _checksum(files) != self.checksum:
            raise InputError(
                f"{self.name} is not the sentence model that was used before: its checksum "
                f"differs. Name the earlier one with {option('text_model')}, or "
                "fit again with this one."
            )
        return files

    def moved_to(self, given: str) -> "SentenceModel":
        """It is run as was recorded, so the new place need hold only its parts."""
        place = Place.named(given)
        parts = _parts(place)[0][: len(self.parts)]  # a record may lack the files of weights
        return replace(self, name=place.name, revision=place.revision, parts=parts)

    def save(self, path: str | Path) -> None:
        write_text(path, json.dumps(asdict(self)))


def recorded_model(path: str | Path) -> SentenceModel | None:
    try:
        return SentenceModel.from_dict(json.loads(Path(path).read_bytes()))
    except (FileNotFoundError, ValueError):
        return None


def find_model(given: str) -> SentenceModel:
    """The model of this name, `name@revision` or folder. It is downloaded if it has not been."""
    files = filter(Path.is_file, Path(given).rglob("*") if Path(given).is_absolute() else ())
    return _found(given, frozenset((file, file.stat().st_ctime_ns) for file in files))


@lru_cache(maxsize=8)
def _found(given: str, state_of_its_folder: object) -> SentenceModel:
    place = Place.named(given)
    if not place.revision:
        return _examined(place)
    # Only the network can say which files a model lacks, so what it said is kept.
    record = cache_folder("text-models") / f"{_digest(f'{place} {_EXAMINED}')[:16]}.json"
    if not (model := recorded_model(record)):
        (model := _examined(place)).save(record)
    return model


def _examined(place: Place) -> SentenceModel:
    parts, graph = _parts(place)
    files = list(filter(None, map(place.file, parts)))
    config, origin = place.settings("config.json"), _origin(place)
    modules = {
        each["type"].rpartition(".")[2]: each["path"] for each in origin.settings("modules.json")
    }
    pooling_file = f"{modules.get('Pooling', '1_Pooling')}/config.json"
    output = graph.vectors_at(config.get("hidden_size") or config.get("dim"))
    if output is None:
        names = ", ".join(each.name for each in graph.outputs) or "nothing"
        raise InputError(
            f"{place.name} cannot be run as a sentence model: {parts[0]} gives {names}, and fewfit "
            f"needs {SENTENCE} or last_hidden_state. Export it for feature extraction."
        )
    if graph.outputs[output].name == SENTENCE:
        pooling = POOLED
    elif others := [name for name in modules if name not in _MODULES]:
        raise InputError(f"{place.name} ends in a {others[0]} layer, which fewfit cannot run.")
    else:
        stated = place.settings(pooling_file) or origin.settings(pooling_file)
        pooling = _pooling(place.name, stated) or _known_pooling(place, pooling_file, files[0])
    limits = origin.settings("sentence_bert_config.json")
    length = limits.get("max_seq_length") or min(
        place.settings("tokenizer_config.json").get("model_max_length", LONGEST),
        config.get("max_position_embeddings", LONGEST),
    )
    how = pooling, int(length), bool(limits.get("do_lower_case")), output
    return SentenceModel(place.name, place.revision, parts, _checksum(files), *how)


def _parts(place: Place) -> tuple[tuple[str, ...], Graph]:
    """The names of the files that decide its vectors, each of which is fetched."""
    network = next(filter(place.file, NETWORKS), None)
    if network is None or not (file := place.file(network)) or not place.file(TOKENIZER):
        raise InputError(
            f"{place.name} has no {TOKENIZER if network else NETWORKS[0]}, which fewfit needs to "
            f"run it. Name a copy in the ONNX format, such as {SUGGESTED}."
        )
    try:
        graph = read_graph(file)
    except ValueError as error:
        raise InputError(f"{network} of {place.name} cannot be run: {error}.") from None
    weights = []
    for name in map(posixpath.normpath, graph.weights):
        weights.append(posixpath.join(posixpath.dirname(network), name))
        if name.startswith(("/", "../")) or not place.file(weights[-1]):
            raise InputError(
                f"{network} of {place.name} keeps weights in {name}, which is not in its folder."
            )
    return (network, TOKENIZER, *weights), graph


def _origin(place: Place) -> Place:
    """Where the files that sentence-transformers writes are. A conversion leaves them behind."""
    source = str(place.settings("config.json").get("_name_or_path") or "")
    if not place.settings("modules.json") and place.revision and NAME.fullmatch(source):
        with suppress(NoSuchModel):
            return Place.named(source)
    return place


def _pooling(name: str, settings: dict[str, Any]) -> str | None:
    prefix, named = "pooling_mode_", settings.get("pooling_mode") or []
    modes = [key.removeprefix(prefix) for key, on in settings.items() if on and prefix in key]
    modes = modes or ([named] if isinstance(named, str) else named)
    modes = [POOLINGS.get(mode, mode) for mode in modes]
    if len(modes) > 1 or not {*modes} <= {*POOLINGS.values()}:
        raise InputError(f"{name} pools by {' and '.join(modes)}, which fewfit cannot do.")
    return modes[0] if modes else None


def _known_pooling(place: Place, pooling_file: str, network: Path) -> str:
    """A wrong pooling gives worse vectors and no error, so it is never guessed."""
    if sha256(network) == _SUGGESTED_NETWORK:
        return "mean"
    where = "Copy the model to a folder, and add" if place.revision else "Add"
    raise InputError(
        f"{place.name} does not say how its tokens are pooled into one vector. {where} "
        f'{pooling_file}: the original model\'s, or one that holds {{"pooling_mode": "mean"}} or '
        '"cls", as the model\'s card says.'
    )


def _checksum(files: list[Path]) -> str:
    return _digest(" ".join(map(sha256, files)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
