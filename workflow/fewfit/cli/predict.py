"""`fewfit predict`: read a new file as the training table was read, and write its predictions."""

import csv
import io
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.cli.aside import aside
from fewfit.cli.opening import untried_model
from fewfit.cli.output import claim_output, tell
from fewfit.datasets.encoded import Encoded
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.models.model import Answers, Model
from fewfit.models.predictions import classes_at, write_predictions

_DECISION_FLAGS = ("threshold", "recall", "costs", "top", "positive", "reasons")
_SMALL_FILE = 10**7  # bytes, up to which importing takes longer than reading


class _Listing(NamedTuple):
    rows: Encoded
    predicted: Ints
    probabilities: Floats
    chosen: Ints | None = None
    reasons: Sequence[Sequence[str]] = ()


def predict(arguments: Namespace) -> None:
    data = Path(arguments.data)
    stem = Path(data.name.removesuffix(".gz")).stem
    out = None if arguments.out == "-" else Path(arguments.out or f"{stem}-predictions.csv")
    if out:
        claim_output(out, [data, arguments.model], is_predictions, arguments)
    model, try_out = untried_model(arguments)
    decides = arguments.unlabelled or any(vars(arguments)[f] is not None for f in _DECISION_FLAGS)
    is_small = data.is_file() and data.stat().st_size <= _SMALL_FILE
    if is_small and not decides and not model.schema.texts:
        file_flags = {"sheet": arguments.sheet, "encoding": arguments.encoding}
        with aside(lambda: model.read(data, **file_flags).without_sheet()) as wait:
            try_out()
            rows = wait()
        tell(*rows.notes)
        listing = _Listing(rows, *_answers(model, rows, slice(None), arguments))
    else:
        try_out()
        listing = _decided(model, data, arguments)

    classes, predicted = model.schema.classes, listing.predicted
    answers = listing.rows, classes, *listing[1:], arguments.reasons or 0
    if out is None:
        write_predictions(sys.stdout, *answers)
        return
    with atomic(out) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        write_predictions(file, *answers)
    counts = np.bincount(predicted, minlength=len(classes))
    shown = ", ".join(f'{count:,} "{name}"' for name, count in zip(classes, counts, strict=True))
    tell(
        f"Wrote {len(predicted):,} predictions to {out}"
        + (f": {shown}." if len(classes) <= 5 else ".")
    )


def _answers(model: Model, rows: Encoded, chosen: Ints | slice, arguments: Namespace) -> Answers:
    try:
        return model.predict(rows, chosen)
    except IndexError:
        raise InputError(f"{arguments.model}: this model is damaged. Fit it again.") from None


def _decided(model: Model, data: Path, arguments: Namespace) -> _Listing:
    from fewfit.cli import cuts

    sought, threshold = cuts.sought_class(model, arguments), cuts.threshold_of(model, arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    tell(*rows.notes)
    chosen = cuts.unlabelled_rows(model, rows) if arguments.unlabelled else np.arange(len(rows.x))
    if not len(chosen):
        tell("Every row has a label, so there is none to score.")
    predicted, probabilities = _answers(model, rows, chosen, arguments)
    if threshold is not None:
        predicted = classes_at(probabilities, model.positive, threshold)
        if arguments.costs:
            cuts.tell_costs(model, probabilities[:, model.positive], threshold, arguments.costs)
    if arguments.top and len(chosen):
        top = np.argsort(-probabilities[:, sought], kind="stable")[: arguments.top]
        cuts.tell_hits(model, sought, probabilities, top)
        chosen, predicted, probabilities = chosen[top], predicted[top], probabilities[top]
    reasons = cuts.reasons(model, rows, chosen, predicted, sought, arguments)
    return _Listing(rows, predicted, probabilities, chosen, reasons)


def is_predictions(path: Path) -> bool:
    """Whether a file's header is one that this command writes."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            header = next(csv.reader(io.StringIO(file.read(2**20))), [])
        except csv.Error:
            return False
    answers = header[header.index("predicted") + 1 :] if "predicted" in header else []
    is_ours = [re.fullmatch(r"probability_.*|reason_\d+", name, re.DOTALL) for name in answers]
    return header[:1] == ["row"] and len(answers) >= 2 and all(is_ours)
