"""Starting the process that forks the jobs of a local run: see jobs/nursery.py."""

import atexit
import os
import socket
import subprocess
import tempfile
from contextlib import chdir, suppress

NURSERY = "FEWFIT_NURSERY"  # where jobs/start.py looks for its folder


class Nursery:
    """Where it cannot be started, each job imports for itself."""

    def __init__(self, command: list[str]) -> None:
        self._folder, (self._line, theirs) = "", socket.socketpair()
        with suppress(OSError), theirs, socket.socket(socket.AF_UNIX) as listener:
            folder = tempfile.mkdtemp(prefix="fewfit-")  # which only this user can enter
            with chdir(folder):
                listener.bind("socket")
            listener.listen(socket.SOMAXCONN)
            process = subprocess.Popen(
                command,
                stdin=listener.fileno(),
                stdout=theirs.fileno(),
                env=os.environ | {NURSERY: folder},
            )
            self._folder = folder
            atexit.register(process.wait)
            atexit.register(self.close)

    def open(self) -> None:
        """To the jobs that this process starts."""
        os.environ[NURSERY] = self._folder

    def close(self) -> None:
        self._line.close()
