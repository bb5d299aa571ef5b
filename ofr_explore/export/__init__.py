"""Take a fitted model away as a LaTeX equation, a NumPy module or a C99 file."""

from .equation import latex

__all__ = ["latex"]
