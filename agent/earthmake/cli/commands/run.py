import argparse
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("run", help="run or resume a bundle", epilog="Other flags go to Snakemake.")
    parser.add_argument("bundle", type=Path)
    terminal.add_profile(parser)
    terminal.add_exclude(parser)
    terminal.add_yes(parser, "downloads and other costs")
    parser.add_argument(
        "--update", action="store_true", help="take in the data that have arrived since it was compiled"
    )
    parser.add_argument("--submit", action="store_true", help="run the controller as a SLURM job of its own")
    parser.add_argument(
        "--controller-minutes",
        type=int,
        default=240,
        metavar="N",
        help="its time limit, after which it queues itself again",
    )
    parser.set_defaults(command=_run, flags=[])

    parser = subparsers.add_parser("prepare", help="do all that needs a network, so that the run needs none")
    parser.add_argument("bundle", type=Path)
    terminal.add_yes(parser, "downloads and other costs")
    parser.set_defaults(command=_prepare)

    parser = subparsers.add_parser("status", help="show how far a bundle has come")
    parser.add_argument("bundle", type=Path)
    parser.set_defaults(command=_status)


def _run(args: argparse.Namespace) -> None:
    from ...commands.run import run, submit
    from ...config.settings import load_settings

    settings = load_settings()
    approve = terminal.approver(args.yes)
    if args.exclude or args.update:
        from ...commands.compile import compile_plan

        compile_plan(args.bundle / "plan.yaml", args.bundle, exclude=args.exclude, settings=settings)
    if args.submit:
        flags = [*args.flags, "--yes"] if args.yes else args.flags  # the controller has no one to ask
        number = submit(args.bundle, args.profile, flags, approve, args.controller_minutes, settings)
        print(f"The controller is SLURM job {number}. Follow it with: earthmake status {args.bundle}")
    else:
        terminal.show_answer(run(args.bundle, args.profile, args.flags, approve, settings=settings))


def _prepare(args: argparse.Namespace) -> None:
    from ...commands.run import prepare

    prepare(args.bundle, terminal.approver(args.yes))
    print(f"{args.bundle} now runs with no network.")


def _status(args: argparse.Namespace) -> None:
    from ...config.settings import load_settings
    from ...runner.status import status

    print("\n".join(status(args.bundle, load_settings())))
