"""From a model of each output to one model of all.

An output is modelled from its own past and the inputs, so that its errors do not spread to the
others. Where there are few, a model that sees the other outputs too is tried as well.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.checks import Array, check_count
from ...core.dynamics import Dynamics
from ...core.lags import Lags
from ...core.model import Model
from ...core.progress import Report, portion
from ...methods import check_settings
from ..bands import ErrorTable
from ..delays import LONGEST_DEAD_TIME
from ..runs import bridged, free_runs, run_spans
from ..signals import JoinedSignals
from .band import error_table
from .design import Design
from .ensemble import Found
from .published import published
from .search import search
from .survey import with_loop_delays, with_loop_judged, with_saturation
from .task import SERIES_HORIZON, Task

# With more outputs than this, they see each other only if the user names their lags.
MOST_COUPLED = 3
# Seeing the other outputs must lower the mean log error by this much: about a tenth.
COUPLING_GAIN = 0.1


@dataclass(frozen=True, eq=False)
class Part:
    """One output's model, and the number of each signal that it sees, the output first."""

    found: Found
    signals: list[int]


@np.errstate(all="ignore")  # candidates diverge, and lose
def find_models(
    records: JoinedSignals,
    y_lags: Lags | None,
    u_lags: Lags | None,
    feedback: bool,
    method: str,
    settings: dict[str, Any],
    design: Design,
    report: Report,
) -> list[tuple[Dynamics, list[ErrorTable]]]:
    """The model and its linear reference, each with its bands.

    Parameters
    ----------
    records : JoinedSignals
        Standardised, without wild samples.
    y_lags, u_lags : Lags or None
        The user's lags, if any.
    feedback : bool
        Whether an input follows an output.
    method, settings
        As for `NARX`.
    design : Design
    report : function

    Returns
    -------
    list of two (Dynamics, list of ErrorTable)
    """
    check_settings(method, settings)
    if (max_terms := settings.get("max_terms")) is not None:
        check_count(max_terms, "max_terms")
    records = from_rest(records)
    signals, p = bridged(records), records.n_outputs
    n = signals.shape[1]
    given = [*(y_lags or [None] * p), *(u_lags or [None] * (n - p))]

    def fit(o: int, coupled: bool, report: Report) -> list[Part]:
        seen = [o, *(s for s in range(n) if s != o and (coupled or s >= p))]
        # What a controller does at once in reply to the output would pass for a direct effect.
        shortest = [int(s < p or feedback) for s in seen[1:]]
        own, y = [given[s] for s in seen], records.outputs[:, o]
        task = Task.of(signals[:, seen], y, own, shortest, feedback, n == p, design)
        task = with_loop_judged(with_loop_delays(task))
        if method == "auto":
            return [Part(found, seen) for found in search(with_saturation(task), max_terms, report)]
        linear = search(task, 0, portion(report, 0, 0))[1]
        return [Part(published(task, method, settings, report), seen), Part(linear, seen)]

    couplings = [False, True] if p > 1 and (p <= MOST_COUPLED or y_lags) else [False]
    if method != "auto" or any(own == () for own in given[:p]):
        couplings = [True]
    jobs = [(o, coupled) for coupled in couplings for o in range(p)]
    fitted = [
        fit(*job, portion(report, i / len(jobs), (i + 1) / len(jobs))) for i, job in enumerate(jobs)
    ]

    def errors(parts: list[Part]) -> Array:
        """Each output's RMSE on the record, with all of them predicted together."""
        dynamics = joined(parts, given)
        if feedback or n == p:
            predicted = dynamics.ahead(signals, 1 if feedback else SERIES_HORIZON)
        else:
            predicted = free_runs(dynamics, records, run_spans(records, longest, 0))
        known = ~np.isnan(records.outputs + (predicted if feedback or n == p else covered))
        squares = np.nan_to_num((records.outputs - predicted) ** 2, nan=np.inf, posinf=np.inf)
        return np.sqrt(squares.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1) + 1e-14)

    def best(alone: list[Part], coupled: list[Part]) -> list[Part]:
        singles = [[*alone[:o], coupled[o], *alone[o + 1 :]] for o in range(p)]
        options = [alone] if len(couplings) == 1 else [alone, coupled, *singles]
        if len(options) == 1:
            return alone
        logs = [np.log(errors(parts)).mean() for parts in options]
        return options[int(np.argmin(logs + COUPLING_GAIN * (np.arange(len(logs)) > 0)))]

    longest = max(part.found.dynamics.history for pair in fitted for part in pair)
    covered = np.full_like(records.outputs, np.nan)
    for first, end in run_spans(records, longest, 0):
        covered[first:end] = 0
    model, linear = (best(list(own[:p]), list(own[-p:])) for own in zip(*fitted, strict=True))
    if method == "auto" and not feedback:
        # The last guard: an output that does worse than its reference takes the reference's model.
        bar = errors(linear)
        model = [(linear if worse else model)[o] for o, worse in enumerate(errors(model) > bar)]
        model = linear if p > 1 and (errors(model) > bar * (1 + 1e-9)).any() else model
    return [
        (joined(parts, given), [error_table(part.found) for part in parts])
        for parts in (model, linear)
    ]


def from_rest(records: JoinedSignals) -> JoinedSignals:
    """The records, with a stretch at rest before each one whose input moves only at its start.

    Such is a step test. Its start would otherwise serve as history, and the step go unseen.
    """
    parts, p = [], records.n_outputs
    for record in records.split(records.signals):
        known = record[~np.isnan(record).any(axis=1)]
        inputs, rest = known[:, p:], known[:0]
        if (
            len(known)
            and (np.ptp(inputs[len(known) // 4 :], axis=0) < np.ptp(inputs, axis=0) / 4).any()
        ):
            moved = np.argmax((np.abs(inputs - inputs[0]) > np.ptp(inputs, axis=0) / 4).any(axis=1))
            rest = np.tile(
                known[:moved].mean(axis=0), (min(len(known) // 2, 2 * LONGEST_DEAD_TIME), 1)
            )
        parts += [np.vstack([rest, record]), np.full((1, record.shape[1]), np.nan)]
    return JoinedSignals(np.vstack(parts[:-1]), p, np.cumsum([len(part) for part in parts])[:-2:2])


def joined(parts: Sequence[Part], given: Sequence[Sequence[int] | None]) -> Dynamics:
    """The outputs' models as functions of one row, which has every lag that any of them sees."""
    own = [
        [
            (s, lag)
            for s, lags in zip(part.signals, part.found.dynamics.lags, strict=True)
            for lag in lags
        ]
        for part in parts
    ]
    row = sorted({(s, lag) for s, lags in enumerate(given) for lag in lags or ()}.union(*own))
    models = []
    for part, pairs in zip(parts, own, strict=True):
        (model,) = part.found.dynamics.models
        order = [row.index(pair) for pair in pairs]
        pick = np.eye(len(row))[:, order]
        if not model.n_terms:
            models.append(Model.linear(pick @ model.slopes, model.intercept))
        elif model.axes is None and len(order) == len(row):
            centres, widths = model.centres @ pick.T, model.widths @ pick.T
            models.append(
                replace(model, centres=centres, widths=widths, slopes=pick @ model.slopes)
            )
        else:
            models.append(replace(model, slopes=pick @ model.slopes, axes=model.coordinates(pick)))
    lags = tuple(tuple(lag for signal, lag in row if signal == s) for s in range(len(given)))
    limits = [part.found.dynamics.limits for part in parts]
    table = np.vstack([[[-np.inf, np.inf]] if own is None else own for own in limits])
    return Dynamics(models, lags, table if np.isfinite(table).any() else None)
