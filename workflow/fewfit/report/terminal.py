"""What a run prints at its end."""

import textwrap
from pathlib import Path

from fewfit.report.answer import answer
from fewfit.report.readable import ranking_fields
from fewfit.report.results import Results
from fewfit.report.text_table import Field

WIDTH = 96


def closing_text(results: Path) -> str:
    """The ranking, and then the advice."""
    tables = Results(results)
    dataset = tables.datasets[0] if len(tables.datasets) == 1 else None
    ranking = tables.ranking(dataset)
    wanted = ["rank", "alc", "alc_64", "final", "refused"]
    columns = [column for column in wanted if ranking[column].notna().any()]
    table = _aligned(ranking_fields(tables, ranking, columns, averaged=dataset is None))
    said = answer(tables, dataset)
    paragraphs = [
        [said.lead, *(f"Warning: {text}" for text in said.warnings), *said.context],
        said.budgets,
        said.labels,
    ]
    blocks = ["\n".join(map(_wrapped, sentences)) for sentences in paragraphs if sentences]
    return "\n\n".join([table, *blocks])


def _aligned(fields: list[Field]) -> str:
    columns = []
    for field in fields:
        texts = [field.heading, *(cell.text for cell in field.cells)]
        width = max(map(len, texts))
        columns.append(
            [text.rjust(width) if field.numeric else text.ljust(width) for text in texts]
        )
    return "\n".join("  ".join(row) for row in zip(*columns, strict=True))


def _wrapped(text: str) -> str:
    # A control character in a class's name must not reach the terminal.
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, WIDTH, break_on_hyphens=False, break_long_words=False)
