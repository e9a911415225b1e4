import argparse
from pathlib import Path
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("robustness", help="see whether a bundle's answer survives other choices")
    parser.add_argument("bundle", type=Path)
    terminal.add_profile(parser)
    parser.add_argument("--plan-only", action="store_true", help="show the variants, and run nothing")
    terminal.add_yes(parser, "the variants and their cost")
    parser.set_defaults(command=_robustness)


def _robustness(args: argparse.Namespace) -> None:
    from ...commands.robustness import robustness
    from ...config.settings import load_settings

    robustness(args.bundle, load_settings(), args.profile, terminal.approver(args.yes), args.plan_only)
    terminal.show_answer(args.bundle)
