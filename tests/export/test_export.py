import ctypes
import math
import re
import shutil
import subprocess
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from benchmarks.experiments import held
from benchmarks.plants import lagging
from ofr_explore import load
from ofr_explore.core.model import Model
from ofr_explore.export import is_ours, latex, to_c, to_latex, to_numpy
from ofr_explore.export.model_file import dumps
from ofr_explore.narx import NARX
from ofr_explore.regressor import OFRRegressor

pytestmark = pytest.mark.filterwarnings("ignore::ofr_explore.narx.SimulationWarning")

AWKWARD = ['a */ "b" ??/', "=1+1\\", "'''\nimport os", "<b>$T_1$ °C 50%", "λ{^~#&", "温度", "int"]


def random_model(rng, n, d, offset=0.0, r=None):
    axes = rng.normal(size=(d, r)) if r else None
    centres = offset + rng.normal(size=(n, d))
    return Model(
        axes=axes,
        centres=centres @ axes if r else centres,
        widths=rng.uniform(1, 3, size=(n, r or d)),
        weights=0.3 * rng.normal(size=n),
        intercept=offset + 0.1,
        slopes=rng.uniform(-0.8, 0.8, size=d) / max(d, 1),
    )


def random_plant(lags, n_outputs, n_terms):
    rng = np.random.default_rng(0)
    models = [random_model(rng, n_terms, sum(map(len, lags))) for _ in range(n_outputs)]
    outputs, inputs = AWKWARD[:n_outputs], AWKWARD[n_outputs : len(lags)]
    plant = NARX.from_models(models, lags, outputs, inputs, [[-9, 9]] * len(lags))
    u = rng.normal(size=(40, len(inputs))) if inputs else None
    return plant, u, rng.normal(size=(40, n_outputs))


PLANTS = {
    "one input": ([[1, 2], [1, 2, 3]], 1, 3),
    "five inputs, two outputs": ([[1, 3], [2], [0], [], [4, 5], [0, 1], [2]], 2, 4),
    "time series": ([[1, 4]], 1, 2),
    "linear": ([[1], [1]], 1, 0),
    "no history": ([[], [0]], 1, 2),
}


def module(source):
    exec(source, names := {})
    return names


def compiled(source, folder):
    (folder / "model.c").write_text(source, encoding="ascii")
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    command = ["cc", *strict, "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm"]
    subprocess.run(command, cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "model.so"))


def pointer(array):
    return None if array is None else array.ctypes.data_as(ctypes.c_void_p)


def evaluate(equation, values):
    """The right-hand side as a reader would work it out; ``values`` maps symbols to numbers."""
    text = equation.partition("= {} &")[2].partition(r"\end{aligned}")[0]
    for symbol in sorted(values, key=len, reverse=True):
        text = re.sub(rf"(?<![a-z]){re.escape(symbol)}", f"({float(values[symbol])!r})", text)
    text = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", text)
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)", text.replace(r"\tfrac{1}{2}", "0.5*"))
    for old, new in {r"\,": "*", r"\exp": "exp", "^": "**", "[": "(", "]": ")"}.items():
        text = text.replace(old, new)
    return eval(re.sub(r"\\(left|right|Big[lr]|qquad|\\)|[&\n]", "", text), {"exp": math.exp})


@pytest.mark.parametrize(("n", "d", "r"), [(3, 1, None), (4, 7, None), (0, 2, None), (4, 5, 2)])
def test_static_code_predicts_like_the_model(tmp_path, n, d, r):
    rng = np.random.default_rng(1)
    model, X = random_model(rng, n, d, 300, r), 300 + rng.normal(size=(20, d))
    np.testing.assert_allclose(module(to_numpy(model))["predict"](X), model.predict(X), rtol=1e-13)
    predict = compiled(to_c(model, "pump"), tmp_path).pump_predict
    predict.restype = ctypes.c_double
    np.testing.assert_allclose([predict(pointer(x)) for x in X], model.predict(X), rtol=1e-13)


@pytest.mark.parametrize("kind", PLANTS)
def test_numpy_simulates_and_predicts_like_the_plant(kind):
    plant, u, y = random_plant(*PLANTS[kind])
    code = module(to_numpy(plant))
    assert code["OUTPUTS"] + code["INPUTS"] == AWKWARD[: len(plant.lags_)]
    np.testing.assert_allclose(code["simulate"](u, y[:6], 40), plant.simulate(u, y[:6], 40))
    np.testing.assert_allclose(code["predict"](u, y), plant.predict(u, y))
    if u is not None:
        backwards = pd.DataFrame(u, columns=plant.input_names_).iloc[:, ::-1]
        np.testing.assert_allclose(code["step"](backwards, y[:-1]), plant.predict(u, y)[-1])


