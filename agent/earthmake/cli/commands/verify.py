import argparse
from pathlib import Path
from typing import Any

from .. import terminal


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
    from ...runtime.core.errors import Declined
    from ..junit import write_junit

    results, declined = [], False
    for bundle in args.bundles:
        try:
            result = verify(bundle, args.data, args.reduced, args.upgrade, args.profile, terminal.approver(args.yes))
        except Declined as cause:
            result, declined = Verification(bundle, {"declined": [str(cause)]}), True
        results.append(result)
        verdict = "FAILED" if not result.passed else "verified in part" if "raw data" in result.skipped else "verified"
        sections = {name: faults for name, faults in result.checks.items() if faults}
        terminal.show_sections(
            {
                f"{bundle}: {verdict}": [],
                **sections,
                **({"Not checked": list(result.skipped.values())} if result.skipped else {}),
            }
        )
        if result.remedy:
            print(result.remedy)
    if args.junit:
        write_junit(args.junit, results)
    return 2 if declined else int(not all(result.passed for result in results))


def _record(args: argparse.Namespace) -> None:
    from ...commands.share import record

    record(args.bundle, args.profile, terminal.approver(args.yes))
    print(f"Recorded in {args.bundle / 'results' / 'recorded'}")
