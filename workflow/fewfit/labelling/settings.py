"""job.yaml: what a labelling job remembers of its table and its goal."""

import math
import os
from dataclasses import asdict, dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import yaml

from fewfit.datasets.rounds.names import JOB
from fewfit.errors import InputError
from fewfit.files import write_text
from fewfit.metrics.definitions import METRICS, check_target
from fewfit.ownership import claim
from fewfit.remedies import option
from fewfit.specs import DatasetSpec

FORMAT = 1
ELSEWHERE = f"Name another folder with {option('labels')}."
_SIGN = "fewfit_job"  # the key of the format
_HEADER = "# A labelling job of fewfit. The path of its table starts from this folder.\n"


@dataclass(frozen=True)
class Settings:
    """Those of a job, beside the keys of its data set."""

    metric: str = "auc"
    target_score: float | None = None
    seed: int = 0
    show: list[str] = field(default_factory=list)  # dropped columns that a round holds all the same

    def __post_init__(self) -> None:
        leading = [name for name, metric in METRICS.items() if metric.can_lead]
        if self.metric not in leading:
            raise InputError(f"metric: should be one of {', '.join(leading)}, not {self.metric!r}.")
        require_whole("seed", self.seed, 0)
        score = self.target_score
        if score is not None and not (isinstance(score, Real) and math.isfinite(score)):
            raise InputError(f"target_score: should be a number such as 0.9, not {score!r}.")
        check_target(score, self.metric, option("target_score"))


KEYS = tuple(each.name for each in fields(Settings))


def require_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: should be a whole number from {least} up, not {value!r}.")


def remembered(folder: Path) -> tuple[Path | None, dict[str, Any]]:
    """The job's table, unless that is a DataFrame, and its keys. There are none of a new job."""
    if not (folder / JOB).is_file():
        return None, {}
    try:
        keys = yaml.safe_load((folder / JOB).read_bytes())
        is_newer, table = keys.pop(_SIGN) > FORMAT, keys.pop("table", None)
        path = None if table is None else Path(os.path.normpath(folder.resolve() / table))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise InputError(
            f"{folder / JOB}: not the settings of a job. Mend it or move it."
        ) from None
    if is_newer:
        raise InputError(f"{folder / JOB} is from a newer release. Upgrade fewfit.")
    return path, keys


def remember(folder: Path, spec: DatasetSpec, settings: Settings) -> None:
    keys = asdict(spec) | dict.fromkeys(("name", "path", "labels")) | asdict(settings)
    keys |= {"seed": int(settings.seed)}
    keys |= {} if settings.target_score is None else {"target_score": float(settings.target_score)}
    table = spec.path and os.path.relpath(Path(spec.path).resolve(), folder.resolve())
    stored = {_SIGN: FORMAT, "table": table} | {
        k: v for k, v in keys.items() if v not in (None, [])
    }
    claim(folder / JOB, [], lambda path: _SIGN.encode() in path.read_bytes(), ELSEWHERE)
    if not (folder / JOB).is_file() or yaml.safe_load((folder / JOB).read_bytes()) != stored:
        write_text(
            folder / JOB, _HEADER + yaml.safe_dump(stored, sort_keys=False, allow_unicode=True)
        )