@pytest.mark.parametrize("kind", PLANTS)
def test_c_simulates_and_steps_like_the_plant(tmp_path, kind):
    plant, u, y = random_plant(*PLANTS[kind])
    c, history = compiled(to_c(plant), tmp_path), plant.history_
    run = y.copy()
    c.ofr_simulate(ctypes.c_long(40), pointer(u), pointer(run))
    np.testing.assert_allclose(run, plant.simulate(u, y[:history], 40).reshape(40, -1))

    state, ahead = np.empty((history + 1, len(plant.lags_))), np.full_like(y, np.nan)
    c.ofr_start(pointer(state), pointer(u), pointer(y))
    for k in range(history, 40):
        c.ofr_step(pointer(state), None if u is None else pointer(u[k]), pointer(ahead[k]))
        c.ofr_measure(pointer(state), pointer(y[k]))
    np.testing.assert_allclose(ahead, plant.predict(u, y))


@pytest.mark.parametrize(("d", "offset", "size"), [(1, 0, 1), (6, 300, 1), (2, 0, 1e-7)])
def test_the_equation_works_out_to_the_model(d, offset, size):
    rng = np.random.default_rng(2)
    base = random_model(rng, 3, d, offset)
    model = Model(base.centres, base.widths, size * base.weights, offset, size * base.slopes)
    X, names = offset + rng.normal(size=(20, d)), "abcdgh"[:d]
    read = [evaluate(latex(model, names), dict(zip(names, x, strict=True))) for x in X]
    np.testing.assert_allclose(read, model.predict(X), rtol=0, atol=2e-3 * model.predict(X).std())


def test_weights_that_cancel_get_more_digits():
    weights = np.array([123456.789, -123455.555])
    model = Model(np.array([[0.0], [1e-5]]), np.ones((2, 1)), weights, 0.0, np.zeros(1))
    assert evaluate(latex(model), {"x": 0.3}) == pytest.approx(model.predict([0.3])[0], rel=1e-2)


def test_a_dynamic_equation_has_the_right_lags():
    named, u, y = random_plant([[1, 3], [0, 2]], 1, 2)
    plant = NARX.from_models(named.models_, named.lags_, ["y"], ["u"], named.ranges_)
    values = {"y(k-1)": y[8, 0], "y(k-3)": y[6, 0], "u(k)": u[9, 0], "u(k-2)": u[7, 0]}
    assert evaluate(to_latex(plant, digits=12), values) == pytest.approx(plant.predict(u, y)[9, 0])


def test_names_stay_text_in_latex():
    equation = to_latex(random_plant(*PLANTS["five inputs, two outputs"])[0], max_terms=1)
    bare = re.sub(r"\\.", "", equation)
    assert not set(bare) & set("$%#~") and "<b>" not in bare and "3 more" in equation
    assert bare.count("{") == bare.count("}")


@pytest.mark.parametrize("r", [2, 4])
def test_the_equation_of_combined_inputs_is_in_the_users_columns(r):
    rng = np.random.default_rng(3)
    model, x = random_model(rng, 2, 4, 300, r), 300 + rng.normal(size=4)
    values = dict(zip("abcd", x, strict=True))
    main, *combinations = re.split(r"\n(?=z_)", latex(model, "abcd"))
    zs = {text.split()[0]: evaluate(text, values) for text in combinations}
    assert len(zs) == r
    assert evaluate(main, values | zs) == pytest.approx(model.predict([x])[0], abs=1e-3)


@pytest.fixture(scope="module")
def pumps():
    rng = np.random.default_rng(4)
    kind, speed = rng.integers(3, size=90), rng.random(90)
    table = pd.DataFrame({"speed": speed, "pump": np.array(AWKWARD[:3], dtype=object)[kind]})
    head = speed**2 + np.array([0, 2, -1])[kind] + rng.normal(0, 0.02, 90)
    return OFRRegressor(max_terms=3).fit(table, head), table


def test_text_inputs_and_names_in_numpy(pumps):
    model, table = pumps
    predict = module(to_numpy(model))["predict"]
    np.testing.assert_allclose(predict(table.iloc[:, ::-1]), model.predict(table))
    np.testing.assert_allclose(predict(table.to_numpy().tolist()), model.predict(table))
    with pytest.raises(ValueError, match="'pump' holds 'D'"):
        predict(table.assign(pump="D"))
    with pytest.raises(ValueError, match="expected the columns"):
        predict(table.rename(columns={"speed": "torque"}))


