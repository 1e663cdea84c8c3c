"""What a run prints at its end."""

import textwrap
from pathlib import Path

from fewfit.datasets.sheets.quoting import printable
from fewfit.report.answer import answer
from fewfit.report.readable import ranking_fields, ranking_notes
from fewfit.report.results import Results
from fewfit.report.text_table import Field

WIDTH = 96


def closing_text(results: Path) -> str:
    """What voids the scores, then the ranking, and then the answer."""
    tables = Results(results)
    dataset = tables.datasets[0] if len(tables.datasets) == 1 else None
    said = answer(tables, dataset)
    blocks = [_wrapped(f"Warning: {text}") for text in said.warnings]
    blocks += [_ranking(tables, dataset), _wrapped(said.lead)]
    blocks += [
        "\n".join([f"{heading}:", *(_wrapped(text, "  ") for text in sentences)])
        for heading, sentences in said.parts.items()
    ]
    return "\n\n".join(blocks)


def _ranking(tables: Results, dataset: str | None) -> str:
    ranking = tables.ranking(dataset)
    wanted = ["rank", "alc", "alc_64", "final", "refused"]
    columns = [column for column in wanted if ranking[column].notna().any()]
    table = _aligned(ranking_fields(tables, ranking, columns, averaged=dataset is None))
    return "\n".join([table, *map(_wrapped, ranking_notes(tables, dataset))])


def _aligned(fields: list[Field]) -> str:
    columns = []
    for field in fields:
        texts = [field.heading, *(cell.text for cell in field.cells)]
        width = max(map(len, texts))
        columns.append(
            [text.rjust(width) if field.numeric else text.ljust(width) for text in texts]
        )
    return "\n".join("  ".join(row) for row in zip(*columns, strict=True))


def _wrapped(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        printable(text), WIDTH - len(indent), break_on_hyphens=False, break_long_words=False
    )
    return "\n".join(indent + line for line in lines)
