"""fewfit's speed and memory beside its peers, on the same splits, with one thread each.

Usage: python tests/benchmarks/speed.py [ROW ...] [--mirror FOLDER] [--khiops-python PYTHON]
       [--earlier-python PYTHON] [--table bank.csv] [--every N] [--repeats N]

Prints a Markdown table, and exits with 1 if a target is missed. Weka needs Debian's `weka` and a
JDK. Khiops needs a virtual environment of its own that holds the package `khiops`. Whole commands
take turns with an earlier fewfit, which needs one too, and read UCI's Bank Marketing from --table.
"""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

# Set before numpy is loaded, here and in every process that this one starts.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
sys.path.append(str(Path(__file__).resolve().parents[1]))

ROWS = {
    "first-answer": ("commands", "first_answer"),
    "predict": ("commands", "predict"),
    "in-a-program": ("commands", "in_a_program"),
    "default-study": ("commands", "default_study"),
    "paper-study": ("commands", "paper_study"),
    "wide-study": ("commands", "wide_study"),
    "against-baselines": ("commands", "against_baselines"),
    "weka": ("against_weka", "each_classifier"),
    "learning-curve": ("against_learning_curve", "measure"),
    "khiops": ("against_khiops", "measure"),
    "workflow": ("whole_studies", "against_weka"),
    "wide-models": ("wide_models", "measure"),
    "overhead": ("overhead", "measure"),
    "scaling": ("scaling", "measure"),
    "every-call": ("every_call", "measure"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--mirror", type=os.path.abspath, help="a folder laid out like UCI's")
    parser.add_argument("--khiops-python", type=os.path.abspath, help="a Python that has khiops")
    parser.add_argument(
        "--earlier-python", type=os.path.abspath, help="a Python that has an earlier fewfit"
    )
    parser.add_argument("--table", type=os.path.abspath, help="bank.csv, whose target is y")
    parser.add_argument("--every", type=int, default=1, help="take every Nth data set of a study")
    parser.add_argument("--repeats", type=int, default=10, help="of the paper's study")
    parser.add_argument("--only", default="", help="of every-call: a pattern for the calls' names")
    parser.add_argument("--inputs", default="", help="of every-call: a pattern, as table-rows")
    parser.add_argument("--keep", type=os.path.abspath, help="a folder for every-call's inputs")
    parser.add_argument(
        "--smoke", action="store_true", help="tiny inputs: the figures mean nothing"
    )
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no row is named {', '.join(sorted(unknown))}. They are: {', '.join(ROWS)}")

    print("| measure | result | target | verdict | detail |\n|---|---|---|---|---|", flush=True)
    verdicts = []
    for name in options.rows or ROWS:
        module, function = ROWS[name]
        for line in getattr(import_module(f"speed_rows.{module}"), function)(options):
            print(f"| {' | '.join(line)} |", flush=True)
            verdicts.append(line.verdict)
    return int("missed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
