"""The answer in plain sentences, which the page and the terminal both show."""

from dataclasses import dataclass, replace
from pathlib import Path

from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.report.study import doubts, scores, streams
from fewfit.report.study.outlook import purchase_sentences, target_sentences
from fewfit.report.study.results import FLATTERED, Results, remembered
from fewfit.report.study.rivals import Choice, Standing, choices, overall_standing
from fewfit.report.study.savings import saving_sentences
from fewfit.report.wording import MEANINGS, VOID, count, fixed, method_of, some_of

NAMED = 4  # a longer list of names is cut
RANDOM_SAMPLE = (
    "All this assumes that the labelled rows are a random sample of the rows to be predicted. "
    "If they were picked by hand, or come from another time or place, the real score may differ "
    "a lot."
)
LIKE_THE_TABLE = (
    "The score is for the rows of this table. On rows from another time or place it may differ a "
    "lot."
)


@dataclass(frozen=True)
class Answer:
    """Its parts, in the order in which they are shown."""

    warnings: list[str]  # what voids the scores
    lead: str
    classifier: list[str]
    score: list[str]
    labels: list[str]
    cautions: list[str]
    savings: list[str]
    baselines: list[str]
    change: list[str]  # of a stream

    @property
    def parts(self) -> dict[str, list[str]]:
        """What follows the lead, by its heading."""
        parts = {
            "Whether the stream changed": self.change,
            "What it is": self.classifier,
            "How good it is": self.score,
            "Against the baselines": self.baselines,
            "What more labels would buy": self.labels,
            "What choosing the rows saves": self.savings,
            "What to beware of": self.cautions,
        }
        return {heading: sentences for heading, sentences in parts.items() if sentences}


@remembered
def answer(results: Results, dataset: str | None) -> Answer:
    return _dataset_answer(results, dataset) if dataset else _overall_answer(results)


def _dataset_answer(results: Results, dataset: str) -> Answer:
    last = choices(results, dataset)[-1]
    classifier = [_method(results, last.name)]
    if not doubts.doubt(results, dataset) and len(results.classifiers) > 1:
        classifier.append(_against_rivals(last.rivals))
        if last.outscored:
            classifier.append(
                f"A rival measured better, at {results.scale.score(last.best_mean)}. That could "
                f"be luck, and in such a case this tool recommends its own {last.name}."
            )
    if streams.is_stream(results, dataset) and len(results.classifiers) > 1:
        classifier += [streams.why_chosen(results, dataset, last)] * (not results.voids(dataset))
    score = scores.of_choice(results, dataset, last)
    labels = purchase_sentences(results, dataset, last.name)
    labels += target_sentences(results, dataset, last)
    assumed = [RANDOM_SAMPLE]
    if results.study.protocol.is_prequential:
        score.append(streams.against_last_label(results, dataset, last.name))
        labels = streams.target_sentences(results, dataset, last.name)
        assumed = streams.cautions(results, dataset)
    assumed = [*assumed, *[f"{FLATTERED}."] * results.flatter_fewfit(dataset)]
    if whole := results.on_whole_table(dataset, last.name):
        last = replace(last, beats_chance=not whole.is_better(whole.chance, whole.worst))
        assumed = [LIKE_THE_TABLE]
        score, labels = scores.of_whole_table(results, dataset, whole)
    score[1:1] = scores.of_familiar_rows(results, dataset, last.name)
    score += doubts.wrong_labels(results, dataset, last)
    score[:0] = scores.in_rows_right(results, dataset, last.name)
    savings = saving_sentences(results, dataset)
    if results.voids(dataset):
        score, labels, savings = [VOID], [], []
    return Answer(
        [*results.voids(dataset), *doubts.left_out(results) * (len(results.datasets) == 1)],
        _lead(results, dataset, last),
        classifier,
        score,
        labels,
        [*results.cautions(dataset), *doubts.failures(results, dataset, last), *assumed],
        savings,
        _among_stored(results, dataset),
        streams.change_sentences(results, dataset),
    )


def _lead(results: Results, dataset: str, last: Choice) -> str:
    rows = results.about(dataset)["rows"]
    if results.voids(dataset):
        return f"Deal with the warning above first. As the data stand, the choice is {last.name}."
    if too_few := doubts.too_few(results, dataset):
        more = "groups" if results.about(dataset).get("groups") else "rows"
        return f"{too_few} Label more {more} if you can; until then, take {last.name}."
    if not last.beats_chance:
        return f"Even the choice here, {last.name}, is not clearly better than guessing."
    if len(results.classifiers) == 1:
        return f"{last.name} is the only classifier in this study."
    if results.study.protocol.is_prequential:
        return streams.lead(results, dataset, last)
    if last.size >= 0.75 * rows:
        return f"With the {count(rows)} labelled rows in hand, use {last.name}."
    return f"With {count(last.size)} labels, the most tried here, use {last.name}."


def rivals_finding(results: Results, dataset: str | None) -> str:
    """A heading for the sentences on its rivals and its score."""
    last = choices(results, dataset)[-1] if dataset else None
    name = last.name if last else results.ranking(None).index[0]
    if dataset and results.voids(dataset):
        return "There is no score to trust yet"
    if len(results.classifiers) == 1 or doubts.doubt(results, dataset):
        if not (dataset and last) or results.on_whole_table(dataset, name):
            return f"What {name} scores"
        return f"{name}'s {results.scale.label} ends at {results.scale.score(last.mean)}"
    rivals = last.rivals if last else overall_standing(results, name)
    claim, which = "cannot be told from", rivals.tied
    if rivals.better or rivals.worse:
        claim = f"is clearly {'behind' if rivals.better else 'ahead of'}"
        which = rivals.better or rivals.worse
    total = len(results.classifiers) - 1
    others = some_of(len(which), total, "other classifier")
    return (
        f"{name} {claim} {others.replace('all', 'any of the') if which is rivals.tied else others}"
    )


