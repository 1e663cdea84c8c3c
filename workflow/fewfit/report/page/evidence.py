"""The statistician's evidence, folded. Each fold says in a line what it holds."""

from fewfit.analysis.outputs import reproduces_paper
from fewfit.analysis.paired_tests import LEVEL
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.report.blocks import Aside, Fold, Menu, Piece, Section, Versus, folded
from fewfit.report.confusion import MOST_IN_A_MATRIX, commonest_mistake, confusion_grid
from fewfit.report.page import glance, tables
from fewfit.report.study import charts, outlook, readable, reproduction, streams
from fewfit.report.study.doubts import doubt
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices, overall_standing, paired_tests
from fewfit.report.study.scatters import early_against_late, time_against_score
from fewfit.report.wording import count, fixed, p_value, scale_of, some_of

Options = dict[str, list[Piece]]


def folds(results: Results, dataset: str | None) -> list[Piece]:
    parts = {
        "stream": _whole_run,
        "curves": _sizes,
        "forecast": _forecasts,
        "ranking": _ranking,
        "versus": _differences,
        "qualities": _qualities,
        "mistakes": _mistakes,
        "paper": _paper,
    }
    found = {
        f"{tables.view_id(dataset)}/{id}": part(results, dataset) for id, part in parts.items()
    }
    return [fold._replace(id=id) for id, fold in found.items() if fold]


def _whole_run(results: Results, dataset: str | None) -> Fold | None:
    if not results.study.protocol.is_prequential:
        return None
    how = (
        f"{'These scores are of' if dataset else 'Accuracy on'} every row from the first window "
        "on. Where labels come in runs, repeating the last one is right so often that an accuracy "
        "means little without it."
    )
    pieces: list[Piece] = [Aside(how), streams.whole_runs_grid(results, dataset)]
    if dataset and streams.is_stream(results, dataset):
        metrics = streams.metrics_along_time(results)
        options = {scale_of(m).title: [tables.periods_grid(results, dataset, m)] for m in metrics}
        pieces.append(Fold("The periods as a table", [Menu("Show", options)]))
    return Fold("Every learner beside repeating the last label", pieces, "The whole run")


def _sizes(results: Results, dataset: str | None) -> Fold:
    topic = "Size by size"
    if not results.sizes(dataset):
        return Fold(
            "The data sets have no size in common", ["Choose one to see its curves."], topic
        )
    options = {
        scale_of(m).title: [tables.sizes_grid(results, dataset, m)] for m in results.study.metrics
    }
    every, rule = (
        Fold("The curves as a table", [Menu("Show", options)]),
        Aside(outlook.rule(results)),
    )
    if dataset is None:
        mean = glance.curves(results, None)
        return Fold(mean.heading, [*mean.pieces, every, rule, tables.votes_grid(results)], topic)
    by_size = choices(results, dataset)
    can_switch = len(results.classifiers) > 1 and len(by_size) > 1 and not doubt(results, dataset)
    is_drawn = not (results.voids(dataset) or streams.is_stream(results, dataset))
    pieces = [
        *([] if is_drawn else glance.curves(results, dataset).pieces),
        outlook.switch_sentence(results, dataset, by_size) if can_switch else "",
        rule,
        tables.budget_grid(results, dataset),
        every,
    ]
    return Fold(outlook.sizes_finding(results, by_size), pieces, topic)


def _forecasts(results: Results, dataset: str | None) -> Fold | None:
    if dataset is None or not (grid := tables.forecast_grid(results, dataset)).rows:
        return None
    how = (
        f"The gain in {results.scale.label} over what the rows in hand give, with a 90% interval. "
        "It is not measured. A curve that is too irregular or too short has no forecast."
    )
    return Fold(f"For {counted(len(grid.rows), 'classifier')}", [Aside(how), grid], "Forecasts")


def _ranking(results: Results, dataset: str | None) -> Fold:
    ranks, scale = results.ranking(dataset)["rank"], results.scale
    first = [*ranks.index[ranks == ranks.min()]] or [ranks.index[0]]
    how = (
        f"ALC is the area under the learning curve of {scale.label}: 0% is guessing and 100% is "
        "perfect at every size. ALC_64 stops at 64 rows, “final” is the largest size, and the "
        "criterion weighs those two equally. This ranking is over all sizes, so its first need "
        "not be the choice at the largest."
    )
    pieces: list[Piece] = [Aside(how), tables.ranking_grid(results, dataset)]
    pieces += map(Aside, readable.ranking_notes(results, dataset))
    if len(results.study.metrics) > 1:
        pieces.append(folded(tables.metrics_grid(results, dataset)))
    scatter = early_against_late(results, dataset)
    if scatter.x_title != scatter.y_title and (
        chart := charts.scatter_chart(results, dataset, scatter)
    ):
        early, late = scatter.x.idxmax(), (scale.sign * scatter.y).idxmax()
        area = "ALC_64" if "ALC_64" in scatter.x_title else "ALC"
        heading = f"{early} has the highest {area}, and {f'{late} ' * (late != early)}ends best"
        pieces.append(Section(heading, [Aside("As measured, with no test."), chart]))
    place = "ranks first" if len(first) == 1 else "share first place"
    return Fold(f"Over all sizes, {joined(first, 2)} {place}", pieces, "Ranking")


