"""Choosing lags and size by simulation error on held-out stretches."""

from typing import Any

from .linear import fit_arx
from .progress import Report
from .recursion import Dynamics
from .signals import Lags, Records, complete_rows, longest, regression_rows


def choose(
    records: Records,
    y_lags: Lags | None,
    u_lags: Lags | None,
    method: str,
    settings: dict[str, Any],
    report: Report,
) -> tuple[Dynamics, Dynamics]:
    """The model and its linear reference, for standardised records."""
    p, n = records.n_outputs, records.signals.shape[1]
    lags = (y_lags or ((1, 2, 3),) * p) + (u_lags or ((1, 2, 3),) * (n - p))
    rows = complete_rows(records.signals, longest(lags))
    if method == "auto":
        return fit_arx(records, lags, rows), fit_arx(records, lags, rows)
    from ..regressor import OFRRegressor

    X, Y = regression_rows(records, lags, rows)
    models = [OFRRegressor(method=method, **settings).fit(X, y).model_ for y in Y.T]
    return Dynamics(models, lags), fit_arx(records, lags, rows)
