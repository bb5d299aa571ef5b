"""`NARX()` with no settings: its free-run error beside a linear model's, and its speed.

``python -m benchmarks.dynamic FOLDER`` prints the ablation, with the records from that folder,
and how much the fit's random candidates move the two least certain scores.
"""

import sys
import time
import warnings
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

import ofr_explore as ofr
from ofr_explore.narx import SimulationWarning
from ofr_explore.narx.fit import Design

from . import plants
from .common import table, timed
from .experiments import halves

SHORT = (
    "liquid level",
    "belt",
    "rational",
    "cascaded tanks, V",
    "coupled drives 1",
    "coupled drives 2",
)
MIXED = ("hardening spring", "disturbed spring", "slow resonance", "slow oven", "servo", *SHORT)
WIDENING = ("two speeds", "slow dead-zone gauge", "overflowing tanks")
# Each part of the method, the changes to the design that take it away, and the problems it is for.
ABLATIONS = {
    "dead times": ({"dead_times": False}, ["dead time 120"]),
    "wide windows": ({"wide_windows": False}, ["slow resonance", "noisy level", "slow oven"]),
    "integrators": ({"integrators": False}, ["noisy level", "motor position", "curved level"]),
    "saturation": ({"saturation": False}, ["cascaded tanks, V"]),
    "Gaussians of few signals": ({"few_seen": False}, ["servo", "slow oven", "curved level"]),
    "20 lags of the input": ({"long_inputs": False}, ["rectified output", "belt"]),
    "widening windows": ({"widening": False}, WIDENING),
    "turned axes": ({"turns": 0, "turn": 1e-6}, SHORT),
    "the ensemble": ({"leaders": 0}, SHORT),
    "its Gaussian process": ({"process_rows": 0}, SHORT),
    "the one-step cost": ({"rungs": (1, 2)}, MIXED),
    "short runs": ({"rungs": (0, 2)}, MIXED),
    "short runs, with friction": ({"rungs": (0, 2)}, ["motor position"]),
    "long runs": ({"rungs": (0, 1)}, MIXED),
}


def published(data):
    """Each benchmark: its record, the test outputs that go unscored, and a unit."""

    def read(name):
        return pd.read_csv(data / name).to_numpy()

    drives, furnace = read("coupled_drives.csv").T, read("glass_furnace.csv")
    silverbox, circuit = read("silverbox.csv.gz")[40650:127400].T, read("wiener_hammerstein.csv.gz")
    return {
        "cascaded tanks, V": (read("cascaded_tanks.csv").T, 50, 1),
        "coupled drives 1": (halves(*drives[:2], 0.8), 10, 1),
        "coupled drives 2": (halves(*drives[2:], 0.8), 10, 1),
        "Silverbox multisine, mV": (halves(*silverbox, 0.75), 50, 1e3),
        "EMPS, mm": (read("emps.csv.gz").T, 50, 1e3),
        "Wiener-Hammerstein, mV": ((*circuit[:100_000].T, *circuit[100_000:].T), 50, 1e3),
        "glass furnace": (halves(furnace[:, :3], furnace[:, 3:], 0.75), 50, 1),
    }


def identify(record, init=None, design=None):
    """The free-run test RMSE of the model and of its linear reference, its size, CPU seconds, and
    the share of the test outputs in its 95% band. Several outputs give a geometric mean.
    """
    u, y, u_test, y_test = record
    plant = ofr.NARX()
    plant._design, start = design or Design(), time.process_time()
    plant.fit(u, y, progress=False)
    seconds = time.process_time() - start
    init = init or max(10, plant.history_, plant.linear_.history_)
    with warnings.catch_warnings(action="ignore", category=SimulationWarning):
        runs = [model.simulate(u_test, y_test[:init]) for model in (plant, plant.linear_)]
        lower, upper = plant.simulate_interval(u_test, y_test[:init])
    errors = np.sqrt(np.mean((runs - y_test)[:, init:] ** 2, axis=1)).reshape(2, -1)
    covered = np.mean(((lower <= y_test) & (y_test <= upper))[init:])
    return *np.exp(np.log(errors).mean(axis=1)), plant.n_terms_, seconds, covered


def benchmark_rows(data, quick):
    for name, (record, init, unit) in list(published(data).items())[: 3 if quick else None]:
        ours, linear, terms, seconds, covered = identify(record, init)
        errors = f"{unit * ours:.3g}", f"{unit * linear:.3g}"
        yield name, *errors, terms, f"{covered:.0%}", f"{seconds:.1f}"


def plant_rows(problems, seeds):
    for name, draw in problems.items():
        ours, linear, terms, seconds, covered = np.transpose([identify(draw(s)) for s in seeds])
        ratios = f"{np.median(ours / linear):.2f}", f"{np.max(ours / linear):.2f}"
        means = f"{terms.mean():.0f}", f"{covered.mean():.0%}", f"{seconds.mean():.1f}"
        yield name, len(draw(0)[1]), f"{np.median(ours):.3g}", *ratios, *means


def without_quarter(u, y, draw):
    """A training record as a problem of its own: its last, first or third quarter is the test."""
    cuts = np.array([(3, 4), (0, 1), (2, 3)][draw]) * len(y) // 4
    (*u_train, u_test), (*y_train, y_test) = (
        [part for part in (before, after, held) if len(part)]
        for before, held, after in (np.split(u, cuts), np.split(y, cuts))
    )
    return u_train, y_train, u_test, y_test


def ablation_rows(data):
    """On the development plants, and on parts of the tanks' and drives' training records."""
    problems = plants.development()
    for name, (record, *_) in list(published(data).items())[:3]:
        problems[name] = partial(without_quarter, *record[:2])
    error = cache(lambda name, draw, design: identify(problems[name](draw), design=design)[0])
    for part, (changes, names) in ABLATIONS.items():
        # On a short record chance moves the error as much as the method does.
        cases = [(name, draw) for name in names for draw in range(3 if name in SHORT else 1)]
        ratios = [error(*case, Design(**changes)) / error(*case, Design()) for case in cases]
        mean = np.exp(np.log(ratios).mean())
        yield part, "; ".join(names), f"{mean:.3g}", f"{max(ratios):.3g}"


def chance_rows(data):
    for name in ("cascaded tanks, V", "EMPS, mm"):
        record, init, unit = published(data)[name]
        errors = [unit * identify(record, init, Design(seed=seed))[0] for seed in range(8)]
        yield name, *(f"{error:.3g}" for error in np.quantile(errors, [0, 0.5, 1]))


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
    last = "terms", "in the 95% band", "fit, CPU s"
    if data is None:
        print("Left out: the benchmark records, which need --data.\n")
    else:
        table(("record", "free-run RMSE", "linear", *last), benchmark_rows(data, quick))
    header = "simulated plant", "samples", "RMSE", "÷ linear", "worst", *last
    table(header, plant_rows(plants.unseen(), range(1 if quick else 2)))
    if find_spec("sysidentpy"):
        header = "terms", "`simulate`, µs a sample", "SysIdentPy", "speed-up"
        table(header, simulation_rows(2000 if quick else 20_000))
    else:
        print('SysIdentPy is left out: pip install ".[peers]"\n')


if __name__ == "__main__":
    table(("without", "on", "RMSE ratio", "worst"), ablation_rows(Path(sys.argv[1])))
    table(("over eight seeds", "best", "median", "worst"), chance_rows(Path(sys.argv[1])))