def _differences(results: Results, dataset: str | None) -> Fold | None:
    if paired_tests(results, dataset).empty:
        return None
    kind = "corrected for overlapping training sets" if dataset else "across the data sets"
    how = (
        "A dot is the chosen classifier's score minus the other's, with its 95% interval. A name "
        f"is bold where it differs from the chosen one: by a paired Student test {kind}, at level "
        f"{LEVEL} after Holm's adjustment for the number of its rivals. That is stricter than the "
        "interval. comparisons.csv has the adjusted values as p_for_first and p_for_second."
    )
    pieces: list[Piece] = [Aside(how), Versus(tables.versus_grid())]
    if dataset is None and not results.rows("friedman").empty:
        pieces.append(_critical_differences(results))
    return Fold("Any classifier against each of the others", pieces, "Which gaps are real")


def _critical_differences(results: Results) -> Section:
    test, ranks = results.rows("friedman").iloc[0], results.ranking(None)["rank"]
    first, gap = ranks.index[0], test["critical_difference"]
    by_rank, standing = int((ranks - ranks.iloc[0] > gap).sum()), overall_standing(results, first)
    by_pairs = len(standing.worse) + len(standing.better)
    compared = "fewer" if by_pairs < by_rank else "more" if by_pairs > by_rank else "as many"
    how = (
        f"The paired test finds {compared}: {by_pairs}. Each bar is as long as Nemenyi's critical "
        f"difference, {fixed(gap)} ranks, and two classifiers differ where their bars do not "
        "overlap. The upright line is the end of the first one's bar. Friedman's test that all "
        f"rank alike: {p_value(test['p_value'])}."
    )
    heading = f"By rank alone, {first} differs from {some_of(by_rank, len(ranks) - 1, 'other')}"
    return Section(heading, [Aside(how), tables.critical_grid(results, gap)])


def _qualities(results: Results, dataset: str | None) -> Fold:
    is_prequential, scale = results.study.protocol.is_prequential, results.scale
    unit = "folds, and one fold" if is_prequential else "single fits, and one fit"
    how = [
        f"The spread is the standard deviation of {scale.label} between {unit} in ten is worse "
        "than the “bad draw”." * (not streams.is_stream(results, dataset)),
        "Model size and times are at the largest "
        f"size{', and times are for one row' * is_prequential}.",
        "All are means over the data sets." * (dataset is None),
        "Stored classifiers have no times, since another run measured them."
        * bool(results.study.stored),
    ]
    pieces: list[Piece] = [Aside(" ".join(how).strip()), tables.qualities_grid(results, dataset)]
    scatter = time_against_score(results, dataset)
    if chart := charts.scatter_chart(results, dataset, scatter):
        pieces.append(Section(f"{scatter.x.idxmin()} is the quickest", [chart]))
    refused = tables.refusals_grid(results, dataset)
    who = counted(len(refused.rows), "classifier") if refused.rows else "No classifier"
    if refused.rows:
        what = "The share of draws, by size, that a classifier could not learn from. Each"
        if is_prequential:
            what = (
                "The share of folds, by size, in which a classifier failed on most rows. Each "
                "such row"
            )
        pieces.append(Section("Refused splits", [Aside(f"{what} scores as a guess."), refused]))
    if dataset is None and (grid := tables.one_class_grid(results)).rows:
        what = (
            "The share of draws, by size, whose rows all had the same class. No classifier can "
            "learn from one, whether it refuses or not."
        )
        pieces.append(Section("Draws of one class", [Aside(what), grid]))
    return Fold(f"{who} refused a split", pieces, "Robustness and time")


