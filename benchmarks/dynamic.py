"""`NARX()` with no settings: its free-run error beside a linear model's, and its speed."""

import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

import ofr_explore as ofr
from ofr_explore.narx import SimulationWarning

from . import plants
from .common import table, timed


def published(data):
    """Each benchmark: its record, the test outputs that go unscored, a unit and the best NARX."""
    tanks = pd.read_csv(data / "cascaded_tanks.csv").to_numpy().T
    drives = pd.read_csv(data / "coupled_drives.csv").to_numpy().T
    silverbox = pd.read_csv(data / "silverbox.csv.gz").to_numpy()[40650:127400].T
    return {
        "cascaded tanks, V": (tanks, 50, 1, 0.413),
        "coupled drives 1": (plants.halves(*drives[:2], 0.8), 10, 1, 0.100),
        "coupled drives 2": (plants.halves(*drives[2:], 0.8), 10, 1, 0.090),
        "Silverbox multisine, mV": (plants.halves(*silverbox, 0.75), 50, 1e3, 0.301),
    }


def identify(record, init=10):
    """The free-run test RMSE of the model and of its linear reference, its size, and seconds."""
    u, y, u_test, y_test = record
    plant, seconds = timed(partial(ofr.NARX().fit, u, y, progress=False))
    with warnings.catch_warnings(action="ignore", category=SimulationWarning):
        runs = [model.simulate(u_test, y_test[:init]) for model in (plant, plant.linear_)]
    return *np.sqrt(np.mean((runs - y_test)[:, init:] ** 2, axis=1)), plant.n_terms_, seconds


def benchmark_rows(data, quick):
    for name, (record, init, unit, best) in list(published(data).items())[: 3 if quick else None]:
        ours, linear, terms, seconds = identify(record, init)
        yield name, f"{unit * ours:.3f}", f"{unit * linear:.3f}", best, terms, f"{seconds:.1f}"


def plant_rows(problems, seeds):
    for name, draw in problems.items():
        ours, linear, terms, seconds = np.transpose([identify(draw(seed)) for seed in seeds])
        ratios = f"{np.median(ours / linear):.2f}", f"{np.max(ours / linear):.2f}"
        yield name, len(draw(0)[1]), *ratios, f"{terms.mean():.0f}", f"{seconds.mean():.1f}"


def simulation_rows(samples):
    """Both models have n terms in two lags of each signal; SysIdentPy's are polynomial."""
    from sysidentpy.basis_function import Polynomial
    from sysidentpy.model_structure_selection import FROLS

    u, y, *_ = plants.development()["hardening spring"](0)
    inputs = np.resize(u, samples)
    for n in (5, 15, 30):
        ours = ofr.NARX(2, 2, "ols", tau0=2.0, max_terms=n).fit(u, y, progress=False)
        options = {"order_selection": False, "n_terms": n, "basis_function": Polynomial(degree=3)}
        theirs = FROLS(ylag=2, xlag=2, **options).fit(X=u[:, None], y=y[:, None])
        with warnings.catch_warnings(action="ignore"):
            fast = timed(partial(ours.simulate, inputs, y[:2]), 3)[1]
            slow = timed(partial(theirs.predict, X=inputs[:, None], y=y[:2, None]), 3)[1]
        yield n, f"{1e6 * fast / samples:.1f}", f"{1e6 * slow / samples:.1f}", f"{slow / fast:.1f}×"


def main(data, quick):
    if data is None:
        print("Left out: the three benchmark records, which need --data.\n")
    else:
        header = "record", "free-run RMSE", "linear ARX", "best published NARX", "terms", "fit, s"
        table(header, benchmark_rows(data, quick))
    header = "simulated plant", "samples", "RMSE ÷ linear ARX", "worst", "terms", "fit, s"
    table(header, plant_rows(plants.unseen(), range(1 if quick else 3)))
    if not quick:
        print("Plants that had a part in the design:\n")
        table(header, plant_rows(plants.development(), range(3)))
    if find_spec("sysidentpy"):
        header = "terms", "`simulate`, µs a sample", "SysIdentPy", "speed-up"
        table(header, simulation_rows(2000 if quick else 20_000))
    else:
        print('SysIdentPy is left out: pip install ".[peers]"\n')
