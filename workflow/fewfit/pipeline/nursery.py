"""Starting the process that forks the jobs of a local run: see jobs/nursery.py."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

from fewfit.classifiers.names import module_of
from fewfit.locations import PACKAGE
from fewfit.pipeline.plan import Plan

NURSERY = "FEWFIT_NURSERY"  # where jobs/start.py looks for its folder
# What a stage's job would import, in the order in which a study reaches them. A job waits for an
# import that has begun, so the large libraries come first and by themselves.
IMPORTS = {
    "download": "fewfit.datasets.download",
    "prepare": "pandas fewfit.datasets.prepare fewfit.report.reading",
    "split": "fewfit.protocol.defaults fewfit.protocol.splits",
    "train": "fewfit.jobs.train fewfit.jit.numba_internals",
    "refit_ahead": "pandas scipy.special fewfit.jobs.leaders scipy.cluster.hierarchy",
    "gather": "fewfit.jobs.gather",
    "tables": "pyarrow.dataset fewfit.analysis.forecast fewfit.analysis.tables",
    "figures": "matplotlib matplotlib.text matplotlib.axes matplotlib.figure fontTools.subset "
    "fewfit.report.figures.write",
    "report": "fewfit.report.page.write fewfit.report.study.closing",
    "publish": "fewfit.publishing.publish",
}
FOR_ESTIMATORS = ["fewfit.classifiers.adapters.estimator", "fewfit.classifiers.adapters.importing"]


class Nursery:
    """Where it cannot be started, each job imports for itself."""

    running: "Nursery | None" = None

    def __init__(self, imports: dict[str, list[str]]) -> None:
        self._folder, (self._line, theirs) = "", socket.socketpair()
        with suppress(OSError), theirs, socket.socket(socket.AF_UNIX) as listener:
            folder = tempfile.mkdtemp(prefix="fewfit-")  # which only this user can enter
            with chdir(folder):
                listener.bind("socket")
            listener.listen(socket.SOMAXCONN)
            script = str(PACKAGE / "jobs" / "load.py")
            process = subprocess.Popen(
                [sys.executable, "-P", script, "--nursery", folder, json.dumps(imports)],
                stdin=listener.fileno(),
                stdout=theirs.fileno(),
            )
            self._folder = folder
            atexit.register(process.wait)
            atexit.register(self.close)

    @classmethod
    def of(cls, plan: Plan, has_read: bool = False) -> "Nursery":
        """This process's own. The sooner it starts, the more it has imported for the first job."""
        cls.running = cls.running or cls(imports_of(plan, has_read))
        return cls.running

    def open(self) -> None:
        """To the jobs that this process starts."""
        os.environ[NURSERY] = self._folder

    def close(self) -> None:
        self._line.close()


def imports_of(plan: Plan, has_read: bool = False) -> dict[str, list[str]]:
    """Of a user's classifiers, only scikit-learn's are sure to bear being forked."""
    imports = {stage: names.split() for stage, names in IMPORTS.items()}
    if has_read or all(Path(plan.splits(name)).exists() for name in plan.datasets):
        del imports["download"], imports["prepare"], imports["split"]
    elif len(plan.datasets) > 1:
        imports["prepare"] += ["scipy.special", "scipy.sparse.csgraph"]
    names = {name for names in plan.untrained.values() for name in names}
    for spec in (part for name in sorted(names) for part in plan.classifiers[name].parts):
        module = (spec.estimator or "").rpartition(".")[0]
        imports["train"] += [module_of(spec.algorithm)] if spec.algorithm else []
        imports["train"] += FOR_ESTIMATORS * bool(spec.estimator)
        imports["train"] += [module] * module.startswith("sklearn.")
    if not names:
        del imports["train"]
    return {stage: list(dict.fromkeys(names)) for stage, names in imports.items()}
