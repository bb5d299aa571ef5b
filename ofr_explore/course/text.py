"""Small tables for the lectures, rounded so that they read well and hold across machines."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from ..plots.scales import number
from ..study.trial import MEASURES, SYMBOLS

if TYPE_CHECKING:
    from ..study.results import Results

HEADINGS = SYMBOLS | MEASURES | {"n": "n", "true_test_mse": "true error", "seconds": "seconds"}


class Markdown(str):
    """Text that a notebook shows as Markdown."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)


def table(rows: Iterable[Mapping[str, Any]], digits: int = 2) -> Markdown:
    """A table with a line for each dict. Fractions keep ``digits`` significant digits."""
    lines = list(rows)
    if not lines:
        raise ValueError("a table needs at least one row")
    header = [HEADINGS.get(name, name) for name in lines[0]]
    body = [[cell(line[name], digits) for name in lines[0]] for line in lines]
    ruled = [header, ["--:"] * len(header), *body]
    return Markdown("\n".join(f"| {' | '.join(line)} |" for line in ruled))


def means(results: "Results", *measures: str, digits: int = 2) -> Markdown:
    """The mean of some measures over the draws of `compare`, `sweep` or `repeat`."""
    summary = results.summary()
    if not results.varied:
        return table([summary.loc["mean", list(measures)].to_dict()], digits)
    columns = summary.xs("mean", axis=1, level=1)[list(measures)]
    return table(columns.reset_index().to_dict("records"), digits)


def cell(value: Any, digits: int) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        return "–" if value != value else number(float(value), digits)
    return str(value)
