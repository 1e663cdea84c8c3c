"""tables/checksums.json, which lists the files of one study so that a stranger among them shows."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

PATH = "tables/checksums.json"
_RESULT = re.compile(r"report\.html|(tables|figures)(/\w[\w.-]*)+")


@dataclass(frozen=True)
class Checksums:
    fewfit_study: str  # its fingerprint
    files: dict[str, str]  # by path under the results folder
    config: str | None = None  # only in stored results: `Paths` holds it, away from the tables

    def to_bytes(self) -> bytes:
        return json.dumps(
            {"fewfit_study": self.fewfit_study, "files": self.files}, indent=1
        ).encode()

    def differs(self, results: str | Path, name: str) -> bool:
        """Whether a listed file is there, but with other content."""
        path = Path(results, name)
        return name in self.files and path.is_file() and checksum(path) != self.files[name]


def read_checksums(results: str | Path) -> Checksums | None:
    """None where there is no sound list. The first release wrote none."""
    try:
        found = Checksums(**json.loads(Path(results, PATH).read_bytes()))
        return found if all(map(_RESULT.fullmatch, found.files.keys())) else None
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def checksum(path: Path) -> str:
    content = path.read_bytes()
    if path.suffix not in (".parquet", ".png", ".pdf"):
        content = content.replace(b"\r\n", b"\n")  # git on Windows changes the ends of lines
    return hashlib.sha256(content).hexdigest()
