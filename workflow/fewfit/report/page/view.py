"""One view of the report below its first screen: the answer's parts, and then the evidence."""

import shlex

from fewfit.analysis.outputs import has_kinds
from fewfit.report.blocks import Aside, Caution, Code, Fold, Piece, Section
from fewfit.report.page import evidence, tables
from fewfit.report.study import charts, outlook, savings, streams
from fewfit.report.study.answer import answer, rivals_finding
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from fewfit.report.study.winners import winners_finding, winners_grid
from fewfit.report.wording import some_of


def sections(results: Results, dataset: str | None) -> list[Piece]:
    said, id = answer(results, dataset), tables.view_id(dataset)
    found = [] if dataset is None else results.cautions(dataset)
    cautions = [Caution(text) if text in found else text for text in said.cautions]
    beware = Section("What to beware of", cautions, id=f"{id}/beware")
    pieces: list[Piece] = [beware] if found else []
    if dataset and said.change:
        pieces.append(Section(streams.change_finding(results, dataset), said.change, "Along time"))
    how_good = Section(
        rivals_finding(results, dataset),
        [*said.score, *said.classifier[1:]],
        "How good it is",
        f"{id}/score",
    )
    if dataset is None:
        pieces += [how_good, *_across(results)]
    else:
        pieces += [how_good, _columns(results, dataset), _more_labels(results, dataset)]
    if said.baselines:
        heading, _, more = said.baselines[0].partition(". ")
        rest = [more, *said.baselines[1:]]
        pieces.append(Section(heading.rstrip("."), rest, "Against the baselines"))
    if said.savings:
        pieces.append(_savings(results, dataset))
    if dataset:
        pieces.append(_found(results, dataset))
    if said.labels and not dataset:
        pieces.append(Section("What more labels would buy", said.labels))
    pieces += [beware] * (not found)
    if dataset:
        pieces.append(_next_step(results, dataset))
    folds = [] if results.is_withheld(dataset) else evidence.folds(results, dataset)
    about = "The evidence" if folds else "What was read"
    return [*pieces, Section(about, [*folds, evidence.data(results, dataset)], id=f"{id}/evidence")]


def _across(results: Results) -> list[Piece]:
    pieces: list[Piece] = []
    if has_kinds(results.study):
        how = (
            "The data sets are divided in five ways. Each row ranks the classifiers on one kind, "
            "by the area under the learning curve (ALC). The lead is the first's over the second, "
            "in points, and its interval does not allow for their having been picked as the best."
        )
        grid = winners_grid(results)
        pieces.append(
            Section(winners_finding(results), [Aside(how), grid], "Who wins where", "all/winners")
        )
    picked = [choices(results, name)[-1].name for name in results.datasets]
    most = max(picked, key=picked.count)
    heading = f"{most} is recommended on {some_of(picked.count(most), len(picked), 'data set')}"
    how = (
        f"With the most labels tried. {outlook.rule(results)} Each name leads to that set's answer."
    )
    grid = tables.overview_grid(results)
    return [*pieces, Section(heading, [Aside(how), grid], "Data set by data set", "all/sets")]


def _columns(results: Results, dataset: str) -> Section | None:
    if results.is_withheld(dataset) or not (by_leader := results.columns(dataset)):
        return None
    (name, first), *others = by_leader.items()
    folds = [
        Fold(f"For {other}, from a quicker look", columns.worth()) for other, columns in others
    ]
    section = first.section(f"{tables.view_id(dataset)}/columns", folds)
    if name == choices(results, dataset)[-1].name:
        return section
    return section._replace(
        heading=section.heading.replace("It", name, 1), topic=f"{section.topic} to {name}"
    )


def _more_labels(results: Results, dataset: str) -> Section | None:
    if not (sentences := answer(results, dataset).labels):
        return None
    name, id = choices(results, dataset)[-1].name, f"{tables.view_id(dataset)}/labels"
    topic, rows = "What more labels would buy", outlook.trusted_gains(results, dataset, name)
    if rows.empty or results.on_whole_table(dataset, name):
        return Section(topic, sentences, id=id)
    how = "The forecast gain over what the rows in hand give. The band is a 90% interval."
    if results.metric == "auc" and len(results.about(dataset)["classes"]) > 2:
        how += (
            " With many classes, the share of rows that are right can gain far more than the AUC."
        )
    chart = charts.forecast_chart(results, name, rows)
    return Section(
        outlook.labels_finding(results, rows), [*sentences, Aside(how), chart], topic, id
    )


def _savings(results: Results, dataset: str | None) -> Section:
    grid, median = savings.savings_grid(results, dataset), ", as the median over the data sets"
    how = (
        "Each column is a number of labels drawn at random. A cell gives the number of chosen "
        f"labels that the same classifier needs for the same score{median * (not dataset)}. "
        "“Never” means not within the sizes tried."
    )
    said = answer(results, dataset).savings
    return Section("What choosing the rows saves", [*said, Aside(how * bool(grid)), grid])


def _found(results: Results, dataset: str) -> Section | None:
    if (rows := savings.found_rows(results, dataset)) is None:
        return None
    how = "The share of a training fold's rows of that class that each strategy has asked for."
    pieces: list[Piece] = [Aside(how), charts.found_chart(results, rows)]
    return Section(savings.found_finding(results, dataset, rows), pieces, "What is found")


def _next_step(results: Results, dataset: str) -> Section:
    which = f" --dataset {shlex.quote(dataset)}" * (len(results.datasets) > 1)
    steps: list[Piece] = [
        "To train it on all the rows, run this on the folder of this report:",
        Code(f"fewfit fit FOLDER{which}"),
    ]
    if results.is_withheld(dataset):
        steps = ["Follow the warning, and run the study again. Until then there is no ranking."]
    elif results.study.protocol.is_prequential:
        steps = ["To use it in a Python program, give its name or its definition to fewfit.stream."]
    check = "First check how the table was read: “The data” below has notes on that."
    return Section("What to do next", [check * bool(results.notes(dataset)), *steps])
