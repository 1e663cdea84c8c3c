"""Where the workflow's own files are, in a checkout and in an installed wheel."""

from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the top level of the checkout inside the package.
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"


def read_resources(*names: str) -> dict[str, dict[str, Any]]:
    """YAML files as one: each part holds that part of them all."""
    import yaml  # most jobs read none

    parts: dict[str, dict[str, Any]] = {}
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    for name in names:
        for part, entries in yaml.load((RESOURCES / name).read_bytes(), loader).items():
            parts.setdefault(part, {}).update(entries)
    return parts
