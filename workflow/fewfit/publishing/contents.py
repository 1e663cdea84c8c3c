"""What a results folder holds of fewfit's own: by its checksums, or else by its content."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from fewfit.analysis import checksums
from fewfit.analysis.outputs import (
    METHODS,
    PAGE,
    RECORD,
    REPRODUCTION_TABLE,
    SCORES,
    SIGNATURE,
    STREAM_TABLES,
    TABLES,
    WINNERS_TABLE,
    WRITTEN_BY,
    result_paths,
)
from fewfit.analysis.paths import PATHS, Paths, read_paths
from fewfit.ownership import EARLIER, claim
from fewfit.specs import Study

CONFIG = "study.yaml"
CONFIG_HEADER = (
    "# Saved by `fewfit run`. To repeat or vary the study: fewfit run --configfile THIS_FILE\n"
)
DRAFTS = "cache/drafts"  # where that file waits while its study runs
_DRAWN = ("figures/", "tables/")
_ADVICE = "Move it away, or choose another results folder with --out."

# What is found in a file that only fewfit writes, by its path or its suffix. Except in a PDF, it is
# near the start.
_SIGNS = {
    PAGE: r"<title>fewfit: ",
    CONFIG: rf"\A{re.escape(CONFIG_HEADER.rstrip())}",
    RECORD: r'\A\{\s*"format": \d+,\s*"study": ',
    checksums.PATH: r'\A\{\s*"fewfit_study": ',
    PATHS: r'\A\{\s*"fewfit_paths": ',
    REPRODUCTION_TABLE: r"\Adataset,classifier,alc,published_alc",
    **{f"tables/{name}.csv": rf"\A{columns}" for name, columns in (TABLES | STREAM_TABLES).items()},
    WINNERS_TABLE: r"\Aaspect,kind,datasets,classifier",
    **dict.fromkeys(METHODS, WRITTEN_BY),
    ".pdf": SIGNATURE,
    ".png": SIGNATURE,
    ".svg": SIGNATURE,
    ".tex": r"\A% Needs \\usepackage\{booktabs,graphicx\}\.",
}
# Other programs write these too, so they count only for a file that the folder's study should have.
_WEAK_SIGNS = {SCORES: r"\APAR1", ".png": "Matplotlib", ".svg": "Matplotlib", ".md": r"\n\| "}


class Contents:
    def __init__(self, results: Path) -> None:
        self.results = results
        self.checksums = checksums.read_checksums(results)

    @cached_property
    def record(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads((self.results / RECORD).read_bytes())
            Study.from_dict(record["study"])
            return record
        return None

    @cached_property
    def paths(self) -> Paths:
        return read_paths(self.results, self.record)

    @cached_property
    def listed(self) -> set[str]:
        """The files that the folder's study should have."""
        if self.checksums:
            return {*self.checksums.files, checksums.PATH}
        if self.record:
            return set(result_paths(Study.from_dict(self.record["study"])))
        with suppress(OSError, ValueError, TypeError):  # the first release's list of figures
            names = json.loads((self.results / "cache" / "presented.json").read_bytes())
            return {
                SCORES,
                *(name for name in names if name.startswith(_DRAWN) and ".." not in name),
            }
        return set()

    def is_whole(self, fingerprint: str, names: list[str]) -> bool:
        """Whether all these files are there, as the study with this fingerprint wrote them."""
        sums = self.checksums
        if not sums or sums.fewfit_study != fingerprint:
            return False
        there = all(name in sums.files and (self.results / name).is_file() for name in names)
        return there and not self.changed

    @cached_property
    def changed(self) -> list[str]:
        """The study's files that have been edited, damaged or swapped since it wrote them."""
        sums = self.checksums
        return [name for name in sums.files if sums.differs(self.results, name)] if sums else []

    def is_ours(self, name: str) -> bool:
        path = self.results / name
        if not path.is_file():
            return False
        if self.checksums and name in self.checksums.files and name not in self.changed:
            return True
        with path.open("rb") as file:
            start = file.read(-1 if path.suffix == ".pdf" else 2048).decode("latin-1")
        if path.suffix == ".csv":  # as a spreadsheet saves it again
            start = start.removeprefix("\xef\xbb\xbf").replace('"', "").replace(";", ",")
        is_expected = name in self.listed or (
            name != PAGE and not self.listed and self._has_held_a_study
        )
        known = [_SIGNS, _WEAK_SIGNS] if is_expected else [_SIGNS]
        signs = [each[key] for each in known for key in (name, path.suffix) if key in each]
        return any(re.search(sign, start) for sign in signs)

    @cached_property
    def _has_held_a_study(self) -> bool:
        """For a folder that has lost its record. What a weak sign gives up is then kept."""
        return self.is_ours(PAGE)

    def claim(self, names: Iterable[str], inputs: Iterable[str | Path]) -> None:
        """Refuse unless fewfit may write all of these."""
        inputs = list(inputs)
        inside = [f"{folder}/.fewfit" for folder in ("cache", "logs", EARLIER)]
        for name in *names, checksums.PATH, PATHS, *inside:
            claim(self.results / name, inputs, self._wrote, _ADVICE)

    def _wrote(self, path: Path) -> bool:
        return self.is_ours(path.relative_to(self.results).as_posix())

    def is_carried_on_by(self, study: dict[str, Any], fingerprints: dict[str, Any]) -> bool:
        """Whether that study has all the scores of the one here, so that nothing would be lost."""
        if not self.record or "fingerprints" not in self.record:
            return bool(self.record and self.record["study"] == study)
        before, settings = self.record["fingerprints"], self.record["study"]
        return (
            before["protocol"] == fingerprints["protocol"]
            and all(
                fingerprints[kind].get(name) == aspects
                for kind in ("datasets", "classifiers")
                for name, aspects in before[kind].items()
            )
            and set(settings["metrics"]) <= set(study["metrics"])
        )
