"""The script that `fewfit run` turns into: Snakemake, which Ctrl-C stops with no traceback."""

import atexit
import gc
import signal
import sys

if __name__ == "__main__":
    gc.set_threshold(200_000)  # see jobs/start.py
    atexit.register(gc.freeze)
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # blocked while Python started
        from snakemake.cli import main

        main()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
