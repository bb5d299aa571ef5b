"""Plants as they are logged: dead time, slow sampling, integrators and wild samples."""

import numpy as np
import pytest

from benchmarks.experiments import held
from benchmarks.plants import lagging, resonance
from ofr_explore.core.model import Model
from ofr_explore.narx import (
    NARX,
    SimulationWarning,
    find_feedback,
    find_wild_samples,
)
from ofr_explore.narx.bands import ErrorTable
from ofr_explore.narx.fit.structure import widening
from ofr_explore.narx.regression import bends

pytestmark = pytest.mark.filterwarnings("ignore::ofr_explore.narx.SimulationWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def miss(plant, u, truth):
    return np.sqrt(np.mean((plant.simulate(u, truth[: plant.history_]) - truth) ** 2))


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


def test_a_curved_input_does_not_hide_an_integrator(rng):
    def level(u):
        return lagging(np.tanh(3 * u) + 0.3 * u * u - 0.1, 5, 0.7).cumsum()

    u, new = held(rng, 600, 20), held(rng, 300, 20)
    plant = NARX(max_terms=7).fit(u, rng.normal(level(u), 0.05))
    assert plant.channels()[0].integrating
    assert miss(plant, new, 1000 + level(new)) < 0.05 * np.ptp(level(new))


def test_a_rectifying_sensor_gets_the_inputs_long_past(rng):
    u, new = held(rng, 500, 6), held(rng, 500, 6)
    plant = NARX(max_terms=3).fit(u, rng.normal(np.abs(resonance(u, 12, 0.3)), 0.01))
    assert max(plant.lags_[1]) > 10
    assert miss(plant, new, np.abs(resonance(new, 12, 0.3))) < 0.06


def test_a_small_early_coefficient_does_not_shorten_a_dead_time():
    slopes = np.array([0.9, 0.012, -0.01, 0.0, 0.1])
    lags, ranges = [[1], [37, 38, 39, 40]], [[0, 1], [0, 1]]
    plant = NARX.from_models([Model.linear(slopes)], lags, ["y"], ["u"], ranges)
    assert plant.channels()[0].dead_time == 40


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

    (u, y), shares = record(8000), []
    for plant in (NARX().fit(*record(3000)) for _ in range(3)):
        bands = [plant.predict_interval(u, y, h, level) for h in (1, 3, 10)]
        bands.append(plant.simulate_interval(u, y[: plant.history_], level))
        shares.append([np.mean(((lower <= y) & (y <= upper))[50:]) for lower, upper in bands])
    np.testing.assert_allclose(np.mean(shares, axis=0), level, atol=0.05)
    widths = [(upper - lower)[-1] for lower, upper in bands]
    assert widths[0] < widths[1] < widths[2] and widths[3] > 1.5 * widths[0]
    np.testing.assert_allclose(
        plant.validate(u, y).upper[50:, 0],
        plant.simulate_interval(u, y[: max(plant.history_, plant.linear_.history_)])[1][50:],
    )


def test_a_band_from_few_errors_is_as_wide_as_students_t():
    table = ErrorTable(np.array([1.0, 100]), np.ones((2, 6)), 0.0).estimated_from(
        np.array([1e6, 4])
    )
    np.testing.assert_allclose(table.half_widths(table.horizons, 0.95), [1.96, 2.571], atol=1e-3)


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


def test_widening_windows_cover_their_reach_once_and_never_narrow():
    windows = widening(first=4, count=7, reach=100)
    assert [lag for window in windows for lag in window] == list(range(4, 104))
    widths = [len(window) for window in windows]
    assert widths[0] == 1 and widths == sorted(widths)


@pytest.mark.parametrize(
    ("curve", "found"), [(lambda u: u, False), (np.tanh, True), (lambda u: u + 0.2 * u * u, True)]
)
def test_polynomials_tell_a_bend_from_a_drift(rng, curve, found):
    u = 2 * held(rng, 1500, 20)
    y = lagging(curve(u), 6) + lagging(rng.normal(0, 0.5, 1500), 0, 0.98)
    assert bends(np.column_stack([y, u]), (6,), np.arange(20, 1500)) == found
