"""Fit a model to a table, and judge it on the held-out rows."""

import warnings
from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from ..core.progress import Progress
from ..narx import NARX, ExperimentWarning
from ..tables.choose import ColumnChoice
from .problem import HELD_OUT, Problem
from .report import Identified


def identify(
    table: pd.DataFrame,
    output: ColumnChoice,
    inputs: ColumnChoice | None = None,
    *,
    dynamic: bool = False,
    test: float = HELD_OUT,
    seed: int = 0,
    time: str | int | Literal[False] | None = None,
    roles: Mapping[str, str] | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Identified:
    """Fit a model on most of a table, and judge it on the rest.

    Parameters
    ----------
    table : DataFrame
    output, inputs : names, or numbers from 1
        A dynamic model may have several outputs, and no input (``inputs=[]``). By default the
        inputs are the other signals, and for a static model the categories too.
    dynamic : bool
        A `NARX` of the rows as a record in time, rather than an `OFRRegressor`.
    test : float
        The part that is held out: the end of rows in time order, or else rows drawn at random.
    seed : int
        For that draw.
    time : name, number from 1, or False, optional
        The clock, or False if there is none. By default it is found from values and names.
    roles : dict, optional
        Columns whose role is known, each as ``"clock"``, ``"identifier"``, ``"category"`` or
        ``"signal"``.
    progress : bool or function of (share done, message), optional
        As for the estimator's ``fit``.
    **settings
        For the estimator, such as ``method``, ``max_terms`` or ``y_lags``.

    Returns
    -------
    Identified

    Raises
    ------
    ValueError
        For a column that cannot be used, and for data from which no model can be found.
    """
    problem = Problem.of(
        table, output, inputs, dynamic=dynamic, test=test, seed=seed, time=time, roles=roles
    )
    return Identified.of(problem, fit(problem, progress, **settings), settings)


def fit(problem: Problem, progress: Progress = None, **settings: Any) -> Any:
    """Fit the estimator that suits a problem to its training rows.

    Parameters
    ----------
    problem : Problem
    progress, **settings
        As for `identify`.

    Returns
    -------
    OFRRegressor or NARX
    """
    inputs, outputs = problem.signals(problem.train)
    if problem.dynamic:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ExperimentWarning)  # the verdict leads with it
            plant = NARX(**settings)
            plant.fit(inputs, outputs, sample_time=problem.sample_time, progress=progress)
        return plant
    if lags := [name for name in ("y_lags", "u_lags") if name in settings]:
        raise ValueError(f"{lags[0]} is for a dynamic model: pass dynamic=True")
    from ..regressor.estimator import OFRRegressor  # scikit-learn takes a second to import

    regressor = OFRRegressor().set_params(**settings)
    return regressor.fit(inputs, outputs.iloc[:, 0], progress)
