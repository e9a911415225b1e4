"""Snakemake as `earthmake run` starts it.

It starts sooner, lacks the line about profiles that is printed before any logger exists, and waits for no job that
has left SLURM.
"""

import atexit
import gc
import io
import json
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr


def main() -> int:
    # Else a fifth of the start and the exit goes into looking for garbage among the imported modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    with _no_slurm_controller():
        from snakemake.cli import args_to_api, parse_args
        from snakemake.exceptions import print_exception

        from .slurm import notice_lost_jobs

    _import_smart_open_without_clouds()
    notice_lost_jobs()
    if sys.argv[1:] == ["--wait"]:
        _wait_for_orders()
    printed = io.StringIO()
    try:
        try:
            with redirect_stderr(printed):
                parser, args = parse_args(sys.argv[1:])
        finally:  # also where a flag is wrong
            lines = printed.getvalue().splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if not line.startswith("Using profile"))
        return 0 if args_to_api(args, parser) else 1
    except Exception as error:
        print_exception(error)
        return 1
    finally:
        _cancel_timers()


def _wait_for_orders() -> None:
    """Take the flags, the folder and the variables from Earthmake, which started this process in advance."""
    orders = sys.stdin.read()
    if not orders:  # Earthmake has ended
        sys.exit(0)
    sys.argv[1:], folder, variables = json.loads(orders)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)


def _import_smart_open_without_clouds() -> None:
    """Import Snakemake's reader of Snakefiles as if the clients of S3 and Google's storage were not installed.

    They take a fifth of the start, and a bundle's rules lie on the disk. Anything else can still import them.
    """
    clients = [name for name in ("boto3", "google.cloud.exceptions") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(clients))  # type: ignore[arg-type]
    try:
        import smart_open  # noqa: F401
    finally:
        for name in clients:
            del sys.modules[name]


def _cancel_timers() -> None:
    """End the scheduler's reminders to look for more jobs, for which Python would wait a second before it exits."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


@contextmanager
def _no_slurm_controller() -> Iterator[None]:
    """Point SLURM's commands at an empty configuration, so that they fail at once.

    On import, the executor asks SLURM's controller for a line of its help text, and waits 9 s for one that is down.
    """
    before = os.environ.copy()
    os.environ["SLURM_CONF"] = os.devnull
    try:
        yield
    finally:
        del os.environ["SLURM_CONF"]
        os.environ.update(before)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:  # before the run began. Earthmake says so.
        sys.exit(130)
