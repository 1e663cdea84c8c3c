"""report.html: one file that holds its text, its charts and its scripts."""

import json
import zlib
from base64 import b64encode
from dataclasses import asdict
from typing import Any, NamedTuple

import yaml
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from fewfit.datasets.mirror import split_login
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.files import write_text
from fewfit.report.blocks import Aside, Code, Fold, Piece, Section, folded
from fewfit.report.page.data import view_data
from fewfit.report.page.glance import glance
from fewfit.report.page.tables import view_id
from fewfit.report.page.templates import asset, frame, templates
from fewfit.report.page.view import sections
from fewfit.report.study import methods, readable
from fewfit.report.study.results import Results
from fewfit.specs import ClassifierSpec, Study

SCRIPTS = ("charts.js", "tables.js", "versus.js", "views.js")
MOST_UNPACKED = 20  # views; a page of more holds all but the first compressed
# The sections that the menu names, by the end of their address.
LINKS = {
    "score": "How good",
    "winners": "Who wins where",
    "sets": "Data sets",
    "columns": "Columns",
    "labels": "More labels",
    "beware": "Beware",
    "evidence": "Evidence",
}


class View(NamedTuple):
    dataset: str | None
    id: str
    title: str
    links: dict[str, str]
    html: Markup
    data: dict[str, Any]


def write_report(stored: Results) -> None:
    names = [None] * (len(stored.datasets) > 1) + [*stored.datasets]
    views: list[View] = []
    packed = {}
    for view in (_view(stored, dataset) for dataset in names):
        if views and len(names) > MOST_UNPACKED:  # at once, since all of them would fill the memory
            packed[view.id] = _packed(view.html, view.data)
            view = view._replace(html=Markup(), data={})
        views.append(view)
    data = {
        "classifiers": stored.classifiers,
        "plain": stored.plain_names,
        "views": {view.id: view.data for view in views if view.id not in packed},
    }
    page = (
        templates(has_script=True)
        .get_template("report.html.jinja")
        .render(
            name=views[0].title,
            views=views,
            packed=packed,
            settings=_macros().blocks([_settings(stored)], 2),
            data_json=htmlsafe_json_dumps(data, _compact),
            script='"use strict";\n' + asset(*SCRIPTS),
            **frame(),
        )
    )
    write_text(stored.folder / "report.html", page)


def _macros() -> Any:
    return templates(has_script=True).get_template("blocks.html.jinja").module


def _view(results: Results, dataset: str | None) -> View:
    id, pieces = view_id(dataset), sections(results, dataset)
    title = (
        f"{counted(len(results.classifiers), 'classifier')} on {len(results.datasets)} data sets"
    )
    title = results.title(dataset) if dataset else title
    ids = [each.id for each in pieces if isinstance(each, Section) and each.id]
    links = {id: "Answer"} | {each: LINKS[each.rpartition("/")[2]] for each in ids}
    html = _macros().first_screen(title, glance(results, dataset)) + _macros().blocks(pieces, 2)
    return View(dataset, id, title, links, html, view_data(results, dataset))


def _settings(results: Results) -> Section:
    study, record = results.study, results.record
    protocol = study.protocol
    how = (
        f"Each fold has {counted(protocol.repeats, f'{protocol.draws} draw')} of each size, and "
        "every classifier sees the same ones."
    )
    if protocol.is_prequential:
        when = f"{counted(protocol.delay, 'row')} late" if protocol.delay else "at once"
        how = f"Labels come {when}, and every classifier sees the same orders."
    said = [f"Resampling: {protocol.resampling}. {how} The seed is {protocol.seed}."]
    for name, keys in _own_protocols(results).items():
        said.append(f"To suit its table, {name} has {joined(keys)}.")
    for name, versions in record.get("stored_versions", {}).items():
        said.append(f"The baseline {name} was made by fewfit {versions['fewfit']}.")
    paragraph = " ".join(f"{text}." for text, _ in methods.sentences(results))
    where = "The folder tables/readable has this paragraph with its citations, and their BibTeX."
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    pieces: list[Piece] = [
        " ".join(said),
        f"Stored, and not trained here: {joined(study.stored)}." * bool(study.stored),
        folded(readable.classifiers_grid(results)),
        Fold("The methods, for a paper", [paragraph, Aside(where)]),
        Fold("The configuration", [Code(_config(study))]),
        Aside(f"The study ran with {versions}."),
    ]
    return Section("Settings", pieces, id="study")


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
