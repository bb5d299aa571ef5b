"""Lines of data to named columns of numbers, times or text."""

import io
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import cells as cell
from .body import Body, Options
from .layout import SPACES, split
from .times import parse_times

ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[:\d.]*)?")


def read_columns(body: Body, options: Options) -> pd.DataFrame:
    """The table, indexed by line number, with what was found in ``attrs``."""
    layout = body.layout
    sample = pd.DataFrame([split(line, layout.separator) for line in body.head], dtype=object)
    sample = sample.reindex(columns=range(len(layout.valued))).fillna("").astype(object)
    numbers = sample.loc[:100, layout.valued].to_numpy().ravel().tolist()
    mark = options.decimal or _file_mark(numbers, layout.separator)
    raw = _parse(body, sample, mark, options.missing)
    raw = raw.iloc[:, : _check_long_lines(body, raw)]
    notes = _check_short_lines(body, raw)

    leading = 0  # empty columns to the left of the table
    while leading in raw and not any(layout.names[leading:][:1]) and raw[leading].isna().all():
        leading += 1
    names = unique_names([*layout.names, *[""] * raw.shape[1]][leading : raw.shape[1]])
    columns = {}
    for j, name in enumerate(names, start=leading):
        try:
            columns[name], remark = _typed(raw[j], mark, options)
            if layout.separator == ";" and mark is None and columns[name].dtype.kind == "f":
                _check_thousands(sample.get(j))
        except cell.BadCell as error:
            raise ValueError(f"{body.where([error.row])}, column {name!r}: {error}") from None
        if remark:
            notes.append(f"{name!r}: {remark}")
    table = pd.DataFrame(columns, copy=False)
    table = table.drop(index=body.dropped) if body.dropped else table
    table.index += body.first_line
    table.attrs = {
        "separator": layout.separator,
        "decimal": mark or ".",
        "header_line": body.header_line,
        "left_out": body.left_out,
        "notes": notes,
    }
    return table


