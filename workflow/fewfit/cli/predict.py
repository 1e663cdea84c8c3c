"""`fewfit predict`: read a new file as the training table was read, and write its predictions."""

import csv
import io
import os
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from fewfit.cli.output import claim_output, tell
from fewfit.errors import InputError
from fewfit.files import atomic
from fewfit.models.archive import load
from fewfit.models.model import Model
from fewfit.models.predictions import classes_at, write_predictions
from fewfit.models.thresholds import (
    highest_recall,
    outcome_at,
    outcome_on_whole_table,
    threshold_for_recall,
    threshold_on_whole_table,
)
from fewfit.study.own_code import allow_imports_from


def predict(arguments: Namespace) -> None:
    data = Path(arguments.data)
    stem = Path(data.name.removesuffix(".gz")).stem
    out = None if arguments.out == "-" else Path(arguments.out or f"{stem}-predictions.csv")
    if out:
        claim_output(out, [data, arguments.model], is_predictions, arguments)
    if "numba" not in sys.modules:
        # Compiled code follows the positions in a model's arrays, and these come from a file.
        os.environ["NUMBA_BOUNDSCHECK"] = "1"

    if arguments.trust:
        allow_imports_from(Path.cwd())
    model = load(arguments.model, arguments.trust, arguments.text_model)
    threshold = _threshold(model, arguments)
    rows = model.read(data, sheet=arguments.sheet, encoding=arguments.encoding)
    tell(*rows.notes)
    try:
        predicted, probabilities = model.predict(rows)
    except IndexError:
        raise InputError(f"{arguments.model}: this model is damaged. Fit it again.") from None
    if threshold is not None:
        predicted = classes_at(probabilities, model.positive, threshold)

    classes = model.schema.classes
    if out is None:
        write_predictions(sys.stdout, rows, classes, predicted, probabilities)
        return
    with atomic(out) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        write_predictions(file, rows, classes, predicted, probabilities)
    counts = np.bincount(predicted, minlength=len(classes))
    shown = ", ".join(f'{count:,} "{name}"' for name, count in zip(classes, counts, strict=True))
    tell(
        f"Wrote {len(predicted):,} predictions to {out}"
        + (f": {shown}." if len(classes) <= 5 else ".")
    )


def is_predictions(path: Path) -> bool:
    """Whether a file's header is one that this command writes."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            header = next(csv.reader(io.StringIO(file.read(2**20))), [])
        except csv.Error:
            return False
    answers = header[header.index("predicted") + 1 :] if "predicted" in header else []
    is_probability = [name.startswith("probability_") for name in answers]
    return header[:1] == ["row"] and len(answers) >= 2 and all(is_probability)


def _threshold(model: Model, arguments: Namespace) -> float | None:
    threshold, recall = arguments.threshold, arguments.recall
    if threshold is None and recall is None:
        return None
    if model.schema.n_classes != 2:
        raise InputError(
            f"--threshold and --recall are for two classes, and this model has "
            f"{model.schema.n_classes}. Leave them out to get the model's own choice."
        )
    held_out, groups, whole = model.held_out, model.held_out_groups, model.whole_table
    if recall is not None and whole:
        threshold = threshold_on_whole_table(whole, recall)
    elif recall is not None:
        threshold = threshold_for_recall(held_out, recall, groups)
    positive = model.schema.classes[model.positive]
    tell(
        f'A row is "{positive}" from a probability of {threshold:.4g} up.',
        *(
            outcome_on_whole_table(whole, threshold)
            if whole
            else outcome_at(held_out, threshold, groups)
        ),
    )
    if recall is not None and not whole and recall > (most := highest_recall(held_out, groups)):
        cases = "rows" if groups is None else "groups"
        tell(
            f'So few "{positive}" {cases} cannot vouch for a recall above {most:.1%} on new rows. '
            f"These labels cannot tell yet whether {recall:.0%} is met."
        )
    return threshold
