"""Reading a study's YAML file as its writer meant it."""

import re
from pathlib import Path
from typing import Any

import yaml

from fewfit.errors import InputError, describe

# Anywhere else a value is a name, so that 010 and 1.10 stay as they are written.
_KEYS_OF_NUMBERS = ("protocol", "params", "tune", "target_score", "timeout", "switch_after")
_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    def construct_document(self, node: yaml.Node) -> Any:
        _keep_names_as_text(node, set())
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """YAML lets a repeated key replace the first in silence."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f'the key "{key.value}" occurs twice'
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int:
        """YAML 1.1 takes a leading zero to mean base 8."""
        decimal = re.fullmatch(r"[-+]?\d+", node.value)
        return int(node.value) if decimal else super().construct_yaml_int(node)


_Loader.add_constructor(f"{_TAG}int", _Loader.construct_yaml_int)


def _keep_names_as_text(node: yaml.Node, seen: set[int]) -> None:
    if id(node) in seen:  # an alias may point at what holds it
        return
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.value not in _KEYS_OF_NUMBERS:
                _keep_names_as_text(value, seen)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _keep_names_as_text(item, seen)
    elif node.tag.removeprefix(_TAG) in ("int", "float", "timestamp"):
        node.tag = f"{_TAG}str"


def read_config(path: str | Path) -> dict[str, Any]:
    try:
        config = yaml.load(Path(path).read_bytes(), _Loader)
    except OSError as error:
        raise InputError(describe(error)) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}.") from None
    except ValueError as error:  # such as the date 2024-02-30
        raise InputError(f"{path}: {error}.") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path}: this is not a YAML text file.") from None
    if config is None:
        raise InputError(f"{path}: it has no settings. Give some, as in `datasets: [bundled]`.")
    if not isinstance(config, dict):
        raise InputError(f"{path}: should be keys and values, as in `datasets: [bundled]`.")
    return config


def with_typed_options(entries: Any) -> Any:
    """`--config` hands over every nested value as text, and an estimator needs its numbers."""
    return [
        entry | {key: _typed(entry[key]) for key in ("params", "tune") if key in entry}
        if isinstance(entry, dict)
        else entry
        for entry in (entries if isinstance(entries, list) else [entries])
    ]


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not (isinstance(value, str) and re.fullmatch(r"[\w.+~-]+", value)):
        return value
    try:
        number = yaml.load(f"params: {value}", _Loader)["params"]
    except (yaml.YAMLError, ValueError):
        return value
    return number if isinstance(number, int | float | None) else value
