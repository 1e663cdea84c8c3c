"""`fewfit predict`."""

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from fewfit.api.model import load_untried
from fewfit.cli.flags import is_forced
from fewfit.cli.output import tell
from fewfit.files import atomic
from fewfit.forked import in_a_fork
from fewfit.models.predictions import Predictions
from fewfit.models.request import Request
from fewfit.ownership import own_output
from fewfit.progress import out_of_the_way, working

_SMALL_FILE = 10**7  # bytes, up to which importing takes longer than reading


@working("Predicting")
def predict(options: Namespace) -> None:
    data = Path(options.data)
    if options.out == "-":
        predictions = _predictions(data, options)
        with out_of_the_way():
            predictions.write(sys.stdout)
            sys.stdout.flush()
        return
    out = Path(options.out or f"{Path(data.name.removesuffix('.gz')).stem}-predictions.csv")
    with own_output("predictions", out, [data, options.model], is_forced(options)):
        predictions = _predictions(data, options)
        with atomic(out) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
            predictions.write(file)
    counts = predictions.counts
    shown = ": " + ", ".join(f'{count:,} "{name}"' for name, count in counts.items())
    tell(f"Wrote {sum(counts.values()):,} predictions to {out}{shown * (len(counts) <= 5)}.")


def _predictions(data: Path, options: Namespace) -> Predictions:
    model, try_out = load_untried(options.model, options.trust, options.text_model)
    asked = {each.name: vars(options)[each.name] for each in fields(Request)}
    of_file = {"sheet": options.sheet, "encoding": options.encoding}
    is_small = data.is_file() and data.stat().st_size <= _SMALL_FILE
    if is_small and Request(**asked) == Request() and not model.schema.texts:
        with in_a_fork(lambda: model.read(data, **of_file).without_sheet()) as wait:
            try_out()
            outlook = model.outlook(wait())
    else:
        try_out()
        outlook = model.outlook(data, **of_file, **asked)
    tell(*outlook.sentences)
    return outlook.predictions
