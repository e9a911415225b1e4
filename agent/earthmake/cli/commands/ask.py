import argparse
from pathlib import Path
from typing import Any

from .. import agent_options, terminal

# What a file may not say: the flag, which is also the key of a plan's entry, with its form and its help.
_FACTS = {
    "variable": ("NAME=VARIABLE", "which variable it is, as in Temperature=tas"),
    "units": ("NAME=UNITS", "its units, as in TMAX=degF or 'RR=0.1 mm'"),
    "dates": ("NAME=PERIOD", "the period of a record that has no dates, as in nino3=1871/1996"),
    "frequency": ("NAME=STEP", "yr, season, mon or day, where --dates gives only a start"),
    "missing": ("NAME=NUMBER", "a number that stands for no value"),
    "anomaly": ("NAME", "its values are anomalies"),
    "accumulated": ("NAME=SPAN", "over what its amounts add up: step, hour, day, month or running"),
}


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("ask", help="plan, compile, run and report")
    parser.add_argument("question", nargs="?", default="", help="with --paper or --translate, it may be left out")
    _add_flags(parser)
    parser.set_defaults(command=_ask, testing=False)

    parser = subparsers.add_parser("study", help="test a hypothesis, or search and test what is found")
    parser.add_argument("question", metavar="TEXT", help="a claim, a question, a topic, a plan, or a debate's folder")
    _add_flags(parser)
    limits = parser.add_argument_group("an investigation", "With any of these, the study goes on by itself.")
    limits.add_argument("--rounds", type=int, metavar="N", help="how many rounds at most (default: 3)")
    limits.add_argument("--core-hours", type=float, metavar="HOURS", help="how much all rounds together may compute")
    limits.add_argument(
        "--set-aside",
        default="",
        metavar="WHAT",
        help="what the search may not see: years, members, models, seeds, a period such as 2005/2024, or names",
    )
    parser.set_defaults(command=_ask, testing=True)

    parser = subparsers.add_parser("demo", help="ask a question of real sample data, with no set-up")
    parser.add_argument("--out", type=Path, default=Path("results", "demo"), metavar="DIR", help="the bundle's folder")
    parser.set_defaults(command=_demo)


def _add_flags(parser: argparse.ArgumentParser) -> None:
    terminal.add_data(parser)
    terminal.add_exclude(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the bundle's folder (default: under results/)")
    agent_options.add_model(parser, "a litellm model; by default the question is planned without a model")
    agent_options.add_mode(parser)
    parser.add_argument("--paper", type=Path, metavar="PDF", help="repeat this paper's analysis")
    parser.add_argument("--translate", type=Path, metavar="SCRIPT", help="turn NCL, R or MATLAB into a script step")
    agent_options.add_writing(parser)
    terminal.add_profile(parser)
    parser.add_argument("--plan-only", action="store_true", help="write the bundle and run nothing")
    parser.add_argument("--robustness", action="store_true", help="also try the answer under other choices")
    terminal.add_yes(parser, "the plan and its costs")
    facts = parser.add_argument_group(
        "what a file does not say",
        "NAME is a column, variable, dataset or file, or FILE:COLUMN. Each flag is repeatable, and goes into the plan.",
    )
    for key, (form, meaning) in _FACTS.items():
        facts.add_argument(f"--{key}", action="append", default=[], metavar=form, help=meaning)


def _ask(args: argparse.Namespace) -> None:
    settings = agent_options.settings_for(args)
    options = {name: getattr(args, name) for name in ("profile", "plan_only", "mode", "paper", "translate", "exclude")}
    options |= {"review": agent_options.reviewer(args.yes), "approve": terminal.approver(args.yes)}
    options["stated"] = {key: getattr(args, key) for key in _FACTS}
    if args.audience or args.impacts:
        options["wanted"] = agent_options.wanted(args)
    if args.testing:
        from ...commands.study import study

        options |= {name: getattr(args, name) for name in ("rounds", "core_hours", "set_aside")}
        bundle = study(args.question, args.data, args.out, args.model, settings=settings, **options)
    else:
        from ...commands.ask import ask

        bundle = ask(args.question, args.data, args.out, args.model, settings=settings, **options)
    if args.robustness:
        from ...commands.robustness import robustness

        robustness(bundle, settings, args.profile, options["approve"], args.plan_only)
    if args.plan_only:
        print(f"Bundle: {bundle}")
    else:
        terminal.show_answer(bundle)


def _demo(args: argparse.Namespace) -> None:
    from ...commands.ask import ask
    from ...commands.demo import QUESTION, sample_data

    terminal.show_answer(ask(QUESTION, [sample_data()], args.out))
