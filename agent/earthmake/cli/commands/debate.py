import argparse
from pathlib import Path
from typing import Any

from .. import agent_options, terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("debate", help="have models debate a topic, and pick a hypothesis to test")
    parser.add_argument("topic")
    terminal.add_data(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the debate's folder (default: under results/)")
    agent_options.add_model(parser)
    parser.add_argument("--researchers", type=int, metavar="N", help="how many take part (default: 3)")
    parser.add_argument("--rounds", type=int, metavar="N", help="how many rounds at most (default: 4)")
    parser.set_defaults(command=_debate)


def _debate(args: argparse.Namespace) -> None:
    from ...commands.study import debate

    settings = agent_options.settings_for(args)
    changes = {name: getattr(args, name) for name in ("researchers", "rounds") if getattr(args, name) is not None}
    folder = debate(args.topic, args.data, args.out, args.model, settings=settings, **changes)
    print(f"Debate: {folder / 'debate.html'}\nTest its hypothesis with: earthmake study {folder}")
