"""The one model that is handed over.

A short record is topped up with new inputs and the committee's response to them, so that one small
model learns what its many members agree on. A long record is enough by itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..checks import Array, Indices
from .committee import Committee, Recipe
from .growth import Growth, K
from .loss import Loss
from .progress import Report
from .recursion import Dynamics
from .signals import Records, complete_rows
from .stretches import Folds, Stretches, excerpt, spread_over

K.update(
    syn=4000,
    SL=150,
    jump=30,
    nn=0.1,
    price=0.01,
    sits=4,
    grow_rows=12000,
    lits=6,
    fits=10,
    lprice=0.005,
    LM=60,
    chunk=6000,
)
PATIENCE = 4


def spliced_inputs(inputs: Array, start: int, length: int, random: np.random.Generator) -> Array:
    """Pieces of the recorded inputs from ``start`` on, joined where their recent past is alike."""
    recent = np.hstack([np.roll(inputs, lag, axis=0) for lag in range(3)])
    picked: list[int] = []
    while len(picked) < length:
        picked += range(start, min(start + random.geometric(1 / K["jump"]), len(inputs)))
        distance = np.square(recent[:-1] - recent[picked[-1]]).sum(axis=1)
        distance[max(0, picked[-1] - 10) : picked[-1] + 10] = np.inf
        start = 1 + random.choice(np.argsort(distance)[: 1 + int(K["nn"] * len(inputs))])
    return inputs[picked[:length]]


def imagined(committee: Committee, folds: Folds, history: int, size: int, seed: int) -> Stretches:
    """About ``size`` samples of the committee's free runs, each from a measured start."""
    random, length = np.random.default_rng(seed), min(folds.horizon, K["SL"])
    signals, p = folds.records.signals, folds.records.n_outputs
    runs = np.full((size // length, history + length + 1, signals.shape[1]), np.nan)
    for run, start in zip(runs, random.integers(len(folds.rows), size=len(runs)), strict=True):
        run[:history] = signals[folds.rows[start] - history : folds.rows[start]]
        run[history:-1, :p] = 0
        if p < signals.shape[1]:
            run[history:-1, p:] = spliced_inputs(signals[folds.rows, p:], start, length, random)
    records = Records(runs.reshape(-1, signals.shape[1]), p, folds.rows[:0])
    rows = complete_rows(records.signals, history)
    records.outputs[rows] = committee.simulate(Stretches(records, rows, length))
    return Stretches(records, rows, length)


def grow_until_stalled(
    growth: Growth,
    mse: Callable[[Dynamics], float],
    price: float,
    max_terms: int,
    iterations: int,
    report: Report,
) -> None:
    """Leave ``growth`` at its best size. Each term must lower ``mse`` by the share ``price``."""
    path = []
    while True:
        growth.refine(iterations)
        path.append((mse(growth.dynamics) * (1 + price) ** growth.n_terms, list(growth.networks)))
        if K.get("v"):
            print(growth.n_terms, path[-1][0] ** 0.5, mse(growth.dynamics) ** 0.5, flush=True)
        best = int(np.argmin([cost for cost, _ in path]))
        size = growth.n_terms
        if len(path) - best <= PATIENCE:
            # A large model changes little with one more term, so it takes several at a time.
            for _ in range(min(1 + size // 8, max_terms - size)):
                growth.add_term()
        if growth.n_terms == size:
            break
        report(size / max_terms, f"growing the final model: {size} Gaussians")
    growth.resume(path[best][1], growth.losses)


def distil(
    committee: Committee, folds: Folds, history: int, max_terms: int, report: Report
) -> Dynamics:
    """The model of a short record."""
    recipe = replace(committee.entries[0].recipe, free_run=1.0)
    recipe = replace(recipe, one_step=min(recipe.one_step, 0.5))
    taught = imagined(committee, folds, history, K["syn"], seed=0)
    unseen = imagined(committee, folds, history, K["syn"] // 2, seed=1)
    measured = Stretches(folds.records, folds.rows, folds.horizon)
    losses = recipe.losses(folds.records, folds.rows, folds.horizon)
    growth = Growth([*losses, Loss(taught.records, recipe.lags, taught.rows, folds.horizon)], 0)
    grow_until_stalled(
        growth,
        lambda model: unseen.mse(model) + measured.mse(model),
        K["price"],
        min(max_terms, 30),
        K["sits"],
        report,
    )
    return growth.dynamics


def fit_long(
    recipe: Recipe,
    records: Records,
    rows: Indices,
    horizon: int,
    history: int,
    max_terms: int,
    report: Report,
) -> Dynamics:
    """The model of a long record: grown on a part, judged on another, then refined on all."""
    length = min(horizon, K["H"])
    parts = [
        excerpt(records, own, history)
        for own in spread_over(rows, 2 * K["H"], max(5, len(rows) // 4000))
    ][:25]

    def losses(parts: Sequence[tuple[Records, Indices]]) -> list[Loss]:
        return [loss for part in parts for loss in recipe.losses(*part, horizon)]

    growth = Growth(losses(parts[1 : 1 + K["grow_rows"] // len(parts[0][1])]), 0)
    grow_until_stalled(
        growth,
        Stretches(*parts[0], horizon).mse,
        K["lprice"],
        min(max_terms, K["LM"]),
        K["lits"],
        lambda done, text: report(0.8 * done, text),
    )
    growth.resume(growth.networks, losses(parts))
    report(0.8, "refining on the whole record")
    growth.refine(K["fits"])
    return growth.dynamics
