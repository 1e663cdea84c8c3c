"""The study of a results folder, for whoever wants to read its files again."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from fewfit.analysis.paths import usable_config
from fewfit.analysis.store import Record, read_record
from fewfit.datasets.rounds.names import files_of
from fewfit.files import sha256
from fewfit.fingerprints.user_code import code_behind
from fewfit.specs import ClassifierSpec, DatasetSpec, Study


def stored_study(results: str | Path) -> Study:
    """With absolute paths, which follow a project that was copied or moved."""
    return Study.from_dict(usable_config(Path(results), read_record(results)))


def changed_files(
    results: str | Path, specs: Iterable[DatasetSpec | ClassifierSpec] | None = None
) -> list[str]:
    """The tables, rounds and source files that were edited, added or removed since the study.

    `specs` are some of `stored_study`'s data sets and classifiers, and by default all of them.
    """
    record, changed = read_record(results), list[str]()
    if specs is None:
        study = stored_study(results)
        specs = [*study.datasets, *study.trained]
    for spec in specs:
        changed += (
            _of_data(spec, record) if isinstance(spec, DatasetSpec) else _of_code(spec, record)
        )
    return list(dict.fromkeys(changed))


def _of_data(spec: DatasetSpec, record: Record) -> Iterator[str]:
    if spec.path is None:
        return
    studied, files = record["datasets"][spec.name]["checksums"], files_of(spec)
    sums = {file: sha256(file) for file in files if Path(file).is_file()}
    yield from (file for file in files if sums.get(file) not in studied.values())
    names = {Path(file).name for file in files}
    for name, checksum in studied.items():
        if spec.labels and name not in names and checksum not in sums.values():
            yield str(Path(spec.labels, name))


def _of_code(spec: ClassifierSpec, record: Record) -> Iterator[str]:
    if (studied := record.get("code_checksums", {}).get(spec.name)) is None:
        return
    for reference in spec.references:
        if (named := reference.rpartition(":")[0]) and not Path(named).is_file():
            yield named
        files = sorted(code_behind(reference, Path.cwd()).files)
        yield from (str(file) for file in files if sha256(file) not in studied)
