"""A saved model: a zip file of model.json, the arrays that it names, and a checksum of them."""

import hashlib
import json
import pickle
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fewfit.analysis.paths import with_paths
from fewfit.classifiers.learner import for_texts_of
from fewfit.datasets.table import schema_as_dict, schema_from_dict
from fewfit.datasets.text_columns import with_model
from fewfit.errors import InputError, cause_of, in_keywords
from fewfit.files import atomic, path_digest
from fewfit.models.model import TrainedModel
from fewfit.models.own_files import OwnFiles
from fewfit.models.packing import NeedsTrust, pack, unpack
from fewfit.models.summary import of_format_1
from fewfit.ownership import is_as_written
from fewfit.remedies import option, switch
from fewfit.schema import Schema
from fewfit.specs import ClassifierSpec

FORMAT = 3
MARK = "models"  # of those that this user wrote
_KIND = "fewfit model"
_HEADER = "model.json"
_CHECKSUM = "checksum.txt"
_START_OF_HEADER = re.compile(rf'\s*{{\s*"kind"\s*:\s*"{_KIND}"'.encode())
_PLAIN = ("target", "positive", "readings", "rows")
_PACKED = ("fitted", "probe", "summary", "held_out", "held_out_groups", "whole_table", "rows_left")
# Members are stored as they are, so a file that unpacks to much more was not written by `save`.
_MOST_GROWTH = 1_000


