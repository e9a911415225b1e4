import argparse
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import agent_options, terminal

COSTS = ("calls", "tokens", "cost")


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("eval", help="score a planner on questions with known answers")
    parser.add_argument("sets", nargs="*", metavar="SET", help="a built-in set or a file of questions (default: all)")
    parser.add_argument("--only", action="append", default=[], metavar="ID", help="an id or a pattern; repeatable")
    agent_options.add_model(parser, "a litellm model; without one, planning without a model is scored")
    agent_options.add_mode(parser)
    parser.add_argument("--real", type=Path, metavar="DIR", help="the folder of real data")
    parser.add_argument(
        "--out", type=Path, default=Path("results", "eval"), metavar="DIR", help="for the bundles and the record"
    )
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="also write a CSV sheet for experts' scores")
    terminal.add_yes(parser, "simulations and other costs")
    parser.set_defaults(command=_eval)


def _eval(args: argparse.Namespace) -> int:
    from ...config.settings import load_settings
    from ...evaluation import evaluate
    from ...evaluation.results import OUTCOMES, totals

    options = {name: getattr(args, name) for name in ("sets", "only", "model", "mode", "real", "out", "sheet")}
    done = evaluate(load_settings(), **options, approve=terminal.approver(args.yes))
    rows = [result.record() for result in done.results]
    terminal.show_table(
        ["question", "outcome", *COSTS, "why"],
        [[row["id"], row["outcome"].replace("wrong", "WRONG"), *_costs(row), _brief(row["reason"])] for row in rows],
    )
    bad = [row for row in rows if row["outcome"] in ("wrong", "failed")]
    print()
    if bad:
        terminal.show_sections({f"{row['id']}: {row['question']}": [row["reason"], ""] for row in bad})
    counted = (*OUTCOMES, "first_try", "unflagged")
    terminal.show_table(
        ["set", *OUTCOMES, "right at first try", "wrong unflagged", *COSTS],
        [[_group(row), *(str(row[name]) for name in counted), *_costs(row)] for row in totals(done.results)],
    )
    print(f"\nRecord: {done.record}")
    if args.sheet:
        print(f"Sheet: {args.sheet}")
    if bad:
        return 1
    return 2 if all(row["outcome"] == "skipped" for row in rows) else 0


def _group(row: Mapping[str, Any]) -> str:
    name = terminal.printable(row["set"] or "all")
    return f"{name} (to decline)" if row["must_decline"] else name


def _costs(row: Mapping[str, Any]) -> list[str]:
    return [str(row["calls"]), f"{row['tokens']:,}", "unknown" if row["dollars"] is None else f"${row['dollars']:.2f}"]


def _brief(reason: str) -> str:
    return terminal.printable(textwrap.shorten(reason, 80, placeholder=" ..."))
