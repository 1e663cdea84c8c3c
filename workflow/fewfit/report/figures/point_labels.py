"""Naming the points of a scatter plot so that no name covers another name or a point."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fewfit.arrays import Floats
from fewfit.report.figures.canvas import INK, LITERAL
from fewfit.report.study.looks import look_of

# Distances are in points.
MARKER_RADIUS, MARGIN, RING_STEP = 5.0, 1.0, 5.0
RINGS, DIRECTIONS = 40, 24
STEPS_ALONG_LINE = np.linspace(0, 1, 24)[:, None, None]


def label_points(ax: Axes, points: Floats, names: list[str], bold: list[bool]) -> None:
    """Put each name in the nearest free place, with a line to its point if that is not beside it.

    The axes' limits must be final.
    """
    per_point = ax.figure.dpi / 72
    centres = ax.transData.transform(points) / per_point
    frame = np.array(ax.get_window_extent().extents) / per_point
    taken = np.hstack([centres - MARKER_RADIUS, centres + MARKER_RADIUS])
    lines = np.empty((0, 4))
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    crowding = (distances < 8 * MARKER_RADIUS).sum(axis=1)
    for index in np.lexsort((-crowding, ~np.array(bold))):
        style: dict[str, Any] = {"weight": "bold" if bold[index] else "normal", **LITERAL}
        label = ax.annotate(
            names[index], points[index], (0, 0), textcoords="offset points", ha="center",
            va="center", fontsize=8.5 if bold[index] else 7.5, color=INK, **style,
        )  # fmt: skip
        half = np.array(label.get_window_extent().size) / per_point / 2 + MARGIN
        others = np.delete(taken, index, axis=0)
        middle, edge = _best_place(centres, index, half, others, lines, frame)
        label.xyann = tuple(middle - centres[index])
        taken = np.vstack([taken, [*(middle - half), *(middle + half)]])
        if np.linalg.norm(edge - centres[index]) > MARKER_RADIUS + RING_STEP / 2:
            ends = ax.transData.inverted().transform(np.array([centres[index], edge]) * per_point)
            colour = look_of(names[index]).colour
            ax.plot(*ends.T, color=colour, linewidth=0.6, zorder=1.5, scalex=False, scaley=False)
            along = centres[index] + STEPS_ALONG_LINE[:, 0] * (edge - centres[index])
            lines = np.vstack([lines, np.hstack([along, along])])


def _best_place(
    centres: Floats, index: int, half: Floats, taken: Floats, lines: Floats, frame: Floats
) -> tuple[Floats, Floats]:
    """The middle of the label, and the spot on its edge that faces its point."""
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    radii = np.repeat(MARKER_RADIUS + 0.5 + RING_STEP * np.arange(RINGS), DIRECTIONS)
    directions = np.tile(directions, (RINGS, 1))
    edges = centres[index] + radii[:, None] * directions
    middles = edges + half * directions / np.abs(directions).max(axis=1, keepdims=True)
    boxes = np.hstack([middles - half, middles + half])

    outside = (boxes[:, :2] < frame[:2]).any(axis=1) | (boxes[:, 2:] > frame[2:]).any(axis=1)
    cost = radii + 1e6 * (_overlaps(boxes, taken).sum(axis=1) + outside)
    cost += 2 * np.abs(directions[:, 1])  # beside a point reads better than above it
    cost += 25 * _overlaps(boxes, lines).any(axis=1)
    # A name with no line must not sit as close to another point as to its own.
    near = boxes + np.array([-1, -1, 1, 1]) * (MARKER_RADIUS + 2)
    strangers = np.delete(np.hstack([centres, centres]), index, axis=0)
    cost += 12 * _overlaps(near, strangers).any(axis=1)

    shortlist = np.argsort(cost)[:150]
    along = (centres[index] + STEPS_ALONG_LINE * (edges[shortlist] - centres[index])).reshape(-1, 2)
    crossed = _overlaps(np.hstack([along, along]), taken).reshape(
        len(STEPS_ALONG_LINE), len(shortlist), -1
    )
    best = shortlist[np.argmin(cost[shortlist] + 20 * crossed.any(axis=0).sum(axis=1))]
    return middles[best], edges[best]


def _overlaps(boxes: Floats, others: Floats) -> Any:
    """Which of the boxes (left, bottom, right, top) meets which of the others."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return across & (bottom < others[:, 3]) & (top > others[:, 1])
