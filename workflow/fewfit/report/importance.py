"""Which columns matter, in words and as bars, for a study's page and a model's alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fewfit.datasets.sheets.quoting import joined, quoted
from fewfit.report.wording import count, fixed

SHOWN = 15
SMALL = 0.02  # of AUC: a column whose whole interval is below this adds little
NOT_A_CAUSE = (
    "None of this shows a cause. It shows what the model leans on, and changing such a column in "
    "the world need not change the outcome."
)


class Bar(NamedTuple):
    column: str
    text: str
    verdict: str
    clear: bool
    places: tuple[float, ...]  # in percent of the width: 0, the importance, and its interval


class Importances(NamedTuple):
    sentences: list[str]
    bars: list[Bar]
    remarks: list[str]


def importance_view(rows: list[dict[str, Any]], n_columns: int) -> Importances:
    """`rows` have the fields of `explaining.importance.Importance`, from the largest down."""
    shown = rows[:SHOWN]
    least = min(0, *(row["low"] for row in shown))
    width = max(SMALL, *(row["high"] for row in shown)) - least

    def bar(row: dict[str, Any]) -> Bar:
        values = row["importance"], row["low"], row["high"]
        mean, low, high = (fixed(100 * value, 1) for value in values)
        places = tuple(round(100 * (value - least) / width, 1) for value in (0, *values))
        return Bar(row["column"], f"{mean} ({low} to {high})", _verdict(row), row["clear"], places)

    remarks = _stand_ins(shown)
    if len(rows) < n_columns:
        remarks.append(
            f"Of {count(n_columns)} columns, the {len(rows)} that are most related to the class "
            "were tried. Picking them so flatters their importance."
        )
    if len(shown) < len(rows):
        remarks.append(f"The {len(rows) - len(shown)} columns that are not shown come lower.")
    return Importances(_sentences(rows), list(map(bar, shown)), remarks)


def _verdict(row: dict[str, Any]) -> str:
    if row["clear"]:
        return "matters"
    return "adds little" if row["high"] < SMALL else "cannot tell"


def _sentences(rows: list[dict[str, Any]]) -> list[str]:
    clear = [row["column"] for row in rows if row["clear"]]
    unsure = [row["column"] for row in rows if _verdict(row) == "cannot tell"]
    if not clear:
        ahead = f" {_named([rows[0]['column']])} is ahead, but that may be luck."
        return [
            "These rows cannot tell which columns matter: they may be too few, or the columns may "
            f"stand in for one another.{ahead * (rows[0]['importance'] > 0)}"
        ]
    few = f"The rows are too few to tell for {_named(unsure)}."
    return [f"It clearly leans on {_named(clear, 8)}.", *[few] * bool(unsure)]


def _stand_ins(rows: list[dict[str, Any]]) -> list[str]:
    twins = {tuple(sorted([row["column"], *row["twins"]])): 0 for row in rows if row["twins"]}
    said = [
        f"{_named(group)} stand in for one another. They were shuffled together, so each shows "
        "what they are worth together."
        for group in twins
    ]
    told: set[str] = set()
    pairs = []
    for row in rows:
        if row["overlaps"] and row["column"] not in told:
            told |= {*row["twins"], *row["overlaps"]}
            pairs.append(f"{_named([row['column']])} overlaps with {_named(row['overlaps'])}.")
    partly = "Such columns partly stand in for one another, so each may look less important."
    return [*said, *[" ".join([*pairs, partly])] * bool(pairs)]


def _named(columns: Sequence[str], most: int = 5) -> str:
    return joined([quoted(name) for name in columns], most)
