"""Dynamic problems. Each is a function of a seed that gives u, y, u_test and y_test."""

import numpy as np
from scipy.signal import lfilter

from ofr_explore import datasets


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


def ringing(u):
    return lfilter([0, 0.15, 0.1], [1, -1.5, 0.75], u)


def lagging(u, delay=1, pole=0.85):
    return lfilter([0] * delay + [1 - pole], [1, -pole], u)


def overflowing(u):
    upper, lower, y = 3.0, 3.0, []
    for pump in 0.42 + 0.3 * u:
        y.append(lower)
        flow = 0.17 * np.sqrt(upper)
        upper, lower = min(upper + pump - flow, 10), min(lower + flow - 0.15 * np.sqrt(lower), 10)
    return np.array(y)


def development():
    """Plants that were looked at while the method was designed."""
    narendra = recursion(lambda a, b, u, _: a * b * (a + 2.5) / (1 + a * a + b * b) + 2 * u)
    duffing = recursion(lambda a, b, u, _: 1.6 * a - 0.85 * b - 0.3 * a**3 + 0.2 * u)
    return {
        "liquid level": bundled(datasets.simulated_liquid_level),
        "diesel engine": bundled(datasets.simulated_engine),
        "saturating input": simulated(lambda u: ringing(np.tanh(3 * u)), 500, 8, 0.1),
        "rectified output": simulated(lambda u: np.abs(ringing(lagging(u, 1, 0.5))), 400, 6, 0.03),
        "overflowing tanks": simulated(overflowing, 1000, 50, 0.02),
        "rational": simulated(narendra, 500, 2, 0.02),
        "hardening spring": simulated(duffing, 1000, 4, 0.05),
        "linear, 30% noise": simulated(ringing, 500, 5, 0.3),
    }


def unseen():
    """Plants that had no part in the design."""
    pendulum = recursion(lambda a, b, u, _: 1.8 * a - 0.8 * b - 0.15 * np.sin(a) + 0.1 * u)
    exchanger = recursion(lambda a, _, u, __: 0.7 * a + 0.2 * a * u + 0.5 * u)

    def mixer(u):
        return lagging(u[:, 0] * (1.5 + u[:, 1]), 2, 0.7)

    return {
        "pendulum": simulated(pendulum, 1000, 20, 0.03),
        "bilinear": simulated(exchanger, 300, 4, 0.1),
        "dead zone, dead time": simulated(
            lambda u: lagging(u - u.clip(-0.4, 0.4), 6), 800, 9, 0.05
        ),
        "pH curve": simulated(lambda u: np.arcsinh(8 * lagging(u)), 600, 12, 0.05),
        "two inputs": simulated(mixer, 600, 8, 0.05, inputs=2),
        "slow linear, 50% noise": simulated(lambda u: lagging(u, 1, 0.95), 300, 20, 0.5),
        "80 samples": simulated(lambda u: lagging(u**3, 1, 0.6), 80, 3, 0.1),
    }
