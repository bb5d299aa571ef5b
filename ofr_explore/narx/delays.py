"""Dead times, from a flexible regression that is tried at every delay."""

from collections.abc import Sequence

import numpy as np

from ..core.checks import Array, Indices
from ..core.lags import complete_rows, typical_stretch
from .regression import input_past, recent_past, thinned

# The longest dead time that is looked for, in samples, unless a quarter of the record is shorter.
LONGEST_DEAD_TIME = 300
# Differences in N·log(squared error), which is about χ² for each column that does not matter. A
# delay must beat that of 1 by CLEAR, as the best of 300 seldom does by chance. Delays within
# TIE of the best fit alike, and the longest of those is where the response starts.
CLEAR, TIE = 30, 10


def longest_dead_time(signals: Array) -> int:
    """How far to look for a dead time in these signals, of shape (T, n)."""
    return min(LONGEST_DEAD_TIME, typical_stretch(complete_rows(signals, 0)) // 4)


def dead_times(signals: Array, shortest: Sequence[int], in_loop: bool = False) -> tuple[int, ...]:
    """For each input, the samples until the output first responds.

    Parameters
    ----------
    signals : array of shape (T, 1 + n_inputs)
        Standardised, with the output first. NaN marks a gap.
    shortest : sequence of int
        The least delay to try for each input: 0, or 1 where it cannot act within the same sample.
    in_loop : bool
        Whether a controller moves the inputs. Only its set point's few changes then show a delay,
        and a flexible regression would spend that evidence, so each input gets one column.

    Returns
    -------
    tuple of int
    """
    longest = longest_dead_time(signals)
    rows, delays = thinned(complete_rows(signals, longest + 3)), [1] * len(shortest)
    own = np.column_stack([np.ones(len(rows)), recent_past(signals[:, 0], len(rows))[rows - 1]])
    pasts = [u[:, None] if in_loop else input_past(u, len(rows)) for u in signals.T[1:]]
    if len(rows) < 2 * sum(part.shape[1] for part in (own, *pasts)):
        return tuple(delays)
    # Each input is placed with the others where they are, so several take a second pass.
    for i in [*range(len(pasts))] * min(2, len(pasts)):
        others = [past[rows - delays[j]] for j, past in enumerate(pasts) if j != i]
        misfit = _misfits(signals[rows, 0], np.hstack([own, *others]), pasts[i], rows, longest)
        misfit[: shortest[i]] = np.inf
        best = int(misfit.argmin())
        last = best + int(np.argmax(np.r_[misfit[best:], np.inf] > misfit[best] + TIE)) - 1
        gain, middle = misfit[1] - misfit[best], np.median(misfit[1:])
        # Misfit to a curved plant makes all delays scatter more than noise would. So a gain of
        # under a tenth of the squared error must also stand far out from the other delays'.
        stands_out = middle - misfit[best] > 5 * (misfit[1:].max() - middle)
        clear = gain > CLEAR and (stands_out or gain > 0.1 * len(rows)) if best else gain > TIE
        delays[i] = last if clear else 1
    return tuple(delays)


def _misfits(y: Array, fixed: Array, past: Array, rows: Indices, longest: int) -> Array:
    """N·log(squared error) of y on ``fixed`` and on ``past``, at each delay up to ``longest``."""
    basis, N = np.linalg.qr(fixed)[0], len(rows)
    left, squares = y - basis @ (y @ basis), np.empty(longest + 1)
    for delay in range(longest + 1):
        columns = past.take(rows - delay, axis=0)
        overlap, pull = basis.T @ columns, left @ columns
        gram = columns.T @ columns - overlap.T @ overlap + 1e-9 * N * np.eye(len(pull))
        squares[delay] = left @ left - pull @ np.linalg.solve(gram, pull)
    misfits: Array = N * np.log(np.maximum(squares, 0) + 1e-8 * N)  # less is the ridge's doing
    return misfits
