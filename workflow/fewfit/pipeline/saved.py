"""The study.yaml of a results folder, which follows that folder when it is copied or moved."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import yaml

from fewfit.analysis.paths import Config, Paths, with_paths, written
from fewfit.publishing.contents import CONFIG, CONFIG_HEADER, Contents
from fewfit.study.config_file import read_config


def is_saved(path: str | Path) -> bool:
    return Path(path).name == CONFIG and Contents(Path(path).parent).is_ours(CONFIG)


def read_study(path: str | Path) -> Config:
    """Any configuration. In a saved one, the paths that the user has not edited are made usable."""
    config = read_config(path)
    if not is_saved(path):
        return config
    contents = Contents(Path(os.path.abspath(path)).parent)  # noqa: PTH100, as links stay
    config = contents.paths.usable(config, contents.results)
    if _is_as_saved(config.get("results"), contents.paths):
        config["results"] = str(contents.results)
    return config


def with_config(paths: Paths, whole: Config, project: Path) -> Paths:
    """With the text of study.yaml, for a configuration whose paths are absolute."""
    as_written = partial(written, results=Path(whole["results"]), project=project)
    config = with_paths(whole, as_written) | {"results": paths.results}
    text = CONFIG_HEADER + yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    listed = Paths.of(whole, project).fewfit_paths  # also those of a data set that is left out
    return replace(paths, fewfit_paths=listed | paths.fewfit_paths, config=text)


def _is_as_saved(results: object, paths: Paths) -> bool:
    saved = [paths.results]
    with suppress(yaml.YAMLError, TypeError, KeyError):
        saved.append(yaml.safe_load(paths.config or "")["results"])
    if not any(saved):  # nothing else is left of its run
        return results is None or Path(str(results)).is_absolute()
    return results is None or results in saved
