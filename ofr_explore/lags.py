"""Regression rows from the past of a record."""

from collections.abc import Sequence

import numpy as np

from .checks import Array


def lagged(signals: Array, lags: Sequence[Sequence[int]]) -> Array:
    """Row k holds ``signals[k - lag, s]`` for each signal s and each of ``lags[s]``, in order.

    ``signals`` has shape (T, n_signals), and the result has T rows: NaN where history is missing.
    """
    pairs = [(s, lag) for s, own in enumerate(lags) for lag in own]
    rows = np.full((len(signals), len(pairs)), np.nan)
    for column, (s, lag) in enumerate(pairs):
        rows[lag:, column] = signals[: max(0, len(signals) - lag), s]
    return rows
