"""Where a column may be a subject or a plain category, a model is scored for each case."""

from dataclasses import replace

import numpy as np

from fewfit.datasets.encoded import Encoded
from fewfit.models.model import TrainedModel

NEARLY_ALL = 0.8
EVIDENCE = ("held_out", "held_out_groups", "whole_table", "rows_left")  # of a model


def as_known_for(model: TrainedModel, rows: Encoded) -> TrainedModel:
    """The model with the scores that hold for these rows. The cautious ones, unless it has seen
    the groups of nearly all of them.
    """
    if not (known := model.summary.familiar) or not len(rows.x):
        return model
    from fewfit.datasets.checks.keys import keys_of  # with pandas, which `predict` puts off

    schema, x = model.schema_of(rows), rows.x
    for name, words, hashes, usual in zip(*known[:4], strict=True):
        holders, keys = keys_of(x, schema, name, words)
        if len(np.unique(holders[np.isin(keys, hashes)])) < NEARLY_ALL * usual * len(x):
            return model
    summary = model.summary._replace(
        scores=known.scores, confusion=known.confusion, by_class=known.by_class, familiar=None
    )
    return replace(model, summary=summary, **dict(zip(EVIDENCE, known.evidence, strict=True)))
