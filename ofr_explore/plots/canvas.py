"""One live plot: a figure that stays alive, and its picture as a piece of HTML."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from .sketch import Sketch
from .svg import FINE, Renderer, colour, lay_out

Plot = Callable[[Sketch], None]


class Recorder(RendererBase):
    """Keeps a line's calls to ``renderer``, each as a function of a path and its transform."""

    def __init__(self, renderer: Renderer) -> None:
        super().__init__()
        self.renderer, self.calls = renderer, list[Callable[..., None]]()

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        self.calls.append(partial(self.renderer.draw_path, gc))

    def draw_markers(self, gc: Any, *arguments: Any, **_: Any) -> None:
        marker, size, _path, _transform, face = arguments
        self.calls.append(partial(self.renderer.draw_markers, gc, marker, size, rgbFace=face))


class Canvas:
    """Draws a plot at a size in pixels."""

    def __init__(self) -> None:
        self.sketch = Sketch(Figure(dpi=72).add_axes((0, 0, 1, 1)))
        self._renderer = Renderer()
        self._strokes: dict[Line2D, list[Callable[..., None]]] = {}
        self._layout: tuple[Any, str] = None, ""

    def html(self, plot: Plot, width: int, height: int) -> str:
        """A caption with the title and the key, and the picture as inline SVG."""
        sketch, renderer = self.sketch, self._renderer
        plot(sketch.begin())
        axes = width, height, sketch.axes()
        if axes != self._layout[0]:
            self._layout = axes, lay_out(sketch, width, height)
        renderer.width, renderer.height, renderer.parts = width, height, []
        affine = Affine2D(sketch.ax.transData.get_affine().get_matrix())
        for artist in sorted(sketch.drawn(), key=Artist.get_zorder):
            if isinstance(artist, Line2D):
                self._stroke(artist, affine)
            else:
                artist.draw(renderer)
        title = escape(sketch.title)
        return (
            f"<figcaption><b>{title}</b>{''.join(map(key_entry, sketch.labelled()))}</figcaption>"
            f'<svg viewBox="0 0 {FINE * width} {FINE * height}" role="img" aria-label="{title}" '
            f'fill="none" stroke-linejoin="round">{self._layout[1]}{"".join(renderer.parts)}</svg>'
        )

    def _stroke(self, line: Line2D, affine: Affine2D) -> None:
        """A sketch never restyles a line, so what it once asked of a renderer is asked again."""
        points = np.array(line.get_data(), dtype=float).T
        if not len(points):
            return
        if not self._strokes.get(line):
            line.draw(recorder := Recorder(self._renderer))
            self._strokes[line] = recorder.calls
        for column, span in zip(points.T, (self.sketch.xlim, self.sketch.ylim), strict=True):
            if span.log:
                np.log10(column.clip(1e-300), out=column)
        path = Path(points)
        for call in self._strokes[line]:
            call(path, affine)

    def to_data(self, across: float, down: float) -> tuple[float, float]:
        """The data coordinates of a point given as shares of the picture's width and height."""
        x, y = self.sketch.ax.transData.inverted().transform(self._pixels(across, down))
        return float(x), float(y)

    def nearest(self, points: Any, across: float, down: float, reach: float = np.inf) -> int | None:
        """Which of ``points`` is drawn nearest to there, if within ``reach`` pixels."""
        if not len(points):
            return None
        offsets = self.sketch.ax.transData.transform(points) - self._pixels(across, down)
        distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
        return int(distances.argmin()) if distances.min() <= reach else None

    def _pixels(self, across: float, down: float) -> tuple[float, float]:
        return across * self._renderer.width, (1 - down) * self._renderer.height


def key_entry(artist: Any) -> str:
    if not isinstance(artist, Line2D):
        kind, color = "area", artist.get_facecolor()
    elif artist.get_linestyle() == "None":
        kind, color = "ring" if artist.get_markeredgewidth() else "dot", artist.get_color()
    else:
        kind, color = "dashes" if artist.is_dashed() else "line", artist.get_color()
    look = f"color:{colour(color)};opacity:{max(0.3, artist.get_alpha() or 1)}"
    return (
        f'<span><i class="ofr-{kind}" style="{look}"></i>{escape(str(artist.get_label()))}</span>'
    )
