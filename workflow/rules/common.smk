# The plan that every rule draws on.
#
# A rule's task is a function of its input, which Snakemake does not compare between runs, and inputs
# up to training are `ancient`: the fingerprint in an output's path alone decides whether it is made.
#
# `refit_ahead` and the figures have the lowest priorities. They fill the cores that the stages which
# follow one another leave free.

import re
import sys
from pathlib import Path

# In a checkout the package lies beside these rules. In a wheel they lie inside it.
BESIDE = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve().parent
if (BESIDE / "fewfit").is_dir():
    sys.path.insert(0, str(BESIDE))

from fewfit.pipeline.libraries import require_libraries

require_libraries()

from fewfit.pipeline.housekeeping import outdated_mark
from fewfit.pipeline.invocation import Invocation
from fewfit.pipeline.needs import refit_parts
from fewfit.pipeline.resources import memory_mb, minutes, training_minutes
from fewfit.pipeline.sharing import MORE_MEMBERS
from fewfit.protocol import batches
from fewfit.analysis.outputs import (
    CLOSING,
    figure_paths,
    readable_paths,
    result_paths,
    stream_tables,
)
from fewfit.study.names import NAME

invocation = Invocation(workflow, config)
plan, needs, tasks = invocation.plan, invocation.needs, invocation.tasks

ENVIRONMENT = "../../envs/fewfit.yaml"
TABLES_AND_SPLITS = [file(name) for name in plan.datasets for file in (plan.data, plan.splits)]


def leading_on(files):
    """Snakemake repeats a job that a killed run had begun. From there it reaches the rest of an
    unfinished study only along inputs that are not `ancient`."""
    return [*map(ancient, files)] if Path(plan.published).exists() else files


def to_refit_ahead(wildcards):
    part = int(wildcards.part)
    files = [file(name) for name in refit_parts(plan)[part] for file in (plan.data, plan.splits)]
    return [*map(ancient, files), *needs.to_refit_ahead(part, checkpoints.list_batches)]


wildcard_constraints:
    dataset=NAME,
    classifier=NAME + MORE_MEMBERS,
    key="[0-9a-f]+",
    batch=batches.PATTERN,


onstart:
    invocation.start()


onsuccess:
    invocation.succeed()


onerror:
    invocation.fail()
