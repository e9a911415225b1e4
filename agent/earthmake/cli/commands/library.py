import argparse
import sys
from pathlib import Path
from typing import Any

from ...runtime.core.errors import Declined
from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("library", help="your papers, notes, scripts and accepted plans")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    action = actions.add_parser("add", help="add PDFs, notes or scripts, or accept a bundle")
    action.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    action.set_defaults(command=_add)
    action = actions.add_parser("search", help="the entries nearest to some words")
    action.add_argument("words", nargs="+")
    action.set_defaults(command=_search)
    actions.add_parser("list", help="every entry").set_defaults(command=_list)
    action = actions.add_parser("remove", help="remove an entry by its name")
    action.add_argument("name")
    action.set_defaults(command=_remove)
    for action in actions.choices.values():
        action.add_argument("--debug", action="store_true", default=argparse.SUPPRESS, help="show tracebacks")


def _add(args: argparse.Namespace) -> int:
    from ...commands.library import add

    status, library = 0, _folder()
    for path in args.paths:
        try:
            entry = add(library, path)
            print(f"Added the {entry.kind} {entry.name}.")
        except Declined as cause:
            print(cause, file=sys.stderr)
            status = 2
    return status


def _search(args: argparse.Namespace) -> None:
    from ...commands.library import search
    from ...config.settings import load_settings

    hits = search(" ".join(args.words), 10, load_settings())
    _show([hit.entry for hit in hits], "Nothing was found.")


def _list(args: argparse.Namespace) -> None:
    from ...library.entries import entries

    library = _folder()
    _show(entries(library), f"The library in {library} is empty.")


def _remove(args: argparse.Namespace) -> None:
    from ...library.entries import remove_entry

    remove_entry(_folder(), args.name)
    print(f"Removed {args.name}.")


def _folder() -> Path:
    from ...config.settings import load_settings
    from ...library.entries import library_folder

    return library_folder(load_settings())


def _show(entries: list[Any], if_none: str) -> None:
    rows = [[entry.name, entry.kind, " ".join(entry.title.split())[:100]] for entry in entries]
    if rows:
        terminal.show_table(["name", "kind", "title"], rows)
    else:
        print(if_none)
