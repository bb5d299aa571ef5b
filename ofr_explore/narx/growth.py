"""Forward regression on the simulation error: add the Gaussian that helps most, then move them all.

It starts from the linear ARX model. The cost is the sum of the losses, each in units of its own
noise, plus a Gaussian prior that holds the slopes near the linear model's and each term near its row.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from ..auto.network import Network
from ..auto.pilot import even_widths, pilot_widths
from ..auto.refine import cholesky
from ..checks import Array
from .loss import LEAST_NOISE, Loss
from .recursion import Dynamics
from .signals import longest

K = dict(
    sw=4,
    sc=0.6,
    st=0.7,
    ss=0.9,
    sh=0.0,
    sy=0.3,
    su=3,
    kappa=0.8,
    wid=2.0,
    its=4,
    pilot=0,
    cand=30,
    fade=0.1,
)
# A run this many standard deviations from the record has diverged, and has no useful derivative.
LOST = 1e3


class Growth:
    """One network an output, grown on standardised records. Its cost is set by ``losses``."""

    def __init__(self, losses: Sequence[Loss], seed: int) -> None:
        self.losses, self.random = losses, np.random.default_rng(seed)
        lags, X, Y = losses[0].lags, losses[0].X, losses[0].Y
        d, p = X.shape[1], Y.shape[1]
        signal = np.repeat(np.arange(len(lags)), [len(own) for own in lags])
        plane = np.vstack([np.ones(len(X)), X.T])
        gram, pulls = plane @ plane.T, plane @ Y
        solution = lapack.dpotrs(cholesky(gram, np.full(1 + d, 1e-6)), pulls, lower=True)[0]
        # What the linear model leaves over sets the size of all that is added to it.
        self.leftover = np.sqrt((Y - plane.T @ solution).var(axis=0) + LEAST_NOISE)
        self.networks, self.planes, self.slope_spreads = [], [], []
        for o, left in enumerate(self.leftover):
            spreads = np.r_[10, np.where(signal == o, K["sy"], min(1, K["su"] * left))]
            guess = np.zeros(1 + d)
            guess[1 + np.flatnonzero(signal == o)[:1]] = 1
            factor = cholesky(gram, (left / spreads) ** 2)
            guess += lapack.dpotrs(factor, pulls[:, o] - gram @ guess, lower=True)[0]
            widths = even_widths(d) * (
                1
                + K["fade"]
                * np.array([lag for own in lags for lag in own])
                / max(10, longest(lags))
            )
            if K["pilot"]:
                i = self.random.permutation(len(X))[:200]
                e = Y[i, o] - guess @ plane[:, i]
                widths = widths * (pilot_widths(X[i], e / left) / widths) ** K["pilot"]
            empty = Network.empty(widths)
            self.networks.append(replace(empty, theta=np.r_[guess, np.zeros(d)]))
            self.planes.append(guess)
            self.slope_spreads.append(spreads)
        self.errors = self._errors(self.networks)

    def resume(self, networks: list[Network], losses: Sequence[Loss]) -> None:
        """Go on from these networks, under these losses."""
        self.networks, self.losses = networks, losses
        self.errors = self._errors(networks)

    @property
    def dynamics(self) -> Dynamics:
        return Dynamics([network.model for network in self.networks], self.losses[0].lags)

    @property
    def n_terms(self) -> int:
        return max(network.n for network in self.networks)

    def _errors(self, networks: Sequence[Network]) -> list[Array]:
        with np.errstate(all="ignore"):
            return [loss.errors(networks) for loss in self.losses]

    def _usable(self) -> list[tuple[Loss, Array, Array]]:
        """Each loss whose runs are finite, with its errors and weights."""
        pairs = zip(self.losses, self.errors, strict=True)
        return [
            (loss, e, loss.weights(e) / K["kappa"] ** 0.5)
            for loss, e in pairs
            if np.abs(e).max() < LOST
        ]

    def _prior(self, o: int) -> tuple[Array, Array]:
        """The prior mean and standard deviation of each parameter of output o."""
        network, n = self.networks[o], len(self.planes[o])
        by_kind = [0, 0, K["sw"] * self.leftover[o], K["ss"], K["st"], K["sh"], K["sc"]]
        means, spreads = np.zeros(len(network.theta)), np.array(by_kind)[network.kinds]
        means[:n], spreads[:n] = self.planes[o], self.slope_spreads[o]
        return means, spreads

    def add_term(self) -> None:
        """Give each output the candidate that, orthogonal to its terms so far, lowers the cost most."""
        usable = self._usable()
        for o, network in enumerate(self.networks if usable else []):
            tangents = [loss.tangent(self.networks, e, weights) for loss, e, weights in usable]
            rows = np.vstack([tangent.X for tangent in tangents])
            rows = np.tile(rows[self.random.integers(len(rows), size=K["cand"])], (3, 1))
            shared = network.shared_widths
            multiples = (
                np.repeat([0.25, 0.5, 1.0], K["cand"]) * K["wid"] * np.linalg.norm(1 / shared)
            )
            effects = []
            for tangent in tangents:
                changes = [np.empty((0, len(tangent.X)))] * len(self.networks)
                Z, C = tangent.X / shared, rows / shared
                q = C @ Z.T - 0.5 * np.vecdot(Z, Z) - 0.5 * np.vecdot(C, C)[:, None]
                q /= multiples[:, None] ** 2
                changes[o] = np.vstack([tangent.columns[o], np.exp(np.maximum(q, -60))])
                effects.append(tangent.effect(changes))
            old, new = np.split(np.hstack(effects), [network.n_linear])
            if not np.abs(old).max() < 1e50:
                continue
            e = np.concatenate([(e * weights).ravel() for _, e, weights in usable])
            ridge = self._prior(o)[1][: len(old)] ** -2.0
            overlap = lapack.dpotrs(cholesky(old @ old.T, ridge), old @ new.T, lower=True)[0]
            new -= overlap.T @ old
            norms = np.vecdot(new, new) + ridge @ overlap**2 + (K["sw"] * self.leftover[o]) ** -2
            best = np.argmax((new @ e) ** 2 / norms)
            self.networks[o] = network.with_term(
                rows[best], multiples[best], *[False][: network.with_term.__code__.co_argcount - 3]
            )

    def refine(self, iterations: int) -> None:
        """Levenberg-Marquardt on all parameters, damped in the units of the prior."""
        means, spreads = map(
            np.concatenate, zip(*map(self._prior, range(len(self.networks))), strict=True)
        )
        free, damping = np.flatnonzero(spreads), 3.0
        cuts = np.cumsum([len(network.theta) for network in self.networks[:-1]], dtype=int)
        owns = np.split(spreads > 0, cuts)
        means, ridge = means[free], spreads[free] ** -2.0
        for _ in range(iterations):
            theta, usable = np.concatenate([n.theta for n in self.networks]), self._usable()
            away = theta[free] - means
            gram, downhill, cost = np.zeros((len(free),) * 2), -ridge * away, ridge @ away**2
            for loss, errors, weights in usable:
                tangent, e = (
                    loss.tangent(self.networks, errors, weights),
                    (errors * weights).ravel(),
                )
                parts = zip(self.networks, tangent.columns, owns, strict=True)
                J = tangent.effect(
                    [network.jacobian(columns)[own] for network, columns, own in parts]
                )
                with np.errstate(all="ignore"):
                    gram += J @ J.T
                    downhill += J @ e
                cost += e @ e
            if not usable or not np.abs(gram).max() < 1e100:
                return
            for attempt in range(8):
                moved = theta.copy()
                moved[free] += lapack.dpotrs(
                    cholesky(gram, ridge * (1 + damping)), downhill, lower=True
                )[0]
                networks = [
                    replace(n, theta=t)
                    for n, t in zip(self.networks, np.split(moved, cuts), strict=True)
                ]
                tried = self._errors(networks)
                with np.errstate(all="ignore"):
                    new = ridge @ (moved[free] - means) ** 2 + sum(
                        np.sum((tried[self.losses.index(loss)] * w) ** 2) for loss, _, w in usable
                    )
                if new < cost:
                    break
                damping = 6 * damping + 1
            else:
                return
            self.networks, self.errors, damping = networks, tried, damping / 4
            if cost - new < 1e-3 * cost and not attempt:
                return
