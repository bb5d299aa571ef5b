"""Rows of live plots. All that changes in a frame travels to the page in one message."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ..plots import style
from ..plots.canvas import Canvas, Plot

# Until the page reports its own.
USUAL_WIDTH = 1040


def static(*names: str) -> str:
    """The text of these scripts or style sheets, joined."""
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


COLOURS = "".join(f"--ofr-{k.lower()}:{v};" for k, v in vars(style).items() if k.isupper())


class Board(anywidget.AnyWidget):
    """Shows plots at the size that the page gives them; a hidden one is not drawn.

    Attributes
    ----------
    frame : dict
        What the page shows: ``panels`` has the HTML of each plot, ``error`` a message.
    canvases : dict of Canvas
    on_click : function of a panel's name and of a point, as shares of its width and height
    """

    _esm = static("board.js") + "\nexport default { render: board };"
    _css = f":root{{{COLOURS}}}" + static("explorer.css")
    frame = traitlets.Dict().tag(sync=True)
    widths = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, on_click: Callable[[str, float, float], None] | None = None) -> None:
        super().__init__()
        self.canvases: dict[str, Canvas] = defaultdict(Canvas)
        self.on_click = on_click
        self._plots: Mapping[str, Plot] = {}
        self.on_msg(lambda _widget, message, _buffers: self.receive(message))
        self.observe(lambda _: self._resized(), "widths")

    def show(
        self,
        plots: Mapping[str, Plot],
        rows: Sequence[tuple[int, Mapping[str, int]]],
        **more: Any,
    ) -> None:
        """Draw a frame, which also clears the error.

        ``rows`` gives each row's height in pixels, and its panels with their shares of the width.
        A panel that ``plots`` leaves out keeps its last picture, dimmed.
        ``note`` is a line of text.
        """
        panels = {}
        for height, row in rows:
            for name, share in row.items():
                width = self.widths.get(name, USUAL_WIDTH * share // sum(row.values()))
                if name in plots and width:
                    size = min(max(int(width), 160), 4000), height
                    panels[name] = self.canvases[name].html(plots[name], *size)
        self._plots = plots
        layout = [[height, list(row.items())] for height, row in rows]
        self.frame = {"rows": layout, "panels": panels, "error": ""} | more

    def report(self, error: str) -> None:
        """Show a message above the last good picture."""
        self.frame = self.frame | {"error": error}

    def receive(self, message: Mapping[str, Any]) -> None:
        if "click" in message and self.on_click:
            self.on_click(*message["click"])

    def _resized(self) -> None:
        if "rows" in self.frame:
            rest = {
                key: value for key, value in self.frame.items() if key not in ("rows", "panels")
            }
            self.show(self._plots, [(h, dict(row)) for h, row in self.frame["rows"]], **rest)
