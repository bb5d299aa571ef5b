"""The choices behind the method, in one place so that `benchmarks/dynamic.py` can vary them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    """What the search is made of.

    The numbers were chosen on the development plants of `benchmarks/plants.py` and on parts of
    measured training records. Halving or doubling a prior moved the mean error by a few percent.
    """

    # Which rungs of `Task.ladder` to climb: one step, short runs and long runs.
    rungs: tuple[int, ...] = (0, 1, 2)
    # The Gaussians that every candidate gets. Then, for each round of successive halving: the
    # number to reach, how many candidates go on to it, and the most rows that they train on.
    first_terms: int = 3
    rounds: tuple[tuple[int, int, int], ...] = (
        (7, 8, 3600),
        (13, 4, 6000),
        (18, 2, 12_000),
        (24, 2, 12_000),
    )
    # How many of the leaders form the ensemble; 0 for the winner's first model alone.
    leaders: int = 4
    # A Gaussian process joins it on records of at most this many rows. Its cost is their cube.
    process_rows: int = 600
    # Whether to look for dead times, wide windows of lags, integrators and a saturating output.
    dead_times: bool = True
    wide_windows: bool = True
    integrators: bool = True
    saturation: bool = True
    # Whether to try Gaussians that see only the output or only the inputs; 20 lags of an input;
    # and windows that widen with their age.
    few_seen: bool = True
    long_inputs: bool = True
    widening: bool = True

    # Added to the variance of each principal component of the regressors before it is whitened:
    # this number over the rows for each regressor, since only many can use the small components.
    floor: float = 40
    # The Gaussians see an axis for each regressor up to all_axes, and beyond that only the leading
    # ones, which are then better determined. The starting axes are turned this often.
    all_axes: int = 12
    axes: int = 4
    turns: int = 4
    # Prior standard deviations. That of a weight is in linear one-step errors, and that of an
    # axis is the length of its change. The others are in standardised units.
    slope: float = 1.0
    weight: float = 2.0
    sharpness: float = 0.7
    offset: float = 1.0
    turn: float = 0.5
    # Levenberg-Marquardt iterations after Gaussians are added.
    iterations: int = 8
    # Of the random candidates. It is fixed, so that a record always gives the same model.
    seed: int = 0
