"""What `fit` and `predict` share: the options for reading a file, and care in writing one."""

import argparse
from pathlib import Path
from typing import Any


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    # A mistake in the arguments is one line too, without the usage above it.
    vars(parser)["error"] = lambda message: parser.exit(2, f"{parser.prog}: {message}\n")
    parser.add_argument("file", help="a table: CSV or other text, a spreadsheet, or a MATLAB file")
    group = parser.add_argument_group("if the file is not read as it should be")
    add = group.add_argument
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, '.' or ','")
    add("--separator", metavar="CHAR", help="the character between cells, or 'tab'")
    add("--skip", type=int, default=0, metavar="N", help="lines to pass over at the top")
    add(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first line holds names"
    )
    add("--missing", action="append", default=[], metavar="TEXT", help="a mark of missing values")
    add("--sheet", help="a sheet's name, or its number from 1")
    add("--encoding", help="such as cp1251")


def read(args: argparse.Namespace) -> Any:
    from ..tables import read_table

    names = ("decimal", "skip", "header", "missing", "sheet", "encoding")
    separator = "\t" if args.separator in ("tab", r"\t") else args.separator
    return read_table(
        args.file, separator=separator, **{name: getattr(args, name) for name in names}
    )


def check_targets(targets: list[str | None], sources: list[str]) -> None:
    """Refuse, before any work is done, a file that cannot be written or that would undo another."""
    taken = {Path(source).resolve() for source in sources}
    for target in filter(None, targets):
        path = Path(target).resolve()
        if path in taken:
            raise ValueError(f"writing {target} would overwrite another file of this command")
        if path.is_dir():
            raise ValueError(f"cannot write {target}: it is a folder")
        if not path.parent.is_dir():
            raise ValueError(f"cannot write {target}: its folder does not exist")
        taken.add(path)
