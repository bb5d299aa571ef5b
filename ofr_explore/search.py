"""Find the candidate with the lowest score (32) without scoring them all.

With e and β from the stage before, a candidate with new part w and weight g has

    N·J = Σ (e − g·w)² / (β − w²/α)²
        ≥ Σ (e − g·w)²/β² + (2/α)·Σ (e − g·w)²·w²/β³            the tangent of 1/x² at β
        ≥ Σ e²/β² − 2g·Σ e·w/β² + g²·wᵀw + (2/α)·Σₛ …            since β ≤ 1

The first three sums cost two matrix-vector products a stage, with a matrix that never changes.
The last is the price of leverage. Most of it falls on the rows with the largest errors, so it is
summed over those alone. Candidates are then scored in full, in the order of this bound, until the
bound passes the best score.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .batching import BATCH
from .checks import Array
from .pool import Pool
from .stage import Stage, grown

# A downdated wᵀw is off by at most this share of φᵀφ: about a hundred roundings.
ROUNDING = 2e-14
# Scores this close are a tie, as those of repeated rows are.
TIE = 1e-13
WORST_ROWS = 16
FIRST_BATCH = 6
# Entries of a matrix that no longer stays in cache.
LARGE = 450_000


class Search:
    """The selection stage of one run. It owns the run's only N×M matrix.

    ``lam`` is λ₀, or one λ for each candidate. With ``loo`` false the score is the training
    error, which the first three sums give exactly.
    """

    def __init__(self, pool: Pool, y: Array, lam: Array | float, loo: bool = True) -> None:
        self.indices, self.y, self.loo, self.symmetric = pool.indices, y, loo, pool.symmetric
        self.Phi = pool.matrix(pool.indices)
        self.times = product(self.Phi, pool.symmetric)
        self.lam = np.full(len(self.Phi), lam)
        self.ww = np.vecdot(self.Phi, self.Phi)  # wᵀw of each candidate
        self.we = self.times(y)  # wᵀe
        doubt = ROUNDING * (self.ww + self.lam)
        self.safe_lam = self.lam + doubt  # keeps α positive, and g from being overstated
        self.slack = 8 * np.sqrt(y @ y) * doubt
        self.used = np.zeros(len(self.Phi), dtype=bool)
        self.a = np.zeros((16, len(self.Phi)))  # the a of (34), a row for each term
        self.n = 0

    def reserve(self, indices: Sequence[int | None]) -> None:
        """Keep out of the competition the candidates that the caller will force."""
        for index in indices:
            if index is not None:
                self.take(index)

    def take(self, index: int) -> float:
        """Take a candidate out of the pool, and return its λ₀."""
        position = self.indices.searchsorted(index)
        self.used[position] = True
        return float(self.lam[position])

    def best(self, stage: Stage) -> int | None:
        """The unused candidate with the lowest score; on a tie, the one in the lowest row."""
        bound = self.bound(stage)
        score = stage.loomse if self.loo else stage.mse
        scores = np.full(len(bound), np.inf)
        order = bound.argsort()
        bound = bound[order]
        done, end, size = 0, bound.searchsorted(np.inf), FIRST_BATCH
        lowest = np.inf
        while done < end:
            batch = order[done : min(end, done + size)]
            w = self.Phi.take(batch, axis=0)
            w -= self.a[: self.n].take(batch, axis=1).T.dot(stage.W)
            scores[batch] = score(w, self.lam[batch])
            lowest = np.fmin.reduce(scores) * (1 + TIE)
            done += len(batch)
            end = min(end, bound.searchsorted(lowest, side="right"))
            size = max(FIRST_BATCH, BATCH // 2 // len(self.y))
        return int(self.indices[(scores <= lowest).argmax()]) if lowest < np.inf else None

    def bound(self, stage: Stage) -> Array:
        """A lower bound on each candidate's score, safe against rounding."""
        while self.n < stage.n:
            self._downdate(stage.W[self.n], stage.norms[self.n])
        u = stage.e / stage.beta**2 if self.loo else stage.e
        wu = self.times(stage.new_part(u))  # wᵀu = φᵀ(the new part of u)
        alpha = self.ww + self.safe_lam
        g = self.we / alpha
        price = self._leverage(stage, u, g) if self.loo else 0.0
        change = g * (g * self.ww - 2 * wu) + (price - u.dot(u) ** 0.5 * self.slack) / alpha
        bound: Array = np.fmax((stage.e.dot(u) + change) / len(u), 0)
        bound[self.used] = np.inf
        return bound

    def _leverage(self, stage: Stage, u: Array, g: Array) -> Array:
        """2·Σₛ (e − g·w)²·w²/β³ for each candidate."""
        rows = (-u * stage.e).argpartition(min(WORST_ROWS, len(u) - 1))[:WORST_ROWS]
        w = self.Phi.take(rows, axis=0) if self.symmetric else self.Phi.take(rows, axis=1).T
        w -= stage.W.take(rows, axis=1).T.dot(self.a[: self.n])
        w *= stage.e[rows, None] - g * w
        price: Array = (2 / stage.beta[rows] ** 3).dot(np.square(w, out=w))
        return price

    def _downdate(self, w: Array, norm: float) -> None:
        """What (34) would do to every candidate's wᵀw and wᵀe."""
        if self.n == len(self.a):
            self.a = grown(self.a, 2 * self.n, len(self.Phi))
        overlap = self.times(w)
        a = self.a[self.n] = overlap / norm
        self.ww -= a * overlap
        self.we -= a * w.dot(self.y)
        self.n += 1


def product(Phi: Array, symmetric: bool) -> Callable[[Array], Array]:
    """v ↦ Φ·v. A large Φ costs what it takes to read, and half of a symmetric one will do.

    For a small one, SciPy's routine would lose more than it gains, by waking its own threads.
    """
    if not symmetric or Phi.size < LARGE:
        return Phi.dot
    from scipy.linalg.blas import dsymv

    return partial(dsymv, 1.0, Phi.T)
