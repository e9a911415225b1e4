import argparse
import json
import sys
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("data", help="list the data that there are")
    terminal.add_data(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(command=_data)


def _data(args: argparse.Namespace) -> None:
    from ...api.compile import open_catalog
    from ...catalog.summary import summarise
    from ...runtime.errors import listing

    catalog = open_catalog(args.data)
    rows = summarise(catalog)
    for cause in catalog.unreadable:
        print(f"Skipped: {cause}", file=sys.stderr)
    if args.json:
        print(json.dumps(rows, indent=1))
    elif rows:
        cells = [[listing(v, 2) if isinstance(v, list) else str(v) for v in row.values()] for row in rows]
        terminal.show_table(list(rows[0]), cells)
    else:
        print("No data were found. Give a folder or a file with --data.", file=sys.stderr)
