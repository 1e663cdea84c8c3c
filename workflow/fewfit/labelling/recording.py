"""Labels that a program gives, and not a round."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from fewfit.arrays import Ints
from fewfit.datasets.pool import Pool
from fewfit.datasets.rounds.memory import Label, now
from fewfit.datasets.rounds.names import REVIEW
from fewfit.datasets.sheets.cells import tidy

SOURCE = "python"


def add_labels(pool: Pool, places: Ints, texts: Sequence[str], labeller: str | None) -> None:
    """One that bears no name settles its row, and so does the answer to a review."""
    rounds, memory, time = pool.rounds, pool.rounds.memory, now()
    reviews = Counter(ask.item for ask in memory.asks if ask.picked == REVIEW)
    reviews.subtract(label.item for label in memory.labels if label.settles)
    items = rounds.items.at(pool.in_file(places).tolist())
    memory.labels += [
        Label(
            *(item, rounds.items.rows[item], rounds.target, text, labeller, time, SOURCE),
            settles=labeller is None or reviews[item] > 0,
            replaces=rounds.own(rounds.items.places[item]),
        )
        for item, text in zip(items, tidy(pa.array(texts, pa.string())).to_pylist(), strict=True)
    ]
