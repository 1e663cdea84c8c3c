"""Rows as points, in which every column counts about alike."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.datasets.table import Table

MOST_COLUMNS = 60
CORNERS = 8  # dimensions for a nominal column


def points_of(table: Table, rows: Ints) -> tuple[Floats, Ints]:
    """The coordinates, and the place of the column behind each. Texts have none.

    Two rows picked at random are about 1 apart in each column, in squares.
    """
    places = [place for place, column in enumerate(table.schema.columns) if not column.texts]
    places = places[:: 1 + (len(places) - 1) // MOST_COLUMNS] if places else []
    parts = [_coordinates(table.x[rows, at], table.schema.n_values[at]) for at in places]
    if not parts:
        return np.zeros((len(rows), 0), np.float32), np.zeros(0, np.int64)
    points = np.hstack(parts, dtype=np.float32)
    return points - points.mean(axis=0), np.repeat(places, [part.shape[1] for part in parts])


def squared_distances(points: Floats) -> Floats:
    lengths = np.einsum("rd,rd->r", points, points)
    return np.maximum(lengths[:, None] + lengths - 2 * points @ points.T, 0)


def _coordinates(cells: Floats, n_values: int) -> Floats:
    if not n_values:
        return np.sqrt(6) * _ranks(cells)[:, None]
    # One-hot where the values are few, and otherwise directions that are nearly as far apart.
    corners = np.eye(n_values + 1) if n_values < CORNERS else _directions(n_values + 1)
    return corners[np.nan_to_num(cells, nan=n_values).astype(np.int64)] * np.sqrt(0.75)


def _directions(count: int) -> Floats:
    directions = np.random.default_rng(0).normal(size=(count, CORNERS))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def _ranks(cells: Floats) -> Floats:
    """From 0 to 1. Missing cells come last."""
    _, value, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[value] / len(cells)
