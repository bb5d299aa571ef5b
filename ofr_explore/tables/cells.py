"""What a cell's text means: a number under one decimal mark or the other, a time, or nothing."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

MISSING = frozenset(
    spelling
    for word in (
        *("", "?", "-", "--", "---", "–", "—", ".", "NA", "N/A", "n.a.", "NaN", "-NaN", "<NA>"),
        *("NaT", "None", "Null", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"),
    )
    for spelling in (word, word.lower(), word.upper())
)
TRUTH = {"true": "1", "false": "0"}


def _number(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eEdD][+-]?[0-9]+)?"
    )


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}
CLOCK = re.compile(r"\d{1,3}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?")
DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d(?:\d\d)?)"
    rf"(?:[T ]+{CLOCK.pattern} ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
)
# The minus sign and the spaces of typeset numbers.
PLAIN = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "})

Kind = Literal["missing", "number", "time", "text"]


def kind(cell: str, missing: frozenset[str]) -> Kind:
    cell = cell.translate(PLAIN).strip()
    if cell in missing:
        return "missing"
    if NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell):
        return "number"
    return "time" if DATE.fullmatch(cell) or CLOCK.fullmatch(cell) else "text"


def count_values(cells: Iterable[str], missing: frozenset[str]) -> int:
    return sum(kind(cell, missing) in ("number", "time") for cell in cells)


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell can only be read with: 1,5 proves a comma, 1,500 nothing."""
    marks = set()
    for cell in cells:
        fits = [mark for mark in ".," if NUMBER[mark].fullmatch(cell.translate(PLAIN).strip())]
        if len(fits) == 1:
            marks.add(fits[0])
    return marks


class BadCell(ValueError):
    """A cell that cannot be read; the reader adds its line and column."""

    def __init__(self, cells: pd.Series, problem: str) -> None:
        super().__init__(f"{str(cells.iloc[0])[:40]!r} {problem}")
        self.row = int(cells.index[0])


def not_a_number(cells: pd.Series) -> BadCell:
    return BadCell(cells, "is not a number; correct it, or list it as missing")


def ambiguous(cells: pd.Series) -> BadCell:
    return BadCell(cells, "may hold a decimal mark or a thousands mark; set decimal to '.' or ','")


def parse_numbers(cells: pd.Series, mark: str | None, forced: bool) -> tuple[pd.Series, str] | None:
    """Filled cells as floats, and a remark if that took a decision; None if they are text.

    ``mark`` is what the rest of the file suggests. It yields to proof here, unless ``forced``.
    """
    point, comma = (cells.str.fullmatch(NUMBER[m].pattern).astype(bool) for m in ".,")
    words = cells[~(point | comma)]
    # A few odd words among numbers are mistakes; many are labels, such as 12, 13, 13a, 14b.
    if 2 * len(words) > len(cells) or words.nunique() > 5:
        return None
    if len(words):
        raise not_a_number(words)

    usual = mark or "."
    points, commas = cells[point & ~comma], cells[comma & ~point]
    if not forced and (len(points) or len(commas)):
        mark = "." if len(points) >= len(commas) else ","
    if mark is None:
        if (doubtful := cells.str.contains(",", regex=False)).any():
            raise ambiguous(cells[doubtful])
        mark = "."
    proof, others = (points, commas) if mark == "." else (commas, points)
    if len(others):
        raise BadCell(others, f"does not fit the decimal mark {mark!r} of its column")
    group = "," if mark == "." else "."
    grouped = cells.str.contains(group, regex=False)
    # A lone 1,250 among 1.5 and 2.75 is as likely a slip as a thousand.
    if not forced and grouped.any() and len(proof) and not grouped[proof.index].any():
        raise ambiguous(cells[grouped])
    plain = str.maketrans({**dict.fromkeys(group + " '’"), mark: ".", "d": "e", "D": "e"})
    values = [float(cell.translate(plain)) for cell in cells.tolist()]
    numbers = pd.Series(values, index=cells.index, dtype=np.float64)
    doubted = cells[grouped] if grouped.any() or mark == usual else proof
    remark = (
        f"read {doubted.iloc[0]!r} as {numbers[doubted.index[0]]:.12g}." if len(doubted) else ""
    )
    return numbers, remark
