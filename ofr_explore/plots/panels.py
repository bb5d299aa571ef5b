"""The explorer's panels by name, and all of them together as a figure for slides."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from . import fit, history, inside
from .picture import Picture
from .scene import Scene
from .sketch import Sketch

PANELS: dict[str, Callable[..., None]] = {
    "fit": fit.fit,
    "errors": history.errors,
    "widths": history.widths,
    "regularizers": history.regularizers,
    "relevance": history.relevance,
    "candidates": inside.candidates,
    "line_search": inside.line_search,
    "descent": inside.descent,
}
INSIDE = ("candidates", "line_search", "descent")
# Panels in one row share its width in proportion to these numbers.
ROWS: tuple[dict[str, int], ...] = (
    {"fit": 2, "errors": 1},
    {"widths": 1, "regularizers": 1, "relevance": 1},
    dict.fromkeys(INSIDE, 1),
)


def applies(name: str, scene: Scene) -> bool:
    """Whether this panel has anything to show for this method and step."""
    if name == "relevance":
        return scene.trace.method == "auto"
    if name in INSIDE and not (scene.n and scene.step.n):
        return False
    return scene.trace.method != "auto" or name not in ("regularizers", "line_search", "descent")


def rows(names: Sequence[str]) -> list[dict[str, int]]:
    """The chosen panels in rows, each with its share. Up to three fit in a single row."""
    chosen = [{name: row[name] for name in row if name in names} for row in ROWS]
    if len(names) <= 3:
        chosen = [{name: share for row in chosen for name, share in row.items()}]
    return [row for row in chosen if row]


def draw(ax: Axes, name: str, scene: Scene) -> Sketch:
    """Draw one panel on your own axes, with its title and legend."""
    PANELS[name](sketch := Sketch(ax), scene)
    sketch.caption()
    return sketch


def figure(scene: Scene, names: Sequence[str] = tuple(PANELS)) -> Figure:
    """The panels that apply, laid out as on the page."""
    layout = rows([name for name in names if applies(name, scene)]) or [{"fit": 1}]
    heights = [3.6 if "fit" in row else 2.5 for row in layout]
    whole = Picture(figsize=(12, sum(heights)), layout="constrained")
    grid = whole.add_gridspec(len(layout), height_ratios=heights)
    for index, row in enumerate(layout):
        cells = grid[index].subgridspec(1, len(row), width_ratios=list(row.values()))
        for place, name in enumerate(row):
            draw(whole.add_subplot(cells[place]), name, scene)
    return whole


def encoded(picture: Figure, form: str, dpi: float = 150) -> bytes:
    """The bytes of a figure as "svg", "pdf" or "png"."""
    picture.savefig(file := io.BytesIO(), format=form, dpi=dpi)
    return file.getvalue()


def small(picture: Figure, dpi: float = 70) -> Image.Image:
    """A figure as an image of few colours, which makes a small file."""
    image = Image.open(io.BytesIO(encoded(picture, "png", dpi))).convert("RGB")
    return image.quantize(64, Image.Quantize.FASTOCTREE)


def save_gif(path: str | PathLike[str], scene: Scene, names: Sequence[str]) -> None:
    """The model growing up to the cursor, a step a frame; of a long run, 30 steps spread evenly."""
    last = scene.n
    shown = sorted({-(-last * k // 30) for k in range(1, 31)})
    first, *rest = (small(figure(replace(scene, n=n), names), dpi=90) for n in shown)
    pauses = [700] * len(rest) + [2500]
    first.save(path, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
