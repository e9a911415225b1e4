import argparse
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("compile", help="check a plan and write its bundle")
    parser.add_argument("plan", type=Path)
    terminal.add_data(parser)
    terminal.add_exclude(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the bundle's folder")
    parser.add_argument("--force", action="store_true", help="overwrite hand edits, and keep a copy in history/")
    terminal.add_yes(parser, "a search of the ESGF index that the settings name")
    parser.set_defaults(command=_compile)


def _compile(args: argparse.Namespace) -> None:
    from ...commands.compile import compile_plan

    approve = terminal.approver(args.yes)
    print(f"Bundle: {compile_plan(args.plan, args.out, args.data, args.force, args.exclude, approve=approve)}")
