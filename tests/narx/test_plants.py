"""Plants as they are logged: dead time, slow sampling, integrators, loops and wild samples."""

import numpy as np
import pytest

from benchmarks.experiments import held
from benchmarks.plants import lagging, resonance
from ofr_explore.narx import (
    NARX,
    ExperimentWarning,
    Feedback,
    SimulationWarning,
    find_feedback,
    find_wild_samples,
)

pytestmark = pytest.mark.filterwarnings("ignore::ofr_explore.narx.SimulationWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def miss(plant, u, truth):
    return np.sqrt(np.mean((plant.simulate(u, truth[: plant.history_]) - truth) ** 2))


def loop(rng, wanted, gain=1.0, p=1.5, i=0.1, late=0, pole=0.8):
    """A lag with a disturbance, under PI control, logged to two decimals."""
    u, y, total = np.zeros(len(wanted)), np.zeros(len(wanted)), 0.0
    for k in range(1, len(y)):
        y[k] = pole * y[k - 1] + 0.2 * gain * u[k - 1] + rng.normal(0, 0.2)
        total += (error := wanted[k] - y[k - late])
        u[k] = np.sign(gain) * (p * error + i * total)
    return u.round(2), y.round(2)


def test_each_input_gets_its_own_dead_time(rng):
    u = held(rng, 1500, 40, inputs=3)
    y = rng.normal(2 * lagging(u[:, 0], 180) - lagging(u[:, 1], 12), 0.02)
    first, second, idle = NARX(max_terms=0).fit(u, y).channels()
    assert (first.dead_time, second.dead_time) == (180, 12)
    np.testing.assert_allclose([first.gain, second.gain, idle.gain], [2, -1, 0], atol=0.02)


def test_ten_outputs_start_a_longer_history_from_rest(rng):
    u = np.r_[np.zeros(10), held(rng, 600, 20)]
    plant = NARX().fit(u, lagging(u, 30))
    with pytest.warns(SimulationWarning, match="at rest"):
        np.testing.assert_allclose(plant.simulate(u, np.zeros(10)), lagging(u, 30), atol=1e-6)


def test_a_slow_linear_plant_stays_linear_and_starts_from_noisy_samples(rng):
    u, new = held(rng, 2000, 200), held(rng, 600, 200)
    plant = NARX().fit(u, rng.normal(resonance(u, 100, 0.15), 0.03))
    assert not plant.n_terms_
    assert plant.score(new, rng.normal(resonance(new, 100, 0.15), 0.03)).rmse < 0.045


def test_a_step_at_the_very_start_gives_the_gain(rng):
    u = np.r_[np.zeros(3), np.ones(200)]
    (channel,) = NARX().fit(u, rng.normal(20 + 0.6 * lagging(u, 3, 0.95), 0.005)).channels()
    assert channel.gain == pytest.approx(0.6, abs=0.02)


def test_an_integrator_works_far_from_its_training_range(rng):
    u, new = held(rng, 800, 30), held(rng, 300, 30)
    plant = NARX().fit(u, rng.normal(0.5 * lagging(u).cumsum(), 0.01))
    truth = 1e4 + 0.5 * lagging(new).cumsum()
    assert miss(plant, new, truth) < 0.01 * np.ptp(truth)
    (channel,) = plant.channels()
    assert channel.integrating and channel.gain == pytest.approx(0.5, rel=0.01)
    lower, upper = plant.simulate_interval(np.zeros(5000), np.zeros(plant.history_))
    assert (upper - lower)[-1] > 2 * (upper - lower)[500]


def test_a_slow_lag_is_no_integrator(rng):
    u = held(rng, 800, 100)
    (channel,) = NARX().fit(u, rng.normal(lagging(u, 1, 0.99), 0.005)).channels()
    assert not channel.integrating and channel.gain == pytest.approx(1, abs=0.05)


def test_a_full_tank_is_a_limit_and_an_idle_plant_is_not(rng):
    u, y = held(rng, 600, 20), np.zeros(600)
    for k in range(1, 600):
        y[k] = min(0.8 * y[k - 1] + 0.2 * u[k - 1], 0.3)
    plant = NARX().fit(u, y)
    np.testing.assert_allclose(plant.limits_, [[-np.inf, 0.3]])
    assert miss(plant, u, y) < 1e-4 and "saturates at 0.3" in plant.summary()
    idle = np.r_[np.abs(u), np.zeros(300)]
    assert NARX(1, 1).fit(idle, lagging(idle).round(3)).limits_ is None


@pytest.mark.parametrize(
    "controller", [{}, {"i": 0.0}, {"gain": -1.0}, {"late": 1}, {"pole": 1.05, "p": 2.0}]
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


@pytest.mark.parametrize("delay", [0, 1, 30])
@pytest.mark.parametrize("kind", ["held", "white", "smooth", "noisy"])
def test_an_open_loop_has_no_feedback_and_no_wild_samples(rng, kind, delay):
    white = rng.normal(size=1000)
    u = {"white": white, "smooth": lagging(lagging(white))}.get(kind, held(rng, 1000, 20))
    y = rng.normal(np.tanh(lagging(u, delay)), 0.01)
    u = u + 0.05 * (kind == "noisy") * white
    assert find_feedback(u, y) == () and not find_wild_samples(u, y).any()


@pytest.mark.parametrize(
    ("names", "value", "count"), [("y", 0.9, 1), ("u", 4, 2), ("u", -999, 20), ("yu", 1e6, 1)]
)
def test_wild_samples_are_set_aside_and_reported(rng, names, value, count):
    u = held(rng, 600, 20)
    record = {"u": u.copy(), "y": rng.normal(lagging(u, 5), 0.01)}
    for name in names:
        record[name][200 : 200 + count] += value
    plant = NARX(max_terms=0).fit(record["u"], record["y"])
    assert set(plant.outliers_by_signal_) == set(names) and "set aside: 200" in plant.summary()
    assert plant.outliers_.tolist() == list(range(200, 200 + count))
    assert miss(plant, u, lagging(u, 5)) < 0.03


@pytest.mark.parametrize("pole", [0.0, 0.9])
def test_real_pulses_and_start_ups_are_not_wild(rng, pole):
    u = rng.normal(0, 0.01, 1000)
    u[50::100] = 1
    assert not find_wild_samples(u, rng.normal(lagging(u, 3, pole), 0.002)).any()
    runs = [9 + held(rng, 300, 10) for _ in range(4)]
    assert not find_wild_samples(runs, [lagging(u, 1, 0.8) for u in runs]).any()


def test_scattered_blanks_leave_the_model_as_good(rng):
    u = held(rng, 600, 20)
    y = np.where(rng.random(600) < 0.2, np.nan, rng.normal(lagging(u, 20), 0.02))
    assert miss(NARX().fit(u, y), u, lagging(u, 20)) < 0.01


def test_no_output_is_worse_than_its_linear_reference(rng):
    u = held(rng, 200, 10)
    y = rng.normal(np.c_[lagging(u**3), lagging(u), 0 * u, lagging(u, 4, 0.5)], 0.02)
    plant = NARX(max_terms=3).fit(u, y)
    result = plant.validate(u, y)
    assert np.all(result.free_run.rmse <= 1.001 * result.linear_free_run.rmse)
    assert [model.n_terms > 0 for model in plant.models_] == [True, False, False, False]


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_bands_hold_their_share_and_widen_with_the_horizon(rng, level):
    def record(n):
        u = held(rng, n, 20)
        return u, lagging(u + rng.normal(0, 0.1, n))

    plant, (u, y) = NARX().fit(*record(3000)), record(8000)
    bands = [plant.predict_interval(u, y, h, level) for h in (1, 3, 10)]
    bands.append(plant.simulate_interval(u, y[: plant.history_], level))
    for lower, upper in bands:
        assert np.mean(((lower <= y) & (y <= upper))[50:]) == pytest.approx(level, abs=0.05)
    widths = [(upper - lower)[-1] for lower, upper in bands]
    assert widths[0] < widths[1] < widths[2] and widths[3] > 1.5 * widths[0]
    np.testing.assert_allclose(
        plant.validate(u, y).upper[50:, 0],
        plant.simulate_interval(u, y[: max(plant.history_, plant.linear_.history_)])[1][50:],
    )


def test_the_responses_say_where_there_were_data(rng):
    u = np.repeat(rng.choice([0.0, 1, 2, 4], 40), 15)
    plant = NARX(1, 1).fit(u, lagging(u))
    assert plant.static_characteristic(levels=[0, 0.5, 1, 3, 4, 5]).supported.tolist() == [
        1,
        0,
        1,
        0,
        1,
        0,
    ]
    assert plant.step_response(levels=[2, 3]).supported.tolist() == [True, False]
    figure = plant.validate(u, lagging(u)).figure()
    labels = [label for ax in figure.axes for label in ax.get_legend_handles_labels()[1]]
    assert {"no data at this level", "95% band"} <= set(labels)
