"""How `NARX.fit` chooses a model, on simulated plants."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import plants
from benchmarks.dynamic import identify
from benchmarks.experiments import halves, simulated
from ofr_explore.methods import PAPERS
from ofr_explore.narx import NARX
from ofr_explore.narx.fit.batch import Batch
from ofr_explore.narx.fit.cost import Cost
from ofr_explore.narx.fit.network import Coordinates, Network
from ofr_explore.narx.fit.structure import Structure
from tests.narx.test_narx import record

pytestmark = pytest.mark.filterwarnings("ignore::ofr_explore.narx.SimulationWarning")
PLANTS = plants.development() | plants.unseen()


@pytest.mark.parametrize("free", [True, False])
@pytest.mark.parametrize("integrating", [True, False])
@pytest.mark.parametrize("limits", [None, np.array([[-0.5, np.inf]])])
def test_sensitivities_match_finite_differences(free, integrating, limits):
    rng, rows = np.random.default_rng(0), np.arange(5, 45)
    batch = Batch(rng.normal(size=(45, 2)), np.ones(45, bool), limits, rows, rows).over(rows, 15)
    structure = Structure((((1, 2), (4,)), ((0,), (2, 3))), integrating)
    cost = Cost(Coordinates.of(structure, batch, 0.3), batch, free)
    start = Network.linear(cost.coordinates).with_axes(np.ones((structure.size, 2)))
    start = start.with_terms(np.ones((2, 3)), np.ones((2, 3)))
    network = replace(start, theta=0.3 * rng.normal(size=len(start.theta)))
    J = cost.sensitivities(network, cost.errors(network))
    for j, nudge in enumerate(1e-6 * np.eye(len(start.theta))):
        less, more = (cost.errors(replace(start, theta=network.theta + x)) for x in (-nudge, nudge))
        np.testing.assert_allclose(J[..., j], (less - more) / 2e-6, atol=1e-6)


def test_without_settings_it_finds_dead_time_and_simulates_near_the_noise():
    u, y, u_test, y_test = simulated(lambda u: plants.lagging(u**3, 5, 0.6), 300, 4, 0.05)(0)
    shares = []
    plant = NARX().fit(u, y, progress=lambda done, message: shares.append(done))
    assert 5 <= plant.history_ <= 10 and shares == sorted(shares) and shares[-1] == 1
    assert plant.score(u_test, y_test).rmse < plant.linear_.score(u_test, y_test).rmse / 2


def test_a_linear_plant_and_pure_noise_get_no_worse_than_a_linear_model():
    noise = halves(*np.random.default_rng(0).normal(size=(2, 400)))
    for data in (simulated(plants.ringing, 200, 5, 0.2)(0), noise):
        ours, linear, *_ = identify(data)
        assert ours < 1.05 * linear


def test_an_input_that_acts_at_once_gets_lag_zero_and_a_late_one_does_not():
    for delay in (0, 1):
        u, y, *_ = simulated(lambda u, k=delay: plants.lagging(u**3, k), 300, 6, 0.02)(0)
        assert (0 in NARX(max_terms=0).fit(u, y).lags_[1]) == (delay == 0)


def test_two_outputs_from_two_records():
    def coupled(seed):
        u, a = record(120, seed)
        return u, np.column_stack([a, plants.lagging(a**2, 1, 0.5)])

    plant = NARX(1, 1, max_terms=6).fit(*map(list, zip(coupled(0), coupled(1), strict=True)))
    assert np.all(plant.score(*coupled(2)).rmse < plant.linear_.score(*coupled(2)).rmse / 2)


def test_a_time_series():
    y = np.full(300, 0.3)
    for k in range(1, 300):
        y[k] = 3.7 * y[k - 1] * (1 - y[k - 1])
    plant = NARX(max_terms=4).fit(None, y[:200])
    np.testing.assert_allclose(plant.simulate(None, y[:250], 253), y[:253], atol=0.02)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_two_series_shorter_than_a_judged_run():
    assert not NARX().fit(None, np.random.default_rng(0).normal(size=(8, 2))).n_terms_


@pytest.mark.parametrize("method", PAPERS)
def test_the_papers_methods_can_be_the_regressor(method):
    plant = NARX(1, 1, method, tau0=1.5).fit(*record())
    assert plant.score(*record(seed=1)).rmse < 0.6 * plant.linear_.score(*record(seed=1)).rmse


@pytest.mark.long
@pytest.mark.parametrize("name", PLANTS)
def test_it_is_never_clearly_worse_than_a_linear_model(name):
    ours, linear, *_ = identify(PLANTS[name](seed=10))
    assert ours < 1.1 * linear


@pytest.mark.long
def test_a_long_record():
    u, y = record(8000)
    assert NARX().fit(u, y).score(*record(1000, seed=1)).rmse < 1.2 * 0.01
