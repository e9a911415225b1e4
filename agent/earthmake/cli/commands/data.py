import argparse
import json
import sys
from typing import Any

from .. import terminal

FACETS = ("dataset", "experiment", "variable", "member", "frequency")
MOST_CHECKED = 1000  # files that are opened without being asked
COLUMNS = ("dataset", "experiment", "variable", "frequency", "period", "members", "gaps", "files")


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("data", help="list the data that there are")
    terminal.add_data(parser)
    for facet in FACETS:
        parser.add_argument(
            f"--{facet}", action="append", default=[], metavar="NAME", help="only these; repeatable, * for any text"
        )
    parser.add_argument("--period", metavar="START/END", help="only data that cover it, with no gap")
    parser.add_argument(
        "--check",
        action=argparse.BooleanOptionalAction,
        help=f"open each listed file and name those that are damaged (default: up to {MOST_CHECKED} files)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(command=_data)


def _data(args: argparse.Namespace) -> None:
    from ...catalog.catalog import NO_DATA, Catalog
    from ...catalog.damage import damaged
    from ...catalog.summary import filtered, summarise, summarise_all
    from ...config.settings import load_settings
    from ...hooks import every_pack
    from ...runtime.core.errors import listing

    settings = load_settings()
    catalog = Catalog.scan(args.data or settings.data, thorough=True, settings=settings)
    for cause in (*catalog.unreadable, *(cause for pack in every_pack() for cause in pack.unreadable(catalog))):
        print(f"Skipped: {cause}", file=sys.stderr)
    wanted = {facet: [name for given in getattr(args, facet) for name in given.split(",")] for facet in FACETS}
    runs = filtered(catalog, wanted, args.period)
    if args.check or (args.check is None and sum(len(run.files) for run in runs) <= MOST_CHECKED):
        for cause in damaged(catalog, runs):
            print(f"Damaged: {cause}", file=sys.stderr)
    rows = summarise(catalog, runs) if args.period or any(wanted.values()) else summarise_all(catalog)
    remarks = [line for pack in every_pack() for line in pack.data_remarks(catalog)]
    if args.json:
        print(json.dumps(rows, indent=1))
    elif rows:
        shown = ([(row | {"period": row["period"] or "no dates"})[name] for name in COLUMNS] for row in rows)
        terminal.show_table(COLUMNS, [[listing(v, 2) if isinstance(v, list) else str(v) for v in row] for row in shown])
    elif not remarks:
        print(NO_DATA, file=sys.stderr)
    for line in remarks:
        print(line, file=sys.stderr)
