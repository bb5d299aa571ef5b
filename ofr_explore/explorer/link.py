"""The explorer's state as the query of a URL, and back.

A link is somebody else's input. It can name a bundled data set and values within the sliders'
ranges, and nothing more: so it can neither read a file nor start an unbounded fit.
"""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ..plots.scales import number
from .setup import RANGES, Setup
from .sources import MOST_TERMS
from .state import SETTINGS, State

PIN = "pin."
# These belong to the server or to the dashboard around the explorer.
NOT_OURS = ("token", "theme", "template", "voila-", "_xsrf")
WHOLE = ("n", "seed", "it1", "it2", "passes", "step")


def to_query(state: State) -> str:
    """The data set and seed, and every other setting that is not at its starting value."""
    setup = state.setup
    values = {"data": setup.data, "seed": setup.seed} | departures(state, setup)
    if state.cursor is not None:
        values["step"] = state.cursor
    if state.pinned:
        pinned = {"seed": state.pinned.seed} | state.pinned.changes(setup)
        values |= {PIN + name: value for name, value in pinned.items()}
    return urlencode({name: written(value) for name, value in values.items()}, safe=",")


def departures(state: State, setup: Setup) -> dict[str, Any]:
    """The settings that turn the data set's starting values into ``setup``."""
    units = {"standardize": setup.standardize}
    start = state.sources.start(setup.data)
    changes = setup.changes(state.changed(start, **units))
    return changes if start.standardize == setup.standardize else units | changes


def written(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def apply_query(state: State, query: str) -> list[str]:
    """Apply each good value of ``query``, and return a complaint about each bad one."""
    complaints = []
    pairs = dict(parse_qsl(query, keep_blank_values=True))
    # The data set and its units come first, since the other values are read against them.
    order = ("data", "standardize", "n", "seed", "method", "picks")
    for key in sorted(pairs, key=lambda key: (key.startswith(PIN), rank(key, order))):
        if key.startswith(NOT_OURS):
            continue
        try:
            apply_value(state, key, pairs[key])
        except ValueError as error:
            complaints.append(
                f"Ignored {f'{key}={pairs[key]}'[:60]!r} in the link: {str(error)[:250]}."
            )
    return complaints[:5]


def rank(key: str, order: tuple[str, ...]) -> int:
    name = key.removeprefix(PIN)
    return order.index(name) if name in order else len(order)


def apply_value(state: State, key: str, text: str) -> None:
    name, pinned = key.removeprefix(PIN), key.startswith(PIN)
    if key == "step":
        state.cursor = int(within(name, text, 1, MOST_TERMS))
        return
    if name not in SETTINGS:
        raise ValueError("there is no such setting")
    setup = (state.pinned or state.setup) if pinned else state.setup
    value = read(state, setup, name, text)
    if pinned:
        # A pinned run lists all that it does differently, so nothing follows from its units.
        state.pin(replace(setup, **{name: value}))
    else:
        cursor = state.cursor
        state.change(**{name: value})
        state.cursor = cursor


def read(state: State, setup: Setup, name: str, text: str) -> Any:
    if name in RANGES:
        low, high, *_ = state.sources.range(setup, name)
        return within(name, text, low, high)
    if name in ("standardize", "simulate"):
        if text not in ("true", "false"):
            raise ValueError("it must be true or false")
        return text == "true"
    if name == "picks":
        if text == "none":
            return None
        rows = text.split(",")[:MOST_TERMS] if text else []
        return tuple(int(within("n", row, 0, RANGES["n"].high)) for row in rows)
    return text


def within(name: str, text: str, low: float, high: float) -> float:
    whole = name in WHOLE
    wanted = f"a {'whole ' * whole}number from {number(low)} to {number(high)}"
    try:
        value = int(text) if whole else float(text)
    except ValueError:
        raise ValueError(f"it must be {wanted}") from None
    if not low * (1 - 1e-6) <= value <= high * (1 + 1e-6):
        raise ValueError(f"it must be {wanted}")
    return value
