"""The first screen of a study's view: a verdict, a few figures, and the picture behind them."""

from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.metrics.intervals import Score
from fewfit.report.blocks import Aside, Figure, Glance, Menu, Section
from fewfit.report.headline import headline_figures
from fewfit.report.page import tables
from fewfit.report.study import charts, streams
from fewfit.report.study.answer import answer
from fewfit.report.study.doubts import doubt, too_few
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice, choices
from fewfit.report.study.scores import of_familiar_rows
from fewfit.report.wording import count, fixed, scale_of, share

CLOSER = 4  # the sizes of a closer look
RANKS_SHOWN = 6


def glance(results: Results, dataset: str | None) -> Glance:
    said = answer(results, dataset)
    flattery = [
        each for each in said.cautions if "may flatter it" in each and "FewFit" in said.lead
    ]
    found = Glance(said.lead, "plain", said.classifier[:1] + flattery, warnings=said.warnings)
    if dataset is None:
        return found._replace(figures=_overall_figures(results), picture=_ranks(results))
    last = choices(results, dataset)[-1]
    if results.voids(dataset):
        return found._replace(tone="bad")
    found = found._replace(
        sentences=[*of_familiar_rows(results, dataset, last.name), *found.sentences]
    )
    if last.outscored and not doubt(results, dataset):  # the picture shows a rival ahead
        found = found._replace(sentences=[*found.sentences, said.classifier[-1]])
    whole = results.on_whole_table(dataset, last.name)
    beats_chance = not whole.is_better(whole.chance, whole.worst) if whole else last.beats_chance
    if too_few(results, dataset) or not beats_chance:
        found = found._replace(tone="bad")
    if streams.is_stream(results, dataset):
        figures, picture = _stream_figures(results, dataset, last), _along_time(results, dataset)
        return found._replace(figures=figures, picture=picture)
    return found._replace(
        figures=_figures(results, dataset, last), picture=curves(results, dataset)
    )


def _figures(results: Results, dataset: str, last: Choice) -> list[Figure]:
    about, metric = results.about(dataset), results.metric
    found = (results.final(dataset, last.name, name) for name in ("accuracy", "recall"))
    scores = {each.metric: each for each in found if each}
    scores[metric] = Score(metric, last.mean, last.low, last.high)
    guessing = {name: results.chance(dataset, name) for name in ("accuracy", metric)}
    if about.get("all_rows"):
        del scores[metric]
        wholes = (results.on_whole_table(dataset, last.name, name) for name in guessing)
        guessing = {each.metric: each.chance for each in wholes if each}
        if leading := results.final(dataset, last.name, metric):
            scores[metric] = leading
    return headline_figures(scores, about["classes"], about["positive"], metric, guessing)


def curves(results: Results, dataset: str | None) -> Section:
    sizes, options = results.sizes(dataset), {}
    for metric in results.study.metrics:
        title = scale_of(metric).title
        options[title] = [charts.curves_chart(results, dataset, metric)]
        if len(sizes) > CLOSER + 1 and metric == results.metric:
            closer = charts.curves_chart(results, dataset, metric, sizes[-CLOSER])
            options[f"{title}, a closer look at the end"] = [closer]
    how = "The mean over the data sets, at the sizes that all of them have."
    if dataset and results.study.protocol.is_prequential:
        how = "The score from each number of labels until the next, on rows not yet learnt."
        how += " A band is a 95% interval." * (not streams.is_stream(results, dataset))
    elif dataset:
        how = "The score on unseen rows. A band is a 95% interval."
        if results.about(dataset).get("all_rows"):
            how += " These are the labelled rows, which were chosen for being hard."
    return Section(curves_finding(results, dataset), [Aside(how), Menu("Show", options)])


def curves_finding(results: Results, dataset: str | None) -> str:
    scale, size = results.scale, results.sizes(dataset)[-1]
    rows = results.curves(dataset)
    means = rows[rows["size"] == size].set_index("classifier")["mean"]
    top = means[(scale.sign * means).idxmax()]
    best = [name for name, mean in means.items() if scale.number(mean) == scale.number(top)]
    start = f"With {counted(size, 'label')},"
    if len(means) == 1:
        return f"{start} its {scale.label} is {scale.score(top)}"
    last = choices(results, dataset)[-1] if dataset else None
    if last and last.name not in best:
        top_two = f"{scale.score(last.best_mean)} against {scale.score(last.mean)}"
        return f"{start} {last.best} is ahead of {last.name} ({top_two}), which could be luck"
    if len(best) > 1:
        return f"{start} {joined(best, 2)} share the best {scale.label}"
    luck = ", which could be luck" * bool(doubt(results, dataset))
    return f"{start} {best[0]} has the best {scale.label} of the {len(means)}{luck}"


def _stream_figures(results: Results, dataset: str, last: Choice) -> list[Figure]:
    run, changes = (
        streams.whole_runs(results, dataset).loc[last.name],
        streams.changes(results, dataset),
    )
    figures = [
        Figure(
            share(run["accuracy"]),
            f"of the rows are right with {last.name}",
            f"Over the whole run. Repeating the last label gets {share(run['last_label'])}.",
        )
    ]
    if changes:
        after = streams.accuracy_since_change(results, dataset)
        which = "the change" if len(changes) == 1 else "the last change found"
        note = f"About {count(changes[-1])} rows come before it."
        figures.insert(
            0,
            Figure(
                streams.moment(results, dataset, changes[-1] + 1),
                f"is about when {which} came",
                note,
            ),
        )
        if not after.empty:
            figures.append(Figure(share(after[last.name]), f"are right since {which}"))
    return figures


def _along_time(results: Results, dataset: str) -> Section:
    options = {
        scale_of(metric).title: [charts.timeline_chart(results, dataset, metric)]
        for metric in streams.metrics_along_time(results)
    }
    how = "Each point is the score of one period, and moves by luck too."
    return Section(streams.timeline_finding(results, dataset), [Aside(how), Menu("Show", options)])


def _overall_figures(results: Results) -> list[Figure]:
    ranking, areas, scale = results.ranking(None), results.rows("alc"), results.scale
    first, total = ranking.index[0], len(ranking)
    figures = [
        Figure(
            scale.score(ranking["final"][first]),
            f"is {first}'s mean {scale.label}",
            "With the most labels tried.",
        )
    ]
    if total > 1:
        leads = areas["rank"] == areas.groupby("dataset")["rank"].transform("min")
        wins = f"{(areas['classifier'][leads] == first).sum()} of {len(results.datasets)}"
        figures.insert(0, Figure(wins, f"data sets have {first} in first place"))
        for name in [each for each in results.own(None) if each != first][:1] or [first]:
            place = fixed(ranking["rank"][name], 1)
            figures.append(Figure(place, f"is {name}'s average place", f"Of {total}; 1 is best."))
    return figures


def _ranks(results: Results) -> Section | None:
    ranks = results.ranking(None)["rank"]
    if len(ranks) == 1:
        return None
    shown = ranks[
        (ranks.rank(method="first") <= RANKS_SHOWN) | ranks.index.isin(results.own(None)[:3])
    ]
    first, second = (fixed(each, 1) for each in ranks.iloc[:2])
    heading = f"{ranks.index[0]} averages place {first}, and the next, {ranks.index[1]}, {second}"
    how = "The place on each data set, by the score from few labels to many. Shorter is better."
    return Section(heading, [Aside(how), tables.places_grid(results, shown)])
