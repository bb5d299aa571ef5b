"""`ofr-explore lab`: copy the lectures to a folder, and open JupyterLab there."""

import argparse
from pathlib import Path

from . import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("ofr-lectures"),
        metavar="FOLDER",
        help="where your copies live; nothing there is overwritten (default: ofr-lectures)",
    )
    serve.add_arguments(parser)


def copy_notebooks(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in serve.notebooks().glob("*.ipynb"):
        if not (copy := folder / notebook.name).exists():
            copy.write_bytes(notebook.read_bytes())


def run(args: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    from .servers import lab_options

    copy_notebooks(args.folder)
    options = lab_options(args.folder, getattr(args, "port", 8888), not hasattr(args, "no_browser"))
    LabApp.launch_instance(options)
