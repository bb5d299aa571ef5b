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

    def cost(logs: Array) -> tuple[float, Array]:
        Z, noise = X * np.exp(-logs[:d]), np.exp(logs[-1])
        half = np.vecdot(Z, Z) / 2
        K = np.exp(np.maximum(Z @ Z.T - half - half[:, None], -40) + logs[d])
        L = lapack.dpotrf(K + noise * np.eye(N), lower=True)[0]
        a = lapack.dpotrs(L, y, lower=True)[0]
        inverse = lapack.dpotri(L, lower=True)[0]
        slope = inverse + np.tril(inverse, -1).T - np.outer(a, a)  # twice ∂cost/∂K
        Q = slope * K
        by_width = Q.sum(axis=0) @ Z**2 - np.sum(Q @ Z * Z, axis=0)
        gradient = np.r_[by_width, Q.sum() / 2, noise * np.trace(slope) / 2]
        away = logs - start
        value = y @ a / 2 + np.log(L.diagonal()).sum() + prior @ away**2 / 2
        return value, gradient + prior * away

    bounds = [(-4, 7)] * d + [(-5, 7), (-11, 1)]
    options = {"maxiter": 25, "ftol": 1e-4}
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    widths: Array = np.exp(best.x[:d])
    return widths
