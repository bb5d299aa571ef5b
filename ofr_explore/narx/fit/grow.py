"""Adding Gaussians: first the axes that they see, then forward regression on the fit's own cost."""

from dataclasses import replace

import numpy as np

from ...auto import turned_axes, whitened_axes
from ...core.checks import Array
from ...core.scaling import spread
from .design import Design
from .network import AXES, Network
from .refine import Fit, refine, solve

# Random Gaussians in the pilot fit that finds the axes, and candidates for each forward selection.
PILOT_TERMS, CANDIDATES = 100, 60
# The sharpness of a candidate, in inverse standard deviations: from a gentle bend to a corner.
SHARPNESS = (0.7, 1.4, 3.0)


def with_axes(fit: Fit, design: Design, random: np.random.Generator) -> Fit:
    """A linear fit, with axes along the directions in which its errors bend most.

    A ridge regression on many random Gaussians gives a rough surface. The axes are turned to its
    gradients, and the next rough surface is made narrower along the leading ones.
    """
    Z, coordinates = fit.visited, fit.network.coordinates
    structure = coordinates.structure
    if structure.curved != "all":  # fixed axes instead: the regressors that they may see
        own = structure.matrices()[0][:, structure.seen]
        axes: Array = np.linalg.lstsq(coordinates.basis, own)[0].astype(float)
        # The output's lags are nearly equal, so whitened they are its level and its slope.
        V = Z @ axes
        axes = (
            axes @ whitened_axes(V, floor=1e-2)
            if structure.curved == "output"
            else axes / spread(V)
        )
        spreads = np.where(np.arange(len(fit.spreads)) == AXES, 1e-9, fit.spreads)
        return replace(fit, network=fit.network.with_axes(axes), spreads=spreads)
    axes, sizes = np.eye(Z.shape[1]), np.ones(Z.shape[1])
    for _ in range(design.turns):
        unit = sizes / np.sqrt(sizes**2 @ (Z @ axes).var(axis=0) + 1e-12)
        sharpness = unit[:, None] * random.choice(SHARPNESS[:2], PILOT_TERMS)
        centres = random.choice(Z, PILOT_TERMS) @ axes
        pilot = fit.network.with_axes(axes).with_terms(sharpness, sharpness * centres.T)
        gram, pull = _normal_equations(fit, pilot)
        change = np.pad(solve(gram, 0.0, pull), (0, len(pilot.theta) - len(pull)))
        pilot = replace(pilot, theta=pilot.theta + change)
        gradients = pilot.gradients(Z, pilot.gaussians(Z)) @ axes.T
        axes, variances = turned_axes(Z, gradients, np.eye(len(axes)))
        # Less than the square root, so that an axis which the rough surface missed can recover.
        sizes = (variances / (variances[0] + 1e-300) + 1e-6) ** 0.35
    axes = axes * np.sqrt(sizes) / np.maximum((Z @ axes).std(axis=0), 0.2)
    axes = axes if len(axes) <= design.all_axes else axes[:, : design.axes]
    return replace(fit, network=fit.network.with_axes(axes))


def grown(fit: Fit, n: int, design: Design, random: np.random.Generator) -> Fit:
    """The fit with ``n`` Gaussians, the new ones chosen by orthogonal forward regression."""
    if not fit.network.r:
        fit = with_axes(fit, design, random)
    network, r = fit.network, fit.network.r
    centres = random.choice(fit.visited, CANDIDATES) @ network.parts(network.theta)[AXES]
    # A candidate bends along one axis, most often a leading one, and none, half or all of the rest.
    used = random.random((r, CANDIDATES)) < random.choice([0, 0.5, 1], CANDIDATES)
    used[np.minimum(random.geometric(0.5, CANDIDATES), r) - 1, np.arange(CANDIDATES)] = True
    sharpness = used / np.sqrt(used.sum(axis=0)) * random.choice(SHARPNESS, CANDIDATES)
    offsets = sharpness * centres.T
    gram, pull = _normal_equations(fit, network.with_terms(sharpness, offsets))

    old, chosen = len(pull) - CANDIDATES, list[int]()
    overlap = solve(gram[:old, :old], 0.0, gram[:old, old:])
    gram, pull = gram[old:, old:] - gram[old:, :old] @ overlap, pull[old:] - pull[:old] @ overlap
    for _ in range(n - network.n):
        gains = np.nan_to_num(pull**2 / gram.diagonal())
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        share = gram[best] / gram[best, best]
        gram, pull = gram - np.outer(share, gram[best]), pull - share * pull[best]
    fit = replace(fit, network=network.with_terms(sharpness[:, chosen], offsets[:, chosen]))
    # The weights come first: while one is zero, only the prior acts on the rest of its Gaussian.
    return refine(refine(fit, 1, linear=True), design.iterations, damping=10.0)


def _normal_equations(fit: Fit, trial: Network) -> tuple[Array, Array]:
    """For the constant, slopes and weights of ``trial``: the fit with Gaussians of no weight."""
    J = fit.whitened(fit.cost.sensitivities(trial, fit.errors, linear=True))
    J = J if np.abs(J).max() < 1e50 else np.zeros_like(J)  # a diverged run says nothing
    return J.T @ J + np.diag(fit.ridge(trial)[: J.shape[1]]), fit.residuals @ J
