"""The script that `fewfit run` turns into: Snakemake, which Ctrl-C stops with no traceback."""

import signal
import sys

if __name__ == "__main__":
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # blocked while Python started
        from snakemake.cli import main

        main()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
