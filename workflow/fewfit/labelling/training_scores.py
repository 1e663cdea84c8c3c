"""The scores to expect of a model that learns all of a table's labelled rows."""

from fewfit.classifiers.learner import Learner
from fewfit.datasets.table import Table
from fewfit.labelling.estimate import WholeTableScorer, can_estimate
from fewfit.metrics.definitions import METRICS
from fewfit.metrics.intervals import Score, Scored, scores_of

# Each held-out row helped to train the models that judge the others, so their luck adds up.
WIDENING = 1.2


def training_scores(
    learner: Learner, table: Table, scored: Scored, scorer: WholeTableScorer
) -> tuple[Score, ...]:
    """From the cross-validated rows, unless those were chosen. None if they are too few."""
    if can_estimate(table):
        found = scorer.scores(learner, [*METRICS])
        return tuple(Score(each.metric, each.mean, each.low, each.high) for each in found)
    if table.others is not None or not len(scored.y):
        return ()
    # With nothing to learn, a held-out fold leans against the rest. So an AUC under a half is
    # chance, and its interval must reach that.
    return tuple(
        each._replace(high=max(each.high, 0.5)) if each.metric == "auc" else each
        for each in scores_of(scored, table.positive, WIDENING)
    )
