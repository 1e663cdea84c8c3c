"""The part of the answer that says why a comparison or a score may not be relied on."""

import numpy as np

from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.labelling.doubts import WrongLabels
from fewfit.labelling.stopping import FEWEST_OF_A_CLASS, FEWEST_ROWS
from fewfit.metrics.intervals import Score
from fewfit.report.doubts import too_low_sentences
from fewfit.report.study import streams
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice, choices
from fewfit.report.wording import count, share

FEW_VOIDED = 0.15  # of a study's data sets, which need not spoil a comparison across them


def doubt(results: Results, dataset: str | None) -> str:
    """Why no gap between classifiers may be called clear, if there is a reason."""
    names = [dataset] if dataset else results.datasets
    if sum(bool(results.voids(name)) for name in names) > FEW_VOIDED * len(names):
        return "The warning at the top of the page makes these comparisons unreliable."
    if streams.is_stream(results, dataset):
        return streams.ONE_HISTORY
    if all(too_few(results, name) for name in names):
        return "These data are too few for the comparisons to be relied on."
    if not any(choices(results, name)[-1].beats_chance for name in names):
        return "Even the choice is not clearly better than guessing, so these gaps say little."
    return ""


def too_few(results: Results, dataset: str) -> str:
    """The rows of one group say much the same, so where there are groups, they are counted."""
    about = results.about(dataset)
    groups = about.get("groups")
    units, unit = (groups, "group") if groups else (about["rows"], "row")
    if units < FEWEST_ROWS:
        return f"{counted(units, unit)}{' of rows' * bool(groups)} are too few to rank classifiers."
    # Of many classes some may be rare, as long as two are not.
    second, name = sorted(zip(about["class_counts"], about["classes"], strict=True))[-2]
    if (rare := max(1, round(second * units / about["rows"]))) < FEWEST_OF_A_CLASS:
        held = f"{'about ' * bool(groups)}{counted(rare, unit)}"
        return f'With {held} of "{name}", there are too few to rank classifiers.'
    return ""


def failures(results: Results, dataset: str, last: Choice) -> list[str]:
    rows = results.rows("qualities", dataset)
    refused = rows["refused"][(rows["classifier"] == last.name) & (rows["size"] == last.size)]
    said = [refusals(last.name, refused.max())] if refused.max() > 0 else []
    is_drawn = last.name not in results.about(dataset).get("chosen_draws", {})
    if is_drawn and (one_class := results.one_class(dataset).get(last.size)):
        said.append(
            f"In {share(one_class)} of the tries with {count(last.size)} labels, all the rows to "
            "learn from had the same label."
        )
    return said


def wrong_labels(results: Results, dataset: str, last: Choice) -> list[str]:
    """Older results do not say. A built-in data set is there to be compared as it is."""
    is_own = any(spec.name == dataset and not spec.entry for spec in results.study.datasets)
    if not (is_own and results.has("wrong_labels")):
        return []
    rows, about = results.rows("wrong_labels", dataset), results.about(dataset)
    found = None if rows.empty else WrongLabels(*rows.iloc[0][[*WrongLabels._fields]])
    # The score of chosen rows is for the whole table, and no plain share of the labels.
    scores = (
        [] if about.get("all_rows") else [Score(results.metric, last.mean, last.low, last.high)]
    )
    return too_low_sentences(found, np.array(about["class_counts"]), scores)


def refusals(name: str, refused: float) -> str:
    return f"{name} failed to learn in {share(refused)} of its tries, which count as guesses."


def left_out(results: Results) -> list[str]:
    names = results.study.leave_out
    return [f"These results leave out {joined(names)}, which the study names."] * bool(names)
