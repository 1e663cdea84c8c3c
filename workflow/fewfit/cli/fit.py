"""`fewfit fit`."""

import os
import shlex
from argparse import Namespace
from functools import partial
from pathlib import Path

from fewfit.api.job_keys import table_of_job
from fewfit.api.training import Training
from fewfit.cli.flags import given, is_forced
from fewfit.cli.output import tell
from fewfit.errors import InputError
from fewfit.models.archive import is_model
from fewfit.notes import heard_by
from fewfit.ownership import claim_output
from fewfit.progress import working
from fewfit.remedies import as_flag
from fewfit.report.model.standing import how_good
from fewfit.specs import COLUMN_KEYS, DatasetSpec

RESULTS = "results"


@working("Training")
def fit(options: Namespace) -> None:
    if options.data is None and (options.labels or options.target or not Path(RESULTS).exists()):
        options.data = table_of_job(options.labels)
    options.data = options.data or RESULTS
    has_table = options.target or Path(options.data).is_file()
    with heard_by(tell):
        training = _on_table(options) if has_table else _after_study(options)
    out = Path(options.out or f"{training.dataset.name}.fewfit")
    tables = [] if has_table else Path(options.data).glob("tables/*")
    claim_output(out, [*training.inputs, *tables], is_model, is_forced(options))
    tell(training.choice)
    with heard_by(partial(tell, style=training.advice)):
        model = training.model()
    model.save(out, force=is_forced(options))
    tell(
        f"Trained {model.spec.name} on {model.rows:,} rows of {_shown(training.dataset)} to "
        f'predict "{model.target}".',
        f'The positive class is "{model.classes[model.positive]}".' * (len(model.classes) == 2),
        *how_good(model),
        f"Use it with: fewfit predict {shlex.quote(str(out))} DATA"
        + " --trust" * model.spec.runs_estimator,
    )


def _on_table(options: Namespace) -> Training:
    if Path(options.data).is_dir():
        raise InputError(
            f"{options.data} is a folder. --target goes with a table: "
            "fewfit fit DATA --target COLUMN."
        )
    if options.dataset:
        raise InputError("--dataset chooses among a study's data sets, and not with --target.")
    return Training.on_table(
        options.data, options.classifier or "FewFit", given(options, COLUMN_KEYS)
    )


def _after_study(options: Namespace) -> Training:
    for key in given(options, COLUMN_KEYS):
        raise InputError(f"{as_flag(key)} goes with --target: a study has its own column rules.")
    return Training.after_study(Path(options.data), options.dataset, options.classifier)


def _shown(dataset: DatasetSpec) -> str:
    path = Path(os.path.normpath(dataset.path or dataset.name))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
