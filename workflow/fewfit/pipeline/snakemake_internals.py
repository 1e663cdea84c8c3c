"""All that fewfit takes from Snakemake's `workflow` object, which is not a public interface."""

from pathlib import Path
from typing import Any


class Settings:
    """How Snakemake was started. Check each line before raising Snakemake's version."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_module = not workflow.modifier.is_main_snakefile()
        self.is_main_process = workflow.is_main_process  # not one that wraps a job on its node
        self.dry_run = workflow.output_settings.dryrun
        self.start = Path(workflow.workdir_init)
        self.storage_provider = workflow.storage_settings.default_storage_provider
        methods = workflow.deployment_settings.deployment_method
        self.uses_conda = any(method.name == "CONDA" for method in methods)

        given = workflow.config_settings
        self.config_files: list[Path] = list(given.configfiles)
        self.config_flags: dict[str, Any] = dict(given.config)
        self.uses_default_config = not given.replace_workflow_config

    @property
    def is_local(self) -> bool:
        """Whether jobs run here, in Snakemake's environment. Known once the Snakefile is read."""
        return bool(self.is_main_process and self._workflow.local_exec and not self.uses_conda)

    def asks_for_all(self) -> bool:
        asked = self._workflow.dag_settings
        return not (
            self.is_module or asked.until or asked.omit_from or set(asked.targets) - {"all"}
        )

    def forces(self) -> bool:
        """Known only once the Snakefile has been read."""
        asked = self._workflow.dag_settings
        return bool(asked.forceall or asked.forcerun)

    def names(self, rule: str) -> bool:
        """Whether the command asks for this rule, under whatever prefix a module gave it."""
        return any(target.endswith(rule) for target in self._workflow.dag_settings.targets)

    def lift_rate_limit(self) -> None:
        """With a limit on the rate of submissions, each finished job leaves behind a timer.

        Each wakes the scheduler every second, and after a few hundred jobs they take most of a
        core. No flag removes the limit.
        """
        if self._workflow.local_exec:
            self._workflow.scheduler.job_rate_limiter = None
