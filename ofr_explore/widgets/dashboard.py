"""The page that `ofr-explore` serves: the explorer, and the other views behind tabs."""

import os
from importlib import import_module
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from .. import datasets
from ..explorer.link import apply_query
from ..explorer.sources import Sources
from ..explorer.state import State
from .board import static
from .explorer import Explorer

# Views that stand above the explorer's plots and follow its controls: their module and class.
# Each is imported and built when its tab is first opened, to keep the first picture early.
VIEWS = {
    "Compare": ("comparison", "Comparison"),
    "Map": ("settings_map", "SettingsMap"),
    "Many draws": ("draws", "Draws"),
}
PAGES = ("Explore", *VIEWS, "Your data")


class Masthead(anywidget.AnyWidget):
    _esm = static("masthead.js")
    pages = traitlets.List(list(PAGES)).tag(sync=True)
    page = traitlets.Enum(PAGES, PAGES[0]).tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)


class Dashboard(widgets.VBox):
    """Starts from the state in ``query``; by default that of the URL that Voila was asked for."""

    def __init__(self, query: str | None = None) -> None:
        state = State(Sources(datasets.LOADERS), "sinc")
        complaints = apply_query(
            state, os.environ.get("QUERY_STRING", "") if query is None else query
        )
        self.explorer = Explorer(
            state, linked="VOILA_REQUEST_URL" in os.environ or query is not None
        )
        self.masthead = Masthead(message="\n".join(complaints))
        self.masthead.on_msg(lambda widget, *_: widget.send("pong"))
        self.masthead.observe(lambda change: self._open(change.old, change.new), "page")
        self.explorer.listeners.append(lambda: self.masthead.set_trait("message", ""))
        self.views: dict[str, Any] = {}
        super().__init__([self.masthead, self.explorer])
        self.add_class("ofr").add_class("ofr-dashboard")

    def _open(self, old: str, new: str) -> None:
        explorer = self.explorer
        with explorer.worker.guard():
            if old in VIEWS and old in self.views:
                self.views[old].hide()
            if new != "Explore" and new not in self.views:
                self.views[new] = self._build(new)
            explorer.aside.children = [self.views[new]] if new in VIEWS else []
            explorer.aside.layout.display = None if new in VIEWS else "none"
            explorer.layout.display = "none" if new == "Your data" else None
            if "Your data" in self.views:
                self.views["Your data"].layout.display = None if new == "Your data" else "none"
            if new in VIEWS:
                self.views[new].show()

    def _build(self, page: str) -> Any:
        if page in VIEWS:
            module, name = VIEWS[page]
            return getattr(import_module(f".{module}", __package__), name)(self.explorer)
        view = import_module(".your_data", __package__).YourData()
        self.children += (view,)
        return view

    def __repr__(self) -> str:
        return "Dashboard()"
