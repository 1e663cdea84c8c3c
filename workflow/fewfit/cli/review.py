"""`fewfit review`."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from fewfit.api import review as of_table
from fewfit.api.export import check_suffix, write_table
from fewfit.api.job import LabellingJob
from fewfit.api.job_keys import with_job
from fewfit.cli.flags import given, is_forced
from fewfit.cli.output import show
from fewfit.datasets.rounds.names import FOLDER
from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.notes import heard_by
from fewfit.ownership import own_output
from fewfit.progress import working
from fewfit.specs import COLUMN_KEYS


@working("Reviewing")
def review(options: Namespace) -> None:
    keys = given(options, COLUMN_KEYS)
    folder = (
        with_job(options.data, keys)[1].get("labels") if options.data else options.labels or FOLDER
    )
    if folder:
        keys.pop("labels", None)
        _of_job(LabellingJob(folder, options.data, **keys), options)
        return
    out = Path(options.out or f"{Path(options.data.removesuffix('.gz')).stem}-review.csv")
    check_suffix(out)
    with own_output("review", out, [options.data], is_forced(options)), heard_by(show):
        write_table(found := of_table.review(options.data, count=options.count, **keys), out)
    show(
        f"Wrote {counted(len(found), 'row')} to {out}, the most doubtful first. Look at each, and "
        f"correct {options.data} where its label is wrong."
    )


def _of_job(job: LabellingJob, options: Namespace) -> None:
    out = options.out and Path(options.out)
    with job.writing(out, "review", is_forced(options)) if out else nullcontext(), heard_by(show):
        found, file = job.review_round(options.count)
        if out:
            write_table(found, out)
    if not file:
        show("No label is left to look at.")
        return
    show(
        f"Wrote {counted(len(found), 'row')} to {job.folder.name}/{file.name}. Where a label is "
        f"wrong or disputed, give the right one under {quoted(str(job.dataset.target))}, and save."
        + f" {out} is a copy to read: labels in it do not count."
        * bool(out)
    )
