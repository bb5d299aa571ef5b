"""A race among lags and losses, judged by simulation error on held-out stretches.

On a short record, models that differ only slightly in their settings simulate very differently,
and the single best on held-out data is often just lucky. The median of the leaders' runs is steady.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ..checks import Array, Indices
from .growth import Growth, K
from .loss import Loss
from .progress import Report
from .recursion import Dynamics
from .signals import Lags, Records
from .stretches import FOLDS, WORST, Folds, Stretches

K.update(
    top=12,
    H=200,
    mixes=((0.0, 1.0), (1.0, 0.5), (1.0, 0.0)),
    race=((4, 15), (8, 8), (14, 4), (24, 1)),
)
PATIENCE = 5


@dataclass(frozen=True)
class Recipe:
    """Lags, and the weights of the free-run and of the one-step error in the cost."""

    lags: Lags
    free_run: float
    one_step: float

    def losses(self, records: Records, rows: Indices, horizon: int) -> list[Loss]:
        parts = (min(horizon, K["H"]), self.free_run), (1, self.one_step)
        return [Loss(records, self.lags, rows, h, weight) for h, weight in parts if weight]


@dataclass(frozen=True, eq=False)
class Entry:
    """A recipe at one size: each fold's model, with their held-out errors and score."""

    recipe: Recipe
    n_terms: int
    models: list[Dynamics]
    errors: Array
    score: float


@dataclass(eq=False)
class Runner:
    """A recipe, grown on every fold in step."""

    recipe: Recipe
    growths: list[Growth]
    entries: list[Entry] = field(default_factory=list)

    @property
    def best(self) -> Entry:
        return min(self.entries, key=lambda entry: entry.score)

    def advance(self, folds: Folds) -> None:
        """Enter the next size: first the linear part alone, then one more Gaussian."""
        for growth in self.growths:
            if self.entries:
                growth.add_term()
            growth.refine(K["its"])
        models = [growth.dynamics for growth in self.growths]
        errors = folds.errors(models)
        self.entries.append(
            Entry(self.recipe, len(self.entries), models, errors, folds.score(errors))
        )


@dataclass(frozen=True, eq=False)
class Committee:
    """The leading entries, best first, and the held-out score of their median."""

    entries: list[Entry]
    score: float

    def simulate(self, stretches: Stretches) -> Array:
        """The median of all members' free runs, shape (N, n_outputs)."""
        runs = [stretches.simulate(model) for entry in self.entries for model in entry.models]
        median: Array = np.median(np.nan_to_num(runs, nan=WORST).clip(-WORST, WORST), axis=0)
        return median


def race(folds: Folds, menu: Sequence[Lags], max_terms: int, report: Report) -> Committee:
    """Grow every recipe a little, and the better ones further."""
    field_ = []
    for i, (lags, weights) in enumerate(product(menu, K["mixes"])):
        recipe = Recipe(lags, *weights)
        losses = [recipe.losses(folds.records, rows, folds.horizon) for rows in folds.training]
        field_.append(
            Runner(
                recipe,
                [Growth(own, FOLDS * i + f + K.get("seed", 0)) for f, own in enumerate(losses)],
            )
        )
        field_[-1].advance(folds)
    running = field_
    for lap, (size, places) in enumerate(K["race"]):
        running = sorted(running, key=lambda runner: runner.best.score)[:places]
        for i, runner in enumerate(running):
            report(
                (lap + i / len(running)) / len(K["race"]),
                f"trying lags, with up to {size} Gaussians",
            )
            while len(runner.entries) <= min(size, max_terms) and (
                len(runner.entries) <= max(8, runner.best.n_terms + PATIENCE)
            ):
                runner.advance(folds)
    entries = sorted((e for runner in field_ for e in runner.entries), key=lambda e: e.score)
    leaders = [e for e in entries[: K["top"]] if e.score <= K.get("within", 1.5) * entries[0].score]
    return Committee(leaders, folds.score(np.median([e.errors for e in leaders], axis=0)))
