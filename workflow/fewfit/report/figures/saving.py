"""Saving a figure in every format from one drawing of it.

Most of matplotlib's time goes on placing ticks, legends and texts, which `savefig` does anew for
each format. So what it draws is recorded once, in points, and played to each format's renderer.
"""

import hashlib
import io
import string
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from fontTools import subset
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.transforms import Affine2D

from fewfit.analysis.outputs import FIGURE_FORMATS, SIGNATURE
from fewfit.files import atomic, cache_folder, sha256
from fewfit.fingerprints.identity import digest
from fewfit.report.figures.canvas import DOTS_PER_INCH

POINTS_PER_INCH = 72
_CANVASES = {"png": FigureCanvasAgg, "svg": FigureCanvasSVG, "pdf": FigureCanvasPdf}
# Undated, so that equal figures are equal files. The name tells them from a user's own.
_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": SIGNATURE}, "pil_kwargs": {"compress_type": zlib.Z_RLE}},
    "svg": {"metadata": {"Creator": SIGNATURE, "Date": None}},
    "pdf": {"metadata": {"Creator": SIGNATURE, "CreationDate": None}},
}
# Journals refuse the Type 3 fonts that matplotlib would put into a PDF. And a user's own
# settings must not crop the sheet, whose one artist has no extent.
_SETTINGS: Any = {"pdf.fonttype": 42, "savefig.bbox": "standard"}
_COMMON_LETTERS = string.printable + "…\N{MINUS SIGN}"

# It draws on a renderer, which has so many dots to the point, with this graphics context.
Stroke = Callable[[Any, Affine2D, GraphicsContextBase], None]


def save(figure: Figure, stem: Path) -> None:
    recorder = _Recorder(*figure.get_size_inches() * POINTS_PER_INCH)
    figure.set_dpi(POINTS_PER_INCH)
    figure.draw(recorder)
    sheet = Figure(tuple(figure.get_size_inches()), frameon=False)
    sheet.set_layout_engine("none")
    sheet.add_artist(_Replay(recorder.strokes))
    for suffix in FIGURE_FORMATS:
        with atomic(f"{stem}.{suffix}") as temporary, mpl.rc_context(_SETTINGS):
            canvas = _CANVASES[suffix](sheet)
            canvas.print_figure(temporary, DOTS_PER_INCH, format=suffix, **_OPTIONS[suffix])


class _Recorder(RendererBase):
    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self._size, self._cut_down = (width, height), cache(_cut_down)
        self.strokes: list[tuple[GraphicsContextBase, Stroke]] = []

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def flipy(self) -> bool:
        return False

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        placed = transform.frozen()
        self._add(gc, lambda to, zoom, gc: to.draw_path(gc, path, placed + zoom, rgbFace))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        sized, placed = marker_trans.frozen(), trans.frozen()

        def stroke(to: Any, zoom: Affine2D, gc: GraphicsContextBase) -> None:
            to.draw_markers(gc, marker_path, sized + zoom, path, placed + zoom, rgbFace)

        self._add(gc, stroke)

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, ismath: Any = False,
        mtext: Any = None,
    ) -> None:  # fmt: skip
        font = prop.copy()
        if not (ismath or s.strip(_COMMON_LETTERS)):
            font.set_file(self._cut_down(findfont(prop)))

        def stroke(to: Any, zoom: Affine2D, gc: GraphicsContextBase) -> None:
            across, up = zoom.transform((x, y))
            up = to.get_canvas_width_height()[1] - up if to.flipy() else up
            to.draw_text(gc, across, up, s, font, angle, ismath)

        self._add(gc, stroke)

    def _add(self, gc: GraphicsContextBase, stroke: Stroke) -> None:
        (kept := self.new_gc()).copy_properties(gc)  # an artist goes on to change its own
        self.strokes.append((kept, stroke))


class _Replay(Artist):
    def __init__(self, strokes: list[tuple[GraphicsContextBase, Stroke]]) -> None:
        super().__init__()
        self._strokes = strokes

    def draw(self, renderer: Any) -> None:
        zoom = Affine2D().scale(renderer.points_to_pixels(1))
        for kept, stroke in self._strokes:
            (gc := renderer.new_gc()).copy_properties(kept)
            if box := kept.get_clip_rectangle():
                gc.set_clip_rectangle(box.transformed(zoom))
            stroke(renderer, zoom, gc)
            gc.restore()


def _cut_down(font_file: str) -> Path:
    """Each PDF gets the letters that it uses, and cutting them from a whole font takes 0.1 s."""
    folder, key = cache_folder("fonts"), digest([sha256(font_file), _COMMON_LETTERS])
    for kept in folder.glob(f"{key}-*.ttf"):
        if kept.stem.endswith(sha256(kept)):
            return kept
    options = subset.Options(legacy_kern=True, hinting=False)
    options.drop_tables += ["FFTM", "MATH", "GSUB", "GPOS", "GDEF"]
    with subset.load_font(font_file, options) as font:
        (cutter := subset.Subsetter(options)).populate(text=_COMMON_LETTERS)
        cutter.subset(font)
        font.save(content := io.BytesIO())
    path = folder / f"{key}-{hashlib.sha256(content.getvalue()).hexdigest()}.ttf"
    with atomic(path) as temporary:
        temporary.write_bytes(content.getvalue())
    return path
