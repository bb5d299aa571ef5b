"""How the default fit grows with the number of rows, in time and memory."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import ofr_explore as ofr

from .common import plant, table, timed

NOISE = 0.01


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(rows, new_rows):
    (X, y), (X_test, y_test) = plant(rows), plant(20_000, seed=1)
    model, fitting = timed(lambda: ofr.OFRRegressor().fit(X, y, progress=False), repeats=2)
    after_fit = peak_megabytes()
    many = np.resize(X_test, (new_rows, 4))
    predicting = timed(lambda: model.predict(many))[1]
    error = np.mean((model.predict(X_test) - y_test) ** 2)
    return fitting, model.n_terms_, error / NOISE, after_fit, predicting, peak_megabytes()


def main(data, quick):
    sizes, new_rows = ((1000, 10_000), 100_000) if quick else ((1000, 10_000, 100_000), 1_000_000)
    # A fresh process for each size, so that the peak of one does not hide that of the next.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = dict(zip(sizes, pool.map(measure, sizes, [new_rows] * 3), strict=True))
    header = ["rows of the simulated plant", "fit, s", "÷ 10,000 rows", "terms"]
    header += ["test MSE ÷ noise", "peak MB", f"predict {new_rows:,} rows, s", "peak MB after"]
    rows = []
    for size, (fit, terms, error, peak, predict, later) in results.items():
        fitted = f"{fit:.2f}", f"{fit / results[10_000][0]:.1f}", terms, f"{error:.3f}"
        rows.append([f"{size:,}", *fitted, f"{peak:.0f}", f"{predict:.2f}", f"{later:.0f}"])
    table(header, rows)
