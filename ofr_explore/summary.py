"""A fitted regressor as a few lines of HTML, for notebooks."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

from .export import latex

# The equation writes out about this many squares, and at least one Gaussian.
SQUARES = 8
# A longer table of terms starts folded.
OPEN_TERMS = 10


def summary(fitted: Any) -> str:
    """The size, expected error, equation, inputs and terms of a fitted `OFRRegressor`."""
    model, d = fitted.model_, fitted.n_features_in_
    unnamed = ["x"] if d == 1 else [f"x{j + 1}" for j in range(d)]
    names = list(getattr(fitted, "feature_names_in_", unnamed))
    target = fitted.target_name_ or "y"
    equation = latex(model, names, target, max_terms=max(1, SQUARES // d))

    parts = [
        f"<p><b>OFRRegressor</b> ({text(fitted.method)}): {text(target)} from {count(d, 'input')}, "
        f"with {count(model.n_terms, 'Gaussian')}. On new rows, expect a root mean square error "
        f"of about {np.sqrt(fitted.interval_.noise):.3g}.</p>",
        f'<div style="overflow-x: auto">$${escape(equation, quote=False)}$$</div>',
    ]
    if d > 1:
        shares = [f"{share:.0%}" for share in fitted.relevance_]
        parts.append(table(["", *names], [["relevance", *shares]]))
    if model.n_terms:
        terms = zip(model.weights, model.centres, model.widths, strict=True)
        rows = [
            [str(i), f"{weight:.4g}", *map(span, centres, widths)]
            for i, (weight, centres, widths) in enumerate(terms, start=1)
        ]
        parts.append(
            f"<details{' open' * (model.n_terms <= OPEN_TERMS)}>"
            "<summary>Terms: centre ± width along each input</summary>"
            f"{table(['term', 'weight', *names], rows)}</details>"
        )
    return "\n".join(parts)


def text(words: str) -> str:
    """Words that neither the browser nor MathJax will act on: a delimiter alone in its element."""
    return escape(words).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def span(centre: float, width: float) -> str:
    """Centre ± width, with enough digits to place the centre within the width."""
    digits = 3 + int(np.log10(max(abs(centre) / width, 1)))
    return f"{centre:.{max(digits, 4)}g} ± {width:.3g}"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{text(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    return (
        '<div style="overflow-x: auto; white-space: nowrap">'
        f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table></div>"
    )
