"""Whether to trust a model, in an engineer's words. What the data cannot support comes first."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.checks import Array
from ..core.score import Score
from ..core.words import counted
from ..datasets.splits import follows_on, settings_of
from .errors import ALIKE, against_linear, on_residuals
from .experiment import only_flickers, what_to_record
from .problem import Problem
from .scoring import Evidence, out_of_range

# From the worst to the best. The first three give no percentage.
GRADES = ("unsupported", "failed", "untested", "poor", "rough", "good")
# The least R² of a good model, of a rough one, and of one that explains anything.
GOOD, ROUGH, SOMETHING = 0.9, 0.5, 0.05
# The fewest held-out settings of a table, and samples of a record, that can carry a verdict.
FEWEST_CASES, FEWEST_SAMPLES = 8, 20
# A stretch is flat if its inputs, or its output, vary by less than this part of the training rows'.
FLAT_INPUTS, FLAT_OUTPUT = 0.05, 0.15
# The share of the held-out rows that must be out of range, for that to account for a failure.
MOSTLY_OUTSIDE = 0.2
# With fewer rows for each input (the usual rule of thumb), finding nothing proves nothing.
ROWS_PER_INPUT = 10
# An error below this part of the output's standard deviation is too slight to act on.
SLIGHT = 0.01


@dataclass(frozen=True)
class Verdict:
    """The judgement on one output.

    Attributes
    ----------
    grade : {"unsupported", "failed", "untested", "poor", "rough", "good"}
        ``"unsupported"``: the data cannot support a model. ``"failed"``: this one is of no use.
        ``"untested"``: the held-out rows cannot tell. The others go by the variance explained:
        below a half, below 90%, or more.
    sentences : tuple of str
        The first says it all, and any others give the cause and the remedy.
    """

    grade: str
    sentences: tuple[str, ...]

    @property
    def scored(self) -> bool:
        """Whether a share of the variance means anything here."""
        return self.grade not in GRADES[:3]


def judge(problem: Problem, model: Any, evidence: Evidence, output: int) -> Verdict:
    """The verdict on one output of a model.

    Parameters
    ----------
    problem : Problem
    model : OFRRegressor or NARX
    evidence : Evidence
    output : int
        Its position among the problem's outputs.

    Returns
    -------
    Verdict
    """
    case = _Case(problem, model, evidence, output)
    verdict = case.unsupported() or case.untested() or case.failed() or case.graded()
    columns = problem.values[problem.train, len(problem.outputs) :].T
    # Small, quick changes can be a true excitation, so they are blamed only if the model is no
    # use, or makes none of them.
    tested = problem.dynamic and problem.inputs and len(problem.test)
    flickers = tested and all(map(only_flickers, columns))
    if flickers and (verdict.grade not in GRADES[-2:] or _ignores_inputs(problem, model, output)):
        name = problem.inputs[0]
        cause = f"{name!r} never moves beyond the noise of its sensor"
        return _unsupported(cause, f"Record {what_to_record(name, dynamic=True)}.")
    return verdict


def _ignores_inputs(problem: Problem, model: Any, output: int) -> bool:
    """Whether holding the inputs at their means raises the one-step error by under a tenth."""
    y, u = np.hsplit(problem.values[problem.train], [len(problem.outputs)])
    held = np.broadcast_to(np.nanmean(u, axis=0), u.shape)
    real, without = (np.nanstd((y - model.predict(each, y))[:, output]) for each in (u, held))
    return bool(without < 1.1 * real)


class _Case:
    """The numbers of one output, and the questions that are asked of them in turn."""

    def __init__(self, problem: Problem, model: Any, evidence: Evidence, output: int) -> None:
        self.problem, self.model, self.evidence, self.output = problem, model, evidence, output
        self.name = problem.outputs[output]
        ours, linear = next(iter(evidence.scores.values()))
        self.rmse, self.r2 = self._own(ours, "rmse"), self._own(ours, "r2")
        self.linear_r2 = self._own(linear, "r2")
        self.known = ~np.isnan(evidence.measured[:, output])
        self.y = evidence.measured[self.known, output]
        self.values = np.where(evidence.wild, np.nan, problem.values)
        self.spread = float(np.nanstd(self.values[problem.train, output]))
        self.scored = counted(len(self.y), "held-out " + ("sample" if problem.dynamic else "row"))

    def _own(self, score: Score | None, measure: str) -> float:
        return float(np.atleast_1d(getattr(score, measure))[self.output]) if score else np.nan

    def unsupported(self) -> Verdict | None:
        """What is wrong with the experiment, whatever the held-out rows say."""
        if self.problem.still and not self.problem.inputs:
            name = next(iter(self.problem.still))
            return _unsupported(
                f"{name!r} never changes, and there is no other input",
                f"This model only continues the course of {self.name!r} in time.",
                f"Record {what_to_record(name, dynamic=True)}.",
            )
        for loop in self.model.feedback_ if self.problem.dynamic else ():
            if not loop.identifiable:
                return _unsupported(
                    f"they come from a closed loop, in which feedback sets {loop.input!r} from "
                    f"{loop.output!r} and only the disturbance moves",
                    "Such a record shows the controller, and no method can find the plant in it.",
                    f"Record again while changing the set point, or step {loop.input!r} in manual.",
                )
        if not self.problem.dynamic and self.model.only_mean_:
            return self._unexplained(
                f"The model is only the mean, {self.model.model_.intercept:.4g}."
            )
        return None

    def untested(self) -> Verdict | None:
        """Why the held-out rows can carry no verdict."""
        problem = self.problem
        if not len(problem.test):
            return _untested(
                "nothing was held out, so the scores below flatter the model",
                "Try it on new measurements before you rely on it.",
            )
        error = (
            f"The error there is {self.rmse:.3g} (RMSE), beside a standard deviation of "
            f"{self.spread:.3g} in the training rows."
        )
        more = "Record more, or hold out a larger part."
        if len(self.y) < (FEWEST_SAMPLES if problem.dynamic else FEWEST_CASES):
            return _untested(
                f"{self.scored} cannot tell a good model from a lucky one", error, more
            )
        if not problem.dynamic:
            settings = settings_of(problem.values[self.evidence.rows, 1:]).max() + 1
            if problem.grouped and settings < FEWEST_CASES:
                few = f"the held-out rows have only {counted(settings, 'setting')} of the inputs"
                return _untested(few, error, "Record at more settings.")
        if problem.dynamic and not self.r2 >= ROUGH and self._held_by_a_controller():
            ahead = self._own(self.evidence.scores["one-step"][0], "rmse")
            return _untested(
                f"only a controller holds {self.name!r} in place, so the least disturbance carries "
                "a free run away, however right the model is",
                f"One step ahead its error is {ahead:.3g} (RMSE), against "
                f"{_rms(np.diff(self.y)):.3g} for repeating the last value.",
                "Judge it a few samples ahead, or in a simulation with its controller.",
            )
        missed = self.rmse > max(self.spread / 2, 2 * self.y.std())
        if self._flat() and not missed:
            return _untested(
                "the held-out rows are a flat stretch, which tests almost nothing",
                error,
                "Cut that stretch off, hold out a larger part, or record more input changes.",
            )
        return None

    def _held_by_a_controller(self) -> bool:
        """Whether the record is of a closed loop, around a plant that does not settle by itself."""
        return bool(self.model.feedback_) and any(
            each.output == self.name and (each.integrating or np.isnan(each.gain))
            for each in self.model.channels()
        )

    def _flat(self) -> bool:
        problem = self.problem
        if self.y.std() < FLAT_OUTPUT * self.spread and not self.r2 >= GOOD:
            return True
        if not problem.dynamic or not problem.inputs:
            return False
        u = self.values[:, len(problem.outputs) :]
        acting = u[max(problem.test[0] - self.model.history_, 0) :]
        return bool((np.nanstd(acting, 0) < FLAT_INPUTS * np.nanstd(u[problem.train], 0)).all())

    def failed(self) -> Verdict | None:
        """A model that explains nothing on the held-out rows, and the likeliest cause."""
        problem, idle = self.problem, self._own(self.evidence.without_inputs, "rmse")
        if not self.rmse < 10 * max(self.spread, self.y.std()) and problem.dynamic:
            return _failed(
                f"running free, it drifts far away from {self.name!r}",
                "If the plant is unstable or integrates, judge the model a few samples ahead. "
                "If not, record longer, over all the range that you will use.",
            )
        if self.rmse > ALIKE * idle or idle < SLIGHT * self.y.std():
            return self._unexplained("The model runs as well with its inputs held still.")
        if problem.dynamic and not problem.inputs and not self.r2 >= ROUGH:
            return self._short_forecast()
        if self.r2 > SOMETHING and self._trend_only():
            return self._unexplained(
                f"The model follows only the slow drift of {self.name!r}, as any drifting input "
                "may by chance, and none of its changes."
            )
        if self.r2 > SOMETHING:
            return None
        useless = f"on {self.scored} it does no better than the mean"
        if outside := out_of_range(problem, self.evidence, MOSTLY_OUTSIDE):
            return _failed(
                useless, f"{outside[0]}.", "Record over all the range that you will use."
            )
        shift = float(np.mean(self.y - self.evidence.predicted[self.known, self.output]))
        if self.rmse**2 - shift**2 < (1 - ROUGH) * self.y.var():
            return _failed(
                useless,
                f"It follows the changes of {self.name!r}, but is off by {shift:+.3g}.",
                "Something has drifted that is not an input: find it, and record it too.",
            )
        return self._unexplained(f"On {self.scored} the model does no better than the mean.")

    def _trend_only(self) -> bool:
        """The mark of a spurious regression: errors that wander, and changes that are missed."""
        errors = self.y - self.evidence.predicted[self.known, self.output]
        if self.problem.held == "random" or not self.problem.inputs or not follows_on(errors):
            return False
        lag = len(errors) // 20
        return _rms(errors[lag:] - errors[:-lag]) > ALIKE * _rms(self.y[lag:] - self.y[:-lag])

    def _unexplained(self, symptom: str) -> Verdict:
        problem, symptom = self.problem, f"{symptom.removesuffix('.')}: do not rely on it."
        if len(problem.train) < ROWS_PER_INPUT * (len(problem.inputs) + 1):
            rows = counted(len(problem.train), "training row")
            cause = f"{rows} are too few to show whether any input explains {self.name!r}"
            return _unsupported(cause, symptom, "Record more, or choose fewer inputs.")
        if not problem.dynamic and self.r2 < SOMETHING and self.linear_r2 > ROUGH:
            return _failed("a linear model does far better", symptom)
        more = "larger and longer steps" if problem.dynamic else "a wider range"
        return _unsupported(
            f"no input explains {self.name!r}",
            symptom,
            f"Record whatever else acts on {self.name!r}, or {more} of the inputs.",
        )

    def _short_forecast(self) -> Verdict:
        """A time series may be predictable a little way ahead, though not to its end."""
        ahead = self._own(self.evidence.scores["one-step"][0], "rmse")
        naive = min(_rms(np.diff(self.evidence.measured[:, self.output])), float(self.y.std()))
        if ahead > ALIKE * naive:
            return _unsupported(
                f"the past of {self.name!r} does not foretell it",
                "Even one sample ahead, the last value or the mean does as well.",
                f"Record whatever acts on {self.name!r}.",
            )
        return Verdict(
            "poor",
            (
                f"Use this model for short forecasts only: over {self.scored} it loses track.",
                f"One sample ahead its error is {ahead:.3g} (RMSE), against {naive:.3g} for the "
                "better of the last value and the mean.",
            ),
        )

    def graded(self) -> Verdict:
        """A model that explains something: how much, and how it compares with a linear one."""
        grade = "good" if self.r2 >= GOOD else "rough" if self.r2 >= ROUGH else "poor"
        lead = {
            "good": "The model holds on new data.",
            "rough": "The model is a rough guide.",
            "poor": "The model is weak.",
        }[grade]
        subject = "Running free, it" if self.problem.dynamic else "It"
        share = np.floor(1e3 * min(self.r2, 0.9999)) / 1e3  # never rounded up to 100%
        score = (
            f"{subject} explains {share:.1%} of the variance of {self.name!r} on {self.scored}, "
            f"with an error of {self.rmse:.3g} (RMSE)."
        )
        more = against_linear(self.model, self.evidence, self.output)
        if self.rmse > SLIGHT * self.spread:
            more += on_residuals(self.problem, self.evidence, self.output, grade == "good")
        if grade == "poor" and not self.problem.dynamic:
            more.append(
                f"The rest is noise, or has a cause that was not recorded with {self.name!r}."
            )
        return Verdict(grade, (lead, score, *more))


def _unsupported(cause: str, *more: str) -> Verdict:
    return Verdict("unsupported", (f"These data cannot support a model: {cause}.", *more))


def _untested(cause: str, *more: str) -> Verdict:
    return Verdict("untested", (f"No verdict: {cause}.", *more))


def _failed(cause: str, *more: str) -> Verdict:
    return Verdict("failed", (f"The model fails, so do not rely on it: {cause}.", *more))


def _rms(values: Array) -> float:
    known = values[~np.isnan(values)]
    return float(np.sqrt(np.mean(known**2))) if known.size else np.inf
