"""Spreadsheets and MATLAB files."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .body import Body, Options
from .columns import read_columns
from .limits import check_bytes, check_shape


def read_workbook(
    data: bytes, sheet: str | int | None, options: Options, limit: int
) -> pd.DataFrame:
    """The chosen sheet, or the first with a table. It is read as text is, so a line is a row."""
    from python_calamine import CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            check_bytes(unpacked, limit, "the unpacked workbook")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        for name in names if sheet is None else [_sheet_name(sheet, names)]:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            if sheet is not None or sum(float in map(type, row) for row in rows[:400]) > 1:
                break
        else:
            name = names[0]
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except ValueError:
        raise
    except Exception as error:  # each layer of a damaged workbook has its own errors
        raise ValueError(f"not a readable workbook ({error})") from None

    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(value.split()) if type(value) is str else _cell(value) for value in row]
        for row in rows
    )
    table = read_columns(Body(text.getvalue(), replace(options, separator="\t")), options)
    del table.attrs["separator"]
    table.attrs |= {"sheet": name, "sheets": names}
    if others := [other for other in names if other != name]:
        table.attrs["notes"].append(f"Other sheets, not read: {', '.join(map(repr, others))}.")
    return table


def _cell(value: Any) -> Any:
    """Numbers are written so that they cannot be mistaken: 1.234 as 1.234e0."""
    if type(value) is not float:
        return value
    if value.is_integer() and abs(value) < 1e15:
        return int(value)
    return text if "e" in (text := repr(value)) else text + "e0"


def _sheet_name(sheet: str | int, names: list[str]) -> str:
    if sheet in names:
        return str(sheet)
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise ValueError(f"there is no sheet {sheet!r}; the sheets are {', '.join(map(repr, names))}")


def read_matlab(data: bytes, limit: int) -> pd.DataFrame:
    """The vectors and matrices of the commonest length as columns, and scalars as constants."""
    from scipy.io import loadmat, whosmat

    try:
        cells = sum(int(np.prod(shape)) for _, shape, _ in whosmat(io.BytesIO(data)))
        check_bytes(8 * cells, limit, "the unpacked file")
        variables = dict(_variables(loadmat(io.BytesIO(data), simplify_cells=True)))
    except NotImplementedError:
        raise ValueError("MATLAB's format 7.3 is not read; use save(..., '-v7')") from None
    except Exception as error:  # a damaged file fails in many ways
        raise ValueError(f"not a readable MATLAB file ({error})") from None

    real = {
        name: value.astype(np.float64)
        for name, value in variables.items()
        if value.dtype.kind in "fiub" and value.ndim <= 2 and value.size
    }
    constants = {name: value.item() for name, value in real.items() if value.size == 1}
    sizes = Counter[int]()
    for value in real.values():
        if value.size > 1:
            sizes[max(value.shape)] += value.size
    if not sizes:
        raise ValueError("found no real vectors or matrices")
    length = sizes.most_common(1)[0][0]
    check_shape(length, sizes[length] // length)
    columns, left_out = {}, []
    for name, value in variables.items():
        if name in real and value.size > 1 and max(value.shape) == length:
            matrix = real[name] if len(value) == length else real[name].T
            if matrix.ndim == 1:
                columns[name] = matrix
            else:
                columns |= {f"{name}_{j}": column for j, column in enumerate(matrix.T, start=1)}
        elif name not in constants:
            left_out.append(f"{name} ({' × '.join(map(str, value.shape)) or 'not numbers'})")
    table = pd.DataFrame(columns, index=pd.RangeIndex(1, length + 1))
    notes = [f"Variables left out, not {length:,} real numbers long: {', '.join(left_out)}."]
    table.attrs = {"constants": constants, "left_out": [], "notes": notes if left_out else []}
    return table


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            plain = isinstance(value, np.ndarray | np.generic | int | float)
            yield prefix + name, np.asarray(value if plain else None)
