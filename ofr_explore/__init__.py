"""Sparse nonlinear modelling by orthogonal forward regression (OFR).

Each public name is imported when first used, so importing the package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_MODULES = {
    "Model": "model",
    "NARX": "narx",
    "OFRRegressor": "regressor",
    "Run": "step",
    "Scaling": "scaling",
    "auto_steps": "auto",
    "Dashboard": "widgets.dashboard",
    "Step": "step",
    "Stop": "step",
    "compare": "study",
    "repeat": "study",
    "sweep": "study",
    "explore": "widgets.explorer",
    "load": "storage",
    "method_steps": "methods",
    "read_table": "tables",
    "select_columns": "methods",
    "steps": "engine",
}
_PACKAGES = ("course", "datasets", "export", "papers", "plots", "study")

__all__ = [*_MODULES, *_PACKAGES]

if TYPE_CHECKING:
    from .engine import steps as steps


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f".{name}", __name__)
    if name in _MODULES:
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
