import argparse
from typing import Any

from .. import terminal


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("mcp", help="serve tools to an assistant, over standard input and output")
    terminal.add_data(parser)
    parser.set_defaults(command=_serve)


def _serve(args: argparse.Namespace) -> None:
    from ...commands.mcp_server import build_server
    from ...config.settings import load_settings

    build_server(args.data, load_settings()).run("stdio")
