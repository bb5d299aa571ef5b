"""The explorer's controls: stock ipywidgets, one for each setting."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from ..explorer.presets import PRESETS
from ..explorer.setup import RANGES, Range
from ..explorer.state import State

# Each slider's label, and the format of its value.
SLIDERS = {
    "tau0": ("<i>τ₀</i> starting width", ".3g"),
    "varsigma": ("<i>ς</i> width factor", ".2f"),
    "lambda0": ("<i>λ₀</i> least regularizer", ".1e"),
    "eta": ("<i>η</i> regularizer step", ".2g"),
    "it1": ("<i>It₁</i> moves", "d"),
    "it2": ("<i>It₂</i> steps", "d"),
    "passes": ("LROLS pass", "d"),
    "tolerance": ("least share explained", ".1e"),
    "n": ("samples", "d"),
    "noise": ("noise", ".2f"),
    "offset": ("offset of y", ".0f"),
    "outlier": ("outlier", ".1f"),
    "margin": ("look beyond the data", ".0%"),
}
SWITCHES = {
    "standardize": "Standardise inputs and target",
    "simulate": "Free run, without measured outputs",
}
BUTTONS = {"draw": "New draw", "reset": "Reset"}
METHOD_NAMES = {
    "nested": "nested: tuned τ and λ (2015)",
    "loo": "loo: one τ, one λ (2003)",
    "lrols": "lrols: one τ, re-estimated λ",
    "ols": "ols: by training error",
    "auto": "auto: no settings",
}
CONTROLS = (
    *("method", "tau0", "varsigma", "lambda0", "eta", "it1", "it2", "passes", "tolerance"),
    *("data", "n", "noise", "standardize", "simulate", "draw", "reset"),
    *("preset", "offset", "outlier", "margin"),
)
HALF = ("it1", "it2", "n", "noise", "offset", "outlier", *BUTTONS)
# When these have no effect they are greyed out; the others make room.
STEADY = ("tau0", "varsigma", "lambda0", "eta", "it1", "it2", "draw")


class Controls(widgets.Box):
    """The chosen controls, by name. Using one calls ``act(name, value)``."""

    def __init__(self, state: State, names: Sequence[str], act: Callable[[str, Any], None]) -> None:
        self.state, self.act, self._syncing = state, act, False
        self.named = {name: self._make(name) for name in names}
        super().__init__(list(self.named.values()))
        self.add_class("ofr-controls")

    def __getitem__(self, name: str) -> Any:
        return self.named[name]

    def _make(self, name: str) -> Any:
        if name in BUTTONS:
            control = widgets.Button(description=BUTTONS[name]).add_class("ofr-button")
            control.on_click(lambda _: self.act(name, None))
        else:
            control = self._input(name)
            control.observe(partial(self._moved, name), "value")
        if name in HALF:
            control.add_class("ofr-half")
        return control.add_class(f"ofr-{name}")

    def _input(self, name: str) -> Any:
        if name in SLIDERS:
            label, form = SLIDERS[name]
            kind = widgets.FloatLogSlider if RANGES[name].log else widgets.FloatSlider
            slider = (widgets.IntSlider if form == "d" else kind)(step=RANGES[name].step)
            slider.description_allow_html, slider.description = True, label
            slider.readout_format = form
            return slider
        if name in SWITCHES:
            return widgets.Checkbox(description=SWITCHES[name], indent=False)
        if name == "method":
            return widgets.Dropdown(
                description="Method", options=[(v, k) for k, v in METHOD_NAMES.items()]
            )
        if name == "data":
            sets = [(self.state.sources.title(key), key) for key in self.state.sources.loaders]
            return widgets.Dropdown(description="Data", options=sets)
        presets = [(preset.title, key) for key, preset in PRESETS.items()]
        return widgets.Dropdown(
            description="Break it", options=[("Choose a failure…", ""), *presets]
        )

    def _moved(self, name: str, change: Any) -> None:
        if self._syncing:
            return
        value = change.new
        if name in SLIDERS:
            # The page echoes a value that it was given, rounded.
            if abs(steps_between(RANGES[name], getattr(self.state.setup, name), value)) < 1e-3:
                return
            value = type(value)(f"{value:.12g}")
        self.act(name, value)

    def sync(self, preset: str) -> None:
        """Show the state. A control that already agrees with it sends nothing."""
        setup, sources = self.state.setup, self.state.sources
        self._syncing = True
        try:
            for name, control in self.named.items():
                live = sources.reads(setup, "seed" if name == "draw" else name)
                if name in STEADY:
                    control.disabled = not live
                else:
                    control.layout.display = None if live else "none"
                if name in SLIDERS:
                    place(control, sources.range(setup, name), getattr(setup, name))
                elif name not in BUTTONS:
                    control.value = preset if name == "preset" else getattr(setup, name)
        finally:
            self._syncing = False


def steps_between(span: Range, start: float, end: float) -> float:
    return (math.log10(end / start) if span.log else end - start) / span.step


def place(slider: Any, span: Range, value: float) -> None:
    """Put a slider at ``value``, with that value on one of its notches.

    The page moves a value to the nearest notch and reports it back, so the notches must give way.
    """
    at = math.log10(value) if span.log else value
    below = max(0, math.floor(steps_between(span, span.low, value) + 1e-3))
    above = max(0, math.floor(steps_between(span, value, span.high) + 1e-3))
    low, high = round(at - below * span.step, 12), round(at + above * span.step, 12)
    moved = max(abs(low - slider.min), abs(high - slider.max)) > 1e-3 * span.step
    if moved or abs(steps_between(span, slider.value, value)) > 1e-3:
        with slider.hold_sync():
            slider.min, slider.max = min(low, slider.min), max(high, slider.max)
            slider.value, slider.min, slider.max = value, low, high
            # Held changes go in any order, and a value that came first would meet the old notches.
            slider.send_state(["min", "max", "value"])
