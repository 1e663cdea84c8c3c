"""Roughly how long a study's work takes, before its tables are read.

The unit is a CPU second on a quick machine. An error here costs time, and changes no result.
"""

from pathlib import Path
from typing import NamedTuple

from fewfit.pipeline.plan import Plan
from fewfit.specs import ClassifierSpec


class Cost(NamedTuple):
    compiling: float
    fitting: float  # as a multiple of naive Bayes, scoring included


COSTS = {
    "adtree": Cost(3.5, 2),
    "bayes_net": Cost(2.5, 1.2),
    "blend": Cost(7, 24),
    "c45": Cost(4, 1),
    "cart": Cost(3, 1.3),
    "discrete_bayes": Cost(1, 0.8),
    "forest": Cost(1.7, 1.7),
    "gaussian_bayes": Cost(0.8, 0.7),
    "khiops_bayes": Cost(3.7, 1.1),
    "logistic": Cost(2.4, 2.8),
    "vfi": Cost(1.3, 0.7),
    "hoeffding": Cost(1, 2),
    "incremental_bayes": Cost(1, 1.3),
    "last_label": Cost(0.1, 0.7),
    "stream_blend": Cost(9, 12),
}
ESTIMATOR = Cost(0, 20)
QUERY_SLOWDOWN = 5  # each batch fits once more, and scores the pool
TUNING_FOLDS = 5
# What naive Bayes takes for all the sizes of one draw.
SECONDS_EACH, SECONDS_PER_CELL = 8e-4, 1e-7
SECONDS_PER_ROW = 1e-5  # of a stream
BYTES_PER_CELL = 6
USUAL_COLUMNS = 30


def _shape(plan: Plan, dataset: str) -> tuple[float, int]:
    spec = plan.datasets[dataset]
    if spec.entry:
        return spec.entry["shape"]
    file = Path(plan.prepared(dataset))
    size = (file if file.exists() else Path(str(spec.path))).stat().st_size
    return size / BYTES_PER_CELL / USUAL_COLUMNS, USUAL_COLUMNS


def cells(plan: Plan, dataset: str) -> float:
    """The cells of a table that one draw works with."""
    protocol, (rows, columns) = plan.study.protocol, _shape(plan, dataset)
    largest = max(protocol.sizes) if isinstance(protocol.sizes, list) else rows
    trained = min(largest, protocol.max_size or rows)
    return columns * (trained + min(rows / 2, 5 * (protocol.max_test or rows)))


def one_draw(plan: Plan, dataset: str) -> float:
    return SECONDS_EACH + SECONDS_PER_CELL * cells(plan, dataset)


def folds(plan: Plan, dataset: str) -> int:
    protocol = plan.study.protocol
    if protocol.is_prequential:
        return 1 if plan.datasets[dataset].is_timed else protocol.folds
    return {"holdout": 1, "leave-one-out": 100}.get(protocol.resampling, protocol.folds)


def all_draws(plan: Plan, dataset: str) -> float:
    protocol = plan.study.protocol
    if protocol.is_prequential:
        rows = _shape(plan, dataset)[0]
        return folds(plan, dataset) * SECONDS_PER_ROW * min(rows, 2 * (protocol.max_size or rows))
    return folds(plan, dataset) * protocol.repeats * one_draw(plan, dataset)


def cost_of(spec: ClassifierSpec) -> Cost:
    costs = [COSTS.get(part.algorithm or "", ESTIMATOR) for part in spec.parts]
    fitting = max(cost.fitting for cost in costs) * (QUERY_SLOWDOWN if spec.query else 1)
    for values in spec.tune.values():
        fitting *= len(values)
    return Cost(sum(cost.compiling for cost in costs), fitting * (TUNING_FOLDS if spec.tune else 1))
