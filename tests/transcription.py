"""Section IV of Hong et al. (2015), transcribed plainly. It shares no code with the package.

Squared distances are computed once, all candidates are scored with whole-matrix expressions and
updated by (34), and widths and regularizers are tried one at a time.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist


class Term(NamedTuple):
    index: int
    tau: float
    lam: float
    loomse: float
    scores: np.ndarray


def transcription(
    X, y, tau0, lambda0=1e-8, varsigma=0.95, eta=0.02, it1=10, it2=30, max_terms=None
):
    X = np.reshape(X, (len(y), -1))
    N = len(y)
    D = cdist(X, X, "sqeuclidean")
    Phi = np.exp(-D / (2 * tau0**2))
    e, beta, W, terms = np.array(y, float), np.ones(N), np.empty((N, 0)), []

    def orthogonal(j, tau):
        phi = np.exp(-D[j] / (2 * tau**2))
        return phi - W @ (W.T @ phi / norms)  # (19)

    def fit(w, lam):
        alpha = w @ w + lam  # (35)
        g = w @ e / alpha  # (38)
        return alpha, g, e - g * w, beta - w**2 / alpha  # (39), (36)

    def J(j, tau):
        _, _, e_n, beta_n = fit(orthogonal(j, tau), lambda0)
        return np.mean((e_n / beta_n) ** 2)

    while len(terms) < min(N, max_terms or N):
        norms = (W**2).sum(axis=0)
        squares = Phi**2
        alphas = squares.sum(axis=0) + lambda0  # (27)
        betas = beta[:, None] - squares / alphas  # (28)
        errors = e[:, None] - (e @ Phi / alphas) * Phi  # (29), (30)
        scores = np.mean((errors / betas) ** 2, axis=0)  # (31)
        scores[[term.index for term in terms]] = np.inf
        j = int(np.nanargmin(scores))  # (32)

        tau = tau0
        if it1:  # Table I
            three = [J(j, tau0), J(j, tau0 / varsigma), J(j, tau0 * varsigma)]
            best = int(np.argmin(three))
            if best:
                factor = 1 / varsigma if best == 1 else varsigma
                tau, old = tau0 * factor, three[best]
                for _ in range(1, it1):
                    new = J(j, tau * factor)
                    if not new < old:
                        break
                    tau, old = tau * factor, new

        w = orthogonal(j, tau)
        w -= W @ (W.T @ w / norms)
        lam = lambda0
        for _ in range(it2):
            alpha, g, e_n, beta_n = fit(w, lam)
            gamma = w / (alpha * beta_n)  # (37)
            gradient = 2 * np.mean(e_n / beta_n * (g * gamma - e_n * gamma**2))  # (22), (23)
            lam = max(lambda0, lam - eta * np.sign(gradient))  # (40)

        _, _, e_n, beta_n = fit(w, lam)
        loomse = np.mean((e_n / beta_n) ** 2)  # (42)
        if terms and not loomse < terms[-1].loomse:
            break
        terms.append(Term(j, tau, lam, loomse, scores))
        e, beta, W = e_n, beta_n, np.column_stack([W, w])
        Phi -= np.outer(w, w @ Phi / (w @ w))  # (34)
    return terms
