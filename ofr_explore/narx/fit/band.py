"""The errors behind a model's bands."""

from dataclasses import replace

import numpy as np

from ..bands import ErrorTable
from .ensemble import Found
from .task import correlation_time

# The runs, as (how many, how long): many short ones, and a few long ones.
BAND_RUNS = ((2000, 16), (24, 16_000))


def error_table(found: Found) -> ErrorTable:
    """From runs that start all over the record, scored where a fold's model has not seen it.

    A model distilled for long runs can predict a few steps worse than the candidates that it came
    from, so no band is narrower than its own errors.
    """
    task, (model,), N = found.task, found.dynamics.models, len(found.task.rows)
    drifts = abs(model.slopes[: len(found.dynamics.lags[0])].sum() - 1) < 1e-9
    held_out, own = [], []
    for count, length in BAND_RUNS:
        length = length if drifts else min(length, 3 * task.horizon)
        runs = task.batch.overlapping(task.rows, length, -(-N // count))
        final = runs.run_errors(found.dynamics)
        for fold, dynamics in enumerate(found.on_folds):
            scored = runs.scored & (task.folds[runs.samples] == fold)
            held_out.append(np.where(scored, runs.run_errors(dynamics), np.nan))
            own.append(np.where(scored, final, np.nan))
    table = ErrorTable.of(held_out, drifts)
    table = replace(table, spreads=np.maximum(table.spreads, ErrorTable.of(own, drifts).spreads))
    # Errors that last long are few, however many samples they fill.
    memory = N if drifts else correlation_time(task.batch.run_errors(found.dynamics).ravel())
    return table.estimated_from(N / np.minimum(table.horizons, 1 + 2 * memory))
