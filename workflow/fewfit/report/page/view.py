"""One view of the report below its first screen: the answer's parts, and then the evidence."""

from fewfit.analysis.outputs import has_kinds
from fewfit.datasets.sheets.quoting import counted
from fewfit.report.blocks import Aside, Caution, Fold, Piece, Section
from fewfit.report.page import evidence, tables
from fewfit.report.study import charts, outlook, savings, streams
from fewfit.report.study.answer import answer, rivals_finding
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from fewfit.report.study.winners import winners_finding, winners_grid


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
        [*said.classifier[1:], *said.score],
        "How good it is",
        f"{id}/score",
    )
    if dataset is None:
        pieces += [how_good._replace(pieces=[*how_good.pieces, *said.labels]), *_across(results)]
    else:
        pieces += [how_good, _columns(results, dataset), _more_labels(results, dataset)]
    if said.baselines:
        pieces.append(
            Section(
                said.baselines[0].partition(". ")[0].rstrip("."),
                [said.baselines[0].partition(". ")[2], *said.baselines[1:]],
                "Against the baselines",
            )
        )
    if said.savings:
        pieces.append(_savings(results, dataset))
    pieces += [beware] * (not found)
    if dataset:
        pieces.append(_next_step(results, dataset))
    folds = [] if results.is_withheld(dataset) else evidence.folds(results, dataset)
    about = "The evidence" if folds else "The data"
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
    heading = f"{most} is recommended on {picked.count(most)} of the {len(picked)} data sets"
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
    how = Aside("The forecast gain over what the rows in hand give. The band is a 90% interval.")
    chart = charts.forecast_chart(results, name, rows)
    return Section(outlook.labels_finding(results, rows), [*sentences, how, chart], topic, id)


def _savings(results: Results, dataset: str | None) -> Section:
    grid, median = savings.savings_grid(results, dataset), ", as the median over the data sets"
    how = (
        "Each column is a number of labels drawn at random. A cell gives the number of chosen "
        f"labels that the same classifier needs for the same score{median * (not dataset)}. "
        "“Never” means not within the sizes tried."
    )
    said = answer(results, dataset).savings
    return Section("What choosing the rows saves", [*said, Aside(how * bool(grid)), grid])


def _next_step(results: Results, dataset: str) -> Section:
    which = f" --dataset {dataset}" * (len(results.datasets) > 1)
    step = (
        "To train it on all the rows, run this on the folder of this report: fewfit fit "
        f"FOLDER{which}"
    )
    if results.is_withheld(dataset):
        step = (
            "Follow the warning, and run the study again. The curves and the ranking are left "
            "out until then."
        )
    elif results.study.protocol.is_prequential:
        step = "To use it in a Python program, give its name or its definition to fewfit.stream."
    notes = len(results.notes(dataset))
    check = (
        f"First read the {counted(notes, 'note')} on how the table was read, under “The data” "
        "below."
    )
    return Section("What to do next", [check * bool(notes), step])