def save(model: TrainedModel, path: str | Path) -> None:
    members: dict[str, bytes] = {}
    files = OwnFiles()
    try:
        packed = {name: pack(getattr(model, name), members) for name in _PACKED}
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"{model.spec.name} cannot be saved: {error}") from None
    header = {
        "kind": _KIND,
        "format": FORMAT,
        "checksum": "sha256",
        "versions": _versions(),
        "spec": with_paths(asdict(model.spec), files.named),
        "schema": schema_as_dict(_with_folder(model.schema, files.named)),
        "files": files.digests,
        **{name: getattr(model, name) for name in _PLAIN},
        **packed,
    }
    members = {_HEADER: json.dumps(header).encode(), **members}
    members[_CHECKSUM] = _checksum(members, members.__getitem__)
    with atomic(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # undated: equal models, equal files


@in_keywords()
def load(path: str | Path, trust: bool = False, text_model: str | None = None) -> TrainedModel:
    """Open a model. Without `trust`, no code from the file is run.

    `text_model` says where its sentence model is now.
    """
    model, try_out = load_untried(path, trust, text_model)
    try_out()
    return model


def load_untried(
    path: str | Path, trust: bool, text_model: str | None
) -> tuple[TrainedModel, Callable[[], None]]:
    """The model, and the check that must pass before it is used, which runs its algorithm."""
    with _short_errors(path), _opened(path) as archive:
        header = _read_header(archive)
        _verify(header, archive)
        model = _restore(header, archive, trust, text_model, Path(path))
    return model, _short_errors(path)(lambda: _try_out(model, header))


@contextmanager
def _short_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except NeedsTrust:
        raise InputError(
            f"{path}: this model holds a pickled scikit-learn estimator, and opening it runs code "
            f"from the file. Add {switch('trust')} if you made it or trust whoever did."
        ) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: there is not enough memory to open this model.") from None
    except Exception as error:  # whatever a changed byte leads to in zipfile, json or numpy
        raise InputError(f"{path}: this model is damaged. Fit it again.") from error


def is_model(path: str | Path) -> bool:
    """Whether `save` wrote this file, in any format. Only the start of its header is read."""
    try:
        with _opened(path) as archive, archive.open(_HEADER) as header:
            return bool(_START_OF_HEADER.match(header.read(200)))
    except Exception:  # whatever another file leads to in zipfile
        return False


def estimators_of(spec: ClassifierSpec) -> Iterator[str]:
    if spec.estimator:
        yield spec.estimator
    for part in (spec.early, spec.late):
        if part:
            yield from estimators_of(part)


def _opened(path: str | Path) -> zipfile.ZipFile:
    if not Path(path).is_file():
        raise InputError("no such file.")
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError("not a model from `fewfit fit`, or one that was cut short.") from None
    except PermissionError as error:
        raise InputError(f"{cause_of(error)}.") from None
    unpacked = sum(member.file_size for member in archive.infolist())
    if _HEADER not in archive.namelist() or unpacked > _MOST_GROWTH * Path(path).stat().st_size:
        archive.close()
        raise InputError("not a model from `fewfit fit`.")
    return archive


def _read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    header = json.loads(archive.read(_HEADER))
    if not isinstance(header, dict) or header.get("kind") != _KIND:
        raise InputError("not a model from `fewfit fit`.")
    if header["format"] > FORMAT:
        raise InputError(
            f"this model has format {header['format']}, and this fewfit reads format {FORMAT}. "
            "Upgrade fewfit."
        )
    return header


def _verify(header: dict[str, Any], archive: zipfile.ZipFile) -> None:
    """This comes before anything is imported or unpickled."""
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    if header["format"] == 1 and _CHECKSUM not in names:
        from fewfit.models.format_1 import check_header  # only old models pay for pydantic

        check_header(header)
    elif archive.read(_CHECKSUM) != _checksum(names, archive.read):
        raise ValueError("the checksum is wrong")


def _checksum(names: Iterable[str], read: Callable[[str], bytes]) -> bytes:
    """Of the members' names and contents, and not of how they were zipped."""
    digests = {name: hashlib.sha256(read(name)).hexdigest() for name in names if name != _CHECKSUM}
    return hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest().encode()


def _restore(
    header: dict[str, Any],
    archive: zipfile.ZipFile,
    trust: bool,
    text_model: str | None,
    path: Path,
) -> TrainedModel:
    files = OwnFiles(header.get("files", {}))
    found = partial(files.found, model=path)
    spec = ClassifierSpec.from_dict(with_paths(header["spec"], found))
    digests = {found(name): digest for name, digest in files.digests.items()}
    absent = _import_estimators(spec, digests) if trust else None
    try:
        with warnings.catch_warnings(action="ignore"):  # of versions; the probe is the better test
            packed = {
                name: unpack(header[name], archive.read, trust)
                for name in _PACKED
                if name in header
            }
    except (ImportError, AttributeError) as error:
        cause = absent or f"{error}."
        raise InputError(f"it needs code that is not here: {cause}{_made_with(header)}") from None
    plain = {name: header[name] for name in _PLAIN}
    schema = _with_folder(schema_from_dict(header["schema"]), found)
    sentence_model = next((texts.model for texts in schema.texts.values()), None)
    if text_model is not None:
        if sentence_model is None:
            raise InputError(
                f"this model uses no sentence model. Leave out {option('text_model')}."
            )
        schema = with_model(schema, sentence_model.moved_to(text_model))
    packed["fitted"] = for_texts_of(packed["fitted"], schema)
    packed.setdefault("summary", None)
    is_foreign = not is_as_written(MARK, path)
    model = TrainedModel(spec=spec, schema=schema, is_foreign=is_foreign, **plain, **packed)
    if header["format"] > 1:
        return model

    from fewfit.models.format_1 import check_arrays

    check_arrays(model)
    return replace(model, summary=of_format_1(model.probe.x, model.held_out_rows, model.positive))


def _with_folder(schema: Schema, change: Callable[[str], str]) -> Schema:
    """With that change to the place of its sentence model, if that is a folder."""
    model = next((texts.model for texts in schema.texts.values()), None)
    if model is None or model.revision:
        return schema
    return with_model(schema, replace(model, name=change(model.name)))


def _try_out(model: TrainedModel, header: dict[str, Any]) -> None:
    # A text's numbers are summed in single precision, in an order that the processor decides.
    slack = 1e-3 if model.schema.texts else 1e-6
    if not np.allclose(
        model.predictor().probabilities(model.probe.x), model.probe.probabilities, atol=slack
    ):
        raise InputError(
            f"it no longer predicts as it did when it was saved.{_made_with(header)} Fit it again."
        )


def _import_estimators(spec: ClassifierSpec, digests: dict[str, str]) -> InputError | None:
    """Make a user's classes known to pickle. A file that only built the estimator may be gone."""
    failure = None
    for reference in estimators_of(spec):
        from fewfit.classifiers.adapters.importing import FILE_MODULE, import_reference

        try:
            import_reference(reference)
        except InputError as error:
            failure = error
            continue
        if (
            file := reference.rpartition(":")[0]
        ) in digests:  # the pickle knows it by its old place
            now = sys.modules[FILE_MODULE + path_digest(Path(file).resolve())]
            sys.modules[FILE_MODULE + digests[file]] = now
    return failure


def _versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    found = {}
    for library in ("fewfit", "scikit-learn"):
        try:
            found[library] = version(library)
        except PackageNotFoundError:  # fewfit runs from a checkout too
            continue
    return found


def _made_with(header: dict[str, Any]) -> str:
    changed = dict(header["versions"].items() - _versions().items())
    listed = " and ".join(f"{library} {number}" for library, number in sorted(changed.items()))
    return f" It was made with {listed}." if changed else ""
