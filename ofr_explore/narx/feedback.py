"""Recognising a closed loop: an input that follows an output.

The test is Granger's. In an open loop, the output tells nothing about the input's next move that
the input's own past does not. Under a controller it does.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.checks import Array, Indices
from ..core.lags import complete_rows
from .delays import dead_times
from .regression import least_squares, recent_past, thinned
from .runs import bridged
from .signals import JoinedSignals, named_records
from .units import Units
from .wild import without_wild_samples

# Enough of an input's own past to predict a smooth signal, or the output would get the credit.
OWN_LAGS = 12
# N·log of the ratio of squared errors that chance exceeds once in a million, for eight columns.
SIGNIFICANT = 43
# What is left of the surprise in an input's moves, once the output is known: under EXACT nothing
# else moves it; over STRONG, noise in its sensor could be the cause; and over MATERIAL the output
# hardly matters.
EXACT, STRONG, MATERIAL = 0.05, 0.6, 0.98
# A jump is this many times the ninth decile of the residuals, which a bend's tail does not reach.
JUMP = 20


class ExperimentWarning(UserWarning):
    """The record cannot show how the plant responds to an input."""


@dataclass(frozen=True)
class Feedback:
    """An input that follows an output, as under a controller.

    Attributes
    ----------
    input, output : str
    identifiable : bool
        False if nothing else moves the input, such as a set point. The record then shows the
        controller, and no method can find the plant in it.
    """

    input: str
    output: str
    identifiable: bool

    def __str__(self) -> str:
        loop = f"{self.input} follows {self.output}: the record is of a closed loop (feedback)"
        if self.identifiable:
            return f"{loop}, and the fit allowed for that."
        return (
            f"{loop} in which only the disturbance moves, so it shows the controller and not the "
            f"plant. Record again while changing the set point, or with {self.input} in manual."
        )


def find_feedback(u: Any, y: Any) -> tuple[Feedback, ...]:
    """Which inputs follow an output. It needs no model.

    Parameters
    ----------
    u, y
        As for `NARX.fit`.

    Returns
    -------
    tuple of Feedback
        At most one for each input, with the output that it follows most closely.
    """
    records, names = named_records(u, y)
    records = without_wild_samples(records)[0]
    return loops(Units.of(records, names).scale(records), names)


def loops(records: JoinedSignals, names: tuple[str, ...]) -> tuple[Feedback, ...]:
    """`find_feedback` for standardised records without wild samples."""
    signals, p = bridged(records), records.n_outputs
    rows = np.intersect1d(complete_rows(records.signals, 2), complete_rows(signals, OWN_LAGS))
    if len(rows) < 20 * len(names) + 2 * OWN_LAGS:  # under two rows for each regressor
        return ()
    rows, found = thinned(rows), []
    for i in range(p, len(names)):
        verdicts = []
        for o in range(p):
            order = [o, i, *(s for s in range(p, len(names)) if s != i)]
            if (verdict := follows(signals[:, order], rows)) is not None:
                verdicts.append((*verdict, names[o]))
        if verdicts:
            _, identifiable, output = min(verdicts)
            found.append(Feedback(names[i], output, identifiable))
    return tuple(found)


def follows(signals: Array, rows: Indices) -> tuple[float, bool] | None:
    """None unless signal 1, an input, follows signal 0, an output. Other inputs come after.

    Otherwise, the share of the input's surprise that the output leaves, and whether it is real.
    """
    y, u, N = signals[rows, 0], signals[rows, 1], len(rows)
    pasts = [
        recent_past(x, N, OWN_LAGS if s == 1 else 3)[rows - 1] for s, x in enumerate(signals.T)
    ]
    inputs, columns = np.hstack(pasts[1:]), np.column_stack([y, *pasts])
    moves, (law, left) = least_squares(inputs, u)[1], least_squares(columns, u)
    rounding = np.hypot(resolution(u), resolution(y) * np.linalg.norm(law[:3])) / np.sqrt(12)
    if moves.std() < max(resolution(u), 1e-3):  # its own past leaves nothing to explain
        return None
    # What is left of the moves given the output's past, and given its present too.
    past, present = (
        least_squares(columns[:, 1:], u)[1].std() / moves.std(),
        left.std() / moves.std(),
    )
    caused = -2 * N * np.log(past) > SIGNIFICANT
    only_rounding = left.std() < 1.5 * rounding
    # A servo on a smooth path is surprised only by its encoder's steps, and yet the path moves it.
    identifiable = bool((present > EXACT and not only_rounding) or moves.std() < 3 * rounding)
    # A controller seldom holds still, and makes an input that is not white noise.
    moving = u != signals[rows - 1, 1]
    lively = moving.mean() > 0.7 and moves.std() < 0.97
    if caused and past < STRONG:
        closed = True
    elif not identifiable:
        # This could be a plant with a direct effect. A controller integrates the output, so that
        # a steady input leaves it at rest; or it opposes the output, noise and all.
        on_y, on_u, _ = np.split(law, np.cumsum([1 + pasts[0].shape[1], pasts[1].shape[1]]))
        integrates = abs(1 - on_u.sum()) < 0.25 * abs(on_y.sum())
        closed = lively and (integrates or (law[0] < 0 and (only_rounding or present < EXACT / 5)))
    else:
        closed, setpoint = caused and present < MATERIAL, None
        if moving.sum() > 3 * columns.shape[1]:
            # A set point's jumps can outweigh all of a controller's other moves, so those are also
            # judged alone. If the output's present explains the jumps too, it is a direct effect.
            misses = [trimmed(own[moving], u[moving]) for own in (inputs, columns[:, 1:], columns)]
            usual, given_past, given_present = np.median(np.abs(misses), axis=1) + 1e-9
            clearly = usual * MATERIAL * np.exp(-1.5 * SIGNIFICANT / moving.sum())
            closed |= given_past < clearly or (lively and given_present < clearly * present)
            if given_present < STRONG * usual:
                setpoint = set_point_jumps(misses[0], misses[2])
        closed = closed and opposes(signals, rows, inputs) if setpoint is None else setpoint
    return (present, identifiable) if closed else None


def set_point_jumps(moves: Array, left: Array) -> bool | None:
    """Whether a set point changed where a law between input and output breaks; None if unclear.

    ``left`` is what the law leaves of the input's ``moves``. A set point moves the input by all of
    that, and a load on a plant with a direct effect by none of it. Where such a plant merely bends,
    the input moves by far more.
    """
    jumps = np.abs(left) > JUMP * np.quantile(np.abs(left), 0.9) + 1e-8
    size, usual = np.linalg.norm(left[jumps]), moves[~jumps].std()
    if size <= usual:
        return None
    share, doubt = moves[jumps] @ left[jumps] / size**2, usual / size
    if abs(share - 1) < 0.1 + 2.5 * doubt:
        return True
    return False if share < 0.5 else None


def resolution(signal: Array) -> float:
    """The step to which a signal was rounded; 0 if it takes only a few levels by design."""
    values = np.unique(signal[~np.isnan(signal)])
    return float(np.diff(values).min()) if len(values) > 10 else 0.0


def trimmed(columns: Array, target: Array) -> Array:
    """The residuals of a regression that ignores rare jumps, such as a set point's."""
    kept = np.ones(len(target), dtype=bool)
    for _ in range(3):
        left: Array = target - columns @ least_squares(columns[kept], target[kept])[0]
        left -= np.median(left)
        kept = np.abs(left) <= np.quantile(np.abs(left), 0.9)
    return left


def opposes(signals: Array, rows: Indices, inputs: Array) -> bool:
    """Whether the input's moves, beyond the ``inputs``' past, work against surprises in the output.

    A controller's do. If the output only reveals an input that was measured with noise, they agree.
    """
    delays = dead_times(signals, [1] * (signals.shape[1] - 1), in_loop=True)
    k = np.arange(len(signals))
    acting = [u[np.maximum(k - delay, 0)] for u, delay in zip(signals.T[1:], delays, strict=True)]
    columns = np.column_stack([*acting, recent_past(signals[:, 0], len(rows))[k - 1]])
    plant, left = least_squares(columns[rows], signals[rows, 0])
    without = least_squares(columns[rows, 1:], signals[rows, 0])[1]
    if 2 * len(rows) * np.log(without.std() / left.std()) < 9:  # not even the gain's sign is known
        return False
    surprises = signals[:, 0] - columns @ plant
    known = np.column_stack([surprises[rows], surprises[rows - 1], inputs])
    at_once, late = least_squares(known, signals[rows, 1])[0][:2]
    return bool(plant[0] * (late if abs(late) > 2 * abs(at_once) else at_once) < 0)
