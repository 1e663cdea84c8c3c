"""`fewfit next`."""

from argparse import Namespace
from pathlib import Path

from fewfit.api.job import LabellingJob
from fewfit.cli.flags import given
from fewfit.cli.output import show, tell
from fewfit.datasets.rounds import names
from fewfit.datasets.sheets.quoting import counted, joined, quoted
from fewfit.errors import describe
from fewfit.labelling import settings
from fewfit.notes import heard_by
from fewfit.progress import working
from fewfit.remedies import Remark, option
from fewfit.report.labelling.page import claim_progress, write_progress
from fewfit.report.labelling.status import TO_DO, status_parts
from fewfit.report.reading import reading_lines
from fewfit.specs import COLUMN_KEYS


@working("Choosing rows")
def next_round(options: Namespace) -> None:
    keys = given(options, [*COLUMN_KEYS, *settings.KEYS])
    folder, notes = Path(keys.pop("labels", None) or names.FOLDER).expanduser(), list[Remark]()
    claim_progress(folder, [options.data] if options.data else [])
    with heard_by(notes.append):
        job = LabellingJob(folder, options.data, **keys)
        pool, status = job.pool, job.status()
        asked = job.next_rounds(options.count)
    title = Path(str(job.dataset.path)).name
    if not pool.rounds.last:
        tell(f"{title}: {status.rows:,} rows.", *reading_lines(pool.table))
    tell(*(f"Note: {note.stored}" for note in notes))

    where = "" if folder == Path(names.FOLDER) else f" {option('labels', folder)}"
    step = "Every row has a label, or is in a round: there is no more to ask for."
    if asked:
        files = [
            f"{counted(len(each.places), 'row')} to {folder / each.file.name}" for each in asked
        ]
        step = (
            f"Wrote {joined(files)}. {'To go on anyway, fill' if status.can_stop else 'Fill'} in "
            f"the column {quoted(pool.table.target)}, save, and run: fewfit next{where}"
        )
    finish = [
        f"To train a model: fewfit fit {option('labels', folder)}",
        f"To get the table with its labels: fewfit export{where}",
    ]
    if status.search:
        finish = [f"To get the table, and a paragraph for your methods: fewfit export{where}"]
    said = status_parts(status, len({place for each in asked for place in each.places}))
    said[TO_DO] = [
        *said.get(TO_DO, []),
        step,
        *finish * bool(status.rounds or status.is_void or status.found),
    ]
    for heading, sentences in said.items():
        show(f"{heading}:", *(f"  {Remark(each).stored}" for each in sentences))
    try:
        write_progress(folder, title, said, status)
    except OSError as error:  # the round is there, and has been announced
        tell(f"Note: the progress was not written. {describe(error)}")
    else:
        show(f"Progress: {folder / names.PAGE}")
