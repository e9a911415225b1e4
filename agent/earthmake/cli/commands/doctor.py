import argparse
from typing import Any


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("doctor", help="test conda, SLURM, what the packs need, disk space and the model")
    parser.add_argument("--model", metavar="NAME", help="the model to test, with one short call")
    parser.set_defaults(command=_doctor)


def _doctor(args: argparse.Namespace) -> int:
    from ...commands.doctor import examine
    from ...config.settings import load_settings

    states = []
    for name, verdict in examine(load_settings(), args.model):
        print(f"{name:6} {verdict.state:8} {verdict.text}", flush=True)
        states.append(verdict.state)
    return int("problem" in states)
