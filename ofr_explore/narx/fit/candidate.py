"""A candidate: one structure, cost and size, fitted on each fold and judged on what it held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.checks import Array
from .grow import grown
from .refine import Fit, refine
from .structure import Structure
from .task import FOLDS, Task

# The share of the held-out error that a Gaussian, or two regressors, must save. In a disturbed loop
# the errors are white, so a gain is judged by its significance: LOOP_PRICE over the judged rows.
PRICE, LOOP_PRICE = 0.002, 0.1
# In these prices: a rung of the ladder, since a model from a lower one predicts one step better;
RUNG = 5
# and each further regressor that the Gaussians see in a quiet loop. There the input all but
# follows from the output, so they could learn the controller, and no held-out block would show it.
# There are two signs of one: feedback, and an integrator, which is seldom logged without control.
# These are the prices with none, one and both.
SEEN = (0, 50, 250)


def price(task: Task) -> float:
    return PRICE if task.quiet else LOOP_PRICE * FOLDS / (task.judging_folds * len(task.rows))


@dataclass(frozen=True, eq=False)
class Candidate:
    """``fits`` has one for each of the first folds, all on one ``rung`` of the task's ladder."""

    task: Task
    fits: list[Fit]
    rung: int

    @property
    def n(self) -> int:
        return self.fits[0].network.n

    @property
    def structure(self) -> Structure:
        return self.fits[0].network.coordinates.structure

    @cached_property
    def misses(self) -> list[Array]:
        """Each fit's errors on the runs that test it."""
        return self.task.misses(self.fits)

    @cached_property
    def errors(self) -> Array:
        """The log of the RMSE in each held-out block."""
        return self.task.block_errors(self.misses)

    @cached_property
    def score(self) -> float:
        """The mean of the `errors`, with a price on the size."""
        task, structure = self.task, self.structure
        size = self.n + structure.size / 2 + RUNG * self.rung
        if self.n and task.quiet:
            size += SEEN[task.feedback + structure.integrating] * (len(structure.seen) - 1)
        return float(self.errors.mean() + price(task) * size)

    def moved(self, rung: int, size: int) -> "Candidate":
        """Refined on another rung, on up to ``size`` training rows of each fold."""
        fits = [self.task.on_rung(fit, rung, size, fold) for fold, fit in enumerate(self.fits)]
        return Candidate(
            self.task,
            [refine(fit, self.task.design.iterations, damping=10.0) for fit in fits],
            rung,
        )

    def grown(self, n: int, size: int, random: np.random.Generator) -> "Candidate":
        """With ``n`` Gaussians, fitted to up to ``size`` training rows of each fold."""
        task = self.task
        fits = [task.on_rung(fit, self.rung, size, fold) for fold, fit in enumerate(self.fits)]
        return Candidate(task, [grown(fit, n, task.design, random) for fit in fits], self.rung)


def leader(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.score)
