"""What a run shows at its end, in a terminal or in a notebook."""

from typing import Any

from fewfit.report.drawing import Chart
from fewfit.report.study.answer import answer
from fewfit.report.study.charts import curves_chart
from fewfit.report.study.readable import ranking_fields, ranking_notes
from fewfit.report.study.results import Results
from fewfit.report.terminal import aligned, wrapped
from fewfit.report.text_table import Field, Grid, Parts


def closing_text(tables: Results) -> str:
    """What voids the scores, then the ranking, and then the answer."""
    dataset = _only_dataset(tables)
    said = answer(tables, dataset)
    blocks = [wrapped(f"Warning: {text}") for text in said.warnings]
    if not tables.is_withheld(dataset):
        notes = map(wrapped, ranking_notes(tables, dataset))
        blocks.append("\n".join([aligned(_ranking(tables, dataset)), *notes]))
    blocks.append(wrapped(said.lead))
    blocks += [
        "\n".join([f"{heading}:", *(wrapped(text, "  ") for text in sentences)])
        for heading, sentences in said.parts.items()
    ]
    return "\n\n".join(blocks)


def closing_parts(tables: Results) -> Parts:
    dataset = _only_dataset(tables)
    said = answer(tables, dataset)
    parts: dict[str, Any] = {"Warning": said.warnings, "The answer": [said.lead], **said.parts}
    if not tables.is_withheld(dataset):
        grid = Grid("The ranking", _ranking(tables, dataset))
        parts[grid.caption] = [grid, *ranking_notes(tables, dataset)]
    return {heading: pieces for heading, pieces in parts.items() if pieces}


def leaders_chart(tables: Results) -> Chart | None:
    dataset = _only_dataset(tables)
    if tables.is_withheld(dataset) or not tables.sizes(dataset):
        return None
    return curves_chart(tables, dataset)


def _only_dataset(tables: Results) -> str | None:
    return tables.datasets[0] if len(tables.datasets) == 1 else None


def _ranking(tables: Results, dataset: str | None) -> list[Field]:
    ranking = tables.ranking(dataset)
    wanted = ["rank", "alc", "alc_64", "final", "refused"]
    columns = [column for column in wanted if ranking[column].notna().any()]
    return ranking_fields(tables, ranking, columns, averaged=dataset is None)
