"""Whether the experiment can support a model at all, judged from the data alone."""

from typing import TYPE_CHECKING

import numpy as np

from ..core.checks import Array
from ..datasets.splits import is_sorted

if TYPE_CHECKING:
    from .problem import Problem

# A change within this many samples of a record's start comes too soon: so few do not show
# where the plant was before it.
FIRST_SAMPLES = 3
# An ordinary sensor's noise is below this part of its reading.
FLICKER = 0.01
# Two columns with a higher correlation differ by under a tenth of their spread.
TOGETHER = 0.995
# A copy in other units differs from its original by rounding alone.
COPY = 0.99999


def stillness(problem: "Problem") -> dict[str, str]:
    """The inputs that teach nothing, because they do not move in the training rows.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    dict of str to str
        Each such input, with a phrase that can follow its name.
    """
    found = {}
    for name in problem.inputs:
        column = problem.values[:, problem.names.index(name)]
        x = column[problem.train]
        if np.ptp(x) == 0:
            later = len(problem.test) and (column[problem.test] != x[0]).any()
            found[name] = "changes only in the held-out rows" if later else "never changes"
        elif problem.dynamic and len(x) > FIRST_SAMPLES and np.ptp(x[FIRST_SAMPLES:]) == 0:
            found[name] = "changes only at the very start of the record"
    return found


def check_experiment(problem: "Problem") -> None:
    """Refuse a problem from which no model can be found, with the cause and the remedy.

    Parameters
    ----------
    problem : Problem

    Raises
    ------
    ValueError
        If an output does not move, or none of the inputs does.
    """
    for name, y in zip(problem.outputs, problem.values[problem.train].T, strict=False):
        if np.ptp(y) == 0:
            raise ValueError(
                f"the data cannot support a model: the output {name!r} never changes in the "
                "training rows. Check its sensor, and record with larger changes of the inputs"
            )
    if problem.still and set(problem.inputs) <= set(problem.still):
        name, why = next(iter(problem.still.items()))
        raise ValueError(
            f"the data cannot support a model: the input {name!r} {why}, so its effect cannot be "
            f"found. Record {what_to_record(name, problem.dynamic)}"
        )
    if not problem.dynamic and not problem.inputs:
        raise ValueError("a static model needs one output and at least one input")


def only_flickers(x: Array) -> bool:
    """Whether an input, shape (N,), is a constant with a sensor's noise on it."""
    x = x[~np.isnan(x)]
    return bool(x.std() < FLICKER * abs(x.mean()) and np.diff(x).var() > x.var())


def what_to_record(name: str, dynamic: bool) -> str:
    """The experiment that shows an input's effect, as the object of "record"."""
    if dynamic:
        return f"the plant at rest for 20 samples, and then several steps of {name!r}, up and down"
    return f"rows at several values of {name!r}, in mixed order"


def cautions(problem: "Problem") -> list[str]:
    """What the experiment leaves undecided, however well a model scores.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    list of str
        Sentences, each with a remedy.
    """
    found = [
        f"{name!r} {why}, so its effect is unknown, and the model holds only while it stays where "
        f"it was. Record {what_to_record(name, problem.dynamic)}."
        for name, why in problem.still.items()
        if problem.inputs  # or else the verdict has said it
    ]
    if problem.roles.time and problem.inputs != (problem.roles.time,):
        found += [
            f"{name!r} moves only one way in time, so its effect cannot be told from a drift. "
            "Record it going back again."
            for name, x in zip(problem.names, problem.values[np.sort(problem.train)].T, strict=True)
            if name in problem.inputs and name != problem.roles.time and is_sorted(x)
        ][:1]
    p = len(problem.outputs)
    columns = [j for j, name in enumerate(problem.names) if name not in problem.kinds]
    names = [problem.names[j] for j in columns]
    if len(names) < p + 2:
        return found
    with np.errstate(all="ignore"):
        alike = np.abs(np.corrcoef(problem.values[problem.train][:, columns].T))
    for o, i in np.argwhere(alike[:p, p:] > COPY)[:1]:
        found.append(
            f"{names[p + i]!r} is almost a copy of {names[o]!r}. If it is computed from it, or "
            "will not be known when you predict, leave it out: the score rests on it."
        )
    for a, b in np.argwhere(np.triu(alike[p:, p:] > TOGETHER, 1))[:1]:
        found.append(
            f"{names[p + a]!r} and {names[p + b]!r} move together, so their effects cannot be told "
            "apart, and the model holds only while they do. Leave one out, or vary them separately."
        )
    return found
