"""Ways to excite, disturb and log a simulated plant."""

import numpy as np
from scipy.signal import lfilter


def halves(u, y, share=0.5):
    n = int(share * len(y))
    return u[:n], y[:n], u[n:], y[n:]


def held(rng, n, hold, inputs=1):
    """Random levels from -1 to 1, each held for up to ``hold`` samples."""
    levels = [np.repeat(rng.uniform(-1, 1, n), rng.integers(1, hold + 1, n)) for _ in range(inputs)]
    return np.squeeze(np.transpose([each[:n] for each in levels]))


def simulated(respond, n, hold, noise, inputs=1):
    """n samples to train on and 1,000 to test. The sensor's noise is relative to y's spread."""

    def draw(seed):
        rng = np.random.default_rng(seed)
        u = held(rng, n + 1000, hold, inputs)
        y = respond(u)
        y = y + noise * y.std() * rng.standard_normal(len(y))
        return u[:n], y[:n], u[n:], y[n:]

    return draw


def recursion(f):
    """The response of y(k) = f(y(k-1), y(k-2), u(k-1), u(k-2))."""

    def respond(u):
        y = np.zeros(len(u))
        for k in range(2, len(u)):
            y[k] = f(y[k - 1], y[k - 2], u[k - 1], u[k - 2])
        return y

    return respond


def bundled(loader):
    return lambda seed: halves(*loader(seed=seed).record.signals.T[::-1])


def disturbed(f, n, hold, size, controller=None, noise=0.0):
    """The plant of `recursion`, with a disturbance that passes through it.

    With a ``controller``, its P and I gains, the training record is a closed loop whose set point
    moves. The test record is open loop and undisturbed, so it shows the error in the plant alone.
    """

    def draw(seed):
        rng = np.random.default_rng(seed)
        wanted, u_test = held(rng, n, hold), held(rng, 1000, hold)
        u, y, total = wanted.copy(), np.zeros(n), 0.0
        sensor = noise * np.random.default_rng([seed, 1]).standard_normal(n)
        for k in range(2, n):
            y[k] = f(y[k - 1], y[k - 2], u[k - 1], u[k - 2]) + size * rng.standard_normal()
            if controller:
                total += (error := wanted[k] - y[k] - sensor[k])
                u[k] = controller[0] * error + controller[1] * total
        y_test = recursion(f)(u_test)
        return u, y + sensor, u_test, y_test + size / 3 * rng.standard_normal(1000)

    return draw


def moved(draw, offset):
    """The same problem, with the test record's output beyond any travel seen in training."""

    def again(seed):
        u, y, u_test, y_test = draw(seed)
        return u, y, u_test, y_test + offset * np.ptp(y)

    return again


def spoilt(draw, wild, blank=0.0):
    """The same problem, with ``wild`` readings in each training signal, and blank outputs."""

    def again(seed):
        u, y, *test = draw(seed)
        rng, u, y = np.random.default_rng([seed, 1]), u.copy(), y.copy()
        for signal in (u, y):
            signal[rng.choice(len(y), len(wild), replace=False)] += np.ptp(signal) * np.array(wild)
        y[rng.random(len(y)) < blank] = np.nan
        return u, y, *test

    return again


def drifting(draw, size, pole=0.98):
    """The same problem, with a slow disturbance on both records. Its size is relative to y's."""

    def again(seed):
        u, y, u_test, y_test = draw(seed)
        white = np.random.default_rng([seed, 2]).standard_normal(len(y) + len(y_test))
        drift = size * y.std() * lfilter([np.sqrt(1 - pole**2)], [1, -pole], white)
        return u, y + drift[: len(y)], u_test, y_test + drift[len(y) :]

    return again
