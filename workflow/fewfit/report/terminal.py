"""What a run prints at its end."""

import textwrap

from fewfit.datasets.sheets.quoting import printable
from fewfit.report.answer import answer
from fewfit.report.readable import ranking_fields, ranking_notes
from fewfit.report.results import Results
from fewfit.report.text_table import Field

WIDTH = 96


def closing_text(tables: Results) -> str:
    """What voids the scores, then the ranking, and then the answer."""
    dataset = tables.datasets[0] if len(tables.datasets) == 1 else None
    said = answer(tables, dataset)
    blocks = [wrapped(f"Warning: {text}") for text in said.warnings]
    blocks += [] if tables.is_withheld(dataset) else [_ranking(tables, dataset)]
    blocks.append(wrapped(said.lead))
    blocks += [
        "\n".join([f"{heading}:", *(wrapped(text, "  ") for text in sentences)])
        for heading, sentences in said.parts.items()
    ]
    return "\n\n".join(blocks)


def _ranking(tables: Results, dataset: str | None) -> str:
    ranking = tables.ranking(dataset)
    wanted = ["rank", "alc", "alc_64", "final", "refused"]
    columns = [column for column in wanted if ranking[column].notna().any()]
    table = aligned(ranking_fields(tables, ranking, columns, averaged=dataset is None))
    return "\n".join([table, *map(wrapped, ranking_notes(tables, dataset))])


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
