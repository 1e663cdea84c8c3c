"""The arguments of `fewfit fit` and `fewfit predict`. Their work is imported only to run it."""

import argparse
from typing import Any

from fewfit.cli.flags import add_column_flags, add_file_flags

_FORCE = "replace the file that --out names, even if it is your own"


def add_commands(subparsers: Any) -> None:
    fit = subparsers.add_parser(
        "fit",
        help="train the recommended classifier on all labelled rows, and save it",
        description="Train on all the labelled rows of a study's data set, or of a file.",
    )
    fit.add_argument(
        "data",
        nargs="?",
        default="results",
        metavar="RESULTS|DATA",
        help="a study's results folder (default: results), or a table with --target",
    )
    fit.add_argument("--dataset", metavar="NAME", help="which of the study's data sets")
    fit.add_argument(
        "--classifier",
        metavar="NAME",
        help="default: the one that the study recommends, and FewFit for a table",
    )
    fit.add_argument("--out", metavar="MODEL", help="default: the data set's name with .fewfit")
    fit.add_argument("--force", action="store_true", help=_FORCE)
    add_column_flags(fit)
    fit.set_defaults(func=_fit)

    predict = subparsers.add_parser(
        "predict",
        help="score the rows of a file with a saved model",
        description="Write each row's predicted class and probabilities to a CSV file.",
    )
    predict.add_argument("model", metavar="MODEL", help="a file from `fewfit fit`")
    predict.add_argument("data", metavar="DATA", help="a table with the model's columns")
    predict.add_argument(
        "--out", metavar="FILE", help="default: DATA's name with -predictions.csv; - for stdout"
    )
    predict.add_argument("--force", action="store_true", help=_FORCE)
    add_file_flags(predict)
    predict.add_argument(
        "--text-model", metavar="FOLDER", help="where the model's sentence model is now"
    )
    cut = predict.add_mutually_exclusive_group()
    cut.add_argument(
        "--threshold",
        type=_fraction,
        metavar="T",
        help="predict the positive class from this probability up",
    )
    cut.add_argument(
        "--recall",
        type=_fraction,
        metavar="R",
        help="choose the threshold that should find this share of the positive rows",
    )
    predict.add_argument(
        "--trust",
        action="store_true",
        help="open a model with a scikit-learn estimator, which runs code from the file",
    )
    predict.set_defaults(func=_predict)


def _fraction(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'should be between 0 and 1, such as 0.9, not "{text}"')


def _fit(arguments: argparse.Namespace) -> None:
    from fewfit.cli.fit import fit

    fit(arguments)


def _predict(arguments: argparse.Namespace) -> None:
    from fewfit.cli.predict import predict

    predict(arguments)
