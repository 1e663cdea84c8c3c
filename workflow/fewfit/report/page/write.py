"""report.html: one file that holds its text, its numbers and its charting library."""

import json
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import yaml
from jinja2.utils import htmlsafe_json_dumps

from fewfit.datasets.mirror import split_login
from fewfit.files import write_text
from fewfit.report import outlook, readable, reproduction, savings, wording
from fewfit.report.answer import answer
from fewfit.report.page import tables
from fewfit.report.page.data import page_data
from fewfit.report.page.templates import asset, templates
from fewfit.report.results import Results
from fewfit.report.rivals import choices
from fewfit.specs import ClassifierSpec, Study

SCRIPTS = (
    *("common.js", "plot.js", "tables.js"),
    *("curves.js", "points.js", "versus.js", "mistakes.js"),
    *("print.js", "views.js"),
)


def write_report(stored: Results) -> None:
    views: list[str | None] = [*stored.datasets]
    if len(views) > 1:
        views.insert(0, None)
    data = page_data(stored, views)
    pages = templates()
    pages.globals.update(
        results=stored,
        data=data,
        answer=answer,
        choices=choices,
        outlook=outlook,
        tables=tables,
        readable=readable,
        reproduction=reproduction,
        savings=savings,
        wording=wording,
    )
    page = pages.get_template("page.html.jinja").render(
        views=views,
        config=_config(stored.study),
        data_json=htmlsafe_json_dumps(data, json.dumps, allow_nan=False, separators=(",", ":")),
        style=asset("page.css"),
        script="\n".join(map(asset, SCRIPTS)),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    write_text(stored.folder / "report.html", page)


def _config(study: Study) -> str:
    """The study with its groups and names resolved, less what is left at its default."""
    datasets = [
        spec.name if spec.entry else {key: value for key, value in asdict(spec).items() if value}
        for spec in study.datasets
    ]
    classifiers = [_classifier_config(spec) for spec in study.classifiers]
    config = asdict(study) | {"datasets": datasets, "classifiers": classifiers}
    if study.mirror:  # the first release stored its login, and a page is passed around
        config["mirror"] = split_login(study.mirror)[0]
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _classifier_config(spec: ClassifierSpec) -> dict[str, Any]:
    defaults = asdict(ClassifierSpec(""))
    descriptive = ("description", "family", "linear", "citation")
    parts = {"early": spec.early, "late": spec.late}
    values = asdict(spec) | {key: _classifier_config(part) for key, part in parts.items() if part}
    return {k: v for k, v in values.items() if v != defaults[k] and k not in descriptive}
