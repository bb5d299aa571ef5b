"""What simple linear models say of a record, before the search: of its loop, and of its limits."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..delays import longest_dead_time
from .linear import descend, linear_fit, scored
from .structure import Orders
from .task import Task

# Feedback biases a free run by about the disturbance's share of the variance: 0.5% at this RMSE.
QUIET = 0.07
# The χ² by which a dead time within a loop must beat none.
CLEAR = 12
# A shorter one is within the reach of ordinary lags, and is often just a lag of higher order.
SHORTEST = 5


def with_loop_delays(task: Task) -> Task:
    """The task with the dead times that only a model of the plant finds within a loop.

    Only the set point's few changes show them, which is too little for the flexible regression.
    """
    if not task.feedback or not task.design.dead_times:
        return task
    for i, (delay, own) in enumerate(zip(task.delays, task.given[1:], strict=True)):
        if delay == 1 and own is None:
            task = task.delayed((*task.delays[:i], loop_delay(task, i), *task.delays[i + 1 :]))
    return task


def loop_delay(task: Task, i: int) -> int:
    """The dead time of input ``i`` at which a second-order lag predicts best."""
    if (longest := longest_dead_time(task.batch.signals)) < SHORTEST:
        return 1
    shared = task.delayed((longest,) * len(task.delays))

    @cache
    def misfit(delay: int) -> tuple[float, float]:
        orders = Orders(min(2, task.span), 1, 1, (*task.delays[:i], delay, *task.delays[i + 1 :]))
        fit = linear_fit(shared, orders.structure(task.given))
        return np.log(fit.mse), fit.counted.sum() / fit.persistence

    best = min(np.geomspace(1, longest, 14).round().astype(int).tolist(), key=misfit)
    step = best // 2 + 1
    while step := step // 2:
        best = min(max(best - step, 1), best, min(best + step, longest), key=misfit)
    evidence = (misfit(1)[0] - misfit(best)[0]) * misfit(best)[1]
    return best if best >= SHORTEST and evidence > CLEAR else 1


def with_loop_judged(task: Task) -> Task:
    """The task marked as quiet, if a simple model's free run shows hardly any disturbance."""
    if not task.feedback:
        return task
    opened, count = replace(task, quiet=True), min(2, task.span)
    fit = scored(opened, Orders(count, count, 1, task.delays)).fit
    return opened if fit.mse < QUIET**2 else task


def with_saturation(task: Task) -> Task:
    """The task with limits on its output, if that sits at exactly its extreme again and again.

    So does a plant at rest. So the inputs must move meanwhile, by a tenth of their spread, or else
    the limits must lower a linear model's error by a tenth.
    """
    y = task.batch.signals[task.batch.measured, 0]
    values, counts = np.unique(y, return_counts=True)
    if len(values) < 30 or not task.design.saturation:  # so coarse that every value repeats
        return task
    for end, inner in ((0, counts[1:4]), (-1, counts[-4:-1])):
        if counts[end] >= max(len(y) / 100, 5 * inner.max()):
            known = task.batch.limits
            limits = np.array([[-np.inf, np.inf]]) if known is None else known.copy()
            limits[0, end] = values[end]
            limited = replace(task, batch=replace(task.batch, limits=limits))
            inputs = task.batch.signals[task.batch.signals[:, 0] == values[end], 1:]
            moving = inputs.size and np.nanstd(inputs, axis=0).min() > 0.1
            if moving or descend(limited, False).score < 0.9 * descend(task, False).score:
                task = limited
    return task
