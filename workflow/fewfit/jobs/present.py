"""The jobs that need only the stored tables. Each imports only what it needs."""

from pathlib import Path
from typing import Any

from fewfit.files import write_text


def tables(results: str) -> None:
    from fewfit.analysis.forecast import write_forecast
    from fewfit.analysis.switching import write_switches
    from fewfit.analysis.tables import write_tables

    for write in write_tables, write_forecast, write_switches:
        write(Path(results))


def figures(results: str, part: int = 0, parts: int = 1) -> None:
    from fewfit.report.figures.write import write_figures

    write_figures(Path(results), part, parts)


def report(results: str) -> None:
    from fewfit.analysis.outputs import CLOSING
    from fewfit.report.page.write import write_report
    from fewfit.report.study.closing import closing_text
    from fewfit.report.study.readable import write_readable
    from fewfit.report.study.results import Results

    stored = Results(results)
    write_readable(stored)
    write_report(stored)
    write_text(Path(results, CLOSING), closing_text(stored))


def publish(
    staged: str, results: str, inputs: list[str], paths: dict[str, Any], output: str
) -> None:
    from fewfit.analysis.paths import Paths
    from fewfit.publishing.publish import publish

    said = publish(Path(staged), Path(results), inputs, paths["config"], Paths(**paths))
    write_text(output, said)
