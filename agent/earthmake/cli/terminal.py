"""Arguments and output that commands share."""

import argparse
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a folder, a file, a Zarr store or its address, an intake-esm catalog, or shapes; repeatable",
    )


def add_exclude(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="DATASET[:MEMBER][=REASON]",
        help="go on without this model or member, which the plan and the report record; repeatable",
    )


def add_profile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME", help="a Snakemake profile (default: local)")


def add_yes(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--yes", action="store_true", help=f"agree to {what} without being asked")


def approver(yes: bool) -> Callable[[str], bool] | None:
    """Choose who agrees to a cost: the flag, the user at the terminal, or no one."""
    from ..runner.costs import agree_to_all

    if yes:
        return agree_to_all
    if interactive():
        return partial(confirm, question="Go ahead?")
    return None


def interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def confirm(shown: str, question: str) -> bool:
    print(f"\n{shown}\n{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def show_answer(bundle: Path) -> None:
    answer, report = bundle / "results" / "answer.txt", bundle / "results" / "report.html"
    if answer.exists():
        print(f"{answer.read_text('utf-8').strip()}\n\nReport: {report}".strip())


def printable(text: str) -> str:
    """Escape all that a terminal would obey in text from a stranger's bundle."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def show_sections(sections: Mapping[str, Sequence[str]]) -> None:
    for title, lines in sections.items():
        print(printable("\n".join([title, *(textwrap.indent(line, "  ") for line in lines)])))


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
