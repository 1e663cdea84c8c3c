"""Print each dependency of pyproject.toml, pinned to its lower bound, for `make test-lowest`.

The extra `cluster` is left out, since Slurm's plugin would raise numpy and hide its bound. Its
bounds are the pinned versions, on which the other tests run.
"""

import tomllib
from pathlib import Path

FILE = Path(__file__).resolve().parents[1] / "pyproject.toml"
PROJECT = tomllib.loads(FILE.read_text(encoding="utf-8"))["project"]
LOWERED = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["text"]

if __name__ == "__main__":
    for requirement in LOWERED:
        print(requirement.replace(">=", "=="))
