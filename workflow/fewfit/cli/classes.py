"""`fewfit classes`."""

from argparse import Namespace

from fewfit.api.job import LabellingJob
from fewfit.cli.flags import given
from fewfit.cli.output import show
from fewfit.datasets.rounds.names import FOLDER
from fewfit.notes import heard_by
from fewfit.report.labelling.classes import class_parts
from fewfit.report.terminal import laid_out

CHANGES = "add", "rename", "split", "remove", "accept", "undo"


def classes(options: Namespace) -> None:
    job = LabellingJob(options.labels or FOLDER, classes=options.classes)
    if any((changes := given(options, CHANGES)).values()):
        with heard_by(show):
            job.change_classes(**changes)
    print(laid_out(class_parts(job.classes, job.questions), "flags"))
