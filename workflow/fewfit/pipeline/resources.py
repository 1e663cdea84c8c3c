"""How much memory and time a job asks of a cluster. Both double with each retry."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fewfit.pipeline.effort import QUERY_SLOWDOWN, TUNING_FOLDS
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.sharing import members
from fewfit.protocol.batches import shared_identity

Request = Callable[..., int]

LIBRARIES_MB = 1_000  # Snakemake, which wraps the job on its node, and the job's own imports
START_MINUTES = 10  # covers compiling an algorithm on a slow node
# Generous for the slowest built-in, for all the sizes of one draw.
MINUTES_PER_MB = 0.02
ESTIMATOR_SLOWDOWN = 10


def memory_mb(times_input: float) -> Request:
    """A multiple of the largest input file."""

    def request(wildcards: Any, input: Any, attempt: int) -> int:
        return _doubled(
            LIBRARIES_MB + times_input * max(map(_megabytes, input), default=0), attempt
        )

    return request


def minutes(wildcards: Any, input: Any, attempt: int) -> int:
    return _doubled(START_MINUTES + 0.2 * sum(map(_megabytes, input)), attempt)


def training_minutes(plan: Plan) -> Request:
    def request(wildcards: Any, input: Any, attempt: int) -> int:
        protocol = plan.study.protocol
        folds = protocol.folds
        if protocol.resampling == "leave-one-out":
            from fewfit.protocol.splits import Splits

            folds = len(Splits.load(input.splits).tests)
        draws_by_depth = {0: folds * protocol.repeats, 1: protocol.repeats, 3: 1}
        draws = draws_by_depth[len(shared_identity(wildcards.batch))]
        names = members(plan, wildcards.classifier)
        spec = plan.classifiers[names[0]]  # those that share a job are all plain and built in
        fits = math.prod(map(len, spec.tune.values())) * TUNING_FOLDS if spec.tune else len(names)
        fits *= QUERY_SLOWDOWN if spec.query else 1
        # An estimator or a strategy has a cost for each fit, however small the table.
        megabytes = _megabytes(input.data) + 0.5 * bool(spec.references or spec.query)
        slowdown = ESTIMATOR_SLOWDOWN if spec.references else 1
        work = draws * fits * slowdown * megabytes * MINUTES_PER_MB
        return _doubled(START_MINUTES + work, attempt)

    return request


def _megabytes(path: str) -> float:
    """Snakemake puts off a request until its files exist, if they do not yet."""
    return Path(path).stat().st_size / 1e6


def _doubled(amount: float, attempt: int) -> int:
    return math.ceil(amount) * 2 ** (attempt - 1)
