"""The rows that a model cannot judge, because they are unlike anything that it has learnt from."""

from collections.abc import Sequence

import numpy as np

from fewfit.arrays import Bools, Floats
from fewfit.datasets.encoded import Encoded
from fewfit.models.model import TrainedModel
from fewfit.schema import Column

FEW_KNOWN = 0.2  # of a text's letters, as another language has in short words by accident
SELDOM = 0.02
FEWEST_FOR_A_SENTENCE_MODEL = 5  # words, since it knows many more than the table had


def cautions_on(model: TrainedModel, rows: Encoded) -> dict[int, str]:
    """By the row's place."""
    columns, x, found = model.schema.columns, rows.x, {}
    weights = _weights(model)
    strange = np.zeros(x.shape, bool)
    for place, unseen in rows.unseen.items():  # a new city is expected, and has a score of its own
        strange[:, place] = unseen & (not model.reading(columns[place].name).get("in_doubt"))
    strange[:, [*model.schema.texts]] = _without_known_words(model, rows)
    lacking = strange | (np.isnan(x) & _are_seldom_empty(model))
    is_lost = (lacking @ weights > 0.5) | ((strange | np.isnan(x)).all(axis=1))
    for row in np.flatnonzero(is_lost).tolist():
        found[row] = _lost([columns[place] for place in np.flatnonzero(strange[row])])
    for place, far in rows.far.items():
        # New rows are later than the old ones, which is no harm unless the date matters.
        if model.reading(columns[place].name)["kind"] != "date" or _matters(model, columns[place]):
            said = f"{columns[place].name} is out of range"
            found |= dict.fromkeys(np.flatnonzero(far).tolist(), said)
    return found


def word_hashes(strings: Sequence[str]) -> np.ndarray:
    from fewfit.datasets.checks.words import Words  # with pandas, which `predict` puts off

    words = Words.of(strings)
    return np.unique(words.hashes[words.letters > 0].astype(np.uint32))


def _without_known_words(model: TrainedModel, rows: Encoded) -> Bools:
    schema, known = model.schema_of(rows), model.summary.words
    found = np.zeros((len(rows.x), len(schema.texts)), bool)
    for turn, ((place, texts), hashes) in enumerate(zip(schema.texts.items(), known, strict=False)):
        from fewfit.datasets.checks.words import Words

        words = Words.of(texts.strings)
        is_known = np.isin(words.hashes.astype(np.uint32), hashes)
        count, letters, familiar = (
            np.bincount(words.texts, each[words.words], words.count + 1)
            for each in (words.letters > 0, words.letters, words.letters * is_known)
        )
        fewest = FEWEST_FOR_A_SENTENCE_MODEL if texts.model else 1
        unknown = (count >= fewest) & (familiar <= FEW_KNOWN * letters * (not texts.model))
        found[:, turn] = unknown[texts.places(rows.x[:, place])]
    return found


def _are_seldom_empty(model: TrainedModel) -> Bools:
    """Where a gap is common, the model has learnt what it means."""
    if not model.summary.spread:
        return np.zeros(len(model.schema.columns), bool)
    counts = model.summary.spread.counts
    is_expected = [bool(model.reading(each.name).get("in_doubt")) for each in model.schema.columns]
    return (counts[:, -1] < SELDOM * counts.sum(axis=1)) & ~np.array(is_expected)


def _weights(model: TrainedModel) -> Floats:
    """How much it leans on each column. They add up to 1."""
    clear = {each.column: each.importance for each in model.summary.importances if each.clear}
    weights = np.array([clear.get(each.name, not clear) for each in model.schema.columns], float)
    return weights / weights.sum()


def _matters(model: TrainedModel, column: Column) -> bool:
    return any(each.clear and each.column == column.name for each in model.summary.importances)


def _lost(strange: list[Column]) -> str:
    if not strange:
        return "the cells that it leans on are empty"
    if texts := [column.name for column in strange if column.texts]:
        return f"hardly a known word in {', '.join(texts[:3])}"
    return f"a value never seen in {', '.join(column.name for column in strange[:3])}"