def _parse(
    body: Body, sample: pd.DataFrame, mark: str | None, missing: frozenset[str]
) -> pd.DataFrame:
    """A row for each line, blank ones too. What pandas cannot make numbers of stays text."""
    layout, separator = body.layout, body.layout.separator
    if separator == SPACES:
        width = len(body.head[0].split())
    else:
        width = max(line.count(separator) + 1 for line in body.head)
    # Given too few names, pandas drops cells or makes an index of them; a spare one shows them.
    names = range(max(width, len(layout.names), len(layout.valued)) + 1)
    as_text = {j for j, value in enumerate(layout.valued) if not value or mark == separator}
    dates = [j for j in sample if j not in as_text and ISO_TIME.fullmatch(sample.at[0, j])]

    def read() -> pd.DataFrame:
        try:
            return pd.read_csv(
                io.BytesIO(body.data),
                sep=r"\s+" if separator == SPACES else separator,
                header=None,
                names=names,
                dtype=dict.fromkeys(as_text, object),
                parse_dates=[j for j in dates if j not in as_text],
                date_format="ISO8601",
                decimal=mark or ".",
                na_values=list(missing),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                rows = range(int(found[1]) - 1, body.n_lines)  # pandas counts rows, not lines
                body.join_quoted_lines()
                raise body.misfit(
                    next((i for i in rows if body.n_cells(i) > len(names)), rows[0])
                ) from None
            if found := re.search(r"string starting at row (\d+)", str(error)):
                where = body.where([int(found[1])])
                raise ValueError(f"{where} opens a quote that is never closed") from None
            raise

    raw = read()
    if len(raw) != body.n_lines:
        body.join_quoted_lines()
        raw = read()
    if len(raw) != body.n_lines:
        raise ValueError("the quotes in the file do not pair up")
    # In a long file, pandas parses the clean stretches of a column and leaves the others as text.
    pure = ("string", "empty", "floating", "integer", "boolean", "datetime64")
    if mixed := {j for j in raw if pd.api.types.infer_dtype(raw[j]) not in pure}:
        as_text |= mixed
        raw = read()
    return raw


def _check_long_lines(body: Body, raw: pd.DataFrame) -> int:
    """The number of columns. A cell beyond the usual ones may have shifted its line."""
    layout, separator = body.layout, body.layout.separator
    # With commas, rows that are all wider than their header may hold decimal commas.
    strict = separator == "," and layout.names
    width = len(layout.names) if strict else max(len(layout.names), len(layout.valued))
    beyond = raw.iloc[:, width:].notna()
    usual = Counter(line.count(separator) for line in body.head).most_common(1)[0][0]
    for row in np.flatnonzero(beyond.any(axis=1)).tolist():
        unnamed = separator != SPACES and body.lines[row].count(separator) == usual
        if not unnamed or (strict and usual > body.header.count(separator)):
            raise body.misfit(row)
    return width + int(max(np.flatnonzero(beyond.any()) + 1, default=0))


def _file_mark(numbers: list[str], separator: str) -> str | None:
    proven = cell.proven_marks(numbers)
    if len(proven) == 1:
        return proven.pop()
    # A spreadsheet separates with semicolons because the comma is its decimal mark.
    if separator == ";" and not proven and any("," in number for number in numbers):
        return ","
    return None


def _check_thousands(column: pd.Series | None) -> None:
    """Refuse 998; 1.002; 1.010 where nothing else in the file shows what a point means."""
    if column is not None and column.str.fullmatch(r"-?\d{2,3}").any():
        pointed = column[column.str.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}")]
        if len(pointed):
            raise cell.ambiguous(pointed)


def _check_short_lines(body: Body, raw: pd.DataFrame) -> list[str]:
    """With spaces, no one can tell which cell a short line lacks; with separators, say so."""
    layout = body.layout
    last = max(np.flatnonzero(layout.valued[: raw.shape[1]]), default=0)
    rows = np.flatnonzero(raw[last].isna()).tolist()
    if not rows:
        return []
    if layout.separator == SPACES:
        short = [i for i in rows if 0 < body.n_cells(i) <= last]
        if short and short != [len(raw) - 1]:
            raise body.misfit(short[0])
    else:
        lines = body.lines
        short = [i for i in rows if lines[i].count(layout.separator) < last and lines[i].strip()]
    if not short:
        return []
    if short == [len(raw) - 1]:  # a logger that was stopped may have cut a number in two
        body.leave_out("as it is cut short", {short[0]: body.lines[-1]})
        body.dropped += short
        return []
    where = body.where(short)
    return [f"Too few cells on {where}: the last columns are missing there."]


def _typed(column: pd.Series, mark: str | None, options: Options) -> tuple[pd.Series, str]:
    """A column as floats, times or text, and any remark on how it was read."""
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None), ""
    remark = ""
    if column.dtype.kind not in "fiub":
        # Each distinct text is looked at once, under the number of its first row.
        codes, distinct = pd.factorize(column)
        rows = np.flatnonzero(codes >= 0)
        first = np.empty(len(distinct), dtype=np.intp)
        first[codes[rows[::-1]]] = rows[::-1]
        words = [_plain(str(word)) for word in distinct.tolist()]
        texts = pd.Series(words, index=first, dtype=object)
        filled = texts[~texts.isin(options.missing)]
        parsed = parse_times(filled) or cell.parse_numbers(filled, mark, bool(options.decimal))
        values, remark = parsed or (filled, "")
        column = values.reindex(np.append(first, -1)[codes]).set_axis(column.index)
        if column.dtype.kind != "f":
            return column, remark
    column = column.astype(np.float64)
    if np.isinf(column).any():
        raise cell.not_a_number(column[np.isinf(column)])
    return column, remark


def _plain(word: str) -> str:
    word = (word if word.isascii() else word.translate(cell.PLAIN)).strip()
    return cell.TRUTH.get(word.lower(), word) if len(word) < 6 else word


def unique_names(names: Sequence[str]) -> list[str]:
    """Blank names become ``column 3``, and a second ``flow`` becomes ``flow (2)``."""
    result: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        base = candidate = name or f"column {position}"
        copies = 1
        while candidate in result:
            copies += 1
            candidate = f"{base} ({copies})"
        result[candidate] = None
    return list(result)
