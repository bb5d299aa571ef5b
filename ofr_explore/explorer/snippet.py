"""The Python that reproduces what an explorer shows."""

from typing import Any

from .link import departures
from .sources import MOST_TERMS, OVERRUN
from .state import State


def snippet(state: State) -> str:
    """A program that fits the model under the cursor, and opens the same view."""
    own, source = state.sources.code or ("", "")
    setup, n = state.setup, state.scene.n
    draw = {key: getattr(setup, key) for key in state.sources.draw(setup.data)}
    data = own.format(seed=setup.seed) or call(f"ofr.datasets.{setup.data}", **draw)
    if setup.offset or setup.outlier:
        data += call(".spoiled", offset=setup.offset, outlier=setup.outlier)
    lines = ["import ofr_explore as ofr", "", f"data = {data}"]

    arrays, model = "data.X, data.y", f"steps[{n - 1}].model"
    if setup.standardize:
        lines.append("scaling = ofr.Scaling.of(data.X, data.y)")
        arrays, model = (
            "scaling.inputs(data.X), scaling.target(data.y)",
            f"scaling.restore({model})",
        )
    options = setup.options()
    if n > state.trace.kept:
        options["overrun"] = OVERRUN
    if len(state.trace.steps) == MOST_TERMS:
        options["max_terms"] = MOST_TERMS
    function = {"nested": "ofr.steps", "auto": "ofr.auto_steps"}.get(setup.method)
    if not function:
        function, arrays = "ofr.method_steps", f"{setup.method!r}, {arrays}"
    if n:
        lines += [f"steps = list({call(function, arrays, **options)})", f"model = {model}"]

    view = departures(state, setup)
    if state.cursor:
        view["step"] = state.cursor
    if state.pinned:
        view["pin"] = state.pinned.changes(setup)
    return "\n".join([*lines, "", call("ofr.explore", source or repr(setup.data), **view), ""])


def call(function: str, *arguments: str, **keywords: Any) -> str:
    named = (f"{name}={value!r}" for name, value in keywords.items())
    return f"{function}({', '.join([*arguments, *named])})"
