"""report.html: one file that holds its text, its numbers and its charting library."""

import json
import re
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from fewfit.datasets.mirror import split_login
from fewfit.files import write_text
from fewfit.report import outlook, readable, reproduction, wording
from fewfit.report.answer import answer
from fewfit.report.page import tables
from fewfit.report.page.data import page_data
from fewfit.report.results import Results
from fewfit.report.rivals import choices
from fewfit.specs import ClassifierSpec, Study

ASSETS = Path(__file__).parent / "assets"
SCRIPTS = (
    *("common.js", "plot.js", "tables.js"),
    *("curves.js", "points.js", "versus.js", "mistakes.js"),
    *("print.js", "views.js"),
)


def write_report(results: Path) -> None:
    stored = Results(results)
    views: list[str | None] = [*stored.datasets]
    if len(views) > 1:
        views.insert(0, None)
    data = page_data(stored, views)
    templates = Environment(
        loader=PackageLoader("fewfit.report.page", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["unbroken"] = _unbroken
    templates.globals.update(
        results=stored,
        data=data,
        answer=answer,
        choices=choices,
        outlook=outlook,
        tables=tables,
        readable=readable,
        reproduction=reproduction,
        wording=wording,
    )
    page = templates.get_template("page.html.jinja").render(
        views=views,
        config=_config(stored.study),
        data_json=htmlsafe_json_dumps(data, json.dumps, allow_nan=False, separators=(",", ":")),
        style=(ASSETS / "page.css").read_text(encoding="utf-8"),
        script="\n".join((ASSETS / name).read_text(encoding="utf-8") for name in SCRIPTS),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    write_text(Path(results, "report.html"), page)


def _unbroken(sentence: str) -> Markup:
    """A browser would break a line inside a name such as W-NB-S, or a flag such as --drop."""
    hyphenated = r"(?<![\w-])(\w{1,12}|-)(-\w{1,12}){1,3}\b"
    return Markup(re.sub(hyphenated, r'<span class="whole">\g<0></span>', str(escape(sentence))))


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
