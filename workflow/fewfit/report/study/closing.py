"""What a run prints at its end."""

from fewfit.report.study.answer import answer
from fewfit.report.study.readable import ranking_fields, ranking_notes
from fewfit.report.study.results import Results
from fewfit.report.terminal import aligned, wrapped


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
