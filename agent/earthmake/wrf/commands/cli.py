import argparse
from pathlib import Path
from typing import Any


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("import-namelists", help="print namelist.wps and namelist.input as a plan's data")
    parser.add_argument("folder", type=Path, help="the folder that holds both")
    parser.set_defaults(command=_import)


def _import(args: argparse.Namespace) -> None:
    from .namelists import imported_source

    print(imported_source(args.folder), end="")