def _mistakes(results: Results, dataset: str | None) -> Fold | None:
    if dataset is None or not results.has("confusion") or results.rows("confusion", dataset).empty:
        return None
    classes, rows = results.about(dataset)["classes"], results.rows("confusion", dataset)
    if len(classes) > MOST_IN_A_MATRIX:
        rows = rows[rows["size"] == rows["size"].max()]
    matrices = {
        f"{name}, {counted(size, 'label')}": tables.matrix_of(own, len(classes))
        for (name, size), own in rows.sort_values("size", ascending=False, kind="stable").groupby(
            ["classifier", "size"], sort=False
        )
    }
    first, matrix = next(iter(matrices.items()))
    options = {title: [confusion_grid(classes, each)] for title, each in matrices.items()}
    how = "From a few splits of each size, so the scores can differ from those above."
    how += " Only the classifiers that were trained here are shown." * bool(results.study.stored)
    how += " The table is in percent of each class."
    pieces: list[Piece] = [Aside(how), Menu("Show", options)]
    pieces += [_overfitting(results, dataset), _roc(results, dataset)]
    return Fold(f"{commonest_mistake(classes, matrix)} ({first})", pieces, "The leaders' mistakes")


def _overfitting(results: Results, dataset: str) -> Section | None:
    if not results.has("overfitting") or (rows := results.rows("overfitting", dataset)).empty:
        return None
    options: Options = {
        str(name): [
            charts.overfitting_chart(results, own),
            folded(tables.overfitting_grid(results, own)),
        ]
        for name, own in rows.groupby("classifier", sort=False)
    }
    how = (
        "A wide gap is overfitting; two poor scores are underfitting. Draws of one class are "
        "left out."
    )
    return Section("Training score beside test score", [Aside(how), Menu("Classifier", options)])


def _roc(results: Results, dataset: str) -> Section | None:
    if not results.has("roc") or (rows := results.rows("roc", dataset)).empty:
        return None
    options: Options = {
        counted(size, "label"): [charts.roc_chart(results, own), folded(tables.roc_grid(own))]
        for size, own in reversed([*rows.groupby("size")])
    }
    how = (
        "The positives found, against the false alarms, as the threshold moves. The dotted line "
        "is guessing."
    )
    if len(results.about(dataset)["classes"]) > 2:
        how += " Each class is taken against the rest, and the curves are averaged."
    return Section("ROC curve", [Aside(how), Menu("Trained on", options)])


def _paper(results: Results, dataset: str | None) -> Fold | None:
    if not reproduces_paper(results.study) or (dataset and len(results.datasets) > 1):
        return None
    cells, options = reproduction.reproduction(results), Options()
    for measure, scale in reproduction.MEASURES.items():
        if not (known := cells.dropna(subset=f"difference_{measure}")).empty:
            chart = charts.reproduction_chart(results, known, measure, scale)
            options[scale.label] = [chart, folded(reproduction.cells_grid(cells, measure))]
    if not options:
        return None
    grid = reproduction.means_grid(results, cells)
    how = Aside("A dot is one classifier on one data set. On the line, the two values are equal.")
    pieces: list[Piece] = [*grid.notes, how, Menu("Measure", options), folded(grid)]
    return Fold("These scores beside the published ones", pieces, "Against the paper")


def data(results: Results, dataset: str | None) -> Fold:
    topic, id = "The data", f"{tables.view_id(dataset)}/data"
    if dataset is None:
        return Fold(
            counted(len(results.datasets), "data set"), [readable.datasets_grid(results)], topic, id
        )
    about, notes = results.about(dataset), results.notes(dataset)
    kinds = [
        f"{count(about[key])} {key}" for key in ("text", "numeric", "nominal") if about.get(key)
    ]
    order = (
        "the order of time"
        if streams.is_stream(results, dataset)
        else counted(len(about["test_counts"]), "fold")
    )
    said = [
        f'A row\'s label is its value of "{about["target"]}". The columns are {joined(kinds)}, '
        f"and the rows are in {order}."
    ]
    if model := about.get("text_model"):
        revision = f", at revision {model['revision'][:7]}" if model["revision"] else ""
        said.append(f"The sentence model {model['name']} reads the texts too{revision}.")
    if not results.study.protocol.is_prequential:
        said += ["The rows of one group stay on one side of each split."] * about["grouped"]
        said += ["Each fold is tested on rows that are later than its training rows."] * about[
            "timed"
        ]
    licence = f". Licence: {about['licence']}." if about.get("licence") else ""
    pieces: list[Piece] = [
        " ".join(said),
        *notes,
        Aside(f"Credit: {about['credit']}{licence}" * bool(about["credit"])),
    ]
    pieces.append(folded(tables.classes_grid(results, dataset)))
    pieces.append(tables.columns_grid(results, dataset) if about["readings"] else None)
    heading = joined(
        [counted(about["rows"], "row"), *[counted(len(notes), "note") + " on them"] * bool(notes)]
    )
    return Fold(heading, pieces, topic, id)
