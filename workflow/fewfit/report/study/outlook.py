"""The sentences on what more labels would buy, and on switching classifier along the way."""

from itertools import groupby
from typing import Any

import pandas as pd

from fewfit.analysis.advice import STANDING_CHOICE, STANDING_IN_STREAMS
from fewfit.datasets.sheets.quoting import counted
from fewfit.metrics.definitions import METRICS
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import Choice
from fewfit.report.wording import Scale, count, roughly, some_of

Row = dict[str, Any]

MULTIPLES = (2, 4, 8)  # of the rows in hand
NO_FORECAST = {
    "too irregular": "the scores rise and fall too much from one number of labels to the next",
    "too short": "the study tried too few different numbers of labels",
    "too far": "the study stopped too far below the number of rows that you have",
}
GAINS = ("gain", "gain_low", "gain_high")
NOTICEABLE = 0.005  # a gap between the measured score and the forecast's own start


def gains(results: Results, dataset: str) -> pd.DataFrame:
    """The rows of forecast.csv from which both the sentences and the chart are made.

    They show the gain and not the forecast score, which starts from a level that is shrunk
    towards other tables' and so need not join the measured curve.
    """
    if (
        not results.has("forecast")
        or results.voids(dataset)
        or results.rows("forecast", dataset).empty
    ):
        return pd.DataFrame(columns=["classifier", "size", "rows", "status"])
    forecast = results.rows("forecast", dataset)
    ahead = forecast[forecast["size"] > forecast["rows"]]
    # A reader adds the gain to the measured score, which must not then pass the perfect one.
    final = results.ranking(dataset)["final"]
    room = (ahead["classifier"].map(final) - METRICS[results.metric].perfect).abs()
    return ahead.assign(**{column: ahead[column].clip(upper=room) for column in GAINS})


def trusted_gains(results: Results, dataset: str, name: str) -> pd.DataFrame:
    ahead = gains(results, dataset)
    return ahead[(ahead["classifier"] == name) & (ahead["status"] == "ok")]


def labels_finding(results: Results, rows: pd.DataFrame) -> str:
    """Of one classifier's `trusted_gains`."""
    scale, doubled = results.scale, rows[rows["size"] <= 2 * rows["rows"]]
    row = (rows.iloc[:1] if doubled.empty else doubled).iloc[-1]
    more = f"{count(row['size'] - row['rows'])} more labels"
    if scale.is_nil(row["gain"]) or row["gain"] < 0:
        return f"Expect no gain in {scale.label} from {more}"
    gain = f"{scale.number(row['gain'])}{scale.points}"
    return f"{more} should improve the {scale.label} by about {gain}"


def rule(results: Results) -> str:
    """How the recommended classifier is picked, which favours this tool's own."""
    standing = STANDING_IN_STREAMS if results.study.protocol.is_prequential else STANDING_CHOICE
    if standing not in results.classifiers or len(results.classifiers) == 1:
        return "The recommended classifier is the one that measured best."
    return (
        f"The recommendation favours {standing}, this tool's own method: it stands unless a rival "
        "leads it by more than one standard error, since the winner of a small study owes much "
        "to luck. Otherwise it is the one that measured best."
    )


def sizes_finding(results: Results, by_size: list[Choice]) -> str:
    if len(results.classifiers) == 1:
        return f"{by_size[0].name} at {counted(len(by_size), 'size')}"
    name = by_size[-1].name
    best = sum(choice.best == name for choice in by_size)
    picked = sum(choice.name == name for choice in by_size)
    said = f"{name} measures best at {some_of(best, len(by_size), 'size')}"
    return said + f", and is recommended at {picked}" * (picked != best)


def purchase_sentences(results: Results, dataset: str, name: str) -> list[str]:
    """An opening sentence, and then one for each purchase of labels."""
    if results.voids(dataset):
        return ["There is no forecast, since it would rest on scores that cannot be trusted."]
    ahead, scale = gains(results, dataset), results.scale
    ahead = ahead[(ahead["classifier"] == name) & (ahead["size"] / ahead["rows"]).isin(MULTIPLES)]
    if ahead.empty:
        return ["These results hold no forecast."]
    trusted = ahead[ahead["status"] == "ok"].to_dict("records")
    if not trusted:
        return [f"There is no forecast: {NO_FORECAST[ahead['status'].iloc[0]]}."]
    if all(scale.is_nil(row[end]) for row in trusted for end in ("gain_low", "gain_high")):
        more = count(trusted[-1]["size"] - trusted[-1]["rows"])
        return [f"Nothing: by the forecast, even {more} more labels would not change the score."]
    point = " From 50% to 51% is one point." if scale.percent else ""
    sentences = [f"This is a forecast, and each range should hold 9 times in 10.{point}"]
    # Purchases that bring the same are one line, which has the widest of their ranges.
    for _, same in groupby(trusted, lambda row: scale.number(row["gain"])):
        *smaller, row = same
        sentences.append(_purchase(row, scale, smaller[0] if smaller else None))
    return sentences


