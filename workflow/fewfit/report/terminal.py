"""Sentences and tables, laid out for a terminal."""

import textwrap

from fewfit.datasets.sheets.quoting import printable
from fewfit.remedies import Style, worded
from fewfit.report.text_table import Field, Parts, padded

WIDTH = 96


def aligned(fields: list[Field], indent: str = "") -> str:
    columns = [padded(field, lambda cell: printable(cell.text)) for field in fields]
    return "\n".join((indent + "  ".join(row)).rstrip() for row in zip(*columns, strict=True))


def wrapped(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        printable(text), WIDTH - len(indent), break_on_hyphens=False, break_long_words=False
    )
    return "\n".join(indent + line for line in lines)


def laid_out(parts: Parts, style: Style) -> str:
    blocks = []
    for heading, pieces in parts.items():
        lines = [printable(heading) + ":" * (heading[-1] != "?")]
        for each in pieces:
            lines.append(
                wrapped(worded(each, style), "  ")
                if isinstance(each, str)
                else aligned(each.fields, "  ")
            )
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
