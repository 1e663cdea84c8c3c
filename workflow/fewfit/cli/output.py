"""Printing. Standard output is kept for results, so remarks go to standard error."""

import sys

from fewfit.datasets.sheets.quoting import printable
from fewfit.progress import out_of_the_way
from fewfit.remedies import Style, worded


def show(*sentences: str) -> None:
    for sentence in sentences:
        with out_of_the_way():
            print(printable(worded(sentence, "flags")))


def tell(*sentences: str, style: Style = "flags") -> None:
    for sentence in filter(None, sentences):
        with out_of_the_way():
            print(printable(worded(sentence, style)), file=sys.stderr)
