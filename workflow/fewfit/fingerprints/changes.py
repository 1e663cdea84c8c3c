"""Why a run has work to do, in the user's words."""

from collections import defaultdict
from typing import Any


def changes_since(before: dict[str, Any], now: dict[str, Any], ignored: str = "") -> list[str]:
    """One line for each kind of difference between two runs' fingerprints."""
    changed = _changed(before["protocol"], now["protocol"], ignored)
    lines = [f"protocol: {what} changed" for what in changed]
    for key in ("datasets", "classifiers"):
        names = defaultdict(list)
        for name, aspects in now[key].items():
            if name not in before[key]:
                names["added"].append(name)
            elif changed := _changed(before[key][name], aspects, ignored):
                names[f"{' and '.join(changed)} changed"].append(name)
        names["removed"] = [name for name in before[key] if name not in now[key]]
        lines += [f"{key} {', '.join(some)}: {what}" for what, some in names.items() if some]
    if not lines and before["study"] != now["study"]:
        lines.append("only settings or code that affect no score: the tables are made again")
    return lines


def _changed(before: dict[str, str], now: dict[str, str], ignored: str) -> list[str]:
    return [each for each in now | before if before.get(each) != now.get(each) and each != ignored]
