"""`fewfit explain`."""

from argparse import Namespace
from pathlib import Path

from fewfit.api.model import load
from fewfit.cli.flags import is_forced
from fewfit.cli.output import tell
from fewfit.ownership import claim_output
from fewfit.progress import working


@working("Explaining")
def explain(options: Namespace) -> None:
    out = Path(options.out or f"{Path(options.model).stem}-explained.html")
    claim_output(out, [options.model], lambda _: True, force=True)
    load(options.model, options.trust, options.text_model).explain(out, force=is_forced(options))
    tell(f"Wrote {out}.")
