"""Successive halving among structures and costs.

Every candidate starts as a linear model and gets a few Gaussians. The better ones get more.
"""

import numpy as np

from ...core.progress import Report, portion
from .candidate import PRICE, Candidate, leader, price
from .ensemble import Found, finished, middle, voters
from .linear import SAMPLE, Linear, descend, linear_fit, neighbours, slowest_rate
from .task import EXACT, Task

# With fewer rows than this, held-out blocks are too short to vouch for a Gaussian.
FEWEST_ROWS = 36
# Errors are white if their persistence is below this.
WHITE = 1.2
# A model that settles can mimic an integrator within the record, but not beyond its travel. So the
# integrator wins if the ratio of their errors, times the time constants that the record lasts, is
# below this. It was under 2.5 for the simulated integrators, and over 5 for the slow lags.
SETTLES = 4
# The first Gaussians must save this many prices, 1%, for more to be tried.
PROMISING = 5
# All Gaussians together must save twice the standard error of that saving, within these many
# prices: 5 to 12%, or in a disturbed loop a χ² of 5 to 12.
MARGINS = (25, 60)
# Or this many times as much, if polynomials find no bend. A drift then often passes for one.
UNCONFIRMED = 3

# The candidates of one structure and cost, from the linear one to the largest.
Path = list[Candidate]


def search(task: Task, max_terms: int | None, report: Report) -> tuple[Found, Found]:
    """The model of one output, and its linear reference."""
    random = np.random.default_rng(task.design.seed)
    report(0.0, "fitting linear models")
    linear, most = descend(task, False), len(task.rows) if max_terms is None else max_terms
    if len(task.rows) < FEWEST_ROWS or linear.score < 2 * EXACT:
        most = 0
    paths = openings(task, linear, most, random, portion(report, 0.1, 0.35))

    # Misfit moves a linear model's slowest pole, so the best curved one says how slow it is.
    closest = most_exact(paths)
    lasts = len(task.rows) * np.median([slowest_rate(fit) for fit in closest.fits])
    if lasts < 2 * SETTLES and task.design.integrators:
        others = openings(task, descend(task, True), most, random, portion(report, 0.35, 0.45))
        behind = most_exact(others).errors.mean() - closest.errors.mean()
        if lasts * np.exp(behind * PRICE / price(task)) < SETTLES:
            paths = others

    reference = leader([path[0] for path in paths])
    if most_exact(paths).errors.mean() < reference.errors.mean() - PROMISING * price(task):
        halve(paths, most, random, portion(report, 0.45, 0.8))

    report(0.8, "fitting the final model")
    plain = finished([reference], 0, random)
    leaders = voters([leader(path[1:]) for path in paths if path[1:]])
    if not leaders or not clearly_better(leaders, reference):
        return plain, plain
    return finished(leaders, most, random), plain


def clearly_better(leaders: list[Candidate], reference: Candidate) -> bool:
    """Whether the leaders together beat the linear model on the held-out blocks."""
    task, folds = reference.task, zip(*(each.misses for each in leaders), strict=True)
    gains = reference.errors - task.block_errors([middle(np.array(own)) for own in folds])
    doubt = 2 * gains.std() / np.sqrt(len(gains))
    margin = np.clip(doubt, *np.multiply(MARGINS, price(task)))
    return bool(gains.mean() > (margin if task.bends else UNCONFIRMED * margin))


def openings(
    task: Task, linear: Linear, most: int, random: np.random.Generator, report: Report
) -> list[Path]:
    """A path for each structure and rung: the linear model, and then the first few Gaussians.

    These are chosen on the lowest rung, where it is cheap, and carried up the ladder.
    """
    paths = list[Path]()
    structures = [linear.structure, *(neighbours(task, linear) if most else [])]
    for i, structure in enumerate(structures):
        report(i / len(structures), "trying lags and costs")
        start = Candidate(task, [linear_fit(task, structure)] * task.judging_folds, 0)
        own = [[start.moved(rung, SAMPLE)] for rung in range(len(task.ladder))]
        if most and structure.size:
            curved = own[0][0].grown(min(task.design.first_terms, most), SAMPLE, random)
            for rung, path in enumerate(own):
                path.append(curved := curved.moved(rung, SAMPLE) if rung else curved)
        paths += own
        if not i and most and looks_straight(linear, paths):
            most = 0
            if linear.fit.persistence < WHITE:  # no other lags could do better
                break
    return paths


def looks_straight(linear: Linear, paths: list[Path]) -> bool:
    """Whether a linear model explains most, and neither Gaussians nor polynomials add to it.

    Among many more candidates, one would then win by chance.
    """
    task, plain = paths[0][0].task, most_exact([path[:1] for path in paths])
    gain = plain.errors.mean() - most_exact(paths).errors.mean()
    return linear.fit.mse < 0.25 and gain < MARGINS[0] * price(task) and not task.bends


def most_exact(paths: list[Path]) -> Candidate:
    """The candidate with the least held-out error, whatever its size."""
    return min((each for path in paths for each in path), key=lambda each: each.errors.mean())


def halve(paths: list[Path], most: int, random: np.random.Generator, report: Report) -> None:
    """Extend the better paths by ever larger candidates.

    One that twice gains nothing ends, unless it has yet to see more of the record.
    """
    running, task, seen = [path for path in paths if path[1:]], paths[0][0].task, SAMPLE
    for i, (size, survivors, rows) in enumerate(rounds := task.design.rounds):
        running = sorted(running, key=lambda path: leader(path[1:]).score)[:survivors]
        n, more_rows, seen = min(size, most), seen < min(rows, len(task.rows)), rows
        for j, path in enumerate(running):
            report((i + j / len(running)) / len(rounds), f"trying up to {n} Gaussians")
            if n > path[-1].n and (more_rows or leader(path) in path[-2:]):
                path.append(path[-1].grown(n, rows, random))
