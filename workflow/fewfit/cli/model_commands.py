"""The arguments of the commands on saved models. Their work is imported only to run it."""

import argparse
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from fewfit.cli.flags import FORCE, add_column_flags, add_file_flags, whole


def add_commands(subparsers: Any) -> None:
    for add in _add_fit, _add_predict, _add_evaluate, _add_explain:
        add(subparsers)


def _add_fit(subparsers: Any) -> None:
    fit = subparsers.add_parser(
        "fit",
        help="train the recommended classifier on all labelled rows, and save it",
        description="Train on all the labelled rows of a study's data set, or of a file.",
    )
    fit.add_argument(
        "data",
        nargs="?",
        metavar="RESULTS|DATA",
        help="a study's results folder, or a table; default: results, or else the job's table",
    )
    fit.add_argument("--dataset", metavar="NAME", help="which of the study's data sets")
    fit.add_argument(
        "--classifier",
        metavar="NAME",
        help="default: the one that the study recommends, and FewFit for a table",
    )
    fit.add_argument("--out", metavar="MODEL", help="default: the data set's name with .fewfit")
    fit.add_argument("--force", action="store_true", help=FORCE)
    add_column_flags(fit)
    fit.set_defaults(func=partial(_run, "fit"))


def _add_predict(subparsers: Any) -> None:
    predict = subparsers.add_parser(
        "predict",
        help="score the rows of a file with a saved model",
        description="Write each row's predicted class and probabilities to a CSV file.",
    )
    _add_model_and_out(predict, "FILE", "default: DATA's name with -predictions.csv; - for stdout")
    predict.add_argument("data", metavar="DATA", help="a table with the model's columns")
    add_file_flags(predict)
    predict.add_argument(
        "--top", type=whole(1, 10**9), metavar="N", help="list the N likeliest rows, in order"
    )
    predict.add_argument("--positive", metavar="CLASS", help="the class that --top ranks by")
    predict.add_argument(
        "--unlabelled", action="store_true", help="score only the rows that lack a label"
    )
    predict.add_argument(
        "--reasons",
        type=whole(1, 100),
        metavar="K",
        help="name the K columns behind each prediction",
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
    cut.add_argument(
        "--costs",
        type=_costs,
        metavar="FALSE_ALARM,MISS",
        help="choose the threshold at which these two mistakes cost the least",
    )
    cut.add_argument(
        "--accuracy",
        type=_fraction,
        metavar="A",
        help="mark each row automatic or refer, so that this share of the automatic ones is right",
    )
    predict.set_defaults(func=partial(_run, "predict"))


def _add_evaluate(subparsers: Any) -> None:
    evaluate = subparsers.add_parser(
        "evaluate",
        help="score a saved model on a labelled file, and say whether it has got worse",
        description="Print every metric with its interval, beside the estimate from training.",
    )
    _add_model_and_out(evaluate, "FILE", "write the metrics to a CSV file too")
    evaluate.add_argument(
        "data", metavar="DATA", help="a table with the model's columns and target"
    )
    add_file_flags(evaluate)
    evaluate.add_argument(
        "--accuracy", type=_fraction, metavar="A", help="check the promise of predict --accuracy"
    )
    evaluate.set_defaults(func=partial(_run, "evaluate"))


def _add_explain(subparsers: Any) -> None:
    explain = subparsers.add_parser(
        "explain",
        help="write a page on how good a saved model is, and what it leans on",
        description="Write one offline page for a model.",
    )
    _add_model_and_out(explain, "PAGE", "default: MODEL's name with -explained.html")
    explain.set_defaults(func=partial(_run, "explain"))


def _add_model_and_out(parser: argparse.ArgumentParser, out: str, purpose: str) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `fewfit fit`")
    parser.add_argument("--out", metavar=out, help=purpose)
    parser.add_argument("--force", action="store_true", help=FORCE)
    parser.add_argument(
        "--trust",
        action="store_true",
        help="open a model with a scikit-learn estimator, which runs code from the file",
    )
    parser.add_argument(
        "--text-model", metavar="FOLDER", help="where the model's sentence model is now"
    )


def _costs(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        false_alarm, miss = map(float, text.split(","))
        if 0 < false_alarm < 1e100 and 0 < miss < 1e100:
            return false_alarm, miss
    raise argparse.ArgumentTypeError(
        "should be two numbers above 0, the costs of a false alarm and of a miss, such as 1,5, "
        f'not "{text}"'
    )


def _fraction(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'should be between 0 and 1, such as 0.9, not "{text}"')


def _run(command: str, arguments: argparse.Namespace) -> None:
    getattr(import_module(f"fewfit.cli.{command}"), command)(arguments)
