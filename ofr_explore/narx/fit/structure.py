"""Which past samples a model of one output sees, and the coordinates in which it is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from ...core.checks import Array
from ...core.lags import Lags, longest

# Lags whose mean is one regressor.
Window = tuple[int, ...]


def windows(first: int, count: int, step: int = 1) -> tuple[Window, ...]:
    """``count`` windows of ``step`` lags each, side by side from lag ``first`` on."""
    return tuple(tuple(range(first + i * step, first + (i + 1) * step)) for i in range(count))


def widening(first: int, count: int, reach: int) -> tuple[Window, ...]:
    """Up to ``count`` ever wider windows, which span ``reach`` lags from lag ``first`` on."""
    edges = first + np.unique(np.r_[0, np.geomspace(1, reach, count).round().astype(int)])
    return tuple(tuple(range(*pair)) for pair in pairwise(edges))


@dataclass(frozen=True)
class Structure:
    """The regressors of one output: means of each signal over windows of lags.

    Windows wider than one lag suit a plant that is slow beside its sampling. They reach far back
    with few parameters, and average out the noise in the samples that start a simulation.

    Attributes
    ----------
    windows : for each signal, the output first, a tuple of windows
    integrating : bool
        Whether the model sees only differences of the output, so that its level does not matter.
    curved : {"all", "output", "inputs"}
        What the Gaussians see. The output alone suits friction, a spring or a tank's outflow, and
        the inputs alone suit a valve or a heater.
    """

    windows: tuple[tuple[Window, ...], ...]
    integrating: bool = False
    curved: Literal["all", "output", "inputs"] = "all"

    @cached_property
    def lags(self) -> Lags:
        return tuple(tuple(lag for window in own for lag in window) for own in self.windows)

    @property
    def history(self) -> int:
        return longest(self.lags)

    @property
    def size(self) -> int:
        """The number of regressors."""
        return sum(map(len, self.windows)) - self.integrating

    @property
    def seen(self) -> range:
        """The numbers of the regressors that the Gaussians see."""
        own = len(self.windows[0]) - self.integrating
        return range(own * (self.curved == "inputs"), own if self.curved == "output" else self.size)

    def matrices(self) -> tuple[Array, Array]:
        """The map from the d lags to the regressors, shape (d, size); and the slopes, shape (d,),
        of the model "the output stays as it is", which is stable and is where every fit starts.
        """
        widths = np.array([len(window) for own in self.windows for window in own], dtype=int)
        means = np.repeat(np.diag(1 / widths), widths, axis=0)
        n = len(self.windows[0])
        stay = means[:, 0] if n else np.zeros(len(means))
        if self.integrating:
            means = np.hstack([-np.diff(means[:, :n], axis=1), means[:, n:]])
        return means, stay


@dataclass(frozen=True)
class Orders:
    """A structure in a few numbers: ``na`` windows of the output and ``nb`` of each input, all
    ``step`` lags wide. An input's windows start at its entry in ``delays``. With a ``reach``, they
    widen instead, until they span so many lags of the output and of an input.
    """

    na: int
    nb: int
    step: int
    delays: tuple[int, ...]
    integrating: bool = False
    reach: tuple[int, int] | None = None

    def structure(self, given: Sequence[Sequence[int] | None]) -> Structure:
        """The windows, where ``given`` holds for each signal the user's own lags, or None."""
        placed = widening if self.reach else windows
        y_size, u_size = self.reach or (self.step, self.step)
        # A direct term, at lag 0, comes on top of the others.
        chosen = [placed(1, self.na, y_size)] + [
            windows(0, delay == 0) + placed(max(delay, 1), self.nb, u_size) for delay in self.delays
        ]
        each = tuple(
            own if lags is None else tuple((lag,) for lag in lags)
            for own, lags in zip(chosen, given, strict=True)
        )
        return Structure(each, self.integrating and bool(each[0]))