def test_text_inputs_in_c(tmp_path, pumps):
    model, table = pumps
    predict = compiled(to_c(model), tmp_path).ofr_predict
    predict.restype = ctypes.c_double
    rows = np.c_[table.speed, table.pump.map(model.categories_["pump"].index)].astype(float).copy()
    np.testing.assert_allclose([predict(pointer(x)) for x in rows], model.predict(table))
    assert np.isnan(predict(pointer(np.array([0.5, 3.0]))))


def test_every_export_has_the_sample_time(tmp_path):
    plant, *_ = random_plant(*PLANTS["one input"])
    plant.sample_time_ = 0.25
    assert module(to_numpy(plant))["SAMPLE_TIME"] == 0.25
    assert "#define OFR_SAMPLE_TIME 0.25\n" in to_c(plant) and compiled(to_c(plant), tmp_path)
    assert "sample time of } 0.25" in to_latex(plant)


def test_only_our_files_are_ours(tmp_path, pumps):
    path = tmp_path / "file"
    for model in (pumps[0], random_plant(*PLANTS["five inputs, two outputs"])[0]):
        for write in (to_numpy, to_c, to_latex, partial(to_latex, max_terms=0), dumps):
            path.write_text(write(model), encoding="utf-8")
            assert is_ours(path)
    for text in ("x,y\n1,2", "import ofr_explore", '{"format": "mine"}', r"\begin{aligned} a &= b"):
        path.write_text(text)
        assert not is_ours(path)


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on PATH")
@pytest.mark.parametrize(("n", "d", "r"), [(2, 1, None), (10, 3, None), (10, 8, None), (40, 8, 8)])
@pytest.mark.parametrize(
    "names",
    [
        ["CO₂", "∆p", "Давление", "m³/h", "Größe", "ΔT (°C)", "µΩ·m⁻¹", "ąęþ«ǅ»", "y"],
        [*AWKWARD, "WAVE HEIGHT MM", "Outlet temperature of the second heat exchanger, in °C"],
    ],
)
def test_the_equation_compiles_and_stays_on_the_page(tmp_path, names, n, d, r):
    model, inputs = random_model(np.random.default_rng(0), n, d, 300, r), names[:d]
    static = SimpleNamespace(model_=model, feature_names_in_=inputs, target_name_=names[-1])
    plant = NARX.from_models([model], [range(1, d + 1)], names[2:3], [], [[0, 1]])
    body = "".join(rf"\[{to_latex(each)}\]" for each in (static, plant))
    document = r"\documentclass{article}\usepackage{amsmath}\begin{document}%s\end{document}"
    (tmp_path / "page.tex").write_text(document % body, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    log = (tmp_path / "page.log").read_text(errors="replace")
    assert run.returncode == 0 and "Overfull" not in log and "Missing char" not in log, run.stdout


def test_bad_arguments():
    with pytest.raises(ValueError, match="fitted"):
        to_c(NARX())
    with pytest.raises(ValueError, match="C identifier"):
        to_c(random_plant(*PLANTS["linear"])[0], "my model")


@pytest.mark.parametrize("integrating", [False, True])
def test_a_fitted_plant_keeps_its_bands_and_limits_in_the_file_and_the_exports(
    integrating, tmp_path
):
    u = held(np.random.default_rng(0), 400, 10)
    y = lagging(u**3, 14).cumsum() if integrating else lagging(u**3, 14).clip(None, 0.2)
    u[50] = 99
    plant = NARX(max_terms=3).fit(u, y, sample_time=0.5)
    assert plant.n_terms_ and (plant.limits_ is None) == integrating
    plant.save(tmp_path / "plant.json")
    loaded, exported = load(tmp_path / "plant.json"), SimpleNamespace(**module(to_numpy(plant)))
    assert loaded.summary() == plant.summary() and dumps(loaded) == dumps(plant)
    assert integrating or ('\n  "models"' not in dumps(plant) and "at most" in to_latex(plant))
    u[50], L = 0, plant.history_
    for other, tolerance in ((loaded, 0), (exported, 1e-8)):
        for start, level in ((y[:L], 0.95), (y[:10], 0.3), (y[:50], 0.999)):
            ours, theirs = (each.simulate_interval(u, start, level) for each in (plant, other))
            np.testing.assert_allclose(theirs, ours, 0, tolerance)
        ours, theirs = (each.predict_interval(u, y, 5, 0.85) for each in (plant, other))
        np.testing.assert_allclose(theirs, ours, 0, tolerance)

    library, run = compiled(to_c(plant), tmp_path), y.copy()
    library.ofr_simulate(ctypes.c_long(len(u)), pointer(u), pointer(run))
    library.ofr_half_width.restype = ctypes.c_double
    half = [library.ofr_half_width(0, ctypes.c_long(k + 1 - L)) for k in range(len(u))]
    np.testing.assert_allclose(run + half, plant.simulate_interval(u, y[:L])[1], 0, 1e-8)
