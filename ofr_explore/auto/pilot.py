"""A starting width for each input, from a Gaussian process on a few hundred rows.

Terms added one at a time cannot tell which inputs matter until they have nearly fitted the data,
and by then the early ones have settled on the wrong inputs. A small dense model can.
"""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from ..checks import Array


def even_widths(d: int) -> Array:
    """The widths to assume of d standardised inputs before looking at the target."""
    return np.full(d, 0.75 * np.sqrt(d))


def pilot_widths(X: Array, y: Array) -> Array:
    """The most probable length scales, shape (d,), for standardised X and y."""
    N, d = X.shape
    # The logs of the widths, of the signal variance and of the noise variance.
    start = np.r_[np.log(even_widths(d)), 0.0, -2.0]
    prior = np.r_[np.full(d, 1.5**-2), 2.0**-2, 0.0]

    def solve(logs: Array) -> tuple[float, Array, Array, Array, Array]:
        """Minus the log posterior, and the parts of it that the gradient needs."""
        Z, noise = X * np.exp(-logs[:d]), np.exp(logs[-1])
        half = np.vecdot(Z, Z) / 2
        K = np.exp(np.maximum(Z @ Z.T - half - half[:, None], -40) + logs[d])
        L = lapack.dpotrf(K + noise * np.eye(N), lower=True)[0]
        a = lapack.dpotrs(L, y, lower=True)[0]
        value = y @ a / 2 + np.log(L.diagonal()).sum() + prior @ (logs - start) ** 2 / 2
        return value, Z, K, L, a

    def cost(logs: Array) -> tuple[float, Array]:
        value, Z, K, L, a = solve(logs)
        inverse = lapack.dpotri(L, lower=True)[0]
        slope = inverse + np.tril(inverse, -1).T - np.outer(a, a)  # twice ∂cost/∂K
        Q = slope * K
        by_width = Q.sum(axis=0) @ Z**2 - np.sum(Q @ Z * Z, axis=0)
        gradient = np.r_[by_width, Q.sum() / 2, np.exp(logs[-1]) * np.trace(slope) / 2]
        # Per row, or the first step, as long as the gradient, lands on a bound and stays there.
        return value / N, (gradient + prior * (logs - start)) / N

    # Seen through too wide a kernel, a fast wave is noise, and no gradient leads to it.
    narrower = [start - np.r_[np.full(d, k), 0, 0] for k in range(5)]
    first = min(narrower, key=lambda logs: solve(logs)[0])
    bounds = [(-6, 7)] * d + [(-5, 7), (-11, 1)]
    options = {"maxiter": 25, "ftol": 2e-5}
    best = minimize(cost, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    widths: Array = np.exp(best.x[:d])
    return widths
