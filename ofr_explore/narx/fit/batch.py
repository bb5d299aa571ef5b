"""One output's data, cut into runs that are simulated side by side."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...core.checks import Array, Indices
from ...core.dynamics import Dynamics
from ...core.lags import Lags, stretches, typical_stretch

# An error of this many standard deviations means that a run has diverged.
DIVERGED = 1e3
# A batch has at least this many runs, so that it starts from many states.
FEWEST_RUNS = 6


@dataclass(frozen=True, eq=False)
class Batch:
    """S runs of up to H samples. Each starts from measured outputs.

    Attributes
    ----------
    signals : array of shape (T, n_signals)
        Standardised, with the output first and short gaps bridged.
    measured : array of shape (T,)
        Whether the output was measured, and not bridged.
    limits : array of shape (1, 2), or None
        Where the output saturates.
    starts, lengths : arrays of shape (S,)
    """

    signals: Array
    measured: NDArray[np.bool_]
    limits: Array | None
    starts: Indices
    lengths: Indices

    def over(self, rows: Indices, horizon: int) -> "Batch":
        """Runs over ``rows``, cut at each gap and then evenly into at most ``horizon`` samples."""
        horizon = min(horizon, typical_stretch(rows))
        pieces = [
            (piece[0], len(piece))
            for stretch in stretches(rows)
            for piece in np.array_split(stretch, -(-len(stretch) // horizon))
        ]
        starts, lengths = np.transpose(pieces)
        return replace(self, starts=starts, lengths=lengths)

    def overlapping(self, rows: Indices, horizon: int, stride: int) -> "Batch":
        """Runs that start every ``stride`` rows, and last until ``horizon`` or the next gap."""
        left = np.concatenate([np.arange(len(each), 0, -1) for each in stretches(rows)])
        starts = np.concatenate([np.arange(len(each)) % stride == 0 for each in stretches(rows)])
        return replace(self, starts=rows[starts], lengths=np.minimum(left[starts], horizon))

    def only(self, kept: NDArray[np.bool_]) -> "Batch":
        """With the output hidden where ``kept``, shape (T,), is False. Runs go on through that."""
        used = (kept[self.samples] & self.inside).any(axis=1)
        return Batch(
            self.signals, self.measured & kept, self.limits, self.starts[used], self.lengths[used]
        )

    def sample(self, size: int) -> "Batch":
        """Runs spread evenly over the batch, with about ``size`` samples; or all, if fewer."""
        count = max(FEWEST_RUNS, int(size / self.lengths.mean()))
        if count >= len(self.starts):
            return self
        kept = np.linspace(0, len(self.starts) - 1, count).round().astype(int)
        return replace(self, starts=self.starts[kept], lengths=self.lengths[kept])

    @cached_property
    def samples(self) -> Indices:
        """Shape (S, H). A short run repeats its last sample."""
        ages = np.minimum(np.arange(self.lengths.max()), self.lengths[:, None] - 1)
        return self.starts[:, None] + ages

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """Shape (S, H): False where a short run has ended."""
        return np.arange(self.lengths.max()) < self.lengths[:, None]

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        """Shape (S, H): where there is a measured output to compare with."""
        return self.inside & self.measured[self.samples]

    @cached_property
    def y(self) -> Array:
        """The output, shape (S, H)."""
        return self.signals[self.samples, 0]

    def with_history(self, history: int) -> Array:
        """The signals of each run and of the samples before it: (history + H, n_signals, S)."""
        before = self.starts[:, None] + np.arange(-history, 0)
        return self.signals[np.hstack([before, self.samples])].transpose(1, 2, 0).copy()

    def lagged(self, lags: Lags) -> Array:
        """The measured regression rows, shape (S, H, d)."""
        parts = [
            column[self.samples[:, :, None] - np.array(own, dtype=int)]
            for column, own in zip(self.signals.T, lags, strict=True)
        ]
        return np.concatenate(parts, axis=2)

    def errors(self, predicted: Array) -> Array:
        """The output less ``predicted``, shape (S, H): finite, and zero after a run's end."""
        errors: Array = np.fmax(np.fmin(self.y - predicted, DIVERGED), -DIVERGED) * self.inside
        return errors

    def run_errors(self, dynamics: Dynamics) -> Array:
        """The `errors` of a model's free runs."""
        return self.errors(dynamics.free_run(self.with_history(dynamics.history))[:, 0].T)
