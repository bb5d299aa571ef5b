"""One of the papers' methods, fitted as published: to the one-step error, on single lags."""

from typing import Any

from ...core.dynamics import Dynamics
from ...core.lags import Lags
from ...core.progress import Report
from ...methods import fit_published
from .ensemble import Found
from .linear import descend, neighbours
from .task import FOLDS, Task


def published(task: Task, method: str, settings: dict[str, Any], report: Report) -> Found:
    """The method's model, on the lags with which it simulates the first fold best."""

    def fit(lags: Lags, fold: int | None = None) -> Dynamics:
        batch = task.batch.only(task.folds != fold)
        X, y = batch.lagged(lags)[batch.scored], batch.y[batch.scored]
        steps = fit_published(method, X, y, **settings)[1]
        return Dynamics([[step for step in steps if step.accepted][-1].model], lags)

    linear = descend(task, integrating=False)
    structures = [linear.structure, *neighbours(task, linear)]
    options = {tuple(tuple(lags[0] for lags in own) for own in s.windows): None for s in structures}
    tried = []
    for i, lags in enumerate(options):
        report(0.5 * i / len(options), "trying lags")
        tried.append(fit(lags, 0))
    best = min(tried, key=lambda own: task.block_errors(task.run_errors([own])).mean())
    report(0.5, "fitting the final model")
    return Found(task, fit(best.lags), [best, *(fit(best.lags, k) for k in range(1, FOLDS))])
