"""One invocation of Snakemake: its plan, and what happens before and after its jobs."""

import atexit
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config

import snakemake_logger_plugin_fewfit as console
from fewfit.analysis.outputs import PAGE, RECORD, result_paths
from fewfit.errors import InputError, describe
from fewfit.files import write_text
from fewfit.locations import PACKAGE, ROOT
from fewfit.pipeline import housekeeping, remarks
from fewfit.pipeline.needs import Needs
from fewfit.pipeline.nursery import AFTER_SCORES, Nursery
from fewfit.pipeline.plan import PUBLISHED_IN_PART, Plan
from fewfit.pipeline.salvage import failed_datasets, report_without
from fewfit.pipeline.saved import read_study
from fewfit.pipeline.snakemake_internals import Settings
from fewfit.pipeline.stages import work_ahead
from fewfit.pipeline.tasks import Tasks
from fewfit.publishing import lock
from fewfit.publishing.contents import Contents
from fewfit.publishing.ignoring import ignore, ignore_working_files
from fewfit.publishing.publish import publish
from fewfit.specs import SUITED_KEYS, Protocol
from fewfit.study.config import hand_on_login, naming_its_source, parse_study
from fewfit.study.config_file import read_config, with_typed_options


class Invocation:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._settings, self._started = Settings(workflow), time.time()
        with _short_errors():
            if self._settings.storage_provider:
                raise InputError(
                    "--default-storage-provider: fewfit's jobs need a folder that they all share. "
                    "Leave the flag out, and copy the results afterwards."
                )
            self.plan = self._make_plan(config)
            self._cores = _cores(workflow)
            self.needs = Needs(self.plan, self._settings, self._cores)
            self.tasks = Tasks(self.plan, self._settings)
            if self._settings.is_main_process:
                self._look_over_results()

    def command(self, wildcards: Any, input: Any) -> str:
        """How a job is started. As a function of the input it is no reason for a rerun."""
        python = "python" if self._settings.uses_conda else sys.executable
        # Ctrl-C as Python starts would show a traceback, so start.py opens standard error itself.
        return shlex.join([python, "-IS", str(PACKAGE / "jobs" / "start.py")]) + " >&2 2>/dev/null"

    def start(self) -> None:
        with _short_errors():
            lock.hold(self.plan.results)
        self._settings.lift_rate_limit()
        if self._settings.is_local:  # only now is the executor known
            Nursery.of(self.plan, () if self._settings.asks_for_all() else AFTER_SCORES).open()
        elif Nursery.running:
            Nursery.running.close()

    def succeed(self) -> None:
        plan = self.plan
        with _short_errors():
            if Path(plan.published).exists():
                housekeeping.remove_superseded(plan)
                text = remarks.after_publishing(plan)
            elif Path(plan.staged(RECORD)).exists() and not Path(plan.path(PAGE)).exists():
                text = remarks.after_a_part(plan, self._publish_a_part())
            else:
                text = remarks.after_a_part(plan)
        atexit.register(print, text)  # once Snakemake's loggers have had their say

    def fail(self) -> None:
        plan, settings = self.plan, self._settings
        if settings.asks_for_all() and (failed := failed_datasets(plan, self._started)):
            atexit.register(report_without, failed, plan, self._config, settings, self._cores)
        atexit.register(print, remarks.after_a_failure(plan), file=sys.stderr)

    def _publish_a_part(self) -> str:
        """Only some stages were asked for, by name. With no page here, they are the whole set."""
        plan = self.plan
        kept = publish(
            Path(plan.staged()), plan.results, plan.inputs, plan.paths.config, plan.paths
        )
        made = [name for name in result_paths(plan.study) if Path(plan.staged(name)).exists()]
        write_text(plan.staged(PUBLISHED_IN_PART), "\n".join(made))
        housekeeping.remove_superseded(plan)
        return kept

    def _make_plan(self, merged: dict[str, Any]) -> Plan:
        settings = self._settings
        files = [] if settings.is_module else settings.config_files
        sources = [(path.name, read_study(path)) for path in files]
        config: dict[str, Any] = {}
        update_config(config, merged)
        if not settings.is_module:
            if settings.uses_default_config:
                sources.insert(0, ("config.yaml", read_config(ROOT / "config.yaml")))
            sources.append(("--config", settings.config_flags))
            # Snakemake has read 010 as 8, so fewfit's own reading of each file goes over that.
            if not any("__use_yte__" in source for _, source in sources):
                for _, source in sources:
                    update_config(config, source)
            if settings.uses_default_config:
                _drop_unchosen(config, [source for _, source in sources[1:]])
            if "classifiers" in settings.config_flags:
                config["classifiers"] = with_typed_options(config["classifiers"])
        hand_on_login(config)
        self._config = config
        try:
            absolute = Path(str(config.get("results"))).is_absolute()
            return Plan(parse_study(config, settings.start), settings.start, absolute, files)
        except InputError as error:
            raise naming_its_source(error, [("config.yaml", config), *sources]) from None

    def _look_over_results(self) -> None:
        plan, contents = self.plan, Contents(self.plan.results)
        whole = housekeeping.is_whole(plan, contents)
        if not whole:
            contents.claim(result_paths(plan.study), plan.inputs)

        if not self._settings.is_module:
            ignore(Path(".snakemake"))  # its logs repeat the jobs' errors
        elif not self._settings.dry_run:  # a module takes no lock, which does this otherwise
            ignore_working_files(plan.results)

        damaged, edited = housekeeping.damaged(plan), housekeeping.imports_changed(plan)
        if (damaged or edited) and not self._settings.dry_run:
            lock.hold(plan.results)
            housekeeping.remove_outdated(plan, damaged, list(edited))
        if edited or _was_published_and_lost(plan, contents, whole):
            plan.edition += 1
        if not Path(plan.published).exists():
            housekeeping.mark_outdated(plan)

        for line in remarks.at_the_start(plan, None if whole else contents, damaged, edited):
            print(line, file=sys.stderr)
        if not self._settings.is_module:
            console.expect(
                lambda: work_ahead(plan, self._cores),
                lambda: remarks.with_nothing_to_do(plan),
            )


def _drop_unchosen(config: dict[str, Any], users: list[dict[str, Any]]) -> None:
    """config.yaml spells out defaults that a baseline, or a prequential protocol, replaces."""
    protocol = {key: value for key, value in asdict(Protocol()).items() if key not in SUITED_KEYS}
    for key, default in ("protocol", protocol), ("classifiers", ["default"]):
        if config.get(key) == default and not any(key in each for each in users):
            del config[key]


def _cores(workflow: Any) -> int:
    """A cluster's run has no such number, and each of its jobs is slow to start."""
    with suppress(WorkflowError):
        return int(workflow.cores)
    return 1


def _was_published_and_lost(plan: Plan, contents: Contents, whole: bool) -> bool:
    if Path(plan.published).exists():
        return not whole
    part = Path(plan.staged(PUBLISHED_IN_PART))
    return part.exists() and not contents.is_whole(
        plan.fingerprints["study"], part.read_text(encoding="utf-8").split()
    )


@contextmanager
def _short_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
