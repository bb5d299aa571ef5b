"""Many fits at once: methods side by side, settings over a grid, and one fit over many draws."""

from .functions import compare, repeat, sweep
from .trial import METHODS

__all__ = ["METHODS", "compare", "repeat", "sweep"]
