import argparse
import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ...runtime.core.errors import listing
from .. import terminal

if TYPE_CHECKING:
    from ...catalog import Catalog

FACETS = ("dataset", "experiment", "variable", "member", "frequency")
MAX_CHECKED = 1000  # files that are opened without being asked
PASSED_OVER = {"text": "no table of numbers", "unknown": "of no format that can be read"}
COLUMNS = "dataset stations experiment variable frequency period members gaps files understood".split()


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
        help=f"open each listed file and name those that are damaged (default: up to {MAX_CHECKED} files)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(command=_data)


def _data(args: argparse.Namespace) -> None:
    from ...catalog.catalog import NO_DATA, Catalog
    from ...catalog.damage import damaged
    from ...catalog.summary import filtered, summarise, summarise_all
    from ...config.settings import load_settings

    settings = load_settings()
    catalog = Catalog.scan(args.data or settings.data, thorough=True, settings=settings)
    _show_unread(catalog)

    wanted = {facet: _names(getattr(args, facet)) for facet in FACETS}
    runs = filtered(catalog, wanted, args.period)
    if args.check or (args.check is None and sum(len(run.files) for run in runs) <= MAX_CHECKED):
        _show_on_stderr(damaged(catalog, runs), "Damaged: ")
    rows = summarise(catalog, runs) if args.period or any(wanted.values()) else summarise_all(catalog)
    remarks = _remarks_of_packs(catalog)
    if args.json:
        print(json.dumps(rows, indent=1))
    elif rows:
        _show_table(rows)
    elif not remarks:
        remarks = [NO_DATA]
    _show_on_stderr(remarks)


def _show_unread(catalog: "Catalog") -> None:
    """Name the files that are in no row, each with the reason."""
    from ...hooks import every_pack

    _show_on_stderr(catalog.unreadable, "Skipped: ")
    for pack in every_pack():
        _show_on_stderr(pack.unreadable(catalog), "Skipped: ")
    for sort, reason in PASSED_OVER.items():
        paths = [catalog.roots[root] / path for root, path in catalog.others.get(sort, ())]
        if paths:
            _show_on_stderr([f"Passed over, as {reason}: {listing(paths, 20)}."])


def _remarks_of_packs(catalog: "Catalog") -> list[str]:
    from ...hooks import every_pack

    remarks: list[str] = []
    for pack in every_pack():
        remarks += pack.data_remarks(catalog)
    return remarks


def _show_table(rows: list[dict[str, Any]]) -> None:
    columns = list(COLUMNS)
    if not any("stations" in row for row in rows):
        columns.remove("stations")
    terminal.show_table(columns, [_cells(row, columns) for row in rows])


def _names(given: list[str]) -> list[str]:
    """Read a flag that may be repeated, and may hold several names with commas between them."""
    names = []
    for flag in given:
        names += flag.split(",")
    return names


def _cells(row: dict[str, Any], columns: list[str]) -> list[str]:
    row = {"understood": ""} | row | {"period": row["period"] or "no dates"}
    row["stations"] = [(station["name"] or station["id"]).partition(",")[0] for station in row.get("stations", ())]
    return [listing(row[name], 2) if isinstance(row[name], list) else str(row[name]) for name in columns]


def _show_on_stderr(lines: Iterable[str], prefix: str = "") -> None:
    for line in lines:
        print(f"{prefix}{line}", file=sys.stderr)
