"""Which classifiers share a training job, since starting one takes longer than many do.

Each still writes its own file of scores, and those are no outputs of the job: Snakemake would
remove them all if one classifier failed. The job's output is an empty receipt. Its path says who
the members are, because on a cluster the Snakefile is read again when some have finished.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path

from fewfit.pipeline import effort
from fewfit.pipeline.plan import Plan
from fewfit.protocol.batches import part_names, part_of
from fewfit.specs import ClassifierSpec

# In place of a classifier's name: the first member's, and a bit for each classifier after it.
JOINT = "+"
MORE_MEMBERS = rf"(\{JOINT}[0-9a-f]+)?"
MOST_APART = 128  # places in the study, which keeps that name short
SECONDS_EACH = 30  # of work in a job, beside which its start no longer counts
LEAST_SECONDS = 1  # of work in one part of a job


def members(plan: Plan, name: str) -> list[str]:
    first, _, bits = name.partition(JOINT)
    names = list(plan.classifiers)
    later = names[names.index(first) + 1 :]
    return [first, *(each for place, each in enumerate(later) if int(bits or "0", 16) >> place & 1)]


def outputs(plan: Plan, dataset: str, classifiers: list[str], cores: int) -> Iterator[str]:
    """What to ask Snakemake for, to have these classifiers trained on all of a data set."""
    batches = batches_for(plan, dataset, cores)
    sharing = [name for name in classifiers if _can_share(plan.classifiers[name])]
    jobs = [[name] for name in classifiers if name not in sharing]
    least_jobs = math.ceil(cores / len(plan.untrained) / len(batches))
    places = {name: place for place, name in enumerate(plan.classifiers)}
    for start in range(0, len(places), MOST_APART):
        near = [name for name in sharing if start <= places[name] < start + MOST_APART]
        jobs += _divide(plan, dataset, near, least_jobs)
    for (first, *others), batch in product(jobs, batches):
        bits = sum(1 << places[name] - places[first] - 1 for name in others)
        folder = f"{dataset}/{first}{JOINT}{bits:x}/{plan.key(dataset, first, *others)}"
        receipt = plan.path(f"cache/scores/{folder}/{batch}.npz")
        # A receipt that a killed run left behind would pass for scores that were lost since.
        if others and not Path(receipt).exists():
            yield receipt
        else:
            yield from (plan.scores(dataset, name, batch) for name in (first, *others))


def batches_for(plan: Plan, dataset: str, cores: int) -> list[str]:
    """A data set with much of the work is cut by its folds, or it would end on one core."""
    seconds = _seconds(plan)
    for_balance = math.ceil(2 * cores * seconds[dataset] / sum(seconds.values()))
    worth_starting = int(seconds[dataset] / LEAST_SECONDS)
    return part_names(min(for_balance, worth_starting, cores, effort.folds(plan, dataset)))


@lru_cache(maxsize=1)
def _seconds(plan: Plan) -> dict[str, float]:
    return {
        dataset: effort.all_draws(plan, dataset)
        * sum(effort.cost_of(plan.classifiers[name]).fitting for name in names)
        for dataset, names in plan.untrained.items()
    }


def in_order(names: list[str], batch: str) -> list[str]:
    """The parts of a job set out from different members, so that each compiles other code."""
    part, parts = part_of(batch)
    start = len(names) * (part - part % 2) // parts
    turned = names[start:] + names[:start]
    return turned[::-1] if part % 2 else turned


def _can_share(spec: ClassifierSpec) -> bool:
    """A user's code may hang, or change the state of the process for the next classifier."""
    return not (spec.references or spec.query or any(part.tune for part in spec.parts))


def _divide(plan: Plan, dataset: str, names: list[str], least_jobs: int) -> list[list[str]]:
    """Jobs that are about equal both in their fitting and, on a first run, in their compiling."""
    costs = {name: effort.cost_of(plan.classifiers[name]) for name in names}
    algorithms = {name: plan.classifiers[name].algorithm or name for name in names}

    def fitting(job: list[str]) -> float:
        return sum(costs[name].fitting for name in job)

    def compiling(job: list[str]) -> float:
        return sum({algorithms[name]: costs[name].compiling for name in job}.values())

    all_fitting, all_compiling = fitting(names), compiling(names)

    def load(job: list[str]) -> float:
        return max(fitting(job) / all_fitting, compiling(job) / all_compiling)

    count = max(least_jobs, math.ceil(all_fitting * effort.all_draws(plan, dataset) / SECONDS_EACH))
    if count == 1:
        return [names] if names else []
    jobs: list[list[str]] = [[] for _ in range(min(count, len(names)))]
    for name in sorted(names, key=lambda name: -load([name])):
        min(jobs, key=lambda job: load([*job, name])).append(name)
    return [sorted(job, key=names.index) for job in jobs if job]
