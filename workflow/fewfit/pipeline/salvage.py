"""When a few data sets fail, a report on the others, which says what it lacks."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from fewfit.locations import ROOT
from fewfit.pipeline.plan import Plan
from fewfit.pipeline.snakemake_internals import Settings
from fewfit.publishing import lock
from fewfit.publishing.contents import Contents


def failed_datasets(plan: Plan, since: float) -> list[str]:
    """Those that failed after that time, if they are the fewer and all the others are trained."""
    unfinished = [name for name in plan.datasets if not _is_trained(plan, name)]
    are_few = 2 * len(unfinished) <= len(plan.datasets)
    return unfinished if are_few and all(_failed(plan, name, since) for name in unfinished) else []


def report_without(
    failed: list[str], plan: Plan, config: dict[str, Any], settings: Settings, cores: int
) -> None:
    """A page on every data set is not replaced by one on fewer, unless the user says so."""
    names, record = [*plan.study.leave_out, *failed], Contents(plan.results).record
    if not settings.is_local or (record and not record["study"].get("leave_out")):
        advice = f"add `leave_out: [{', '.join(names)}]` to the study"
        print(f"For a report on the other data sets, {advice}.", file=sys.stderr)
        return
    print(f"\nMaking a report without {', '.join(failed)}.", file=sys.stderr)
    lock.release()
    flags = {key: config[key] for key in settings.config_flags}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as last:
        json.dump(flags | {"mirror": plan.study.mirror, "leave_out": names}, last)
        last.flush()
        command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
        command += ["--cores", str(cores), "--directory", str(Path.cwd())]
        command += ["--configfile", *map(str, settings.config_files), last.name]
        subprocess.run(command, cwd=settings.start, check=False)


def _is_trained(plan: Plan, dataset: str) -> bool:
    needed = filter(None, [plan.splits(dataset), plan.batch_listing(dataset)])
    return all(Path(path).exists() for path in needed) and all(
        Path(path).exists() for name in plan.classifiers for path in plan.score_files(dataset, name)
    )


def _failed(plan: Plan, dataset: str, since: float) -> bool:
    logs = list(plan.results.glob(f"logs/*/{dataset}/**/*.log"))
    for file in (plan.datasets[dataset].entry or {}).get("files", []):
        logs += plan.results.glob(f"logs/downloads/{file['path']}.log")
    said = "".join(log.read_text(errors="replace") for log in logs if log.stat().st_mtime >= since)
    return "Error" in said and not any(word in said for word in ("interrupted.", "was stopped."))
