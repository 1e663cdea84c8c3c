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
from fewfit.interrupts import ctrl_c_held
from fewfit.locations import PACKAGE
from fewfit.pipeline.plan import Plan

NURSERY = "FEWFIT_NURSERY"  # where jobs/start.py looks for its folder
# What a stage's job would import, in the order in which a study reaches them. A job waits for an
# import that has begun, so the large libraries come first and by themselves. The figures' jobs are
# few and import matplotlib themselves, which would otherwise count in the memory of every job.
IMPORTS = {
    "download": "fewfit.datasets.download",
    "prepare": "pandas fewfit.datasets.prepare fewfit.report.reading",
    "split": "fewfit.protocol.defaults fewfit.protocol.splits",
    "train": "fewfit.jobs.train fewfit.jit.numba_internals",
    "gather": "fewfit.jobs.gather",
    "refit_ahead": "pandas scipy.special fewfit.jobs.leaders scipy.cluster.hierarchy",
    "tables": "pyarrow.dataset fewfit.analysis.forecast fewfit.analysis.tables",
    "report": "fewfit.report.page.write fewfit.report.study.closing",
    "publish": "fewfit.publishing.publish",
}
READING = ("download", "prepare", "split")
AFTER_SCORES = ("refit_ahead", "tables", "report", "publish")
FOR_ESTIMATORS = ["fewfit.classifiers.adapters.estimator", "fewfit.classifiers.adapters.importing"]


class Nursery:
    """Where it cannot be started, each job imports for itself."""

    running: "Nursery | None" = None

    def __init__(self, imports: dict[str, list[str]]) -> None:
        self._folder, (self._line, theirs) = "", socket.socketpair()
        with ctrl_c_held(), suppress(OSError), theirs, socket.socket(socket.AF_UNIX) as listener:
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
            atexit.register(self._end, process)

    @classmethod
    def of(cls, plan: Plan, unlikely: tuple[str, ...] = ()) -> "Nursery":
        """This process's own. The sooner it starts, the more it has imported for the first job."""
        cls.running = cls.running or cls(imports_of(plan, unlikely))
        return cls.running

    def open(self) -> None:
        """To the jobs that this process starts."""
        os.environ[NURSERY] = self._folder

    def close(self) -> None:
        self._line.close()

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(KeyboardInterrupt):  # the run is over, and the nursery ends by itself
            self.close()
            process.wait()


def imports_of(plan: Plan, unlikely: tuple[str, ...] = ()) -> dict[str, list[str]]:
    """A job of an `unlikely` stage imports for itself.

    So does a user's classifier, unless it is scikit-learn's: another library may not bear a fork.
    """
    imports = {stage: names.split() for stage, names in IMPORTS.items()}
    if len(plan.datasets) > 1:  # the checks of some tables need these
        imports["prepare"] += ["scipy.special", "scipy.sparse.csgraph"]
    names = {name for names in plan.untrained.values() for name in names}
    for spec in (part for name in sorted(names) for part in plan.classifiers[name].parts):
        module = (spec.estimator or "").rpartition(".")[0]
        imports["train"] += [module_of(spec.algorithm)] if spec.algorithm else []
        imports["train"] += FOR_ESTIMATORS * bool(spec.estimator)
        imports["train"] += [module] * module.startswith("sklearn.")
    unlikely += READING * all(Path(plan.splits(name)).exists() for name in plan.datasets)
    unlikely += ("train",) * (not names)
    return {key: [*dict.fromkeys(each)] for key, each in imports.items() if key not in unlikely}
