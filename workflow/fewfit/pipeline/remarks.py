"""The lines that a run starts and ends with."""

from dataclasses import asdict
from pathlib import Path

from fewfit.analysis.outputs import CLOSING, PAGE
from fewfit.datasets.rounds.names import files_of
from fewfit.files import sha256
from fewfit.fingerprints.changes import changes_since
from fewfit.fingerprints.identity import checksum
from fewfit.ownership import EARLIER
from fewfit.pipeline.plan import PUBLISHED_IN_PART, Plan
from fewfit.publishing.contents import Contents
from fewfit.specs import Study


def at_the_start(
    plan: Plan, replaced: Contents | None, damaged: list[Path], edited: dict[Path, str]
) -> list[str]:
    """Why there is work to do. `replaced` is what the folder holds, unless that is this study."""
    causes = [
        f"classifiers {folder.parent.name}: {file} changed" for folder, file in edited.items()
    ]
    record = replaced and replaced.record
    if record and "fingerprints" in record:
        # Streams are scored by other modules, which is no change to anybody's code.
        was_prequential = Study.from_dict(record["study"]).protocol.is_prequential
        ignored = "code" if was_prequential != plan.study.protocol.is_prequential else ""
        causes += changes_since(record["fingerprints"], plan.fingerprints, ignored)
    lines = [f"Since the last run: {cause}." for cause in dict.fromkeys(causes)]
    lines += [f"{path} is damaged, and is made again where it is needed." for path in damaged]
    if replaced:
        odd = "is from another study, or was changed. It is made again."
        lines += [f"{plan.path(name)} {odd}" for name in replaced.changed]
        differs = record and not replaced.is_carried_on_by(asdict(plan.study), plan.fingerprints)
        if differs or replaced.changed:
            lines.append(f"The results that are replaced will be kept in {plan.path(EARLIER)}.")
    return lines


def after_publishing(plan: Plan) -> str:
    kept = Path(plan.published).read_text(encoding="utf-8")
    return _ranking(plan, [*_edited_meanwhile(plan), kept])


def with_nothing_to_do(plan: Plan) -> str:
    if Path(plan.published).exists():
        return f"Nothing to be done: the results are up to date.\n{_ranking(plan, [])}"
    return f"Nothing to be done for these stages.\n{after_a_part(plan)}"


def after_a_part(plan: Plan, kept: str = "") -> str:
    if Path(plan.staged(PUBLISHED_IN_PART)).exists():
        lines = [*_edited_meanwhile(plan), kept, f"Results: {plan.study.results}"]
        return "\n".join(filter(None, lines))
    return (
        f"Only a part of the study was run, so the tables and the report in {plan.study.results} "
        "are as they were. Run the rest to replace them."
    )


def after_a_failure(plan: Plan) -> str:
    text = "The run is not complete. Finished jobs are kept, and the same command resumes it."
    if Path(plan.path(PAGE)).exists() and not Path(plan.published).exists():
        text += f"\n{plan.path(PAGE)} is from an earlier run."
    return text


def _ranking(plan: Plan, remarks: list[str]) -> str:
    answer = Path(plan.staged(CLOSING))
    blocks = [
        answer.read_text(encoding="utf-8").rstrip() if answer.exists() else "",
        "\n".join(filter(None, remarks)),
        f"Report:  {Path(plan.study.results, PAGE)}\nResults: {plan.study.results}",
    ]
    return "\n" + "\n\n".join(filter(None, blocks))


def _edited_meanwhile(plan: Plan) -> list[str]:
    return [
        f"{path} changed while the study ran. These results are for its earlier content. "
        "Run the study again for the file as it is now."
        for path in dict.fromkeys(file for spec in plan.study.datasets for file in files_of(spec))
        if not Path(path).is_file() or sha256(path) != checksum(path)
    ]
