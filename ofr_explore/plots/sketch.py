"""Drawing on axes again and again. Artists are made once and then only given new data."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from . import style
from .scales import Span, tick_labels

A = TypeVar("A", bound=Artist)
# Where a label tries to sit, in turn: above, below, to the right, to the left, at a corner.
SPOTS = ((0, 6), (0, -14), (1, -4), (-1, -4), (1, 6), (-1, 6), (1, -14), (-1, -14))


class Labels(Artist):
    """Many short texts, each beside a point. One `Text` each would take a whole frame."""

    zorder = 6

    def __init__(self, color: str) -> None:
        super().__init__()
        self.color, self.font = color, FontProperties(size=10)
        self.points, self.texts = np.zeros((0, 2)), list[str]()

    def draw(self, renderer: RendererBase) -> None:
        gc = renderer.new_gc()
        gc.set_foreground(self.color)
        height = renderer.get_canvas_width_height()[1]
        unit: Any = renderer.points_to_pixels(1.0)
        taken: list[tuple[float, float, float]] = []
        points = self.get_transform().transform(self.points).tolist()
        for (x, y), text in zip(points, self.texts, strict=True):
            half = renderer.get_text_width_height_descent(text, self.font, False)[0] / 2
            for across, up in SPOTS:
                u, v = x + across * (half + 6 * unit), y + up * unit
                if all(
                    abs(v - b) > 9 * unit or abs(u - a) > half + h + 2 * unit for a, b, h in taken
                ):
                    break
            taken.append((u, v, half))
            renderer.draw_text(
                gc, u - half, height - v if renderer.flipy() else v, text, self.font, 0
            )
        gc.restore()


class Sketch:
    """Axes with a memory: after `begin`, each call reuses the artist of the same call last time.

    Attributes
    ----------
    ax : Axes
    title : str
    targets : array of shape (n, 2)
        Where term 1, 2, … is drawn, in data coordinates: a click there selects its step.
    rows : array of shape (N, 2)
        Where each training row is drawn: a click there can make it a centre.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax, self.title = ax, ""
        self.targets = self.rows = np.zeros((0, 2))
        self.xlim = self.ylim = Span(0, 1)
        self.place: tuple[float, ...] = ()  # the size and box that the live view last gave ``ax``
        self._artists: dict[Hashable, Any] = {}
        self._uses: Counter[Hashable] = Counter()
        self._axes = dict.fromkeys("xy", (self.xlim, ""))  # as new axes are

    def begin(self) -> "Sketch":
        """Start a new frame, of which `drawn` lists the artists."""
        self._uses.clear()
        self.targets = self.rows = np.zeros((0, 2))
        return self

    def frame(self, title: str, xlabel: str, xlim: Span, ylabel: str, ylim: Span) -> None:
        """Set the title, and the label and limits of each axis."""
        self.title, self.xlim, self.ylim = title, xlim, ylim
        for name, label, span in (("x", xlabel, xlim), ("y", ylabel, ylim)):
            if self._axes.get(name) == (span, label):
                continue
            self._axes[name] = span, label
            axis, scale = getattr(self.ax, f"{name}axis"), "log" if span.log else "linear"
            limit = getattr(self.ax, f"set_{name}lim")
            if axis.get_scale() != scale:
                limit(1, 2)  # valid on either scale
                getattr(self.ax, f"set_{name}scale")(scale)
            limit(span.low, span.high, emit=False)

    def line(self, x: ArrayLike, y: ArrayLike, color: str, **options: Any) -> None:
        """A line, which NaN breaks. ``options`` are those of `Line2D`."""

        def make() -> Line2D:
            return self.ax.add_line(Line2D([], [], color=color, **options))

        self._reuse(("line", color, *options.items()), make).set_data(x, y)

    def dots(self, x: ArrayLike, y: ArrayLike, color: str, size: float = 4, **options: Any) -> None:
        self.line(x, y, color, ls="none", marker="o", ms=size, mew=0, **options)

    def rings(self, x: ArrayLike, y: ArrayLike, color: str, size: float, **options: Any) -> None:
        self.line(x, y, color, ls="none", marker="o", ms=size, mfc="none", mew=1.6, **options)

    def hline(self, y: float, color: str, **options: Any) -> None:
        self.line(self.xlim[:2], (y, y), color, **{"lw": 1} | options)

    def vline(self, x: float, color: str, **options: Any) -> None:
        self.line((x, x), self.ylim[:2], color, **{"lw": 1} | options)

    def area(self, path: Path, color: str, alpha: float, label: str = "") -> None:
        def make() -> PathPatch:
            patch = PathPatch(path, fc=color, alpha=alpha, lw=0, label=label)
            self.ax.add_artist(patch)
            return patch

        self._reuse(("area", color, alpha, label), make).set_path(path)

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, label: str = ""
    ) -> None:
        """Shade between ``low`` and ``high`` along x."""
        x, low, high = np.broadcast_arrays(x, low, high)
        outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
        self.area(Path(np.column_stack(outline)), color, 0.14, label)

    def labels(self, points: ArrayLike, texts: Sequence[str], color: str = style.INK) -> None:
        def make() -> Labels:
            labels = Labels(color)
            self.ax.add_artist(labels)
            return labels

        labels = self._reuse(("labels", color), make)
        labels.points, labels.texts = np.reshape(points, (-1, 2)), list(texts)

    def _reuse(self, key: Hashable, make: Callable[[], A]) -> A:
        self._uses[key] += 1
        key = key, self._uses[key]
        if key not in self._artists:
            self._artists[key] = make()
        artist: A = self._artists[key]
        return artist

    def drawn(self) -> list[Artist]:
        """The artists in use, in the order of the calls that drew them."""
        return [self._artists[key, k + 1] for key, uses in self._uses.items() for k in range(uses)]

    def labelled(self) -> list[Artist]:
        """The artists that belong in the key."""
        return [a for a in self.drawn() if a.get_label() and not str(a.get_label()).startswith("_")]

    def caption(self) -> None:
        """Give the axes the title, labels and key that the live view writes for itself."""
        for name, (span, label) in self._axes.items():
            axis, labels = getattr(self.ax, f"{name}axis"), tick_labels(span)
            axis.set_ticks(list(labels), list(labels.values()), parse_math=False)
            axis.set_minor_locator(NullLocator())
            axis.set_label_text(label, parse_math=False)
        self.ax.spines[["top", "right"]].set_visible(False)
        self.ax.set_title(
            self.title, loc="left", fontsize=11, weight="bold", parse_math=False, pad=18
        )
        if handles := self.labelled():
            self.ax.legend(
                handles=handles,
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=len(handles),
                frameon=False,
                fontsize=8.5,
                borderaxespad=0,
                handlelength=1.4,
                handletextpad=0.4,
                columnspacing=1,
            ).set_in_layout(False)

    def axes(self) -> tuple[tuple[Span, str], ...]:
        """The span and label of x and of y: while these stay the same, so do the ticks."""
        return tuple(self._axes.values())
