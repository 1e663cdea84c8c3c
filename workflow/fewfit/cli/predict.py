"""`fewfit predict`: read a new file as the training table was read, and write its predictions."""

import csv
import io
import re
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from fewfit.arrays import Ints
from fewfit.cli import cuts
from fewfit.cli.output import claim_output, opened_model, tell
from fewfit.datasets.new_rows import NewRows
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.models.model import Model
from fewfit.models.predictions import classes_at, write_predictions
from fewfit.models.reasons import reasons_for


def predict(arguments: Namespace) -> None:
    data = Path(arguments.data)
    stem = Path(data.name.removesuffix(".gz")).stem
    out = None if arguments.out == "-" else Path(arguments.out or f"{stem}-predictions.csv")
    if out:
        claim_output(out, [data, arguments.model], is_predictions, arguments)
    model = opened_model(arguments)
    sought, threshold = cuts.sought_class(model, arguments), cuts.threshold_of(model, arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    tell(*rows.notes)
    chosen = cuts.unlabelled_rows(model, rows) if arguments.unlabelled else np.arange(len(rows.x))
    if not len(chosen):
        tell("Every row has a label, so there is none to score.")
    try:
        predicted, probabilities = model.predict(rows, chosen)
    except IndexError:
        raise InputError(f"{arguments.model}: this model is damaged. Fit it again.") from None
    if threshold is not None:
        predicted = classes_at(probabilities, model.positive, threshold)
        if arguments.costs:
            cuts.tell_costs(model, probabilities[:, model.positive], threshold, arguments.costs)
    if arguments.top and len(chosen):
        top = np.argsort(-probabilities[:, sought], kind="stable")[: arguments.top]
        cuts.tell_hits(model, sought, probabilities, top)
        chosen, predicted, probabilities = chosen[top], predicted[top], probabilities[top]
    reasons = _reasons(model, rows, chosen, predicted, sought, arguments)

    classes = model.schema.classes
    answers = rows, classes, predicted, probabilities, chosen, reasons, arguments.reasons or 0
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


def _reasons(
    model: Model, rows: NewRows, chosen: Ints, predicted: Ints, sought: int, arguments: Namespace
) -> list[list[str]]:
    if not arguments.reasons:
        return []
    if not model.summary:
        tell(
            f"This model is from an earlier release, so its reasons rest on {len(model.probe.x)} "
            "made-up rows and are rougher. Fit it again for better ones."
        )
    if arguments.top and (predicted != sought).any():
        name = quoted(model.schema.classes[sought])
        tell(
            f"The reasons say why a row is on the list, so all are for {name}, whatever is "
            "predicted."
        )
        predicted = np.full(len(chosen), sought)
    return reasons_for(model, rows, chosen, predicted, arguments.reasons)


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
