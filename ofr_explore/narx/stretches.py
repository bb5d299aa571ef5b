"""Stretches of a record that are simulated side by side, each from measured history."""

import numpy as np

from ..checks import Array, Indices
from .recursion import Dynamics
from .signals import Records


class Stretches:
    """The samples ``rows``, cut at each gap and then evenly into runs of at most ``horizon``.

    Attributes
    ----------
    rows : array of shape (N,)
    age : array of shape (N,)
        How many samples of its run come before each row.
    measured : array of shape (N, n_outputs)
    """

    def __init__(self, records: Records, rows: Indices, horizon: int) -> None:
        firsts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
        lengths = np.diff(firsts, append=len(rows))
        place = np.arange(len(rows)) - np.repeat(firsts, lengths)
        self.age = place % np.repeat(-(-lengths // -(-lengths // horizon)), lengths)
        self.records, self.rows, self.measured = records, rows, records.outputs[rows]
        self._run = np.cumsum(self.age == 0) - 1
        self._windows: dict[int, Array] = {}

    def simulate(self, dynamics: Dynamics) -> Array:
        """The simulated outputs at ``rows``, shape (N, n_outputs)."""
        history = dynamics.history
        if history not in self._windows:
            # Short runs go on past their end, and that part is dropped.
            k = np.arange(-history, self.age.max() + 1)[:, None] + self.rows[self.age == 0]
            self._windows[history] = self.records.signals.take(k, 0, mode="clip").swapaxes(1, 2)
        return dynamics.free_run(self._windows[history])[self.age, :, self._run]

    def squared_errors(self, dynamics: Dynamics) -> Array:
        """The squared simulation error, summed over outputs, shape (N,); infinite if diverged."""
        with np.errstate(all="ignore"):
            errors = np.square(self.measured - self.simulate(dynamics)).sum(axis=1)
        return np.where(np.isnan(errors), np.inf, errors)
