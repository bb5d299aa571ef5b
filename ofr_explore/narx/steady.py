"""Equilibria, and the linear model about them, from the exact derivatives of f."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..core.checks import Array
from ..core.dynamics import Dynamics
from ..core.lags import lagged
from ..core.model import Model
from .responses import hold

# An output integrates if a shift of all its past values shifts it by the same, to within this.
INTEGRATING = 1e-9
# Newton's method has converged when its step is below this share of the output's range.
CONVERGED = 1e-10
# The response has started once it has moved by this share of its steepest rise in one sample, and
# has settled within this share of its end.
STARTED, SETTLED = 0.3, 0.02
# The most samples of a step response that are looked at.
LONGEST_RESPONSE = 100_000


@dataclass(frozen=True)
class Channel:
    """How one output answers a small step in one input, at an operating point.

    Attributes
    ----------
    input, output : str
    dead_time : int
        The samples until the output first responds: 0 for a direct effect, 1 for a plain lag.
    gain : float
        The settled change in the output for a unit change in the input; NaN if it is unstable.
        For an integrating output, the settled change per sample.
    settling_time : float
        The samples, dead time included, until it stays within 2% of that; NaN if it never does.
    integrating : bool
    sample_time : float or None
        What `str` multiplies the times by.
    """

    input: str
    output: str
    dead_time: int
    gain: float
    settling_time: float
    integrating: bool
    sample_time: float | None = None

    def __str__(self) -> str:
        def time(samples: float) -> str:
            counted = f"{samples:.0f} sample{'' if samples == 1 else 's'}"
            return f"{samples * self.sample_time:.4g} ({counted})" if self.sample_time else counted

        start = f"{self.input} → {self.output}:"
        if self.gain == 0:
            return f"{start} no lasting effect"
        start = f"{start} dead time {time(self.dead_time)}"
        if np.isnan(self.gain):
            return f"{start}, and it does not settle"
        settling = f"settling time {time(self.settling_time)}"
        if not self.integrating:
            return f"{start}, gain {self.gain:.3g}, {settling}"
        rate, unit = (
            self.gain / (self.sample_time or 1),
            "unit time" if self.sample_time else "sample",
        )
        return f"{start}, integrating with gain {rate:.3g} per {unit}, its slope's {settling}"


def derivatives(dynamics: Dynamics, row: Array) -> tuple[Array, Array]:
    """f at one regression row, shape (p,), and its derivatives, shape (p, history + 1, n_signals).

    Entry [o, lag, s] is the derivative of output o with respect to signal s at that lag.
    """
    signal = np.repeat(np.arange(len(dynamics.lags)), [len(own) for own in dynamics.lags])
    lag = np.array([lag for own in dynamics.lags for lag in own], dtype=int)
    values = np.empty(len(dynamics.models))
    slopes = np.zeros((len(values), dynamics.history + 1, len(dynamics.lags)))
    for o, model in enumerate(dynamics.models):
        away = (model.coordinates(row) - model.centres) / model.widths
        terms = model.weights * np.exp(-0.5 * np.square(away).sum(axis=1))
        along = -terms @ (away / model.widths)
        values[o] = model.intercept + model.slopes @ row + terms.sum()
        slopes[o, lag, signal] = model.slopes + (
            along if model.axes is None else model.axes @ along
        )
    limited = dynamics.limited(values)
    return limited, slopes * (limited == values)[:, None, None]


def constant_row(dynamics: Dynamics, signals: Array) -> Array:
    """The regression row when each signal has always had one value."""
    return np.repeat(signals, [len(own) for own in dynamics.lags])


def integrating(slopes: Array) -> NDArray[np.bool_]:
    """Whether each output integrates, from its `derivatives`."""
    return np.abs(slopes.sum(axis=1).diagonal() - 1) < INTEGRATING


def settled_row(dynamics: Dynamics, signals: Array) -> Array:
    """The regression row after a long free run from constant ``signals``. An integrator ramps."""
    run = np.tile(signals, (dynamics.history + 1, 1))
    run[:, : len(dynamics.models)] = hold(dynamics, signals, signals[None], 4000)[-len(run) :, :, 0]
    row: Array = lagged(run, dynamics.lags)[-1]
    return row


@np.errstate(all="ignore")
def balance(
    dynamics: Dynamics, signals: Array, unknown: NDArray[np.bool_], spans: Array
) -> Array | None:
    """Constant signals that the model keeps as they are, or None.

    Newton's method starts from ``signals``, and moves only those where ``unknown`` is true.
    """
    p, signals = len(dynamics.models), signals.copy()
    for _ in range(100):
        values, slopes = derivatives(dynamics, constant_row(dynamics, signals))
        miss = (values - signals[:p]) / spans[:p]
        jacobian = (slopes.sum(axis=1) - np.eye(p, len(signals))) * spans / spans[:p, None]
        if not np.isfinite(miss).all():
            return None
        step = np.linalg.lstsq(jacobian[:, unknown], -miss)[0]
        # A whole range at most, or a flat stretch of f would throw it far from the data.
        signals[unknown] += spans[unknown] * step / max(1, np.abs(step).max(initial=0))
        if np.abs(step).max(initial=0) < CONVERGED * max(1, np.abs(signals / spans).max()):
            return (
                signals
                if np.abs(miss).max() < 10 * CONVERGED * max(1, np.abs(signals / spans).max())
                else None
            )
    return None


def state_space(slopes: Array) -> tuple[Array, Array, Array, Array]:
    """A, B, C and D, from the `derivatives`. The state is each signal's past, latest first."""
    p, _, n = slopes.shape
    reach = [np.flatnonzero(own).max(initial=0) for own in np.abs(slopes).sum(axis=0).T]
    states = [(s, lag) for s in range(n) for lag in range(1, reach[s] + 1)] or [(0, 1)]
    C = np.transpose([slopes[:, lag, s] if lag <= reach[s] else np.zeros(p) for s, lag in states])
    D = slopes[:, 0, p:]
    # Each signal now, from the state and the inputs.
    now = np.block([[C, D], [np.zeros((n - p, len(states))), np.eye(n - p)]])
    older = np.eye(len(states), now.shape[1], -1)
    step = np.array([now[s] if lag == 1 else older[i] for i, (s, lag) in enumerate(states)])
    return step[:, : len(states)], step[:, len(states) :], C, D


