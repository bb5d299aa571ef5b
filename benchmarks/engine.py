"""The engine against a plain transcription of the paper, and against other sparse methods."""

import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.linear_model import OrthogonalMatchingPursuitCV
from sklearn.metrics.pairwise import rbf_kernel

import ofr_explore as ofr
from tests.transcription import transcription

from .common import plant, table, timed


def plant_set(seed):
    X, y = plant(4000, seed)
    settings = {"tau0": 2.0, "max_terms": 50}
    return ofr.datasets.Dataset(
        X[:2000], y[:2000], X[2000:], y[2000:], "", (), "", settings=settings
    )


PROBLEMS = {
    "sinc, 200 rows": (lambda seed: ofr.datasets.sinc(seed=seed), 40),
    "Boston, 456 rows": (ofr.datasets.boston, 20),
    "plant, 2,000 rows, 50 terms": (plant_set, 4),
    "concrete, 824 rows": (ofr.datasets.concrete, 4),
    "two hills, 1,000 rows": (lambda seed: ofr.datasets.franke(1000, seed=seed), 4),
}


def engine(data):
    return list(ofr.steps(data.X, data.y, **data.settings))


def against_transcription(name, draws):
    same, theirs, ours = 0, [], []
    for data in draws:
        expected, slow = timed(partial(transcription, data.X, data.y, **data.settings), 3)
        steps, fast = timed(partial(engine, data), 3)
        centres = (data.X[[term.index for term in run]] for run in (steps, expected))
        same += np.array_equal(*centres)  # by value, since repeated rows tie
        theirs.append(slow)
        ours.append(fast)
    theirs, ours = 1e3 * np.mean(theirs), 1e3 * np.mean(ours)
    return name, f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.1f}×", f"{same} of {len(draws)}"


def kernels(data, X):
    return rbf_kernel(X, data.X, gamma=0.5 / data.settings["tau0"] ** 2)


# Each fits, kernel matrix included, and returns its size and a function of the test rows.
def ours(data):
    model = engine(data)[-1].model
    return model.n_terms, model.predict


def omp(data):
    with warnings.catch_warnings(action="ignore"):  # of columns that are nearly dependent
        fitted = OrthogonalMatchingPursuitCV(max_iter=50).fit(kernels(data, data.X), data.y)
    return fitted.n_nonzero_coefs_, lambda X: fitted.predict(kernels(data, X))


def rvm(data):
    from fastrvm import RVR

    fitted = RVR(gamma=0.5 / data.settings["tau0"] ** 2).fit(data.X, data.y)
    return len(fitted.relevance_), fitted.predict


def can(data, size):
    from fastcan import FastCan

    columns = kernels(data, data.X)
    chosen = FastCan(size, verbose=0).fit(columns, data.y).indices_
    theta = np.linalg.lstsq(np.c_[columns[:, chosen], np.ones(len(columns))], data.y)[0]
    return size, lambda X: kernels(data, X)[:, chosen] @ theta[:-1] + theta[-1]


def against_peers(name, draws):
    results = {}
    for data in draws:
        fits = {"ofr.steps": ours, "OrthogonalMatchingPursuitCV": omp}
        if find_spec("fastrvm") and find_spec("fastcan"):
            fits |= {"fastrvm": rvm, "fastcan": partial(can, size=ours(data)[0])}
        for method, fit in fits.items():
            (size, predict), seconds = timed(partial(fit, data), 2)
            mse = np.mean((predict(data.X_test) - data.y_test) ** 2)
            results.setdefault(method, []).append((seconds, mse, size))
    base = np.mean(results["ofr.steps"], axis=0)[0]
    for method, runs in results.items():
        seconds, mse, size = np.mean(runs, axis=0)
        yield (
            name,
            method,
            f"{1e3 * seconds:.1f}",
            f"{base / seconds:.2f}",
            f"{mse:.3g}",
            f"{size:.0f}",
        )


def main(data, quick):
    draws = {
        name: [make(seed) for seed in range(count // 4 if quick else count)]
        for name, (make, count) in PROBLEMS.items()
    }
    header = "problem", "transcription, ms", "engine, ms", "speed-up", "same terms"
    table(header, (against_transcription(name, sets) for name, sets in draws.items()))
    if not (find_spec("fastrvm") and find_spec("fastcan")):
        print('fastrvm and fastcan are left out: pip install ".[peers]"\n')
    header = "problem", "method", "ms", "our time ÷ theirs", "test MSE", "terms"
    table(header, (row for name in list(draws)[1:3] for row in against_peers(name, draws[name])))
