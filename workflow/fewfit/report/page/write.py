"""report.html: one file that holds its text, its numbers and its charting library."""

import json
import zlib
from base64 import b64encode
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import yaml
from jinja2.utils import htmlsafe_json_dumps

from fewfit.analysis.outputs import has_kinds
from fewfit.datasets.mirror import split_login
from fewfit.datasets.sheets import quoting
from fewfit.files import write_text
from fewfit.report import wording
from fewfit.report.page import tables
from fewfit.report.page.data import page_data
from fewfit.report.page.templates import asset, templates
from fewfit.report.study import methods, outlook, readable, reproduction, savings, streams
from fewfit.report.study.answer import answer
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from fewfit.report.study.winners import winners_grid
from fewfit.specs import ClassifierSpec, Study

SCRIPTS = (
    *("common.js", "plot.js", "tables.js"),
    *("curves.js", "points.js", "versus.js", "mistakes.js", "timeline.js"),
    *("print.js", "views.js"),
)
MOST_UNPACKED = 20  # views; a page of more holds all but the first compressed


def write_report(stored: Results) -> None:
    views: list[str | None] = [*stored.datasets]
    if len(views) > 1:
        views.insert(0, None)
    data = page_data(stored, views)
    unpacked = list(data["views"])[: 1 if len(views) > MOST_UNPACKED else None]
    at_once = data | {"views": {name: data["views"][name] for name in unpacked}}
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
        streams=streams,
        wording=wording,
        quoting=quoting,
        methods=methods.sentences,
        has_kinds=has_kinds(stored.study),
        winners_grid=winners_grid,
        unpacked=unpacked,
        most_unpacked=MOST_UNPACKED,
        packed=_packed,
    )
    page = pages.get_template("page.html.jinja").render(
        views=views,
        config=_config(stored.study),
        own_protocols=_own_protocols(stored),
        data_json=htmlsafe_json_dumps(at_once, _compact),
        style=asset("page.css"),
        script="\n".join(map(asset, SCRIPTS)),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    write_text(stored.folder / "report.html", page)


def _compact(value: Any) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


def _packed(html: str, data: dict[str, Any]) -> str:
    return b64encode(zlib.compress(_compact({"html": html, "data": data}).encode())).decode()


def _config(study: Study) -> str:
    """The study with its groups and names resolved, less what is left at its default."""
    datasets = [
        spec.name if spec.entry else {key: value for key, value in asdict(spec).items() if value}
        for spec in study.datasets
    ]
    classifiers = [_classifier_config(spec) for spec in study.trained or study.classifiers]
    config = study.as_config | {"datasets": datasets, "classifiers": classifiers}
    del config["leave_out"], config["results"]  # `datasets` no longer holds those left out
    if study.mirror:  # the first release stored its login, and a page is passed around
        config["mirror"] = split_login(study.mirror)[0]
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _own_protocols(stored: Results) -> dict[str, list[str]]:
    """For each data set whose table decided some keys otherwise than the configuration shows."""
    shown = asdict(stored.study.protocol)
    used = {name: stored.about(name).get("protocol", shown) for name in stored.datasets}
    return {
        name: [f"{key}: {value}" for key, value in own.items() if value != shown[key]]
        for name, own in used.items()
        if own != shown
    }


def _classifier_config(spec: ClassifierSpec) -> dict[str, Any]:
    defaults = asdict(ClassifierSpec(""))
    descriptive = ("description", "family", "linear", "citation")
    parts = {"early": spec.early, "late": spec.late, "leaves": spec.leaves}
    values = asdict(spec) | {key: _classifier_config(part) for key, part in parts.items() if part}
    return {k: v for k, v in values.items() if v != defaults[k] and k not in descriptive}
