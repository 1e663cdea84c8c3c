"""Line charts for the pages that have no script. The macro `plot` draws them as SVG."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

MARGINS = {"left": 56, "top": 16, "bottom": 50}
COLOURS = ("var(--accent)", "#b35000", "#00795a")
PERCENT = [0, 0.2, 0.4, 0.6, 0.8, 1]  # ticks


class Axis(NamedTuple):
    title: str
    ticks: list[float]
    show: Callable[[float], str]


class Line(NamedTuple):
    xs: Sequence[float]
    ys: Sequence[float]
    spans: Sequence[tuple[float, float]] = ()  # an interval at each point, which is then a dot


def drawing(
    across: Axis, up: Axis, lines: list[Line], levels: dict[str, float], size: tuple[int, int]
) -> dict[str, Any]:
    """`levels` are dashed lines across it, each with its name at the right."""
    left, right = MARGINS["left"], size[0] - (70 if levels else 36)
    top, bottom = MARGINS["top"], size[1] - MARGINS["bottom"]

    def x(value: float) -> float:
        return round(left + (right - left) * _share(value, across.ticks), 1)

    def y(value: float) -> float:
        return round(bottom - (bottom - top) * _share(value, up.ticks), 1)

    return {
        "size": size,
        "frame": {"left": left, "right": right, "top": top, "bottom": bottom},
        "across": across.title,
        "up": up.title,
        "x_ticks": [(x(tick), across.show(tick)) for tick in across.ticks],
        "y_ticks": [(y(tick), up.show(tick)) for tick in up.ticks],
        "levels": [(name, y(value)) for name, value in levels.items()],
        "lines": [
            {
                "colour": colour,
                "points": list(zip(map(x, line.xs), map(y, line.ys), strict=True)),
                "spans": [(y(low), y(high)) for low, high in line.spans],
            }
            for line, colour in zip(lines, COLOURS, strict=False)
        ],
    }


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Round numbers that enclose the two."""
    rough = (high - low or 0.01) / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10, 20) if each * power >= rough)
    first = math.floor(low / step + 1e-9)
    return [each * step for each in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def percent(value: float) -> str:
    return f"{100 * value:.4g}"


def _share(value: float, ticks: list[float]) -> float:
    return float((value - ticks[0]) / (ticks[-1] - ticks[0]))
