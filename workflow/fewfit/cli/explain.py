"""`fewfit explain`: write the page of a saved model."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from fewfit.cli.opening import opened_model
from fewfit.cli.output import claim_output, tell
from fewfit.ownership import is_as_written, mark_as_written
from fewfit.report.model.page import write_model_page

KIND = "pages"  # of its output


def explain(arguments: Namespace) -> None:
    file = Path(arguments.model)
    out = Path(arguments.out or f"{file.stem}-explained.html")
    claim_output(out, [file], partial(is_as_written, KIND), arguments)
    skipped = write_model_page(opened_model(arguments), file.name, out)
    mark_as_written(KIND, out)
    tell(*skipped, f"Wrote {out}.")
