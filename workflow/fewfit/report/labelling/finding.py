"""A search for a rare class in sentences."""

from pathlib import Path

from fewfit import __version__
from fewfit.datasets.sheets.quoting import counted, quoted, rows_named
from fewfit.errors import did_you_mean
from fewfit.labelling.finding import Search
from fewfit.report.drawing import Axis, Chart, Line, ticks
from fewfit.report.routes import as_given
from fewfit.report.wording import count

FOUND, COSTS, METHODS = "What is found", "What each recall would still cost", "For your methods"
FLOW = {
    "identified": "records identified",
    "duplicates": "duplicates removed",
    "unread": "left unread",
    "screened": "screened",
    "disputed": "awaiting a decision",
    "excluded": "excluded",
    "included": "included",
}


def found_sentences(search: Search, classes: list[str]) -> list[str]:
    name, (middle, low, high) = quoted(search.sought), search.left
    said = [f"Found {search.found:,} {name} in the {counted(search.read, 'row')} read so far."]
    if not search.found:
        said[0] += did_you_mean(search.sought, classes)
    undecided = "unread or disputed" if search.disputed else "unread"
    if (unread := search.rows - search.read) and search.is_vague:
        said.append(
            f"It is too early to say how many more are among the {unread:,} {undecided}: "
            f"anything from {low:,} to {high:,} (a 95% interval)."
        )
    elif unread:
        more = f"About {middle:,}" if middle else "Probably no"
        said.append(
            f"{more} more are among the {unread:,} {undecided} (95% interval: {low:,} to "
            f"{high:,}). That assumes that few of them are quite unlike those found."
        )
    if search.is_restarted and not search.can_stop:
        said.append("The table's rows or the class have changed, so that estimate started anew.")
    if search.duplicates:
        said.append(f"Set aside {counted(search.duplicates, 'duplicate record')}.")
    return said


def cost_sentences(search: Search) -> list[str]:
    said = []
    for recall, (middle, low, high) in search.costs.items() if search.found else ():
        spread = f" ({low:,} to {high:,})" * (low < high)
        cost = f"about {counted(middle, 'more row')}{spread}" if high else "no more rows"
        said.append(f"To be sure of {as_given(recall)}: {cost}.")
    return said * any(each.high for each in search.costs.values()) if said else []


def stop_sentence(search: Search) -> str:
    wanted = f"{as_given(search.recall)} of the {quoted(search.sought)} rows"
    if search.read == search.rows:
        return "You can stop: every row has been read."
    if search.can_stop:
        return f"You can stop: with 95% confidence, you have found at least {wanted}."
    said = f"Go on: it is not yet sure that you have found {wanted}."
    if search.skipped:
        said += (
            f" Give a label to {rows_named(search.skipped)}: a row that was passed over counts as "
            "missed."
        )
    if search.disputed:
        said += (
            f" Settle {rows_named(search.disputed)} with fewfit review: a row on which the readers "
            "disagree counts as missed."
        )
    return said


def methods_sentences(search: Search) -> list[str]:
    """A paragraph to quote, and the counts for a flow diagram."""
    flow, (middle, low, high), found = search.flow, search.left, search.found
    ranker = "the FewFit classifier"
    if search.has_text:
        model = search.text_model and f", and on sentence vectors of {Path(search.text_model).name}"
        ranker = f"ridge regression on the words and latent topics of each record{model or ''}"
    said = [f"We identified {counted(flow['identified'], 'record')}"]
    said[0] += f", and removed {counted(search.duplicates, 'duplicate')}" * bool(search.duplicates)
    said += search.was_ranked * [
        f"Screening was prioritised with fewfit {__version__}, which ranked the unread records by "
        f"{ranker}, and learnt again from the decisions as they were made"
    ]
    said.append(
        f"We screened {flow['screened']:,} of {counted(search.rows, 'record')} "
        f"and included {found:,}"
        + f", of which {search.known:,} did not come from the ranking"
        * bool(search.known)
    )
    said += [f"The screeners disagree on {len(search.disputed):,}"] * bool(search.disputed)
    if rest := search.rows - search.read:
        undecided = "unread or disputed" if search.disputed else "unread"
        more = f"about {middle:,}" if middle else "most likely no"
        more = "an unknown number" if search.is_vague else more
        rule = "had been met" if search.can_stop else "had not been met"
        said += [
            f"The stopping rule, a recall of at least {as_given(search.recall)} with 95% "
            f"confidence, {rule}. It rests on a Bayesian model of the falling rate of inclusions, "
            "which assumes that the ranking is no worse than random, and that few relevant records "
            "are quite unlike the others",
            f"By that model, the {rest:,} {undecided} records hold {more} more "
            f"(95% interval: {low:,} to {high:,})"
            + f", so the recall is at least {100 * found // max(found + high, 1)}%"
            * bool(found),
        ]
    counts = "; ".join(f"{FLOW[key]}: {count:,}" for key, count in flow.items())
    return [". ".join(said) + ".", f"For a flow diagram, {counts}."]


def found_chart(search: Search, height: int = 240) -> Chart:
    """The estimate of all that there are is left out while it would dwarf the curve."""
    xs = [0, *(each - step for each in search.finds for step in (1, 0)), search.read]
    ys = [search.known + turn // 2 for turn in range(len(xs))]
    lines, (middle, low, high) = [Line(xs, ys)], (search.found + each for each in search.left)
    if is_shown := not search.is_vague:
        lines.append(Line([search.rows], [middle], [(low, high)], has_dots=True))
    across = Axis("Rows read", ticks(0, max(search.rows * 1.02, 6)), count)
    up = Axis("Found", ticks(0, max(high if is_shown else search.found, 6)), count)
    return Chart(across, up, lines, height=height)
