"""Fingerprints: digests of all that a result depends on, and of nothing else.

They are part of the paths under results/cache, so a result that exists is up to date, whatever the
files' times and whether or not Snakemake's own records have survived.
"""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from fewfit.datasets.rounds.names import files_of
from fewfit.files import sha256
from fewfit.fingerprints.classifier_modules import (
    TEXT_MODULES,
    modules_of,
    modules_of_every_classifier,
    stream_modules_of,
)
from fewfit.fingerprints.user_code import code_behind, version_of
from fewfit.locations import PACKAGE, RESOURCES
from fewfit.sources import file_of, module_digests
from fewfit.specs import ClassifierSpec, DatasetSpec, Protocol, to_json
from fewfit.text.sentence_model import SentenceModel

# A run keeps to the content that it first saw. So a study is planned only in a process of its own.
checksum = cache(sha256)


def digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Fingerprint:
    aspects: dict[str, str]  # a digest for each thing that can change, under the user's word for it
    files: dict[str, str]  # the checksums that a job confirms before it writes anything
    libraries: dict[str, str] = field(default_factory=dict)
    own_code: list[str] = field(default_factory=list)  # the checksums of the user's source files

    @cached_property
    def key(self) -> str:
        return digest(self.aspects)


def checksums_of(spec: DatasetSpec) -> dict[str, str]:
    """Of its files, by their paths."""
    if spec.path:
        return {file: checksum(file) for file in files_of(spec)}
    return {file["path"]: file["sha256"] for file in (spec.entry or {}).get("files", [])}


def of_dataset(spec: DatasetSpec) -> Fingerprint:
    """Of its table as it is read, which no sentence model has a part in."""
    # Only a table with text loads these, but then they count for every classifier.
    may_have_text = spec.path is not None
    code = module_digests(["fewfit.datasets.prepare", *TEXT_MODULES * may_have_text])
    files = _paths(code)
    content = [*checksums_of(spec).values()]
    if spec.path:
        files |= checksums_of(spec)
    entry = spec.entry and spec.entry | dict.fromkeys(("title", "credit", "licence", "shape"))
    if entry and "files" in entry:  # where a file comes from changes nothing in it
        entry["files"] = [file | {"url": None, "urls": None} for file in entry["files"]]
    settings = asdict(spec) | {"name": None, "path": None, "labels": None, "entry": entry}
    aspects = {"file": content, "settings": settings | {"text_model": None}, "reading code": code}
    if may_have_text:
        aspects["library version"] = version_of("sklearn")
    return Fingerprint({name: digest(value) for name, value in aspects.items()}, files)


def of_embedded(table: Fingerprint, model: SentenceModel) -> Fingerprint:
    code = module_digests(["fewfit.text.encoder"])
    aspects = {"sentence model": digest([model.identity, code])}
    return Fingerprint(table.aspects | aspects, table.files | _paths(code))


def of_splits(data: Fingerprint, unset: list[str]) -> Fingerprint:
    """Of a data set's part in its splits. Its table decides the protocol's `unset` keys."""
    aspects = {"default protocol": digest(unset)} if unset else {}
    return Fingerprint(data.aspects | aspects, data.files)


def of_protocol(protocol: Protocol) -> Fingerprint:
    orders = ["fewfit.protocol.orders"] * protocol.is_prequential
    code = module_digests(["fewfit.protocol.defaults", *orders])
    # numpy does not promise that a seed gives the same shuffle in every version.
    aspects = {"settings": protocol, "code": code, "numpy version": version_of("numpy")}
    return Fingerprint({name: digest(value) for name, value in aspects.items()}, _paths(code))


def of_classifier(spec: ClassifierSpec, start: Path, in_streams: bool = False) -> Fingerprint:
    modules = {"fewfit.jobs.train", *modules_of(spec)}
    if in_streams:
        modules |= {*stream_modules_of(spec)}
    own_files: dict[str, str] = {}
    libraries: dict[str, str] = {}
    for reference in spec.references:
        behind = code_behind(reference, start)
        own_files |= {str(path): checksum(path) for path in behind.files}
        libraries |= behind.libraries
        if behind.own_modules:
            libraries["sklearn"] = version_of("sklearn")  # fewfit's estimators are built on it
            if not reference.startswith("fewfit.classifiers."):
                modules |= modules_of_every_classifier()
    if any(part.algorithm for part in spec.parts) or any(".algorithms." in m for m in modules):
        modules.add("fewfit.jit.numba_internals")
        libraries["numba"] = version_of("numba")
    code = module_digests(modules)
    # By name and not by path, so that a study can move.
    own_code = sorted((Path(path).name, value) for path, value in own_files.items())
    aspects = {"options": options_of(spec), "code": [code, own_code], "library version": libraries}
    return Fingerprint(
        {name: digest(value) for name, value in aspects.items()},
        _paths(code) | own_files,
        libraries,
        sorted(own_files.values()),
    )


@cache
def of_package() -> str:
    """Tables, figures and the page are quick to make, so any change to fewfit makes them again."""
    files = [*PACKAGE.rglob("*"), *(RESOURCES / "paper").glob("*"), RESOURCES / "references.bib"]
    sources = [path for path in files if path.suffix != ".pyc" and path.is_file()]
    return digest(sorted((path.name, checksum(path)) for path in sources))


def options_of(spec: ClassifierSpec) -> Any:
    query = {"query": [Path(spec.query).name, spec.query_params]} if spec.query else {}
    return spec.method | query | ({"unlabelled": True} if spec.unlabelled else {})


def _paths(code: dict[str, str]) -> dict[str, str]:
    return {str(file_of(module)): value for module, value in code.items()}
