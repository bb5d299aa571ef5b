"""Levenberg-Marquardt on all parameters together.

It lowers the sum of squared residuals, in units of their noise, plus a Gaussian prior. The
residuals are the errors, or what a noise filter leaves of them: an autoregression fitted alongside.
With the filter this is the prediction error method, which stays consistent under feedback.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from ...core.checks import Array
from ...core.dynamics import Dynamics
from .batch import Batch
from .cost import Cost, filtered, past
from .network import Network

# The least noise variance, as a share of the output's. It only keeps divisions finite.
LEAST_NOISE = 1e-20
# Residuals further apart than this many samples are taken as independent.
MEMORY = 50


def solve(gram: Array, ridge: Array | float, right: Array) -> Array:
    """(gram + diag(ridge))⁻¹·right, with enough added to the diagonal to outweigh rounding."""
    matrix = gram + np.diag(ridge + 1e-13 * gram.diagonal())
    _, solution, failed = lapack.dposv(matrix.T, right, lower=True, overwrite_a=True)
    return np.zeros_like(right) if failed else solution


@dataclass(frozen=True, eq=False)
class Fit:
    """A network under a cost.

    Attributes
    ----------
    spreads : array of shape (6,)
        The prior standard deviation of each kind of parameter.
    errors : array of shape (S, H)
    noise : array of shape (q,)
        The noise filter's coefficients, oldest first. Without a filter, q is 0.
    """

    network: Network
    cost: Cost
    spreads: Array
    errors: Array
    noise: Array

    @classmethod
    def start(cls, network: Network, spreads: Array, batch: Batch, free: bool) -> "Fit":
        """The network as it is, without a noise filter."""
        cost = Cost(network.coordinates, batch, free)
        return cls(network, cost, spreads, cost.errors(network), np.zeros(0))

    def on(self, batch: Batch, free: bool = True, noise_order: int = 0) -> "Fit":
        """The same network under another cost, with the noise filter that suits its errors."""
        fit = replace(
            Fit.start(self.network, self.spreads, batch, free), noise=np.zeros(noise_order)
        )
        if not noise_order:
            return fit
        before, now = past(fit.errors, noise_order)[fit.counted], fit.errors[fit.counted]
        return replace(fit, noise=np.linalg.lstsq(before, now, rcond=1e-8)[0].astype(float))

    @property
    def dynamics(self) -> Dynamics:
        return self.cost.dynamics(self.network)

    @property
    def visited(self) -> Array:
        """The regressors that its predictions pass through, shape (N, m)."""
        return self.cost.regressors(self.errors)[self.cost.batch.inside.ravel()]

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """Where residuals count, shape (S, H).

        A bridged output holds part of the next one, so a prediction from it would be flattered.
        """
        batch = self.cost.batch
        if self.cost.free and not len(self.noise):
            return batch.scored
        fresh = batch.scored & batch.measured[batch.samples - 1]
        return fresh if fresh.sum() > batch.scored.sum() / 4 else batch.scored

    def whitened(self, values: Array) -> Array:
        """``values``, shape (S, H, P), treated as the errors are: (S·H, P). It may overwrite."""
        values = filtered(values, self.noise) if len(self.noise) else values
        values[~self.counted] = 0
        return values.reshape(self.errors.size, -1)

    @cached_property
    def residuals(self) -> Array:
        """Shape (S·H,)."""
        return self.whitened(self.errors[:, :, None].copy())[:, 0]

    @cached_property
    def mse(self) -> float:
        return float(self.residuals @ self.residuals / max(self.counted.sum(), 1)) + LEAST_NOISE

    @cached_property
    def persistence(self) -> float:
        """How many residuals are worth one independent one, by Bartlett's formula."""
        e = self.residuals
        power = np.abs(np.fft.rfft(e, 1 << (len(e) + MEMORY).bit_length())) ** 2
        covariance = np.fft.irfft(power)[: min(MEMORY, len(e) // 10 + 1)]
        return float(1 + 2 * np.sum((covariance[1:] / (covariance[0] + LEAST_NOISE)) ** 2))

    def ridge(self, network: Network) -> Array:
        """The noise variance over the prior variance of each of a network's parameters."""
        return self.mse * self.persistence / self.spreads[network.kinds] ** 2


def refine(fit: Fit, iterations: int, damping: float = 1.0, linear: bool = False) -> Fit:
    """The fit after a few steps, damped in the units of the prior.

    With ``linear``, only the constant, the slopes and the weights move.
    """
    for _ in range(iterations):
        network, e, q = fit.network, fit.residuals, len(fit.noise)
        J = fit.whitened(fit.cost.sensitivities(network, fit.errors, linear))
        gram, P = J.T @ J, J.shape[1]
        if not np.abs(gram).max() < 1e100:  # a diverged run has no useful derivative
            break
        ridge, away = fit.ridge(network)[:P], (network.theta - network.anchor)[:P]
        downhill, follow = e @ J - ridge * away, np.zeros((q, P + 1))
        if q:  # the filter follows each move by least squares, which takes part of its effect away
            before = (past(fit.errors, q) * fit.counted[:, :, None]).reshape(len(e), q)
            cross = before.T @ J
            follow = solve(before.T @ before, LEAST_NOISE, np.c_[cross, e @ before])
            gram, downhill = gram - cross.T @ follow[:, :P], downhill - cross.T @ follow[:, P]
        worthwhile = 0.3 * fit.mse * fit.persistence  # under a third of one residual's worth
        # On clean data the prior is tiny, and would hold no step back by itself.
        brake = ridge + 1e-8 * gram.diagonal()
        for attempt in range(8):
            move, theta = solve(gram, ridge + damping * brake, downhill), network.theta.copy()
            theta[:P] += move
            moved, noise = replace(network, theta=theta), fit.noise + follow @ np.append(-move, 1)
            tried = replace(fit, network=moved, noise=noise, errors=fit.cost.errors(moved))
            saved = e @ e - tried.residuals @ tried.residuals - ridge @ (move * (2 * away + move))
            if saved > 0:  # Nielsen's rule: damp less where the step did as it promised
                kept = min(float(saved / (move @ (downhill + damping * brake * move))), 1.0)
                fit, damping = tried, damping * max(1 / 5, 1 - (2 * kept - 1) ** 3)
                break
            damping = 2 ** (attempt + 2) * damping + 1
        if not saved > worthwhile:
            break
    return fit
