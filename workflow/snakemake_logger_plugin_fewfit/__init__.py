"""fewfit's console, as a logger plugin of Snakemake: progress, and a line for each failure.

Snakemake's own log file keeps everything, and `--verbose` or `-p` shows it. Snakemake imports every
plugin whenever it starts, so this one imports neither fewfit nor anything heavy.
"""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

SHOWN_LOG_LINES = 12
_CHATTER = (
    "Using shell",
    "Conda environments: ignored",
    "Building DAG",
    "Assuming unrestricted",
    "Config file ",
)
_REPLACED = (
    "At least one job did not complete",
    "Exiting because a job execution failed",
    "output files of rule deliver were not present",
)


class Work(NamedTuple):
    rule: str
    seconds: float  # only in proportion to the others
    file: str = ""  # which appears once it is done. Without one, the rule's finished jobs tell


class _Study(NamedTuple):
    work: Callable[[], list[Work]]
    when_idle: Callable[[], str]  # what to show if there is nothing to do


_study = _Study(list, str)


def expect(work: Callable[[], list[Work]], when_idle: Callable[[], str]) -> None:
    """The Snakefile tells what the log's records do not."""
    global _study
    _study = _Study(work, when_idle)


class LogHandler(LogHandlerBase):
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._progress: Any = None
        self._rules: dict[int, str] = {}  # of each job under way
        self._errors: set[str] = set()

    @property
    def writes_to_stream(self) -> bool:
        """Where this is false, Snakemake shows its own output."""
        asked = self.common_settings
        return not (asked.verbose or asked.printshellcmds or asked.quiet or asked.dryrun)

    def emit(self, record: Any) -> None:
        if not self.writes_to_stream:
            return
        event = getattr(record, "event", None)
        if self._progress:
            self._during_jobs(record, event)
        elif str(record.msg).startswith("Nothing to be done"):
            print(_study.when_idle() or record.msg)
        elif event not in (LogEvent.RESOURCES_INFO, LogEvent.WORKFLOW_STARTED):
            if not str(record.msg).startswith(_CHATTER):
                print(self.format(record), file=sys.stderr)
            if event == LogEvent.RUN_INFO:
                from snakemake_logger_plugin_fewfit.progress import Progress

                self._progress = Progress(_study.work(), record.stats)

    def close(self) -> None:
        if self._progress:
            self._progress.close()
        super().close()

    def _during_jobs(self, record: Any, event: LogEvent | None) -> None:
        text = str(record.msg)
        if event == LogEvent.JOB_INFO:
            self._rules[record.jobid] = record.rule_name
        elif event == LogEvent.JOB_FINISHED and record.job_id in self._rules:
            self._progress.finished(self._rules.pop(record.job_id))
        elif event == LogEvent.RUN_INFO:  # again, after a checkpoint
            self._progress.expect(record.stats)
        elif event == LogEvent.PROGRESS:
            self._progress.advance(record.done, record.total)
        elif event == LogEvent.JOB_ERROR:
            if (failure := _failure(record)) not in self._errors:
                self._errors.add(failure)
                self._progress.say(failure)
        elif text.startswith(("Terminating", "Will exit after")) or (
            record.levelno >= logging.WARNING and not self._is_replaced(event, text)
        ):
            self._progress.say(text)

    def _is_replaced(self, event: LogEvent | None, text: str) -> bool:
        """Snakemake's own accounts of a job's failure, which `_failure` gives."""
        about_job = bool(self._errors) or "CalledProcessError" in text or "RuleException" in text
        return any(words in text for words in _REPLACED) or (about_job and event == LogEvent.ERROR)


def _failure(record: Any) -> str:
    """The job's own one-line error, or else the end of its log."""
    log = Path(record.log[0] if record.log else "none")
    lines = log.read_text(errors="replace").strip().splitlines() if log.is_file() else []
    job, errors = record.rule_name, [line for line in lines if line.startswith("Error: ")]
    if errors and job == "train" and "+" in log.parts[-3]:  # several classifiers shared the job
        traced = f"\nThe details are in {log}." * any(
            line.startswith("Traceback") for line in lines
        )
        return "\n".join(dict.fromkeys(errors)) + traced
    if errors and lines[-1] == errors[-1]:
        return lines[-1]
    if job == "train":
        dataset, classifier = log.parts[-4:-2]
        job = f'train, classifier "{classifier}" on {dataset}'
    silent = record.rule_msg or "It left no message, as when it is killed or out of memory."
    return f"Error in rule {job} (log: {log}):\n" + ("\n".join(lines[-SHOWN_LOG_LINES:]) or silent)
