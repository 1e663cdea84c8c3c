"""`fewfit explain`: write the page of a saved model."""

from argparse import Namespace
from pathlib import Path

from fewfit.cli.opening import opened_model
from fewfit.cli.output import claim_output, tell
from fewfit.models.page import SIGN, write_model_page


def explain(arguments: Namespace) -> None:
    file = Path(arguments.model)
    out = Path(arguments.out or f"{file.stem}-explained.html")
    claim_output(out, [file], _is_model_page, arguments)
    tell(*write_model_page(opened_model(arguments), file.name, out), f"Wrote {out}.")


def _is_model_page(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return SIGN in file.read(1024)
