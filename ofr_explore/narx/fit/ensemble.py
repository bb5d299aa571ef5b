"""The final model: one that does what the leading candidates agree on.

On a short record, models that fit alike still differ on new inputs, and the best one on held-out
rows is often just lucky. The middle of their runs is steadier than any of them, and a Gaussian
process, which errs in other places, improves it further. Distillation keeps that in one small
model: it is fitted to the ensemble's response to a long, made-up input.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...auto import Process
from ...core.checks import Array, Indices
from ...core.dynamics import Dynamics
from ...core.lags import Lags, longest
from ...core.model import Model
from .batch import Batch
from .candidate import Candidate
from .grow import grown
from .refine import Fit, refine
from .structure import Orders
from .task import FOLDS, Task

# Candidates whose log error is further behind the winner's than this stay out of the ensemble.
WITHIN = 0.35
# The most rows of the last refinement. More changed the error by under 2% on a record of 100,000.
FINAL_ROWS = 40_000
# No more folds are fitted than it takes to hold out this many rows, which is plenty for a band.
HELD_OUT = 4000
# About how many samples are made up, and in runs of what length at most.
SAMPLES, RUN = 4000, 300
# Pieces of the recorded input last this many samples on average. Each next one is the best of
# TRIES at continuing it, so that a smooth input stays smooth.
PIECE, TRIES = 30, 20
# The sizes that the model may grow to, until it is within this share of the held-out error of
# the ensemble. Added in squares, that share costs 2%.
SIZES, CLOSE = (6, 9, 13, 18), 0.2


@dataclass(frozen=True, eq=False)
class Found:
    """A model of one output, and the like of it fitted on each of the task's first folds."""

    task: Task
    dynamics: Dynamics
    on_folds: list[Dynamics]


def voters(candidates: list[Candidate]) -> list[Candidate]:
    """The leading candidates, the winner first; or the winner alone, if no ensemble can help."""
    ranked = sorted(candidates, key=lambda each: each.score)
    if not ranked or not can_vote(ranked[0]):
        return ranked[:1]
    close = [each for each in ranked if each.score < ranked[0].score + WITHIN]
    return close[: ranked[0].task.design.leaders]


def can_vote(winner: Candidate) -> bool:
    """A long record pins one model down, and an ensemble needs free runs on new inputs."""
    task = winner.task
    return bool(winner.n and winner.fits[1:] and task.design.leaders and task.quiet and task.delays)


def middle(runs: Array) -> Array:
    """The mean of the middle half along the first dimension, which a diverged run cannot spoil."""
    quarter = len(runs) // 4
    mean: Array = np.sort(runs, axis=0)[quarter : len(runs) - quarter].mean(axis=0)
    return mean


