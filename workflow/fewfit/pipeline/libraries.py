"""Snakemake may have been installed alone, so this module imports nothing else."""

import shlex
import sys
from importlib.util import find_spec

from fewfit.locations import ROOT


def require_libraries() -> None:
    """Options are checked with these, and their versions are part of the fingerprints."""
    missing = [name for name in ("numba", "numpy", "pydantic", "sklearn") if not find_spec(name)]
    if missing:
        command = shlex.join([sys.executable, "-m", "pip", "install", str(ROOT)])
        sys.exit(
            f"Error: Snakemake's own environment needs fewfit's libraries, with --sdm conda too, "
            f"and lacks {', '.join(missing)}. Install them with: {command}"
        )