def _method(results: Results, name: str) -> str:
    spec = next(spec for spec in results.study.classifiers if spec.name == name)
    chooses = f' It chooses the rows to label, by the strategy "{Path(spec.query or "").name}".'
    return method_of(spec) + chooses * bool(spec.query)


def _against_rivals(rivals: Standing) -> str:
    """It counts them, as their names mean nothing to a newcomer. The evidence names them."""
    worse, tied, better = map(len, (rivals.worse, rivals.tied, rivals.better))
    total = worse + tied + better
    others = "the other classifier" if total == 1 else f"the {total} other classifiers"
    if worse == total:
        return f"It is clearly ahead of {others} tried."
    if tied == total:
        return f"It cannot be told from {others} tried: any gap could be luck."
    claims = {"ahead of": worse, "behind": better}
    clear = joined([f"clearly {claim} {number}" for claim, number in claims.items() if number])
    rest = (
        f" It cannot be told from the other {tied if tied > 1 else 'one'}: any gap could be luck."
    )
    return f"Of {others} tried, it is {clear}.{rest if tied else ''}"


def _overall_answer(results: Results) -> Answer:
    ranking, scale, names = results.ranking(None), results.scale, results.datasets
    first, top, datasets = ranking.index[0], ranking.iloc[0], counted(len(names), "data set")
    voided = [name for name in names if results.voids(name)]
    small = [name for name in names if doubts.too_few(results, name)]
    guessed = [
        name for name in names if name not in small and not choices(results, name)[-1].beats_chance
    ]
    level = list(ranking.index[ranking["rank"] == top["rank"]])
    place = "ranks first" if len(level) == 1 else "shares first place"
    lead = f"Across the {datasets}, from few labels to many, {first} {place}."
    classifier = [_method(results, first)]
    score = [
        f"With the most labels tried, its {scale.label} averages {scale.score(top['final'])}.",
        MEANINGS[results.metric],
    ]
    if len(guesses := {scale.score(results.chance(name)) for name in names}) == 1:
        score[-1] += f" Guessing scores {guesses.pop()}."
    if len(ranking) == 1:
        lead = f"{first} is the only classifier in this study."
    else:
        score.append(f"Its average place is {fixed(top['rank'], 1)} of {len(ranking)}.")
        if not doubts.doubt(results, None):
            classifier.append(_against_rivals(overall_standing(results, first)))
    outlook = ["That differs from one data set to the next, so the report has an answer for each."]
    assumed = [RANDOM_SAMPLE]
    if results.study.protocol.is_prequential:
        score.append(streams.across_last_labels(results, first))
        outlook, assumed = [], streams.overall_cautions(results)
    warnings = doubts.left_out(results)
    if voided:
        warnings.append(
            f"The scores on {joined(voided)} cannot be trusted, and they count in every average "
            f"here. The report's page for each data set says why.{_without(results, voided)}"
        )
    cautions = {
        "There are too few rows or groups to rank classifiers in {}.": small,
        "On {}, even the choice is not clearly better than guessing.": guessed,
        "Many labels seem wrong in {}, so the scores there understate the classifiers.": [
            n for n in names if doubts.wrong_labels(results, n, choices(results, n)[-1])
        ],
        "The report has more to beware of for {}.": [n for n in names if results.cautions(n)],
    }
    return Answer(
        warnings,
        lead,
        classifier,
        score,
        outlook,
        [
            *(text.format(joined(which, NAMED)) for text, which in cautions.items() if which),
            *([doubts.refusals(first, top["refused"])] if top["refused"] > 0 else []),
            *([f"{FLATTERED}."] if results.flatter_fewfit() else []),
            *assumed,
        ],
        saving_sentences(results, None),
        _among_stored(results, None),
        [],
    )


def _without(results: Results, voided: list[str]) -> str:
    areas = results.rows("alc")
    ranks = areas[~areas["dataset"].isin(voided)].groupby("classifier")["rank"].mean()
    return f" On the others alone, {ranks.idxmin()} ranks first." if len(ranks) > 1 else ""


def _among_stored(results: Results, dataset: str | None) -> list[str]:
    """How the study's own classifiers stand among those of its baselines."""
    study, ranking = results.study, results.ranking(dataset)
    if not study.stored:
        return []
    said = []
    for name in [name for name in ranking.index if name not in study.stored][:NAMED]:
        place = (ranking["rank"] < ranking["rank"][name]).sum() + 1
        said.append(f"From few labels to many, {name} takes place {place} of {len(ranking)}.")
        if dataset is None and not doubts.doubt(results, None):
            said[-1] += f" {_against_rivals(overall_standing(results, name))}"
    sources = joined([f"the baseline {Path(name).name}" for name in study.baselines])
    return [
        *said,
        f"The scores of {counted(len(study.stored), 'classifier')} come from {sources}. "
        "Those were not trained here, so their times, mistakes and important columns are left out.",
    ]
