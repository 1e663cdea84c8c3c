"""A result as a notebook's cell shows it."""

from fewfit.remedies import worded
from fewfit.report.drawing import Chart
from fewfit.report.page.templates import asset, templates
from fewfit.report.text_table import Parts


def cell_html(parts: Parts, chart: Chart | None) -> str:
    page = templates().get_template("cell.html.jinja")
    return page.render(parts=parts, chart=chart, worded=worded, style=asset("chart.css"))
