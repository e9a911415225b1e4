"""Starting Snakemake. Its imports take as long as compiling a small plan, so the two can run side by side."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

LAUNCHER = "snakemake_logger_plugin_earthmake"  # the module as which Earthmake starts Snakemake
_waiting: list[subprocess.Popen[bytes]] = []


@contextmanager
def warming_up() -> Iterator[None]:
    """Have a Snakemake import its libraries and wait for the next run in this block. If there is none, it is ended."""
    process = _start(["--wait"], Path("/"), os.environ, stdin=subprocess.PIPE)
    _waiting.append(process)
    try:
        yield
    finally:
        if process in _waiting:
            _waiting.remove(process)
            with process:
                process.kill()


def launch(flags: Sequence[str], bundle: Path, variables: Mapping[str, str], fresh: bool) -> subprocess.Popen[bytes]:
    """Start Snakemake in a bundle. Only a `fresh` process shows its variables to others that look for it."""
    if fresh or not _waiting or _waiting[-1].poll() is not None:
        return _start(flags, bundle, variables, stdin=subprocess.DEVNULL)
    process = _waiting.pop()
    assert process.stdin
    with process.stdin as orders:
        orders.write(json.dumps([list(flags), str(bundle), dict(variables)]).encode())
    return process


def _start(flags: Sequence[str], folder: Path, variables: Mapping[str, str], stdin: int) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", LAUNCHER, *flags]
    return subprocess.Popen(command, cwd=folder, env=variables, stdin=stdin, stdout=2)
