"""Read the table of `fewfit run DATA`, say how it was read, and suit the protocol to it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from fewfit.cli.output import (
    finding_lines,
    for_the_terminal,
    found_text_notes,
    reading_lines,
    some,
)
from fewfit.datasets.rounds.names import files_of
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import with_model
from fewfit.errors import InputError
from fewfit.files import sha256
from fewfit.fingerprints.identity import checksum
from fewfit.pipeline.plan import Plan
from fewfit.protocol.resampling import TooManyFolds
from fewfit.protocol.splits import make_splits
from fewfit.specs import Study

LARGE_TABLE = 20_000  # rows
LARGE_TABLE_LIMITS = {"max_size": 8_192, "max_test": 2_000}


def suit_protocol(study: Study, table: Table, chosen: set[str]) -> Study:
    """The study with a protocol that works. The keys that the user has `chosen` stay."""
    file = Path(str(study.datasets[0].path)).name
    _describe(file, table)

    protocol = study.protocol
    if study.baselines:  # which were scored under this very protocol
        chosen = set(vars(protocol))
    fixed = chosen | {"max_size"} if isinstance(protocol.sizes, list) else chosen
    limits = {key: value for key, value in LARGE_TABLE_LIMITS.items() if key not in fixed}
    if len(table.y) > LARGE_TABLE and limits and not protocol.is_prequential:
        protocol = replace(protocol, **limits)  # type: ignore[arg-type]
        settings = " and ".join(f"{key} is {value:,}" for key, value in limits.items())
        print(f"The table is large, so {settings}. --max-size and --max-test set others.")
    try:
        make_splits(table, replace(protocol, repeats=1))
    except InputError as error:
        if study.datasets[0].copies == "together" and not isinstance(error, TooManyFolds):
            raise InputError(f"{file}: {error} Rows that are equal count as one group.") from None
        if not isinstance(error, TooManyFolds) or "folds" in chosen:
            raise InputError(f"{file}: {error}") from None
        protocol = replace(protocol, folds=error.works)
        print(f"{file}: {error.cause}. Using {error.works} folds.")
    return replace(study, protocol=protocol)


def read(study: Study) -> Table:
    with suppress(FileNotFoundError, BadZipFile, EOFError):
        return Table.load(Plan(study, Path.cwd()).prepared(study.datasets[0].name))

    from fewfit.datasets.prepare import prepare

    table = prepare(study.datasets[0], [])
    with_model(table.schema, study.datasets[0].text_model)  # what it lacks is said before any job
    return table


def keep(study: Study, table: Table) -> None:
    """So that the file is read once: the workflow finds the table where its job would put it."""
    plan, spec = Plan(study, Path.cwd()), study.datasets[0]
    unedited = (sha256(file) == checksum(file) for file in files_of(spec))
    if not Path(plan.prepared(spec.name)).exists() and all(unedited):
        table.save(plan.prepared(spec.name))
        if not spec.text_model and len(table.y) <= LARGE_TABLE:  # quicker than starting their job
            make_splits(table, study.protocol).save(plan.splits(spec.name))


def _describe(file: str, table: Table) -> None:
    classes = table.schema.classes
    about = f'"{classes[table.positive]}" is positive' if len(classes) == 2 else some(classes)
    rows = f"{len(table.y):,} rows" + f" of {table.all_rows or 0:,} have a label" * bool(
        table.all_rows
    )
    lines = [f'{file}: {rows}; "{table.target}" has {len(classes)} classes: {about}.']
    lines += reading_lines(table)
    lines += [f"  Note: {note}" for note in found_text_notes(table) + table.notes]
    lines += [f"  {said}" for said in finding_lines(table)]
    for line in lines:
        print(for_the_terminal(line))
