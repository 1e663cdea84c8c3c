"""From the flags of `fewfit run`, or the keywords of `fewfit.run`, to a configuration."""

from dataclasses import asdict, fields
from typing import Any

from fewfit.api.calls import dataset_of
from fewfit.api.job_keys import with_job
from fewfit.errors import InputError
from fewfit.remedies import Style, option
from fewfit.specs import COLUMN_KEYS, Protocol

OF_A_STUDY = ("classifiers", "metrics", "target_score")
OF_A_PROTOCOL = tuple(each.name for each in fields(Protocol))


def study_keys(table: Any, given: dict[str, Any], style: Style) -> dict[str, Any]:
    """Only the keys that are set. `table` is the path of the study's one table, or None."""
    given = {key: value for key, value in given.items() if value is not None}
    config = {key: given[key] for key in ("results", *OF_A_STUDY) if key in given}
    if protocol := {key: given[key] for key in OF_A_PROTOCOL if key in given}:
        config["protocol"] = protocol
    columns = {key: given[key] for key in COLUMN_KEYS if key in given}
    if table is None:
        for key in columns:
            raise InputError(
                f"{option(key)} goes with a DATA file. In a study, set it in `datasets`."
            )
        return config
    if str(table).endswith((".yaml", ".yml")):
        instead = option("configfile" if style == "flags" else "config")
        raise InputError(f"{table} is no table. For a study, use {instead}.")
    spec = asdict(dataset_of(*with_job(table, columns)))
    dataset = {key: value for key, value in spec.items() if value not in (None, [], {})}
    return config | {"advice": style, "datasets": [dataset]}
