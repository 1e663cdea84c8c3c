"""Print each dependency of pyproject.toml, pinned to its lower bound, for `make test-lowest`.

The `cluster` extra is left out, since Slurm's plugin would raise numpy and hide its bound. That
extra's bounds are the pinned versions, on which `make test-slow` runs its clusters.
"""

import tomllib
from pathlib import Path

FILE = Path(__file__).resolve().parents[1] / "pyproject.toml"
PROJECT = tomllib.loads(FILE.read_text(encoding="utf-8"))["project"]

if __name__ == "__main__":
    for requirement in PROJECT["dependencies"]:
        print(requirement.replace(">=", "=="))
