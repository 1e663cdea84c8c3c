"""Files that an estimator imported although no reading of its source could tell.

That happens after a change to `sys.path`, or by a computed name. They cannot be in the fingerprint,
so a job lists them beside its scores, and the next run compares.
"""

import json
import os
import site
import sys
from pathlib import Path
from types import ModuleType

from fewfit.files import sha256, write_text
from fewfit.locations import PACKAGE

LISTING = "imports.json"


def record(folder: Path, foreseen: list[str]) -> None:
    installed = (sys.base_prefix + "/lib", *site.getsitepackages(), site.getusersitepackages())
    modules = [each for each in list(sys.modules.values()) if isinstance(each, ModuleType)]
    named = {vars(module).get("__file__") for module in modules}
    known = (*installed, f"{PACKAGE}/")
    sources = {Path(name) for name in named if name and not name.startswith(known)}
    own = {path.resolve() for path in sources if path.suffix == ".py" and path.is_file()}
    late = [path for path in own - set(map(Path, foreseen)) if not path.is_relative_to(PACKAGE)]
    if late:
        # Relative inside the project, so that a copy of it looks at its own files.
        names = (
            os.path.relpath(path, folder) if path.is_relative_to(Path.cwd()) else str(path)
            for path in late
        )
        write_text(folder / LISTING, json.dumps(dict(zip(names, map(sha256, late), strict=True))))


def changed(folder: Path) -> str | None:
    """A listed file that is no longer as it was."""
    if not (folder / LISTING).exists():
        return None
    for name, checksum in json.loads((folder / LISTING).read_bytes()).items():
        path = os.path.normpath(folder / name)
        if not Path(path).is_file() or sha256(path) != checksum:
            return path
    return None
