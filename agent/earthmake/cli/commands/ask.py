import argparse
from functools import partial
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("ask", help="plan, compile, run and report")
    parser.add_argument("question")
    terminal.add_data(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the bundle's folder (default: under results/)")
    parser.add_argument("--model", metavar="NAME", help="a litellm model; without one, the library planner is used")
    terminal.add_profile(parser)
    parser.add_argument("--plan-only", action="store_true", help="write the bundle and run nothing")
    terminal.add_yes(parser, "the plan and its costs")
    parser.set_defaults(command=_ask)

    parser = subparsers.add_parser("demo", help="ask a question of real sample data, with no set-up")
    parser.add_argument("--out", type=Path, default=Path("results", "demo"), metavar="DIR", help="the bundle's folder")
    parser.set_defaults(command=_demo)


def _ask(args: argparse.Namespace) -> None:
    from ...api.ask import ask

    review = partial(terminal.confirm, question="Run this plan?") if terminal.interactive() and not args.yes else None
    bundle = ask(
        args.question,
        args.data,
        args.out,
        args.model,
        args.profile,
        args.plan_only,
        review,
        terminal.approver(args.yes),
    )
    if args.plan_only:
        print(f"Bundle: {bundle}")
    else:
        terminal.show_answer(bundle)


def _demo(args: argparse.Namespace) -> None:
    from ...api.ask import ask
    from ...api.demo import QUESTION, sample_data

    terminal.show_answer(ask(QUESTION, [sample_data()], args.out))
