"""Records of a closed loop: recognising one, and finding the plant in it."""

import numpy as np
import pytest

from benchmarks.experiments import held
from benchmarks.plants import lagging, servo
from ofr_explore.narx import NARX, ExperimentWarning, Feedback, find_feedback

pytestmark = pytest.mark.filterwarnings("ignore::ofr_explore.narx.SimulationWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def loop(rng, wanted, gain=1.0, p=1.5, i=0.1, late=0, pole=0.8, delay=1, every=1, logger=0.0):
    """A lag with a disturbance, under PI control, logged to two decimals."""
    u, y, total = np.zeros(len(wanted)), np.zeros(len(wanted)), 0.0
    for k in range(delay, len(y)):
        y[k] = pole * y[k - 1] + 0.2 * gain * u[k - delay] + rng.normal(0, 0.2)
        total += (error := wanted[k] - y[k - late])
        u[k] = u[k - 1] if k % every else np.sign(gain) * (p * error + i * total)
    return rng.normal(u, logger).round(2), y.round(2)


@pytest.mark.parametrize(
    "controller",
    [
        {},
        {"i": 0.0},
        {"gain": -1.0},
        {"late": 1},
        {"pole": 1.05, "p": 2.0},
        {"every": 4, "p": 1.0},
        {"logger": 0.1},
    ],
)
def test_a_closed_loop_gives_the_plant_and_not_the_controller(rng, controller):
    plant = NARX(max_terms=0).fit(*loop(rng, 3 * held(rng, 2000, 150), **controller))
    assert plant.feedback_ == (Feedback("u", "y", identifiable=True),)
    system = plant.linearize()
    first, second = (system.C @ system.B).item(), (system.C @ system.A @ system.B).item()
    b = 0.2 * controller.get("gain", 1)
    np.testing.assert_allclose([first, second], [b, b * controller.get("pole", 0.8)], atol=0.04)


@pytest.mark.parametrize("controller", [{}, {"i": 0.0}, {"gain": -1.0}, {"late": 1}])
def test_a_loop_that_only_the_disturbance_moves_is_named(rng, controller):
    with pytest.warns(ExperimentWarning, match="set point"):
        plant = NARX(1, 1, max_terms=0).fit(*loop(rng, np.zeros(800), **controller))
    assert "dead time" not in plant.summary()


def test_a_dead_time_is_found_within_a_loop(rng):
    u, y = loop(rng, 10 * held(rng, 3000, 200), p=0.3, i=0.02, delay=20)
    (channel,) = NARX().fit(u, y).channels()
    assert channel.dead_time == pytest.approx(20, abs=1)
    assert channel.gain == pytest.approx(1, abs=0.1)


def test_two_small_changes_of_set_point_mostly_show_a_dead_time(rng):
    wanted = np.repeat([0, 2, 0.5], 500)
    logs = [loop(rng, wanted, p=0.2, i=0.015, delay=25) for _ in range(5)]
    found = [NARX(max_terms=0).fit(*log).channels()[0].dead_time for log in logs]
    assert np.median(found) == pytest.approx(25, abs=4)


@pytest.mark.parametrize("gain", [1.0, -1.0])
def test_one_change_of_set_point_shows_a_loop_whose_plant_a_drift_hides(rng, gain):
    drift = lagging(rng.normal(0, 40, 1000), 0, 0.98)
    u, y = loop(rng, np.repeat([0, 5], 500) - drift, gain, p=0.3, i=0.0, delay=30)
    assert find_feedback(u, y + drift) == (Feedback("u", "y", identifiable=True),)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_direct_effect_and_steps_in_the_load_make_no_loop(rng, sign):
    u, load = lagging(rng.normal(size=1500), 0, 0.9), np.repeat([0, 1, -0.5, 0.5, 0], 300)
    assert not find_feedback(u, rng.normal(lagging(sign * u + load, 0, 0.5), 0.005))


@pytest.mark.parametrize("curve", [np.tanh, np.exp, lambda u: u + 0.4 * u * u])
def test_a_curved_direct_effect_makes_no_loop(rng, curve):
    u = lagging(rng.normal(0, 2, 1500), 0, 0.8)
    assert not find_feedback(u, rng.normal(lagging(curve(u), 0, 0.5), 0.002))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_direct_effect_and_a_noisy_input_sensor_make_no_loop(rng, sign):
    u = held(rng, 2000, 15)
    assert not find_feedback(rng.normal(u, 0.05), rng.normal(sign * lagging(u, 0, 0.5), 0.005))


@pytest.mark.long
def test_a_servo_answers_pulses_that_its_log_never_showed():
    u, y, u_test, y_test = servo(seed=7)
    assert NARX().fit(u, y).score(u_test, y_test).rmse < 0.01 * np.ptp(y_test)
