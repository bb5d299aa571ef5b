"""Bands around a prediction or a simulation, from the errors made on held-out data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ..core.checks import Array, check_positive

# The levels at which errors are tabulated. Beyond them, the shape is taken to be normal.
LEVELS = (0.5, 0.68, 0.8, 0.9, 0.95, 0.99)


def normal_multiple(level: float) -> float:
    """How many standard deviations either side of the mean hold this share of normal errors."""
    return NormalDist().inv_cdf((1 + level) / 2)


@dataclass(frozen=True, eq=False)
class ErrorTable:
    """The size of one output's errors, by how many samples ago the last measurement was.

    Attributes
    ----------
    horizons : array of shape (K,)
    spreads : array of shape (K, len(LEVELS))
        Each quantile of the absolute errors, divided by `normal_multiple` of its level.
    growth : float
        Beyond the last horizon, errors grow as this power of it: 0, unless the output integrates.
    """

    horizons: Array
    spreads: Array
    growth: float

    @classmethod
    def of(cls, errors: Sequence[Array], drifts: bool) -> "ErrorTable":
        """Tabulate the errors of free runs.

        Parameters
        ----------
        errors : sequence of arrays of shape (n_runs, length)
            NaN where there was no measurement.
        drifts : bool
            Whether the errors go on growing.

        Returns
        -------
        ErrorTable
        """
        known = [~np.isnan(each) for each in errors]
        ages = np.concatenate([1 + np.nonzero(each)[1] for each in known])
        sizes = np.concatenate([np.abs(e[own]) for e, own in zip(errors, known, strict=True)])
        # Horizons share a row with their neighbours: 1, 2, 3 to 4, 5 to 8, and so on. Few runs
        # are long, so the last row takes at least the upper half of the horizons.
        bins = np.ceil(np.log2(np.minimum(ages, ages.max() // 4 + 1)))
        groups = [bins == each for each in np.unique(bins)]
        horizons = np.array([ages[group].mean() for group in groups])
        spreads = np.array([np.quantile(sizes[group], LEVELS) for group in groups])
        spreads /= [normal_multiple(level) for level in LEVELS]
        # A small dip is chance, and is filled. A large one is real: sensor noise in the starting
        # samples can make a short prediction worse than a long one.
        spreads = np.minimum(np.maximum.accumulate(spreads), 1.1 * spreads)
        growth = 0.0
        if drifts:  # an integrated noise grows as the square root of time, and a bias as time does
            rise = np.ptp(np.log(spreads[-2:].mean(axis=1) + 1e-300))
            growth = float(np.clip(rise / (np.ptp(np.log(horizons[-2:])) or 1.0), 0.5, 1))
        return cls(horizons, spreads, growth)

    def estimated_from(self, counts: Array) -> "ErrorTable":
        """The table widened, by Student's t, for the doubt that few errors leave about their size.

        Parameters
        ----------
        counts : array of shape (K,)
            How many independent errors stand behind each horizon.

        Returns
        -------
        ErrorTable
        """
        from scipy.special import stdtrit  # slow to load, and a saved model does not need it

        multiples = stdtrit(1 + counts[:, None], (1 + np.array(LEVELS)) / 2)
        wider = multiples / [normal_multiple(level) for level in LEVELS]
        return replace(self, spreads=self.spreads * wider)

    def scaled(self, factor: float) -> "ErrorTable":
        """The table of an output that is ``factor`` times as large.

        Parameters
        ----------
        factor : float

        Returns
        -------
        ErrorTable
        """
        return replace(self, spreads=factor * self.spreads)

    def half_widths(self, horizons: Array, level: float) -> Array:
        """How far the band reaches either side.

        Parameters
        ----------
        horizons : array of shape (N,)
        level : float

        Returns
        -------
        array of shape (N,)
        """
        check_positive(level, "level", below=1)
        at_levels = self.spreads * [normal_multiple(each) for each in LEVELS]
        inside = min(max(level, LEVELS[0]), LEVELS[-1])
        widths = np.array([np.interp(inside, LEVELS, row) for row in at_levels])
        widths *= normal_multiple(level) / normal_multiple(inside)
        beyond = np.maximum(horizons / self.horizons[-1], 1) ** self.growth
        return np.interp(horizons, self.horizons, widths) * beyond
