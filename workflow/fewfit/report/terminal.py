"""Sentences and tables, laid out for a terminal."""

import textwrap

from fewfit.datasets.sheets.quoting import printable
from fewfit.remedies import Style, worded
from fewfit.report.text_table import Field, Parts

WIDTH = 96


def aligned(fields: list[Field], indent: str = "") -> str:
    columns = []
    for field in fields:
        texts = [printable(text) for text in (field.heading, *(cell.text for cell in field.cells))]
        width = max(map(len, texts))
        columns.append(
            [text.rjust(width) if field.numeric else text.ljust(width) for text in texts]
        )
    return "\n".join(indent + "  ".join(row) for row in zip(*columns, strict=True))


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
