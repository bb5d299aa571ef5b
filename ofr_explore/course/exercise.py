"""An exercise, and how an answer to it is judged."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import solutions

Function = Callable[..., Any]
Case = tuple[Any, ...]


class Mistake(NamedTuple):
    """A typical wrong answer: the solution with ``right`` changed to ``wrong``."""

    right: str
    wrong: str
    explanation: str


@dataclass(frozen=True)
class Exercise:
    """A function to write, named as in `solutions`.

    Attributes
    ----------
    name : str
    cases : function that gives the arguments of each trial call
    hint : str
    lesson : str
        What to take from the solution.
    mistakes : sequence of Mistake
    """

    name: str
    cases: Callable[[], Sequence[Case]]
    hint: str
    lesson: str
    mistakes: Sequence[Mistake]

    @property
    def solution(self) -> Function:
        function: Function = getattr(solutions, self.name)
        return function

    @property
    def source(self) -> str:
        return inspect.getsource(self.solution)

    def mistaken(self, mistake: Mistake) -> Function:
        """The function that makes this mistake."""
        names = dict(vars(solutions))
        exec(self.source.replace(mistake.right, mistake.wrong), names)
        function: Function = names[self.name]
        return function

    def untouched(self, answer: Function) -> bool:
        """Whether the answer still returns the ``...`` that it came with."""
        try:
            return self._results(answer, self.cases()[:1])[0] is ...
        except Exception:
            return False

    def fault(self, answer: Function) -> str:
        """What is wrong with an answer, in Markdown; nothing if it is right."""
        cases = self.cases()
        given = copy.deepcopy(cases)
        try:
            with np.errstate(all="ignore"):
                got = [answer(*case) for case in given]
        except Exception as error:
            return f"It raised {code(f'{type(error).__name__}: {error}')}.{self._called(cases)}"
        if changed := next(self._changed(cases, given), None):
            return (
                f"It changes its argument `{changed}`, which the caller still needs. "
                "`a -= b` and `a.append(b)` work in place; `a = a - b` makes a new array."
            )
        wanted = self._results(self.solution, cases)
        if not (found := first_difference(got, wanted)):
            return ""
        for mistake in self.mistakes:
            if not first_difference(got, self._results(self.mistaken(mistake), cases)):
                return mistake.explanation
        case, difference = found
        return difference + self._called(cases[case:])

    def _results(self, function: Function, cases: Sequence[Case]) -> list[Any]:
        with np.errstate(all="ignore"):
            return [function(*case) for case in copy.deepcopy(cases)]

    def _named(self, case: Case) -> Iterator[tuple[str, Any]]:
        return zip(inspect.signature(self.solution).parameters, case, strict=True)

    def _changed(self, cases: Sequence[Case], given: Sequence[Case]) -> Iterator[str]:
        for case, after in zip(cases, given, strict=True):
            for (name, old), new in zip(self._named(case), after, strict=True):
                if not callable(old) and difference(new, old):
                    yield name

    def _called(self, cases: Sequence[Case]) -> str:
        arguments = ", ".join(f"{name}={brief(value)}" for name, value in self._named(cases[0]))
        return f" The check makes calls such as `{self.name}({arguments})`."


def first_difference(got: Sequence[Any], wanted: Sequence[Any]) -> tuple[int, str] | None:
    """The first case in which two lists of results differ, and how."""
    found = enumerate(map(difference, got, wanted))
    return next(((case, text) for case, text in found if text), None)


def difference(got: Any, wanted: Any, what: str = "The result") -> str:
    """How a result differs from the right one, beyond rounding; nothing if it does not."""
    if got is None:
        return f"{what} is `None`. Is a `return` missing?"
    if isinstance(wanted, tuple):
        if not isinstance(got, tuple | list) or len(got) != len(wanted):
            return f"{what} should be {len(wanted)} values, separated by a comma."
        names = "The first value", "The second value"
        return next(filter(None, map(difference, got, wanted, names)), "")
    try:
        mine, right = np.asarray(got, dtype=float), np.asarray(wanted, dtype=float)
    except (TypeError, ValueError):
        return f"{what} should be {shaped(np.shape(wanted))}, not a `{type(got).__name__}`."
    if mine.shape != right.shape:
        return f"{what} is {shaped(mine.shape)}, but it should be {shaped(right.shape)}."
    close = np.isclose(mine, right, rtol=1e-6, atol=1e-12, equal_nan=True)
    if close.all():
        return ""
    if not np.isfinite(mine).all():
        return f"{what} holds NaN or infinity. Is something divided by zero?"
    if np.allclose(mine, -right):
        return f"{what} has the right size but the wrong sign."
    at = tuple(np.argwhere(~close)[0].tolist())
    place = f" at index {', '.join(map(str, at))}" if at else ""
    return f"{what} is {mine[at]:.7g}{place}, where it should be {right[at]:.7g}."


def shaped(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def brief(value: Any) -> str:
    if callable(value):
        return "<function>"
    if np.size(value) > 6:
        return f"<{len(value)} columns>" if isinstance(value, list) else f"<shape {value.shape}>"
    return str(np.round(value, 8).tolist())


def code(text: str) -> str:
    """Text as a Markdown code span, in which nothing is markup."""
    return "`" + " ".join(text.replace("`", "'").split())[:300] + "`"
