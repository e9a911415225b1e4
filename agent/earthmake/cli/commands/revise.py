import argparse
from pathlib import Path
from typing import Any

from .. import agent_options, terminal


def add(subparsers: Any) -> None:
    revise = subparsers.add_parser("revise", help="change a bundle's plan in words, and rerun what that touches")
    revise.add_argument("bundle", type=Path)
    revise.add_argument("change")
    terminal.add_data(revise)
    revise.add_argument("--plan-only", action="store_true", help="write the bundle and run nothing")
    revise.set_defaults(command=_revise)

    explain = subparsers.add_parser("explain", help="write a report's text for an audience, or assess impacts")
    explain.add_argument("bundle", type=Path)
    explain.set_defaults(command=_explain)

    for parser in (revise, explain):
        agent_options.add_model(parser)
        agent_options.add_writing(parser)
        terminal.add_profile(parser)
        terminal.add_yes(parser, "the plan and its costs")


def _revise(args: argparse.Namespace) -> None:
    from ...commands.revise import revise

    settings = agent_options.settings_for(args)
    review, approve = agent_options.reviewer(args.yes), terminal.approver(args.yes)
    wanted = agent_options.wanted(args)
    revise(
        args.bundle, args.change, args.data, args.model, args.profile, args.plan_only, review, approve, wanted, settings
    )
    if args.plan_only:
        print(f"Bundle: {args.bundle}")
    else:
        terminal.show_answer(args.bundle)


def _explain(args: argparse.Namespace) -> None:
    from ...commands.revise import explain

    settings = agent_options.settings_for(args)
    wanted = agent_options.wanted(args)
    terminal.show_answer(explain(args.bundle, wanted, args.model, args.profile, terminal.approver(args.yes), settings))
