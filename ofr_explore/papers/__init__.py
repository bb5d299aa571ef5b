"""The experiments of Hong et al. (2015) and Chen and Hong (2003), run again beside their tables."""

from .examples import EXAMPLES, PUBLIC
from .reproduction import Reproduction, reproduce

__all__ = ["EXAMPLES", "PUBLIC", "Reproduction", "reproduce"]
