"""A result as a notebook's cell shows it."""

from typing import Any

from fewfit.remedies import worded
from fewfit.report.page.templates import templates
from fewfit.report.text_table import Parts


def cell_html(parts: Parts, chart: dict[str, Any] | None) -> str:
    """`chart` is a `drawing`, and may have a "key" of names and their colours."""
    page = templates().get_template("cell.html.jinja")
    return page.render(parts=parts, chart=chart, worded=worded)
