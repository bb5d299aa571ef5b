"""The default method: forward selection, with all terms refined together as the model grows.

`grow.py` is the loop, `select.py` and `refine.py` its two moves, and `network.py` the parameters.
"""

from .design import Design
from .interval import Interval
from .relevance import relevance
from .steps import AutoStep, auto_steps

__all__ = ["AutoStep", "Design", "Interval", "auto_steps", "relevance"]
