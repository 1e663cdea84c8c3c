"""What all figures share. They avoid pyplot, so no backend or global setting is touched."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D

from fewfit.report.study.looks import look_of

INK, MUTED, FAINT = "#1c2430", "#5b6572", "#e6e8ec"
DOTS_PER_INCH = 200
# Without this, matplotlib would set a name such as `$x^$` as mathematics.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def new_figure(width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), dpi=DOTS_PER_INCH, facecolor="white")
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches: automatic layout would draw each figure several times over."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def dress(ax: Axes, x_label: str = "", y_label: str = "", title: str = "", note: str = "") -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(labelsize=8.5, color=MUTED, labelcolor=INK, length=3)
    ax.grid(color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.set_xlabel(x_label, fontsize=9.5, color=INK, **LITERAL)
    ax.set_ylabel(y_label, fontsize=9.5, color=INK, **LITERAL)
    headline(ax, title, note)


def headline(ax: Axes, title: str, note: str = "") -> None:
    pad = 21 if note else 7
    ax.set_title(title, loc="left", fontsize=11, weight="bold", color=INK, pad=pad, **LITERAL)
    if note:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        ax.annotate(note, (0, 1), (0, 8), fontsize=8, color=MUTED, **place, **LITERAL)


def line_style(name: str, leads: bool) -> dict[str, Any]:
    look = look_of(name)
    style: dict[str, Any] = {
        "color": look.colour,
        "marker": look.marker,
        "markeredgecolor": "white",
    }
    if leads:
        style["linestyle"] = (0, look.dashes) if look.dashes else "-"
        return style | {"linewidth": 1.9, "markersize": 6.5 * look.scale, "markeredgewidth": 0.6}
    faint = {"linewidth": 0.7, "markersize": 3.4 * look.scale, "markeredgewidth": 0, "alpha": 0.45}
    return style | faint


def point_style(name: str, leads: bool) -> dict[str, Any]:
    size = (9 if leads else 6.5) * look_of(name).scale
    return line_style(name, True) | {"linestyle": "none", "markersize": size}


def add_legend(
    ax: Axes, handles: list[Line2D], labels: list[str], bold: list[bool], **place: Any
) -> None:
    spacing: dict[str, Any]
    spacing = {"labelspacing": 0.4, "borderaxespad": 0, "borderpad": 0, "handlelength": 2.8}
    legend = ax.legend(
        handles, labels, frameon=False, fontsize=8, title_fontsize=8, alignment="left",
        **spacing, **place,
    )  # fmt: skip
    legend.get_title().set(color=MUTED, **LITERAL)
    for text, leads in zip(legend.get_texts(), bold, strict=True):
        text.set(weight="bold" if leads else "normal", color=INK if leads else MUTED, **LITERAL)


def text_width(texts: list[str], size: float) -> float:
    """Inches that the widest of these texts takes in bold."""
    renderer = new_figure(0.1, 0.1).canvas.get_renderer()  # type: ignore[attr-defined]
    font = FontProperties(size=size, weight="bold")
    widths = [renderer.get_text_width_height_descent(text, font, False)[0] for text in texts]
    return float(max(widths, default=0)) / DOTS_PER_INCH


def fitting_title(title: str, name: str, inches: float) -> str:
    """The title, cut to the width; or the plain name, where the font lacks one of its letters."""
    letters = get_font(findfont(FontProperties(weight="bold"))).get_charmap()
    text = title if title and all(ord(letter) in letters for letter in title) else name
    while len(text) > 2 and text_width([text], 11) > inches:
        text = text[: int(len(text) * 0.9) - 1] + "…"
    return text
