import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import terminal

if TYPE_CHECKING:
    from ...commands.verify import Verification


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("verify", help="rerun from scratch and compare with the recorded findings")
    parser.add_argument("bundles", type=Path, nargs="+", metavar="BUNDLE")
    terminal.add_data(parser)
    terminal.add_profile(parser)
    parser.add_argument("--reduced", action="store_true", help="start from the recorded reduced data")
    parser.add_argument("--upgrade", action="store_true", help="compile the plan anew with this Earthmake")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    terminal.add_yes(parser, "downloads and other costs")
    parser.set_defaults(command=_verify)

    parser = subparsers.add_parser("record", help="make the present results those that verify compares with")
    parser.add_argument("bundle", type=Path)
    terminal.add_profile(parser)
    terminal.add_yes(parser, "downloads and other costs")
    parser.set_defaults(command=_record)


def _verify(args: argparse.Namespace) -> int:
    from ...commands.verify import Verification, verify
    from ...config.settings import load_settings
    from ...runtime.core.errors import Declined
    from ..junit import write_junit

    settings = load_settings()
    approve = terminal.approver(args.yes)
    results = []
    for bundle in args.bundles:
        try:
            result = verify(bundle, settings, args.data, args.reduced, args.upgrade, args.profile, approve)
        except Declined as cause:
            result = Verification(bundle, {"declined": [str(cause)]})
        results.append(result)
        _show(result)
    if args.junit:
        write_junit(args.junit, results)
    if any("declined" in result.checks for result in results):
        return 2
    return 0 if all(result.passed for result in results) else 1


def _show(result: "Verification") -> None:
    if not result.passed:
        verdict = "FAILED"
    elif "raw data" in result.skipped:
        verdict = "verified in part"
    else:
        verdict = "verified"
    sections: dict[str, list[str]] = {f"{result.bundle}: {verdict}": []}
    sections |= {name: faults for name, faults in result.checks.items() if faults}
    if result.skipped:
        sections["Not checked"] = list(result.skipped.values())
    terminal.show_sections(sections)
    if result.remedy:
        print(result.remedy)


def _record(args: argparse.Namespace) -> None:
    from ...commands.share import record
    from ...config.settings import load_settings

    record(args.bundle, load_settings(), args.profile, terminal.approver(args.yes))
    print(f"Recorded in {args.bundle / 'results' / 'recorded'}")
