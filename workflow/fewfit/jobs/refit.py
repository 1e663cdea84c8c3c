"""The tables of a closer look at each data set's leaders, put together from a piece for each.

`refit_ahead` makes most pieces while other jobs run. Then `refit` has nothing to import.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fewfit.files import atomic, remove
from fewfit.specs import Study

Places = dict[str, dict[str, Any]]


def refit_ahead(study: dict[str, Any], places: Places, pieces: str, built_in_only: bool) -> None:
    for dataset in places:
        remove(Path(pieces, dataset))
        _make_piece(study, dataset, places, pieces, built_in_only)


def refit(study: dict[str, Any], places: Places, pieces: str, outputs: list[str]) -> None:
    for dataset in places:
        if not Path(pieces, dataset).exists():
            _make_piece(study, dataset, places, pieces, built_in_only=False)
    for output in map(Path, outputs):
        with atomic(output) as temporary, temporary.open("wb") as file:
            for dataset in places:
                piece = Path(pieces, dataset, "tables", output.name).read_bytes()
                file.write(piece.partition(b"\n")[2] if file.tell() else piece)


def _make_piece(
    study: dict[str, Any], dataset: str, places: Places, pieces: str, built_in_only: bool
) -> None:
    from fewfit.jobs.leaders import write_leaders
    from fewfit.jobs.trained import Trained

    trained = Trained(dataset, **places[dataset])
    as_used = replace(Study.from_dict(study), protocol=trained.index.protocol)
    write_leaders(as_used, trained, Path(pieces, dataset), built_in_only)
