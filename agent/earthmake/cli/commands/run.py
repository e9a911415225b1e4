import argparse
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("run", help="run or resume a bundle", epilog="Other flags go to Snakemake.")
    parser.add_argument("bundle", type=Path)
    terminal.add_profile(parser)
    terminal.add_yes(parser, "downloads and other costs")
    parser.set_defaults(command=_run, flags=[])


def _run(args: argparse.Namespace) -> None:
    from ...api.run import run

    terminal.show_answer(run(args.bundle, args.profile, args.flags, terminal.approver(args.yes)))
