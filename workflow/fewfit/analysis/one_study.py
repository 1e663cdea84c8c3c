"""Making sure that the files of a results folder belong to one study."""

from pathlib import Path

import numpy as np

from fewfit.analysis.checksums import read_checksums
from fewfit.analysis.outputs import SCORES
from fewfit.analysis.store import read_record, read_scores, read_table, table_path
from fewfit.errors import InputError

_CURVE = ["dataset", "classifier", "size"]
_TOLERANCE = 1e-4  # the tables round to 6 decimals or more


def require_one_study(results: str | Path) -> list[str]:
    """Refuse a mix of tables. Give a remark on each figure or page that does not go with them."""
    if checksums := read_checksums(results):
        odd = [name for name in checksums.files if checksums.differs(results, name)]
    else:
        odd = ["tables/curves.csv"] if _has_other_curves(Path(results)) else []
    said = {
        name: f"{Path(results, name)} does not belong with the rest of this folder: it is from "
        "another study, or was changed."
        for name in odd
    }
    for name in odd:
        if Path(name).parent == Path("tables"):
            raise InputError(f"{said[name]} The folder is mixed, so run the study again.")
    return list(said.values())


def _has_other_curves(results: Path) -> bool:
    """Without checksums: a run that was stopped may have left new scores beside old tables."""
    metric = read_record(results)["study"]["metrics"][0]
    if not ((results / SCORES).exists() and table_path(results, "curves").exists()):
        return False
    curves = read_table(results, "curves")
    try:
        means = read_scores(results).groupby(_CURVE)[metric].mean()
        stored = curves[curves["metric"] == metric].set_index(_CURVE)["mean"]
        return stored.empty or not np.allclose(stored, means.reindex(stored.index), atol=_TOLERANCE)
    except (KeyError, TypeError, ValueError):  # not even the columns of a study
        return True
