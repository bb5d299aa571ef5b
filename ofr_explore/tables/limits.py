"""The largest input that is read."""

MAX_FILE_BYTES = 500_000_000
MAX_UPLOAD_BYTES = 50_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000


def check_bytes(size: int, limit: int, what: str = "the file") -> None:
    if size > limit:
        raise ValueError(f"{what} is over the limit of {limit // 10**6} MB; use a part of it")


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise ValueError(f"the table is over the limit of {limit:,} {what}; use a part of it")
