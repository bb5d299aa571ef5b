"""Dynamic problems. Each is a function of a seed that gives u, y, u_test and y_test."""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import cont2discrete, lfilter

from ofr_explore import datasets

from .experiments import bundled, disturbed, drifting, moved, recursion, simulated, spoilt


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


def resonance(u, period, damping):
    w = 2 * np.pi / period
    b, a, _ = cont2discrete(([w * w], [1, 2 * damping * w, w * w]), 1)
    return lfilter(b[0], a, u)


def servo(seed):
    """A mass with friction, which a stiff controller moves along a smooth path, every ms.

    The test record adds pulses to the drive, which the training record never shows.
    """
    rng, n = np.random.default_rng(seed), 12_000
    speeds = np.outer([1, -1, 1], [0.05, 0, 0.1, 0, 0.15, 0.15, 0, 0.04]).repeat(500)
    path = uniform_filter1d(speeds, 150).cumsum() / 1000

    def record(pulses):
        u, y, speed = np.zeros(n), np.zeros(n), 0.0
        for k in range(1, n):
            friction = 180 * speed + 25 * np.tanh(500 * speed) * (1 + 0.05 * np.sin(40 * y[k - 1]))
            speed += (30 * u[k - 1] - friction + rng.normal(2, 0.3)) / 80_000
            y[k] = y[k - 1] + speed / 1000
            u[k] = 200 * (120 * (path[k] - y[k]) - speed) + pulses[k]
        return u, (20_000 * 1000 * y).round() / 20_000  # in mm, to the encoder's 50 nm

    return *record(np.zeros(n)), *record(rng.choice([0, 0, 1.5, -1.5], n // 100).repeat(100))


def development():
    """Plants that were looked at while the method was designed."""
    narendra = recursion(lambda a, b, u, _: a * b * (a + 2.5) / (1 + a * a + b * b) + 2 * u)
    duffing = recursion(lambda a, b, u, _: 1.6 * a - 0.85 * b - 0.3 * a**3 + 0.2 * u)
    friction = recursion(lambda a, _, u, __: 0.9 * a - 0.03 * np.tanh(10 * a) + 0.1 * u)

    def valve(a, _, u, __):
        return 0.85 * a + 0.15 * (u + 0.6 * np.tanh(2 * u))

    def swinging(a, b, u, _):
        return 1.5 * a - 0.7 * b - 0.1 * a**3 + 0.3 * u

    def heater(u):
        return lagging(lagging(np.exp(u[:, 0]), 40, 0.9) - lagging(u[:, 1], 8, 0.7), 0, 0.5)

    def oven(u):
        return lagging(lagging((1 + u) ** 2, 15, 0.99), 0, 0.95)

    def belt(u):
        speed = resonance(2 * u + 0.5 - 0.35 * np.tanh(8 * u + 2), 16, 0.25)
        return lagging(np.abs(lagging(speed, 2)), 0, 0.3)

    def basin(u):
        return lagging(u * np.abs(u), 12, 0.6).cumsum()

    def filling(u):
        return lagging(np.tanh(3 * u) + 0.3 * u * u - 0.1, 5, 0.7).cumsum()

    def column(u):
        return lagging(lagging(np.tanh(2 * u[:, 0]), 5, 0.96), 0, 0.9) - resonance(u[:, 1], 30, 0.4)

    def gauge(u):
        level = lagging(lagging(u, 1, 0.95), 0, 0.9)
        return level - level.clip(-0.2, 0.2)

    return {
        "liquid level": bundled(datasets.simulated_liquid_level),
        "diesel engine": bundled(datasets.simulated_engine),
        "saturating input": simulated(lambda u: ringing(np.tanh(3 * u)), 500, 8, 0.1),
        "rectified output": simulated(lambda u: np.abs(ringing(lagging(u, 1, 0.5))), 400, 6, 0.03),
        "overflowing tanks": simulated(overflowing, 1000, 50, 0.02),
        "rational": simulated(narendra, 500, 2, 0.02),
        "hardening spring": simulated(duffing, 1000, 4, 0.05),
        "linear, 30% noise": simulated(ringing, 500, 5, 0.3),
        "dead time 120": simulated(lambda u: lagging(u + u * u, 120, 0.9), 2000, 50, 0.05),
        "two dead times": simulated(heater, 1500, 40, 0.05, inputs=2),
        "slow resonance": simulated(
            lambda u: resonance(np.tanh(2 * u), 100, 0.15), 2400, 200, 0.05
        ),
        "motor position": moved(simulated(lambda u: friction(u).cumsum(), 2000, 50, 1e-4), 10),
        "noisy level": moved(simulated(lambda u: lagging(u, 4, 0.5).cumsum(), 1000, 30, 0.02), 3),
        "disturbed spring": disturbed(swinging, 1000, 10, 0.05),
        "valve under PI": disturbed(valve, 2000, 150, 0.05, (1.0, 0.1)),
        "servo": servo,
        "slow oven": simulated(oven, 5000, 400, 0.03),
        "belt": simulated(belt, 400, 15, 0.03),
        "basin level": moved(simulated(basin, 1500, 40, 0.005), 5),
        "curved level": moved(simulated(filling, 1200, 30, 0.003), 4),
        "four time constants": simulated(lambda u: lagging(u, 2, 0.995), 800, 100, 0.05),
        "linear, drifting": drifting(simulated(lambda u: lagging(u, 2, 0.9), 600, 30, 0.02), 0.3),
        "two speeds": simulated(column, 2500, 60, 0.03, inputs=2),
        "slow dead-zone gauge": simulated(gauge, 2500, 60, 0.03),
        "wild samples": spoilt(simulated(lambda u: lagging(u**3), 800, 15, 0.05), [-500, 2, 0.5]),
    }


def unseen():
    """Plants that had no part in the design."""
    pendulum = recursion(lambda a, b, u, _: 1.8 * a - 0.8 * b - 0.15 * np.sin(a) + 0.1 * u)
    exchanger = recursion(lambda a, _, u, __: 0.7 * a + 0.2 * a * u + 0.5 * u)

    def mixer(u):
        return lagging(u[:, 0] * (1.5 + u[:, 1]), 2, 0.7)

    def reactor(a, b, u, v):
        return 1.4 * a - 0.48 * b + 0.06 * u + 0.04 * v - 0.02 * a * u

    def cooler(a, _, u, __):
        return 0.9 * a - 0.2 * u + 0.03 * u * u

    def conveyor(u):
        return np.tanh(resonance(lagging(u, 75, 0), 40, 0.6) + 0.5)

    def crane(u):
        return resonance(u.clip(-0.6, 0.6), 15, 0.3).cumsum()

    def kiln(u):
        return lagging(lagging(np.sqrt(1.1 + u), 30, 0.985), 0, 0.9)

    def amplifier(u):
        return resonance(np.tanh(2 * ringing(u) + 0.5), 9, 0.5)

    def boiler(a, b, u, _):
        return 1.3 * a - 0.4 * b + 0.1 * np.tanh(1.5 * u) + 0.05 * u

    drag = recursion(lambda a, _, u, __: 0.97 * a - 0.04 * a * abs(a) + 0.05 * u)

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
        "conveyor, dead time 75": simulated(conveyor, 2000, 60, 0.05),
        "crane position": moved(simulated(crane, 1200, 20, 0.001), -8),
        "reactor under PI": disturbed(reactor, 2000, 120, 0.02, (1.2, 0.08)),
        "cooler under P": disturbed(cooler, 1500, 60, 0.1, (-1.0, 0.0)),
        "slow kiln, dead time 30": simulated(kiln, 4000, 250, 0.03),
        "filter, clipper, filter": simulated(amplifier, 1500, 3, 0.02),
        "boiler under PI, noisy sensor": disturbed(boiler, 2000, 80, 0.01, (1.0, 0.1), 0.03),
        "boat position": moved(simulated(lambda u: drag(u).cumsum(), 2500, 80, 1e-3), 6),
        "drifting mixer": drifting(simulated(mixer, 1500, 20, 0.03, inputs=2), 0.1),
        "wild samples, blanks": spoilt(simulated(pendulum, 1200, 20, 0.03), [40, -3, 1, -1], 0.1),
    }
