"""What a student calls: `check`, and the whole algorithm as one listing."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from .exercise import Exercise, Function
from .exercises_method import METHOD
from .exercises_practice import PRACTICE
from .text import Markdown

EXERCISES = {exercise.name: exercise for exercise in (*METHOD, *PRACTICE)}
ALGORITHM = (
    *("gaussian", "new_part", "add_term", "loomse", "select", "line_search", "tune_width"),
    *("slope", "sign_descent", "nested_ofr"),
)
MARKS = {"correct": "✓ Correct.", "wrong": "✗ Not yet.", "untouched": "✎ Your turn."}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. A notebook shows it with the hint and the solution folded away.

    Attributes
    ----------
    exercise : Exercise
    state : {"correct", "wrong", "untouched"}
    message : str
    """

    exercise: Exercise
    state: str
    message: str

    def __bool__(self) -> bool:
        return self.state == "correct"

    def __repr__(self) -> str:
        return f"{MARKS[self.state]} {self.message}"

    def _repr_markdown_(self) -> str:
        exercise = self.exercise
        worked = f"```python\n{exercise.source}```" + ("" if self else f"\n\n{exercise.lesson}")
        parts = [f"**{MARKS[self.state]}** {self.message}"]
        if not self:
            parts.append(folded("Hint", exercise.hint))
        return "\n\n".join([*parts, folded("Worked solution", worked)])


def folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"


def check(answer: Function) -> Verdict:
    """Try your function on a few small problems. Its name says which exercise it answers."""
    exercise = EXERCISES.get(getattr(answer, "__name__", ""))
    if exercise is None:
        raise ValueError(
            "check takes the function itself, under the name that the exercise gave it, as in "
            f"check(gaussian). The exercises are {', '.join(EXERCISES)}"
        )
    if not (fault := exercise.fault(answer)):
        return Verdict(exercise, "correct", exercise.lesson)
    for name, helper in helpers(answer):
        if EXERCISES[name].fault(helper):
            blame = f"It calls `{name}`, which does not pass its own check yet. Mend that first."
            return Verdict(exercise, "wrong", blame)
    if exercise.untouched(answer):
        return Verdict(exercise, "untouched", "Replace the `...` and run the cell again.")
    return Verdict(exercise, "wrong", fault)


def helpers(answer: Function) -> Iterator[tuple[str, Function]]:
    """The student's answers to other exercises that this one calls."""

    def names(code: CodeType) -> Iterator[str]:
        yield from code.co_names
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from names(inner)

    if hasattr(answer, "__code__"):
        for name in dict.fromkeys(names(answer.__code__)):
            if name in EXERCISES and name != answer.__name__ and name in answer.__globals__:
                yield name, answer.__globals__[name]


def algorithm() -> Markdown:
    """The solutions that make up the 2015 method, as one listing that needs only NumPy."""
    sources = [EXERCISES[name].source.replace("\n\n", "\n") for name in ALGORITHM]
    body = sum(source.count("\n") - 1 for source in sources)
    listing = "\n".join(["import numpy as np\n", *sources])
    return Markdown(
        f"{len(sources)} functions, with {body} lines in them:\n\n```python\n{listing}```"
    )