@np.errstate(all="ignore")
def step_figures(slopes: Array, spans: Array) -> Array:
    """The dead time, gain and settling time of each output and input, shape (p, m, 3)."""
    p, depth, n = slopes.shape
    lags = tuple(tuple(range(s < p, depth)) for s in range(n))
    rows = [np.concatenate([own[list(each), s] for s, each in enumerate(lags)]) for own in slopes]
    linear, length = Dynamics([Model.linear(row) for row in rows], lags), 500 + 4 * depth
    while True:
        runs = hold(linear, np.zeros(n), np.eye(n)[p:], length)
        runs = np.where(integrating(slopes)[:, None], np.diff(runs, axis=0, prepend=0), runs)
        size = np.abs(runs).max(axis=0)
        still = np.ptp(runs[length // 2 :], axis=0) <= 1e-3 * size
        if still.all() or not size.max() < 1e50 or 4 * length > LONGEST_RESPONSE:
            break
        length *= 4
    k, rises = np.arange(length)[:, None, None], np.abs(np.diff(runs, axis=0, prepend=0))
    # An unstable response gets ever steeper, so its start is judged within the lags' reach.
    steepest = np.where(still, rises.max(axis=0), rises[:depth].max(axis=0))
    dead = np.argmax(np.abs(runs) >= STARTED * steepest, axis=0)
    # A response that returns to where it was is measured against its peak.
    gain = np.where(np.abs(runs[-1]) > 1e-9 * spans[:p, None] / spans[p:], runs[-1], 0)
    band = SETTLED * np.where(np.abs(gain) > SETTLED * size, np.abs(gain), size)
    settling = np.where(np.abs(runs - gain) > band, k + 1, 0).max(axis=0)
    return np.stack([dead, *np.where(still, [gain, settling], np.nan)], axis=2)
