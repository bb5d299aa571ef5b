"""A flexible one-step regression, which needs no orders or time scale to be chosen first.

It sees each signal at its latest few samples and through a bank of first-order lags. Dead times,
feedback and wild samples are all found with it, before the model itself is.
"""

import numpy as np

from ..core.checks import Array, Indices

# Time constants in samples, about a factor of three apart.
TIME_CONSTANTS = (1, 3, 10, 30, 100)
# More rows than this cost time, and change no decision.
MOST_ROWS = 4000


def recent_past(signal: Array, n_rows: int, lags: int = 3) -> Array:
    """Row k sums up ``signal`` until k: its latest ``lags`` values, then its smoothed ones.

    A time constant is used only if ``n_rows`` cover twenty of it. Blanks count as zero, which is
    the mean of a standardised signal.
    """
    from scipy.signal import lfilter  # slow to load, and a saved model does not need it

    known = np.nan_to_num(signal)
    columns = [np.r_[np.full(lag, known[0]), known][: len(known)] for lag in range(lags)]
    for pole in np.exp([-1 / time for time in TIME_CONSTANTS if 20 * time <= n_rows]):
        columns.append(lfilter([1 - pole], [1, -pole], known, zi=pole * known[:1])[0])
    return np.column_stack(columns)


def input_past(u: Array, n_rows: int) -> Array:
    """`recent_past` of an input, and part of that of its square and cube, for a curved plant."""
    return np.hstack([recent_past(u, n_rows), brief_past([u * u, u**3], n_rows)])


def brief_past(signals: list[Array], n_rows: int) -> Array:
    """Two columns of each signal's `recent_past`: its latest value, and a smoothed one."""
    return np.hstack([recent_past(signal, n_rows, 1)[:, :4:2] for signal in signals])


def bends(signals: Array, delays: tuple[int, ...], rows: Indices) -> bool:
    """Whether squares, cubes or products may predict signal 0, the output, better than by chance.

    The others act after their ``delays``. With too few ``rows`` to tell, they may.
    """
    from scipy.special import chdtri

    rows, k = thinned(rows), np.arange(len(signals))
    # A response that starts slowly is noticed late, so a dead time is shortened by a sample.
    lags = [1, *(max(min(delay, 1), delay - 1) for delay in delays)]
    y, *inputs = (x[np.maximum(k - lag, 0)] for x, lag in zip(signals.T, lags, strict=True))
    straight = np.hstack([recent_past(x, len(rows), 6)[rows] for x in (y, *inputs)])
    powers = [x**n for x in (y, *inputs) for n in (2, 3)] + [y * u for u in inputs]
    curved = brief_past(powers, len(rows))[rows]
    spare = len(rows) - straight.shape[1] - curved.shape[1]
    if spare < 0.85 * len(rows):
        return True
    before, after = (
        least_squares(columns, signals[rows, 0])[1].var() + 1e-20
        for columns in (straight, np.hstack([straight, curved]))
    )
    return bool(spare * np.log(before / after) > chdtri(curved.shape[1], 0.02))


def thinned(rows: Indices) -> Indices:
    """At most `MOST_ROWS` of the rows, drawn at random so that no period in the input is missed."""
    if len(rows) <= MOST_ROWS:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))


def least_squares(columns: Array, target: Array) -> tuple[Array, Array]:
    """The coefficients, with the constant's left out, and the residuals."""
    centred, wanted = columns - columns.mean(axis=0), target - target.mean(axis=0)
    coefficients = np.linalg.lstsq(centred, wanted, rcond=1e-8)[0]
    return coefficients, wanted - centred @ coefficients
