import argparse
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("review", help="show what a bundle does, and which of its files need reading")
    parser.add_argument("bundle", type=Path)
    parser.set_defaults(command=_review)

    parser = subparsers.add_parser("diff", help="compare two bundles")
    parser.add_argument("bundles", type=Path, nargs=2, metavar="BUNDLE")
    parser.set_defaults(command=_diff)

    parser = subparsers.add_parser("export", help="pack a bundle as a Workflow Run RO-Crate")
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--out", type=Path, metavar="FILE", help="the archive (default: NAME.crate.zip)")
    parser.add_argument("--licence", default="All rights reserved", help="of your results, as text or an address")
    parser.set_defaults(command=_export)

    parser = subparsers.add_parser("unpack", help="unpack an export, and point it at your data")
    parser.add_argument("archive", type=Path)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the bundle's folder")
    terminal.add_data(parser)
    parser.set_defaults(command=_unpack)


def _review(args: argparse.Namespace) -> None:
    from ...bundle.audit.review import review
    from ...config.settings import load_settings

    found = review(args.bundle, load_settings())
    to_read = []
    for path, why in found.to_read.items():
        to_read.append(f"{path}: {why}")
        to_read += [f"    {line}" for line in found.diffs.get(path, ())]
    sections = {"Question": [found.question], "Assumptions": found.assumptions, "Steps": found.steps}
    sections["As compiled"] = [
        f"{len(found.exact)} files are exactly what Earthmake {found.compiler} emits for this plan."
    ]
    sections |= {"To read": ["plan.yaml", *to_read], "Not checked": found.unchecked}
    terminal.show_sections({title: lines for title, lines in sections.items() if lines})


def _diff(args: argparse.Namespace) -> None:
    from ...bundle.audit.diff import diff

    terminal.show_sections({title: lines or ["the same"] for title, lines in diff(*args.bundles).items()})


def _export(args: argparse.Namespace) -> None:
    from ...commands.share import export

    print(f"Archive: {export(args.bundle, args.out, args.licence)}")


def _unpack(args: argparse.Namespace) -> None:
    from ...commands.share import unpack

    faults = unpack(args.archive, args.out, args.data)
    more = [f"... and {len(faults) - 20} more"] if faults[20:] else []
    terminal.show_sections({f"Bundle: {args.out}": [], "Inputs": faults[:20] + more or ["All are here, as recorded."]})
