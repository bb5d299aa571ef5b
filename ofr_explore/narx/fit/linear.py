"""The best linear model: its orders, its time scale, and the structures around it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .network import AXES, WEIGHT, Coordinates, Network
from .refine import LEAST_NOISE, Fit, refine
from .structure import Orders, Structure
from .task import EXACT, Task

# The numbers of windows, and their widths, that the search moves among.
COUNTS, STEPS = (0, 1, 2, 3, 4, 6, 10, 15, 24), (1, 2, 4, 8, 16, 32, 64)
# Where it starts, as (count, step): from a simple plant to a complex one, and to a slow one.
STARTS = ((1, 1), (2, 1), (4, 1), (10, 1), (2, 4), (2, 16))
# The rows that it uses.
SAMPLE = 3600


@dataclass(frozen=True, eq=False)
class Linear:
    """A linear fit, and its RMSE with a price on each parameter."""

    orders: Orders
    fit: Fit
    score: float

    @property
    def structure(self) -> Structure:
        return self.fit.network.coordinates.structure


def linear_fit(task: Task, structure: Structure) -> Fit:
    """The linear model of one structure: by least squares, and from there on long runs."""
    design, batch = task.design, task.batch.sample(SAMPLE)
    coordinates = Coordinates.of(
        structure, batch, max(design.floor * structure.size / len(task.rows), 0.01)
    )
    turn = design.turn / np.sqrt(max(structure.size, 1))
    spreads = np.array([10, design.slope, 1, design.sharpness, design.offset, turn])
    fit = refine(Fit.start(Network.linear(coordinates), spreads, batch, free=False), 2, damping=0.0)
    spreads[WEIGHT] = design.weight * np.sqrt(fit.mse)
    # A plant that only its controller holds cannot run free.
    rung = -1 if task.quiet or not unstable(fit) else 0
    fit = refine(task.on_rung(replace(fit, spreads=spreads), rung, SAMPLE), 12)
    # A slow plant multiplies a Gaussian by one over its leak. The one-step errors are then mostly
    # noise, and the free run's say better how large a weight can be.
    misfit = np.sqrt(np.mean(batch.run_errors(fit.dynamics)[batch.scored] ** 2) + LEAST_NOISE)
    leak = max(abs(1 - fit.network.model.slopes[: len(structure.lags[0])].sum()), 0.02)
    spreads[WEIGHT] = min(spreads[WEIGHT], 2 * design.weight * misfit * leak)
    return replace(fit, spreads=spreads)


def poles(fit: Fit) -> NDArray[np.complex128]:
    """The poles of a fit, with its Gaussians replaced by their mean slope along the record."""
    network, Z, lags = fit.network, fit.visited, np.array(fit.cost.lags[0], dtype=int)
    bend = network.parts(network.theta)[AXES] @ network.gradients(Z, network.gaussians(Z)).mean(0)
    polynomial = np.r_[1.0, np.zeros(lags.max(initial=0))]
    polynomial[lags] = -(network.model.slopes + network.coordinates.basis @ bend)[: len(lags)]
    return np.roots(polynomial).astype(complex)


def slowest_rate(fit: Fit) -> float:
    """One over the longest time constant, in samples: 0 for an integrator."""
    return float(np.abs(1 - poles(fit)).min(initial=1.0))


def unstable(fit: Fit) -> bool:
    """Whether a linear fit grows by over a factor e in as many samples as it was fitted to."""
    return bool(np.abs(poles(fit)).max(initial=0) > 1 + 1 / fit.errors.size)


def scored(task: Task, orders: Orders) -> Linear:
    """The linear model with these orders, on the cost that is consistent for this record."""
    structure = orders.structure(task.given)
    fit = linear_fit(task, structure)
    # Akaike's criterion charges 2 for a parameter, in independent residuals; 3 allows for the
    # search. The constant stops a long record from buying parameters for a negligible gain.
    price = 3 * min(fit.persistence, 20) / max(fit.counted.sum(), 1) + 0.004
    score = np.sqrt((fit.mse + EXACT**2) * np.exp(price * (structure.size + orders.integrating)))
    # Short runs can hide a slow instability, so an unstable model has to be far better.
    return Linear(orders, fit, score * (3 if unstable(fit) and task.quiet else 1))


def descend(task: Task, integrating: bool) -> Linear:
    """The best linear model that changing one order at a time can reach."""
    seen = dict[Structure, Linear]()

    def best(options: list[Orders]) -> Orders:
        for orders in options:
            structure = orders.structure(task.given)
            allowed = max(orders.na, orders.nb) * orders.step <= task.span and any(structure.lags)
            allowed &= orders.na >= integrating and (orders.step == 1 or task.design.wide_windows)
            if allowed and structure not in seen:
                seen[structure] = scored(task, orders)
        return min(seen.values(), key=lambda linear: linear.score).orders

    def beside(value: int, menu: tuple[int, ...]) -> tuple[int, ...]:
        return menu[max(menu.index(value) - 1, 0) : menu.index(value) + 2]

    now, before = best([Orders(n, n, step, task.delays, integrating) for n, step in STARTS]), None
    while now != before:
        before = now
        now = best([replace(now, step=step) for step in beside(now.step, STEPS)])
        now = best([replace(now, na=na) for na in beside(now.na, COUNTS)])
        now = best([replace(now, nb=nb) for nb in beside(now.nb, COUNTS[1:])])
        for i, found in enumerate(task.delays):
            # A response that starts slowly is noticed late, so only shorter delays are tried.
            delays = {1, now.delays[i] - 1, now.delays[i] - now.step, now.delays[i] + 1}
            each = [
                (*now.delays[:i], d, *now.delays[i + 1 :])
                for d in delays
                if 1 <= d <= max(found, 1)
            ]
            now = best([replace(now, delays=own) for own in each])
    return seen[now.structure(task.given)]


def neighbours(task: Task, linear: Linear) -> list[Structure]:
    """Other structures to try, since a linear model misjudges the orders of a curved plant."""
    # The longer ones start early, since a response that starts slowly is noticed late.
    orders, early, earlier = (
        replace(linear.orders, delays=tuple(max(min(d, 1), d - lead) for d in task.delays))
        for lead in (0, 1, 3)
    )
    most, middle = min(10, task.span), 1 if orders.step == 1 else max(4, orders.step // 2)
    options = [
        replace(orders, na=2, nb=2, step=1),
        replace(early, na=4, nb=4, step=max(1, min(middle, task.span // 4))),
        replace(earlier, na=most, nb=most, step=max(1, orders.step // 8)),
    ]
    # Behind a curved sensor the output hides the plant's state, which the input's past still has.
    if len(task.delays) == 1 and task.span > most and task.design.long_inputs:
        options.append(replace(earlier, na=6, nb=min(20, task.span), step=1))
    # A slow plant, or one whose inputs act at different speeds, needs that past from further back.
    if task.delays and not orders.integrating and task.design.widening:
        options.append(replace(early, na=5, nb=7, step=1, reach=(min(16, task.span), task.span)))
    structures = [own.structure(task.given) for own in options if own.na * own.step <= task.span]
    # Gaussians that see few regressors need few rows, and hold further from them.
    if task.delays and task.span > 1 and task.design.few_seen:
        simplest = replace(orders, na=2, nb=1, step=1).structure(task.given)
        few = replace(orders, nb=min(orders.nb, 4)).structure(task.given)
        partial = replace(simplest, curved="output"), replace(few, curved="inputs")
        structures += [own for own in partial if 0 < len(own.seen) < own.size]
    return [own for own in dict.fromkeys(structures) if own != linear.structure]
