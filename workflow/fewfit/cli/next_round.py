"""`fewfit next`."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from fewfit.api.job import LabellingJob
from fewfit.cli.flags import given
from fewfit.cli.output import show, tell
from fewfit.datasets.rounds import names
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.labelling import settings
from fewfit.notes import heard_by
from fewfit.remedies import Remark, option
from fewfit.report.labelling.page import claim_progress, write_progress
from fewfit.report.labelling.status import TO_DO, status_parts
from fewfit.report.reading import reading_lines
from fewfit.specs import COLUMN_KEYS


def next_round(options: Namespace) -> None:
    keys = given(options, [*COLUMN_KEYS, *settings.KEYS])
    folder, notes = Path(keys.pop("labels", names.FOLDER)).expanduser(), list[Remark]()
    claim_progress(folder, [options.data] if options.data else [])
    with heard_by(notes.append):
        job = LabellingJob(folder, options.data, **keys)
        pool, status = job.pool, job.status()
        file, places = job.next_round(options.count)
    title = Path(str(job.dataset.path)).name
    if not pool.rounds.last:
        tell(f"{title}: {status.rows:,} rows.", *reading_lines(pool.table))
    tell(*(f"Note: {note.stored}" for note in notes))

    step = "Every row has a label, or is in a round: there is no more to ask for."
    if file:
        step = (
            f"Wrote {counted(len(places), 'row')} to {folder / file.name}. "
            f"{'To go on anyway, fill' if status.can_stop else 'Fill'} in the column "
            f"{quoted(pool.table.target)}, save the file, and run the same command again."
        )
    fit = [f"To train a model: fewfit fit {_same_table(job, options, folder)}"]
    said = status_parts(status, len(places))
    said[TO_DO] = [*said.get(TO_DO, []), step, *fit * bool(status.rounds or status.is_void)]
    write_progress(folder, title, said, status)
    for heading, sentences in said.items():
        show(f"{heading}:", *(f"  {Remark(each).stored}" for each in sentences))
    show(f"Progress: {folder / names.PAGE}")


def _same_table(job: LabellingJob, options: Namespace, folder: Path) -> str:
    """The table and its column flags, as they would be typed again."""
    keys = {key: getattr(job.dataset, key) for key in COLUMN_KEYS}
    keys |= given(options, COLUMN_KEYS) | {"labels": str(folder)}
    flags = (option(key, *(v if isinstance(v, list) else [v])) for key, v in keys.items() if v)
    return " ".join([shlex.quote(options.data or os.path.relpath(str(job.dataset.path))), *flags])
