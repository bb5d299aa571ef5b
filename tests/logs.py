"""Small simulated tables for the tests of files, commands and the upload page."""

import numpy as np
import pandas as pd

AWKWARD_INPUT, AWKWARD_OUTPUT = '=valve "$\\bad$"', "<b>level</b> °C"


def plant_log(n=240, seed=0):
    """A saturating first-order plant with an offset, sampled every 2 s, with noise of 0.01."""
    rng = np.random.default_rng(seed)
    u, y = np.repeat(rng.uniform(-1, 1, n), 3)[:n], np.zeros(n)
    for k in range(1, n):
        y[k] = 0.7 * y[k - 1] + 0.5 * np.tanh(3 * u[k - 1])
    return pd.DataFrame({"time": 2.0 * np.arange(n), "u": u, "y": 300 + rng.normal(y, 0.01)})


def surface(n=160, seed=0):
    """A static function of two inputs with noise of 0.05, under names that invite trouble."""
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(-2, 2, (2, n))
    y = rng.normal(np.sin(2 * a) + 0.3 * b, 0.05)
    return pd.DataFrame({AWKWARD_INPUT: a, "b": b, "note": "=1+1", AWKWARD_OUTPUT: y})
