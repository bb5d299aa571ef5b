"""What is fixed before the search for one output's model: its rows, the costs and the folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.checks import Array, Indices
from ...core.dynamics import Dynamics
from ...core.lags import complete_rows, typical_stretch
from ..delays import dead_times
from ..regression import bends
from .batch import FEWEST_RUNS, Batch
from .design import Design
from .refine import Fit

# Cross-validation cuts the rows into BLOCKS in time, and each fold holds out every FOLDS-th.
BLOCKS, FOLDS = 12, 4
# Candidates are fitted on as many folds as it takes to hold out this many rows.
JUDGED_ROWS = 1000
# Chosen lags span at most a fortieth of the record beyond the dead time, within these bounds.
SPANS = (20, 128)
# A fitted run lasts four times the output's correlation time, within these bounds. A series
# without inputs soon forgets its start, so its runs are short.
HORIZONS, SERIES_HORIZON = (300, 1000), 10
# The order of the noise filter. Under feedback a filter that is too simple biases the plant.
NOISE_ORDER, LOOP_NOISE_ORDER = 4, 8
# About how many samples of each fold's runs are simulated to judge a model.
TEST_ROWS = 16_000
# Added to each block's mean square, as a share of their mean, so that an idle block cannot decide.
IDLE = 0.03
# An error below this, in standard deviations, is rounding.
EXACT = 1e-7


class Rung(NamedTuple):
    """A cost: on these runs, ``free`` or one step ahead, through a noise filter of this order."""

    batch: Batch
    free: bool
    noise_order: int


@dataclass(frozen=True, eq=False)
class Task:
    """One output to model.

    Attributes
    ----------
    batch : Batch
        Runs over all ``rows``: the samples that have the history for any structure to be tried.
    given : for each signal, the user's lags or None
    delays : the dead time of each signal after the output
    span, horizon : int
        How far chosen lags may reach beyond the dead time, and the longest run to fit.
    feedback : bool
        Whether an input follows an output.
    quiet : bool
        Whether a free run can fit and judge a model: the loop is open, or hardly disturbed.
    """

    batch: Batch
    rows: Indices
    given: Sequence[Sequence[int] | None]
    delays: tuple[int, ...]
    span: int
    horizon: int
    feedback: bool
    quiet: bool
    design: Design

    @classmethod
    def of(
        cls,
        signals: Array,
        y: Array,
        given: Sequence[Sequence[int] | None],
        shortest: Sequence[int],
        feedback: bool,
        series: bool,
        design: Design,
    ) -> "Task":
        """From bridged ``signals``, and the output y with its blanks. See also `dead_times`."""
        whole, delays = complete_rows(signals, 0), (1,) * len(shortest)
        if design.dead_times and None in given[1:]:
            found = zip(dead_times(signals, shortest, feedback), given[1:], strict=True)
            delays = tuple(delay if own is None else 1 for delay, own in found)
        # A short record keeps most of its rows, and has at least four for each lag.
        span = min(int(np.clip(len(whole) // 40, *SPANS)), max(10, len(whole) // 15))
        span = max(1, min(span, typical_stretch(whole) // 4, len(whole) // (4 * len(given))))
        horizon = SERIES_HORIZON if series else int(np.clip(4 * correlation_time(y), *HORIZONS))
        batch = Batch(signals, np.isfinite(y), None, whole, whole)
        task = cls(batch, whole, given, delays, span, horizon, feedback, not feedback, design)
        return task.delayed(delays)

    def delayed(self, delays: tuple[int, ...]) -> "Task":
        """The task with these dead times, on the rows that have the history for them."""
        fixed = [lag for own in self.given for lag in own or ()]
        open_lags = sum(own is None for own in self.given)
        history = max([*fixed, (max([1, *delays]) - 1 + self.span) * bool(open_lags)])
        rows, d = complete_rows(self.batch.signals, history), len(fixed) + open_lags
        if not d:
            raise ValueError("the model has no lags at all: give y_lags or u_lags at least one")
        if (count := self.batch.measured[rows].sum()) < max(FOLDS, d + 2):
            raise ValueError(
                f"too few samples: {count} have the {history} sample(s) of unbroken history "
                f"that the lags need, and {d} regressor(s) need {max(FOLDS, d + 2)}"
            )
        # With only a few starts, a model can tune a slow mode to their noise.
        batch = self.batch.over(rows, min(self.horizon, -(-len(rows) // FEWEST_RUNS)))
        return replace(self, batch=batch, rows=rows, delays=delays)

    @cached_property
    def ladder(self) -> list[Rung]:
        """The costs: of one step, of short runs through a noise filter, and of long runs.

        One-step errors suit disturbances that pass through the plant, and long runs suit noise in
        the sensor. Long runs are hard to fit from afar, so each rung starts from the one before.
        In a disturbed loop a plain run would fit the controller, so all errors are filtered.
        """
        long, most = self.batch, len(self.rows) // 20
        if not self.quiet:
            return [Rung(long, free, min(LOOP_NOISE_ORDER, most)) for free in (False, True)]
        short = long.over(self.rows, round(self.horizon**0.5))
        ladder = (
            Rung(short, False, 0),
            Rung(short, True, min(NOISE_ORDER, most)),
            Rung(long, True, 0),
        )
        return [ladder[rung] for rung in self.design.rungs]

    def on_rung(self, fit: Fit, rung: int, size: int, fold: int | None = None) -> Fit:
        """A fit moved to a rung of the `ladder`, with about ``size`` rows outside ``fold``."""
        batch, free, noise_order = self.ladder[rung]
        if fold is not None:  # a run that went through a held-out block would learn its drift
            batch = batch.over(self.rows[self.folds[self.rows] != fold], batch.lengths.max())
        return fit.on(batch.sample(size), free, noise_order)

    @cached_property
    def blocks(self) -> Indices:
        """The block of each sample, shape (T,)."""
        before = np.searchsorted(self.rows, np.arange(len(self.batch.signals)))
        return before * min(BLOCKS, len(self.rows)) // len(self.rows)

    @cached_property
    def folds(self) -> Indices:
        """The fold that holds each sample out, shape (T,). The first fold lacks neither end."""
        return (self.blocks + 2) % FOLDS

    @cached_property
    def bends(self) -> bool:
        """Whether a flexible regression finds signs of a curved plant."""
        return bends(self.batch.signals, self.delays, self.rows[self.batch.measured[self.rows]])

    @property
    def judging_folds(self) -> int:
        """On how many of the folds candidates are compared."""
        return min(FOLDS, -(-JUDGED_ROWS * FOLDS // len(self.rows)))

    @cached_property
    def tests(self) -> list[Batch]:
        """For each fold, runs that are scored in its held-out blocks.

        They are longer than any that is fitted, so a slow drift or instability shows.
        """
        runs, length = self.batch, min(3 * self.horizon, len(self.rows))
        if self.quiet and self.delays:
            runs = runs.overlapping(self.rows, length, -(-length // 3))
        return [runs.only(self.folds == fold).sample(TEST_ROWS) for fold in range(FOLDS)]

    def block_errors(self, errors: Sequence[Array]) -> Array:
        """The log of the RMSE in each held-out block, from the errors on the first `tests`.

        In a mean of logs no one rare event decides.
        """
        pairs = list(zip(errors, self.tests, strict=False))
        blocks = np.concatenate([self.blocks[test.samples[test.scored]] for _, test in pairs])
        squares = np.concatenate([own[test.scored] ** 2 for own, test in pairs])
        counts = np.bincount(blocks)
        means = np.bincount(blocks, squares)[counts > 0] / counts[counts > 0]
        logs: Array = np.log(means + IDLE * means.mean() + EXACT**2) / 2
        return logs

    def run_errors(self, models: Sequence[Dynamics]) -> list[Array]:
        """The errors of free runs on the first `tests`, by one model for each."""
        return [test.run_errors(model) for test, model in zip(self.tests, models, strict=False)]

    def misses(self, fits: Sequence[Fit]) -> list[Array]:
        """The `run_errors`; or in a disturbed loop, the errors of filtered predictions."""
        if self.quiet:
            return self.run_errors([fit.dynamics for fit in fits])
        pairs = zip(fits, self.tests, strict=False)
        held = [replace(fit.on(test, fit.cost.free), noise=fit.noise) for fit, test in pairs]
        return [each.residuals.reshape(each.errors.shape) for each in held]


def correlation_time(y: Array) -> int:
    """The first lag at which the autocorrelation of a standardised signal is below a half."""
    covariance = np.fft.irfft(np.abs(np.fft.rfft(np.nan_to_num(y), 2 * len(y))) ** 2)
    return int(np.argmax(covariance < covariance[0] / 2))
