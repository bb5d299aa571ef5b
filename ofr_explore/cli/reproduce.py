"""Print the papers' tables beside ours."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "example",
        nargs="?",
        metavar="EXAMPLE",
        help="sinc (Table II), sinc_2003, gas_furnace (V), boston (VI) or costs; by default all of "
        "these. With --file: engine (III), engine_2003 or liquid_level (IV). Not in the papers: "
        "simulated_engine, simulated_liquid_level",
    )
    parser.add_argument(
        "--full", action="store_true", help="give the slow methods every draw (about ten minutes)"
    )
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="save the figures there")
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="fit in N processes; -1 is one for each core"
    )
    parser.add_argument("--file", type=Path, help="your copy of a record that is not public")
    parser.add_argument("--input", metavar="COL", help="the file's input column (default: u)")
    parser.add_argument("--output", metavar="COL", help="the file's output column (default: y)")


def run(args: Namespace) -> None:
    from ..papers import PUBLIC, reproduce

    if args.file and not args.example:
        raise ValueError("say which record the file holds: engine, engine_2003 or liquid_level")
    if args.jobs == 0:
        raise ValueError("--jobs must not be 0")
    if args.figures:
        args.figures.mkdir(parents=True, exist_ok=True)
    for name in [args.example] if args.example else PUBLIC:
        result = reproduce(
            name,
            full=args.full,
            file=args.file,
            input=args.input,
            output=args.output,
            n_jobs=args.jobs,
        )
        print(result, end="\n\n", flush=True)
        if args.figures and result.rows:
            path = args.figures / f"{name}.png"
            result.figure().savefig(path, dpi=150)
            print(f"Figure: {path}\n")
    if not args.example:
        print("The records of Tables III and IV are not public. For their recipes, run")
        print("`ofr-explore reproduce engine`, `engine_2003` or `liquid_level`.")