def _purchase(row: Row, scale: Scale, smallest: Row | None) -> str:
    more = count(row["size"] - row["rows"])
    if smallest:
        more = f"{count(smallest['size'] - row['rows'])} to {more}"
    gain = f"about {scale.gain(row['gain'], scale.points)}"
    expected = "no gain expected" if scale.is_nil(row["gain"]) else gain
    low, high = scale.gain(row["gain_low"]), scale.gain(row["gain_high"])
    return f"{more} more labels: {expected}{'' if low == high else f' (from {low} to {high})'}."


def target_sentences(results: Results, dataset: str, choice: Choice) -> list[str]:
    if not results.has("labels_needed"):
        return []
    needed, scale = results.rows("labels_needed", dataset), results.scale
    if not (rows := needed[needed["classifier"] == choice.name].to_dict("records")):
        return []
    row = rows[0]
    target = f"Your target of {scale.score(row['target'])}"
    if results.voids(dataset):
        return [f"{target}: cannot tell yet. Deal with the warning first, and run again."]
    # How far the two ends of the measured score's interval are on the good side of the target.
    worst, best = sorted(scale.sign * (end - row["target"]) for end in (choice.low, choice.high))
    verdict = row.get("verdict") or _verdict_of_older_tables(row, within_interval=best >= 0)
    if verdict == "reached":
        enough = row["size_high"] if row["size_high"] <= row["rows"] else row["rows"]
        basis = "" if worst >= 0 else ", by the forecast for all your rows"
        return [f"{target} is reached{basis}: {count(enough)} labels, which you have, are enough."]
    if verdict == "cannot tell yet":
        said = f"{target}: cannot tell yet, as the true score may be on either side of it. "
        said += _what_would_settle(row)
    else:
        said = f"{target} {_shortfall(row)}"
    return [said, *_start(results, dataset, choice)]


def _verdict_of_older_tables(row: Row, within_interval: bool) -> str:
    if row["size_high"] <= row["rows"]:
        return "reached"
    may_be = within_interval or row["size"] <= row["rows"] or row["size_low"] <= row["rows"]
    return "cannot tell yet" if may_be else "not reached"


def _what_would_settle(row: Row) -> str:
    if row["size_high"] > row["rows"]:
        return f"Up to {roughly(row['size_high'] - row['rows'])} more labels should settle it."
    return (
        f"To settle it, label more rows and run again: about {roughly(3 * row['rows'])} more "
        "would halve the score's range."
    )


def _shortfall(row: Row) -> str:
    most = count(row["limit"] - row["rows"])
    if row["status"] == "out of reach":
        return f"is out of reach, even with {most} more labels."
    if row["status"] == "unlikely":
        return f"is unlikely even with {most} more labels: only a hopeful forecast gets there."
    if not row["size"] > row["rows"]:
        return "is not met by the rows that you have."
    more, least, upto = (row[key] - row["rows"] for key in ("size", "size_low", "size_high"))
    end = f"perhaps more than {most}" if pd.isna(upto) else f"at most {roughly(upto)}"
    spread = f"at least {roughly(least)}, and {end}" if least > 0 else end
    return f"should take about {roughly(more)} more labels ({spread})."


def _start(results: Results, dataset: str, choice: Choice) -> list[str]:
    """The measured score plus a gain need not meet the target where the forecast does."""
    if not results.has("forecast"):
        return []
    rows, scale = results.rows("forecast", dataset), results.scale
    rows = rows[(rows["classifier"] == choice.name) & (rows["status"] == "ok")]
    return [
        f"For the target, the forecast starts from {scale.score(start['mean'])} with all "
        f"{count(start['rows'])} rows, not from the measured {scale.score(choice.mean)}: it "
        "allows for luck, and for the rows that were left out."
        for start in rows[rows["size"] == rows["rows"]].to_dict("records")
        if abs(start["mean"] - choice.mean) >= NOTICEABLE
    ]


def switch_sentence(results: Results, dataset: str, by_size: list[Choice]) -> str:
    """The only advice on changing classifier as the labels grow."""
    rows = results.rows("switches", dataset) if results.has("switches") else pd.DataFrame()
    row, scale = (rows.to_dict("records") or [{"status": ""}])[0], results.scale
    last = by_size[-1]
    if len({choice.name for choice in by_size}) == 1:
        return f"{last.name} is recommended at every size."
    if row["status"] == "gain" and not scale.is_nil(row["low"]):
        said = (
            f"Switching pays: {row['early']} up to {counted(row['switch_after'], 'label')} and "
            f"then {row['late']} is on average {scale.gain(row['gain'], scale.points)} (from "
            f"{scale.gain(row['low'])} to {scale.gain(row['high'])}) than the best single "
            "classifier."
        )
        if row["late"] != last.name:
            said += f" That is over all sizes; at {count(last.size)}, the choice is {last.name}."
        return said
    varies = "The recommendation differs from size to size"
    chooses = results.about(dataset).get("chosen_draws", {}).keys() & {c.name for c in by_size}
    if row["status"] in ("gain", "no clear gain") and not chooses:
        return f"{varies}, but switching classifier as the labels grow brings no clear gain."
    return f"{varies}. This study cannot measure whether switching between them would pay."
