"""Read the table of `fewfit run DATA` at once, so that what is wrong with it is said at once."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from fewfit.datasets.rounds.names import files_of
from fewfit.datasets.sheets.quoting import printable
from fewfit.datasets.table import Table
from fewfit.datasets.text_columns import with_model
from fewfit.errors import InputError
from fewfit.files import sha256
from fewfit.fingerprints.identity import checksum
from fewfit.notes import say
from fewfit.pipeline.plan import Plan
from fewfit.protocol.defaults import suited_protocol
from fewfit.protocol.splits import make_splits
from fewfit.publishing import lock
from fewfit.report.reading import table_lines, table_notes
from fewfit.specs import Study


def first_look(study: Study, dry_run: bool) -> None:
    """It does the work of the rules `prepare` and `split`, and leaves their files."""
    (spec,), table = study.datasets, _read(study)
    file = Path(str(spec.path)).name
    print(*map(printable, table_lines(file, table)), sep="\n")
    say(*table_notes(table))
    try:
        protocol, notes = suited_protocol(table, study.protocol, study.chosen_for(spec))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    say(*(f"{file}: {note}" for note in notes))
    if dry_run:
        return

    lock.hold(Path(study.results))
    plan = Plan(study, Path.cwd())
    prepared, splits = Path(plan.prepared(spec.name)), Path(plan.splits(spec.name))
    unedited = (sha256(path) == checksum(path) for path in files_of(spec))
    if not prepared.exists() and all(unedited):
        table.save(prepared)
    if prepared.exists() and not splits.exists():
        replace(make_splits(table, protocol), notes=notes).save(splits)


def _read(study: Study) -> Table:
    with suppress(FileNotFoundError, BadZipFile, EOFError):
        return Table.load(Plan(study, Path.cwd()).prepared(study.datasets[0].name))

    from fewfit.datasets.prepare import prepare

    table = prepare(study.datasets[0], [])
    with_model(table.schema, study.datasets[0].text_model)  # what it lacks is said before any job
    return table
