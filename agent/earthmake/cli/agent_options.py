"""Arguments and dialogue that the commands with agents share."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ..commands.review import Comment, Edit, Review
from . import terminal

if TYPE_CHECKING:
    from ..agents.writer import Wanted
    from ..config.settings import Settings


def add_model(parser: argparse.ArgumentParser, text: str = "a litellm model") -> None:
    parser.add_argument("--model", metavar="NAME", help=text)


def add_mode(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mode", choices=["auto", "simple", "thorough"], default="auto", help="one plan, or several that are merged"
    )


def add_writing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--audience", metavar="WHO", help="for whom the summary is written (default: scientists)")
    parser.add_argument("--impacts", metavar="TOPIC", help="have a committee of models assess the impacts on this")


def wanted(args: argparse.Namespace) -> "Wanted":
    from ..agents.writer import Wanted

    return Wanted(args.audience, args.impacts)


def settings_for(args: argparse.Namespace) -> "Settings":
    """Read the settings, and ask a user at the terminal whether the agents may search online. --yes does not agree."""
    from ..config.settings import load_settings

    settings = load_settings()
    if (args.model or settings.model) and terminal.interactive() and not getattr(args, "yes", False):
        from ..agents.consent import ask_once

        ask_once(settings.agents, lambda shown: terminal.confirm(terminal.printable(shown), "Allow searches?"))
    return settings


def reviewer(yes: bool) -> Review | None:
    return _review if terminal.interactive() and not yes else None


def _review(plan: str, remarks: str) -> bool | Comment | Edit:
    print(f"\n{plan}\n{remarks}".rstrip(), file=sys.stderr)
    while True:
        answer = _read("\nRun this plan? [y]es, [N]o, [e]dit, [c]omment: ").lower()
        if answer in ("e", "edit"):
            return Edit(_edited(plan))
        if answer not in ("c", "comment"):
            return answer in ("y", "yes")
        if comment := _read("What should change? "):
            return Comment(comment)


def _read(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _edited(plan: str) -> str:
    from ..config.yamlfile import read_text

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "plan.yaml")
        file.write_text(plan, "utf-8")
        subprocess.run([*shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"), file], check=False)
        return read_text(file)
