import argparse
import json
from typing import Any


def add(subparsers: Any) -> None:
    parser = subparsers.add_parser("ops", help="list the operations")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(command=_ops)
    subparsers.add_parser("schema", help="print the JSON Schema of a plan").set_defaults(command=_schema)


def _ops(args: argparse.Namespace) -> None:
    from ...plan.reference import describe_operations, operations_as_markdown

    print(json.dumps(describe_operations(), indent=1) if args.json else operations_as_markdown())


def _schema(args: argparse.Namespace) -> None:
    from ...plan import json_schema

    print(json.dumps(json_schema(), indent=1))
