"""What every rule runs: `python -IS start.py STAGE LOG`, with its task on standard input.

It hands its job to the run's nursery, or becomes load.py where there is none. A study may start it
a thousand times, so it imports only modules that are written in C.
"""

import _signal
import _socket
import marshal
import os
import sys

NURSERY = "FEWFIT_NURSERY"  # names the folder of its socket
STAGE_BYTES = 32


def hand_over(folder: str) -> None:
    """End as the job does. It returns only if the nursery has gone without starting it."""
    here, line = os.getcwd(), _socket.socket(_socket.AF_UNIX)  # noqa: PTH109
    files = b"".join(each.to_bytes(4, sys.byteorder) for each in (0, 1, 2))
    try:
        os.chdir(folder)  # a socket's path may be only about 100 bytes long
        line.connect("socket")
        stage = sys.argv[1].encode().ljust(STAGE_BYTES)
        line.sendmsg([stage], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, files)])
        line.sendall(marshal.dumps((sys.argv[1:], here, dict(os.environ))))
        is_started = bool(line.recv(1))
    except OSError:
        is_started = False
    if is_started:
        os._exit(0 if line.recv(1) == b"0" else 1)
    os.chdir(here)


if __name__ == "__main__":
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # or Ctrl-C shows a traceback
    os.dup2(1, 2)  # see Invocation.command
    if folder := os.environ.pop(NURSERY, None):
        hand_over(folder)
    script = __file__.removesuffix("start.py") + "load.py"
    _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGINT])  # while Python starts again
    os.execv(sys.executable, [sys.executable, "-P", script, *sys.argv[1:]])
