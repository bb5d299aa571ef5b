"""A verdict never praises a worthless model, and says first what the data cannot support."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import ofr_explore as ofr
from ofr_explore.cli import main
from ofr_explore.identify import identify
from ofr_explore.identify.problem import Problem
from ofr_explore.plots.report import result_mosaic

LINEAR = {"dynamic": True, "y_lags": 1, "u_lags": 1, "max_terms": 0}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def steps(rng, n, hold=10):
    return np.repeat(rng.random(n // hold), hold)


def lag(u, pole=0.8, delay=1):
    return lfilter([0] * delay + [1 - pole], [1, -pole], u)


def walk(rng, n):
    return rng.normal(size=n).cumsum()


def gives_no_percentage(result):
    r2 = [row[3] for row in result.score_table()[1:]]
    return "%" not in str(result) and set(r2) == {"-"}


def test_repeated_readings_of_noise_are_not_a_model(rng):
    table = pd.DataFrame(np.tile(rng.random((48, 2)), (4, 1)), columns=["a", "b"])
    result = identify(table.assign(y=rng.normal(np.tile(rng.normal(size=48), 4), 0.05)), "y")
    assert result.grade == "unsupported" and gives_no_percentage(result)
    assert str(result).startswith("These data cannot support a model: no input explains 'y'")


def test_the_report_says_when_the_model_is_only_the_mean(rng):
    result = identify(pd.DataFrame(rng.random((200, 2)), columns=["x", "y"]), "y")
    assert "only the mean" in result.verdicts()[1] and "only the mean" in result.facts()["Model"]


def test_few_rows_for_many_inputs_do_not_acquit_the_inputs(rng):
    result = identify(pd.DataFrame(rng.random((40, 7)), columns=[*"abcdefy"]), "y")
    assert "30 training rows are too few" in result.verdicts()[0]


@pytest.mark.parametrize("clock", ["column", "index", "none"])
def test_signals_that_only_drift_are_never_called_good(clock):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame({name: walk(rng, 240) for name in "aby"})
        stamps = pd.date_range("2024", periods=240, freq="h")
        table = {"column": table.assign(when=stamps), "index": table.set_index(stamps)}.get(
            clock, table
        )
        result = identify(table, "y", max_terms=3)
        assert result.problem.held == "end" and result.problem.inputs == ("a", "b")
        assert result.grade in ("unsupported", "failed", "untested"), str(result)


@pytest.mark.parametrize("fault", ["output", "input", "both", "lost rows"])
def test_blanks_do_not_turn_a_free_run_into_short_predictions(rng, fault):
    table = pd.DataFrame({"time": np.arange(1200.0), "u": steps(rng, 1200), "y": walk(rng, 1200)})
    blank = rng.random(1200) < 0.04
    columns = {"output": ["y"], "input": ["u"], "both": ["u", "y"]}.get(fault)
    if columns:
        table.loc[blank, columns] = np.nan
    result = identify(table if columns else table[~blank], "y", **LINEAR)
    assert result.validation.runs == 1 and result.score_rows()[0]["n"] > 270
    assert result.grade in ("unsupported", "failed")


def test_separate_runs_are_not_joined(rng):
    u = [steps(rng, 60) for _ in range(8)]
    runs = [pd.DataFrame({"time": np.arange(60.0), "u": x, "y": lag(x + 9)}) for x in u]
    result = identify(pd.concat(runs, ignore_index=True), "y", **LINEAR)
    assert len(result.problem.cuts) == 7 and result.scores["free-run"][0].rmse < 1e-3
    assert "starts 2 times" in str(result)


def test_an_output_that_needs_no_input_is_not_credited_to_one(rng):
    table = pd.DataFrame({"u": steps(rng, 400), "y": np.sin(np.arange(400) / 8)})
    result = identify(table, "y", **LINEAR | {"y_lags": 2})
    assert result.scores["free-run"][0].r2 > 0.99
    assert "no input explains" in result.verdicts()[0] and gives_no_percentage(result)


@pytest.mark.parametrize("noise", [0, 0.003, 0.1])
def test_a_flat_end_gets_no_verdict(rng, noise):
    u = np.r_[steps(rng, 300), np.zeros(200)]
    table = pd.DataFrame({"u": u, "y": rng.normal(lag(u), noise).round(3)})
    result = identify(table, "y", **LINEAR)
    assert result.grade == "untested" and "flat stretch" in result.verdicts()[0]
    assert gives_no_percentage(result) and "inf" not in str(result)


def test_a_handful_gets_no_verdict_and_a_calibration_curve_is_still_fitted(rng):
    x = rng.random(16)
    few = identify(pd.DataFrame({"x": x, "y": x**2}), "y")
    assert few.verdicts()[0].startswith("No verdict: 4 held-out rows") and gives_no_percentage(few)
    six = identify(pd.DataFrame({"x": x[:6], "y": x[:6] ** 2}), "y")
    assert six.grade == "untested" and len(six.problem.train) == 6


@pytest.mark.parametrize(
    ("heater", "why"),
    [
        (np.full(300, 40.0), "never changes"),
        (40.0 * (np.arange(300) > 0), "only at the very start"),
        (40.0 * (np.arange(300) > 260), "only in the held-out rows"),
    ],
)
def test_an_input_that_does_not_move_is_named_first(rng, heater, why):
    table = pd.DataFrame({"heater": heater, "y": rng.normal(lag(heater, 0.99), 0.05)})
    with pytest.raises(ValueError, match=f"'heater' .*{why}.* Record the plant at rest"):
        identify(table, "y", "heater", **LINEAR)
    fan = steps(rng, 300)
    both = table.assign(fan=fan, y=rng.normal(lag(fan), 0.01))
    result = identify(both, "y", ["heater", "fan"], **LINEAR)
    assert result.problem.inputs == ("fan",) and why in " ".join(result.verdicts())


def test_a_constant_input_does_not_pass_for_a_time_series(rng):
    table = pd.DataFrame({"heater": 40.0, "y": rng.normal(lag(np.ones(300), 0.99), 0.001)})
    result = identify(table, "y", dynamic=True, y_lags=1, max_terms=0)
    assert "'heater' never changes" in result.verdicts()[0] and gives_no_percentage(result)


@pytest.mark.parametrize("at", [4, 12, 30])
def test_a_step_among_the_first_samples_gives_the_gain(rng, at):
    heater = 40.0 * (np.arange(300) >= at)
    table = pd.DataFrame({"heater": heater, "y": rng.normal(0.6 * lag(heater, 0.98), 0.05)})
    (channel,) = identify(table, "y", dynamic=True, max_terms=0).as_dict()["channels"]
    assert channel["gain"] == pytest.approx(0.6, abs=0.02) and channel["dead_time"] == 1


def test_an_input_that_only_flickers_is_named(rng):
    y = rng.normal(lag(np.ones(300), 0.99), 0.002)
    result = identify(pd.DataFrame({"heater": rng.normal(40, 0.01, 300), "y": y}), "y", **LINEAR)
    assert "'heater' never moves" in result.verdicts()[0] and gives_no_percentage(result)


def closed_loop(rng, setpoint, pole=0.8):
    """A lag of gain 1, or a plant with another pole, under PI control."""
    u, y, total = np.zeros(len(setpoint)), np.zeros(len(setpoint)), 0.0
    for k in range(1, len(y)):
        y[k] = pole * y[k - 1] + 0.2 * u[k - 1] + rng.normal(0, 0.1)
        total += setpoint[k] - y[k]
        u[k] = 1.5 * (setpoint[k] - y[k]) + 0.1 * total
    return pd.DataFrame({"time": np.arange(len(y)), "valve": u, "level": y})


@pytest.mark.parametrize("pole", [1.0, 1.05])
def test_a_free_run_does_not_condemn_a_plant_that_only_its_controller_holds(rng, pole):
    table = closed_loop(rng, np.repeat(rng.uniform(-1, 1, 40), 50), pole)
    result = identify(table, "level", dynamic=True, max_terms=0)
    assert "only a controller holds 'level'" in result.verdicts()[0] and gives_no_percentage(result)


@pytest.mark.filterwarnings("error")
def test_a_loop_supports_a_model_only_if_its_set_point_moves(rng):
    regulated = closed_loop(rng, np.zeros(600))
    result = identify(regulated, "level", **LINEAR)
    assert "closed loop" in result.verdicts()[0] and "set point" in result.verdicts()[2]
    assert gives_no_percentage(result) and not result.findings()
    assert "as under feedback" in str(identify(regulated, "level"))

    result = identify(closed_loop(rng, 6 * steps(rng, 1200, 60)), "level", **LINEAR)
    assert result.grade == "good" and "closed loop" in str(result)
    assert result.as_dict()["channels"][0]["gain"] == pytest.approx(1, abs=0.1)


def test_a_linear_plant_is_reported_in_an_engineers_terms(rng):
    u = steps(rng, 900, 30)
    y = rng.normal(2 * lag(u, 0.9, delay=15), 0.02)
    u[200], y[300], y[800] = 77, -999, -999
    table = pd.DataFrame({"time (s)": np.arange(900) / 2, "u": u, "y": y})
    result = identify(table.drop(index=range(100, 140)), "y", dynamic=True)
    report = result.as_dict()
    (channel,) = report["channels"]
    assert (channel["dead_time"], channel["gain"]) == (15, pytest.approx(2, abs=0.05))
    assert "times in seconds" in str(result) and "dead time 7.5" in str(result)
    assert "The model is linear." in report["verdicts"] and "less error" not in str(result)
    wild = [(each["row"], each["column"], each["held_out"]) for each in report["outliers"]]
    assert [each for each in wild if each[0]] == [
        (200, "u", False),
        (300, "y", False),
        (800, "y", True),
    ]
    assert report["scores"][0]["rmse"] < 0.025 and 0.88 < report["coverage"] <= 1
    assert "set aside" in list(result_mosaic(result).plots.values())[-1].key()


def test_a_copy_of_the_output_and_inputs_that_move_together_are_pointed_out(rng):
    a, b = rng.random((2, 80))
    table = pd.DataFrame(
        {"a": a, "twin": rng.normal(a, 0.003), "F": 1.8 * (a + b) + 32, "C": a + b}
    )
    said = " ".join(identify(table, "C", max_terms=1).verdicts())
    assert "'F' is almost a copy of 'C'" in said and "'a' and 'twin' move together" in said


def test_a_linear_table_is_not_praised_as_nonlinear():
    for seed in range(6):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.random((60, 2)), columns=["a", "b"])
        table["y"] = rng.normal(table["a"] + 2 * table["b"], 0.1)
        assert "less error than a linear" not in str(identify(table, "y", method="loo", tau0=2.0))


def test_gross_errors_are_named_by_line_marked_and_left_out_of_the_score(rng):
    x = rng.random(200)
    table = pd.DataFrame({"x": x, "y": rng.normal(np.sin(5 * x), 0.05)})
    split = Problem.of(table, "y")
    rows = sorted([split.train[0], split.test[0]])
    table.loc[rows, "y"] = -999
    result = identify(ofr.read_table(f"Rig 3\n{table.to_csv(index=False)}".encode()), "y")
    assert [(wild["line"], wild["value"]) for wild in result.as_dict()["outliers"]] == [
        (row + 3, -999) for row in rows
    ]
    ours, linear = result.scores["prediction"]
    assert (result.grade, ours.n) == ("good", 49) and ours.rmse < 0.07 and linear.rmse < 1
    assert f"-999 on lines {rows[0] + 3}, {rows[1] + 3}." in str(
        result
    ) and "the RMSE is 141" in str(result)
    np.testing.assert_allclose(result_mosaic(result)["plot0"].key()["set aside"].x, x[rows])


def logger(rng, n=120):
    k, x = np.arange(n), rng.random(n)
    columns = {"RECORD": k + 7, "t": k / 2, "gain": 3.0, "batch": k % 3 + 1.0, "x": x}
    table = pd.DataFrame(columns | {"pump": rng.choice(["P1", "P2"], n)})
    return table.assign(y=rng.normal(x + (table["pump"] == "P1") + (k % 3 == 1), 0.02))


def test_every_unused_column_has_its_reason_and_each_role_can_be_overridden(rng):
    table = logger(rng)
    result = identify(table, "y", roles={"batch": "category"})
    assert result.problem.kinds == {"batch": ("1", "2", "3"), "pump": ("P1", "P2")}
    assert result.grade == "good" and result.scores["prediction"][0].rmse < 0.04
    assert set(result.as_dict()["unused"]) == {"RECORD", "t", "gain"}
    assert "gain (never changes)" in str(result) and result.facts()["Time"] == "'t'"

    assert Problem.of(table, "y", dynamic=True).sample_time == 0.5
    assert Problem.of(table, "y", dynamic=True, time="RECORD").sample_time == 1
    untimed = Problem.of(table, "y", time=False, roles={"t": "signal"})
    assert untimed.held == "random" and "t" in untimed.inputs


def test_a_kind_that_comes_late_is_learnt_and_tested(rng):
    table = logger(rng).assign(pump=["P1", "P2"] * 48 + ["P3"] * 24)
    problem = Problem.of(table, "y")
    for rows in (problem.train, problem.test):
        assert "P3" in set(problem.signals(rows)[0]["pump"])


def test_the_command_takes_roles_and_saves_the_sample_time(rng, tmp_path, capsys):
    u = steps(rng, 200)
    table = pd.DataFrame({"tick": np.arange(200) / 4, "n": np.arange(200), "u": u, "y": lag(u)})
    table.iloc[:, ::-1].to_csv(log := tmp_path / "log.csv", index=False)
    fit = ["fit", str(log), *["-y", "y", "--y-lags", "1", "--u-lags", "1", "--max-terms", "0"]]
    assert main([*fit, "--time", "tick", "--role", "n=identifier", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["time"], report["inputs"], report["grade"]) == ("tick", ["u"], "good")
    assert main([*fit, "--time", "tick", "--save", str(tmp_path / "m.json")]) == 0
    assert capsys.readouterr().out.startswith("The model holds on new data.")
    assert ofr.load(tmp_path / "m.json").sample_time_ == 0.25
