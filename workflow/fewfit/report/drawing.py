"""The charts of every page, of the app and of a notebook. The macro `plot` draws them as SVG.

Places are in percent of the frame, so a chart fits any width and its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fewfit.report.wording import Scale, count

ACCENT, MUTED = "var(--accent)", "var(--muted)"
CLASS_COLOURS = 9  # in look.css
DOTTED = "2 4"
LETTER, LINE = 7, 15  # in pixels, about
WIDTHS = {"wide": 520, "narrow": 280}  # of the frame: the least for which labels are laid out


class Axis(NamedTuple):
    title: str
    ticks: Sequence[float]
    show: Callable[[float], str]
    ends: tuple[float, float] | None = None  # if not the first tick and the last
    log: bool = False

    def share(self, value: float) -> float:
        along: Callable[[float], float] = math.log if self.log else float
        low, high = map(along, self.ends or (self.ticks[0], self.ticks[-1]))
        return (along(value) - low) / (high - low)


class Line(NamedTuple):
    xs: Sequence[float]
    ys: Sequence[float]  # it skips a NaN
    spans: Sequence[tuple[float, float]] = ()  # an interval at each point
    name: str = ""
    colour: str = ACCENT
    dashes: str = ""
    has_dots: bool = False  # then an interval is a bar through each, and otherwise a band
    is_joined: bool = True
    about: str = ""  # what the name stands for
    notes: Sequence[str] = ()  # what pointing at each point tells
    is_minor: bool = False  # a line that is shown on request, or a dot that is smaller


class Label(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str
    shift: tuple[int, int]  # in pixels


@dataclass(frozen=True)
class Chart:
    across: Axis
    up: Axis
    lines: Sequence[Line]
    levels: Mapping[str, float] = field(default_factory=dict)  # dashed lines across it, by name
    marks: Mapping[str, float] = field(default_factory=dict)  # and upright ones
    height: int = 240

    def x(self, value: float) -> float:
        return round(100 * self.across.share(value), 2)

    def y(self, value: float) -> float:
        return round(100 - 100 * self.up.share(value), 2)

    def points(self, line: Line) -> list[tuple[float, float, str]]:
        notes = line.notes or [""] * len(line.xs)
        every = zip(line.xs, line.ys, notes, strict=True)
        return [(self.x(x), self.y(y), note) for x, y, note in every if math.isfinite(y)]

    def spans(self, line: Line) -> list[tuple[float, float, float]]:
        every = zip(line.xs, line.spans, strict=False)
        return [(self.x(x), self.y(a), self.y(b)) for x, (a, b) in every if math.isfinite(a + b)]

    def x_ticks(self) -> list[tuple[float, str, str]]:
        """Each with the widths at which there is room for it, counted from the last."""
        ticks = [(self.x(each), self.across.show(each), "") for each in self.across.ticks]
        for kind, width in WIDTHS.items():
            free = math.inf
            for place, (x, text, kinds) in reversed([*enumerate(ticks)]):
                half = 100 * (LETTER * len(text) + 8) / 2 / (0.8 * width)
                if x + half <= free:
                    left = min(x - half, 107 - 2 * half)  # a long one stays within the margin
                    free, ticks[place] = left, (x, text, f"{kinds} {kind}".strip())
        return [each for each in ticks if each[2]]

    @property
    def named(self) -> list[Line]:
        return [line for line in self.lines if line.name and line.is_joined]

    def end_labels(self) -> list[tuple[Line, float]]:
        """The lines carry their names at the right, moved apart where they end close together."""
        shown = (line for line in self.named if not line.is_minor and self.points(line))
        ends = sorted(((self.points(line)[-1][1], line) for line in shown), key=lambda e: e[0])
        room, places = 100 * (2 * LINE + 2) / self.height, list[float]()
        for y, _ in ends:
            places.append(max(y, 2, *(each + room for each in places[-1:])))
        for at in range(len(places)):
            places[at] = min(places[at], 95 - room * (len(places) - 1 - at))
        return [(line, round(y, 1)) for (_, line), y in zip(ends, places, strict=True)]

    def dot_labels(self, kind: str) -> list[Label]:
        """Names beside single dots, in their order. One with no free place is left out."""
        across, up = WIDTHS[kind] / 100, self.height / 100
        dots = [line for line in self.lines if not line.is_joined and len(line.xs) == 1]
        centres = [(line.name, *point[:2]) for line in dots for point in self.points(line)]
        taken = [(x * across, y * up, 4.0, 4.0) for _, x, y in centres]
        labels = []
        for name, x, y in centres:
            half = LETTER * len(name) / 2
            for anchor, right, down in (
                ("start", 1, 0),
                ("end", -1, 0),
                ("middle", 0, -1),
                ("middle", 0, 1),
            ):
                a, b = x * across + right * (half + 8), y * up + down * 13
                is_free = all(abs(a - c) >= half + w or abs(b - d) >= 7 + h for c, d, w, h in taken)
                if is_free and half <= a <= 100 * across - half:
                    taken.append((a, b, half, 7))
                    labels.append(Label(name, x, y, anchor, (8 * right, 4 + 13 * down)))
                    break
        return labels


def class_colour(place: int) -> str:
    """By a class's place among the classes, as in the app."""
    return f"var(--colour-{place % CLASS_COLOURS})"


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Round numbers that enclose the two."""
    rough = (high - low or 0.01) / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10, 20) if each * power >= rough)
    first = math.floor(low / step + 1e-9)
    return [each * step for each in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def fitted_axis(
    title: str, values: Iterable[float], show: Callable[[float], str], least_margin: float
) -> Axis:
    """It reaches a little past the values, and no further."""
    known = [each for each in values if math.isfinite(each)] or [0.0]
    least, most = min(known), max(known)
    margin = max(0.05 * (most - least), least_margin)
    low, high = least - margin, most + margin
    return Axis(title, [t for t in ticks(low, high, 8) if low <= t <= high], show, (low, high))


def score_axis(scale: Scale, values: Iterable[float], title: str = "") -> Axis:
    known = fitted_axis(title or scale.axis(), values, lambda y: f"{y * scale.factor:z.5g}", 0.001)
    return known._replace(ticks=[t for t in known.ticks if t <= 1 + 1e-9 or not scale.percent])


def size_axis(sizes: Sequence[int]) -> Axis:
    ends = (sizes[0], sizes[-1]) if len(sizes) > 1 else (sizes[0] / 2, sizes[0] * 2)
    return Axis("Labelled rows", sizes, count, ends, log=True)


def percent_axis(title: str) -> Axis:
    return Axis(f"{title} (%)", ticks(0, 1, 5), lambda value: f"{100 * value:.0f}", (-0.01, 1.01))
