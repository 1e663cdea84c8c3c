"""The user's files that a model needs: an estimator's source, and a sentence model's folder.

A model is handed on, so it names them without their folders. The user's cache remembers those.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from fewfit.files import cache_folder, path_digest


@dataclass
class OwnFiles:
    digests: dict[str, str] = field(default_factory=dict)  # of each one's path, by its name

    def named(self, path: str) -> str:
        """From the working directory if it lies in that, and otherwise by its last part."""
        if not path.startswith("/"):
            return path
        real = Path(path).resolve()
        name = str(real.relative_to(Path.cwd())) if real.is_relative_to(Path.cwd()) else real.name
        self.digests[name] = path_digest(real)
        with suppress(OSError):
            (cache_folder("places") / self.digests[name]).write_bytes(bytes(real))
        return name

    def found(self, name: str, model: Path) -> str:
        """Beside the model, or in the working directory, or where it was."""
        if name not in self.digests:
            return name
        places = [
            folder / own for folder in (model.parent, Path()) for own in (name, Path(name).name)
        ]
        with suppress(OSError):
            record = cache_folder("places") / Path(self.digests[name]).name
            places.append(Path(os.fsdecode(record.read_bytes())))
        return str(next(filter(Path.exists, places), places[0]).absolute())
