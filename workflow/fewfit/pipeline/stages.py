"""The work that lies ahead of a run, stage by stage, from which the console tells the time left."""

from pathlib import Path

from fewfit.analysis.outputs import FIGURE_FORMATS, figure_paths
from fewfit.files import cache_folder
from fewfit.pipeline import effort
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.sharing import batches_for
from fewfit.protocol.batches import IN_ONE
from snakemake_logger_plugin_fewfit import Work

START = 0.5  # of a job that imports numba or pandas, in the seconds of effort.py
REFIT_DRAWS, LEADERS = 12, 3  # how many of FewFit's draws it costs to refit one leader
FIGURE = 0.35
# Each data set costs these stages so much for each classifier. They use one core.
SERIAL = {"gather": 0.002, "tables": 0.008, "report": 0.012}


def work_ahead(plan: Plan, cores: int) -> list[Work]:
    side_by_side = [*_training(plan, cores), *_reading(plan), *_refitting(plan)]
    work = [each._replace(seconds=each.seconds / cores) for each in side_by_side]
    figures = [plan.staged(path) for path in figure_paths(plan.study)]
    work += [
        Work("figures", FIGURE / len(FIGURE_FORMATS) / min(cores, 2), path) for path in figures
    ]
    results = len(plan.datasets) * len(plan.study.classifiers)
    work += [Work(rule, START + seconds * results) for rule, seconds in SERIAL.items()]
    return [each for each in work if not (each.file and Path(each.file).exists())]


def _reading(plan: Plan) -> list[Work]:
    return [Work("prepare", START, plan.prepared(dataset)) for dataset in plan.datasets]


def _training(plan: Plan, cores: int) -> list[Work]:
    # Only a first run is known to compile. After an upgrade, the time left starts too low.
    is_first = not any(cache_folder("compiled").iterdir())
    in_one_file = plan.study.batch in IN_ONE
    work, compiled = [], set()
    for dataset, names in plan.untrained.items():
        draws = effort.all_draws(plan, dataset)
        batches = batches_for(plan, dataset, cores if plan.study.batch == "shared" else 1)
        for name in names:
            spec = plan.classifiers[name]
            cost = effort.cost_of(spec)
            seconds = cost.fitting * draws + START / len(names)
            if is_first and spec.algorithm not in compiled:
                seconds += cost.compiling
                compiled.add(spec.algorithm)
            files = (plan.scores(dataset, name, batch) * in_one_file for batch in batches)
            work += [Work("train", seconds / len(batches), file) for file in files]
    return work


def _refitting(plan: Plan) -> list[Work]:
    draws = REFIT_DRAWS * min(len(plan.classifiers), LEADERS) * effort.COSTS["blend"].fitting
    return [
        Work(
            "refit_ahead", draws * effort.one_draw(plan, dataset), plan.staged(f"leaders/{dataset}")
        )
        for dataset in plan.untrained
    ]
