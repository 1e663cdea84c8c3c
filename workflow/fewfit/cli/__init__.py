"""The `fewfit` command."""

import argparse
import atexit
import gc
import os
import sys

import fewfit
from fewfit.cli.output import tell
from fewfit.errors import InputError, describe
from fewfit.jit.short_loops import expect_short_loops
from fewfit.notes import heard_by
from fewfit.remedies import worded


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:  # the process is fewfit's own
        gc.set_threshold(200_000)  # see jobs/load.py
        atexit.register(gc.freeze)
        expect_short_loops()
    try:
        options = _parse(sys.argv[1:] if arguments is None else arguments)
        with heard_by(tell):
            options.func(options)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"Error: {worded(describe(error), 'flags')}", file=sys.stderr)
        return 1
    except MemoryError:
        print("Error: out of memory. Use fewer rows, columns or classes.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    from fewfit.cli import label_commands, listing, model_commands, rebuild, study_commands

    end = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(prog="fewfit", description=fewfit.__doc__)
    parser.add_argument("--version", action="version", version=f"fewfit {fewfit.__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", dest="command", required=True)
    for module in label_commands, study_commands, listing, rebuild, model_commands:
        module.add_commands(subparsers)
    options = parser.parse_args(arguments[:end] if arguments[:1] == ["run"] else arguments)
    options.for_snakemake = arguments[end + 1 :]
    return options