def finished(leaders: list[Candidate], most: int, random: np.random.Generator) -> Found:
    """One model from the `voters`, with at most ``most`` Gaussians."""
    winner, task = leaders[0], leaders[0].task
    members = [(fit, each.rung) for each in leaders for fit in each.fits]
    members = members if can_vote(winner) else members[:1]
    fits = [refine(task.on_rung(fit, rung, FINAL_ROWS), 12) for fit, rung in members]
    fit = distilled(task, fits, np.exp(winner.errors.mean()), most, random) if fits[1:] else fits[0]
    if winner.structure.integrating and task.quiet:
        # An integrator sums the least bias, which only runs as long as the record reveal.
        long = task.batch.over(task.rows[-FINAL_ROWS:], -(-len(task.rows) // 3))
        fit = refine(fit.on(long), 4, linear=True)
    # Rows that it has now seen should not suit it far worse. If they do, it has turned unstable.
    if replace(winner, fits=[fit] * len(winner.fits)).errors.mean() > winner.errors.mean() + WITHIN:
        fit = winner.fits[0]

    more = range(len(winner.fits), min(FOLDS, -(-HELD_OUT * FOLDS // len(task.rows))))
    others = [refine(task.on_rung(winner.fits[0], winner.rung, FINAL_ROWS, k), 8) for k in more]
    return Found(task, fit.dynamics, [each.dynamics for each in winner.fits + others])


def distilled(
    task: Task, members: list[Fit], error: float, most: int, random: np.random.Generator
) -> Fit:
    """The member nearest the ensemble, refined and grown until it follows that closely."""
    count = min(10, task.span)
    lags = Orders(count, count, 1, task.delays).structure(task.given).lags
    batch = made_up(task, max(longest(lags), *(each.dynamics.history for each in members)), random)
    runs = batch.y - np.array([batch.run_errors(member.dynamics) for member in members])
    target, signals = middle(runs), batch.signals.copy()
    if len(task.rows) <= task.design.process_rows:
        dense, dense_error = process(task, lags)
        # Half for an equal error, and under a tenth for twice the error.
        share = 1 / (1 + (dense_error / error) ** 4)
        target += share * (batch.y - batch.run_errors(dense) - target)
    signals[batch.samples, 0] = target
    nearest = members[np.abs(runs - target).mean(axis=(1, 2)).argmin()]
    best = fit = nearest.on(replace(batch, signals=signals))
    if best.mse > (CLOSE * error) ** 2:
        best = fit = refine(fit, task.design.iterations)
    for n in SIZES:
        if fit.network.n < n <= most and best.mse > (CLOSE * error) ** 2:
            fit = grown(fit, n, task.design, random)
            best = fit if fit.mse < 0.9 * best.mse else best
    return best


def process(task: Task, lags: Lags) -> tuple[Dynamics, float]:
    """A Gaussian process for one step, with a Gaussian on every row; and its held-out error."""
    batch = task.batch
    tuned = Process.of(batch.lagged(lags)[batch.scored], batch.y[batch.scored])

    def fit(kept: NDArray[np.bool_]) -> Dynamics:
        X, y = tuned.X[kept], tuned.y[kept]
        weights = tuned.signal * replace(tuned, X=X, y=y).weights
        model = Model(X, np.tile(tuned.widths, (len(X), 1)), weights, 0.0, np.zeros(X.shape[1]))
        return Dynamics([model], lags, batch.limits)

    folds = task.folds[batch.samples[batch.scored]]
    errors = task.run_errors([fit(folds != fold) for fold in range(FOLDS)])
    return fit(folds >= 0), float(np.exp(task.block_errors(errors).mean()))


def made_up(task: Task, history: int, random: np.random.Generator) -> Batch:
    """Runs from measured starts: over the record's own inputs, and over pieces of them spliced."""
    signals, rows = task.batch.signals, task.rows
    length = min(RUN, task.horizon, len(rows))
    recent = np.hstack([signals[rows - lag, 1:] for lag in range(min(history, 2) + 1)])
    runs = []
    for start in range(0, len(rows), length):
        start = min(start, len(rows) - length)
        runs.append(np.arange(start, start + length))
    while len(runs) * length < SAMPLES:
        runs.append(spliced(recent, length, random))
    samples = [np.r_[rows[run[0]] + np.arange(-history, 0), rows[run]] for run in runs]
    starts = history + (history + length) * np.arange(len(runs))
    made = signals[np.concatenate(samples)]
    lengths = np.full(len(runs), length)
    return Batch(made, np.ones(len(made), dtype=bool), task.batch.limits, starts, lengths)


def spliced(recent: Array, length: int, random: np.random.Generator) -> Indices:
    """Row numbers in consecutive pieces, joined where the inputs' ``recent`` values are alike."""
    picked, start = list[int](), random.integers(len(recent))
    while len(picked) < length:
        picked += range(start, min(int(start + random.geometric(1 / PIECE)), len(recent)))
        tries = random.integers(len(recent) - 1, size=TRIES)
        start = 1 + tries[np.square(recent[tries] - recent[picked[-1]]).sum(axis=1).argmin()]
    return np.array(picked[:length])
