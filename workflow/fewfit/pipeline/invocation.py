"""One invocation of Snakemake: its plan, and what happens before and after its jobs."""

import logging
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from fewfit.errors import InputError, describe
from fewfit.fingerprints.changes import changes_since
from fewfit.locations import PACKAGE
from fewfit.pipeline import housekeeping
from fewfit.pipeline.console import Console
from fewfit.pipeline.plan import Plan
from fewfit.study import saved
from fewfit.study.config import naming_its_source, parse_study, read_config


class Invocation:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow = workflow
        self._is_module = not workflow.modifier.is_main_snakefile()
        with _short_errors():
            self.plan = self._make_plan(dict(config))
            self._console = Console(self.plan, workflow)
            if workflow.is_main_process:
                self._look_over_results()
                self._take_over_console()

    def command(self, wildcards: Any, input: Any) -> str:
        """How a job is started. As a function of the input it is no reason for a rerun."""
        methods = {method.name for method in self._workflow.deployment_settings.deployment_method}
        python = "python" if "CONDA" in methods else sys.executable
        return shlex.join([python, "-P", str(PACKAGE / "jobs" / "start.py")])

    def start(self) -> None:
        with _short_errors():
            housekeeping.lock(self.plan.results)
        if self._workflow.local_exec:
            # With a limit on the rate of submissions, each finished job leaves behind a timer that
            # wakes the scheduler every second. After a few hundred jobs those take most of a core.
            self._workflow.scheduler.job_rate_limiter = None
        self._console.start()

    def succeed(self) -> None:
        self._tidy()
        self._console.succeed()

    def fail(self) -> None:
        self._tidy()
        self._console.fail()

    def _tidy(self) -> None:
        if housekeeping.is_current(self.plan):
            housekeeping.remove_superseded(self.plan)
            saved.publish(self.plan.results, self._workflow.config_settings.configfiles)

    def _make_plan(self, config: dict[str, Any]) -> Plan:
        settings = self._workflow.config_settings
        files = [] if self._is_module else settings.configfiles
        sources = [(path.name, read_config(path)) for path in files]
        if "classifiers" in settings.config and not self._is_module:
            config["classifiers"] = _with_typed_options(config["classifiers"])
        start = Path(self._workflow.workdir_init)
        try:
            study = parse_study(config, start)
            return Plan(study, start, absolute=Path(str(config.get("results"))).is_absolute())
        except InputError as error:
            sources = [("config.yaml", config), *sources, ("--config", settings.config)]
            raise naming_its_source(error, sources) from None

    def _look_over_results(self) -> None:
        for path in housekeeping.remove_damaged(self.plan):
            print(f"{path} is damaged, and is made again where it is needed.", file=sys.stderr)
        edited = housekeeping.remove_if_imports_changed(self.plan)
        if edited or not housekeeping.is_current(self.plan):
            housekeeping.mark_outdated(self.plan)
        lines = [f"classifiers {name}: {file} changed" for name, file in edited.items()]
        if record := housekeeping.last_record(self.plan):
            lines += changes_since(record["fingerprints"], self.plan.fingerprints)
        for line in lines:
            print(f"Since the last run: {line}.", file=sys.stderr)

    def _take_over_console(self) -> None:
        settings = self._workflow.output_settings
        asked_otherwise = settings.verbose or settings.printshellcmds or settings.quiet
        self._console.shows_progress = not (asked_otherwise or settings.dryrun or self._is_module)
        if self._console.shows_progress:
            for handler in logging.getLogger("snakemake.logging").handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.addFilter(self._console)


@contextmanager
def _short_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")


def _with_typed_options(entries: Any) -> Any:
    """`--config` hands over every nested value as text, and an estimator needs its numbers."""

    def typed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: typed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [typed(item) for item in value]
        try:
            number = yaml.safe_load(value) if isinstance(value, str) and value else value
        except yaml.YAMLError:
            return value
        return number if isinstance(number, int | float | None) else value

    return [
        entry | {key: typed(entry[key]) for key in ("params", "tune") if key in entry}
        if isinstance(entry, dict)
        else entry
        for entry in (entries if isinstance(entries, list) else [entries])
    ]
