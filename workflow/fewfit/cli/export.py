"""`fewfit export`."""

from argparse import Namespace
from pathlib import Path

from fewfit.api.job import LabellingJob
from fewfit.cli.flags import is_forced
from fewfit.cli.output import show
from fewfit.datasets.rounds.names import FOLDER
from fewfit.datasets.sheets.quoting import counted
from fewfit.progress import working
from fewfit.report.labelling.finding import METHODS, methods_sentences


@working("Exporting")
def export(options: Namespace) -> None:
    job = LabellingJob(options.labels or FOLDER)
    out = Path(options.out or f"{job.dataset.name}-labelled.csv")
    labels = job.export(out, force=is_forced(options))[job.pool.table.target]
    show(f"Wrote {counted(len(labels), 'row')} to {out}, of which {labels.count():,} have a label.")
    if search := job.settings.find and job.status().search:
        show(f"{METHODS}:", *(f"  {each}" for each in methods_sentences(search)))
