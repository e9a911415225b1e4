"""The command line: arguments and terminal output. Each module of a pack's `commands` adds its own."""

import argparse
import atexit
import gc
import logging
import sys
from collections.abc import Sequence

from .. import __version__, packs
from ..runtime.core.errors import Declined, Failed


class _WarnOnce(logging.Filter):
    """Drop a warning that was printed already, as on compiling and again before the run."""

    def __init__(self) -> None:
        self.printed: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        is_new = record.levelno != logging.WARNING or record.getMessage() not in self.printed
        self.printed.add(record.getMessage())
        return is_new


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0: answered. 1: a run failed. 2: the request or its input was declined."""
    # Else a fifth of the start and the exit goes into looking for garbage among the imported modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    log = logging.getLogger("earthmake")
    log.addHandler(handler := logging.StreamHandler(sys.stderr))
    handler.addFilter(_WarnOnce())
    log.setLevel(logging.INFO)
    try:
        args = _parse(words)
        return args.command(args) or 0
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        if "--debug" in words:
            raise
        expected = isinstance(error, Declined | Failed | OSError)
        print(error if expected else f"Internal error: {error!r}. --debug shows where.", file=sys.stderr)
        return 2 if isinstance(error, Declined) else 1
    finally:
        log.removeHandler(handler)


def _parse(words: list[str]) -> argparse.Namespace:
    """Read the arguments. A command that has `flags` passes those that it does not know to Snakemake."""
    parser = _parser()
    args, rest = parser.parse_known_args(words)
    if rest and "flags" not in args:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.flags = [flag for flag in rest if flag != "--"]
    return args


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="earthmake", description="Compile a climate or weather question into a Snakemake workflow, and answer it."
    )
    parser.add_argument("--version", action="version", version=f"earthmake {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for add_commands in packs.functions("commands", "add"):
        add_commands(subparsers)
    for each in (parser, *subparsers.choices.values()):
        each.allow_abbrev = False
        each.add_argument("--debug", action="store_true", default=argparse.SUPPRESS, help="show tracebacks")
    return parser
