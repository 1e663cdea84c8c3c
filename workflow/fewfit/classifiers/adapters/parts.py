"""The estimators that an estimator is made of."""

from collections.abc import Iterator
from typing import Any


def parts_of(estimator: Any) -> list[Any]:
    """Itself and those nested in it, such as a Pipeline's steps, in a fixed order."""
    if not _is_estimator(estimator):
        return []
    nested = (value for _, value in sorted(estimator.get_params(deep=True).items()))
    return [estimator, *filter(_is_estimator, nested)]


def possible_parts(estimator: Any) -> list[Any]:
    """Its parts, and those that a search among them may put in their place. Each comes once."""
    found = {}
    for part in parts_of(estimator):
        found[id(part)] = part
        for grid in ("param_grid", "param_distributions"):
            for candidate in _leaves(getattr(part, grid, None)):
                found |= {id(each): each for each in possible_parts(candidate)}
    return list(found.values())


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _leaves(grid: Any) -> Iterator[Any]:
    if isinstance(grid, dict | list | tuple):
        for value in grid.values() if isinstance(grid, dict) else grid:
            yield from _leaves(value)
    else:
        yield grid
